"""A folder of levels played through in a window, and the progress that outlasts the window."""

import json
import os
import shutil
from hashlib import sha256
from pathlib import Path

import pytest
from samples import towerforge, towerforge_process
from windows import copy_of_project, run_in_window

from python_agent.config.rules_file import GAMES
from python_agent.engine.install.godot import find_godot

THEMES = ("meadow", "desert", "snow")
# Number, chapter, the lines of towers and the wave. Level 3 has not been made.
SHORT = [
    (1, 1, "arrow", "2 grunt, 1 wolf"),
    (2, 1, "arrow", "3 wolf"),
    (4, 2, "arrow, mortar", "1 grunt, 1 slime"),
]


def lane(towers: str, wave: str, theme: str = "meadow") -> str:
    """An arrow on each slot wins it, and with no tower it is lost."""
    slots = "".join(f"slot {x} 1\n" for x in (2, 4, 6))
    return (
        f"size 9x5\ntheme {theme}\nroad 0 2\ngo east 8\n{slots}gold 900\nlives 2\n"
        f"towers {towers}\nwave {wave}\nstrength 10\n"
    )


def write_campaign(folder: Path, levels: list[tuple], **keys: object) -> Path:
    folder.mkdir(parents=True)
    shutil.copy(GAMES["keep"], folder / "rules.json")
    listed = []
    for number, chapter, towers, wave in levels:
        name = f"level_{number:03}"
        (folder / f"{name}.level").write_text(lane(towers, wave, THEMES[(chapter - 1) % 3]))
        listed.append({"number": number, "name": name, "chapter": chapter, "difficulty": 0.11})
    stated = {"format": 1, "rules_file": "rules.json", "count": len(levels), "levels": listed}
    (folder / "campaign.json").write_text(json.dumps(stated | keys))
    return folder


def play(project: Path, home: Path, folder: Path, *scenes: str, wins: int = 0, **environment: str) -> dict:
    (home / "request.json").write_text(json.dumps({"scenes": scenes, "wins": wins}))
    script = ["--script", "res://tests/play_campaign.gd", "--", f"--campaign={folder}", home / "request.json"]
    size = "1152x648" if "TOWERFORGE_SCREENSHOTS" in os.environ else "640x360"
    return run_in_window(project, home, ["--resolution", size, *script], **environment)


def progress_file(home: Path) -> Path:
    [path] = home.glob("godot/app_userdata/Towerforge/progress/campaign-*.json")
    return path


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return copy_of_project(tmp_path_factory.mktemp("campaign") / "project")


@pytest.fixture(scope="module")
def story(project):
    """Two sittings, which win the campaign between them."""
    home = project.parent
    folder = write_campaign(home / "the_long_road", SHORT)
    first = play(project, home, folder, "look", "try_the_locked", "watch_first", "lose", "win", wins=1)
    second = play(project, home, folder, "look", "win", wins=2)
    return {"first": first, "second": second, "home": home, "folder": folder}


@pytest.fixture
def won(story, tmp_path):
    """A home in which the campaign is won. The test may change both."""
    shutil.copytree(story["home"] / "godot/app_userdata", tmp_path / "godot/app_userdata")
    shutil.rmtree(story["folder"])
    return tmp_path, write_campaign(story["folder"], SHORT)


def test_it_opens_on_level_1_under_its_chapters_with_the_rest_locked(story):
    look = story["first"]["look"]
    assert (look["chosen"], look["open"], look["tiles"], look["notice"]) == ("Level 1", ["Level 1"], 3, "")
    assert {"The Long Road", "Chapter 1  ·  Meadow", "Chapter 2  ·  Desert", "4"} <= set(look["text"])
    assert any(text.endswith("difficulty 0.11") for text in look["text"])
    assert story["first"]["try_the_locked"] == "Level 1"


def test_neither_a_watched_win_nor_a_defeat_leads_on(story):
    watched, lost = story["first"]["watch_first"], story["first"]["lose"]
    assert (watched["text"][0], watched["leads_on"], watched["after"]["open"]) == (
        "Victory",
        False,
        ["Level 1"],
    )
    assert (lost["text"][0], lost["leads_on"], lost["news_again"]) == ("Defeat", False, [])


