import json
import struct

import numpy as np
import pytest
import trimesh
from samples import HARBOUR, towerforge

from python_agent.config.schema import Reward
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import InputError
from python_agent.learning.reward.parts import performance
from python_agent.levels.brief import Brief
from python_agent.levels.verdict import Judged

OUTFIT = ("skin tower teal_bastion", "skin base navy_lighthouse", "skin prop red_cargo", "water 2 6 2")


def scene_of(godot, program, tmp_path):
    (tmp_path / "level.glb").write_bytes(godot.glb(program, {}))
    return trimesh.load_scene(tmp_path / "level.glb", process=False)


def nodes_of(godot, program):
    glb = godot.glb(program, {})
    return json.loads(glb[20 : 20 + struct.unpack_from("<I", glb, 12)[0]])["nodes"]


def test_packs_change_no_rule_no_game_and_no_built_in_theme(packed, godot, level):
    assert packed.facts["rules"] == godot.facts["rules"]
    assert packed.facts["themes"] == ["harbour", "blocks", *godot.facts["themes"]]
    plain, dressed = level("meadow", "water 2 6 2"), level("harbour", *OUTFIT)
    assert packed.playtest([dressed], [0], 5) == godot.playtest([plain], [0], 5)
    assert np.array_equal(packed.frames([dressed, plain], 64)[1], godot.frames([plain], 64)[0])


def test_frames_show_a_packs_colours_and_its_skins(packed, level):
    skins = "skin tower red", "skin base blue", "skin prop yellow", "water 2 6 1"
    frame = packed.frames([level("blocks", *skins)], 80)[0].astype(int)
    for (x, y), channels in {(2, 2): [0], (9, 1): [2], (8, 8): [0, 1], (2, 6): [0, 2]}.items():
        assert np.flatnonzero(frame[8 * y + 4, 8 * x + 4] > 150).tolist() == channels


def test_a_model_is_fitted_whatever_its_scale_and_origin(packed, level, tmp_path):
    scene = scene_of(packed, level("blocks"), tmp_path)
    placement, name = scene.graph[scene.graph.transforms.children["Spawn1"][0]]
    low, high = scene.geometry[name].copy().apply_transform(placement).bounds
    assert [*(low + high)[[0, 2]] / 2, low[1]] == pytest.approx([0.5, 1.5, 0], abs=1e-4)
    assert sorted(high - low) == pytest.approx([0.245, 0.49, 0.98], abs=1e-4)


def test_props_stand_where_how_densely_and_in_what_groups_the_rules_say(packed, level):
    nodes = nodes_of(packed, level("blocks", "water 1 8 0", *["hill 6 6 3"] * 2))
    props = {tuple(n["extras"]["cell"]): n for n in nodes if n["name"].startswith("Prop")}
    shore = {cell for cell, node in props.items() if len(node["children"]) == 3}
    assert shore == {(0, 8), (2, 8), (1, 7), (1, 9)}
    assert {props[cell]["extras"]["height"] for cell in props.keys() - shore} == {2}
    assert 8 <= len(props) - len(shore) <= 20  # Of 28 open cells on the hill.
    assert "Tufts" not in [node["name"] for node in nodes]


def test_the_glb_is_valid_keeps_textures_and_costs_what_is_counted(packed, level, tmp_path, validate_glb):
    program = level("harbour", *OUTFIT)
    scene, [found] = scene_of(packed, program, tmp_path), packed.inspect([program])
    assert [m for m in validate_glb(tmp_path / "level.glb")["issues"]["messages"] if m["severity"] < 2] == []
    meshes = [scene.geometry[scene.graph[node][1]] for node in scene.graph.nodes_geometry]
    assert found["cost"]["triangles"] == sum(len(mesh.faces) for mesh in meshes)
    assert found["cost"]["draw_calls"] == len(meshes)
    textures = [getattr(getattr(m.visual, "material", None), "baseColorTexture", None) for m in meshes]
    assert (4, 80) in [texture.size for texture in textures if texture]
    crate = next(mesh for name, mesh in scene.geometry.items() if name == "red_cargo")
    assert crate.volume > 0  # Its faces look outwards.
    assert [node["name"] for node in nodes_of(packed, program)].count("Tower") == 6
    assert packed.scene(program).count(b'[node name="Tower"') == 6


def test_the_glb_keeps_linear_vertex_colours_as_they_came(packed, level, tmp_path, validate_glb):
    colours = scene_of(packed, level("blocks", "skin base blend"), tmp_path).geometry["blend"].visual
    expected = [[64, 32 * corner, 0] for corner in range(8)]
    assert (
        np.unique(np.round(colours.vertex_attributes["color"] * 255 / 32)[:, :3] * 32, axis=0).tolist()
        == expected
    )
    assert validate_glb(tmp_path / "level.glb")["issues"]["numErrors"] == 0


def test_a_packs_towers_and_enemies_are_drawn_in_play(packed, level):
    bare = packed.portrait(level("blocks"), 200, 150)

    def usual_new_colour(moves, *lines):
        program = level("blocks", *lines).replace("wave 9", "gold 999\nwave 9")
        drawn = packed.portrait(program, 200, 150, moves).astype(int)
        colour = np.median(drawn[np.abs(drawn - bare).sum(2) > 200], axis=0)
        return np.flatnonzero(colour > 0.6 * colour.max()).tolist()

    cannon = [0, "build", 0, "cannon"]
    assert usual_new_colour([cannon]) == [2]
    assert usual_new_colour([cannon, [0, "upgrade", 0]]) == [0]
    assert usual_new_colour([cannon], "skin tower yellow") == [0, 1]
    assert usual_new_colour([[0, "wave"]]) == [0, 1]


