"""Readying the Godot project to run the trained policies by itself."""

import filecmp
import logging
import shutil
from pathlib import Path

from python_agent.engine.install.extension import install_extension, try_for_the_core
from python_agent.engine.install.project import first_use, imported_project
from python_agent.errors import SetupError
from python_agent.files import replacing
from python_agent.paths import EXPORTS, GODOT_PROJECT

POLICIES = "addons/towerforge/policies"
SHIPPED = ("designer.onnx", "designer_classic.onnx", "defender.onnx", "defender_classic.onnx", "dresser.onnx")

log = logging.getLogger(__name__)


def ready_project(project: Path = GODOT_PROJECT, *, needs_extension: bool = True) -> Path:
    """Return `project`, imported, with the extension built and the shipped policies in it.

    Without `needs_extension` a failed build is only a warning, since people can play without it.
    """
    first_use(project)
    copy_policies(project)
    try:
        install_extension(project)
    except SetupError as error:
        if needs_extension:
            raise
        log.warning("%s\nGoing on without the ONNX extension, so the policies will not run.", error)
    return playing_project(project)


def playing_project(project: Path = GODOT_PROJECT) -> Path:
    """Return `project`, imported, with the core if that can be built."""
    first_use(project)
    try_for_the_core(project)
    return imported_project(project)


def copy_policies(project: Path, exports: Path = EXPORTS) -> None:
    for name in SHIPPED:
        source, copy = exports / name, project / POLICIES / name
        if source.is_file() and not (copy.is_file() and filecmp.cmp(source, copy)):
            with replacing(copy) as incoming:
                shutil.copy2(source, incoming)
