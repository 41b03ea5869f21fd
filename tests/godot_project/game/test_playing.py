"""The game in a window under Xvfb, by mouse and keyboard."""

import json
import shutil
from pathlib import Path

import pytest
from samples import WINDING
from windows import copy_of_project, run_in_window

from python_agent.config.rules_file import GAMES
from python_agent.engine.install.game import POLICIES
from python_agent.paths import GODOT_PROJECT

FIRST_STEPS = (GODOT_PROJECT / "levels/1_first_steps.level").read_text()
MARKUP = "[b]Not bold[/b] [img]res://none.png[/img]"


def play(project: Path, home: Path, request: dict, *arguments: str, **environment: str) -> dict:
    (home / "request.json").write_text(json.dumps(request))
    script = ["--script", "res://tests/play_game.gd", "--", *arguments, home / "request.json"]
    return run_in_window(project, home, ["--resolution", "640x360", *script], **environment)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return copy_of_project(tmp_path_factory.mktemp("game") / "project")


@pytest.fixture(scope="module")
def seen(project):
    home = project.parent
    (home / "my own.level").write_text(f"# {MARKUP}\n{WINDING}")
    (home / "broken.level").write_text("size 8x8\nraod 0 1\n")
    scenes = ["list", "keyboard", "camera", "pause", "defeat", "victory", "replay", "open"]
    return play(project, home, {"scenes": scenes, "files": [f"{home}/broken.level", f"{home}/my own.level"]})


def test_the_list_follows_clicks_and_arrows_and_shows_the_difficulty(seen, godot):
    program = (GODOT_PROJECT / "levels/3_twin_passes.level").read_text()
    difficulty = godot.playtest([program], [0])[0]["difficulty"]
    assert (seen["list"]["clicked"], seen["list"]["arrowed"]) == ("Oasis Loop", "Twin Passes")
    shown = next(text for text in seen["list"]["text"] if "2 roads" in text)
    assert float(shown.split()[-1]) == pytest.approx(difficulty, abs=0.0051)


def test_the_keyboard_builds_upgrades_and_sells(seen):
    keyboard, slot = seen["keyboard"], seen["keyboard"]["slot"]
    assert keyboard["went_right"]
    assert keyboard["moves"] == [[0, "build", slot, "archer"], [0, "upgrade", slot], [0, "sell", slot]]
    start, built, upgraded, refused, sold = keyboard["gold"]
    assert start > built > upgraded == refused < sold < start
    assert keyboard["notice"] == "Not enough gold."


def test_the_camera_zooms_slides_turns_and_returns(seen):
    camera = seen["camera"]
    assert camera["zoom"] > 1.05 and camera["slid"] > 20 and camera["turned"] > 0.2
    assert camera["hovered"] == 4
    assert camera["is_home"]


def test_no_tick_passes_while_paused_or_in_the_menu(seen):
    assert seen["pause"] == {"P": 0, "Escape": 0}


def test_building_nothing_ends_in_defeat_and_can_be_played_again(seen):
    assert seen["defeat"]["text"][0] == "Defeat"
    assert seen["defeat"]["moves_after_restart"] == 0


def test_a_level_is_won_by_mouse_and_a_fresh_process_agrees(seen, godot):
    victory = seen["victory"]
    assert victory["won"] and victory["text"][0] == "Victory"
    assert godot.replay([FIRST_STEPS], [victory["moves"]])[0]["hash"] == victory["hash"]


def test_the_winning_replay_plays_to_the_same_win(seen):
    assert seen["replay"] == {"won": True, "hash": seen["victory"]["hash"]}


def test_any_file_opens_with_its_text_plain_and_a_broken_one_says_why(seen):
    assert {"My Own", MARKUP} <= set(seen["open"]["my own.level"])
    assert any("broken.level: line 2: 'raod'" in text for text in seen["open"]["broken.level"])


def test_the_defender_plays_and_the_designer_writes_a_level_that_is_saved(project, tmp_path, godot):
    seen = play(project, tmp_path, {"scenes": ["defender", "new_level"]})

    defender, designed = seen["defender"], seen["new_level"]
    assert "The defender is playing" in defender["text"]
    assert defender["moves_after_taking_back"] == defender["moves"] > 0
    assert defender["ending"][0] in ("Victory", "Defeat")
    assert designed["kept_the_keys"]
    assert designed["asked"] == pytest.approx(0.3)
    assert Path(designed["path"]).is_relative_to(tmp_path)
    assert Path(designed["path"]).read_text() == designed["program"]
    assert godot.inspect([designed["program"]])[0]["level"]["theme"] == "snow"


@pytest.mark.parametrize("fault", ["files", "extension"])
def test_without_working_policies_it_says_so_and_people_still_play(project, tmp_path, fault):
    copy = shutil.copytree(project, tmp_path / "project", symlinks=True)
    if fault == "files":
        (copy / POLICIES / "designer.onnx").unlink()
        (copy / POLICIES / "defender.onnx").write_bytes(b"not a model")
    else:
        (copy / "addons/onnx/bin").unlink()
        (copy / ".godot/extension_list.cfg").unlink()

    seen = play(copy, tmp_path, {"scenes": ["without_policies"]})["without_policies"]

    assert ("is missing" if fault == "files" else "ONNX extension") in seen["designer"][-1]
    assert ("is damaged" if fault == "files" else "ONNX extension") in seen["defender"]
    assert seen["moves"] == [[0, "build", 1, "basic"]]


@pytest.mark.slow
def test_under_keep_the_shop_offers_each_branch_with_what_it_does_and_the_defender_finishes(
    project, tmp_path
):
    level = f"--level={GODOT_PROJECT / 'levels/keep/2_haunted_ford.level'}"
    seen = play(project, tmp_path, {"scenes": ["branches"]}, level, TOWERFORGE_RULES=str(GAMES["keep"]))[
        "branches"
    ]
    text = "\n".join(seen["text"])
    assert "shows hidden enemies, aims at the strongest" in text
    assert {"Arrow", "Poison", "Lightning", "Mortar", "Banner", "Barracks"} <= set(seen["text"])
    assert seen["moves"][1][1::2] == ["upgrade", "repeater"]
    assert seen["won"] and seen["purchases"] > 10
