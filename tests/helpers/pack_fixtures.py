import json

import numpy as np
import pytest
import trimesh
from samples import HARBOUR, tiny_settings
from trimesh.visual import ColorVisuals

from python_agent.engine.bridge.client import GodotClient

COLOURS = {"red": (220, 10, 10), "blue": (10, 20, 220), "yellow": (230, 200, 10), "black": (5, 5, 5)}


def write_block(path, colour, size=(1, 1, 1), at=(0, 0, 0), subdivisions=0):
    """A box whose vertex colours are linear, as glTF's are."""
    block = trimesh.creation.box(size).apply_translation(at)
    for _ in range(subdivisions):
        block = block.subdivide()
    block.visual = ColorVisuals(block, vertex_colors=np.array([*COLOURS[colour], 255], np.uint8))
    block.export(path, file_type="glb")


@pytest.fixture(scope="session")
def blocks(tmp_path_factory):
    """A pack as a person saves it: a byte-order mark, CRLF, and any letter case."""
    folder = tmp_path_factory.mktemp("my pack")
    for colour in COLOURS:
        write_block(folder / f"{colour}.glb", colour)
    write_block(folder / "Far Away.GLB", "red", (800, 400, 200), (5000, -300, 70))
    blend = trimesh.creation.box()
    blend.visual = ColorVisuals(blend, vertex_colors=[[64, 32 * corner, 0, 255] for corner in range(8)])
    blend.export(folder / "blend.glb")
    write_block(folder / "heavy.glb", "red", subdivisions=5)
    manifest = {
        "Format": 1,
        "Theme": "Blocks",
        "LIKE": "Snow",
        "palette": {"Water": "#FF00FF"},
        "towers": {"Cannon": ["blue", "red"]},
        "enemies": {"normal": "yellow"},
        "spawn": "far away",
        "props": [
            {"on": "open", "beside": ["Water"], "models": "blue.glb", "groups": [[0.5, 0.5, 0.5]]},
            {"on": "open", "heights": [2, 4], "density": 0.5, "models": ["YELLOW.glb"]},
            {"on": "open", "models": []},
        ],
        "skins": {
            "tower": [*COLOURS, "heavy"],
            "base": ["blue", "far away", "blend"],
            "prop": ["black", "yellow"],
        },
    }
    (folder / "Pack.JSON").write_text("\ufeff" + json.dumps(manifest, indent=1), newline="\r\n")
    return folder


@pytest.fixture(scope="session")
def with_packs():
    def settings(folders, *overrides):
        listed = json.dumps(list(map(str, folders)))
        return tiny_settings("engine.workers=1", f"art.packs={listed}", *overrides)

    return settings


@pytest.fixture(scope="session")
def packed(with_packs, blocks):
    with GodotClient(with_packs([HARBOUR, blocks])) as godot:
        yield godot


@pytest.fixture(scope="session")
def level():
    def program(theme, *lines):
        layout = (
            "road 0 1\ngo east 9\nslot 2 2\nslot 4 2\nslot 6 2\nslot 8 2\nslot 3 0\nslot 7 0\nrocks 8 8 0"
        )
        return "\n".join(["size 10x10", f"theme {theme}", layout, *lines, "wave 9 normal", ""])

    return program
