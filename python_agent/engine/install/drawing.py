"""Proof that Godot can draw here. Installed libraries do not show it: a driver can still fail to load."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from python_agent.engine.install.godot import find_godot
from python_agent.engine.install.programs import run_program
from python_agent.errors import SetupError
from python_agent.platforms import at_home_in

_PROBE = Path(__file__).with_name("draw_probe.gd")
DRAWING_OPTIONS = ["--rendering-driver", "opengl3", "--audio-driver", "Dummy", "--resolution", "64x64"]
_SOFTWARE = re.compile("llvmpipe|softpipe|swrast|swiftshader|basic render|software", re.IGNORECASE)


def renderer_on(display: Mapping[str, str]) -> str:
    """Have Godot draw where these variables lead, check the pixels, and return the renderer's name."""
    godot = find_godot()
    with tempfile.TemporaryDirectory() as empty:
        answer = Path(empty, "renderer")
        env = {**at_home_in(empty), **display, "TOWERFORGE_ANSWER": str(answer)}
        try:
            printed = run_program(
                [godot, *DRAWING_OPTIONS, "--script", _PROBE], seconds=60, env=env, cwd=Path(empty)
            )
        except SetupError as error:
            printed = str(error)
        if answer.exists():
            return answer.read_text("utf-8")
    reason = re.search(r"^ERROR: (.+?)\.?$", printed, re.MULTILINE)
    raise SetupError("Godot cannot draw with OpenGL" + (f" ({reason[1]})" if reason else ""))


def is_software(renderer: str) -> bool:
    return bool(_SOFTWARE.search(renderer))
