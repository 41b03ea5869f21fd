"""`towerforge doctor`, and `towerforge setup`, which `run_headless.sh` calls."""

import json
import shutil
from dataclasses import asdict
from typing import Annotated

import typer


def doctor(
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, by check.")] = False,
) -> None:
    """Show what is installed, and how to fix what is not."""
    from rich.console import Console
    from rich.text import Text

    from python_agent.jobs.doctor import run_checks

    findings = run_checks()
    if as_json:
        print(json.dumps({name: asdict(finding) for name, finding in findings.items()}, indent=2))
    else:
        # Lines are left for the terminal to wrap, so that a fix's command can be copied whole.
        console = Console(soft_wrap=True)
        for name, finding in findings.items():
            problem = ("FAILED", "bold red") if finding.required else ("optional", "yellow")
            state, style = ("ok", "green") if finding.ok else problem
            console.print(Text.assemble(f"{name:13}", (f"{state:10}", style), finding.detail))
    if any(finding.required and not finding.ok for finding in findings.values()):
        raise typer.Exit(1)


def setup(
    tests: Annotated[bool, typer.Option("--tests", help="Also install what only the tests need.")] = False,
) -> None:
    """Install Godot and Xvfb where they are missing, build the extension and import the Godot project."""
    from python_agent.engine.install.display import install_compositor, install_display
    from python_agent.engine.install.extension import core
    from python_agent.engine.install.game import ready_project
    from python_agent.engine.install.gltf_validator import install_gltf_validator
    from python_agent.engine.install.godot import install_godot
    from python_agent.engine.install.programs import announce
    from python_agent.engine.install.system import install_packages
    from python_agent.engine.install.template import install_template
    from python_agent.errors import SetupError
    from python_agent.platforms import USES_X

    install_godot()
    ready_project(needs_extension=tests)
    if tests:
        core().install()
    # These may need root, so they come last: a user who must run a command finds the rest done.
    if USES_X:
        install_display()
    if tests:
        install_gltf_validator()
        install_compositor()
        # They build with the system's own compiler too, and need its address sanitiser.
        if not shutil.which("cc"):
            install_packages({"apt-get": "gcc libc6-dev", "dnf": "gcc", "pacman": "gcc"}, "A C compiler")
        if not (shutil.which("chromium") or shutil.which("chromium-browser")):
            install_packages(dict.fromkeys(("apt-get", "dnf", "pacman"), "chromium"), "Chromium")
        try:
            install_template()
        except SetupError as error:
            announce(f"the tests of build-game will fail: {error}")
