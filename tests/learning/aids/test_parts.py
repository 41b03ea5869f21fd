import json
from dataclasses import replace

import numpy as np
import pytest
import torch

from python_agent.config.schema import Alerts
from python_agent.learning.aids import breeding
from python_agent.learning.aids.failed_briefs import BriefReplayBuffer
from python_agent.learning.aids.memory import DEPTH, Elite, Memory
from python_agent.learning.aids.outliers import save_outliers
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.policies.edits import Tree
from python_agent.learning.policies.writing import at_random, write_programs
from python_agent.learning.runs.health import ruts
from python_agent.levels.brief import Brief, Target
from python_agent.levels.kept import Kept
from python_agent.levels.verdict import Judged


@pytest.fixture(scope="module")
def miss(godot):
    [program] = [draft["program"] for draft in godot.draft([{"size": [8, 8]}], [0])]
    return Judged(
        Brief((8, 8), road_length=500),
        program,
        *godot.inspect([program]),
        *godot.playtest([program], [0], 5),
    )


def elite(road, score, place=(0, 0)):
    return Elite(Brief(), "", [], road, place, score)


def test_a_place_keeps_its_best_and_a_road_is_kept_once():
    memory = Memory()
    assert all(memory.offer(elite(1 << number, number)) for number in range(DEPTH + 1))
    assert min(one.score for one in memory.elites) == 1
    assert not memory.offer(elite(1 << 50, 0.5)) and not memory.offer(elite(1 << 5, 5, (1, 1)))
    memory.fade()
    assert memory.offer(elite(1 << 5, 5, (1, 1)))
    assert (len(memory.elites), memory.coverage) == (DEPTH, 2 / 35)


def test_a_lonely_place_is_drawn_as_often_as_a_crowded_one(rng):
    memory = Memory()
    for number in range(10):
        memory.offer(elite(1 << number, 1, (0, number == 0)))
    assert np.mean([one.place[1] for one in memory.sample(1000, rng)]) == pytest.approx(0.5, abs=0.06)


def test_offspring_begin_as_their_parent_and_a_splice_takes_from_its_donor(godot, rng):
    envs, briefs = BatchedDesignerEnv(godot), [Brief((8, 8))] * 16
    host, donor = map(Tree.of, write_programs(envs, at_random, briefs[:2], rng))
    plans = [breeding.mutation(host, rng) for _ in range(8)] + [
        breeding.splice(host, donor, rng) for _ in range(8)
    ]
    programs = [one.program for one in write_programs(envs, at_random, briefs, rng, plans=plans)]
    ours, theirs = (set(tree.program.splitlines()) for tree in (host, donor))

    assert len(set(programs) - {host.program}) >= 12
    assert all(program.splitlines()[:3] == host.program.splitlines()[:3] for program in programs)
    assert np.mean([len(ours & set(program.splitlines())) / len(ours) for program in programs]) > 0.5
    assert max(len((theirs - ours) & set(program.splitlines())) for program in programs[8:]) >= 4


def test_a_missed_brief_is_asked_twice_more_even_if_it_comes_back_as_a_copy(miss, rng):
    failed, queued = BriefReplayBuffer(), []
    for _ in range(3):
        figures = failed.note([replace(miss, brief=replace(miss.brief))], 5, rng)
        queued.append((len(failed.waiting), figures["retried"]))
    assert queued == [(1, 0), (1, 1), (0, 1)]


def test_waiting_briefs_outlast_a_checkpoint_with_their_pictures_and_kept_parts(miss, rng, tmp_path):
    target = Target(rng.integers(256, size=(9, 9, 3), dtype=np.uint8), miss.road, [["level", 1]])
    brief = replace(miss.brief, target=target, kept=Kept(miss.program, miss.level, ("gold",)))
    failed, again = BriefReplayBuffer(), BriefReplayBuffer()
    failed.note([replace(miss, brief=brief)], 1, rng)
    torch.save(failed.state_dict(), tmp_path / "state.pt")
    again.load_state_dict(torch.load(tmp_path / "state.pt", weights_only=True))

    assert again.waiting[0].pictured_road == miss.road
    assert again.note([replace(miss, brief=again.waiting[0])], 1, rng)["retried"] == 1


def test_an_outlier_is_saved_with_its_level(miss, tmp_path):
    returns = [0.8, 0.9, 1.0, 0.85, 7.0]
    assert save_outliers([miss] * 5, returns, 0, tmp_path / "off") == 0
    assert save_outliers([miss] * 5, returns, 6, tmp_path / "12") == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["12_high.json", "12_high.level"]
    assert (tmp_path / "12_high.level").read_text() == miss.program
    assert json.loads((tmp_path / "12_high.json").read_text())["return"] == 7


@pytest.mark.parametrize(
    ("rising_rounds", "facts", "stalls"),
    [
        (20, {"on_brief": 0.65}, False),
        (20, {"on_brief": 0.1}, True),
        (100, {"on_brief": 0.1}, False),
        (20, {}, False),
        (0, {}, True),
        (0, {"lives_lost_share": 0.02}, False),
        (0, {"lives_lost_share": 0.6}, True),
    ],
)
def test_a_run_that_levels_off_has_stalled_only_if_it_is_still_poor(rng, rising_rounds, facts, stalls):
    rows = [{"return": 0.01 * min(at, rising_rounds) + rng.normal(0, 0.02), **facts} for at in range(100)]
    held = np.mean([ruts(rows[:end], Alerts())["stall"] for end in range(60, 100)])
    assert held > 0.8 if stalls else held == 0


def test_a_plateau_after_a_quick_rise_is_no_stall(rng):
    rows = [{"return": min(at, 1) + rng.normal(0, 0.1)} for at in range(100)]
    assert not any(ruts(rows[:end], Alerts())["stall"] for end in range(40, 100))
