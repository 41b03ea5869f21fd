"""What drawing without a screen needs: Xvfb, Mesa's OpenGL and the X libraries that Godot opens."""

import ctypes.util
import shutil
from pathlib import Path

from python_agent.engine.install.system import install_advice, install_packages
from python_agent.errors import SetupError

DISPLAY_PACKAGES = {
    "apt-get": "xvfb libgl1 libglx-mesa0 libgl1-mesa-dri libxcursor1 libxi6 libxinerama1 libxkbcommon0 "
    "libxrandr2",
    "dnf": "xorg-x11-server-Xvfb mesa-libGL mesa-dri-drivers libXcursor libXi libXinerama libxkbcommon "
    "libXrandr",
    "pacman": "xorg-server-xvfb mesa libxcursor libxi libxinerama libxkbcommon libxrandr",
}
COMPOSITOR_PACKAGES = {
    "apt-get": "weston libegl1 libegl-mesa0",
    "dnf": "weston mesa-libEGL",
    "pacman": "weston mesa",
}
_LIBRARIES = ("GL", "GLX_mesa", "Xcursor", "Xi", "Xinerama", "xkbcommon", "Xrandr")


def find_xvfb() -> Path:
    if found := shutil.which("Xvfb"):
        return Path(found)
    raise SetupError(f"Xvfb, on which Godot draws, was not found. {install_advice(DISPLAY_PACKAGES)}")


def install_display() -> Path:
    """`find_xvfb`, after installing it and the libraries if any is missing."""
    if not (shutil.which("Xvfb") and all(ctypes.util.find_library(name) for name in _LIBRARIES)):
        install_packages(DISPLAY_PACKAGES, "Xvfb and Mesa's OpenGL")
    return find_xvfb()


def find_compositor() -> Path:
    if found := shutil.which("weston"):
        return Path(found)
    raise SetupError(
        f"Weston, which reaches a GPU without a screen, was not found. {install_advice(COMPOSITOR_PACKAGES)}"
    )


def install_compositor() -> None:
    if not shutil.which("weston"):
        install_packages(COMPOSITOR_PACKAGES, "the Weston compositor")
