"""Torch policies to ONNX files, and their weights back again."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

import numpy as np
import onnx
import torch
from google.protobuf.message import DecodeError
from torch import Tensor, nn

from python_agent.errors import InputError
from python_agent.files import write_atomically
from python_agent.learning.episode import Arrays
from python_agent.learning.networks.batch import Batch, Evaluation

TOLERANCE = 1e-4

log = logging.getLogger(__name__)


class PolicyNetwork(nn.Module):
    """A network whose `act` is what its ONNX file computes."""

    OUTPUTS: ClassVar[Sequence[str]] = ("probabilities", "value")
    # For an input, the names of its axes of any length. The first is the batch, unless another is.
    FREE_AXES: ClassVar[Mapping[str, Mapping[int, str]]] = {}

    def act(self, obs: Mapping[str, Tensor]) -> tuple[Tensor, ...]:
        """The `OUTPUTS` for a batch of observations."""
        logits, *others = self(obs)
        return logits.softmax(-1), *others

    def evaluate(self, batch: Batch) -> Evaluation:
        return evaluate_densely(self, batch)

    @torch.inference_mode()
    def decide(self, obs: Arrays) -> list[np.ndarray]:
        """`act` on arrays, which makes the network a `Policy`."""
        return [output.cpu().numpy() for output in self.act(self.tensors(obs))]

    def tensors(self, obs: Arrays) -> dict[str, Tensor]:
        device = next(self.parameters()).device
        return {name: torch.as_tensor(rows, device=device) for name, rows in obs.items()}


def evaluate_densely(network: nn.Module, batch: Batch) -> Evaluation:
    """From the logits of every action at every step, padding included.

    A network whose actions come with an amount also returns that amount's log-density under each action.
    """
    logits, values, *densities = network(batch.obs)
    actions = batch.real(batch.actions)
    found = Evaluation.of(batch.real(logits).float(), actions, batch.real(values))
    if densities:
        return found._replace(taken=found.taken + batch.real(densities[0]).gather(1, actions[:, None])[:, 0])
    return found


class _Graph(nn.Module):
    def __init__(self, network: PolicyNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, obs: Mapping[str, Tensor]) -> tuple[Tensor, ...]:
        return self.network.act(obs)


def export_onnx(network: PolicyNetwork, example: Arrays, metadata: Mapping[str, str], path: Path) -> None:
    """`example` is one observation. None of its free axes may have length 0 or 1, or it would be fixed."""
    model = traced(network.cpu(), example)
    onnx.helper.set_model_props(model, dict(metadata))
    write_atomically(path, model.SerializeToString())


def traced(network: PolicyNetwork, example: Arrays) -> onnx.ModelProto:
    inputs, axes = {}, {}
    for name, row in example.items():
        free = network.FREE_AXES.get(name, {})
        batch = next((axis for axis, title in free.items() if title == "batch"), 0)
        inputs[name], axes[name] = torch.tensor(np.stack([row] * 2, batch)), {batch: "batch", **free}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            _Graph(network).eval(),
            kwargs={"obs": inputs},
            input_names=list(inputs),
            output_names=list(network.OUTPUTS),
            dynamic_shapes={"obs": axes},
            # Unfolded, the weights keep their names, so training can start from the file.
            optimize=False,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    # The exporter notes the source line of everything, paths of this machine included.
    for part in (model.graph, *model.graph.node, *model.graph.value_info, *model.graph.initializer):
        del part.metadata_props[:]
    return model


def export_difference(path: Path, ours: Sequence[np.ndarray], theirs: Sequence[np.ndarray]) -> float:
    """The largest difference between torch's outputs and the file's, with a warning if it is large."""
    difference = max(float(np.abs(one - other).max()) for one, other in zip(ours, theirs, strict=True))
    if difference > TOLERANCE:
        log.warning("%s differs from torch by %.1e, more than %.0e", path, difference, TOLERANCE)
    return difference


def load_weights(network: nn.Module, path: Path, content: bytes | None = None) -> None:
    """`content` is a model that lies within the file."""
    try:
        model = onnx.load_from_string(path.read_bytes() if content is None else content)
        stored = {item.name: item for item in model.graph.initializer}
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except DecodeError:
        raise InputError(f"{path}: not an ONNX model") from None
    weights = {}
    for name, own in network.state_dict().items():
        found = stored.get(f"network.{name}")
        if found is None or tuple(found.dims) != own.shape:
            raise InputError(f"{path}: it has no weight {name} of this shape; check the agent and its size")
        weights[name] = torch.tensor(onnx.numpy_helper.to_array(found))
    network.load_state_dict(weights)
