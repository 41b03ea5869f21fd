"""Packages of the running system: installed where that is allowed, else named in a command to run."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping

from python_agent.engine.install.programs import announce, run_program
from python_agent.errors import SetupError
from python_agent.locks import in_turn
from python_agent.paths import cache_folder
from python_agent.platforms import is_root

# For each package tool, the space-separated names of the packages that meet one need.
Packages = Mapping[str, str]

_INSTALL = {
    "apt-get": "install --yes --no-install-recommends",
    "dnf": "install --assumeyes",
    "pacman": "--sync --needed --noconfirm",
}


def install_advice(packages: Packages) -> str:
    """A sentence with the exact command for this system."""
    commands = _commands(packages)
    if not commands:
        return f"Install your system's equivalents of these Debian packages: {packages['apt-get']}"
    sudo = "" if is_root() else "sudo "
    return "Run: " + " && ".join(sudo + shlex.join(command) for command in commands)


def install_packages(packages: Packages, purpose: str) -> None:
    """Install as root or by password-less sudo. Never prompts: otherwise the error gives the command."""
    commands = _commands(packages)
    as_root = _root_prefix()
    if not commands or as_root is None:
        raise SetupError(f"{purpose} must be installed. {install_advice(packages)}")
    announce(f"installing {purpose}")
    try:
        # A package tool fails if another is at work.
        with in_turn(cache_folder()):
            for command in commands:
                unattended = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
                run_program([*as_root, *command], seconds=1800, env=unattended)
    except SetupError as error:
        raise SetupError(f"{error}\n{purpose} must be installed. {install_advice(packages)}") from None


def _commands(packages: Packages) -> list[list[str]]:
    for tool, options in _INSTALL.items():
        if shutil.which(tool):
            install = [tool, *options.split(), *packages[tool].split()]
            return [[tool, "update"], install] if tool == "apt-get" else [install]
    return []


def _root_prefix() -> list[str] | None:
    if is_root():
        return []
    sudo = ["sudo", "--non-interactive"]
    if shutil.which("sudo") and subprocess.run([*sudo, "true"], capture_output=True).returncode == 0:
        return sudo
    return None
