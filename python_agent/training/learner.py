"""A network with its optimiser, and the one way that gradients are taken."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from python_agent.bridge.engine import OnFailure
from python_agent.config.schema import Training
from python_agent.errors import InputError, TowerforgeError
from python_agent.policies.episode import Episode
from python_agent.policies.exporting import load_weights
from python_agent.policies.transformer import Transformer
from python_agent.training.batches import Batch

MOST_SKIPPED_STEPS = 8


class Learner:
    """The network maps a batch's observations to masked logits [B, T, actions] and values [B, T].

    One whose actions come with an amount also returns that amount's log-density under each action.
    """

    def __init__(self, network: nn.Module, settings: Training, on_failure: OnFailure | None = None) -> None:
        if settings.device == "cuda" and not torch.cuda.is_available():
            raise InputError("training.device is cuda, but torch finds no GPU; use auto or cpu")
        self.device = torch.device(
            "cuda" if settings.device != "cpu" and torch.cuda.is_available() else "cpu"
        )
        if settings.start_from is not None:
            load_weights(network, Path(settings.start_from))
        self.network = network.to(self.device)
        for module in network.modules():
            if isinstance(module, Transformer):
                module.recomputes = settings.use_gradient_checkpointing
        self.settings = settings
        # On a CPU, bfloat16 halves the speed of models this small.
        self.is_mixed = settings.use_mixed_precision and self.device.type == "cuda"
        self._on_failure, self._skipped_in_a_row = on_failure, 0
        self.optimiser = self._new_optimiser()

    def forget_momentum(self) -> None:
        """For a new objective, whose gradients have another scale."""
        self.optimiser = self._new_optimiser()

    def evaluate(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """For each real step: the log-probabilities of all actions, that of the one taken, and the value."""
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.is_mixed):
            logits, values, *densities = self.network(batch.seen)
        log_probs = logits[batch.real].log_softmax(-1)
        joint = log_probs + densities[0][batch.real] if densities else log_probs
        return log_probs, joint.gather(1, batch.actions[batch.real][:, None])[:, 0], values[batch.real]

    def descend(self, loss: Tensor, learning_rate: float) -> float:
        """Take one step, unless the gradient is not finite. Returns its norm before clipping."""
        self.optimiser.zero_grad()
        loss.backward()
        norm = nn.utils.clip_grad_norm_(self.network.parameters(), self.settings.gradient_clipping)
        self._skipped_in_a_row = 0 if norm.isfinite() else self._skipped_in_a_row + 1
        if self._skipped_in_a_row:
            if self._on_failure is None or self._skipped_in_a_row == MOST_SKIPPED_STEPS:
                raise TowerforgeError("the loss is not finite; lower the learning rate and resume the run")
            self._on_failure("non_finite_loss", "a loss was not finite, so its step was skipped")
            return norm.item()
        for group in self.optimiser.param_groups:
            group["lr"] = learning_rate
        self.optimiser.step()
        return norm.item()

    def imitate(
        self, episodes: Sequence[Episode], batches: Iterable[np.ndarray], learning_rates: Iterable[float]
    ) -> dict[str, float]:
        """Make the episodes' actions likelier. Each batch has its own learning rate."""
        rows = []
        for indices, learning_rate in zip(batches, learning_rates, strict=True):
            _, taken, _ = self.evaluate(Batch.of([episodes[index] for index in indices], self.device))
            loss = -taken.mean()
            rows.append({"imitation_loss": loss.item(), "gradient_norm": self.descend(loss, learning_rate)})
        return means(rows)

    def state_dict(self) -> dict[str, Any]:
        return {"network": self.network.state_dict(), "optimiser": self.optimiser.state_dict()}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.network.load_state_dict(state["network"])
        self.optimiser.load_state_dict(state["optimiser"])

    def _new_optimiser(self) -> torch.optim.Optimizer:
        return torch.optim.AdamW(self.network.parameters(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def means(rows: Iterable[Mapping[str, float]]) -> dict[str, float]:
    """The mean of each name, over the rows that have it and whose figures are all finite."""
    columns = defaultdict(list)
    for row in rows:
        for name, value in row.items() if np.isfinite(list(row.values())).all() else ():
            columns[name].append(value)
    return {name: float(np.mean(values)) for name, values in columns.items()}
