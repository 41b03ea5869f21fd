"""Maps as their authors draw them."""

import json
import shlex

import numpy as np
import pytest
from PIL import Image
from samples import towerforge
from tiled_maps import SLOT, csv_layer, map_of

from python_agent import InputError
from python_agent.jobs.importing import previews

BEND = [(0, 2), (3, 2), (3, 4), (7, 4)]
BEND_TILES = ["11111111", "11111111", "22221111", "11121111", "11122222", "11111111"]


def corners(level):
    return [
        list(map(tuple, np.array(road)[np.r_[True, np.diff(road, 2, axis=0).any(1), True]].tolist()))
        for road in level["roads"]
    ]


def line(*cells, tag="polyline", more=""):
    points = " ".join(f"{16 * x + 8},{16 * y + 8}" for x, y in cells)
    return f'<object {more}><{tag} points="{points}"/></object>'


def box(cell, name="", size=(16, 16), more="", inside=""):
    x, y = np.multiply(cell, 16) + 8 - np.divide(size, 2)
    return (
        f'<object name="{name}" x="{x}" y="{y}" width="{size[0]}" height="{size[1]}" {more}>{inside}</object>'
    )


def layer(*objects, name="Path", more=""):
    return f'<objectgroup name="{name}" {more}>{"".join(objects)}</objectgroup>'


def told(name, value, kind="string"):
    return f'<properties><property name="{name}" type="{kind}" value="{value}"/></properties>'


GATES = layer(box((0, 2), "spawn"), box((7, 4), "exit"), name="marks")
LINKED = [
    box(BEND[at], more=f'id="{at + 1}"', inside=told("next", (at + 2) % 5, "object")) for at in (2, 0, 3, 1)
]
ONE_BEND = {
    "on tile borders": layer('<object><polyline points="-0.2,32.2 47.8,31.7 48.3,64.2 128,63.8"/></object>'),
    "in pieces": layer(line(*BEND[2:]), line(*BEND[:2]), line(*BEND[1:3])),
    "with a piece backwards": layer(line(*BEND[:3]), line(*BEND[:1:-1])) + GATES,
    "as a polygon's edges": layer(line(*BEND, tag="polygon")),
    "as an outline": layer(
        '<object><polygon points="0,32 64,32 64,64 128,64 128,80 48,80 48,48 0,48"/></object>'
    ),
    "as oblong waypoints": layer(*(box(cell, size=(4, 12)) for cell in BEND)),
    "as bars across the road": layer(*(box(cell, size=(4, 40)) for cell in BEND)),
    "as waypoints between gates": layer(*map(box, BEND[1:3])) + GATES,
    "by an order property": layer(*(box(BEND[at], inside=told("Order", at)) for at in (2, 0, 3, 1))),
    "by the last number": layer(*(box(BEND[at], f"path1_{at}") for at in (2, 0, 3, 1))),
    "by links": layer(*LINKED),
    "paved with objects": layer(
        *map(box, np.argwhere(np.array([*map(list, BEND_TILES)]).T == "2")[::-1][np.r_[1:10, 0]])
    ),
    "beside a hidden layer": layer(line((0, 0), (7, 0)), more='visible="0"') + layer(line(*BEND)),
    "beside a hidden object": layer(line((0, 0), (7, 0), more='visible="0"'), line(*BEND)),
    "beside a hidden group": f'<group visible="0">{layer(line((0, 0), (7, 0)))}</group>{layer(line(*BEND))}',
    "hidden, and the only one": layer(line(*BEND), more='visible="0"'),
    "with unset colours": told("tint", "", "color")
    + layer(line(*BEND), box((0, 0), "x", inside=told("c", "", "color"))),
}


@pytest.mark.parametrize("drawing", ONE_BEND)
def test_each_way_to_draw_a_road_gives_that_road(read, drawing):
    assert corners(read(map_of(ONE_BEND[drawing] + SLOT))) == [BEND]


H = ["00000000", "00000000", "22222222", "00020000", "22222222", "00000000"]
PAIRS = [((0, 2), "spawn_a"), ((7, 4), "ExitA"), ((0, 4), "spawn_b"), ((7, 2), "exit b")]
LANES = [[(0, 2), (7, 2)], [(0, 4), (7, 4)]]


@pytest.mark.parametrize(
    ("drawing", "roads"),
    [
        (
            layer('<object><polyline points="0,40 56,40 56,96 128,96"/></object>'),
            [[(0, 2), (3, 2), (3, 5), (7, 5)]],
        ),
        (layer(line((-2, 2), (9, 2), (9, 4), (3, 4), (3, 9))), [[(0, 2), (7, 2), (7, 4), (3, 4), (3, 5)]]),
        (layer(line(*BEND[:2]), line(*BEND[1:]), line((3, 2), (7, 2))), [BEND, LANES[0]]),
        (layer(line(*LANES[1]), line(*BEND[:3])), [LANES[1], BEND]),
        (layer(line(*BEND[:3]), line((7, 4), (3, 4))), [BEND[:3], [(7, 4), (3, 4)]]),
        (layer(*(box(LANES[lane][at], f"{'ab'[lane]} {at}") for at in (0, 1) for lane in (0, 1))), LANES),
        (
            csv_layer(H) + layer(*(box(*pair) for pair in PAIRS), name="marks"),
            [BEND, [(0, 4), (3, 4), (3, 2), (7, 2)]],
        ),
        (csv_layer([*H[:3], H[0], *H[4:]]), LANES),
    ],
    ids=["bottom border", "across", "fork", "merge", "one base", "two lists", "pairs", "lanes"],
)
def test_routes_are_kept_apart_or_joined_as_drawn(read, drawing, roads):
    assert corners(read(map_of(drawing + SLOT))) == roads


