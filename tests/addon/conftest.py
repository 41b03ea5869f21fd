import shutil
from pathlib import Path

import pytest
from godot_scripts import run_script

from python_agent.engine.install.game import ready_project
from python_agent.engine.install.project import imported_project


def empty_project_with(folder: Path, *addons: str) -> Path:
    (folder / "project.godot").write_text("config_version=5\n")
    for addon in addons:
        shutil.copytree(ready_project() / "addons" / addon, folder / "addons" / addon)
    return imported_project(folder)


@pytest.fixture(scope="session")
def their_project(tmp_path_factory):
    return empty_project_with(tmp_path_factory.mktemp("their game"), "towerforge", "onnx")


@pytest.fixture(scope="session")
def project_without_extension(tmp_path_factory):
    return empty_project_with(tmp_path_factory.mktemp("no extension"), "towerforge")


@pytest.fixture
def call(their_project):
    """A call is a method of `Towerforge`, its argument, and optionally a `rules` text or `policy` path."""

    def run(*calls: tuple, project: Path = their_project) -> list[dict]:
        request = [
            {"method": method, "argument": argument, **dict(*more)} for method, argument, *more in calls
        ]
        return run_script(project, Path(__file__).with_name("call_addon.gd"), request)

    return run
