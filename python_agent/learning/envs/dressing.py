"""A dresser, as an ONNX file, picks skins for briefs. Needs no torch."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.learning.episode import sample_actions
from python_agent.learning.onnx_session import FORMAT, open_policy
from python_agent.levels.brief import SKIN_ROLES, Brief, context_of
from python_agent.paths import EXPORTS

# The name of the dresser's file, which lies beside its designer's.
DRESSER = "dresser.onnx"
# Skins change no game, so a dresser holds under any rules.
METADATA = {"format": str(FORMAT), "agent": "dresser", "inputs_version": "1"}


def dresser_beside(designer: Path | None) -> Path:
    """The shipped one, if that designer has none."""
    own = None if designer is None else designer.with_name(DRESSER)
    return own if own is not None and own.exists() else EXPORTS / DRESSER


def use_dresser(godot: GodotClient, path: Path, content: bytes | None = None) -> None:
    godot.dresser = open_policy(path, METADATA, content)


def dresser_observation(
    brief: Brief, role: str, descriptors: Sequence[Sequence[float]]
) -> dict[str, np.ndarray]:
    return context_of(brief) | {
        "role": np.array(SKIN_ROLES.index(role), np.int32),
        "skins": np.array(descriptors, np.float32),
    }


def dressed(godot: GodotClient, briefs: Sequence[Brief], rng: np.random.Generator) -> list[Brief]:
    """The briefs, with skins where they leave them open and their themes have any."""
    return [
        replace(brief, skins=_outfit(godot, brief, godot.skins[brief.theme], rng))
        if brief.skins is None and brief.theme in godot.skins
        else brief
        for brief in briefs
    ]


def _outfit(
    godot: GodotClient,
    brief: Brief,
    by_role: Mapping[str, Mapping[str, list[float]]],
    rng: np.random.Generator,
) -> dict[str, str]:
    """A picture gets the likeliest skins. Without one they are drawn, so that a set of levels varies."""
    if godot.dresser is None:
        use_dresser(godot, dresser_beside(None))
    outfit = {}
    for role, skins in by_role.items():
        obs = dresser_observation(brief, role, list(skins.values()))
        [chances] = godot.dresser.run(None, {name: value[None] for name, value in obs.items()})
        chosen = sample_actions(chances, rng)[0][0] if brief.target is None else chances.argmax()
        outfit[role] = list(skins)[chosen]
    return outfit
