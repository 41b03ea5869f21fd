import hashlib
import json

import numpy as np
import pytest

from python_agent.learning.policies.plans import Section
from python_agent.learning.policies.writing import at_random, write_programs
from python_agent.learning.tasks.curriculum import random_scaffold
from python_agent.levels.brief import Brief
from python_agent.levels.kept import PARTS, Kept
from python_agent.paths import GODOT_PROJECT


@pytest.mark.parametrize("size", [(7, 7), (10, 10), (7, 15), (20, 12)])
def test_any_legal_actions_finish_a_valid_level(godot, envs, rng, size):
    briefs = [Brief(size, 0.5, 25, ["snow", None][index % 2], 1 + index % 4) for index in range(40)]
    written = write_programs(envs, at_random, briefs, rng)
    for one, found in zip(written, godot.inspect([one.program for one in written]), strict=True):
        level = found["level"]
        assert found["printed"] == one.program
        assert tuple(level["size"]) == size
        assert one.brief.theme in (None, level["theme"])
        assert 1 <= len(level["roads"]) <= one.brief.roads
        assert (len(level["slots"]) >= 6, len(level["waves"]) >= 5, level["lives"] >= 10) == (True,) * 3
        assert np.abs(one.episode.steps["state"]).max() <= godot.vocabulary["state_limit"]
        road = np.array(level["roads"][0])
        beside = np.abs(road[:, None] - road).sum(-1) <= 1
        assert beside.sum() == 3 * len(road) - 2, "the road runs beside itself"


def test_random_levels_spread_over_the_whole_difficulty_range(godot, envs, rng):
    programs = [one.program for one in write_programs(envs, at_random, [Brief()] * 120, rng)]
    difficulties = [report["difficulty"] for report in godot.playtest(programs, [0] * 120, 5)]
    assert np.histogram(difficulties, 5, (0, 1))[0].min() >= 3


def test_an_illegal_action_changes_nothing(envs):
    before = envs.advance({0: Brief()}).observations
    for action in (0, -1, 10**6):
        progress = envs.advance({0: action})
        assert not progress.results[0]["legal"]
        assert all((progress.observations[name] == before[name]).all() for name in before)


def test_drafts_have_the_roads_asked_for_and_follow_their_seed(godot):
    briefs = [
        {"size": [10, 10], "road_length": 20 + index % 12, "roads": 1 + index % 2} for index in range(24)
    ]
    drafts = godot.draft(briefs, range(24))
    assert drafts == godot.draft(briefs, range(24))
    for brief, found in zip(briefs, godot.inspect([draft["program"] for draft in drafts]), strict=True):
        roads = found["level"]["roads"]
        assert (len(roads), len(roads[0])) == (brief["roads"], brief["road_length"])
        assert roads[-1][-1] == roads[0][-1]


def test_a_trace_shows_what_the_writer_saw(godot, envs, rng):
    one = write_programs(envs, at_random, [Brief((9, 11), 0.3, 22, roads=2)], rng)[0]
    traced = godot.trace([one.brief.to_message()], [one.episode.actions.tolist()])
    assert all((traced[name] == one.episode.steps[name]).all() for name in traced)


KNOTTED = (
    "size 9x6\nroad 4 2\ngo east 3\ngo south 2\ngo west 2\ngo north 4\ngo south 1\nroad 0 5\ngo east 2\n"
    "slot 1 1\nheight 5 2 2\ntrees 0 0 2\ngold 0\nwave 3 boss health 250 road 2\n"
)


def test_whatever_is_written_keeps_what_the_brief_keeps(godot, envs, rng):
    sources = [KNOTTED, *(path.read_text() for path in sorted((GODOT_PROJECT / "levels").glob("*.level")))]
    briefs = []
    for program, found in zip(sources, godot.inspect(sources), strict=True):
        level = found["level"]
        scaffolds = [random_scaffold(program, level, rng) for _ in range(16)] + [Kept(program, level, PARTS)]
        briefs += [Brief(tuple(level["size"]), roads=len(level["roads"]), kept=kept) for kept in scaffolds]
    written = write_programs(envs, at_random, briefs, rng)
    levels = [found["level"] for found in godot.inspect([one.program for one in written])]
    for brief, level in zip(briefs, levels, strict=True):
        assert len(level["roads"]) < brief.roads or brief.kept.holds_in(level), brief.kept.to_message()
    pairs = list(zip(briefs, levels, strict=True))
    assert sum(brief.kept.holds_in(level) for brief, level in pairs) > 0.9 * len(pairs)
    assert (
        sum(brief.kept.level["roads"] != level["roads"] for brief, level in pairs if brief.kept.rectangle) > 3
    )


def test_a_brief_gets_exactly_its_number_of_resources(godot, envs, rng):
    written = write_programs(envs, at_random, [Brief(resources=count) for count in range(7)], rng)
    levels = [found["level"] for found in godot.inspect([one.program for one in written])]
    assert [len(level["resources"]) for level in levels] == list(range(7))


def test_python_names_sections_and_parts_as_godot_does(godot):
    assert godot.vocabulary["sections"] == [section.name for section in Section]
    assert tuple(godot.vocabulary["parts"]) == PARTS


def test_version_1_of_the_vocabulary_never_changes(godot):
    vocabulary = godot.vocabulary
    digest = hashlib.sha256(json.dumps([vocabulary["words"][:157], vocabulary["cell_words"][:7]]).encode())
    assert digest.hexdigest()[:16] == "428b84b74b44d37d"
