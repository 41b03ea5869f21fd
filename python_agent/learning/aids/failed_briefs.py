"""A replay buffer of the briefs that the designer missed."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch

from python_agent.levels.brief import Brief, Target
from python_agent.levels.kept import Kept
from python_agent.levels.verdict import Judged

# A brief that nothing can meet must not keep its place for ever.
MOST_RETRIES = 2
# A retry's level may arrive this many rounds after it was queued.
MOST_LAG = 3


class BriefReplayBuffer:
    def __init__(self) -> None:
        self.waiting: list[Brief] = []
        # How often each recent brief has been queued. Briefs come back from other ranks as copies.
        self._retries: dict[str, int] = {}

    def note(self, levels: Sequence[Judged], most: int, rng: np.random.Generator) -> dict[str, float]:
        """Queue up to `most` of a round's misses for the next, and say how its own retries fared."""
        tries = [(level, self._retries.pop(_digest(level.brief), 0)) for level in levels]
        missed = [(level.brief, count) for level, count in tries if level.flaws and count < MOST_RETRIES]
        # Neighbours share a size, and so a batch.
        start = int(rng.integers(max(len(missed) - most, 0) + 1))
        chosen = missed[start : start + most]
        self.waiting = [brief for brief, _ in chosen]
        pending = [*self._retries.items(), *((_digest(brief), count + 1) for brief, count in chosen)]
        self._retries = dict(pending[-MOST_LAG * len(levels) :])
        again = [level for level, count in tries if count]
        return {"retried": len(again), "retried_met": sum(level.is_sound for level in again)}

    def state_dict(self) -> dict[str, Any]:
        return {"waiting": list(map(_stored, self.waiting)), "retries": dict(self._retries)}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.waiting, self._retries = list(map(_restored, state["waiting"])), dict(state["retries"])


def _digest(brief: Brief) -> str:
    return hashlib.sha256(repr(brief.to_message()).encode() + brief.picture.tobytes()).hexdigest()[:16]


def _stored(brief: Brief) -> dict[str, Any]:
    row = {name: getattr(brief, name) for name in Brief.__dataclass_fields__}
    if (target := brief.target) is not None:
        row["target"] = (torch.tensor(target.pixels), target.road and sorted(target.road), target.statements)
    return row | {"kept": brief.kept and vars(brief.kept)}


def _restored(row: Mapping[str, Any]) -> Brief:
    fields = {**row, "kept": row["kept"] and Kept(**row["kept"])}
    if row["target"] is not None:
        pixels, road, statements = row["target"]
        fields["target"] = Target(pixels.numpy(), road and frozenset(road), statements)
    return Brief(**fields)
