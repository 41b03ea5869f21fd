import base64
import gzip
import json
import zlib

import numpy as np
import pytest
import zstandard
from PIL import Image
from samples import WINDING, tiny_settings, towerforge
from tiled_maps import SLOT, csv_layer, map_of, numbers

from python_agent import InputError, Order, generate
from python_agent.jobs.importing.importer import Options, imported
from python_agent.learning.tasks.briefs import BriefSource
from python_agent.levels.tmx import tmx
from python_agent.paths import GODOT_PROJECT

# 2 is road, 3 a slot and 4 a flower. The road loops over itself.
LOOP = ["11111111", "11122211", "11323211", "22222211", "11321411", "11121111"]
LOOP_ROAD = [
    [0, 3],
    [1, 3],
    [2, 3],
    [3, 3],
    [4, 3],
    [5, 3],
    [5, 2],
    [5, 1],
    [4, 1],
    [3, 1],
    [3, 2],
    [3, 3],
    [3, 4],
    [3, 5],
]
LOOP_SLOTS = [[2, 2], [4, 2], [2, 4]]
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


@pytest.mark.parametrize("form", ["csv", "xml", "as saved on Windows", *PACKERS])
@pytest.mark.parametrize("ending", ["TMX", "tmj"])
def test_every_encoding_gives_the_road_round_its_loop(read, caplog, form, ending):
    tiles, packing = numbers(LOOP), {}
    data, xml = tiles.ravel().tolist(), csv_layer(LOOP)
    if form in PACKERS:
        data, packing = base64.b64encode(PACKERS[form](tiles.tobytes())).decode(), {"encoding": "base64"}
        packing |= {"compression": form} if form else {}
        said = " ".join(f'{name}="{value}"' for name, value in packing.items())
        xml = f'<layer name="Ground" width="8" height="6"><data {said}>\n {data}\n</data></layer>'
    elif form == "xml":
        xml = (
            '<layer name="Ground" width="8" height="6"><data>'
            + "".join(f'<tile gid="{gid}"/>' for gid in data)
            + "</data></layer>"
        )
    layer = {"type": "tilelayer", "name": "Ground", "width": 8, "height": 6, "data": data, **packing}
    head = {"width": 8, "height": 6, "tilewidth": 16, "tileheight": 16}
    tmj = json.dumps(
        head | {"tilesets": [{"firstgid": 1, "source": "my tiles.tsx"}], "layers": [layer]}, indent=1
    )
    text = map_of(xml) if ending == "TMX" else tmj
    text = "\ufeff\r\n" + text.replace("\n", "\r\n") if "Windows" in form else text

    level = read(text, f"my map é.{ending}")

    assert (level["roads"], sorted(level["slots"])) == ([LOOP_ROAD], sorted(LOOP_SLOTS))
    assert "left out: layer 'Ground' (tiles 1, 4)" in caplog.text
    assert "enemies enter at 0,3" in caplog.text


def test_options_say_which_tile_is_which_and_where_enemies_enter(read, tmp_path, caplog):
    (tmp_path / "my tiles.tsx").unlink()
    with pytest.raises(InputError, match=r"no road was found.*tiles 1, 2, 3, 4"):
        read(map_of(csv_layer(LOOP)))
    level = read(
        map_of(csv_layer(LOOP)), use=["Roads=tile:2", "slot = tile:3-4", "ignore=ground"], spawn=[(3, 5)]
    )
    assert (level["roads"], len(level["slots"])) == ([LOOP_ROAD[::-1]], 4)
    assert "my tiles.tsx" in caplog.text


