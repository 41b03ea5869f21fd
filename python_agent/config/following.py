"""Keeping rules as JSON for a Godot that stays open while they are edited."""

import logging
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from python_agent.config.rules_file import rules_json
from python_agent.errors import InputError
from python_agent.files import write_atomically

SECONDS = 1.0

log = logging.getLogger(__name__)


@contextmanager
def followed_as_json(rules: str) -> Iterator[Path]:
    """A temporary file, which is written again whenever the rules' file or one of its tables changes."""
    with tempfile.TemporaryDirectory() as folder:
        file, done = Path(folder, "rules.json"), threading.Event()
        write_atomically(file, rules_json(rules))
        follower = threading.Thread(target=_follow, args=(rules, file, done))
        follower.start()
        try:
            yield file
        finally:
            done.set()
            follower.join()


def _follow(rules: str, file: Path, done: threading.Event) -> None:
    problem = ""
    while not done.wait(SECONDS):
        try:
            content, problem = rules_json(rules).encode(), ""
        except InputError as error:
            if str(error) != problem:
                log.warning("%s\nGodot keeps the rules as they were.", error)
            problem = str(error)
        else:
            if content != file.read_bytes():
                write_atomically(file, content)
