"""Finding a Godot that the project runs on, and installing one into the cache when there is none."""

import functools
import os
import re
import shutil
from pathlib import Path

from filelock import FileLock

from python_agent.engine.install import debian, release
from python_agent.engine.install.programs import announce, run_program
from python_agent.errors import SetupError
from python_agent.paths import cache_folder
from python_agent.platforms import HOST, SYSTEMS

# A range, because Debian's suite moves and many users have a Godot already.
OLDEST = (4, 4)
TOO_NEW = (5, 0)
_WANTED = f"Godot {OLDEST[0]}.{OLDEST[1]} or a later {OLDEST[0]}.x"
_IN_PREFIX = HOST.names.godot
_APPLICATIONS = [Path("/Applications", _IN_PREFIX)] if HOST.system == "macos" else []


def godot_prefix() -> Path:
    """Where `install_godot` puts Godot and, on Debian, the libraries that it needs."""
    return cache_folder() / "godot"


def godot_version(program: Path) -> str:
    """The version of a supported Godot. The program is asked once for each state of its file."""
    try:
        changed = program.stat().st_mtime_ns
    except OSError as error:
        raise SetupError(f"cannot run {program}: {error.strerror}") from None
    return _supported_version(program, changed)


def find_godot() -> Path:
    """The first supported Godot in `GODOT`, on `PATH`, among a Mac's applications or in the cache."""
    if chosen := os.environ.get("GODOT"):
        program = Path(shutil.which(chosen) or chosen).absolute()
        if program.suffix == ".app":
            program /= SYSTEMS["macos"].godot.partition("/")[2]
        try:
            godot_version(program)
        except SetupError as error:
            raise SetupError(f"GODOT={chosen}: {error}. Point GODOT at {_WANTED}, or unset it.") from None
        return program

    passed_over = []
    for name in map(str, ("godot4", "godot", *_APPLICATIONS, godot_prefix() / _IN_PREFIX)):
        if found := shutil.which(name):
            program = Path(found).absolute()
            try:
                godot_version(program)
            except SetupError as error:
                passed_over.append(f" ({error})")
            else:
                return program
    raise SetupError(
        f"{_WANTED} was not found{''.join(passed_over)}. "
        "Run `towerforge setup` to install it, or set GODOT to its program."
    )


def install_godot() -> Path:
    """`find_godot`, after installing into the cache if that finds nothing."""
    if os.environ.get("GODOT"):
        return find_godot()
    cache_folder().mkdir(parents=True, exist_ok=True)
    with FileLock(cache_folder() / "godot.lock"):
        try:
            return find_godot()
        except SetupError:
            _fill_prefix(godot_prefix())
    return find_godot()


def _fill_prefix(prefix: Path) -> None:
    unfinished = prefix.with_suffix(".partial")
    shutil.rmtree(unfinished, ignore_errors=True)
    try:
        if debian.is_debian():
            announce(f"unpacking Debian's Godot into {prefix} (a download of about 170 MB)")
            debian.unpack_packages(["godot"], unfinished, dependencies=True)
            debian.bind_program(unfinished / _IN_PREFIX, unfinished, prefix)
        else:
            announce(f"downloading Godot {release.VERSION} into {prefix}")
            release.download_release(unfinished / _IN_PREFIX)
        shutil.rmtree(prefix, ignore_errors=True)
        unfinished.rename(prefix)
    except SetupError as error:
        raise SetupError(f"{error}\nTry again, or install {_WANTED} yourself and set GODOT to it.") from None
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


@functools.cache
def _supported_version(program: Path, _changed: int) -> str:
    printed = run_program([program, "--version"], seconds=30)
    version = re.search(r"^(\d+)\.(\d+)\.\S+$", printed, re.MULTILINE)
    if version is None:
        raise SetupError(f"{program} does not print a Godot version")
    if not OLDEST <= (int(version[1]), int(version[2])) < TOO_NEW:
        raise SetupError(f"{program} is version {version[0]}")
    return version[0]
