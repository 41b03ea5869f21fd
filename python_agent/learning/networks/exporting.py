"""Torch policies to ONNX files, and their weights back again."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from google.protobuf.message import DecodeError
from torch import Tensor, nn

from python_agent.errors import InputError
from python_agent.files import write_atomically
from python_agent.learning.episode import Episode
from python_agent.learning.networks.designer import DesignerNetwork
from python_agent.learning.policies.writing import Designer

TOLERANCE = 1e-4
DESIGNER_STEP_INPUTS = ("state", "cursor", "previous", "hints", "action_mask")


def export_onnx(
    graph: nn.Module,
    inputs: Mapping[str, tuple[Tensor, Mapping[int, str]]],
    outputs: Sequence[str],
    metadata: Mapping[str, str],
    path: Path,
) -> None:
    """`graph` holds the policy as its `network`. Each input is an example and its named free axes."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        program = torch.onnx.export(
            graph.eval(),
            tuple(example for example, _ in inputs.values()),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_shapes=[dict(axes) for _, axes in inputs.values()],
            # Unfolded, the weights keep their names, so training can start from the file.
            optimize=False,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    # The exporter notes the source line of everything, paths of this machine included.
    for part in (model.graph, *model.graph.node, *model.graph.value_info, *model.graph.initializer):
        del part.metadata_props[:]
    onnx.helper.set_model_props(model, dict(metadata))
    write_atomically(path, model.SerializeToString())


def load_weights(network: nn.Module, path: Path) -> None:
    try:
        stored = {item.name: item for item in onnx.load_from_string(path.read_bytes()).graph.initializer}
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


class DesignerStep(nn.Module):
    """The designer's graph: one statement, with the key-value cache passed in and out."""

    def __init__(self, network: DesignerNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(
        self,
        picture: Tensor,
        has_picture: Tensor,
        state: Tensor,
        cursor: Tensor,
        previous: Tensor,
        hints: Tensor,
        action_mask: Tensor,
        past: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        obs = dict(zip(DESIGNER_STEP_INPUTS, (state, cursor, previous, hints, action_mask), strict=True))
        return self.network.step(self.network.reader(picture, has_picture), obs, past)


def export_designer(
    network: DesignerNetwork, example: Episode, metadata: Mapping[str, str], path: Path
) -> None:
    """`network` is on the CPU; `example` is any episode of a designer."""
    free = {"picture": {1: "rows", 3: "columns"}, "hints": {2: "cells"}, "action_mask": {1: "actions"}}
    row = example.context | {name: example.steps[name][0] for name in DESIGNER_STEP_INPUTS}
    # The exporter would take an axis of length 0 or 1 to be fixed.
    inputs = {
        name: (torch.tensor(np.stack([value] * 2)), {0: "batch"} | free.get(name, {}))
        for name, value in row.items()
    }
    layers, _, _, width = network.empty_past(2).shape
    inputs["past"] = (torch.zeros(layers, 2, 3, width), {1: "batch", 2: "written"})
    export_onnx(DesignerStep(network), inputs, ["probabilities", "value", "present"], metadata, path)


def largest_difference(first: Designer, second: Designer, episodes: Sequence[Episode]) -> float:
    """How far two designers' probabilities and values differ over the steps of `episodes`."""
    largest = 0.0
    for episode in episodes:
        context = {name: value[None].copy() for name, value in episode.context.items()}
        steps = first(context), second(context)
        for at in range(len(episode.actions)):
            obs = {name: rows[at : at + 1] for name, rows in episode.steps.items()}
            (ours, our_value), (theirs, their_value) = (step(np.zeros(1, int), obs) for step in steps)
            largest = max(largest, np.abs(ours - theirs).max(), np.abs(our_value - their_value).max())
    return float(largest)
