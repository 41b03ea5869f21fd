"""A textured mesh: its picture from a camera, and its GLB file."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
import trimesh
from PIL import Image
from scipy.spatial.transform import Rotation
from torch import Tensor
from torch.nn import functional
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from python_agent.jobs.skins.cameras import Camera
from python_agent.jobs.skins.raster import Coverage, seen_by

FORMAT = 1
# A pixel is the mean of this many samples each way.
FINE = 2

_UNLIT = "KHR_materials_unlit"
_LINEAR, _LINEAR_MIPMAP_LINEAR = 9729, 9987


@dataclass(eq=False)
class Asset:
    vertices: Tensor  # [n, 3]
    normals: Tensor  # [n, 3]
    uv: Tensor  # [n, 2], from the texture's top left corner
    faces: Tensor  # [m, 3]
    texture: Tensor  # [3, side, side], sRGB

    def samples(self, camera: Camera) -> tuple[Tensor, Coverage]:
        """The camera's pixel that each sample of the mesh lies in, and those samples."""
        width, height = camera.lens.width * FINE, camera.lens.height * FINE
        seen = seen_by(Camera(camera.lens.resized(width, height), camera.pose), self.vertices, self.faces)
        return seen.pixels // width // FINE * camera.lens.width + seen.pixels % width // FINE, seen

    def picture(self, camera: Camera, backdrop: Tensor) -> Tensor:
        """[height, width, 3]."""
        pixels, seen = self.samples(camera)
        change = (look_up(self.texture, seen.blend(self.uv)).T - backdrop) / FINE**2
        picture = backdrop.repeat(camera.lens.height * camera.lens.width, 1).index_add_(0, pixels, change)
        return picture.view(camera.lens.height, camera.lens.width, 3)

    def glb(self, placement: np.ndarray, extras: dict[str, Any]) -> bytes:
        """Moved by `placement`. The pictures' light is in the texture, so viewers are told to add none."""
        image = Image.fromarray((self.texture.permute(1, 2, 0) * 255).round().byte().numpy())
        material = PBRMaterial("Skin", baseColorTexture=image, metallicFactor=0.0, roughnessFactor=1.0)
        normals = self.normals.numpy() @ placement[:3, :3].T
        mesh = trimesh.Trimesh(
            trimesh.transform_points(self.vertices.numpy(), placement),
            self.faces.numpy(),
            vertex_normals=normals / np.linalg.norm(normals, axis=1, keepdims=True),
            # trimesh counts v from the bottom.
            visual=TextureVisuals(self.uv.numpy() * [1, -1] + [0, 1], material),
            process=False,
        )

        def finish(tree: dict[str, Any]) -> None:
            tree["asset"] |= {"generator": "Towerforge", "extras": {"format": FORMAT, **extras}}
            tree["extensionsUsed"] = [_UNLIT]
            tree["materials"][0]["extensions"] = {_UNLIT: {}}
            tree["samplers"] = [{"magFilter": _LINEAR, "minFilter": _LINEAR_MIPMAP_LINEAR}]
            tree["textures"][0]["sampler"] = 0

        scene = trimesh.Scene()
        scene.add_geometry(mesh, node_name="Skin", geom_name="Skin")
        return trimesh.exchange.gltf.export_glb(scene, include_normals=True, tree_postprocessor=finish)


def look_up(texture: Tensor, uv: Tensor) -> Tensor:
    """Bilinear, as a renderer reads it: [channels, n]."""
    return functional.grid_sample(texture[None], uv[None, None] * 2 - 1, "bilinear", "border", False)[0, :, 0]


def standing(vertices: Tensor, up: np.ndarray) -> np.ndarray:
    """The shortest turn of `up` to +Y, with the shift that puts the middle of the underside on the origin."""
    move = np.eye(4)
    move[:3, :3] = Rotation.align_vectors([0, 1, 0], up)[0].as_matrix()
    turned = trimesh.transform_points(vertices.to(torch.float64).numpy(), move)
    low, high = turned.min(0), turned.max(0)
    move[:3, 3] = -(low[0] + high[0]) / 2, -low[1], -(low[2] + high[2]) / 2
    return move
