"""Files that reach their folder all together, or not at all."""

import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from python_agent.errors import Stopped
from python_agent.files import replacing


@contextmanager
def stage_in(folder: Path) -> Iterator[Path]:
    """A scratch folder to fill, and then to give to `delivering`."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as stage:
            yield Path(stage)
    except KeyboardInterrupt:
        raise Stopped("nothing was written") from None


@contextmanager
def delivering(stage: Path) -> Iterator[None]:
    """Move its files into the folder. Ctrl-C is too late for this and for the body, which must be short."""
    is_main = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGINT, signal.SIG_IGN) if is_main else None
    try:
        for file in sorted(filter(Path.is_file, stage.rglob("*"))):
            with replacing(stage.parent / file.relative_to(stage)) as incoming:
                file.rename(incoming)
        yield
    finally:
        if is_main:
            signal.signal(signal.SIGINT, before)
