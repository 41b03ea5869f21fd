import json
import logging

import pytest
from tiled_maps import TILESET

from python_agent.jobs.importing import fitting
from python_agent.jobs.importing.importer import Options, imported


@pytest.fixture
def read(tmp_path, godot, monkeypatch, caplog):
    """Level JSON for a map's text. Its strength is left unfitted."""
    (tmp_path / "my tiles.tsx").write_text("\ufeff" + TILESET)
    monkeypatch.setattr(fitting.Fitter, "can_write", False)
    monkeypatch.setattr(fitting.Fitter, "scaled", lambda _self, program, _difficulty: program)
    caplog.set_level(logging.INFO)

    def level(text, name="map.tmx", **options):
        (tmp_path / name).write_bytes((text if isinstance(text, str) else json.dumps(text)).encode())
        return godot.inspect([imported(godot, tmp_path / name, Options(**options))])[0]["level"]

    return level
