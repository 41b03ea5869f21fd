"""An earlier program's actions, for a designer to follow wherever they are still legal."""

from collections import deque
from collections.abc import Iterable
from enum import IntEnum

import numpy as np

DONE = 0
# In a plan, the place of one statement that the designer chooses.
HOLE = -1


class Section(IntEnum):
    """As Godot's builder numbers them; a state begins with a 1 in its section's place."""

    THEME = 0
    ROAD_START = 1
    ROAD = 2
    SLOTS = 3
    SCENERY = 4
    GOLD = 5
    LIVES = 6
    WAVES = 7
    STRENGTH = 8
    FINISHED = 9


# The sections that `DONE` closes.
OPEN_ENDED = (Section.ROAD, Section.SLOTS, Section.SCENERY, Section.WAVES)


def sections_of(states: np.ndarray) -> np.ndarray:
    """The section of each state. A road's start counts as `ROAD`, so that sections never go back."""
    sections = states[:, : len(Section)].argmax(1)
    return np.where(sections == Section.ROAD_START, Section.ROAD, sections)


class Plan:
    """Where its (section, action) steps run out or leave a gap, the designer writes as it would."""

    def __init__(self, steps: Iterable[tuple[int, int]]) -> None:
        self._steps = deque(steps)

    def steer(self, section: int, mask: np.ndarray, probabilities: np.ndarray) -> None:
        """Change one row of `probabilities` so that the plan's next step is drawn."""
        while self._steps and self._steps[0][0] <= section:
            planned_section, action = self._steps[0]
            if planned_section == section and action == DONE and not mask[DONE]:
                return
            self._steps.popleft()
            if planned_section < section:
                continue
            if action == HOLE and probabilities[DONE + 1 :].any():
                probabilities[DONE] = 0
                return
            if action != HOLE and mask[action]:
                probabilities[:] = 0
                probabilities[action] = 1
                return
