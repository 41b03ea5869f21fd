"""Fits the field to a capture, coarse to fine, in rounds that each depend only on the state before them."""

import logging
import math
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from scipy import ndimage
from torch import Tensor
from torch.nn import functional

from python_agent.errors import InputError
from python_agent.files import write_atomically
from python_agent.jobs.skins.cameras import Camera
from python_agent.jobs.skins.capture import Capture
from python_agent.jobs.skins.field import GLOSS_SIDE, Lattice, Light, Shell, box_span, pick
from python_agent.jobs.skins.hollows import hollowed
from python_agent.jobs.skins.hull import Hull, find_region, grid_points
from python_agent.jobs.skins.surroundings import empty_surroundings, surround

FORMAT = 1
ROUND = 50
RAYS = 3072
MOST_NODES = 3_000_000
CELL_IN_PIXELS = 0.9
# For each lattice, from coarse to fine: where its share of the steps ends, and the surface's softness in
# cells at its start and end.
STAGES = ((0.25, 0.7, 0.35), (1.0, 0.6, 0.25))
DISTANCE_RATE, COLOUR_RATE, GLOSS_RATE, SURROUNDINGS_RATE = 0.25, 0.04, 0.003, 0.15
FINAL_RATE = 0.1
ALPHA_WEIGHT, VEIL_WEIGHT = 0.5, 0.03
SLOPE_WEIGHT, BEND_WEIGHT, AREA_WEIGHT, BLEND_WEIGHT, GLOSS_WEIGHT = 3e-3, 6e-4, 3e-4, 1e-2, 1e-2

log = logging.getLogger(__name__)


