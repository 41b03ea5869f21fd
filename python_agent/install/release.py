"""Godot as its makers publish it, checked against the checksum published beside it."""

import hashlib
import platform
import tempfile
import zipfile
from pathlib import Path

from python_agent.errors import SetupError
from python_agent.install.download import download

VERSION = "4.6.3-stable"
ADDRESS = f"https://github.com/godotengine/godot/releases/download/{VERSION}"
_BUILDS = {("Linux", "x86_64"): "linux.x86_64", ("Linux", "aarch64"): "linux.arm64"}


def program_name() -> str:
    machine = (platform.system(), platform.machine())
    if machine not in _BUILDS:
        raise SetupError(f"Godot is downloaded only for 64-bit Linux, and this is {' '.join(machine)}")
    return f"Godot_v{VERSION}_{_BUILDS[machine]}"


def download_release(program: Path) -> None:
    """Write the editor binary to `program`. Nothing is written unless the checksum holds."""
    name = program_name()
    expected = _published_checksum(f"{name}.zip")
    with tempfile.TemporaryFile() as archive:
        download(f"{ADDRESS}/{name}.zip", archive)
        if hashlib.file_digest(archive, "sha512").hexdigest() != expected:
            raise SetupError(f"{ADDRESS}/{name}.zip does not match its published checksum")
        program.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(archive) as files:
            program.write_bytes(files.read(name))
    program.chmod(0o755)


def _published_checksum(name: str) -> str:
    with tempfile.TemporaryFile() as listing:
        download(f"{ADDRESS}/SHA512-SUMS.txt", listing)
        for line in listing.read().decode(errors="replace").splitlines():
            if line.split()[1:] == [name]:
                return line.split()[0].lower()
    raise SetupError(f"{ADDRESS}/SHA512-SUMS.txt has no checksum for {name}")
