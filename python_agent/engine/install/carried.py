"""Godot, Xvfb and Mesa in one folder with their own C library, so that they run on any Linux without root.

A bundle's launcher runs this module on that folder, once it is where it will stay.
"""

import shlex
import sys
from pathlib import Path

from python_agent.engine.install import debian
from python_agent.engine.install.display import DISPLAY_PACKAGES

# Xvfb asks Mesa's EGL which kinds of framebuffer there are.
PACKAGES = ["godot", *DISPLAY_PACKAGES["apt-get"].split(), "libegl1", "libegl-mesa0"]
PROGRAMS = ("godot", "Xvfb", "xkbcomp")
# Xvfb runs xkbcomp from the folder that was compiled into it. With none, it searches PATH.
XKBCOMP_FOLDER = b"\0/usr/bin\0"


def gather(folder: Path) -> None:
    debian.unpack_packages(PACKAGES, folder, dependencies=True)
    debian.drop_run_paths(folder, "lib*.so.*")
    xvfb = folder / "usr/bin/Xvfb"
    xvfb.write_bytes(xvfb.read_bytes().replace(XKBCOMP_FOLDER, bytes(len(XKBCOMP_FOLDER))))


def settle(folder: Path) -> Path:
    """Bind the programs to this place. Returns the folder to put on PATH."""
    commands = folder / "commands"
    commands.mkdir(exist_ok=True)
    for name in PROGRAMS:
        debian.bind_program(folder / "usr/bin" / name, folder, folder)
        (commands / name).unlink(missing_ok=True)
    for name in ("godot", "xkbcomp"):
        (commands / name).symlink_to(Path("../usr/bin", name))
    drivers, vendors = next(folder.glob("usr/lib/*/dri")), folder / "usr/share/glvnd/egl_vendor.d"
    xvfb = ["env", f"LIBGL_DRIVERS_PATH={drivers}", f"__EGL_VENDOR_LIBRARY_DIRS={vendors}"]
    xvfb += [str(folder / "usr/bin/Xvfb"), "-xkbdir", str(folder / "usr/share/X11/xkb")]
    (commands / "Xvfb").write_text(f'#!/bin/sh\nexec {shlex.join(xvfb)} "$@"\n')
    (commands / "Xvfb").chmod(0o755)
    return commands


if __name__ == "__main__":
    settle(Path(sys.argv[1]).resolve())