class Fit:
    def __init__(self, capture: Capture, steps: int, device: str, seed: int = 0) -> None:
        self.capture, self.steps, self.done = capture, steps, 0
        self._device, self._seed = device, seed
        self._identity = f"{FORMAT} {capture.fingerprint()} {steps} {seed}"
        hull = Hull(capture.training)
        self.region = find_region(capture, hull)
        self.lattice = self._first_lattice(hull)
        self._coarsest = self.lattice.spacing
        pixels = max(capture.training[0].counted.shape)
        self._surroundings = empty_surroundings(pixels).to(device) if self.region.surrounded else None
        self._backdrop = capture.backdrop.to(device)
        self._origins = torch.stack([view.camera.position for view in capture.training]).to(device)
        self._rays = self._training_rays().to(device)

    def advance(self) -> float:
        """Run one round, and return its PSNR on the rays that it trained on."""
        if not self.done:
            views, backdrop = self.capture.training, self.capture.backdrop
            carved = hollowed(self.lattice.to("cpu"), views, backdrop, self.region.surrounded)
            self.lattice.distance = carved.to(self._device)
        progress = self.done / self.steps
        stage, softness = _schedule(progress)
        self._refine(stage)
        shell = Shell(self.lattice, softness)
        if not len(shell.stars):
            raise InputError(f"{self.capture.source}: the fit found no object; check the cameras and the box")
        rates = {shell.distance: DISTANCE_RATE, shell.colour: COLOUR_RATE, self.lattice.gloss: GLOSS_RATE}
        if self._surroundings is not None:
            rates[self._surroundings] = SURROUNDINGS_RATE
        groups = [{"params": [values.requires_grad_()]} for values in rates]
        optimiser = torch.optim.Adam(groups, betas=(0.9, 0.99), eps=1e-8, fused=True)
        random = torch.Generator(self._device).manual_seed(self._seed * 2**24 + self.done)
        decay = FINAL_RATE ** max(0, (progress - STAGES[0][0]) / (1 - STAGES[0][0]))
        count, total = min(ROUND, self.steps - self.done), torch.zeros((), device=self._device)
        for step in range(count):
            for group, rate in zip(optimiser.param_groups, rates.values(), strict=True):
                # Adam starts afresh with each shell, and its first steps are noise.
                group["lr"] = rate * decay * min(1, (step + 1) / 6)
            error, mismatch = self._errors(shell, random)
            optimiser.zero_grad()
            (error + mismatch + self._roughness(shell, random)).backward()
            optimiser.step()
            shell.colour.data.clamp_(0, 1)
            total += error.detach()
        shell.write_back()
        self.done += count
        return -10 * math.log10(float(total) / count + 1e-10)

    def shell(self) -> Shell:
        return Shell(self.lattice, _schedule(max(0, self.done - 1) // ROUND * ROUND / self.steps)[1])

    @torch.no_grad()
    def picture(self, shell: Shell, camera: Camera) -> Light:
        """On the CPU, a row for each pixel."""
        origin, parts = camera.position.to(self._device), []
        for directions in camera.directions().to(self._device).split(4096):
            parts.append(self._render(shell, origin.expand_as(directions), directions, None))
        return Light(*(torch.cat(part).cpu() for part in zip(*parts, strict=True)))

    @torch.no_grad()
    def trim_underside(self) -> None:
        """Cut off all below the lowest point that a picture shows.

        Seen only from above, the hull runs on to a point under the object's base, on which it would stand.
        """
        lattice, shell, heights = self.lattice, self.shell(), []
        up = lattice.low.new_tensor(self.capture.up / np.linalg.norm(self.capture.up))
        for rays in self._rays[:: 1 + len(self._rays) // 300_000].split(4096):
            origins, directions = self._origins[rays[:, 7].long()], rays[:, :3]
            light = shell.render(origins, directions)
            hits = origins + directions * (light.depth / light.alpha)[:, None]
            heights.append(hits[(light.alpha > 0.7) & (rays[:, 6] > 0.7)] @ up)
        if len(seen := torch.cat(heights)) > 100:
            nodes = grid_points(lattice.low.cpu(), lattice.spacing, lattice.distance.shape).to(self._device)
            below = (seen.kthvalue(10).values - nodes @ up) / lattice.spacing - 0.5
            lattice.distance = lattice.distance.maximum(below.view_as(lattice.distance))

    def save(self, path: Path) -> None:
        tensors = {name: getattr(self.lattice, name) for name in ("distance", "colour", "gloss")}
        if self._surroundings is not None:
            tensors["surroundings"] = self._surroundings
        notes = {"identity": self._identity, "done": str(self.done), "spacing": repr(self.lattice.spacing)}
        write_atomically(path, save({name: t.detach().contiguous() for name, t in tensors.items()}, notes))

    def resume(self, path: Path) -> None:
        """Carry on from the file, if it is whole and was saved by a fit of the same pictures and settings."""
        try:
            with safe_open(path, "pt", self._device) as file:
                notes = file.metadata() or {}
                if notes.get("identity") != self._identity:
                    log.warning("%s is from other pictures or options; starting again", path)
                    return
                tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        except (SafetensorError, OSError):
            log.warning("%s is damaged; starting again", path)
            return
        self._surroundings = tensors.pop("surroundings", None)
        self.lattice = Lattice(self.lattice.low, float(notes["spacing"]), **tensors)
        self.done = int(notes["done"])

    def _first_lattice(self, hull: Hull) -> Lattice:
        box = self.region.box
        sides, middle = box[1] - box[0], box.mean(0)
        cameras = [view.camera for view in self.capture.training]
        pixel = np.median(
            [float((camera.position - middle).norm()) / camera.lens.focal[0] for camera in cameras]
        )
        finest = max(min(CELL_IN_PIXELS * pixel, sides.max() / 48), (sides.prod() / MOST_NODES) ** (1 / 3))
        spacing = float(max(finest, sides.max() / 512)) * 2 ** (len(STAGES) - 1)
        shape = (sides / spacing).ceil().long() + 3
        low = middle - spacing * (shape - 1) / 2
        points = grid_points(low, spacing, shape.tolist())
        distance = hull.distance(points).maximum(((points - middle).abs() - sides / 2).amax(1))
        distance = (distance / spacing).view(shape.tolist())
        colour, gloss = torch.full((3, *distance.shape), 0.5), torch.zeros(1, 9, *[GLOSS_SIDE] * 3)
        return Lattice(low, spacing, distance, colour, gloss).to(self._device)

    def _refine(self, stage: int) -> None:
        while self.lattice.spacing > self._coarsest / 2**stage:
            self.lattice = self.lattice.doubled()

    def _training_rays(self) -> Tensor:
        """A row for each ray in or near an outline: direction, colour, alpha and view."""
        rows = []
        for index, view in enumerate(self.capture.training):
            directions = view.camera.directions()
            near, far = box_span(
                view.camera.position.expand_as(directions), directions, self.lattice.box.cpu()
            )
            margin = 2 * max(2, max(view.counted.shape) // 32) + 1
            close = ndimage.maximum_filter(view.pixels[..., 3] > 0, margin) & view.counted
            colour, alpha = view.over(self.capture.backdrop).view(-1, 3), view.alpha.view(-1, 1)
            row = torch.cat([directions, colour, alpha, torch.full_like(alpha, index)], 1)
            rows.append(row[torch.from_numpy(close).flatten() & (far > near)])
        return torch.cat(rows)

    def _render(self, shell: Shell, origins: Tensor, directions: Tensor, offsets: Tensor | None) -> Light:
        light = shell.render(origins, directions, offsets)
        if self._surroundings is None:
            return light
        return surround(light, self._surroundings, self.lattice.box, origins, directions, offsets)

    def _errors(self, shell: Shell, random: torch.Generator) -> tuple[Tensor, Tensor]:
        """Of colour, and of alpha."""
        rays = self._rays[torch.randint(len(self._rays), (RAYS,), generator=random, device=self._device)]
        directions, colour, alpha = rays[:, :3], rays[:, 3:6], rays[:, 6]
        offsets = torch.rand(RAYS, generator=random, device=self._device)
        light = self._render(shell, self._origins[rays[:, 7].long()], directions, offsets)
        error = functional.mse_loss(light.colour + (1 - light.alpha[:, None]) * self._backdrop, colour)
        known = alpha == 0 if self.capture.outline == "backdrop" else 1
        return error, ALPHA_WEIGHT * (
            (light.alpha - alpha).square() * known
        ).mean() + VEIL_WEIGHT * light.veil.mean()

    def _roughness(self, shell: Shell, random: torch.Generator) -> Tensor:
        """Where the pictures are silent, keeps distances true, surfaces smooth and colours even."""
        chosen = torch.randint(len(shell.stars), (4 * RAYS,), generator=random, device=self._device)
        stars = shell.stars.index_select(0, chosen).T
        middle, ahead, behind = pick(shell.distance, stars)[0].split([1, 3, 3])
        slope = (((ahead - behind) / 2).square().sum(0) + 1e-8).sqrt()
        bend = ahead + behind - 2 * middle
        # Moving a surface by its curvature shrinks it, which wears away blobs that no picture asks for.
        shrinking = -(bend.sum(0) * (-middle.square()).exp()).detach() * middle
        colour, beside = pick(shell.colour, stars[:4, :RAYS]).split([1, 3], 1)
        return (
            SLOPE_WEIGHT * (slope - 1).square().mean()
            + BEND_WEIGHT * bend.square().sum(0).mean()
            + AREA_WEIGHT * shrinking.mean()
            + BLEND_WEIGHT * (beside - colour).square().mean()
            + GLOSS_WEIGHT * shell.lattice.gloss.square().mean()
        )


def _schedule(progress: float) -> tuple[int, float]:
    """The stage and the softness."""
    stage = sum(progress >= end for end, _, _ in STAGES[:-1])
    start, (end, soft, sharp) = STAGES[stage - 1][0] if stage else 0, STAGES[stage]
    return stage, soft * (sharp / soft) ** min(1, 1.3 * (progress - start) / (end - start))
