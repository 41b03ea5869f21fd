"""Godot as its makers publish it, checked against the checksum published beside it."""

import hashlib
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from python_agent.engine.install.download import download
from python_agent.errors import SetupError
from python_agent.platforms import BUILDS, HOST

VERSION = "4.6.3-stable"
ADDRESS = f"https://github.com/godotengine/godot/releases/download/{VERSION}"
TEMPLATE = HOST.template


def program_name() -> str:
    if str(HOST) not in BUILDS:
        raise SetupError(f"Godot is downloaded only for {', '.join(BUILDS)}, and this is {HOST}")
    return f"Godot_v{VERSION}_{BUILDS[str(HOST)].godot}"


def download_release(program: Path) -> None:
    """Write the editor binary to `program`. On macOS that lies in Godot.app, which is signed as a whole."""
    with _archive(f"{program_name()}.zip") as files:
        if HOST.system == "macos":
            files.extractall(program.parents[3])
            program.chmod(0o755)
        else:
            write_program(program, files.read(program_name()))


def download_template(program: Path) -> None:
    """Write this platform's release export template to `program`."""
    with _archive(f"Godot_v{VERSION}_export_templates.tpz") as files:
        write_program(program, files.read(f"templates/{TEMPLATE}"))


def write_program(program: Path, content: bytes) -> None:
    program.parent.mkdir(parents=True, exist_ok=True)
    program.write_bytes(content)
    program.chmod(0o755)


@contextmanager
def _archive(name: str) -> Iterator[zipfile.ZipFile]:
    """It is not opened unless the checksum holds."""
    expected = _published_checksum(name)
    with tempfile.TemporaryFile() as archive:
        download(f"{ADDRESS}/{name}", archive)
        if hashlib.file_digest(archive, "sha512").hexdigest() != expected:
            raise SetupError(f"{ADDRESS}/{name} does not match its published checksum")
        with zipfile.ZipFile(archive) as files:
            yield files


def _published_checksum(name: str) -> str:
    with tempfile.TemporaryFile() as listing:
        download(f"{ADDRESS}/SHA512-SUMS.txt", listing)
        for line in listing.read().decode(errors="replace").splitlines():
            if line.split()[1:] == [name]:
                return line.split()[0].lower()
    raise SetupError(f"{ADDRESS}/SHA512-SUMS.txt has no checksum for {name}")
