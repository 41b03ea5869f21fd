"""Godot's export template: the engine without its editor, which a stand-alone game runs on."""

import re
import shutil
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from filelock import FileLock

from python_agent.engine.install import debian, release
from python_agent.engine.install.godot import find_godot, godot_prefix, godot_version
from python_agent.engine.install.programs import announce, run_program
from python_agent.errors import SetupError
from python_agent.files import replacing
from python_agent.paths import cache_folder
from python_agent.platforms import HOST

_IN_MACOS_ARCHIVE = "macos_template.app/Contents/MacOS/godot_macos_release.universal"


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
    data = platformdirs.user_data_path(HOST.names.godot_data, appauthor=False, roaming=True)
    installed = data / "export_templates" / version / release.TEMPLATE
    if installed.is_file():
        return template_in(installed)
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
    return template if template.loader else template_in(template.program)


def template_in(file: Path) -> Template:
    """That of macOS is an archive, whose program is unpacked into the cache."""
    if file.suffix != ".zip":
        return Template(file)
    program = cache_folder() / "templates" / Path(_IN_MACOS_ARCHIVE).name
    try:
        with zipfile.ZipFile(file) as files, replacing(program) as incoming:
            release.write_program(incoming, files.read(_IN_MACOS_ARCHIVE))
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        raise SetupError(f"it is not Godot's template for macOS ({error})") from None
    return Template(program)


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
            template = template_in(template.program)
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
