"""Opening an ONNX policy, and checking that it was trained for this game. Needs no torch."""

from pathlib import Path

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.envs.dressing import dresser_beside, use_dresser
from python_agent.learning.episode import Arrays
from python_agent.learning.onnx_session import FORMAT, open_policy, policy_in, session_for
from python_agent.learning.policies import revising
from python_agent.learning.policies.graph_parts import reader_and_writer
from python_agent.learning.policies.writing import Step
from python_agent.paths import CLASSIC_DESIGNER, SHIPPED_DESIGNER

# The name of the reviser's file, which lies beside its designer's.
REVISER = "reviser.onnx"
# Likewise, a designer of version 2 as it was before PPO.
IMITATION = "imitation.onnx"
# The metadata of a designer of version 2 that holds its network for waves.
WAVES = "waves"


def metadata_of(path: Path) -> dict[str, str]:
    return open_policy(path, {}).get_modelmeta().custom_metadata_map


def policy_metadata(agent: str, inputs_version: int, facts: Message) -> dict[str, str]:
    values = {"format": FORMAT, "agent": agent, "inputs_version": inputs_version}
    return {name: str(value) for name, value in values.items()} | {
        key: str(facts[key]) for key in ("rules", "panel")
    }


def _under_any_panel(agent: str, inputs_version: int, godot: GodotClient) -> dict[str, str]:
    return {
        key: value
        for key, value in policy_metadata(agent, inputs_version, godot.facts).items()
        if key != "panel"
    }


class OnnxDesigner:
    """A `Designer` that runs an exported file."""

    def __init__(self, path: Path, expected: dict[str, str], on_gpu: bool = False) -> None:
        self.metadata: dict[str, str] = open_policy(path, expected).get_modelmeta().custom_metadata_map
        content = path.read_bytes()
        reader, writer = reader_and_writer(content) or (None, content)
        self._reader = None if reader is None else session_for(reader, on_gpu)
        self._session = session_for(writer, on_gpu)

    def __call__(self, context: Arrays) -> Step:
        layers, _, _, width = next(item.shape for item in self._session.get_inputs() if item.name == "past")
        past = np.zeros((layers, len(context["picture"]), 0, width), np.float32)

        def step(kept: np.ndarray, obs: Arrays) -> tuple[np.ndarray, np.ndarray]:
            nonlocal context, past
            if len(kept) < past.shape[1]:
                context, past = {name: rows[kept] for name, rows in context.items()}, past[:, kept]
            if self._reader is not None and not past.shape[2]:
                [cells] = self._reader.run(None, {**context, **obs, "past": past})
                context = {**context, self._reader.get_outputs()[0].name: cells}
            probabilities, values, past = self._session.run(
                ["probabilities", "value", "present"], {**context, **obs, "past": past}
            )
            return probabilities, values

        return step


def open_designer(
    godot: GodotClient, envs: BatchedDesignerEnv, path: Path, on_gpu: bool = False
) -> tuple[OnnxDesigner, revising.Revising | None]:
    """A designer of version 1, and the reviser beside it if there is one. Its dresser is put to use."""
    path = CLASSIC_DESIGNER if path == SHIPPED_DESIGNER else path
    designer = OnnxDesigner(path, _under_any_panel("designer", godot.vocabulary["version"], godot), on_gpu)
    if godot.skins:
        use_dresser(godot, dresser_beside(path))
    if not path.with_name(REVISER).exists():
        return designer, None
    expected = _under_any_panel("reviser", revising.INPUTS_VERSION, godot)
    return designer, revising.Revising(godot, envs, designer, policy_in(path.with_name(REVISER), expected))
