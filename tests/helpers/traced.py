"""Pictures of three balls, traced from the formats' own definitions and with none of the product's code.

Rays are those of `get_rays` in NeRF: ((i - cx) / f, -(j - cy) / f, -1), turned by the pose, and through
pixels' centres as nerfstudio documents. The balls are so placed that any mirroring moves them.
"""

import json

import numpy as np
from PIL import Image

# Centre, radius and colour, in a world whose +Z is up.
BALLS = [
    ((0.0, 0.0, 0.0), 0.6, (0.9, 0.1, 0.1)),
    ((0.65, 0.2, -0.1), 0.35, (0.1, 0.8, 0.1)),
    ((0.0, 0.3, 0.65), 0.3, (0.1, 0.2, 0.9)),
]
BOUNDS = np.array([[-0.6, -0.6, -0.6], [1.0, 0.6, 0.95]])
FLOOR = -0.62
ANGLE = 0.6911112070083618


def pose(index, count, lowest=-0.3):
    height = lowest + (0.9 - lowest) * (index * 7 % count) / count
    back = np.array([*np.sqrt(1 - height**2) * np.array([np.cos(index * 2.4), np.sin(index * 2.4)]), height])
    right = np.cross([0, 0, 1], back) / np.sqrt(1 - height**2)
    return np.vstack([np.column_stack([right, np.cross(back, right), back, 3.6 * back]), [0, 0, 0, 1]])


def trace(matrix, size, floor=False, angle=ANGLE):
    """RGBA as uint8; with a `floor` there is a sky too, and alpha marks the balls."""
    focal = 0.5 * size / np.tan(0.5 * angle)
    i, j = np.meshgrid(*[(np.arange(2 * size) + 0.5) / 2] * 2)
    rays = (
        np.stack([(i - size / 2) / focal, -(j - size / 2) / focal, -np.ones_like(i)], -1) @ matrix[:3, :3].T
    )
    rays /= np.linalg.norm(rays, axis=-1, keepdims=True)
    eye, nearest, picture = matrix[:3, 3], np.full(i.shape, np.inf), np.zeros((*i.shape, 4))
    if floor:
        ground = eye + rays * ((FLOOR - eye[2]) / np.minimum(rays[..., 2:], -1e-6))
        tiles = (np.floor(2 * ground[..., :2]).sum(-1, keepdims=True) % 2) * (0.3, 0.3, 0.1) + 0.4
        picture[..., :3] = np.where(rays[..., 2:] < -0.05, tiles, (0.6, 0.8, 1.0))
    for centre, radius, colour in BALLS:
        middle = rays @ (centre - eye)
        square = middle**2 - np.sum((centre - eye) ** 2) + radius**2
        along = np.where(square > 0, middle - np.sqrt(np.abs(square)), np.inf)
        hit = along < nearest
        stripes = 0.8 + 0.2 * np.sin(9 * (eye + rays[hit] * along[hit, None])).sum(1, keepdims=True) / 3
        picture[hit], nearest[hit] = np.hstack([stripes * colour, np.ones_like(stripes)]), along[hit]
    picture = picture.reshape(size, 2, size, 2, 4).mean((1, 3))
    if not floor:
        picture[..., :3] /= picture[..., 3:].clip(1e-6)
    return (picture * 255).round().astype(np.uint8)


def write_folder(folder, count=24, size=32, floor=False, finish=lambda image: image):
    """A single transforms.json, which is returned."""
    (folder / "images").mkdir(parents=True)
    frames = []
    for index in range(count):
        matrix = pose(index, count, 0.1 if floor else -0.3)
        finish(Image.fromarray(trace(matrix, size, floor))).save(folder / f"images/r_{index}.png")
        frames.append({"file_path": f"images/r_{index}.png", "transform_matrix": matrix.tolist()})
    return write_json(folder, {"camera_angle_x": ANGLE, "frames": frames})


def write_json(folder, document, name="transforms.json"):
    (folder / name).write_text(json.dumps(document, indent=1))
    return document


def on_white(image):
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
