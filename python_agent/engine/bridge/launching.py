"""Starts a Godot process that will connect back. It imports little, so that a command can do this first."""

import secrets
import socket
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import IO

from python_agent.engine.bridge.children import followed_log, start_child, stop_child
from python_agent.engine.install.game import playing_project
from python_agent.engine.install.godot import find_godot

HEADLESS = ("--headless",)


@dataclass(frozen=True)
class Launch:
    process: subprocess.Popen[bytes]
    listener: socket.socket
    token: str
    output: IO[str]


_early: list[Launch] = []


def launch(options: Sequence[str], environment: Mapping[str, str]) -> Launch:
    project, token = playing_project(), secrets.token_hex(16)
    command = [str(find_godot()), *options, "--path", str(project), "-s", "res://bridge/serve.gd"]
    log, output = followed_log()
    with log, ExitStack() as opened:
        opened.enter_context(output)
        listener = opened.enter_context(socket.create_server(("127.0.0.1", 0)))
        address = {"TOWERFORGE_TOKEN": token, "TOWERFORGE_PORT": str(listener.getsockname()[1])}
        process = start_child(command, log, {**environment, **address})
        opened.pop_all()
    return Launch(process, listener, token, output)


def launch_headless() -> Launch:
    try:
        return _early.pop()
    except IndexError:
        return launch(HEADLESS, {})


@contextmanager
def head_start(servant: str) -> Iterator[None]:
    """The first headless engine boots, and compiles this servant, while Python loads its libraries."""
    _early.append(launch(HEADLESS, {"TOWERFORGE_SERVANT": servant}))
    try:
        yield
    finally:
        while _early:
            unused = _early.pop()
            stop_child(unused.process, 0)
            unused.listener.close()
            unused.output.close()
