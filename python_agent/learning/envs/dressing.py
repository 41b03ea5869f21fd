"""A dresser, as an ONNX file, picks skins for briefs. Needs no torch."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from python_agent.engine.bridge.client import Studio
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


def use_dresser(studio: Studio, path: Path, content: bytes | None = None) -> None:
    studio.dresser = open_policy(path, METADATA, content)


def seen_by_dresser(brief: Brief, role: str, descriptors: Sequence[Sequence[float]]) -> dict[str, np.ndarray]:
    return context_of(brief) | {
        "role": np.array(SKIN_ROLES.index(role), np.int32),
        "skins": np.array(descriptors, np.float32),
    }


def dressed(studio: Studio, briefs: Sequence[Brief], rng: np.random.Generator) -> list[Brief]:
    """The briefs, with skins where they leave them open and their themes have any."""
    return [
        replace(brief, skins=_outfit(studio, brief, studio.wardrobes[brief.theme], rng))
        if brief.skins is None and brief.theme in studio.wardrobes
        else brief
        for brief in briefs
    ]


def _outfit(
    studio: Studio, brief: Brief, wardrobe: Mapping[str, Mapping[str, list[float]]], rng: np.random.Generator
) -> dict[str, str]:
    """A picture gets the likeliest skins. Without one they are drawn, so that a set of levels varies."""
    if studio.dresser is None:
        use_dresser(studio, dresser_beside(None))
    outfit = {}
    for role, skins in wardrobe.items():
        seen = seen_by_dresser(brief, role, list(skins.values()))
        [chances] = studio.dresser.run(None, {name: value[None] for name, value in seen.items()})
        chosen = sample_actions(chances, rng)[0][0] if brief.target is None else chances.argmax()
        outfit[role] = list(skins)[chosen]
    return outfit
