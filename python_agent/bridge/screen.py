"""The display that drawing engines open: a private Xvfb, unless the user's own is preferred."""

import logging
import os
import secrets
import select
import struct
import subprocess
import tempfile
import threading
from collections.abc import Mapping

from python_agent.bridge.children import start_child, stop_child
from python_agent.errors import SetupError
from python_agent.install.display import find_xvfb, install_display
from python_agent.paths import IS_INSTALLED

START_SECONDS = 30
ANY_ADDRESS = 0xFFFF

log = logging.getLogger(__name__)


class Screen:
    def __init__(self, prefer_hardware: bool) -> None:
        self._uses_own = prefer_hardware and bool(
            os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        )
        self._warn = prefer_hardware and not self._uses_own
        self._lock = threading.Lock()
        self._server: subprocess.Popen[bytes] | None = None
        self._environment: dict[str, str] = {}

    def environment(self) -> dict[str, str]:
        """The variables that lead an engine to the display. Starts Xvfb, or starts it again."""
        with self._lock:
            if not self._uses_own and (self._server is None or self._server.poll() is not None):
                self._start()
            return self._environment

    def distrust(self, environment: Mapping[str, str]) -> None:
        """An engine hung on that display, which may itself be frozen, so the next one gets another."""
        with self._lock:
            if self._server is not None and environment is self._environment:
                stop_child(self._server, grace=0)

    def close(self) -> None:
        with self._lock:
            if self._server is not None:
                self._server.terminate()
                stop_child(self._server, grace=2)
                self._server = None
                self._authority.close()

    def _start(self) -> None:
        if self._warn:
            log.warning("render.use_headless_gpu is on, but there is no display; drawing in software")
            self._warn = False
        xvfb = install_display() if IS_INSTALLED else find_xvfb()
        self._authority = tempfile.NamedTemporaryFile(prefix="towerforge-xauth-", buffering=0)  # noqa: SIM115
        fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16))
        self._authority.write(
            struct.pack(">H", ANY_ADDRESS)
            + b"".join(struct.pack(">H", len(field)) + field for field in fields)
        )
        reading, writing = os.pipe()
        options = [
            "-screen",
            "0",
            "320x240x24",
            "-nolisten",
            "tcp",
            "-noreset",
            "-auth",
            self._authority.name,
        ]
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
        self._environment = {
            "DISPLAY": f":{number}",
            "XAUTHORITY": self._authority.name,
            "WAYLAND_DISPLAY": "",
        }
