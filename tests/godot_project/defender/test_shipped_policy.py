import json
from pathlib import Path

import numpy as np
import pytest
from godot_scripts import run_script
from samples import WINDING, towerforge

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.install.game import ready_project
from python_agent.jobs.studies.players import levels_under, survey_defender
from python_agent.learning.tasks.drills import held_out_levels, validation_levels
from python_agent.learning.training.defender_results import beside_the_panel
from python_agent.paths import EXPORTS

SHIPPED = EXPORTS / "defender.onnx"


@pytest.fixture
def level(tmp_path):
    (tmp_path / "winding.level").write_text(WINDING)
    return tmp_path / "winding.level"


@pytest.mark.slow
def test_inside_godot_the_classic_one_loses_a_fifth_fewer_lives_than_the_expert_on_the_held_out_levels():
    programs = held_out_levels(200)
    ready_project()
    with GodotClient() as godot:
        godot.use_panel(1)
        reports = godot.policy_playtest(programs, EXPORTS / "defender_classic.onnx")
        losses = [report["lives_lost_share"] for report in reports]
        found = beside_the_panel(losses, godot.playtest(programs, [0] * len(programs)))

    assert len(set(programs)) == 200
    assert found["lives_lost_share"] < 0.8 * found["by_player"]["expert"]


def test_drills_spread_over_sizes_and_roads_and_put_lives_at_stake(panel_1):
    godot = panel_1
    programs = validation_levels(godot, 40)

    levels = [found["level"] for found in godot.inspect(programs)]
    lost = [report["lives_lost_share"] for report in godot.playtest(programs, [0] * 40, player="expert")]

    assert {len(level["roads"]) for level in levels} == {1, 2, 3}
    assert {7, 20} <= {side for level in levels for side in level["size"]} <= set(range(7, 21))
    assert 0.2 < np.mean(lost) < 0.6


@pytest.mark.parametrize("count", [30, pytest.param(200, marks=pytest.mark.slow)])
def test_under_rules_that_it_never_saw_it_loses_no_more_than_the_veteran(godot, count):
    ready_project()
    found = survey_defender(godot, levels_under(godot, True, count))
    assert found["lives_lost_share"] <= found["veteran"]


def test_it_takes_over_a_persons_game():
    result = run_script(ready_project(), Path(__file__).with_name("take_over.gd"), WINDING)

    assert (result["all_legal"], result["won"]) == (True, True)
    assert result["during_a_wave"] == result["afterwards"] == result["missing"][1] == []
    assert "missing" in result["missing"][0]


def test_playtest_plays_a_policy_file_on_a_level_far_larger_than_any_drill(level):
    road = "road 0 1\n" + "go east 59\ngo south 3\ngo west 59\ngo south 3\n" * 3
    slots = "".join(f"slot {x} {y}\n" for x in range(2, 58, 2) for y in (2, 6, 8, 12, 14))
    large = level.with_name("large.level")
    large.write_text(f"size 60x20\n{road}{slots}gold 200\nlives 20\n" + "wave 10 normal, 8 flying\n" * 8)

    done = towerforge("playtest", level, large, "--player", SHIPPED, "--json")

    assert done.returncode == 0, done.stderr
    for result in json.loads(done.stdout):
        assert result["winnable"]
        assert result["lives_lost_share"] == pytest.approx(sum(result["per_wave"]))
        assert "difficulty" not in result


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(None, "no such file"), (SHIPPED.read_bytes()[:999], "damaged")],
    ids=["none", "cut"],
)
def test_playtest_refuses_a_bad_policy_file(level, content, complaint):
    policy = level.with_name("mine.onnx")
    if content:
        policy.write_bytes(content)

    done = towerforge("playtest", level, "--player", policy)

    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr
    assert "mine.onnx" in done.stderr
    assert "Traceback" not in done.stderr
