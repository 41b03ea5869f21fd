"""Models as kits ship them: with files beside them, and rigged."""

import io
import json
import struct

import numpy as np
import pytest
import trimesh
from PIL import Image

from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import InputError


def pillar(texture, is_rigged=False):
    """Four times as long as wide. Rigged, it lies along Z, and its skeleton stands it up."""
    box = trimesh.creation.box((1, 1, 4) if is_rigged else (1, 4, 1))
    arrays = [
        (box.vertices.astype("<f4"), 5126, "VEC3"),
        (np.full((8, 2), 0.5, "<f4"), 5126, "VEC2"),
        (np.zeros((8, 4), "<u2"), 5123, "VEC4"),
        (np.tile(np.array([1, 0, 0, 0], "<f4"), (8, 1)), 5126, "VEC4"),
        (box.faces.astype("<u2").ravel(), 5123, "SCALAR"),
    ]
    starts = np.cumsum([0] + [array.nbytes for array, *_ in arrays]).tolist()
    attributes = {"POSITION": 0, "TEXCOORD_0": 1} | ({"JOINTS_0": 2, "WEIGHTS_0": 3} if is_rigged else {})
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 4, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": texture}],
        "buffers": [{"byteLength": starts[-1]}],
        "bufferViews": [
            {"buffer": 0, "byteOffset": start, "byteLength": array.nbytes}
            for start, (array, *_) in zip(starts, arrays, strict=False)
        ],
        "accessors": [
            {"bufferView": at, "count": len(array), "componentType": number, "type": kind}
            for at, (array, number, kind) in enumerate(arrays)
        ],
    }
    if is_rigged:
        armature = {"rotation": [-(0.5**0.5), 0, 0, 0.5**0.5], "scale": [100] * 3, "children": [1, 2]}
        document |= {
            "nodes": [armature, {"name": "bone"}, {"mesh": 0, "skin": 0}],
            "skins": [{"joints": [1]}],
        }
    return document, b"".join(array.tobytes() for array, *_ in arrays)


def kit(folder, ending, document, buffer):
    for name in ("Textures", "models"):
        (folder / name).mkdir(parents=True)
    Image.new("RGB", (4, 4), "magenta").save(folder / "Textures/my map+1.png")
    if ending == "gltf":
        document["buffers"][0]["uri"] = "pillar.bin"
        (folder / "models/pillar.bin").write_bytes(buffer)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer), b"BIN") + buffer
    )
    glb = struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
    (folder / f"models/pillar.{ending}").write_bytes(b"\xef\xbb\xbf" + text if ending == "gltf" else glb)
    (folder / "pack.json").write_text(
        json.dumps({"format": 1, "theme": folder.name, "base": "models/pillar"})
    )
    return folder


def test_files_beside_a_model_are_read_and_a_rig_stands_it_up(with_packs, level, tmp_path):
    folders = [
        kit(tmp_path / "beside", "glb", *pillar("../Textures/my%20map+1.png")),
        kit(tmp_path / "text", "gltf", *pillar("..\\textures\\MY MAP+1.png")),
        kit(tmp_path / "rigged", "glb", *pillar("../Textures/my%20map+1.png", is_rigged=True)),
    ]
    with GodotClient(with_packs(folders)) as godot:
        assert {"models/pillar.bin", "Textures/my map+1.png"} < set(godot.facts["packs"]["text"]["files"])
        for folder in folders:
            scene = trimesh.load_scene(io.BytesIO(godot.glb(level(folder.name), {})), "glb", process=False)
            placement, name = scene.graph[scene.graph.transforms.children["Base1"][0]]
            base = scene.geometry[name].copy().apply_transform(placement)
            assert base.extents == pytest.approx([0.425, 1.7, 0.425], abs=1e-3)
            assert base.visual.material.baseColorTexture.convert("RGB").getpixel((0, 0)) == (255, 0, 255)


def test_nothing_is_read_from_outside_the_pack(with_packs, tmp_path):
    Image.new("RGB", (4, 4)).save(outside := tmp_path / "outside.png")
    causes = {"../../outside.png": "outside", "%2e%2e/..%2Foutside.png": "outside", str(outside): "outside"}
    causes |= {"link.png": "behind a link", "lost.png": "missing"}
    folders = [kit(tmp_path / f"kit{at}", "glb", *pillar(uri)) for at, uri in enumerate(causes)]
    (folders[3] / "models/link.png").symlink_to(outside)
    with pytest.raises(InputError) as caught, GodotClient(with_packs(folders)) as godot:
        godot.inspect([""])
    for line, cause in zip(str(caught.value).splitlines(), causes.values(), strict=True):
        assert f"which is {cause}" in line
