import shutil

import pytest

from python_agent.engine.install.extension import ADDON
from python_agent.engine.install.game import ready_project
from python_agent.engine.install.project import imported_project


@pytest.fixture(scope="session")
def onnx_project(tmp_path_factory):
    """An empty project into which `addons/onnx` was copied as it is."""
    project = tmp_path_factory.mktemp("another game")
    (project / "project.godot").write_text("config_version=5\n")
    shutil.copytree(ready_project() / ADDON, project / ADDON)
    return imported_project(project)
