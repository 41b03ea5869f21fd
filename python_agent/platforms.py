"""What differs between Linux, Windows and macOS: names, folders, command lines and links.

Processes are in `engine/bridge/children.py`.
"""

import os
import platform
import shlex
import signal
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class System:
    """`{}` stands for a library's name, or for the architecture."""

    library: str
    program: str
    # Inside the folder into which Godot's own archive is unpacked.
    godot: str
    # The name of its folder in the user's data, and the variables that lead it to its settings.
    godot_data: str
    homes: tuple[str, ...]
    template: str
    link_options: tuple[str, ...]


@dataclass(frozen=True)
class Build:
    """A platform's name among Godot's downloads, Zig's targets and Python's wheels."""

    godot: str
    zig: str
    wheel: str


SYSTEMS = {
    "linux": System(
        library="lib{}.so",
        program="towerforge.{}",
        godot="usr/bin/godot",
        godot_data="godot",
        homes=("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"),
        template="linux_release.{}",
        link_options=("-fPIC", "-pthread", "-ldl", "-lm"),
    ),
    "windows": System(
        library="{}.dll",
        program="towerforge.exe",
        godot="godot.exe",
        godot_data="Godot",
        homes=("APPDATA", "LOCALAPPDATA"),
        template="windows_release_{}.exe",
        link_options=(),
    ),
    "macos": System(
        library="lib{}.dylib",
        program="towerforge",
        godot="Godot.app/Contents/MacOS/Godot",
        godot_data="Godot",
        homes=("HOME",),
        template="macos.zip",
        link_options=("-fPIC",),
    ),
}
BUILDS = {
    "linux.x86_64": Build("linux.x86_64", "x86_64-linux-gnu.2.28", "manylinux_2_28_x86_64"),
    "linux.arm64": Build("linux.arm64", "aarch64-linux-gnu.2.28", "manylinux_2_28_aarch64"),
    "windows.x86_64": Build("win64.exe", "x86_64-windows-gnu", "win_amd64"),
    "windows.arm64": Build("windows_arm64.exe", "aarch64-windows-gnu", "win_arm64"),
    "macos.x86_64": Build("macos.universal", "x86_64-macos.13.0", "macosx_13_0_x86_64"),
    "macos.arm64": Build("macos.universal", "aarch64-macos.13.0", "macosx_13_0_arm64"),
}


@dataclass(frozen=True)
class Platform:
    """A system and an architecture, by Godot's feature tags."""

    system: str
    architecture: str

    def __str__(self) -> str:
        return f"{self.system}.{self.architecture}"

    @property
    def names(self) -> System:
        """Other Unix systems name things as Linux does."""
        return SYSTEMS.get(self.system, SYSTEMS["linux"])

    @property
    def program(self) -> str:
        return self.names.program.format(self.architecture)

    @property
    def template(self) -> str:
        return self.names.template.format(self.architecture)

    def library(self, name: str) -> str:
        return self.names.library.format(name)


PLATFORMS = [Platform(*name.split(".")) for name in BUILDS]
_MACHINE = platform.machine().lower()
HOST = Platform(
    {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform),
    {"amd64": "x86_64", "aarch64": "arm64"}.get(_MACHINE, _MACHINE),
)
# Elsewhere there is always a desktop, and Godot draws on that.
USES_X = HOST.system not in ("windows", "macos")


def has_desktop() -> bool:
    return not USES_X or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def at_home_in(folder: Path | str) -> dict[str, str]:
    """The environment of a Godot that keeps its settings and logs there, away from the user's own."""
    return {**os.environ, **dict.fromkeys(HOST.names.homes, str(folder))}


if sys.platform == "win32":
    import _winapi

    import mslex

    # What Ctrl-C sends, and what asks a process to end.
    STOP_SIGNALS = (signal.SIGINT, signal.SIGBREAK)
    # Only with this flag does a temporary file open a second time.
    REOPENING = os.O_TEMPORARY

    def split_command(command: str) -> list[str]:
        return mslex.split(command, like_cmd=False)

    def join_command(words: Sequence[str]) -> str:
        return " ".join(map(mslex.quote, words))

    def link_folder(link: Path, folder: Path) -> None:
        """A junction, since a symbolic link needs an administrator."""
        _winapi.CreateJunction(str(folder), str(link))

    def is_root() -> bool:
        return False

else:
    STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
    REOPENING = 0

    def split_command(command: str) -> list[str]:
        return shlex.split(command)

    def join_command(words: Sequence[str]) -> str:
        return shlex.join(words)

    def link_folder(link: Path, folder: Path) -> None:
        link.symlink_to(folder)

    def is_root() -> bool:
        return os.geteuid() == 0