def test_a_level_opens_with_what_is_new_in_it_and_nothing_else(story):
    one, two, four = (level["news"] for run in ("first", "second") for level in story[run]["win"]["levels"])
    assert {"New tower", "Arrow", "New enemies", "Grunt", "Wolf"} <= set(one)
    assert two == []
    assert {"Mortar", "Slime", "Droplet"} <= set(four) and not {"Arrow", "Grunt"} & set(four)
    assert "hits a group" in "".join(four) and "splits into" in "".join(four)


def test_the_next_sitting_goes_on_from_the_last_win_to_the_finish(story):
    look, win = story["second"]["look"], story["second"]["win"]
    assert (look["chosen"], look["open"]) == ("Level 2", ["Level 1", "Level 2"])
    assert [(one["title"], one["button"]) for one in win["levels"]] == [
        ("Level 2", "Next level"),
        ("Level 4", "Finish"),
    ]
    assert win["then"][0] == "Campaign won" and "9 of 9 stars  ·  6 of 6 lives kept" in win["then"]


def test_nothing_is_written_in_the_campaigns_folder(story):
    assert {path.suffix for path in story["folder"].iterdir()} == {".level", ".json"}
    assert len(list(story["folder"].iterdir())) == len(SHORT) + 2


def test_a_level_that_was_redone_is_the_only_one_to_win_again(project, won):
    home, folder = won
    (folder / "level_002.level").write_text(lane("arrow", "4 wolf"))
    look = play(project, home, folder, "look")["look"]
    assert (look["chosen"], len(look["open"])) == ("Level 2", 3)
    assert "2 of 3 won  ·  6 of 9 stars" in look["text"]


def test_another_campaign_has_its_own_progress_and_an_unfinished_one_says_so(project, won):
    home, _ = won
    other = write_campaign(home / "other", SHORT[:1], count=20, rules="0123456789abcdef")
    seen = play(project, home, other, "look", "win", wins=1)
    assert "0 of 1 won  ·  0 of 3 stars\n19 more not made yet" in seen["look"]["text"]
    assert "made for other rules" in seen["look"]["notice"]
    assert seen["win"]["then"][0] == "The end, so far" and "1 of 20 levels won" in seen["win"]["then"]


@pytest.mark.parametrize(("has_spare", "outcome", "opened"), [(True, "restored", 3), (False, "afresh", 1)])
def test_a_damaged_progress_file_is_set_aside_and_its_spare_taken(project, won, has_spare, outcome, opened):
    home, folder = won
    path = progress_file(home)
    damage = path.read_bytes()[:40] + b"\xff\x00"
    path.write_bytes(damage)
    if not has_spare:
        Path(f"{path}.spare").unlink()
    look = play(project, home, folder, "look")["look"]
    assert outcome in look["notice"] and f"{path}.damaged-1" in look["notice"]
    assert Path(f"{path}.damaged-1").read_bytes() == damage
    assert len(look["open"]) == opened


def test_where_progress_cannot_be_saved_it_says_so_and_the_campaign_goes_on(project, tmp_path):
    blocked = tmp_path / "godot/app_userdata/Towerforge/progress"
    blocked.parent.mkdir(parents=True)
    blocked.write_text("a file in the folder's place")
    win = play(project, tmp_path, write_campaign(tmp_path / "one", SHORT[:1]), "win", wins=1)["win"]
    assert "cannot be saved" in win["notice"] and win["then"][0] == "Campaign won"


def test_a_damaged_campaign_file_is_refused_and_without_it_the_wins_remain(project, won):
    home, folder = won
    (folder / "campaign.json").write_text('{"format": 1,\n"levels": [')
    assert play(project, home, folder, "refusal")["refusal"][1] == "campaign.json: line 2: not JSON"
    (folder / "campaign.json").unlink()
    look = play(project, home, folder, "look", TOWERFORGE_RULES=str(GAMES["keep"]))["look"]
    assert look["open"] == ["Level 001", "Level 002", "Level 004"]
    assert "Won with 2 of 2 lives" in look["text"]


