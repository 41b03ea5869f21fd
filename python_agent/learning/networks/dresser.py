"""The dresser: a pointer over skins, which looks for each one's colours in the brief's picture.

No weight depends on the map's size, or on the number or order of the skins. Red, green and blue pass
through the same weights, so what it learns of some colours holds for others.
"""

from collections.abc import Mapping
from typing import ClassVar

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from python_agent.learning.networks.exporting import PolicyNetwork
from python_agent.learning.networks.transformer import perceptron
from python_agent.levels.brief import CELL_PIXELS, SKIN_ROLES

CONTRASTS, WIDTH = 24, 32
# A cell's middle, sides and corners. Their means are the same whichever way a skin is turned.
RINGS = 3
# Differences of colour within which a cell's middle counts as a skin's.
TOLERANCES = (0.01, 0.02, 0.04, 0.08) * 2
USUAL_TRIANGLES, USUAL_CELLS = 5000, 100


class DresserNetwork(PolicyNetwork):
    OUTPUTS = ("probabilities",)
    FREE_AXES: ClassVar = {"picture": {1: "rows", 3: "columns"}, "skins": {1: "skins"}}
    rings: Tensor
    roles: Tensor
    tolerances: Tensor

    def __init__(self) -> None:
        super().__init__()
        outer = (torch.arange(CELL_PIXELS) % (CELL_PIXELS - 1) == 0).long()
        members = F.one_hot((outer[:, None] + outer).flatten()).T.float()
        self.register_buffer("rings", members / members.sum(1, keepdim=True), persistent=False)
        self.register_buffer("roles", torch.eye(len(SKIN_ROLES)), persistent=False)
        self.register_buffer("tolerances", torch.tensor(TOLERANCES), persistent=False)
        self.cell_contrasts = nn.Linear(2 * RINGS, CONTRASTS, bias=False)
        self.skin_contrasts = nn.Linear(2 * RINGS, CONTRASTS, bias=False)
        # What lies around a cell tells a base, at a road's end, from a prop in the same colours.
        self.surroundings = nn.Conv2d(CONTRASTS, CONTRASTS, 3, padding=1)
        self.match = perceptron(2 * CONTRASTS + RINGS + len(SKIN_ROLES) + 1, 2 * WIDTH, WIDTH)
        self.pointer = perceptron(2 * WIDTH + len(TOLERANCES) + len(SKIN_ROLES) + 3, 2 * WIDTH, 1)

    def forward(self, picture: Tensor, has_picture: Tensor, role: Tensor, skins: Tensor) -> Tensor:
        """Logits [B, S] for `skins` [B, S, 65]: red, green, blue and cover for 16 pixels, then triangles."""
        pixels = picture.permute(0, 1, 3, 5, 2, 4).flatten(4).flatten(1, 2).float() / 255  # [B, N, 3, 16]
        cells = pixels @ self.rings.T  # [B, N, 3, R]
        usual = cells.mean(dim=(1, 3), keepdim=True)
        tiles = skins[..., :-1].unflatten(-1, (-1, 4)).transpose(2, 3)  # [B, S, 4, 16]
        cover = (tiles[:, :, 3:] @ self.rings.T)[:, :, None]  # [B, S, 1, 1, R]
        paint = ((tiles[:, :, :3] * tiles[:, :, 3:]) @ self.rings.T)[:, :, None]  # [B, S, 1, 3, R]

        # How a cell stands out by itself, and how it differs from a skin where that skin would cover it.
        own = self.cell_contrasts(torch.cat([cells - usual, cells - cells.mean(3, keepdim=True)], -1))
        missed = cover * cells[:, None] - paint  # [B, S, N, 3, R]
        shown = (cover * usual[:, None] - paint).expand_as(missed)
        joint = self.skin_contrasts(torch.cat([missed, shown / 4], -1)) + own[:, None] / 4
        joint = 16 * joint.abs().mean(3)  # [B, S, N, C]

        size = (torch.ones_like(cells[..., 0, 0]).sum(1, keepdim=True) / USUAL_CELLS).log()
        asked = torch.cat([self.roles[role.long()], size], -1)[:, None]  # [B, 1, 4]
        alone = (8 * own.abs().mean(2)).transpose(1, 2)  # [B, C, N]
        around = self.surroundings(alone.unflatten(2, (picture.shape[1], picture.shape[3]))).flatten(2)
        beside = ((alone + around).transpose(1, 2)[:, None], cover[:, :, :, 0], asked[:, None])
        matches = self.match(torch.cat([joint, *(x.expand(*joint.shape[:3], -1) for x in beside)], -1))
        # Many cells wear a tower skin and few wear the others, so the close matches are also counted.
        gap = missed[..., :1].abs().mean(3) / (cover[:, :, :, 0, :1] + 0.05)  # [B, S, N, 1]
        close = (-gap / self.tolerances).exp() * matches[..., : len(TOLERANCES)].sigmoid()
        counts = (0.05 + close.sum(2)).log()
        found = torch.cat([matches.amax(2), matches.logsumexp(2) - size[:, None], counts], -1)

        weight = (skins[..., -1:] / USUAL_TRIANGLES).log()
        facts = torch.cat([asked, has_picture[:, None, None]], -1).expand(-1, skins.shape[1], -1)
        return 4 * self.pointer(torch.cat([found * has_picture[:, None, None], weight, facts], -1))[..., 0]

    def act(self, obs: Mapping[str, Tensor]) -> tuple[Tensor, ...]:
        return (self(**obs).softmax(-1),)
