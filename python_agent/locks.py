"""One writer at a time for an output folder, or for one range of its levels."""

import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from python_agent.errors import InputError
from python_agent.paths import cache_folder

LOCK = ".lock"
# Shards that start together each hold the folder's own lock for a moment.
SHARD_SECONDS = 5
SHARED_LOCKS = 256


def refuse_a_file(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file; choose a folder for --out")


def refuse_taken(paths: Iterable[Path], force: bool, kind: str = "folder") -> None:
    if not force and (taken := next((path for path in paths if path.exists()), None)):
        raise InputError(f"{taken} exists; choose another --out {kind}, or add --force to replace it")


def in_turn(path: Path) -> AbstractContextManager[object]:
    """Waits for whoever else writes `path`. For short work in a folder that is to hold no lock of ours."""
    return _lock_in_cache(str(_number_of(path) % SHARED_LOCKS))


@contextmanager
def claimed_file(path: Path) -> Iterator[None]:
    try:
        held = _lock_in_cache(f"file-{_number_of(path)}").acquire(timeout=0)
    except Timeout:
        raise InputError(f"{path}: another command is writing it; choose another --out file") from None
    with held:
        yield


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


def _number_of(path: Path) -> int:
    return zlib.crc32(os.fsencode(path.resolve()))


def _lock_in_cache(name: str) -> BaseFileLock:
    (folder := cache_folder() / "locks").mkdir(parents=True, exist_ok=True)
    return FileLock(folder / name)
