import json

import numpy as np
import pytest
from PIL import Image, ImageDraw
from samples import WINDING

from python_agent import Order, campaign, generate
from python_agent.jobs.generation.order import briefs_for
from python_agent.jobs.importing.routes import paved
from python_agent.levels.brief import cells_of, overlap, road_cells
from python_agent.levels.tracing import Drawing
from python_agent.pictures import read_picture
from python_agent.sketches import read_ink, read_sketch

CORNERS = [(0, 6), (3, 6), (3, 1), (7, 1), (7, 5), (9, 5)]


def drawn(page, ink, width):
    cell = page.width / 10
    ImageDraw.Draw(page).line([((x + 0.5) * cell, (y + 0.5) * cell) for x, y in CORNERS], ink, width)
    return page


def photograph():
    squared = Image.new("RGB", (2000, 1600), (240, 236, 225))
    for at in range(0, 2000, 50):
        ImageDraw.Draw(squared).line([(at, 0), (at, 1600)], (215, 220, 225), 2)
    light = np.linspace(1, 0.4, 2000)[:, None] * np.linspace(0.8, 1, 1600)[:, None, None]
    grain = np.random.default_rng(0).normal(0, 5, (1600, 2000, 1))
    return Image.fromarray(
        (np.array(drawn(squared, (40, 50, 130), 4)) * light + grain).clip(0, 255).astype("u1")
    )


PICTURES = {
    "photograph.jpg": photograph,
    "white on clear.png": lambda: drawn(Image.new("RGBA", (500, 400)), "white", 20),
    "chalk.png": lambda: drawn(Image.new("RGB", (1000, 800), "#203828"), "white", 2),
}


@pytest.mark.parametrize("name", PICTURES)
def test_a_faint_or_badly_lit_line_is_followed(tmp_path, name):
    PICTURES[name]().save(tmp_path / name)
    generate(tmp_path / "out", Order(like=tmp_path / name, size=(10, 8), waves=5), formats="json")
    level = json.loads((tmp_path / "out/level_001.json").read_text())
    assert overlap(road_cells(level), cells_of(paved(CORNERS, (10, 8), ""))) >= 0.8


def test_bold_drawings_and_screenshots_are_read_as_they_are(tmp_path, godot):
    for picture in (
        drawn(Image.new("RGB", (500, 400), "white"), "red", 10),
        drawn(Image.new("RGBA", (500, 400)), "black", 40),
        Image.fromarray(godot.frames([WINDING], 320)[0]),
    ):
        picture.save(tmp_path / "a.png")
        assert np.array_equal(read_sketch(tmp_path / "a.png", 96), read_picture(tmp_path / "a.png", (96, 96)))


def maze(seed, cells):
    """A road of 10x15 that runs beside itself nearly everywhere."""
    rng, road = (
        np.random.default_rng(seed),
        [(x if y % 2 else 9 - x, y) for y in range(15) for x in range(10)],
    )
    for step in rng.choice([(1, 0), (0, 1), (-1, 0), (0, -1)], 2000):
        if (beside := tuple(step + road[-1])) in road:
            road = road[: road.index(beside) + 1] + road[: road.index(beside) : -1]
    return road[:cells]


def lines(path, roads, size, width, dots=()):
    page = Image.new("RGB", (size[0] * 40, size[1] * 40), "white")
    for road in roads:
        ImageDraw.Draw(page).line(((np.array(road) + 0.5) * 40).ravel().tolist(), "black", width, "curve")
    for x, y in dots:
        ImageDraw.Draw(page).circle(((x + 0.5) * 40, (y + 0.5) * 40), 9, "black")
    page.save(path)
    return path


@pytest.mark.parametrize("width", [2, 10, 24])
def test_a_road_that_runs_beside_itself_is_traced_cell_for_cell(tmp_path, width):
    road = maze(width, 122)
    assert Drawing(read_ink(lines(tmp_path / "a.png", [road], (10, 15), width)), (10, 15)).roads(4) == [road]


def test_crossings_go_straight_on_and_a_branch_from_the_edge_joins(tmp_path):
    main, branch = [(0, 4), (6, 4), (6, 1), (3, 1), (3, 7), (8, 7)], [(6, 9), (6, 7)]
    ink = read_ink(lines(tmp_path / "a.png", [main, branch], (10, 10), 8, dots=[(1, 1), (8, 3)]))
    assert sorted(Drawing(ink, (10, 10)).roads(4)) == [
        paved(one, (10, 10), "") for one in (main, [*branch, (8, 7)])
    ]


