"""Bounded reads, and atomic writes: a reader sees the old file or the new one, never half."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from python_agent.errors import InputError
from python_agent.platforms import HOST

# Windows refuses to replace a file while a reader, or a virus scanner, has it open.
PAUSES_FOR_READERS = (0.01, 0.05, 0.2, 0.5, 1, 2) if HOST.system == "windows" else ()


def read_text(path: Path, max_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
        if len(content) > max_bytes:
            raise InputError(f"{path}: larger than the limit of {max_bytes // 1024} KB")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None


def json_fault(error: json.JSONDecodeError) -> str:
    """The line and the cause."""
    if not error.doc.strip():
        return "the file is empty"
    is_comment = error.doc.startswith(("//", "/*", "#"), error.pos)
    return f"line {error.lineno}: not JSON ({'JSON has no comments; remove it' if is_comment else error.msg})"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, with the same ending, that takes the place of `path` on success."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.stem}.{os.getpid()}{path.suffix}")
    try:
        yield scratch
        _replace(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def _replace(scratch: Path, path: Path) -> None:
    for pause in PAUSES_FOR_READERS:
        with suppress(PermissionError):
            scratch.replace(path)
            return
        time.sleep(pause)
    scratch.replace(path)


def write_atomically(path: Path, content: bytes | str, durable: bool = False) -> None:
    """A `durable` file is on the disk before it takes the old one's place, so it outlasts a power cut."""
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def read_json_lines(path: Path) -> list[dict[str, Any]]:
    """The whole lines of a log that may be missing, or cut short by a kill or a full disk."""
    rows = []
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError):
            rows.append(json.loads(line))
    return rows


def write_json(path: Path, value: object) -> None:
    write_atomically(path, json.dumps(value, indent=2, allow_nan=False) + "\n")
