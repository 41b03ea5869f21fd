"""`towerforge export --to tscn,gif`."""

import io
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from godot_scripts import run_script
from PIL import Image, ImageSequence
from samples import WINDING, towerforge

from python_agent.levels.film import FRAMES_PER_WAVE, film

PROGRAM = """\
size 9x7
hill 4 0 2
road 0 1
  go east 6
  go south 4
  go east 2
road 0 5
  go east 6
  join
slot 5 2
slot 5 4
trees 0 3 0
resource 4 3
gold 200
wave 6 normal
wave 6 fast
"""


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty project")
    (folder / "level.level").write_text(PROGRAM)
    small = ["--set", "render.width=160", "--set", "render.height=120"]
    done = towerforge("export", folder / "level.level", "--to", "tscn,gif", "--out", folder, *small)
    assert done.returncode == 0, done.stderr
    return folder


def test_the_scene_opens_in_an_empty_project_with_paths_markers_and_collision(out, godot):
    (out / "project.godot").write_text("config_version=5\n")
    shutil.copy(Path(__file__).with_name("examine_scene.gd"), out)
    found = godot.inspect([PROGRAM])[0]

    seen = run_script(out, "res://examine_scene.gd")

    assert (seen["scripts"], seen["obstacles"], seen["triangles"]) == (0, 2, found["cost"]["triangles"])
    cells = [[[math.floor(x), math.floor(y)] for x, y in road[::4]] for road in seen["roads"]]
    assert cells == found["level"]["roads"]
    assert seen["slots"] == [[x + 0.5, y + 0.5] for x, y in found["level"]["slots"]]
    assert max(map(abs, seen["gaps"])) < 0.08


def test_the_gif_moves_and_loops(out):
    with Image.open(out / "level.gif") as gif:
        assert (gif.size, gif.info["loop"]) == ((160, 120), 0)
        below_caption = [np.asarray(frame.convert("RGB"))[20:] for frame in ImageSequence.Iterator(gif)]
    assert len({frame.tobytes() for frame in below_caption}) > FRAMES_PER_WAVE


def test_the_last_clip_ends_where_the_replay_does(godot):
    moves = godot.playtest([PROGRAM], [0])[0]["replay"]
    outcome = godot.replay([PROGRAM], [moves])[0]
    captions = godot.clip(PROGRAM, moves, 2, 8, (64, 64))["captions"]
    assert captions[0].startswith("Wave 2 of 2")
    assert captions[-1].split() == ["Won", "Lives", str(outcome["lives"]), "Gold", str(outcome["gold"])]


def test_a_level_that_nobody_wins_is_filmed_with_a_warning(godot, caplog):
    program = WINDING.replace("strength 100", "strength 100000")
    level = godot.inspect([program])[0]["level"] | {"playtest": godot.playtest([program], [0])[0]}
    with Image.open(io.BytesIO(film(godot, program, level, 64, 64))) as gif:
        assert gif.n_frames > 1
    assert "No win is known" in caplog.text
