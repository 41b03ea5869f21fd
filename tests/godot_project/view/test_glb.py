import json
import struct

import pytest


def document(glb):
    (length,) = struct.unpack_from("<I", glb, 12)
    return json.loads(glb[20 : 20 + length])


def nodes(glb):
    return {node["name"]: node for node in document(glb)["nodes"]}


@pytest.fixture
def complaints(godot, validate_glb, tmp_path):
    def check(program):
        path = tmp_path / "level.glb"
        path.write_bytes(godot.glb(program, {"name": "Vallée"}))
        return [message for message in validate_glb(path)["issues"]["messages"] if message["severity"] < 2]

    return check


def test_the_validator_has_no_error_or_warning_in_any_theme(complaints, valley, theme):
    assert complaints(valley.replace("meadow", theme)) == []


def test_the_validator_accepts_tangled_roads(complaints, tangle):
    assert complaints(tangle) == []


def test_the_root_carries_the_extras_and_integers_stay_integers(godot, valley):
    extras = {"lives": 20, "playtest": {"difficulty": 0.25, "replay": [[0, 1, 2]]}}
    written = nodes(godot.glb(valley, extras))["Level"]["extras"]
    assert json.dumps(written, sort_keys=True) == json.dumps(extras, sort_keys=True)


def test_named_nodes_carry_the_levels_gameplay(godot, valley):
    level = godot.inspect([valley])[0]["level"]
    named = nodes(godot.glb(valley, {}))
    assert named["Terrain"]["extras"]["size"] == level["size"]
    for number, cells in enumerate(level["roads"], 1):
        road = named[f"Road{number}"]["extras"]
        assert road["cells"] == cells == [[int(x), int(z)] for x, _, z in road["waypoints"]]
        assert named[f"Spawn{number}"]["extras"]["cell"] == cells[0]
    for number, (x, y) in enumerate(level["slots"], 1):
        slot, height = named[f"Slot{number}"], level["heights"][y][x]
        assert (slot["extras"]["cell"], slot["extras"]["height"]) == ([x, y], height)
        assert slot["translation"] == pytest.approx([x + 0.5, height * 0.3, y + 0.5])
    assert named["Base1"]["extras"]["roads"] == [0, 1]
    assert "Base2" not in named


def test_slots_share_one_mesh(godot, valley):
    named = nodes(godot.glb(valley, {}))
    assert len({named[f"Slot{number}"]["mesh"] for number in range(1, 10)}) == 1
