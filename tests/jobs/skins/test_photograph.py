import json

import numpy as np
import pytest
import traced
import trimesh
from PIL import Image
from typer.testing import CliRunner

from python_agent.errors import InputError
from python_agent.frontends.cli.app import app


def photograph(model, out):
    words = ["photograph", str(model), "--out", str(out), "--views", "5", "--held-out", "2", "--size", "48"]
    CliRunner().invoke(app, words, catch_exceptions=False)


def test_godots_pictures_are_what_the_blender_convention_says_of_their_cameras(tmp_path):
    scene = trimesh.Scene()
    for (x, y, z), radius, colour in traced.BALLS:
        ball = trimesh.creation.icosphere(3, radius)
        ball.visual.vertex_colors = (255 * np.array(colour) ** 2.2).round().astype(np.uint8)
        scene.add_geometry(ball, transform=trimesh.transformations.translation_matrix([x, z, -y]))
    scene.export(tmp_path / "balls.glb", include_normals=True)
    photograph(tmp_path / "balls.glb", tmp_path)
    for split, count in (("train", 5), ("test", 2)):
        document = json.loads((tmp_path / f"transforms_{split}.json").read_text())
        assert len(document["frames"]) == count
        for frame in document["frames"]:
            drawn = np.asarray(Image.open(tmp_path / f"{frame['file_path']}.png")) / 255
            true = (
                traced.trace(np.array(frame["transform_matrix"]), 48, angle=document["camera_angle_x"]) / 255
            )
            assert np.abs(drawn[..., 3] - true[..., 3]).sum() < 0.03 * true[..., 3].sum()
            solid = true[..., 3] == 1
            assert (drawn[solid, :3].argmax(1) == true[solid, :3].argmax(1)).mean() > 0.98
            # Linear vertex colours read as sRGB would leave the weak channels near 0.01 of the strong one.
            assert 0.06 < np.median(drawn[solid, :3].min(1) / drawn[solid, :3].max(1)) < 0.3
    with pytest.raises(InputError, match="--force"):
        photograph(tmp_path / "balls.glb", tmp_path)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda whole: b"solid", "not a GLB"),
        (lambda whole: whole[:-40], "cut short"),
        (lambda whole: whole[:20] + b"!" * 30 + whole[50:], "Godot cannot read it"),
    ],
)
def test_a_damaged_model_is_named(tmp_path, spoil, words):
    (tmp_path / "a.glb").write_bytes(spoil(trimesh.creation.box().export(file_type="glb")))
    with pytest.raises(InputError, match=rf"a\.glb: .*{words}"):
        photograph(tmp_path / "a.glb", tmp_path / "out")
