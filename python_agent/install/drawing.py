"""Proof that Godot can draw here. Installed libraries do not show it: a driver can still fail to load."""

import os
import re
import select
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from python_agent.errors import SetupError
from python_agent.install.display import DISPLAY_PACKAGES, find_xvfb
from python_agent.install.godot import find_godot
from python_agent.install.programs import run_program
from python_agent.install.system import install_advice

_PROBE = Path(__file__).with_name("draw_probe.gd")
_OPTIONS = ["--rendering-driver", "opengl3", "--audio-driver", "Dummy", "--resolution", "64x64"]
_SOFTWARE = re.compile("llvmpipe|softpipe|swrast|swiftshader|software", re.IGNORECASE)


def renderer_name() -> str:
    """The renderer of a private Xvfb."""
    with _display() as display:
        try:
            return renderer_on({"DISPLAY": display, "WAYLAND_DISPLAY": ""})
        except SetupError as error:
            raise SetupError(f"{error}. {install_advice(DISPLAY_PACKAGES)}") from None


def renderer_on(display: Mapping[str, str]) -> str:
    """Have Godot draw where these variables lead, check the pixels, and return the renderer's name."""
    godot = find_godot()
    with tempfile.TemporaryDirectory() as empty:
        answer = Path(empty, "renderer")
        env = {**os.environ, **display, "XDG_DATA_HOME": empty, "TOWERFORGE_ANSWER": str(answer)}
        try:
            printed = run_program(
                [godot, *_OPTIONS, "--script", _PROBE], seconds=60, env=env, cwd=Path(empty)
            )
        except SetupError as error:
            printed = str(error)
        if answer.exists():
            return answer.read_text()
    reason = re.search(r"^ERROR: (.+?)\.?$", printed, re.MULTILINE)
    raise SetupError("Godot cannot draw with OpenGL" + (f" ({reason[1]})" if reason else ""))


def is_software(renderer: str) -> bool:
    return bool(_SOFTWARE.search(renderer))


@contextmanager
def _display() -> Iterator[str]:
    command = [str(find_xvfb()), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "64x64x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        assert xvfb.stdout is not None
        try:
            ready = select.select([xvfb.stdout], [], [], 30)[0]
            number = xvfb.stdout.readline().strip() if ready else ""
            if not number:
                raise SetupError("Xvfb does not start. Run `Xvfb -displayfd 1` to see why.")
            yield f":{number}"
        finally:
            xvfb.terminate()
