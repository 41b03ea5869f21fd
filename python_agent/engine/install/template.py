"""Godot's export template: the engine without its editor, which a stand-alone game runs on."""

import os
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from python_agent.engine.install import debian, release
from python_agent.engine.install.godot import find_godot, godot_prefix, godot_version
from python_agent.engine.install.programs import announce, run_program
from python_agent.errors import SetupError
from python_agent.files import replacing


@dataclass(frozen=True)
class Template:
    program: Path
    loader: Path | None = None
    """For Debian's template, the loader that lies with the newer libraries that it needs."""

    def command(self, *loader_options: str) -> list[str | Path]:
        if self.loader is None:
            return [self.program]
        folders = f"{self.loader.parent}:{self.loader.parent}/pulseaudio"
        return [self.loader, "--library-path", folders, *loader_options, self.program]


def install_template() -> Template:
    """The template that the editor installed; else, for the Godot in the cache, one fetched to match it."""
    godot = find_godot()
    version = _release_of(godot_version(godot))
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    installed = data / "godot/export_templates" / version / release.TEMPLATE
    if installed.is_file():
        return Template(installed)
    prefix = godot_prefix()
    if not godot.is_relative_to(prefix):
        raise SetupError(
            f"Godot's export templates are missing: there is no {installed}. Install them in the editor "
            "(Editor > Manage Export Templates), or give build-game a template with --template."
        )
    template = Template(prefix / release.TEMPLATE, next(prefix.glob("usr/lib/*/ld-linux*"), None))
    with FileLock(prefix.with_suffix(".lock")):
        if not template.program.is_file():
            with replacing(template.program) as incoming:
                _fetch(Template(incoming, template.loader))
    return template


def check_template(template: Template) -> None:
    """A pack holds compiled scripts, which only the engine version that wrote them is sure to read."""
    wanted = _release_of(godot_version(find_godot()))
    found = _release_of(run_program([*template.command(), "--version"], seconds=30))
    if found != wanted:
        raise SetupError(f"the export template is of {found or 'no Godot version'}, and Godot is {wanted}")


def _release_of(version: str) -> str:
    found = re.search(r"^\d+(\.\d+)+\.[a-z]+\d*(\.mono)?", version, re.MULTILINE)
    return found[0] if found else ""


def _fetch(template: Template) -> None:
    try:
        if template.loader is None:
            announce("downloading Godot's export templates (they come only as one archive, of about 1 GB)")
            release.download_template(template.program)
        else:
            announce("unpacking Debian's export template")
            with tempfile.TemporaryDirectory(dir=godot_prefix()) as scratch:
                unpacked = Path(scratch, "unpacked")
                debian.unpack_packages(["godot-template-release"], unpacked, dependencies=False)
                shutil.move(unpacked / "usr/bin/godot-template-release", template.program)
        check_template(template)
    except SetupError as error:
        raise SetupError(
            f"Godot's export templates are missing, and fetching them failed: {error}\nTry again. If the "
            f"versions differ, delete {godot_prefix()} and run `towerforge setup` first."
        ) from None
