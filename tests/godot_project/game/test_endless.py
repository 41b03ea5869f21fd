"""Endless play in a window, with the real director."""

import json
import os
import shutil
from pathlib import Path

import pytest
from windows import copy_of_project, run_in_window

from python_agent.config.rules_file import GAMES
from python_agent.paths import GODOT_PROJECT

WAVES = 13


def play(project: Path, home: Path, scenes: list[str], *arguments: str, **environment: str) -> dict:
    (home / "request.json").write_text(json.dumps({"scenes": scenes, "waves": WAVES}))
    script = ["--script", "res://tests/play_campaign.gd", "--", *arguments, home / "request.json"]
    size = "1152x648" if "TOWERFORGE_SCREENSHOTS" in os.environ else "640x360"
    return run_in_window(project, home, ["--resolution", size, *script], **environment)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return copy_of_project(tmp_path_factory.mktemp("endless") / "project")


@pytest.fixture(scope="module")
def seen(project):
    level = project.parent / "ford.level"
    text = (GODOT_PROJECT / "levels/keep/2_haunted_ford.level").read_text()
    level.write_text(text.replace("lives 20", "lives 200"))
    arguments, rules = [f"--level={level}"], {"TOWERFORGE_RULES": str(GAMES["keep"])}
    first = play(project, project.parent, ["endless"], *arguments, "--endless", **rules)
    return first | play(project, project.parent, ["leave", "look"], *arguments, **rules)


def test_each_wave_is_written_only_when_the_one_before_has_ended(seen):
    endless = seen["endless"]
    assert (endless["written_at_start"], endless["written"]) == (1, WAVES + 1)
    assert endless["own_waves"] == 10


def test_the_hud_shows_the_wave_and_a_pressure_that_rises_past_1_with_breathers(seen):
    huds = seen["endless"]["huds"]
    assert [int(hud[2]) for hud in huds] == list(range(1, WAVES + 2))
    pressures = [float(hud[3]) for hud in huds]
    assert pressures[0] == 0.4 and max(pressures[:12]) < pressures[12] == 1 < pressures[13]
    eased = [wave + 1 for wave in range(1, len(huds)) if pressures[wave] < pressures[wave - 1]]
    assert eased == [5, 10] == [at + 1 for at, hud in enumerate(huds) if "A breather" in "".join(hud)]


def test_it_ends_with_the_lives_and_is_a_game_like_any_other(seen):
    endless = seen["endless"]
    assert endless["lives"] == 0 and endless["hash"] == endless["replayed_hash"]
    assert endless["ending"][::2] == [f"Wave {endless['wave']}", "A new best"]
    assert endless["again"] == [True, 0, 1]


def test_the_best_wave_outlasts_the_window_and_belongs_to_its_level(seen, project):
    assert f"Reached wave {seen['endless']['wave']} in endless" in seen["look"]["text"]
    other = play(project, project.parent, ["look"], TOWERFORGE_RULES=str(GAMES["keep"]))["look"]
    assert "Reached" not in "".join(other["text"])


def test_the_list_starts_it_at_the_pressure_asked_and_it_stops_at_200_waves(project, tmp_path):
    seen = play(project, tmp_path, ["enter_endless", "outlast"])
    measured = next(text for text in seen["enter_endless"] if "measured at" in text)
    assert float(measured.split()[-1]) == pytest.approx(0.4, abs=0.15)
    assert seen["outlast"]["waves"] == 200
    assert seen["outlast"]["ending"][0] == "Wave 200" and "outlasted" in seen["outlast"]["ending"][1]


def test_without_the_core_it_says_so_and_stays_in_the_list(project, tmp_path):
    copy = shutil.copytree(project, tmp_path / "project", symlinks=True)
    (copy / "addons/towerforge_core/bin").unlink()
    (copy / ".godot/extension_list.cfg").unlink()
    seen = play(copy, tmp_path, ["enter_endless", "look"])
    assert "core is not built" in seen["enter_endless"][-1] and seen["look"]["chosen"] == "First Steps"
