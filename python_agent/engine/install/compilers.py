"""Which C compiler builds for a platform. Zig comes as a Python package, and builds for all of them."""

import importlib.util
import os
import shutil
from pathlib import Path

from python_agent.engine.install.cached_packages import cached_packages
from python_agent.errors import SetupError
from python_agent.platforms import BUILDS, HOST, USES_X, Platform, split_command

ZIG = "ziglang==0.15.2"


def install_compiler() -> list[str]:
    """The words that start a compiler for this machine: `CC`, else Linux's own `cc`, else Zig.

    The `cc` of macOS may be only an offer to install Xcode.
    """
    if chosen := os.environ.get("CC"):
        return split_command(chosen)
    return ["cc"] if USES_X and shutil.which("cc") else cross_compiler(HOST)


def cross_compiler(target: Platform) -> list[str]:
    if str(target) not in BUILDS:
        raise SetupError(f"No C compiler was found for {target}. Install one, and name it in CC.")
    return [str(_zig_folder() / "zig"), "cc", "-target", BUILDS[str(target)].zig, "-s"]


def _zig_folder() -> Path:
    """The light installation leaves it out on Linux, where few need its 380 MB."""
    spec = importlib.util.find_spec("ziglang")
    return Path(spec.origin).parent if spec and spec.origin else cached_packages([ZIG]) / "ziglang"