def test_200_levels_scroll_to_the_one_that_is_chosen(project, won):
    home, folder = won
    shutil.rmtree(folder)
    write_campaign(folder, [(number, (number + 9) // 10, *SHORT[0][2:]) for number in range(1, 201)])
    path = progress_file(home)
    records = json.loads(path.read_text())
    for number in range(1, 148):
        level = folder / f"level_{number:03}.level"
        records["best"][f"{level.name} {sha256(level.read_bytes()).hexdigest()[:16]}"] = 1 + number % 2
    path.write_text(json.dumps(records))
    seen = play(project, home, folder, "look", "roam")
    assert [seen["look"][key] for key in ("tiles", "chosen", "is_in_view")] == [200, "Level 148", True]
    assert seen["roam"] == [["Level 103", True], ["Level 148", True]]


def test_the_largest_level_fits_the_screen_in_every_wave(project, tmp_path):
    (tmp_path / "large").mkdir()
    shutil.copy(Path(__file__).with_name("crossroads.level"), tmp_path / "large")
    seen = play(project, tmp_path, tmp_path / "large", "survey", TOWERFORGE_RULES=str(GAMES["keep"]))[
        "survey"
    ]
    assert (seen["is_news_in_view"], seen["missed"], seen["crowded"]) == (True, [], [])
    assert {"Arrow", "Mortar", "49 / 50", "18 grunt", "2 ogre"} <= set(seen["text"])
    assert "Poison" not in seen["text"]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('{"format": 1,\n"levels": [', "campaign.json: line 2: not JSON"),
        ("[]", "a list of levels; restore it"),
        ('{"format": 2}', "upgrade Towerforge"),
        ('{"format": 1, "levels": []}', "has been made yet"),
        ('{"format": 1, "levels": [{"name": "../level_001"}]}', "entry 1 of its levels"),
        ('{"format": 1, "levels": [{"name": "level_001"}], "rules_file": 3}', "rules_file must name"),
        ('{"format": 1, "levels": [{"name": "level_001"}], "rules_file": "gone.json"}', "gone.json: No such"),
        ('{"format": 1, "levels": [{"name": "level_003"}]}', "level_003.level: No such file"),
    ],
)
def test_a_bad_campaign_exits_2_before_any_window_opens(tmp_path, content, complaint):
    folder = write_campaign(tmp_path / "campaign", SHORT)
    (folder / "campaign.json").write_text(content)
    done = towerforge("play", folder, env={"DISPLAY": "", "WAYLAND_DISPLAY": ""})
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert complaint in done.stderr


@pytest.mark.parametrize(
    ("options", "complaint"), [([], "no .level file"), (["--endless"], "takes one level")]
)
def test_an_empty_folder_is_refused_and_so_is_a_folder_for_endless_play(tmp_path, options, complaint):
    done = towerforge("play", tmp_path, *options)
    assert done.returncode == 2 and complaint in done.stderr


def test_the_command_gives_godot_the_campaigns_rules_unless_others_are_named(tmp_path):
    """Only a call that would open a window is written down in place of being run."""
    godot = tmp_path / "godot"
    godot.write_text(
        f'#!/bin/sh\ncase "$*" in *--headless*|*--version*) exec "{find_godot()}" "$@";; esac\n'
        'printf "%s\\n" "$4"; cat "$TOWERFORGE_RULES"\n'
    )
    godot.chmod(0o755)
    folder = write_campaign(tmp_path / "campaign", SHORT)
    (folder / "rules.json").write_text(json.dumps(json.loads(GAMES["keep"].read_text()) | {"name": "own"}))
    for options, name in [([], "own"), (["--rules", "keep"], "keep")]:
        environment = os.environ | {"GODOT": str(godot), "DISPLAY": "unused"}
        done = towerforge_process("play", folder, *options, env=environment)
        argument, rules = done.stdout.split("\n", 1)
        assert (argument, json.loads(rules)["name"]) == (f"--campaign={folder}", name)
