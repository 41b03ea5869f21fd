"""The display that drawing engines open: a private Xvfb or, if a GPU is preferred, one that has it.

On Windows and macOS it is the desktop.
"""

import logging
import os
import secrets
import select
import struct
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

from python_agent.engine.bridge.children import start_child, stop_child
from python_agent.engine.install.display import find_compositor, find_xvfb, install_display
from python_agent.engine.install.drawing import is_software, renderer_on
from python_agent.errors import SetupError
from python_agent.paths import IS_INSTALLED
from python_agent.platforms import USES_X, has_desktop

START_SECONDS = 30
ANY_ADDRESS = 0xFFFF
GPU_DEVICES = Path("/dev/dri")

log = logging.getLogger(__name__)


class Screen:
    def __init__(self, prefer_hardware: bool, may_install: bool = IS_INSTALLED) -> None:
        self._may_install = may_install
        self._must_choose = prefer_hardware
        # None stands for the user's own display.
        self._start: Callable[[], None] | None = self._start_xvfb if USES_X else None
        self._lock = threading.Lock()
        self._server: subprocess.Popen[bytes] | None = None
        self._files = ExitStack()
        self._environment: dict[str, str] = {}

    def environment(self) -> dict[str, str]:
        """The variables that lead an engine to the display. Starts its server, or starts it again."""
        with self._lock:
            if self._must_choose:
                try:
                    self.find_hardware()
                except SetupError as error:
                    log.warning(
                        "render.use_headless_gpu is on, but there is no display with a GPU, so frames are "
                        "drawn in software: %s",
                        error,
                    )
                self._must_choose = False
            if self._start is not None and (self._server is None or self._server.poll() is not None):
                self._stop()
                self._start()
            return self._environment

    def find_hardware(self) -> str:
        """Choose the first display on which Godot draws with a GPU, and describe it; or say why none does.

        Failing that, the user's own display still serves if it can draw at all.
        """
        own = "there is no X or Wayland display"
        if has_desktop():
            try:
                renderer = renderer_on({})
            except SetupError as error:
                own = f"on your display, {error}"
            else:
                self._start, own = None, f"your display has {renderer}"
                if not is_software(renderer):
                    return f"{renderer} on your display"
        if not USES_X:
            raise SetupError(own)
        try:
            if not any(GPU_DEVICES.glob("renderD*")):
                raise SetupError(f"{GPU_DEVICES} has no GPU for a headless compositor")
            self._start_compositor()
            if is_software(renderer := renderer_on(self._environment)):
                raise SetupError(f"a headless compositor has {renderer}; install the GPU's EGL driver")
        except SetupError as error:
            self._stop()
            raise SetupError(f"{own}, and {error}") from None
        self._start = self._start_compositor
        return f"{renderer} on a headless compositor"

    def distrust(self, environment: Mapping[str, str]) -> None:
        """An engine hung on that display, which may itself be frozen, so the next one gets another."""
        with self._lock:
            if self._server is not None and environment is self._environment:
                stop_child(self._server, grace=0)

    def close(self) -> None:
        with self._lock:
            self._stop()

    def _stop(self) -> None:
        if self._server is not None:
            self._server.terminate()
            stop_child(self._server, grace=2)
        self._server, self._environment = None, {}
        self._files.close()

    def _start_compositor(self) -> None:
        """Weston with no output but EGL's. Godot turns to Wayland when it finds no X display."""
        weston = find_compositor()
        folder = Path(self._files.enter_context(tempfile.TemporaryDirectory(prefix="towerforge-wayland-")))
        options = ["--backend=headless-backend.so", "--use-gl", "--shell=kiosk-shell.so", "--no-config"]
        private = {"XDG_RUNTIME_DIR": str(folder), "DISPLAY": ""}
        with (folder / "log").open("wb") as output:
            self._server = start_child(
                [str(weston), *options, "--idle-time=0", "--socket=screen"], output, private
            )
        deadline = time.monotonic() + START_SECONDS
        while not (folder / "screen").exists():
            if self._server.poll() is not None or time.monotonic() > deadline:
                raise SetupError(
                    f"Weston did not start: {(folder / 'log').read_text(errors='replace')[-500:]}"
                )
            time.sleep(0.02)
        self._environment = {**private, "WAYLAND_DISPLAY": "screen"}

    def _start_xvfb(self) -> None:
        xvfb = install_display() if self._may_install else find_xvfb()
        authority = tempfile.NamedTemporaryFile(prefix="towerforge-xauth-", buffering=0)  # noqa: SIM115
        self._files.enter_context(authority)
        fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16))
        authority.write(
            struct.pack(">H", ANY_ADDRESS)
            + b"".join(struct.pack(">H", len(field)) + field for field in fields)
        )
        reading, writing = os.pipe()
        options = ["-screen", "0", "320x240x24", "-nolisten", "tcp", "-noreset", "-auth", authority.name]
        with tempfile.TemporaryFile() as output, os.fdopen(reading) as announcement:
            self._server = start_child(
                [str(xvfb), "-displayfd", str(writing), *options], output, {}, [writing]
            )
            os.close(writing)
            ready, _, _ = select.select([announcement], [], [], START_SECONDS)
            number = announcement.readline().strip() if ready else ""
            if not number:
                stop_child(self._server, grace=0)
                output.seek(0)
                raise SetupError(f"Xvfb did not start: {output.read().decode(errors='replace')[-500:]}")
        self._environment = {"DISPLAY": f":{number}", "XAUTHORITY": authority.name, "WAYLAND_DISPLAY": ""}
