"""Makes this pack's models from solids, each in units and about an origin of its own, as models come."""

from pathlib import Path

import numpy as np
import trimesh
from PIL import Image
from trimesh.creation import box, cone, cylinder, icosphere, revolve
from trimesh.transformations import rotation_matrix
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

WHITE, RED, NAVY, TEAL, AMBER = "#f4efe6", "#d8392f", "#24457a", "#1fa898", "#f2b01e"
WOOD, IRON, STONE = "#9a6236", "#33363f", "#9aa0a8"


def solid(shape, colour, at=(0, 0, 0), scale=1):
    """trimesh's solids stand along +Z, and glTF's +Y is up. A material's colour is linear."""
    shape.apply_transform(rotation_matrix(-np.pi / 2, (1, 0, 0))).apply_scale(scale).apply_translation(at)
    linear = (np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / 255) ** 2.2
    shape.visual = TextureVisuals(material=PBRMaterial(baseColorFactor=[*linear, 1.0]))
    return shape


def turned(colour, *profile, sides=10):
    return solid(revolve(np.reshape(profile, (-1, 2)), sections=sides), colour)


def lighthouse(colour):
    tower = turned(WHITE, 2.1, 0.6, 1.2, 7, 0, 7)
    stripes = Image.new("RGB", (1, 5), WHITE)
    for row in (1, 3):
        stripes.paste(colour, (0, row, 1, row + 1))
    places = np.column_stack([np.zeros(len(tower.vertices)), tower.vertices[:, 1] / 7])
    paint = PBRMaterial(baseColorTexture=stripes.resize((4, 80), Image.Resampling.NEAREST))
    tower.visual = TextureVisuals(places, paint)
    top = [turned(IRON, 0, 7, 1.9, 7, 1.9, 7.3, 0, 7.3), turned(AMBER, 1, 7.3, 1, 8.4)]
    return [turned(STONE, 3, 0, 2.8, 0.7, 0, 0.7), tower, *top, turned(colour, 0, 8.4, 1.9, 8.4, 0, 9.9)]


def bastion(colour):
    bands = turned(colour, 30, 44, 42, 52, 42, 66, 0, 66, sides=8)
    return [turned(STONE, 40, 0, 30, 46, sides=8), bands]


def barrel():
    hoops = [turned(IRON, 0.48, y, 0.48, y + 0.08) for y in (0.25, 0.7)]
    return [turned(WOOD, 0.36, 0, 0.47, 0.3, 0.47, 0.7, 0.36, 1, 0, 1), *hoops]


def cargo(colour):
    return [
        solid(box((2.4, 1, 1)), colour, (5, 0, 0)),
        solid(box((2.4, 1, 1)), colour, (5.1, 0, 1.1)),
        solid(box((1, 2, 0.9)), colour, (4.8, 0.95, 0.5)),
        solid(box((0.6, 0.6, 0.6)), WOOD, (5.9, 0.8, 1.1)),
    ]


def boat():
    hull = turned(WOOD, 0, 0, 0.7, 0, 1, 0.8, 0.8, 0.8, 0, 0.6, sides=6).apply_scale((1.7, 1, 0.8))
    return [hull, solid(cone(1.1, 2.6, sections=4), WHITE, (0, 1, 0), (1, 1, 0.12))]


def crab():
    parts = [solid(icosphere(1), RED, (0, 0.7, 0), (1, 0.5, 0.75))]
    for side in (-1, 1):
        parts.append(solid(icosphere(0, 0.42), RED, (side * 0.95, 0.85, 0.85)))
        parts.append(solid(icosphere(0, 0.18), WHITE, (side * 0.3, 1.2, 0.5)))
        parts += [solid(box((0.14, 0.14, 0.6)), AMBER, (side * 0.9, 0.3, z)) for z in (-0.4, 0, 0.35)]
    return parts


def gun():
    scene = trimesh.Scene(bastion(NAVY))
    tube = cylinder(13, segment=[(0, 22, 80), (0, -42, 88)], sections=8)
    scene.add_geometry(solid(tube, IRON), node_name="Head")
    return scene


models = {"barrel": barrel(), "boat": boat(), "crab": crab(), "gun": gun()}
for name, colour in {"red": RED, "navy": NAVY, "teal": TEAL}.items():
    made = {"lighthouse": lighthouse, "bastion": bastion, "cargo": cargo}
    models |= {f"skins/{name}_{kind}": make(colour) for kind, make in made.items()}
for name, model in models.items():
    path = Path(__file__).parent / f"{name}.glb"
    path.parent.mkdir(exist_ok=True)
    (model if isinstance(model, trimesh.Scene) else trimesh.Scene(model)).export(path, include_normals=False)
