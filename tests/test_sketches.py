import json

import numpy as np
import pytest
from PIL import Image, ImageDraw
from samples import WINDING

from python_agent import Order, generate
from python_agent.jobs.importing.routes import paved
from python_agent.levels.brief import cells_of, overlap, road_cells
from python_agent.pictures import read_picture
from python_agent.sketches import read_sketch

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
