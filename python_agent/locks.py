"""One writer at a time for an output folder, or for one range of its levels."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from python_agent.errors import InputError

LOCK = ".lock"
# Shards that start together each hold the folder's own lock for a moment.
SHARD_SECONDS = 5


def refuse_a_file(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file; choose a folder for --out")


@contextmanager
def claimed(folder: Path, numbers: range | None = None) -> Iterator[None]:
    """Make the folder and hold it; or only those `numbers`, so that others may write the rest."""
    refuse_a_file(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            whole = held.enter_context(
                FileLock(folder / LOCK, timeout=0 if numbers is None else SHARD_SECONDS)
            )
            for path in folder.glob(f"{LOCK}-*"):
                ends = re.fullmatch(r"\.lock-(\d+)-(\d+)", path.name)
                if ends and (
                    numbers is None or (int(ends[1]) < numbers.stop and numbers.start < int(ends[2]))
                ):
                    FileLock(path, timeout=0).acquire().lock.release()
            if numbers is not None:
                held.enter_context(FileLock(folder / f"{LOCK}-{numbers.start}-{numbers.stop}", timeout=0))
                whole.release()
        except Timeout:
            raise InputError(
                f"{folder}: another command is writing it; choose another --out folder"
            ) from None
        yield