def test_the_two_edges_of_an_outlined_road_are_not_taken_for_roads(tmp_path):
    page = drawn(drawn(Image.new("RGB", (500, 400), "white"), "black", 30), "white", 20)
    page.save(tmp_path / "a.png")
    assert Drawing(read_ink(tmp_path / "a.png"), (10, 8)).roads(4) is None


def test_levels_have_the_drawn_road_and_the_report_shows_it(tmp_path):
    road = maze(0, 122)
    order = Order(like=lines(tmp_path / "a.png", [road], (10, 15), 12), size=(10, 15), waves=5)
    made = generate(tmp_path / "out", order, formats="json")
    assert (len(made.levels), made.notes) == (1, [])
    assert road_cells(json.loads((tmp_path / "out/level_001.json").read_text())) == set(road)
    shown = np.asarray(Image.open(tmp_path / "out/report/road.png"))
    is_marked = (shown[30::60, 30::60] == (255, 45, 149)).all(2)
    assert {(x, y) for y, x in np.argwhere(is_marked)} >= set(road[1:-1])
    assert is_marked.sum() <= len(road)


def test_a_level_that_strays_from_its_drawing_is_named(tmp_path, caplog):
    made = generate(
        tmp_path / "out",
        Order(like=lines(tmp_path / "a.png", [maze(0, 122)], (10, 15), 12), size=(7, 7), waves=5),
        formats="json",
    )
    assert "level_001 strays from the picture" in made.notes[0]
    assert "report/road.png" in caplog.text


MAIN = [(0, 2), (7, 2), (7, 5), (2, 5), (2, 7), (7, 7)]
UPPER, LOWER = [(0, 1), (4, 1), (4, 4), (9, 4)], [(0, 7), (4, 7), (4, 4), (9, 4)]
OVER, UNDER = ([(0, 4), (2, 4), (2, y), (6, y), (6, 4), (9, 4)] for y in (2, 7))
BRANCHES = [[(0, 4), (4, 4), (4, y), (8, y)] for y in (1, 8)]


@pytest.mark.parametrize(
    ("strokes", "roads", "marks"),
    [
        ([UPPER, LOWER], [UPPER, LOWER], 0),
        (BRANCHES, BRANCHES, 0),
        ([OVER, UNDER], [OVER, UNDER], 0),
        ([MAIN, [(6.2, 6.2), (7, 7), (6.2, 7.8)]], [MAIN], 0),
        ([MAIN, [(7, 7), (7, 6.4), (8.2, 6.4), (8.2, 7.6), (7, 7.6), (7, 7)]], [MAIN], 0),
        ([MAIN, [(1, 9), (5, 9)]], [MAIN], 1),
        ([[*MAIN[:2], (7, 3.2)], [(7, 3.8), *MAIN[2:]]], [MAIN], 0),
    ],
    ids=["merging", "splitting", "rejoining", "arrow", "box", "underline", "gap"],
)
def test_forks_and_signs_are_read_as_they_are_meant(tmp_path, strokes, roads, marks):
    drawing = Drawing(read_ink(lines(tmp_path / "a.png", strokes, (10, 10), 3)), (10, 10))
    assert (sorted(drawing.roads(4)), drawing.marks) == ([paved(one, (10, 10), "") for one in roads], marks)


def test_a_picture_that_cannot_be_traced_says_so(tmp_path, godot, caplog):
    Image.fromarray(godot.frames([WINDING], 320)[0]).save(tmp_path / "a.png")
    briefs_for(godot, Order(like=tmp_path / "a.png"))
    assert "no clear line to trace" in caplog.text


def test_a_pale_stretch_is_part_of_the_road(tmp_path):
    page = Image.open(lines(tmp_path / "a.png", [MAIN], (10, 10), 2))
    page.paste(page.crop((0, 170, 400, 400)).point(lambda shade: max(shade, 195)), (0, 170))
    page.save(tmp_path / "a.png")
    assert Drawing(read_ink(tmp_path / "a.png"), (10, 10)).roads(4) == [paved(MAIN, (10, 10), "")]


def test_a_campaigns_level_has_as_many_roads_as_its_drawing(tmp_path, caplog):
    like = str(lines(tmp_path / "a.png", [UPPER, LOWER], (10, 10), 3))
    campaign(tmp_path / "out", {"levels": 1, "size": "10x10", "level": {"1": {"like": like}}}, formats="json")
    roads = json.loads((tmp_path / "out/level_001.json").read_text())["roads"]
    assert sorted((road[0], road[-1]) for road in roads) == [([0, 1], [9, 4]), ([0, 7], [9, 4])]
    assert "from 0,7 to 9,4" in caplog.text