def test_a_polyline_may_start_outside_cross_and_double_back(read, caplog):
    line = '<object x="-40" y="8"><polyline points="0,0 112,0 112,48 80,48 80,-0 80,80 80,64"/></object>'
    towers = (
        '<object gid="2147483651" x="0" y="48" width="16" height="16"/>'
        '<object x="48" y="16" width="16" height="16"/>'
    )
    layers = (
        f'<objectgroup name="EnemyPath">{line}</objectgroup><objectgroup name="towers">{towers}</objectgroup>'
    )

    level = read(
        map_of(f'<group name="play" offsetx="16" offsety="0">{layers}</group><imagelayer name="sky"/>')
    )

    xs, ys = np.array(level["roads"][0]).T.tolist()
    assert xs == [0, 1, 2, 3, 4, 5, 5, 5, 5, 4, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3]
    assert ys == [0, 0, 0, 0, 0, 0, 1, 2, 3, 3, 3, 2, 1, 0, 1, 2, 3, 4, 5, 4]
    assert level["slots"] == [[1, 2], [4, 1]]
    assert "leaves the map" in caplog.text
    assert "layer 'sky' (a picture)" in caplog.text


def test_forks_become_roads_once_the_base_is_known(read):
    rows = ["2000000", "2022200", "2220222", "0022200"]
    forks = map_of(csv_layer(rows, "road") + SLOT, (7, 4))
    assert [len(road) for road in read(forks)["roads"]] == [11, 11]
    third = map_of(csv_layer([*rows, "0002000"], "road") + SLOT, (7, 5))
    with pytest.raises(InputError, match=r"0,0 and 3,4 and 6,2.*--base"):
        read(third)
    assert {tuple(road[0]) for road in read(third, base=[(6, 2)])["roads"]} == {(0, 0), (3, 4)}


def test_a_wide_road_is_walked_down_its_middle_or_scaled_to_one_cell(read, caplog):
    rows = ["000000000"] * 3 + ["222222222"] * 3 + ["000000000"] * 3
    wide = map_of(csv_layer(rows, "road") + SLOT, (9, 9))
    assert read(wide)["roads"] == [[[x, 4] for x in range(9)]]
    assert "18 road tiles" in caplog.text
    assert read(wide, scale=3)["roads"] == [[[0, 1], [1, 1], [2, 1]]]


def test_waypoints_areas_and_infinite_maps(read):
    points = "".join(
        f'<object name="p{n}" x="{x}" y="{y}"/>' for n, x, y in [(10, 40, 56), (1, -24, 8), (2, 40, 8)]
    )
    chunk = '<chunk x="-2" y="0" width="6" height="4">' + ",".join("1" * 24) + "</chunk>"
    layers = (
        f'<layer name="base" width="1" height="1"><data encoding="csv">{chunk}</data></layer>'
        f'<objectgroup name="waypoints">{points}</objectgroup>'
        '<objectgroup name="things">'
        '<object class="BuildZone" x="-32" y="32" width="48" height="16"/></objectgroup>'
    )
    level = read(map_of(layers, head='infinite="1"'))
    assert (level["size"], level["roads"][0][::7]) == ([6, 4], [[0, 0], [4, 3]])
    assert level["slots"] == [[0, 2], [1, 2], [2, 2]]


def test_level_json_needs_only_size_roads_and_slots_and_a_picture_gives_heights(read, tmp_path, caplog):
    Image.fromarray(np.tile(np.linspace(0, 65535, 5).repeat(20), (9, 1)).astype(np.uint16)).save(
        tmp_path / "h.png"
    )
    given = {
        "size": [5, 4],
        "roads": [[[-1, 0], [2, 0], [4, 2]]],
        "slots": [[0, 1], [0, 0], [9, 9]],
        "by": "me",
    }

    level = read(given, "map.json", heights=tmp_path / "h.png")

    assert level["roads"] == [[[0, 0], [1, 0], [2, 0], [3, 0], [3, 1], [4, 1], [4, 2]]]
    assert (level["slots"], level["heights"][3], len(level["waves"])) == ([[0, 1]], [0, 1, 2, 3, 4], 8)
    assert all(words in caplog.text for words in ("left out: by", "slant", "slots: left out 2"))
    assert len(read(given | {"slots": []}, "map.json", roadside_slots=True)["slots"]) == 6


