"""Fits of independently traced pictures, whose true shape and colours are known."""

import json
import signal
from dataclasses import replace

import numpy as np
import pytest
import torch
import traced
import trimesh
from PIL import Image
from typer.testing import CliRunner

from python_agent.errors import InputError, Stopped
from python_agent.frontends.cli.app import app
from python_agent.jobs.skins.capture import View, read_capture
from python_agent.jobs.skins.field import Lattice
from python_agent.jobs.skins.fitting import Fit
from python_agent.jobs.skins.hull import grid_points
from python_agent.jobs.skins.photography import draw_in_godot
from python_agent.jobs.skins.scores import likeness, overlap
from python_agent.jobs.skins.skinning import finish_fit
from python_agent.jobs.skins.surface import surface

pytestmark = pytest.mark.usefixtures("light_fit")


def skin(data, out, *options):
    words = ["skin", str(data), "--out", str(out), "--steps", "200", "--triangles", "600", "--json", *options]
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert "step 200 of 200" in result.stderr
    return json.loads(result.stdout)


def in_data(path, report):
    mesh = trimesh.load_mesh(path, process=False)
    return mesh.apply_transform(np.linalg.inv(report["data_to_model"]))


def check_balls(path, report):
    mesh = in_data(path, report)
    gaps = np.array([np.linalg.norm(mesh.vertices - centre, axis=1) - r for centre, r, _ in traced.BALLS])
    # A pixel is 0.08 wide there.
    assert np.abs(gaps.min(0)).mean() < 0.03
    assert mesh.bounds == pytest.approx(traced.BOUNDS, abs=0.08)
    # The balls are red, green and blue.
    assert (mesh.visual.to_color().vertex_colors[:, :3].argmax(1) == gaps.argmin(0)).mean() > 0.9
    assert report["psnr"] > max(27, report["baseline"]["psnr"] + 6)


def test_a_skin_is_a_valid_upright_asset_that_godot_draws_like_the_pictures(balls, tmp_path, validate_glb):
    out = tmp_path / "balls.glb"
    report = skin(balls, out, "--device", "cpu")
    check_balls(out, report)
    issues = validate_glb(out)["issues"]
    assert (issues["numErrors"], issues["numWarnings"]) == (0, 0), issues["messages"]

    mesh = trimesh.load_mesh(out)
    mesh.merge_vertices(merge_tex=True, merge_norm=True)
    assert 500 < len(mesh.faces) == report["triangles"] <= 600
    assert mesh.body_count == 1 and mesh.volume > 0
    assert mesh.bounds == pytest.approx(np.array([[-0.8, 0, -0.6], [0.8, 1.55, 0.6]]), abs=0.08)
    assert mesh.bounds[0, 1] == pytest.approx(0, abs=1e-6)
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "balls.glb",
        "balls.turntable.gif",
        "balls.views.png",
    ]
    assert Image.open(report["files"]["turntable"]).n_frames == 24

    capture = read_capture(balls, 32)
    poses = [np.array(report["data_to_model"]) @ traced.pose(index, 24) for index in (4, 12, 20)]
    drawn = zip(capture.held_out, draw_in_godot(out, poses, traced.ANGLE, 32), strict=True)
    views = [View(view.camera, pixels, view.counted) for view, pixels in drawn]
    assert likeness([view.over(torch.ones(3)) for view in views], capture)["psnr"] > 27
    assert overlap(views, capture) > 0.9


@pytest.mark.slow
def test_pictures_on_white_are_cut_out_and_a_box_crops_the_skin(tmp_path):
    traced.write_folder(tmp_path, finish=traced.on_white)
    report = skin(
        tmp_path, tmp_path / "a.glb", "--box", "2,1,0.4,-1,-1,-0.3", "--up", "-x", "--device", "cpu"
    )
    assert report["outline"] == "backdrop" and report["psnr"] > 27
    expected = np.array([[-0.6, -0.6, -0.3], [1, 0.6, 0.4]])
    assert in_data(tmp_path / "a.glb", report).bounds == pytest.approx(expected, abs=0.1)
    assert np.array(report["data_to_model"])[1, :3] == pytest.approx([-1, 0, 0])


