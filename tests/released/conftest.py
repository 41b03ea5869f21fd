"""What commit 256a546 wrote and offered, as `record.py` stored it. Later versions must honour all of it."""

import json
import shutil
from pathlib import Path

import pytest

from python_agent.paths import ROOT

RELEASE = Path(__file__).with_name("256a546")


@pytest.fixture(scope="session")
def recorded():
    """A function from the name of a recorded JSON file to its content."""
    return lambda name: json.loads((RELEASE / name).read_text())


@pytest.fixture
def files(tmp_path, monkeypatch):
    """A copy of the fixtures as the working folder. As in a checkout, the game and the policies are in it."""
    folder = shutil.copytree(RELEASE, tmp_path / "release")
    for path in (*folder.glob("workspace/jobs/*/job.json"), *folder.glob("*/*/config.toml")):
        path.write_text(path.read_text().replace("@FIXTURES@", str(folder)).replace("@CHECKOUT@", str(ROOT)))
    for name in ("godot_project", "exports"):
        (folder / name).symlink_to(ROOT / name)
    monkeypatch.chdir(folder)
    return folder