@pytest.mark.parametrize("path", sorted(GODOT_PROJECT.glob("levels/*.level")), ids=lambda path: path.stem)
def test_exported_maps_and_json_come_back_unchanged(read, godot, tmp_path, path):
    program = path.read_text()
    level = godot.inspect([program])[0]["level"]
    (tmp_path / "out.tmx").write_bytes(tmx(program, level))
    assert imported(godot, tmp_path / "out.tmx", Options()) == program
    assert read(level, "out.json") == level


def test_an_edit_in_tiled_is_followed_and_the_waves_are_kept(read, godot):
    level = godot.inspect([WINDING])[0]["level"]
    moved = read(tmx(WINDING, level).decode().replace('x="96" y="64"', 'x="64" y="64"'))
    assert moved == level | {"slots": [[2, 2], *level["slots"][1:]]}


BOMB = base64.b64encode(zlib.compress(bytes(10**8))).decode()
LINE = {"size": [5, 5], "roads": [[[0, 0], [4, 0]]], "slots": [[1, 1]]}


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (map_of(csv_layer(LOOP))[:-9], "cannot be read .*line"),
        (map_of(csv_layer(LOOP), head='orientation="hexagonal"'), "hexagonal"),
        (map_of(csv_layer(LOOP), (200, 6)), "--scale 4"),
        (map_of(csv_layer(LOOP).replace('height="6"', 'height="7"')), "8 x 7 tiles"),
        (map_of(csv_layer(["2220222"], "road") + SLOT), "--spawn"),
        (map_of(csv_layer(["2222"], "road")), "--roadside-slots"),
        (map_of('<objectgroup><object x="nan" y="0"/></objectgroup>'), "million tiles away"),
        (map_of("<group>" * 5000 + "</group>" * 5000), "nested more than 16"),
        (map_of('<layer width="9999" height="9999"><data encoding="csv">1</data></layer>'), "crop the map"),
        (
            map_of(
                '<layer width="8" height="6">'
                f'<data encoding="base64" compression="zlib">{BOMB}</data></layer>'
            ),
            "not that of 48",
        ),
        ('<!DOCTYPE map [<!ENTITY a "b">]><map/>', "entities"),
        ({"size": [5, 5], "roads": []}, "(?s)roads: .*slots: Field required"),
        (LINE | {"heights": [[0]]}, "5 rows of 5"),
        (LINE | {"theme": "snow\ngold 5"}, "theme"),
        (LINE | {"waves": [[{"enemy": "Flyng", "count": 3}]]}, "json: there is no enemy 'flyng'"),
        (LINE | {"format": 2}, "format"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_map_is_refused_with_its_cause(read, content, complaint):
    with pytest.raises(InputError, match=complaint):
        read(content, "map.tmx" if isinstance(content, str) else "map.json")


@pytest.mark.slow
def test_an_imported_map_is_fitted_then_kept_from_and_trained_on(tmp_path, godot):
    example, out = GODOT_PROJECT.parent / "docs/examples/canyon.tmx", tmp_path / "maps/canyon.level"
    done = towerforge("import", example, "--out", out, "--difficulty", 0.55)

    assert done.returncode == 0, done.stderr
    [report], [found] = godot.playtest([out.read_text()], [0]), godot.inspect([out.read_text()])
    assert (report["difficulty"], report["real_game"]) == (pytest.approx(0.55, abs=0.05), True)
    assert "--force" in towerforge("import", example, "--out", out).stderr
    assert not generate(tmp_path / "more", Order(source=out, keep=["roads"]), formats="json").shortfall
    assert json.loads((tmp_path / "more/level_001.json").read_text())["roads"] == found["level"]["roads"]
    source = BriefSource(godot, tiny_settings(f"targets.folder={out.parent}", "targets.sketch_share=0"))
    [target] = {brief.target for brief in source.draw(16, np.random.default_rng(0))} - {None}
    assert target.road == {tuple(cell) for cell in found["level"]["roads"][0]}
