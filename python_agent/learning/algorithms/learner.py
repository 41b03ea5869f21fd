"""A network with its optimiser, and the one way that gradients are taken."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from python_agent.config.schema import Training
from python_agent.engine.bridge.engine import OnFailure
from python_agent.errors import TowerforgeError
from python_agent.learning.algorithms import ranks
from python_agent.learning.devices import training_device
from python_agent.learning.episode import Episode
from python_agent.learning.networks.batch import Batch, Evaluation
from python_agent.learning.networks.exporting import PolicyNetwork, evaluate_densely, load_weights
from python_agent.learning.networks.transformer import Transformer

MOST_SKIPPED_STEPS = 8

# Given indices of episodes, it returns a loss and figures to log, all means over those episodes' steps.
Objective = Callable[[np.ndarray], tuple[Tensor, dict[str, Tensor]]]


class Learner:
    """The network maps a batch's observations to masked logits [B, T, actions] and values [B, T]."""

    def __init__(self, network: nn.Module, settings: Training, on_failure: OnFailure | None = None) -> None:
        self.device = training_device(settings.device)
        if settings.start_from is not None:
            load_weights(network, Path(settings.start_from))
        self.network = network.to(self.device)
        for module in network.modules():
            if isinstance(module, Transformer):
                module.recomputes = settings.use_gradient_checkpointing
                if settings.use_torch_compile:
                    module.compile(dynamic=True)
        self.settings = settings
        # On a CPU, bfloat16 halves the speed of models this small.
        self.is_mixed = settings.use_mixed_precision and self.device.type == "cuda"
        self.most_at_once: int | None = None
        self._on_failure, self._skipped_in_a_row = on_failure, 0
        self._average_gradients = ranks.gradient_averager(self.network)
        self.optimiser = self._new_optimiser()

    def forget_momentum(self) -> None:
        """For a new objective, whose gradients have another scale."""
        self.optimiser = self._new_optimiser()

    def evaluate(self, batch: Batch) -> Evaluation:
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.is_mixed):
            if isinstance(self.network, PolicyNetwork):
                return self.network.evaluate(batch)
            return evaluate_densely(self.network, batch)

    def descend(
        self, objective: Objective, episodes: Sequence[Episode], indices: np.ndarray, learning_rate: float
    ) -> dict[str, float]:
        """Take one step on a batch, unless the gradient is not finite. The ranks share the batch."""
        lengths = {index: len(episodes[index].actions) for index in indices.tolist()}
        figures = self._gradients(objective, lengths)
        if self.is_mixed and not np.isfinite(figures["gradient_norm"]):
            self.is_mixed = False
            figures = self._gradients(objective, lengths)
            self.is_mixed = True
        self._skipped_in_a_row = 0 if np.isfinite(figures["gradient_norm"]) else self._skipped_in_a_row + 1
        if self._skipped_in_a_row:
            if self._on_failure is None or self._skipped_in_a_row == MOST_SKIPPED_STEPS:
                raise TowerforgeError("the loss is not finite; lower the learning rate and resume the run")
            self._on_failure("non_finite_loss", "a loss was not finite, so its step was skipped")
            return figures
        for group in self.optimiser.param_groups:
            group["lr"] = learning_rate
        self.optimiser.step()
        return figures

    def imitate(
        self, episodes: Sequence[Episode], batches: Iterable[np.ndarray], learning_rates: Iterable[float]
    ) -> dict[str, float]:
        """Make the episodes' actions likelier. Each batch has its own learning rate."""

        def objective(indices: np.ndarray) -> tuple[Tensor, dict[str, Tensor]]:
            taken = self.evaluate(Batch.of([episodes[index] for index in indices], self.device)).taken
            return -taken.mean(), {"imitation_loss": -taken.mean()}

        steps = zip(batches, learning_rates, strict=True)
        return means(self.descend(objective, episodes, indices, rate) for indices, rate in steps)

    def state_dict(self) -> dict[str, Any]:
        return {"network": self.network.state_dict(), "optimiser": self.optimiser.state_dict()}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.network.load_state_dict(state["network"])
        self.optimiser.load_state_dict(state["optimiser"])

    def in_pieces(self, indices: Sequence[int], work: Callable[[list[np.ndarray]], Any]) -> Any:
        """Call `work` with the indices in as few pieces as fit in memory."""
        while True:
            size = min(self.most_at_once or len(indices), len(indices)) or 1
            try:
                return work([np.array(indices[at : at + size]) for at in range(0, len(indices), size)])
            except torch.OutOfMemoryError:
                if size == 1:
                    raise TowerforgeError(
                        "one episode does not fit in memory; use a smaller model, "
                        "or set training.use_gradient_checkpointing"
                    ) from None
            self.most_at_once = size // 2
            words = f"memory ran out, so each batch is now learned from {size // 2} episodes at a time"
            if self._on_failure is not None:
                self._on_failure("out_of_memory", words)

    def _gradients(self, objective: Objective, lengths: Mapping[int, int]) -> dict[str, float]:
        """Leave the batch's clipped gradient in the network. The figures are those of this rank's part."""
        own = ranks.own_part(list(lengths))

        def accumulate(pieces: list[np.ndarray]) -> dict[str, Tensor]:
            self.optimiser.zero_grad()
            sums: dict[str, Tensor] = {}
            for piece in pieces:
                steps = sum(lengths[index] for index in piece.tolist())
                loss, figures = objective(piece)
                (loss * (steps * ranks.count() / sum(lengths.values()))).backward()
                share = steps / sum(lengths[index] for index in own)
                sums = {name: sums.get(name, 0) + share * value.detach() for name, value in figures.items()}
            return sums

        figures = self.in_pieces(own, accumulate)
        self._average_gradients()
        figures["gradient_norm"] = nn.utils.clip_grad_norm_(
            self.network.parameters(), self.settings.gradient_clipping, foreach=True
        )
        # One read for all of them, since each makes a GPU wait.
        return dict(zip(figures, torch.stack(list(figures.values())).tolist(), strict=True))

    def _new_optimiser(self) -> torch.optim.Optimizer:
        return torch.optim.AdamW(self.network.parameters(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def means(rows: Iterable[Mapping[str, float]]) -> dict[str, float]:
    """The mean of each name, over the rows that have it and whose figures are all finite."""
    columns = defaultdict(list)
    for row in rows:
        for name, value in row.items() if np.isfinite(list(row.values())).all() else ():
            columns[name].append(value)
    return {name: float(np.mean(values)) for name, values in columns.items()}
