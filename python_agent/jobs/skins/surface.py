"""The field's surface as a closed mesh within a budget of triangles."""

import fast_simplification
import numpy as np
import torch
from scipy import ndimage
from skimage.measure import marching_cubes
from torch import Tensor
from trimesh import Trimesh
from trimesh.graph import connected_component_labels

from python_agent.errors import InputError
from python_agent.jobs.skins.field import Lattice
from python_agent.jobs.skins.hull import grid_points

# In cells. A rod thinner than a cell is faint in the field, and would break at zero.
LEVEL = 0.1
# A loose part with less than this share of the largest one's area is debris.
SMALLEST_PART = 0.02


def surface(lattice: Lattice, crop: Tensor | None, budget: int) -> Trimesh:
    low, distance = lattice.low.cpu(), lattice.distance.cpu() - LEVEL
    if crop is not None:
        points = grid_points(low, lattice.spacing, distance.shape)
        outside = torch.maximum(crop[0] - points, points - crop[1]).amax(1) / lattice.spacing
        distance = distance.maximum(outside.view_as(distance))
    volume = np.pad(distance.numpy(), 1, constant_values=1)
    if volume.min() >= 0:
        raise InputError("the fit found no surface; check the cameras and the box, or give more --steps")
    air, _ = ndimage.label(volume > 0)
    volume[(air != air[0, 0, 0]) & (volume >= 0)] = -1
    # A node exactly on the surface would pinch the mesh.
    volume[np.abs(volume) < 1e-3] = -1e-3
    vertices, faces, _, _ = marching_cubes(volume, 0)
    mesh = _simplified(_without_debris(Trimesh(vertices - 1, faces, process=False)), budget)
    return Trimesh(mesh.vertices * lattice.spacing + low.numpy(), mesh.faces, process=False)


def _without_debris(mesh: Trimesh) -> Trimesh:
    part = connected_component_labels(mesh.edges, len(mesh.vertices))[mesh.faces[:, 0]]
    areas = np.bincount(part, mesh.area_faces)
    mesh.update_faces((areas >= SMALLEST_PART * areas.max())[part])
    mesh.remove_unreferenced_vertices()
    return mesh


def _simplified(mesh: Trimesh, budget: int) -> Trimesh:
    # The gentlest setting gives the best shape, but may stop short of a small budget.
    for aggression in (3, 5, 7, 10):
        if len(mesh.faces) > budget:
            vertices, faces = fast_simplification.simplify(
                mesh.vertices, mesh.faces, target_count=budget, agg=aggression
            )
            mesh = Trimesh(vertices, faces, process=False)
    if len(mesh.faces) > budget:
        raise InputError(f"this shape needs at least {len(mesh.faces)} triangles; give that as --triangles")
    mesh.update_faces(mesh.nondegenerate_faces())
    return _without_debris(mesh)
