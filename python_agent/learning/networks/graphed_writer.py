"""Writing statement by statement with tensors of fixed shapes, so that a GPU can replay each step as one
CUDA graph in the place of about a hundred launches. On a CPU the same step is simply called.
"""

import threading
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from python_agent.learning.episode import Arrays
from python_agent.learning.networks.batch import sent
from python_agent.learning.networks.designer import DesignerNetwork

# The statements that the key-value cache holds at first. When it is full, it doubles.
FIRST_ROOM = 64
WARM_UP_STEPS = 2

_capturing = threading.Lock()


class GraphedWriter:
    """`GraphedWriter(network, context)` is the `Step` that `network.begin(context)` would be.

    A finished program keeps its row, whose outputs are no longer read.
    """

    @torch.inference_mode()
    def __init__(self, network: DesignerNetwork, context: Arrays) -> None:
        self._network = network
        self._cells = network.reader(**network.tensors(context))
        self._past = network.empty_past(len(self._cells))
        self._rows, self._written = np.arange(len(self._cells)), 0
        self._position = torch.zeros(1, dtype=torch.long, device=self._cells.device)
        self._obs: dict[str, Tensor] = {}
        self._run: Callable[[], Tensor] = self._step

    @torch.inference_mode()
    def __call__(self, kept: np.ndarray, obs: Arrays) -> tuple[np.ndarray, np.ndarray]:
        device, self._rows = self._cells.device, self._rows[kept]
        rows = sent(self._rows, device)
        for name, values in obs.items():
            fresh = sent(values, device)
            if name not in self._obs:
                self._obs[name] = fresh.new_zeros(len(self._cells), *fresh.shape[1:])
            self._obs[name].index_copy_(0, rows, fresh)
        self._position.fill_(self._written)
        if self._written == self._past.shape[2]:
            self._past = torch.nn.functional.pad(self._past, (0, 0, 0, max(self._written, FIRST_ROOM)))
            self._run = _captured(self._step) if device.type == "cuda" else self._step
        self._written += 1
        outputs = self._run().index_select(0, rows).cpu().numpy()
        return outputs[:, 1:], outputs[:, 0]

    def _step(self) -> Tensor:
        """Each row's value and then its probabilities. Taking it twice is the same as taking it once."""
        places = torch.arange(self._past.shape[2] + 1, device=self._past.device)
        visible = (places < self._position) | (places == self._past.shape[2])
        probabilities, values, past = self._network.step(self._cells, self._obs, self._past, visible[None])
        self._past.index_copy_(2, self._position, past[:, :, -1:])
        return torch.cat([values[:, None], probabilities], 1)


def _captured(step: Callable[[], Tensor]) -> Callable[[], Tensor]:
    """As torch's notes on CUDA graphs ask: warmed up on a side stream, and one capture at a time."""
    graph, side = torch.cuda.CUDAGraph(), torch.cuda.Stream()
    with _capturing:
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            for _ in range(WARM_UP_STEPS):
                step()
        torch.cuda.current_stream().wait_stream(side)
        # The learner's thread goes on using the card meanwhile.
        with torch.cuda.graph(graph, capture_error_mode="thread_local"):
            outputs = step()

    def replay() -> Tensor:
        graph.replay()
        return outputs

    return replay
