"""One Godot process that answers requests, and is started again when it dies or hangs."""

import socket
import subprocess
import time
from collections.abc import Callable, Mapping
from typing import IO

import numpy as np

from python_agent.engine.bridge import wire
from python_agent.engine.bridge.children import stop_child
from python_agent.engine.bridge.launching import launch, launch_headless
from python_agent.engine.bridge.screen import Screen
from python_agent.engine.bridge.wire import Message
from python_agent.engine.install.drawing import DRAWING_OPTIONS
from python_agent.errors import EngineError, InputError

ATTEMPTS = 3
# Starting may take this long, however short the deadline for a request is.
START_SECONDS = 20
GRACE_SECONDS = 2
# The core prints this each second, so a long game on a slow machine is not taken for a hung engine.
AT_WORK = "still playing\n"

# It is told the kind and the words of each failure.
OnFailure = Callable[[str, str], None]


class Engine:
    """Starts at its first request. With a `screen` it can draw; without one it is headless."""

    def __init__(
        self, configuration: Message, timeout: float, on_failure: OnFailure, screen: Screen | None = None
    ) -> None:
        self._on_failure = on_failure
        self._display: Mapping[str, str] = {}
        self.restarts = 0
        self.process: subprocess.Popen[bytes] | None = None
        self._configuration = configuration
        self._timeout = timeout
        self._screen = screen
        self._connection: socket.socket | None = None
        self._output: IO[str] | None = None
        self._printed = ""

    def ask(self, request: Message, anew: Callable[[], Message] | None = None) -> Message:
        """The reply to `request`. A new process is sent `anew()` instead, where state was lost."""
        for attempt in range(1, ATTEMPTS + 1):
            try:
                if self.process is None:
                    self._start()
                    request = anew() if anew else request
                return self._exchange(request, self._timeout)
            except InputError:
                raise
            except (EngineError, OSError) as error:
                failure = f"Godot failed at '{request['op']}': {error}\n{self._new_output()[-1500:]}".strip()
                is_hung = isinstance(error, TimeoutError)
                kind = "engine_hung" if is_hung else getattr(error, "kind", "engine_died")
                self.close(grace=0)
                if self._screen is not None and kind == "engine_hung":
                    self._screen.distrust(self._display)
                if attempt < ATTEMPTS:
                    self.restarts += 1
                    self._on_failure(kind, f"starting Godot again. {failure}")
            except BaseException:
                # After Ctrl-C a reply may still be on its way, and would answer the wrong request.
                self.close(grace=0)
                raise
        raise EngineError(
            f"{failure}\nIt failed {ATTEMPTS} times; `towerforge doctor` checks the set-up.", kind
        )

    def close(self, grace: float = GRACE_SECONDS) -> None:
        for handle in (self._connection, self._output):
            if handle is not None:
                handle.close()
        if self.process is not None:
            stop_child(self.process, grace)
        self.process = self._connection = self._output = None

    def _start(self) -> None:
        if self._screen is None:
            launched = launch_headless()
        else:
            self._display = self._screen.environment()
            launched = launch(DRAWING_OPTIONS, self._display)
        self.process, self._output, self._printed = launched.process, launched.output, ""
        with launched.listener as listener:
            deadline = time.monotonic() + max(START_SECONDS, self._timeout)
            self._connection = _accept(listener, self.process, deadline)
        self._connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        hello = wire.receive(self._connection, deadline)
        if hello.get("token") != launched.token:
            raise EngineError("something other than the engine connected")
        if hello.get("protocol") != wire.PROTOCOL:
            raise EngineError(f"the game speaks protocol {hello.get('protocol')}, not {wire.PROTOCOL}")
        try:
            self._exchange({"op": "configure", **self._configuration}, max(START_SECONDS, self._timeout))
        except InputError:
            self.close()
            raise

    def _exchange(self, request: Message, timeout: float) -> Message:
        assert self._connection is not None
        wire.send(self._connection, request, time.monotonic() + timeout)
        while not wire.is_arriving(self._connection, timeout):
            printed = self._new_output(with_progress=True)
            if AT_WORK not in printed or "SCRIPT ERROR" in printed:
                self._printed = printed
                raise TimeoutError("timed out")
        reply = wire.receive(self._connection, time.monotonic() + timeout)
        # GDScript carries on after an error, with a default value in place of the result.
        output = self._new_output()
        if "SCRIPT ERROR" in output or "failure" in reply:
            raise EngineError(f"{reply.get('failure', 'a script error')}\n{output[:1500]}", "script_error")
        if "problem" in reply:
            raise InputError(reply["problem"])
        # A renderer that has lost its display or its memory goes on answering, with nothing drawn.
        if "frames" in reply and any(map(_is_blank, reply["frames"])):
            raise EngineError("it drew a blank frame", "blank_frame")
        return reply

    def _new_output(self, with_progress: bool = False) -> str:
        if self._output is None:
            return ""
        fresh, self._printed = self._printed + self._output.read(), ""
        return fresh.replace(AT_WORK, AT_WORK * with_progress)


def _is_blank(frame: np.ndarray) -> bool:
    """Whether every pixel is like the next."""
    colours = frame.tobytes()
    return colours[3:] == colours[:-3]


def _accept(listener: socket.socket, process: subprocess.Popen[bytes], deadline: float) -> socket.socket:
    listener.settimeout(0.1)
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return listener.accept()[0]
        except TimeoutError:
            continue
    raise EngineError("it did not connect", "engine_hung" if process.poll() is None else "engine_died")
