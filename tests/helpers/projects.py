"""Godot projects of a user's own."""

import shutil

import pytest

from python_agent.engine.install.game import ready_project
from python_agent.engine.install.project import imported_project


def copy_addons(folder, *addons):
    """With the editor's addon, its plugin is enabled."""
    plugin = '[editor_plugins]\nenabled=PackedStringArray("res://addons/towerforge_editor/plugin.cfg")\n'
    (folder / "project.godot").write_text("config_version=5\n" + plugin * ("towerforge_editor" in addons))
    for addon in addons:
        shutil.copytree(ready_project() / "addons" / addon, folder / "addons" / addon)


def empty_project_with(folder, *addons):
    copy_addons(folder, *addons)
    imported_project(folder)


@pytest.fixture(scope="session")
def their_project(made_once):
    return made_once(
        "their game", lambda folder: empty_project_with(folder, "towerforge", "onnx", "towerforge_core")
    )


@pytest.fixture(scope="session")
def project_without_extension(made_once, their_project):
    def copy_without(folder):
        left_out = shutil.ignore_patterns("onnx", "towerforge_core", "extension_list.cfg")
        shutil.copytree(their_project, folder, ignore=left_out, dirs_exist_ok=True)

    return made_once("no extension", copy_without)


@pytest.fixture(scope="session")
def onnx_project(made_once):
    """An empty project into which `addons/onnx` was copied as it is."""
    return made_once("another game", lambda folder: empty_project_with(folder, "onnx"))
