"""Road and ground tiles, and `pack init`, on a kit whose tiles point every way."""

import io
import json
import shutil

import numpy as np
import pytest
import trimesh
from PIL import Image
from samples import HARBOUR, towerforge

from python_agent import init_pack
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import InputError

GRASS, DIRT = (40, 200, 60, 255), (200, 40, 40, 255)
# Where the road leaves each, in thirds of a tile. It is sunk by a tenth.
ARMS = {
    "tile": [],
    "tile-straight": [(1, 0), (-1, 0)],
    "tile-corner-round": [(-1, 0), (0, 1)],
    "tile-split": [(0, 1), (0, -1), (1, 0)],
    "tile-crossing": [(0, 1), (0, -1), (1, 0), (-1, 0)],
    "tile-end": [(0, 1)],
}
LEVEL = """size 8x7
theme {}
road 0 1\ngo east 5\ngo south 4\ngo west 3\ngo north 2\ngo east 5
road 3 0\ngo south 1\njoin
height 4 5 1\nheight 3 5 1\nheight 2 5 2\nheight 0 6 3\nwater 7 6 0\ntrees 7 0 0\nslot 4 2\nwave 1 normal"""


def block(size, at, colour):
    box = trimesh.creation.box(size, trimesh.transformations.translation_matrix(at))
    box.visual.vertex_colors = colour
    box.unmerge_vertices()
    return box


def tile(arms, *more):
    thirds = {(x, z): bool(arms) and (x, z) in [(0, 0), *arms] for x in (-1, 0, 1) for z in (-1, 0, 1)}
    parts = [
        block((1, 0.3 if is_road else 0.6, 1), (x, 0.15 if is_road else 0.3, z), DIRT if is_road else GRASS)
        for (x, z), is_road in thirds.items()
    ]
    return trimesh.util.concatenate([*parts, *more])


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kits") / "My Kit 2.0"
    (models := folder / "addons/kit/Assets/Models/GLB format").mkdir(parents=True)
    for name, arms in ARMS.items():
        tile(arms).export(models / f"{name}.glb")
        tile(arms).export(models / f"snow-{name}.glb")
    tile([], block((1, 2, 1), (0, 1.6, 0), GRASS)).export(models / "tile-tree.glb")
    trimesh.creation.cylinder(1, 0.2, 6).apply_transform(
        trimesh.transformations.rotation_matrix(np.pi / 2, (1, 0, 0))
    ).export(models / "hex_road_straight.glb")
    names = ["weapon-cannon", "weapon-ballista", "weapon-ammo-arrow", "tower-round-roof", "enemy-ufo-a"]
    for name in [*names, "castle_blue", "castle_red", "detail-rocks", "towerSquare_sampleA"]:
        shutil.copy(HARBOUR / "barrel.glb", models / f"{name}.glb")
    (models / "broken.glb").write_text("none")
    done = towerforge("pack", "init", folder, "--json")
    assert done.returncode == 0 and "broken.glb is not a GLB file" in done.stderr, done.stderr
    return folder, json.loads(done.stdout)


