import json
import struct

import pytest


@pytest.mark.parametrize(("node", "errors"), [(0, []), (7, ["UNRESOLVED_REFERENCE"])])
def test_the_validator_tells_a_sound_file_from_a_broken_one(validate_glb, tmp_path, node, errors):
    document = json.dumps(
        {"asset": {"version": "2.0"}, "nodes": [{}], "scenes": [{"nodes": [node]}]}
    ).encode()
    document += b" " * (-len(document) % 4)
    path = tmp_path / "a level.glb"
    path.write_bytes(
        struct.pack("<4sIII4s", b"glTF", 2, 20 + len(document), len(document), b"JSON") + document
    )

    issues = validate_glb(path)["issues"]

    assert issues["numErrors"] == len(errors)
    assert [message["code"] for message in issues["messages"] if message["severity"] == 0] == errors
