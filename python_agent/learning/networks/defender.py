"""The defender: a transformer over the economy, its latest moves, the coming enemies and the slots.

No weight depends on the number of slots or towers. A move is scored from its slot's token and from
what it would add against each coming group of enemies, whose tokens say how much that matters.
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from python_agent.config.schema import Defender
from python_agent.learning.episode import Arrays
from python_agent.learning.networks.exporting import PolicyNetwork
from python_agent.learning.networks.transformer import ILLEGAL, Transformer, perceptron

INPUTS = ("economy", "waves", "history", "slots", "options", "action_mask")
HEAD_WIDTH = 16
# How many weightings of the coming groups a move is judged by.
CONCERNS = 4
# Steps are run in bands of this many slots, so that small levels do not pay for the largest one.
BAND = 6
# In attention all slots together weigh as much as this many tokens; a hundred would drown the rest.
SLOTS_WEIGHT = 8


class DefenderNetwork(PolicyNetwork):
    FREE_AXES: ClassVar = {
        "slots": {1: "slots"},
        "options": {1: "slots", 2: "choices"},
        "action_mask": {1: "actions"},
    }

    def __init__(self, shapes: Mapping[str, Sequence[int]], settings: Defender) -> None:
        super().__init__()
        width = settings.width
        (economy,), (self.groups, wave), (self.moves, move) = (shapes[name] for name in INPUTS[:3])
        self.embed_economy = perceptron(economy, width, width)
        self.embed_wave = perceptron(wave, width, width)
        self.embed_move = nn.Linear(move, width)
        self.embed_slot = nn.Linear(shapes["slots"][1], width)
        self.ages = nn.Parameter(torch.randn(self.moves, width) * 0.3)
        self.transformer = Transformer(width, settings.layers, width // HEAD_WIDTH)
        self.concern_head = nn.Linear(width, CONCERNS)
        self.from_option = nn.Linear(shapes["options"][2] - self.groups + 2 * CONCERNS, width)
        self.from_slot = nn.Linear(width, width)
        self.from_economy = nn.Linear(width, width)
        self.option_head = nn.Linear(width, 1)
        self.start_head = perceptron(width, width, 1)
        self.value_head = perceptron(width + economy + self.groups * wave, 2 * width, 1)

    def forward(self, obs: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        """Masked logits [B, T, actions] and values [B, T] for padded episodes."""
        steps = obs["action_mask"].shape[:2]
        logits, values = self._in_bands({name: obs[name].flatten(0, 1) for name in INPUTS})
        return logits.unflatten(0, steps), values.unflatten(0, steps)

    @torch.inference_mode()
    def decide(self, obs: Arrays) -> list[np.ndarray]:
        logits, values = self._in_bands(self.tensors(obs))
        return [logits.softmax(-1).cpu().numpy(), values.cpu().numpy()]

    def act(self, obs: Mapping[str, Tensor]) -> tuple[Tensor, ...]:
        logits, values = self.score(*(obs[name] for name in INPUTS))
        return logits.softmax(-1), values

    def score(
        self, economy: Tensor, waves: Tensor, history: Tensor, slots: Tensor, options: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Masked logits [N, actions] and values [N]. A wave or slot exists if its first figure is 1."""
        tokens = [
            self.embed_economy(economy)[:, None],
            self.embed_move(history) + self.ages,
            self.embed_wave(waves),
            self.embed_slot(slots),
        ]
        shares = slots[..., 0] * SLOTS_WEIGHT / slots[..., 0].sum(1, keepdim=True)
        weights = torch.cat([torch.ones_like(economy[:, : 1 + self.moves]), waves[..., 0], shares], 1)
        hidden = self.transformer(torch.cat(tokens, dim=1), present=weights.log().clamp(min=ILLEGAL))
        first_slot = 1 + self.moves + self.groups
        whole, groups, sites = hidden[:, 0], hidden[:, 1 + self.moves : first_slot], hidden[:, first_slot:]

        gains, figures = options[..., : self.groups], options[..., self.groups :]  # [N, S, K, ...]
        growth = (1 + gains / (waves[:, None, None, :, 1] + 0.25)).clamp(min=0.05).log()
        concerns = F.softplus(self.concern_head(groups))  # [N, groups, CONCERNS]
        worth = (growth.flatten(1, 2) @ concerns).reshape(*options.shape[:3], CONCERNS)
        for_the_price = worth / (figures[..., :1] + 0.05)
        mixed = self.from_option(torch.cat([figures, worth, for_the_price], -1) / 2)
        mixed = mixed + (self.from_slot(sites) + self.from_economy(whole)[:, None])[:, :, None]
        scores = self.option_head(F.relu(mixed))[..., 0] + for_the_price[..., 0]

        logits = 2 * torch.cat([self.start_head(whole), scores.flatten(1)], dim=1).float()
        # The value's gradient stays out of the trunk, where it would undo the warm start.
        value = self.value_head(torch.cat([whole.detach(), economy, waves.flatten(1)], -1))
        return torch.where(mask.bool(), logits, ILLEGAL), value.float()[:, 0]

    def _in_bands(self, obs: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        """Rows without a slot are padding, and are not run."""
        economy, waves, history, slots, options, mask = (obs[name] for name in INPUTS)
        bands = (slots[..., 0].sum(-1) / BAND).ceil().long()
        logits, values = economy.new_full(mask.shape, ILLEGAL), economy.new_zeros(len(mask))
        for band in bands[bands > 0].unique().tolist():
            rows, count = (bands == band).nonzero()[:, 0], band * BAND
            actions = 1 + count * options.shape[2]
            logits[rows, :actions], values[rows] = self.score(
                economy[rows],
                waves[rows],
                history[rows],
                slots[rows, :count],
                options[rows, :count],
                mask[rows, :actions],
            )
        return logits, values