def test_init_guesses_each_models_use_and_shows_them_all(kit):
    folder, draft = kit
    assert json.loads((folder / "pack.json").read_text()) == draft["manifest"]
    assert draft["manifest"]["theme"] == "my_kit_2_0"
    assert {uses[0]: file.split("/")[-1][:-4] for file, uses in draft["uses"].items()} == {
        "tile: ground": "tile",
        "tile: straight": "tile-straight",
        "tile: corner": "tile-corner-round",
        "tile: junction": "tile-split",
        "tile: crossing": "tile-crossing",
        "tile: end": "tile-end",
        "tile: trees": "tile-tree",
        "tower: basic": "towerSquare_sampleA",
        "tower: cannon": "weapon-cannon",
        "tower: archer": "weapon-ballista",
        "enemy: normal": "enemy-ufo-a",
        "base": "castle_blue",
        "prop: rocks": "detail-rocks",
    }
    sheet = np.asarray(Image.open(draft["sheet"]), int)
    assert len(draft["uses"]) + len(draft["unused"]) == 23
    for at in range(23):
        red, _, blue = sheet[at // 10 * 208 + 80, at % 10 * 160 + 60 : at % 10 * 160 + 100].T
        assert (blue < np.maximum(red + 10, 170)).any(), "only sky"


def test_init_replaces_nothing_unasked_and_names_what_is_wrong(kit, tmp_path):
    (tmp_path / "tree.fbx").touch()
    for folder, keys, complaint in [
        (kit[0], {}, "pack.json exists"),
        (kit[0], {"force": True, "theme": "Snow"}, "other than"),
        (tmp_path, {}, "no .glb or .gltf"),
        (tmp_path / "absent", {}, "no such folder"),
    ]:
        with pytest.raises(InputError, match=complaint):
            init_pack(folder, **keys)
    assert [path.name for path in tmp_path.iterdir()] == ["tree.fbx"]


def surface_under(triangles, x, z):
    a, b, c = triangles.transpose(1, 0, 2)
    weights = np.stack([np.cross(p - (x, 0, z), q - (x, 0, z))[:, 1] for p, q in ((b, c), (c, a), (a, b))], 1)
    inside = (weights >= -1e-9).all(1) & (weights.sum(1) > 1e-6)
    return ((weights * triangles[..., 1]).sum(1)[inside] / weights.sum(1)[inside]).max()


def variant(kit, folder, **changes):
    shutil.copytree(kit[0], folder)
    (folder / "pack.json").write_text(json.dumps(kit[1]["manifest"] | {"theme": folder.name} | changes))
    return folder


def test_tiles_join_up_under_the_walkers_in_scenes_and_in_frames(kit, with_packs, tmp_path, validate_glb):
    roads = {
        kind: files for kind, files in kit[1]["manifest"]["tiles"].items() if kind not in ("ground", "trees")
    }
    folders = [variant(kit, tmp_path / "whole"), variant(kit, tmp_path / "roads", tiles=roads)]
    with GodotClient(with_packs(folders)) as godot:
        for folder in folders:
            program = LEVEL.format(folder.name)
            (glb := tmp_path / "level.glb").write_bytes(content := godot.glb(program, {}))
            assert validate_glb(glb)["issues"]["numErrors"] == 0
            scene, [found] = (
                trimesh.load_scene(io.BytesIO(content), "glb", process=False),
                godot.inspect([program]),
            )
            triangles = scene.to_mesh().triangles
            assert found["cost"]["triangles"] == len(triangles)
            nodes = json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")])["nodes"]
            frame = godot.frames([program], 336)[0].astype(int)
            for points in (
                np.array(one["extras"]["waypoints"]) for one in nodes if "waypoints" in one.get("extras", {})
            ):
                # A ramp is not straight from one waypoint to the next.
                between = (points[1:-2] + points[2:-1])[np.diff(points[1:-1, 1]) == 0] / 2
                # A corner's waypoint lies on the road's blurred edge in a frame.
                for places, margin in ((points[1:-1], 0), (between, 60)):
                    for x, y, z in places:
                        assert surface_under(triangles, x + 0.01, z + 0.01) == pytest.approx(y, abs=0.09)
                        red, green, _ = frame[int(z * 48), int(x * 42)]
                        assert red > green + margin
            assert surface_under(triangles, 0.2, 6.1) == pytest.approx(0.9, abs=0.1)


def test_a_turn_corrects_a_tile(kit, with_packs, tmp_path):
    [straight] = kit[1]["manifest"]["tiles"]["straight"]
    folders = [
        variant(kit, tmp_path / "found"),
        variant(kit, tmp_path / "turned", models={straight: {"turn": 90}}),
    ]
    with GodotClient(with_packs(folders)) as godot:
        frames = godot.frames([LEVEL.format(folder.name) for folder in folders], 336).astype(int)
    # Near the north side of a road that runs east.
    red, green, _ = frames[:, 54, 63].T
    assert (red > green).tolist() == [False, True]


def test_a_tile_that_is_no_square_is_refused(kit, with_packs, tmp_path):
    place = "addons/kit/Assets/Models/GLB format"
    folder = variant(
        kit, tmp_path / "hex", tiles={"straight": f"{place}/hex_road_straight", "trees": f"{place}/tile"}
    )
    with (
        pytest.raises(InputError, match=r"(?s)does not fill a square.*give tiles.ground too"),
        GodotClient(with_packs([folder])) as godot,
    ):
        godot.inspect([""])
