"""The main scene's arguments, and the commands that start it."""

import json
import os
import subprocess

import pytest
from samples import WINDING, towerforge, towerforge_process
from windows import copy_of_project

from python_agent.engine.install.game import POLICIES
from python_agent.engine.install.godot import find_godot
from python_agent.paths import GODOT_PROJECT


def demo(project):
    command = [find_godot(), "--headless", "--path", project, "--", "--demo"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert "ERROR" not in done.stderr
    return done.returncode, json.loads(done.stdout.splitlines()[-1])


def test_the_demo_designs_and_plays_or_says_what_is_missing(tmp_path, godot):
    project = copy_of_project(tmp_path / "project")
    status, result = demo(project)
    assert (status, set(result)) == (0, {"program", "won", "lives"})
    assert 0 <= result["lives"] <= godot.inspect([result["program"]])[0]["level"]["lives"]
    assert result["won"] == (result["lives"] > 0)

    (project / POLICIES / "designer.onnx").unlink()
    status, result = demo(project)
    assert (status, list(result)) == (1, ["problem"])
    assert "designer's policy is missing" in result["problem"]


NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}


@pytest.mark.parametrize(("content", "complaint"), [(None, "No such file"), ("raod 0 1", "line 1: 'raod'")])
def test_a_bad_level_exits_2_before_any_window_opens(tmp_path, content, complaint):
    if content:
        (tmp_path / "bad.level").write_text(content)
    done = towerforge("play", tmp_path / "bad.level", env=NO_DISPLAY)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "bad.level" in done.stderr and complaint in done.stderr


@pytest.mark.parametrize("command", ["play", "edit"])
def test_without_a_display_it_says_so(command):
    done = towerforge(command, env=NO_DISPLAY)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "no display" in done.stderr


def test_play_starts_godot_on_the_project(tmp_path):
    """Only a call that would open a window is written down in place of being run."""
    godot = tmp_path / "godot"
    godot.write_text(
        f'#!/bin/sh\ncase "$*" in *--headless*|*--version*) exec "{find_godot()}" "$@";; esac\n'
        'printf "%s\\n" "$@"\n'
    )
    godot.chmod(0o755)
    level = tmp_path / "my own.level"
    level.write_text(WINDING)
    for arguments, expected in [
        (["play", level], ["--", f"--level={level}"]),
        (["play", "--endless"], ["--", "--endless"]),
    ]:
        done = towerforge_process(*arguments, env=os.environ | {"GODOT": str(godot), "DISPLAY": "unused"})
        assert done.stdout.splitlines() == ["--path", str(GODOT_PROJECT), *expected], done.stderr
