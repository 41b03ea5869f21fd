"""Unwraps a mesh, paints it from the field, and sharpens the paint against the training pictures."""

import math

import numpy as np
import torch
import xatlas
from scipy import ndimage
from torch import Tensor
from torch.nn import functional
from trimesh import Trimesh

from python_agent.jobs.skins.asset import FINE, Asset, look_up
from python_agent.jobs.skins.field import sample_grid
from python_agent.jobs.skins.fitting import Fit
from python_agent.jobs.skins.raster import rasterise

TEXELS_A_PIXEL = 1.5
SIDES = 128, 2048
MOST_PIXELS = 500_000
SHARPENING_STEPS = 25
RESTRAINT = 0.15


def paint(mesh: Trimesh, fit: Fit) -> Asset:
    lattice = fit.lattice
    focal = np.median([view.camera.lens.focal[0] for view in fit.capture.training])
    wanted = math.sqrt(2 * mesh.area) * TEXELS_A_PIXEL * max(focal, 1 / lattice.spacing)
    side = int(np.clip(2 ** round(math.log2(wanted)), *SIDES))
    asset = _unwrapped(mesh, side)
    texels = rasterise(asset.uv * side, torch.ones(len(asset.uv)), asset.faces, side, side)
    box = lattice.box.cpu()
    places = (texels.blend(asset.vertices) - box[0]) / (box[1] - box[0]) * 2 - 1
    asset.texture.view(3, -1)[:, texels.pixels] = sample_grid(lattice.colour.cpu()[None], places)
    painted = torch.zeros(side * side, dtype=torch.bool).index_fill_(0, texels.pixels, True).view(side, side)
    # Filtering and mipmaps read past the edge of each patch.
    asset.texture = _spread(asset.texture, painted)
    asset.texture = _spread(
        _sharpened(asset, fit), functional.max_pool2d(painted[None].float(), 3, 1, 1)[0] > 0
    )
    return asset


def _unwrapped(mesh: Trimesh, side: int) -> Asset:
    atlas, packing = xatlas.Atlas(), xatlas.PackOptions()
    packing.resolution, packing.padding = side, 1
    # xatlas leaves out triangles below a fixed area, so it is given the mesh at the texture's scale.
    atlas.add_mesh(mesh.vertices * side / math.sqrt(mesh.area), mesh.faces)
    atlas.generate(pack_options=packing)
    source, faces, uv = atlas[0]
    normals = np.array(mesh.vertex_normals)
    normals[np.linalg.norm(normals, axis=1) < 0.5] = 0, 0, 1
    arrays = (
        torch.tensor(part, dtype=torch.float32) for part in (mesh.vertices[source], normals[source], uv)
    )
    vertices, turned, places = arrays
    return Asset(vertices, turned, places, torch.tensor(faces.astype(np.int64)), torch.zeros(3, side, side))


def _spread(texture: Tensor, known: Tensor) -> Tensor:
    rows, columns = ndimage.distance_transform_edt(
        ~known.numpy(), return_distances=False, return_indices=True
    )
    return texture[:, torch.from_numpy(rows), torch.from_numpy(columns)]


def _sharpened(asset: Asset, fit: Fit) -> Tensor:
    """The field is as blurred as a pixel, and a renderer blurs it again. Least squares undoes one blur."""
    uv, truth = _evidence(asset, fit)
    if not len(uv):
        return asset.texture
    texture = asset.texture.clone().requires_grad_()
    optimiser = torch.optim.Adam([texture], 0.03, betas=(0.7, 0.99), fused=True)
    for step in range(SHARPENING_STEPS):
        optimiser.param_groups[0]["lr"] = 0.04 * (1 - step / SHARPENING_STEPS)
        drawn = look_up(texture, uv).view(3, -1, FINE**2).mean(2)
        # A highlight, or the background past an edge, is in few pictures and should not stain the paint.
        error = functional.smooth_l1_loss(drawn, truth, reduction="sum", beta=0.1) * 0.2
        optimiser.zero_grad()
        (error + RESTRAINT * (texture - asset.texture).square().sum()).backward()
        optimiser.step()
        texture.data.clamp_(0, 1)
    return texture.detach()


def _evidence(asset: Asset, fit: Fit) -> tuple[Tensor, Tensor]:
    """Of the pixels that show only the mesh: their samples' places in the texture, and their colours."""
    places, colours, shell, total = [], [], fit.shell(), 0
    views = fit.capture.training
    for index in np.random.default_rng(0).permutation(len(views)):
        view = views[index]
        pixels, seen = asset.samples(view.camera)
        whole = torch.bincount(pixels, minlength=view.counted.size) == FINE**2
        whole &= (view.alpha > 0.98).flatten() & torch.from_numpy(view.counted).flatten()
        if fit.capture.crop is not None or fit.region.surrounded:
            # Something that was cropped away may stand in front.
            light = fit.picture(shell, view.camera)
            reach = (seen.blend(asset.vertices) - view.camera.position).norm(dim=1)
            whole[pixels[light.depth[pixels] < 0.95 * reach - fit.lattice.spacing]] = False
        order = pixels.argsort()
        places.append(seen.blend(asset.uv)[order[whole[pixels[order]]]])
        colours.append(view.over(fit.capture.backdrop).view(-1, 3)[whole])
        if (total := total + len(colours[-1])) > MOST_PIXELS:
            break
    return torch.cat(places), torch.cat(colours).T
