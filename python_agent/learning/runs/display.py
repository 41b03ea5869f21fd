"""Progress on stderr: a live bar on a terminal, plain lines elsewhere."""

import logging
import time
from collections.abc import Mapping
from typing import Self

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from python_agent.learning.runs.folder import LOGGERS
from python_agent.stopwatch import Stopwatch

SECONDS_BETWEEN_LINES = 15


class Display(logging.Handler):
    """While entered, it also prints what the run logs."""

    def __init__(self, stopwatch: Stopwatch, is_quiet: bool = False) -> None:
        super().__init__(logging.INFO)
        self._stopwatch = stopwatch
        self._console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True, quiet=is_quiet)
        self._live = Live(console=self._console, auto_refresh=False, transient=True)
        self._last_line = time.monotonic()

    def __enter__(self) -> Self:
        for name in LOGGERS:
            logging.getLogger(name).addHandler(self)
        if self._console.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()
        for name in LOGGERS:
            logging.getLogger(name).removeHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        is_warning = record.levelno >= logging.WARNING
        self._console.print(
            "warning: " * is_warning + record.getMessage(), style="yellow" if is_warning else None
        )

    def update(self, stage: str, done: int, total: int, figures: Mapping[str, float]) -> None:
        heading = f"{stage} {done}/{total}"
        values = "  ".join(f"{name} {value:.3f}" for name, value in figures.items())
        speeds = "levels/s: " + "  ".join(
            f"{name} {speed:.0f}" for name, speed in self._stopwatch.speeds().items()
        )
        if self._console.is_terminal:
            row = Table.grid(padding=(0, 2))
            cells: list[RenderableType] = [
                Text(heading, "bold"),
                ProgressBar(total, done, width=30),
                Text(values),
            ]
            row.add_row(*cells)
            self._live.update(Group(row, Text(speeds, "dim")), refresh=True)
        elif time.monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self._console.print(" | ".join(filter(None, (heading, values, speeds))))
