"""`towerforge edit FILE`."""

import json
import os
import shutil
import stat
import sys
from pathlib import Path

import pytest
from samples import WINDING, command, towerforge
from windows import run_on_screen

from python_agent.config.rules_file import GAMES
from python_agent.engine.install.game import ready_project
from python_agent.engine.install.godot import find_godot
from python_agent.paths import GODOT_PROJECT

HERE = Path(__file__).parent
OF_KEEP = (GODOT_PROJECT / "levels/keep/1_border_watch.level").read_text()
CAMPAIGN = {"format": 1, "rules_file": "rules.json", "levels": [{"name": "first watch"}]}
ADD_DRIVER = f"""\
import pathlib, shutil, sys
sys.path[:0] = {[str(HERE.parents[1] / "helpers"), str(HERE.parents[2])]!r}
from sittings import add_driver
project = pathlib.Path(sys.argv[1])
add_driver(project)
shutil.copy({str(HERE / "witness.gd")!r}, project)
with (project / "project.godot").open("a") as settings:
    settings.write('[autoload]\\nWitness="*res://witness.gd"\\n')
"""


def godot_that(folder, opens_the_editor):
    """The real Godot, but for the call that opens the editor, which runs these shell commands."""
    godot = folder / "godot"
    godot.write_text(
        f'#!/bin/sh\nreal="{find_godot()}"\ncase "$*" in *--editor*) ;; *) exec "$real" "$@";; esac\n'
        f"{opens_the_editor}\n"
    )
    godot.chmod(0o755)
    return str(godot)


def campaign_in(folder):
    folder.mkdir()
    (folder / "campaign.json").write_text(json.dumps(CAMPAIGN))
    shutil.copy(GAMES["keep"], folder / "rules.json")
    (folder / "first watch.level").write_text(OF_KEEP)
    return folder / "first watch.level"


def files_of_the_project():
    files = (path for path in ready_project().rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if not {".godot", "bin"} & set(path.parts)}


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("gone.level", None, "No such file"),
        ("bad.level", b"raod 0 1", "line 1: 'raod'"),
        ("latin.level", b"# caf\xe9", "not UTF-8"),
        ("notes.txt", WINDING.encode(), "ends in .level"),
        ("keep.level", OF_KEEP.encode(), "arrow"),
    ],
)
def test_a_missing_or_bad_file_exits_2_before_any_window_opens(tmp_path, name, content, complaint):
    if content:
        (tmp_path / name).write_bytes(content)
    done = towerforge("edit", tmp_path / name, env={"DISPLAY": "", "WAYLAND_DISPLAY": ""})
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert name in done.stderr and complaint in done.stderr


def test_a_level_gets_the_rules_of_its_campaign_or_project_unless_others_are_given(tmp_path):
    level = campaign_in(tmp_path / "campaign")
    (tmp_path / "campaign/old.level").write_text(WINDING)
    (tmp_path / "game/levels").mkdir(parents=True)
    (tmp_path / "game/project.godot").touch()
    shutil.copy(GAMES["keep"], tmp_path / "game/towerforge.rules.json")
    shutil.copy(level, tmp_path / "game/levels/a.level")
    godot = godot_that(tmp_path, f'cat "${{TOWERFORGE_RULES:-{GAMES["classic"]}}}" > "{tmp_path}/given.json"')
    environment = {"GODOT": godot, "DISPLAY": "unused", "TOWERFORGE_CACHE": str(tmp_path / "cache")}

    for arguments, name in [
        ([level], "keep"),
        (["game/levels/a.level"], "keep"),
        (["campaign/old.level", "--rules", "classic"], None),
        ([], None),
    ]:
        done = towerforge("edit", *arguments, cwd=tmp_path, env=environment)
        assert done.returncode == 0, done.stderr
        assert json.loads((tmp_path / "given.json").read_text()).get("name") == name


@pytest.fixture(scope="module")
def sitting(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edit")
    level = campaign_in(folder / "my campaign")
    level.chmod(0o640)
    (folder / "add_driver.py").write_text(ADD_DRIVER)
    editor = f'"{sys.executable}" "{folder}/add_driver.py" "$2" && exec "$real" --single-window "$@"'
    renamed = GAMES["keep"].read_text().replace('"keep"', '"second keep"', 1)
    request = {
        "level": str(level),
        "rules_file": str(level.with_name("rules.json")),
        "rules": [["renamed", renamed]],
        "scenes": ["given_file", "play", "save", "rules", "export_scene", "generate"],
    }
    before = files_of_the_project()
    environment = {"GODOT": godot_that(folder, editor), "TOWERFORGE_REQUEST": json.dumps(request)}
    environment["TOWERFORGE_CACHE"] = str(folder / "cache")
    seen = run_on_screen(command("edit", os.path.relpath(level)), folder / "home", **environment)
    return seen | {"level": level, "before": before, "after": files_of_the_project(), "folder": folder}


@pytest.mark.slow
def test_the_file_opens_under_its_campaigns_rules_which_are_followed(sitting):
    opened = sitting["given_file"]
    assert (opened["program"], opened["rules"]) == (OF_KEEP, "Rules: keep, from the command line")
    assert sitting["rules"]["renamed"]["rules"] == "Rules: second_keep, from the command line"


@pytest.mark.slow
def test_saving_writes_that_very_file(sitting):
    assert sitting["save"]["before"] == OF_KEEP
    assert sitting["level"].read_text() == OF_KEEP.replace("gold 230", "gold 333")
    assert stat.S_IMODE(sitting["level"].stat().st_mode) == 0o640


@pytest.mark.slow
def test_exports_and_new_levels_go_beside_it_and_nothing_else_does(sitting):
    names = {"campaign.json", "rules.json", "first watch.level", "first watch.tscn", "level_1.level"}
    assert {path.name for path in sitting["level"].parent.iterdir()} == names
    assert sitting["generate"]["program"] == sitting["level"].with_name("level_1.level").read_text()


@pytest.mark.slow
def test_the_checkout_is_unchanged_though_godot_rewrote_its_settings(sitting):
    (settings,) = sitting["folder"].glob("cache/editing/*/project.godot")
    assert settings.read_text().startswith("; Engine configuration file.")
    assert sitting["after"] == sitting["before"]


@pytest.mark.slow
def test_play_from_here_starts_the_unsaved_level_at_that_wave_in_our_game(sitting):
    expected = {"gold_at_start": 333, "waves_played": 2, "has_towers": True, "is_the_persons_turn": True}
    assert sitting["play"] == expected
