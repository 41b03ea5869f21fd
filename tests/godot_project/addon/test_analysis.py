from pathlib import Path

from godot_scripts import run_script
from samples import WINDING

SCRIPT = Path(__file__).with_name("analyse_level.gd")


def test_a_game_explains_balances_and_retunes_on_another_thread(their_project):
    explained, balanced, retuned, refused = run_script(their_project, SCRIPT, WINDING)
    assert len(explained["waves"]) == WINDING.count("wave")
    assert [row["moved"] for row in balanced["levels"]] == [True]
    assert (retuned["on_target"], abs(retuned["playtest"]["difficulty"] - 0.5) <= 0.05) == (True, True)
    assert "difficulty" in refused["problem"]


def test_without_the_core_each_says_so(project_without_extension):
    assert all("panel 2" in one["problem"] for one in run_script(project_without_extension, SCRIPT, WINDING))
