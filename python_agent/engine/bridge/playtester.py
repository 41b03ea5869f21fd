"""Copies of a studio's own program, which plays one game for each line of JSON that it is sent."""

import json
import os
import shutil
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from queue import LifoQueue
from typing import Any, Self

from python_agent.engine.bridge.children import kill_group, start_child, stop_child
from python_agent.engine.bridge.wire import Message
from python_agent.errors import InputError, TowerforgeError
from python_agent.platforms import join_command, split_command

LONGEST_ANSWER = 1 << 20
STDERR_SHOWN = 2000


class PlaytesterError(TowerforgeError):
    """The program hung, died or broke the protocol. The message ends with its stderr."""


class Playtester:
    """A copy starts when a game finds none free. Leaving the `with` ends them, and all that they started."""

    def __init__(self, command: str, seconds: float, copies: int) -> None:
        try:
            words = split_command(command)
        except ValueError as error:
            raise InputError(f"--playtester {command}: {error}") from None
        if not words or not (program := shutil.which(words[0])):
            raise InputError(f"--playtester {command}: there is no such program, or it may not be run")
        self.command = command
        self._copies = [_Copy(program, words, seconds) for _ in range(copies)]
        self._free: LifoQueue[_Copy] = LifoQueue()
        for copy in self._copies:
            self._free.put(copy)
        self._ids = count(1)
        self._threads = ThreadPoolExecutor(copies, "playtester")
        self._failure: PlaytesterError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for copy in self._copies:
            copy.close(grace=0 if kind else 2)
        self._threads.shutdown()

    def play(self, level: Message, games: Sequence[tuple[float, int]]) -> list[Message]:
        """The checked answer for each skill and seed."""
        requests = [
            {"id": next(self._ids), "level": level, "skill": skill, "seed": seed} for skill, seed in games
        ]
        return list(self._threads.map(self._answer, requests))

    def _answer(self, request: Message) -> Message:
        copy = self._free.get()
        try:
            if self._failure is None:
                return copy.answer(request)
        except PlaytesterError as error:
            self._failure = self._failure or error
            for other in self._copies:
                other.kill()
        finally:
            self._free.put(copy)
        raise self._failure


class _Copy:
    def __init__(self, program: str, words: list[str], seconds: float) -> None:
        """`program` is the first word's file. Windows would not find `play.bat` by `play`."""
        self._program, self._words, self._seconds = program, words, seconds
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self._process: Any = None
        self._is_ended, self._is_late, self._starting = False, False, threading.Lock()

    def answer(self, request: Message) -> Message:
        with self._starting:
            if self._is_ended:
                raise PlaytesterError("the playtester was stopped")
            if self._process is None:
                self._process = start_child([self._program, *self._words[1:]], self._stderr, {}, piped=True)
                threading.Thread(target=self._outlive, daemon=True).start()
        deadline = threading.Timer(self._seconds, self._time_out)
        deadline.start()
        try:
            line = self._exchange(request)
        finally:
            deadline.cancel()
        if self._is_late:
            advice = "flush each line, or raise engine.playtester_timeout"
            problem = f"gave no answer to game {request['id']} within {self._seconds:g} s; {advice}"
        elif not line:
            stop_child(self._process, 1)
            problem = f"ended with status {self._process.returncode} before it answered game {request['id']}"
        elif not (problem := _problem(line, request)):
            return json.loads(line)
        self.kill()
        size = os.fstat(self._stderr.fileno()).st_size
        self._stderr.seek(max(size - STDERR_SHOWN, 0))
        said = self._stderr.read(STDERR_SHOWN).decode(errors="replace").strip()
        stderr = f"Its stderr ends:\n{said}" if said else "It wrote nothing to stderr."
        raise PlaytesterError(f"the playtester `{join_command(self._words)}` {problem}. {stderr}")

    def kill(self) -> None:
        with self._starting:
            if self._process is not None and not self._is_ended:
                kill_group(self._process)
            self._is_ended = True

    def close(self, grace: float) -> None:
        if self._process is not None and grace:
            with suppress(OSError):
                self._process.stdin.close()
            stop_child(self._process, grace)
        self.kill()
        if self._process is not None:
            self._process.wait()

    def _time_out(self) -> None:
        self._is_late = True
        self.kill()

    def _outlive(self) -> None:
        """What it started could otherwise hold its output open after it has died."""
        self._process.wait()
        self.kill()

    def _exchange(self, request: Message) -> bytes:
        # Windows reports a broken pipe as an invalid argument.
        with suppress(OSError):
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        while (line := self._process.stdout.readline(LONGEST_ANSWER)).isspace():
            continue
        return line


def _problem(line: bytes, request: Message) -> str:
    shown, level = line[:200].decode(errors="replace").strip(), request["level"]
    try:
        answer = json.loads(line)
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict):
        return f"printed {shown!r}, which is no JSON object on one line; send all else to stderr"
    if answer.get("id") != request["id"]:
        return f"answered out of order: game {request['id']} got {shown!r}"
    lost, pressure, waves = answer.get("lives_lost", []), answer.get("pressure"), len(level["waves"])
    if not _are_amounts(lost) or not 0 < len(lost) <= waves:
        return f"answered {shown!r}; lives_lost must have a number from 0 for each of up to {waves} waves"
    if len(lost) < waves and sum(lost) < level["lives"]:
        return f"answered {shown!r}, which ends with lives left before the last of {waves} waves"
    if pressure is not None and not (_are_amounts(pressure) and len(pressure) == len(lost)):
        return f"answered {shown!r}; pressure must have a number from 0 for each wave played"
    return ""


def _are_amounts(values: Any) -> bool:
    return isinstance(values, list) and all(type(one) in (int, float) and 0 <= one < 1e18 for one in values)