def test_the_performance_reward_counts_a_skins_triangles(packed, level):
    light, heavy = packed.inspect([level("blocks", f"skin tower {name}") for name in ("red", "heavy")])
    assert heavy["cost"]["triangles"] - light["cost"]["triangles"] == 6 * 12 * (4**5 - 1)
    budgets = Reward(model_triangle_budget=400)
    paid = [performance(Judged(Brief(), "", found, {}), budgets) for found in (light, heavy)]
    assert paid == pytest.approx([1, 40000 / heavy["cost"]["model_triangles"]])


def test_skins_survive_level_json_and_one_that_nothing_wears_is_dead(packed, level):
    [found] = packed.inspect([level("blocks", "Skin Base FAR_AWAY", "skin prop black")])
    assert (found["level"]["skins"], found["dead_lines"]) == ({"base": "far_away", "prop": "black"}, [])
    assert packed.inspect([packed.transcribe(found["level"])])[0]["level"] == found["level"]
    [rockless] = packed.inspect([level("blocks", "skin prop black").replace("rocks 8 8 0", "")])
    assert rockless["dead_lines"] == [12]


def test_a_wrong_name_in_a_level_names_the_nearest(packed, godot, level):
    complaints = {
        level("harbor"): "line 2: there is no theme 'harbor'; did you mean 'harbour'?",
        level(
            "blocks", "skin tower yelow"
        ): "line 12: there is no tower skin 'yelow'; did you mean 'yellow'?",
        level("blocks", "skin towers red"): "there is no role 'towers'; did you mean 'tower'?",
        level("blocks", "skin tower red", "skin tower blue"): "line 13: 'skin tower' is stated twice",
        level("snow", "skin base blue"): "the theme 'snow' has no base skins",
    }
    for found, complaint in zip(packed.inspect(list(complaints)), complaints.values(), strict=True):
        assert complaint in found["problem"]
    assert "--pack DIR" in godot.inspect([level("harbour")])[0]["problem"]


def test_every_fault_of_every_pack_is_named_at_once(with_packs, tmp_path):
    sound = (HARBOUR / "boat.glb").read_bytes()
    length = struct.unpack_from("<I", sound, 12)[0]

    def edited(**changes):
        text = json.dumps(json.loads(sound[20 : 20 + length]) | changes).encode()
        text += b" " * (-len(text) % 4)
        rest = sound[20 + length :]
        return (
            struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON") + text + rest
        )

    models = {
        "cut short": sound[:-100],
        "not a GLB": b"version https://git-lfs",
        "KHR_draco_mesh_compression": edited(extensionsRequired=["KHR_draco_mesh_compression"]),
        "refers to the file 'wood.png'": edited(images=[{"uri": "wood.png"}]),
        "has no triangles": edited(meshes=[]),
        "its contents cannot be read": edited(nodes=[{"children": [1]}, {"children": [0], "mesh": 0}]),
        "cannot be read; export": edited(accessors=[{"componentType": 0, "count": 3, "type": "VEC3"}]),
        "is damaged": sound[: 28 + length] + b"\xff" * (len(sound) - 28 - length),
    }
    manifests = {
        "base: there is no model 'baot.glb'; the nearest is 'boat.glb'": {"base": "baot.glb"},
        "there is no model '../0/boat.glb'": {"base": "../0/boat.glb"},
        "towers: there is no key 'canon'; the nearest is 'cannon'": {"towers": {"canon": "boat"}},
        "enemies: there is no key 'armored'; the nearest is 'armoured'": {"enemies": {"armored": "boat"}},
        "palette: there is no key 'grond'; the nearest is 'ground'": {"palette": {"grond": "#fff"}},
        'palette.road: give a colour such as "#62a83f", not "sandy"': {"palette": {"road": "sandy"}},
        "like: there is no choice 'dessert'; the nearest is 'desert'": {"like": "dessert"},
        "props[0].models: there is no model 'pien'": {"props": [{"on": "trees", "models": ["pien"]}]},
        "props[0].density: give a number": {"props": {"on": "open", "models": "boat", "density": 30}},
        "props[0]: give an object": {"props": [7]},
        "two skins are named 'boat'": {"skins": {"base": ["boat", "BOAT.glb"]}},
        "the theme 'snow' exists already": {"theme": "snow"},
        "newer than this Towerforge": {"format": 2},
        "line 2: not JSON": '{\n"format" 1}',
        "larger than the limit": " " * 300_000,
        "save it as UTF-8": "{}".encode("utf-16"),
    } | {complaint: {"base": "boat2.glb"} for complaint in models}
    for number, (complaint, manifest) in enumerate(manifests.items()):
        (folder := tmp_path / str(number)).mkdir()
        (folder / "boat.glb").write_bytes(sound)
        (folder / "boat2.glb").write_bytes(models.get(complaint, sound))
        text = json.dumps({"format": 1, "theme": "x"} | manifest) if isinstance(manifest, dict) else manifest
        (folder / "pack.json").write_bytes(text if isinstance(text, bytes) else text.encode())
    folders = [tmp_path / str(number) for number in range(len(manifests))]
    with GodotClient(with_packs(folders)) as godot, pytest.raises(InputError) as refusal:
        _ = godot.facts
    for folder, complaint in zip(folders, manifests, strict=True):
        said = "".join(line for line in str(refusal.value).splitlines() if line.startswith(f"{folder}/"))
        assert complaint in said
        assert complaint not in models or ("boat2.glb" in said and "that loads is 'boat.glb'" in said)


def test_a_missing_pack_exits_2_before_any_window_opens(tmp_path):
    done = towerforge("play", "--pack", tmp_path / "nowhere")
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "nowhere: there is no such folder" in done.stderr
