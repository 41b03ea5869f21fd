"""Writes the models that skins are measured on: python docs/examples/skin_objects.py DIR

The watchtower has thin parts, the keep has a courtyard and fine brickwork, and the urn is glossy,
hollow and finely painted. The fit's settings were chosen on the windmill and the cauldron.
"""

import sys
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image, ImageColor, ImageDraw
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

UP = np.array([0.0, 1, 0])


def paint(picture, roughness=0.9):
    if isinstance(picture, str):
        picture = Image.new("RGB", (4, 4), picture)
    return PBRMaterial(baseColorTexture=picture, metallicFactor=0.0, roughnessFactor=roughness)


def courses(colour, joint, across=4, rows=8):
    """Bricks, tiles or planks, each in a shade of its own."""
    picture, random = Image.new("RGB", (128, 128), joint), np.random.default_rng(across + rows)
    pen, width, height = ImageDraw.Draw(picture), 128 // across, 128 // rows
    for row in range(rows):
        shades = random.uniform(0.72, 1.1, across)
        for column in range(-1, across):
            x, y = column * width + row % 2 * width // 2, row * height
            fill = tuple(min(255, int(part * shades[column])) for part in ImageColor.getrgb(colour))
            pen.rectangle([x + 2, y + 2, x + width - 2, y + height - 2], fill)
    return paint(picture)


