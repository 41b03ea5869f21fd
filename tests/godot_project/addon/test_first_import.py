"""A project that has just been given the addons, before Godot has ever seen it."""

import subprocess

import pytest
from godot_scripts import run_script
from projects import copy_addons

from python_agent.engine.install.godot import find_godot
from python_agent.engine.install.project import private_editor_settings

pytestmark = pytest.mark.slow

NAMES_THE_CLASS = """\
extends SceneTree
func _initialize() -> void:
	print(JSON.stringify({0}.new().get_class()))
	quit()
"""


@pytest.mark.parametrize(
    ("addons", "extension_class"),
    [
        (["towerforge", "towerforge_editor", "towerforge_core", "onnx"], "OnnxModel"),
        (["towerforge_core"], "TowerforgeCore"),
        (["onnx"], "OnnxModel"),
    ],
)
def test_the_first_headless_import_succeeds(tmp_path, addons, extension_class):
    copy_addons(tmp_path, *addons)
    (tmp_path / "theirs.gd").write_text(f"class_name Theirs\n{NAMES_THE_CLASS.format(extension_class)}")

    command = [find_godot(), "--headless", "--path", tmp_path, "--import"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200, env=private_editor_settings())

    assert (done.returncode, done.stderr) == (0, "")
    assert run_script(tmp_path, "res://theirs.gd") == extension_class
