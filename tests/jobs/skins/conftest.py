import pytest
import traced

from python_agent.jobs.skins import fitting, previews


@pytest.fixture
def small(tmp_path):
    """A folder of 16 tiny pictures, and its transforms.json as a dictionary."""
    return tmp_path, traced.write_folder(tmp_path, count=16, size=16)


@pytest.fixture(scope="session")
def balls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("balls")
    traced.write_folder(folder)
    return folder


@pytest.fixture
def light_fit(monkeypatch):
    """Small pictures need neither the usual batch nor the usual lattice."""
    monkeypatch.setattr(fitting, "RAYS", 512)
    monkeypatch.setattr(fitting, "MOST_NODES", 30_000)
    monkeypatch.setattr(previews, "TURN_SIZE", 48)
