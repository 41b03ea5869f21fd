import numpy as np
import torch
import traced

from python_agent.jobs.skins.cameras import Camera, Lens
from python_agent.jobs.skins.capture import View
from python_agent.jobs.skins.field import Lattice
from python_agent.jobs.skins.hollows import hollowed
from python_agent.jobs.skins.hull import grid_points


def dug_above_a_floor(paint):
    """A solid block is given, but the pictures show only a floor at z = 0. Which layers become air?"""
    views = []
    for index in range(16):
        camera = Camera(Lens.square(48, 0.5), traced.pose(index, 16, lowest=0.75))
        eye, rays = camera.position.numpy(), camera.directions().numpy()
        x, y, _ = (eye - rays * eye[2] / rays[:, 2:]).T
        pixels = np.stack([*paint(x, y), np.ones_like(x)], 1).reshape(48, 48, 4)
        views.append(View(camera, (255 * pixels).astype(np.uint8), np.ones((48, 48), bool)))
    low, shape = torch.tensor([-0.8, -0.8, -0.4]), (21, 21, 15)
    block = (grid_points(low, 0.08, shape)[:, 2].view(shape) - 0.6) / 0.08
    distance = hollowed(Lattice(low, 0.08, block, torch.empty(0), torch.empty(0)), views, torch.ones(3))
    return (distance[8:13, 8:13] > 0).float().mean((0, 1))


def test_a_pattern_clears_the_space_above_it_and_none_below():
    air = dug_above_a_floor(lambda x, y: 0.5 + 0.5 * np.sin([11 * x, 13 * y, 7 * x + 5 * y]))
    assert air[:6].max() == 0 and air[8:].min() == 1


def test_plain_paint_digs_no_hole():
    assert dug_above_a_floor(lambda x, y: np.full((3, len(x)), 0.5))[:13].max() == 0
