"""The policy for a user's own environment."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from python_agent.config.schema import Model
from python_agent.learning.envs.own import FEATURES, MASK, OwnEnv
from python_agent.learning.networks.exporting import PolicyNetwork
from python_agent.learning.networks.transformer import ILLEGAL, perceptron


class OwnNetwork(PolicyNetwork):
    """As the designer scores a cell from that cell's features, it scores an action from that action's."""

    def __init__(self, env: OwnEnv, model: Model) -> None:
        super().__init__()
        width = model.width
        self.trunk = nn.Sequential(nn.Linear(env.state_size, width))
        for _ in range(model.layers - 1):
            self.trunk.extend([nn.ReLU(), nn.Linear(width, width)])
        self.embed_action = perceptron(env.features, model.cell_width, model.cell_width)
        self.query = nn.Linear(width, model.cell_width)
        self.action_head = nn.Linear(width, env.actions)
        self.value_head = perceptron(env.state_size, 2 * width, 1)
        # With these at zero, an untrained policy picks evenly among the legal actions.
        for head in (self.query, self.action_head):
            nn.init.zeros_(head.weight)
            nn.init.zeros_(head.bias)

    def forward(self, obs: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        """Masked logits [..., actions] and values [...]."""
        hidden = self.trunk(obs["state"]).relu()
        pointed = (self.embed_action(obs[FEATURES]) * self.query(hidden).unsqueeze(-2)).sum(-1)
        logits = torch.where(obs[MASK].bool(), (self.action_head(hidden) + pointed).float(), ILLEGAL)
        return logits, self.value_head(obs["state"]).float()[..., 0]