def glaze():
    picture = Image.new("RGB", (128, 128), "#f0e2c0")
    pen = ImageDraw.Draw(picture)
    pen.rectangle([0, 0, 127, 40], "#1d3f8f")
    pen.line([(x, 10 + 20 * (x // 16 % 2)) for x in range(-16, 145, 16)], "#ffc933", 6)
    for x in range(0, 128, 32):
        pen.ellipse([x + 5, 50, x + 27, 72], "#c23b22")
    for x in range(0, 128, 16):
        y = 84 + x // 16 % 2 * 16
        pen.rectangle([x, y, x + 15, y + 15], "#14695a")
    return paint(picture, roughness=0.35)


def lathe(foot, profile, sides, material, axis=UP, tile=0.5, smooth=False):
    """A profile of (radius, height), turned about `axis`. The texture repeats every `tile` units."""
    radius, height = np.array(profile, float).T
    turns = np.linspace(0, 1, sides + 1)
    angle = 2 * np.pi * (turns + 0.5 / sides)
    points = np.broadcast_arrays(
        np.outer(radius, np.sin(angle)), height[:, None], np.outer(radius, np.cos(angle))
    )
    along = np.r_[0, np.hypot(np.diff(radius), np.diff(height)).cumsum()]
    uv = np.meshgrid(turns * max(1, round(2 * np.pi * radius.max() / tile)), along / tile)
    first = (np.arange(len(radius) - 1)[:, None] * (sides + 1) + np.arange(sides)).reshape(-1, 1)
    faces = (first + np.array([0, 1, sides + 2, 0, sides + 2, sides + 1])).reshape(-1, 3)
    visual = TextureVisuals(np.stack(uv, -1).reshape(-1, 2), material)
    mesh = trimesh.Trimesh(np.stack(points, -1).reshape(-1, 3), faces, visual=visual, process=False)
    mesh.update_faces(mesh.nondegenerate_faces())
    if smooth:
        mesh.remove_unreferenced_vertices()
    else:
        mesh.unmerge_vertices()
    return mesh.apply_transform(trimesh.geometry.align_vectors(UP, axis)).apply_translation(foot)


def rod(start, end, radius, material, sides=6):
    axis = np.subtract(end, start)
    length = np.linalg.norm(axis)
    return lathe(start, [(0, 0), (radius, 0), (radius, length), (0, length)], sides, material, axis / length)


def around(turns, radius, height):
    return np.array([radius * np.sin(2 * np.pi * turns), height, radius * np.cos(2 * np.pi * turns)])


def watchtower():
    wood, dark, stone = paint("#b07a45"), paint("#6b4423"), courses("#b9b4aa", "#55525a")
    yield lathe((0, 0, 0), [(0, 0), (0.6, 0), (0.56, 0.16), (0, 0.16)], 4, stone)
    yield lathe(
        (0, 1.15, 0), [(0, 0), (0.42, 0), (0.52, 0.08), (0, 0.08)], 4, courses("#c99555", "#503018", 1)
    )
    yield lathe(
        (0, 1.62, 0), [(0, 0), (0.6, 0), (0.22, 0.22), (0, 0.46)], 4, courses("#25b594", "#0c4a3e", 8, 4)
    )
    for corner in np.arange(4) / 4 + 1 / 8:
        yield rod(around(corner, 0.48, 0.1), around(corner, 0.32, 1.17), 0.035, wood)
        yield rod(around(corner, 0.45, 1.2), around(corner, 0.45, 1.63), 0.022, wood)
        yield rod(around(corner, 0.45, 1.4), around(corner + 0.25, 0.45, 1.4), 0.016, dark)
        yield rod(around(corner, 0.4, 0.66), around(corner + 0.25, 0.4, 0.66), 0.022, wood)
        yield rod(around(corner, 0.47, 0.18), around(corner + 0.25, 0.4, 0.66), 0.018, dark)
        yield rod(around(corner + 0.25, 0.4, 0.66), around(corner, 0.33, 1.14), 0.018, dark)
    yield lathe((0, 1.23, 0), [(0, 0), (0.13, 0), (0.17, 0.14), (0.08, 0.26), (0, 0.28)], 8, paint("#f07a24"))
    yield rod((0, 2.0, 0), (0, 2.36, 0), 0.015, dark)
    yield lathe((0, 2.27, 0), [(0, 0), (0.07, 0), (0, 0.3)], 4, paint("#d8332a"), axis=(1, 0, 0))


def keep():
    brick, slate = courses("#d6c8b0", "#5d5348", 4, 8), courses("#3a72d8", "#16295a", 8, 8)
    walls = [(0, 0), (0.86, 0), (0.82, 0.55), (0.66, 0.55), (0.66, 0.2), (0, 0.2)]
    yield lathe((0, 0, 0), walls, 4, brick, tile=0.6)
    yield lathe((0, 0.2, 0), [(0.66, 0), (0, 0.01)], 4, courses("#6fae4a", "#4a8030", 4, 4))
    yield lathe((0, 0.2, 0), [(0.26, 0), (0.23, 0.8), (0.3, 0.88), (0.3, 0.98)], 12, brick, tile=0.6)
    yield lathe((0, 1.18, 0), [(0, 0), (0.36, 0), (0, 0.48)], 12, slate, tile=0.6)
    yield rod((0, 0.16, 0.5), (0, 0.16, 0.63), 0.16, courses("#8a5428", "#30190a", 8, 1), 10)
    for turn in np.arange(4) / 4:
        corner, next_corner = around(turn + 1 / 8, 0.78, 0), around(turn + 3 / 8, 0.78, 0)
        yield lathe(corner, [(0, 0), (0.2, 0), (0.17, 0.78)], 10, brick, tile=0.6)
        yield lathe(
            corner + 0.78 * UP, [(0, 0), (0.23, 0), (0, 0.32)], 10, courses("#d8503a", "#5e1a10", 8, 8)
        )
        yield rod(around(turn, 0.2, 0.8), around(turn, 0.25, 0.8), 0.055, paint("#20202c"))
        for share in (0.27, 0.42, 0.58, 0.73):
            foot = corner + share * (next_corner - corner) + 0.54 * UP
            yield rod(foot, foot + 0.11 * UP, 0.06, paint("#bfb29c"), 4)


def urn():
    gold = paint("#e0a526", roughness=0.4)
    heights = np.linspace(0.12, 1.3, 24)
    body = [(0.34 + 0.17 * np.sin(5.2 * height - 1.3) - 0.03 * height, height) for height in heights]
    yield lathe((0, 0, 0), body, 40, glaze(), tile=0.42, smooth=True)
    yield lathe((0, 0, 0), [(0, 0), (0.36, 0), (0.34, 0.07), (0.2, 0.14)], 20, gold)
    yield lathe((0, 1.28, 0), [(0.16, 0), (0.32, 0.08), (0.3, 0.12), (0.2, 0.1)], 20, gold)
    yield lathe((0, 1.28, 0), [(0.2, 0.1), (0.1, -0.08), (0, -0.1)], 20, courses("#9c5030", "#4a2010"))
    for side in (-1, 1):
        arc = [
            (side * (0.24 + 0.3 * np.sin(t)), 0.98 + 0.24 * np.cos(t), 0) for t in np.linspace(-0.3, 2.6, 10)
        ]
        for index in range(9):
            yield rod(arc[index], arc[index + 1], 0.035, gold)


def windmill():
    wood, cloth = paint("#7a5230"), courses("#f2ead8", "#a03428", 2, 8)
    yard = [(0, 0), (0.7, 0), (0.7, 0.28), (0.6, 0.28), (0.6, 0.08), (0, 0.08)]
    yield lathe((0, 0, 0), yard, 8, courses("#9aa0a8", "#404448"))
    yield lathe((0, 0, 0), [(0.4, 0), (0.26, 1.15)], 10, courses("#c8683c", "#eadcc4"), tile=0.6)
    yield lathe((0, 1.15, 0), [(0, 0), (0.33, 0), (0.24, 0.24), (0, 0.38)], 10, paint("#44506a", 0.4))
    hub = np.array([0, 1.25, 0.46])
    yield rod((0, 1.25, 0), (0, 1.25, 0.52), 0.05, wood)
    for turn in np.arange(4) / 4 + 0.07:
        out, aside = (around(t, 1, 0)[[0, 2, 1]] for t in (turn, turn + 0.25))
        yield rod(hub, hub + 0.8 * out, 0.018, wood)
        yield rod(hub + 0.3 * out + 0.18 * aside, hub + 0.78 * out + 0.18 * aside, 0.04, cloth)
        for reach in (0.32, 0.54, 0.76):
            yield rod(hub + reach * out, hub + reach * out + 0.18 * aside, 0.013, wood)


def cauldron():
    outside = [(0, 0), (0.45, 0), (0.7, 0.25), (0.76, 0.6), (0.66, 0.95)]
    yield lathe((0, 0, 0), outside, 16, courses("#ffe9a8", "#20104a", 6, 8), tile=0.7)
    yield lathe((0, 0.95, 0), [(0.66, 0), (0.72, 0.06), (0.58, 0.06)], 16, paint("#30343c", 0.4))
    yield lathe((0, 0, 0), [(0.58, 1.01), (0.55, 0.45), (0, 0.4)], 16, courses("#50c0e0", "#103050", 4, 4))
    yield rod((0.1, 0.4, 0), (0.6, 1.3, 0.2), 0.03, paint("#b07a45"))


def write(name, folder):
    path = Path(folder, f"{name}.glb")
    path.parent.mkdir(parents=True, exist_ok=True)
    trimesh.Scene(list(OBJECTS[name]())).export(path, include_normals=True)
    return path


OBJECTS = {build.__name__: build for build in (watchtower, keep, urn, windmill, cauldron)}

if __name__ == "__main__":
    for name in OBJECTS:
        print(write(name, sys.argv[1]))