@pytest.mark.slow
def test_a_box_lifts_the_object_out_of_a_scene_without_masks(tmp_path):
    traced.write_folder(tmp_path, floor=True, finish=lambda image: image.convert("RGB"))
    report = skin(tmp_path, tmp_path / "a.glb", "--box", "-0.8,-0.8,-0.45,1.2,0.8,1.15", "--device", "cpu")
    mesh = in_data(tmp_path / "a.glb", report)
    gaps = np.min([np.linalg.norm(mesh.triangles_center - at, axis=1) - r for at, r, _ in traced.BALLS], 0)
    assert report["outline"] == "scene" and np.average(np.abs(gaps), weights=mesh.area_faces) < 0.1
    assert report["psnr"] > report["baseline"]["psnr"] + 3


@pytest.mark.slow
def test_an_interrupted_fit_resumes_to_the_same_field(balls, tmp_path, caplog):
    capture, checkpoint = read_capture(balls, 16), tmp_path / "a.fit"
    whole = Fit(capture, 100, "cpu")
    with pytest.raises(Stopped, match="step 50 of 100"):
        finish_fit(whole, checkpoint, lambda _: signal.raise_signal(signal.SIGINT))
    whole.advance()
    resumed, other = Fit(capture, 100, "cpu"), Fit(capture, 100, "cpu", seed=1)
    resumed.resume(checkpoint)
    assert resumed.done == 50
    resumed.advance()
    assert torch.equal(resumed.lattice.distance, whole.lattice.distance)
    assert torch.equal(resumed.lattice.colour, whole.lattice.colour)

    other.resume(checkpoint)
    checkpoint.write_bytes(checkpoint.read_bytes()[:-9])
    other.resume(checkpoint)
    assert other.done == 0 and "other pictures or options" in caplog.text and "damaged" in caplog.text


def test_what_lies_below_all_that_the_pictures_show_is_cut_off(balls):
    capture = read_capture(balls, 32)
    fit = Fit(
        replace(capture, training=[view for view in capture.training if view.camera.pose[2, 2] > 0.5]),
        100,
        "cpu",
    )

    def lowest():
        return surface(fit.lattice, None, 10_000).bounds[0, 2] * capture.to_data[0, 0]

    assert lowest() < -0.7
    fit.trim_underside()
    # From these cameras, the large ball is in sight down to about -0.4.
    assert -0.6 < lowest() < -0.3


def test_specks_and_sealed_cavities_are_dropped_but_a_large_loose_part_stays():
    points = grid_points(torch.zeros(3), 1.0, (48, 28, 28))

    def ball(x, radius):
        return (points - torch.tensor([x, 14, 14])).norm(dim=1).view(48, 28, 28) - radius

    distance = ball(14, 11).maximum(-ball(14, 5)).minimum(ball(33, 4)).minimum(ball(43, 1))
    mesh = surface(Lattice(torch.zeros(3), 1.0, distance, torch.empty(0), torch.empty(0)), None, 400)
    assert len(mesh.faces) <= 400 and mesh.is_watertight
    assert sorted(round(part.extents[0] / 2) for part in mesh.split()) == [4, 11]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--box", "1,2,3"], "six numbers"),
        (["--box", "2,2,2,3,3,3"], "holds no object"),
        (["--out", "a.obj"], "glb"),
    ],
)
def test_a_bad_option_is_named(balls, tmp_path, options, words):
    with pytest.raises(InputError, match=words):
        skin(balls, tmp_path / "a.glb", *options)


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_a_fit_on_cuda_finds_the_same_shape(balls, tmp_path):
    torch.cuda.reset_peak_memory_stats()
    check_balls(tmp_path / "a.glb", skin(balls, tmp_path / "a.glb", "--device", "cuda"))
    assert torch.cuda.max_memory_allocated() > 10**6