@pytest.mark.parametrize(
    ("drawing", "warning"),
    [
        (ONE_BEND["beside a hidden layer"], "hidden, so left out: layer 'Path'"),
        (csv_layer(BEND_TILES) + layer(line(*LANES[0])), "road 1 leaves the road tiles for 3 of its 8 cells"),
        (csv_layer(BEND_TILES) + layer(box((0, 5), "spawn"), name="m"), "is moved to"),
        (layer(*map(box, [(0, 2), (7, 5), (0, 4), (7, 2), (0, 5)])), "stored order may be wrong"),
        (layer(*map(box, BEND[1:3])) + layer(box((0, 2), "start"), name="m"), "enemies stop at 3,4"),
        (
            layer(line(*LANES[0])) + layer(box((0, 5), "spawn"), name="m"),
            "no drawn road has its spawn at 0,5",
        ),
    ],
    ids=lambda value: value[-20:],
)
def test_a_doubtful_reading_is_said(read, caplog, drawing, warning):
    read(map_of(drawing + SLOT))
    assert warning in caplog.text


def test_a_line_is_compared_with_paving_that_has_no_name(read, tmp_path, caplog):
    (tmp_path / "my tiles.tsx").write_text("<tileset/>")
    read(map_of(csv_layer(BEND_TILES) + layer(line(*BEND)) + SLOT))
    assert "leaves" not in caplog.text
    read(map_of(csv_layer(BEND_TILES) + layer(line(*LANES[0])) + SLOT))
    assert "leaves the tiles that look like a road (tile:2)" in caplog.text


def test_a_spawn_far_from_the_road_or_in_pixels_is_refused(read, caplog):
    text = map_of(csv_layer(BEND_TILES) + SLOT)
    with pytest.raises(InputError, match=r"not pixels \(that pixel is in cell 7,4\)"):
        read(text, spawn=[(120, 72)])
    with pytest.raises(InputError, match="4 cells from the nearest road tile, 7,4"):
        read(text, spawn=[(7, 0)])
    assert corners(read(text, spawn=[(7, 5)])) == [BEND[::-1]]
    assert "moved to 7,4" in caplog.text


@pytest.mark.parametrize(("value", "slots"), [("1", 2), ("True", 2), ("0", 1), ("false", 1)])
def test_a_property_without_a_type_is_read(read, tmp_path, value, slots):
    tile = f'<tile id="2"><properties><property name="buildable" value="{value}"/></properties></tile>'
    old_terrain = (
        '<wangsets><wangset name="w" tile="-1"><wangtile tileid="0" wangid="0x10"/></wangset></wangsets>'
    )
    (tmp_path / "my tiles.tsx").write_text(f"<tileset>{tile}{old_terrain}</tileset>")
    assert len(read(map_of(csv_layer(["3"]) + layer(line(*BEND)) + SLOT))["slots"]) == slots


def test_the_json_of_tiled_1_1_has_its_tiles_properties(read):
    tiles = [int(digit) for digit in "3" + "".join(BEND_TILES)[1:]]
    size = {"width": 8, "height": 6}
    tileset = {"firstgid": 1, "tileproperties": {"1": {"road": "true"}, "2": {"buildable": True}}}
    old = size | {"tilewidth": 16, "tileheight": 16, "tilesets": [tileset], "properties": {"lives": "7"}}
    level = read(old | {"layers": [size | {"type": "tilelayer", "data": tiles}]}, "map.json")
    assert (corners(level), level["slots"], level["lives"]) == ([BEND], [[0, 0]], 7)


@pytest.mark.parametrize("map_has_the_tileset", [True, False])
def test_a_template_gives_its_tiles_class_and_yields_to_the_object(read, tmp_path, map_has_the_tileset):
    (tmp_path / "kit").mkdir()
    tileset = {"firstgid": 1, "source": "../my tiles.tsx"}
    model = {"gid": 3, "width": 16, "height": 16, "type": ""}
    (tmp_path / "kit/pad.tj").write_text(json.dumps({"tileset": tileset, "object": model}))
    (tmp_path / "kit/pad.tx").write_text(
        '<template><tileset firstgid="1" source="../my tiles.tsx"/>'
        '<object gid="3" width="16" height="16"/></template>'
    )
    pads = '<object template="kit/pad.tx" x="16" y="16"/>'
    pads += '<object template="kit/pad.tx" x="32" y="16" type="rock"/>'
    xml = map_of(layer(line(*BEND)) + layer(pads, name="things")).replace('firstgid="1"', 'firstgid="9"')
    objects = [
        {"polyline": [{"x": 0, "y": 40}, {"x": 120, "y": 40}]},
        {"template": "kit/pad.tj", "x": 16, "y": 16},
        {"template": "kit/pad.tj", "x": 32, "y": 16, "type": "rock"},
    ]
    tmj = {"width": 8, "height": 6, "tilewidth": 16, "tileheight": 16}
    tmj |= {"layers": [{"type": "objectgroup", "objects": objects}]}
    tmj |= {"properties": [{"name": "tint", "type": "color", "value": ""}]}
    tmj |= {"tilesets": [{"firstgid": 9, "source": "my tiles.tsx"}] * map_has_the_tileset}
    xml = xml if map_has_the_tileset else xml.replace('source="my tiles.tsx"', "")
    for level in (read(xml), read(tmj, "map.tmj")):
        assert (level["slots"], level["scenery"]["rocks"]) == ([[1, 0]], [[2, 0]])


