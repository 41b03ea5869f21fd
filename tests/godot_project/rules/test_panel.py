import re

import numpy as np
import pytest
from samples import WINDING, straight

from python_agent.config.schema import Environment, Settings
from python_agent.engine.bridge.client import GodotClient


@pytest.fixture(scope="module")
def godot(panel_1):
    return panel_1


@pytest.fixture(scope="module")
def programs(godot):
    briefs = [{"size": [10, 10], "road_length": 20 + index % 24} for index in range(80)]
    return [draft["program"] for draft in godot.draft(briefs, range(80))]


@pytest.fixture(scope="module")
def reports(godot, programs):
    return godot.playtest(programs, [0] * len(programs))


def test_better_players_lose_fewer_lives(godot, reports):
    losses = [np.mean([report["by_player"][name] for report in reports]) for name in godot.facts["players"]]
    assert (np.diff(losses) < -0.05).all()


def test_drafts_spread_over_the_whole_difficulty_range(reports):
    counts, _ = np.histogram([report["difficulty"] for report in reports], 5, (0, 1))
    assert counts.min() >= 4


def test_other_seeds_measure_nearly_the_same_difficulty(godot, programs, reports):
    again = godot.playtest(programs, [1] * len(programs))
    gaps = [
        abs(first["difficulty"] - second["difficulty"]) for first, second in zip(reports, again, strict=True)
    ]
    assert 0 < np.mean(gaps) <= 0.05


def test_the_same_seed_gives_the_same_report_in_another_process(programs, reports):
    with GodotClient() as other:
        second = other.playtest(programs[:4], [0] * 4)
        other.use_panel(1)
        assert other.playtest(programs[:4], [0] * 4) == reports[:4]
    with GodotClient() as other:
        assert other.playtest(programs[:4], [0] * 4) == second


def test_losses_by_wave_add_up_to_the_difficulty(reports):
    for report in reports:
        assert sum(report["per_wave"]) == pytest.approx(report["difficulty"])


def test_a_replay_wins_in_a_fresh_process_exactly_when_the_level_was_winnable(godot, programs, reports):
    outcomes = godot.replay(programs, [report["replay"] for report in reports])
    assert [outcome["won"] for outcome in outcomes] == [report["winnable"] for report in reports]


def test_stronger_enemies_make_a_level_harder(godot):
    stronger = [WINDING.replace("strength 100", f"strength {percent}") for percent in (50, 100, 200, 2000)]
    reports = godot.playtest(stronger, [0] * 4)
    assert (np.diff([report["difficulty"] for report in reports]) > 0).all()
    assert [report["winnable"] for report in reports[::3]] == [True, False]


def test_a_level_that_is_no_real_game_says_why(godot):
    real, trivial = godot.playtest([WINDING, straight("wave 1 normal health 1", lives=5)], [0, 0])
    assert real["real_game"]
    assert not trivial["real_game"]
    assert len(trivial["unreal"]) == 5


@pytest.mark.slow
def test_no_one_tower_is_best_everywhere(programs):
    waves = ["12 fast", "6 armoured", "8 flying"]
    levels = [
        re.sub(r"strength \d+", "strength 190", re.sub("wave .*", f"wave {wave}", program))
        for wave in waves
        for program in programs[:12]
    ]
    towers = ["basic", "cannon", "archer", "frost"]
    losses = {}
    for allowed in [(tower,) for tower in towers] + [tuple(towers[:3]), tuple(towers)]:
        with GodotClient(Settings(environment=Environment(tower_types=allowed, panel=1))) as godot:
            reports = godot.playtest(levels, [0] * len(levels), 2, "expert")
        losses[allowed] = np.reshape([report["lives_lost_share"] for report in reports], (3, -1)).mean(axis=1)
    best = np.argmin([losses[tower,] for tower in towers], axis=0)
    assert [towers[index] for index in best] == ["basic", "cannon", "archer"]
    assert losses[tuple(towers)].mean() < losses[tuple(towers[:3])].mean()
