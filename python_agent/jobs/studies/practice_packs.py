"""Made-up skins for a dresser to learn on: `python -m python_agent.jobs.studies.practice_packs`."""

import colorsys
from pathlib import Path

import numpy as np
import trimesh
import typer
from trimesh.visual import ColorVisuals

from python_agent.files import write_atomically, write_json
from python_agent.levels.brief import SKIN_ROLES

LIKES = ("meadow", "desert", "snow")
# Each subdivision makes four times the triangles, so a few skins are well over any budget.
SUBDIVISION_SHARES = (0.45, 0.35, 0.12, 0.08)
HOUSE_COLOURS = 6
GAMMA = 2.2


def write_practice_packs(out: Path, packs: int = 6, skins: int = 16, seed: int = 0) -> list[Path]:
    """Write OUT/1, OUT/2 and so on, with so many skins for each role. After three, colours are random too."""
    rng, folders = np.random.default_rng(seed), [out / str(number + 1) for number in range(packs)]
    for number, folder in enumerate(folders):
        files = {role: [f"{role}_{index}.glb" for index in range(skins)] for role in SKIN_ROLES}
        # A studio's models share their colours, so every other pack has only a few.
        house = [_colour(rng) for _ in range(HOUSE_COLOURS if number % 2 else 3 * skins * len(SKIN_ROLES))]
        for name in (name for names in files.values() for name in names):
            write_atomically(
                folder / name, trimesh.exchange.gltf.export_glb(_heap(rng, house), include_normals=True)
            )
        recoloured = ("ground", "road", "pad", "pad_rim", "leaves", "water") if number >= len(LIKES) else ()
        palette = {key: "#" + (_colour(rng) * 255).astype(np.uint8).tobytes().hex() for key in recoloured}
        manifest = {"format": 1, "theme": f"practice_{number + 1}", "like": LIKES[number % len(LIKES)]}
        write_json(folder / "pack.json", manifest | {"palette": palette, "skins": files})
    return folders


def _colour(rng: np.random.Generator) -> np.ndarray:
    return np.array(colorsys.hsv_to_rgb(rng.random(), rng.uniform(0, 0.9), rng.uniform(0.25, 1)))


def _heap(rng: np.random.Generator, house: list[np.ndarray]) -> trimesh.Scene:
    """One to four solids on top of each other, in one to three colours."""
    colours, solids, top = rng.permutation(house)[: rng.integers(1, 4)], [], 0.0
    subdivisions = rng.choice(len(SUBDIVISION_SHARES), p=SUBDIVISION_SHARES)
    taper = rng.uniform(0.6, 1)
    for storey in range(rng.integers(1, 5)):
        solid = [
            trimesh.creation.icosphere(1, 0.5),
            trimesh.creation.box().subdivide(),
            trimesh.creation.cylinder(0.5, 1, sections=16),
            trimesh.creation.cone(0.5, 1, sections=24),
        ][rng.integers(4)]
        for _ in range(subdivisions + 1):
            solid = solid.subdivide()
        size = rng.uniform((0.7, 0.2, 0.7), (1, 0.6, 1)) * (taper**storey, 1, taper**storey)
        solid.apply_transform(trimesh.transformations.rotation_matrix(-np.pi / 2, (1, 0, 0))).apply_scale(
            size
        )
        solid.apply_translation((rng.normal(0, 0.1), top - solid.bounds[0, 1], rng.normal(0, 0.1)))
        top += 0.6 * size[1]
        linear = colours[storey % len(colours)] ** GAMMA
        solid.visual = ColorVisuals(solid, vertex_colors=np.append(linear * 255, 255).astype(np.uint8))
        solids.append(solid)
    return trimesh.Scene(solids)


if __name__ == "__main__":
    typer.run(write_practice_packs)
