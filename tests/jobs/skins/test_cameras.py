"""Each expected ray is worked out from a format's own definition, never by the code under test."""

import math

import numpy as np
import pytest
import torch
import traced

from python_agent.jobs.skins.transforms import read_listing

# A camera at (0, -4, 0) that looks along +Y, with +Z up: its columns are right, up, back and place.
POSE = [[1, 0, 0, 0], [0, 0, -1, -4], [0, 1, 0, 0], [0, 0, 0, 1]]
INTRINSICS = {"fl_x": 50, "fl_y": 60, "cx": 37, "cy": 33, "w": 80, "h": 60}


def camera_of(folder, top, own=None, size=(80, 60)):
    frame = {"file_path": "a.png", "transform_matrix": POSE, **(own or {})}
    traced.write_json(folder, {**top, "frames": [frame]})
    return read_listing(folder).training[0].camera(*size)


def test_the_first_pixel_is_up_and_to_the_left_and_its_ray_passes_through_its_centre(tmp_path):
    camera = camera_of(tmp_path, {"camera_angle_x": math.pi / 2}, size=(4, 2))
    # NeRF's focal length is 0.5 * width / tan(0.5 * angle), here 2.
    expected = torch.tensor([[-0.75, 1, 0.25], [0.75, 1, -0.25]])
    assert torch.allclose(camera.directions()[[0, -1]], expected / expected.norm(dim=1, keepdim=True))
    assert camera.position.tolist() == [0, -4, 0]


# The pixels are those of OpenCV's `projectPoints` and `fisheye.projectPoints` for (0.5, -0.3, 1).
@pytest.mark.parametrize(
    ("keys", "pixel"),
    [
        ({}, [62, 15]),
        ({"k1": 0.12, "k2": -0.03, "k3": 0.01, "p1": 0.01, "p2": -0.02}, [61.9531, 14.9929]),
        ({"distortion_params": [0.12, -0.03, 0.01, 0, 0.01, -0.02]}, [61.9531, 14.9929]),
        (
            {"camera_model": "OPENCV_FISHEYE", "k1": 0.05, "k2": -0.02, "k3": 0.01, "k4": 0.004},
            [59.919, 16.4983],
        ),
        ({"is_fisheye": True}, [59.6334, 16.704]),
    ],
)
def test_distortion_is_opencvs(tmp_path, keys, pixel):
    camera = camera_of(tmp_path, INTRINSICS | keys)
    # OpenCV's y points down, so that point is above the line of sight.
    found, _, held = camera.project(torch.tensor([[0.5, -3, 0.3]]))
    assert held.item() and found[0].tolist() == pytest.approx(pixel, abs=1e-3)
    back, _, _ = camera.project(camera.position + camera.directions())
    centres = torch.cartesian_prod(torch.arange(60), torch.arange(80)).flip(1) + 0.5
    assert (back - centres).abs().max() < 0.01


def test_a_point_far_outside_the_picture_is_not_folded_back_into_it(tmp_path):
    camera = camera_of(tmp_path, INTRINSICS | {"k1": -0.1})
    assert camera.project(torch.tensor([[3.1, -3, 0], [0, -5, 0]]))[2].tolist() == [False, False]


@pytest.mark.parametrize(
    ("top", "own", "focal", "centre"),
    [
        ({"camera_angle_y": math.pi / 2}, {}, (30, 30), (40, 30)),
        ({"x_fov": 90, "fl_x": 7}, {}, (40, 40), (40, 30)),
        (INTRINSICS | {"camera_angle_x": 1}, {}, (50, 60), (37, 33)),
        (INTRINSICS, {"fl_x": 70, "cx": 41}, (70, 70), (41, 33)),
        (INTRINSICS, {"camera_angle_x": math.pi / 2}, (40, 40), (37, 33)),
        ({"fl_y": 60}, {"fl_x": 70}, (70, 60), (40, 30)),
        ({}, INTRINSICS, (50, 60), (37, 33)),
        (INTRINSICS | {"w": 160.0, "h": 120.0}, {}, (25, 30), (18.5, 16.5)),
    ],
)
def test_intrinsics_follow_instant_ngps_precedence_and_the_pictures_size(tmp_path, top, own, focal, centre):
    lens = camera_of(tmp_path, top, own).lens
    assert lens.focal == pytest.approx(focal) and lens.centre == pytest.approx(centre)


def test_a_scaled_matrix_of_three_rows_is_the_same_pose(tmp_path):
    rows = (np.array(POSE[:3]) * [2, 2, 2, 1]).tolist()
    assert camera_of(tmp_path, INTRINSICS, {"transform_matrix": rows}).pose.tolist() == POSE


def test_render_aabb_is_in_instant_ngps_own_cube(tmp_path):
    box = np.array([[-1, -0.5, 0], [1, 0.5, 0.25]])
    traced.write_json(tmp_path, {"frames": [], "render_aabb": (box * 0.33 + 0.5)[:, [1, 2, 0]].tolist()})
    assert read_listing(tmp_path).box == pytest.approx(box)
    traced.write_json(tmp_path, {"frames": [], "aabb": box.tolist()})
    assert read_listing(tmp_path).box == pytest.approx(box)