def test_numbered_objects_are_proposed_as_waypoints(read):
    with pytest.raises(InputError, match=r"--use 'road=my things' --roadside-slots$"):
        read(map_of(layer(*(box(cell, str(at)) for at, cell in enumerate(BEND)), name="my things")))


def test_the_proposed_command_imports_the_road_and_the_picture_shows_it(tmp_path, godot):
    grass, sand = (40, 160, 60), (220, 200, 130)
    colours = np.array([[grass, sand, (44, 150, 60), (224, 204, 130)]], np.uint8)
    Image.fromarray(colours.repeat(16, 0).repeat(16, 1)).save(tmp_path / "tiles.png")
    (tmp_path / "my tiles.tsx").write_text(
        '<tileset tilewidth="16" tileheight="16"><image source="tiles.png"/></tileset>'
    )
    rows = ["13131313", "33113311", "22441313", "13321111", "11342424", "31313131"]
    (tmp_path / "my map.tmx").write_text(map_of(csv_layer(rows)))
    out = tmp_path / "a.level"

    refused = towerforge("import", tmp_path / "my map.tmx", "--out", out, "--waves", 5)

    assert (refused.returncode, out.exists()) == (2, False)
    assert {path.name for path in (tmp_path / "imported").iterdir()} == {"a-tiles.png", "a-guess.png"}
    done = towerforge(*shlex.split(refused.stderr.splitlines()[-1])[1:])
    assert done.returncode == 0, done.stderr
    assert corners(godot.inspect([out.read_text()])[0]["level"]) == [BEND]
    picture = Image.open(tmp_path / "imported/a.png")
    seen = [
        picture.getpixel((previews.MARGIN + x, previews.MARGIN + y))
        for x, y in [(4, 4), (72, 100), (72, 120)]
    ]
    assert seen == [grass, sand, (255, 45, 149)]


def proposed(read, content):
    with pytest.raises(InputError) as refusal:
        read(content)
    return " ".join(shlex.split(str(refusal.value).splitlines()[-1])[3:])


def test_a_tower_base_is_a_slot_and_turns_no_road_round(read):
    level = read(map_of(layer(line(*BEND)) + layer(box((0, 1), more='type="towerBase"'), name="things")))
    assert (corners(level), level["slots"]) == ([BEND], [[0, 1]])


def test_a_road_without_slots_gets_the_command_for_them(read):
    assert proposed(read, map_of(layer(line(*BEND)))) == "--roadside-slots"


def test_a_layer_that_also_holds_the_slots_is_not_proposed_whole(read):
    rows = [row.replace("1", "3").replace("2", "4") for row in BEND_TILES]
    assert proposed(read, map_of(csv_layer(rows))) == "--use road=tile:4 --spawn 0,2 --base 7,4"


def test_each_entrance_of_a_forked_road_is_proposed(read):
    rows = ["22221111", "11121111", "11122222", "11121111", "22221111", "11111111"]
    assert "--spawn 0,0 --spawn 0,4 --base 7,2" in proposed(read, map_of(csv_layer(rows) + SLOT))


def test_the_ground_between_a_mazes_gates_is_proposed(read):
    gates = layer(box((0, 0), "spawn"), box((7, 5), "exit"), name="gates")
    assert proposed(read, map_of(csv_layer(["11111111"] * 6) + gates)) == "--use road=tile:1 --roadside-slots"


def test_a_lane_of_other_tiles_is_not_dropped_in_silence(read, caplog):
    rows = ["11111111", "44444444", "11111111", "11111111", "22222222", "11111111"]
    read(map_of(csv_layer(rows)), use=["road=tile:2"], roadside_slots=True)
    assert "from 0,1 to 7,1 look like a road too; `--use road=tile:4`" in caplog.text


def test_of_too_many_slots_the_nearest_are_kept(read):
    slots = [[x, y] for x in range(40) for y in range(1, 40)]
    given = {
        "size": [40, 40],
        "roads": [[[0, 0], [39, 0]]],
        "slots": slots,
        "waves": [[{"enemy": "normal", "count": 1}]],
    }
    kept = read(given, "map.json")["slots"]
    assert (len(kept), max(y for _, y in kept)) == (1024, 26)
