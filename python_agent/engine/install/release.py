"""Godot as its makers publish it, checked against the checksum published beside it."""

import hashlib
import platform
import tempfile
import zipfile
from pathlib import Path

from python_agent.engine.install.download import download
from python_agent.errors import SetupError

VERSION = "4.6.3-stable"
ADDRESS = f"https://github.com/godotengine/godot/releases/download/{VERSION}"
TEMPLATE = "linux_release.x86_64"
_BUILDS = {("Linux", "x86_64"): "linux.x86_64", ("Linux", "aarch64"): "linux.arm64"}


def program_name() -> str:
    machine = (platform.system(), platform.machine())
    if machine not in _BUILDS:
        raise SetupError(f"Godot is downloaded only for 64-bit Linux, and this is {' '.join(machine)}")
    return f"Godot_v{VERSION}_{_BUILDS[machine]}"


def download_release(program: Path) -> None:
    """Write the editor binary to `program`."""
    _extract(f"{program_name()}.zip", program_name(), program)


def download_template(program: Path) -> None:
    """Write the Linux release export template to `program`."""
    _extract(f"Godot_v{VERSION}_export_templates.tpz", f"templates/{TEMPLATE}", program)


def _extract(name: str, member: str, program: Path) -> None:
    """Nothing is written unless the checksum holds."""
    expected = _published_checksum(name)
    with tempfile.TemporaryFile() as archive:
        download(f"{ADDRESS}/{name}", archive)
        if hashlib.file_digest(archive, "sha512").hexdigest() != expected:
            raise SetupError(f"{ADDRESS}/{name} does not match its published checksum")
        program.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(archive) as files:
            program.write_bytes(files.read(member))
    program.chmod(0o755)


def _published_checksum(name: str) -> str:
    with tempfile.TemporaryFile() as listing:
        download(f"{ADDRESS}/SHA512-SUMS.txt", listing)
        for line in listing.read().decode(errors="replace").splitlines():
            if line.split()[1:] == [name]:
                return line.split()[0].lower()
    raise SetupError(f"{ADDRESS}/SHA512-SUMS.txt has no checksum for {name}")
