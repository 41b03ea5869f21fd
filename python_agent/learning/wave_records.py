"""What the addon recorded as a level's waves were written, as an episode."""

import base64
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from python_agent.engine.bridge.wire import Message
from python_agent.learning.episode import Episode


class Step(IntEnum):
    """As the addon's `wave_writer.gd` numbers them."""

    GOLD = 0
    PLAN = 1
    SIZE = 2
    REVIEW = 3


@dataclass(frozen=True)
class WaveRecord:
    episode: Episode
    # These have a figure for each step.
    kinds: np.ndarray
    waves: np.ndarray
    played: np.ndarray
    # The amount that gives the size which that step's wave had in the end.
    final_amounts: np.ndarray

    @classmethod
    def of(cls, record: Message, inputs: Message) -> "WaveRecord":
        def table(name: str, *shape: int) -> np.ndarray:
            return np.frombuffer(base64.b64decode(record[name]), "<f4").reshape(-1, *shape).copy()

        column = dict(zip(inputs["columns"], table("steps", len(inputs["columns"])).T, strict=True))
        steps = {
            "state": table("states", inputs["state_size"]),
            "options": table("options", inputs["options"], inputs["option_size"]),
            "action_mask": (np.arange(inputs["options"]) < column["choices"][:, None]).astype(np.uint8),
            "amount": column["amount"],
        }
        episode = Episode({}, steps, column["option"].astype(int), column["log_prob"], column["value"])
        waves = column["wave"].astype(int)
        final = np.array(record["sizes"], np.float32)[waves] - column["guess"]
        return cls(episode, column["step"].astype(int), waves, column["played"], final)

    @property
    def sizes_a_wave(self) -> np.ndarray:
        return (self.kinds >= Step.SIZE) & (self.episode.actions == 0)

    def as_a_lesson(self) -> Episode:
        """The script's choices, each size as it stood after all its halving."""
        amounts = np.where(self.sizes_a_wave, self.final_amounts.clip(-2, 2), 0).astype(np.float32)
        return Episode({}, self.episode.steps | {"amount": amounts}, self.episode.actions)
