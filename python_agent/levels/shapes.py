"""Many sets of cells, compared with another all at once."""

import numpy as np

from python_agent.levels.brief import Cells

BITS = 64


class Shapes:
    def __init__(self) -> None:
        # A column of bits for each shape; those past `_count` are room to grow.
        self._words = np.zeros((1, 16), np.uint64)
        self._count = 0

    def add(self, cells: Cells) -> None:
        column = self._column(cells)
        if self._count == self._words.shape[1]:
            self._words = np.pad(self._words, ((0, 0), (0, self._count)))
        self._words[:, self._count] = column
        self._count += 1

    def most_overlap(self, cells: Cells) -> float:
        """The largest intersection over union with any of them."""
        column = self._column(cells)[:, None]
        words = self._words[:, : self._count]
        shared, either = (
            np.bitwise_count(bits).sum(0, np.int32) for bits in (words & column, words | column)
        )
        return float((shared / either).max(initial=0))

    def _column(self, cells: Cells) -> np.ndarray:
        # Cells are numbered by diagonals, so that a small map needs few words.
        mask = sum(1 << (x + y) * (x + y + 1) // 2 + y for x, y in cells)
        if (more := -(-mask.bit_length() // BITS) - len(self._words)) > 0:
            self._words = np.pad(self._words, ((0, more), (0, 0)))
        return np.frombuffer(mask.to_bytes(len(self._words) * BITS // 8, "little"), "<u8")
