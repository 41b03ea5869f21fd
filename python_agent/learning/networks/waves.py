"""The designer's network for waves: a transformer over the state of the games and the options at hand."""

import base64
import math
from collections.abc import Mapping

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from python_agent.config.schema import Model
from python_agent.engine.bridge.wire import Message
from python_agent.learning.networks.batch import Batch, Evaluation
from python_agent.learning.networks.exporting import PolicyNetwork, traced
from python_agent.learning.networks.transformer import ILLEGAL, Transformer, perceptron

INPUTS = ("state", "options", "action_mask")
# A state begins with a 1 for its kind of step. In these two, the first option comes with an amount.
SIZING_STEPS = slice(2, 4)
LOG_SPREADS = (-4.0, -0.7)


class WaveNetwork(PolicyNetwork):
    OUTPUTS = ("probabilities", "amount", "spread", "value")

    def __init__(self, inputs: Message, model: Model) -> None:
        super().__init__()
        width, state_size, option_size = model.width, inputs["state_size"], inputs["option_size"]
        self.embed_state = perceptron(state_size + option_size, 2 * width, width)
        self.embed_option = nn.Linear(option_size, width)
        self.transformer = Transformer(width, max(model.layers // 2, 1), model.heads)
        self.option_head = nn.Linear(width, 1)
        self.accept_head = nn.Linear(width, 1)
        self.amount_head = perceptron(width, width, 2)
        self.value_head = perceptron(width + state_size, 2 * width, 1)
        # Added to the logarithm of the spread. Imitation finds how far the script strays; PPO explores less.
        self.restraint = nn.Parameter(torch.zeros(1))
        for head in (self.option_head, self.accept_head, self.amount_head[-1]):
            nn.init.zeros_(head.get_parameter("weight"))
            nn.init.zeros_(head.get_parameter("bias"))
        self.example: dict[str, np.ndarray] = {
            "state": np.zeros(state_size, np.float32),
            "options": np.zeros((inputs["options"], option_size), np.float32),
            "action_mask": np.ones(inputs["options"], np.uint8),
        }

    def evaluate(self, batch: Batch) -> Evaluation:
        """Where the action that was taken came with an amount, its log-density counts too."""
        obs, actions = {name: batch.real(rows) for name, rows in batch.obs.items()}, batch.real(batch.actions)
        logits, means, spreads, values = self.score(*(obs[name] for name in INPUTS))
        density = -(((obs["amount"] - means) / spreads) ** 2) / 2 - (spreads * math.sqrt(2 * math.pi)).log()
        has_amount = obs["state"][:, SIZING_STEPS].sum(-1) * (actions == 0)
        found = Evaluation.of(logits, actions, values)
        return found._replace(taken=found.taken + density * has_amount, amounts=means)

    def act(self, obs: Mapping[str, Tensor]) -> tuple[Tensor, ...]:
        logits, *others = self.score(*(obs[name] for name in INPUTS))
        return logits.softmax(-1), *others

    def score(self, state: Tensor, options: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        is_sizing = state[:, SIZING_STEPS].sum(-1, keepdim=True)
        whole = self.embed_state(torch.cat([state, options[:, 0] * is_sizing], -1))[:, None]
        tokens = torch.cat([whole, self.embed_option(options) + whole / 2], 1)  # [N, 1 + options, width]
        present = torch.cat([torch.ones_like(mask[:, :1]), mask], 1).float()
        hidden = self.transformer(tokens, present=(1 - present) * ILLEGAL)
        accepts = nn.functional.pad(self.accept_head(hidden[:, 0]), (1, mask.shape[1] - 2))
        logits = is_sizing * accepts + (1 - is_sizing) * self.option_head(hidden[:, 1:])[..., 0]
        mean, spread = self.amount_head(hidden[:, 0]).float().unbind(-1)
        least, most = LOG_SPREADS
        spread = (least + (most - least) * (spread + 1).sigmoid() + self.restraint).exp()
        value = self.value_head(torch.cat([hidden[:, 0].detach(), state], -1)).float()[:, 0]
        return torch.where(mask.bool(), logits.float(), ILLEGAL), mean / 2, spread, value


class WaveExporter:
    """Tracing takes seconds, so the graph is traced once and then given new weights."""

    def __init__(self, inputs: Message, model: Model) -> None:
        with torch.random.fork_rng([]):
            network = WaveNetwork(inputs, model)
        self._model = traced(network, network.example)

    def text(self, network: WaveNetwork) -> str:
        """The network as an ONNX model in base64."""
        weights = {f"network.{name}": value for name, value in network.state_dict().items()}
        for stored in self._model.graph.initializer:
            if stored.name in weights:
                stored.CopyFrom(onnx.numpy_helper.from_array(weights[stored.name].cpu().numpy(), stored.name))
        return base64.b64encode(self._model.SerializeToString()).decode()
