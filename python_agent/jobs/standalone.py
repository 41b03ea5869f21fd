"""A folder that holds the game with all that it needs to design and play levels."""

import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from python_agent.config.rules_file import PROJECT_RULES, rules_json
from python_agent.engine.install import extension
from python_agent.engine.install.compilers import install_compiler
from python_agent.engine.install.game import POLICIES, SHIPPED, ready_project
from python_agent.engine.install.godot import find_godot, godot_prefix
from python_agent.engine.install.programs import announce, run_program
from python_agent.engine.install.project import private_editor_settings
from python_agent.engine.install.template import Template, check_template, install_template, template_in
from python_agent.errors import InputError, SetupError
from python_agent.files import write_atomically
from python_agent.locks import in_turn, refuse_taken
from python_agent.paths import EXPORTS, GODOT_PROJECT
from python_agent.platforms import HOST

PROGRAM = HOST.program
PACK = "towerforge.pck"
# The game looks for asset packs in this folder beside its engine.
ART = "towerforge.packs"
RULES = PROJECT_RULES
_PARTS = (
    PROGRAM,
    PACK,
    ART,
    RULES,
    extension.LIBRARY,
    extension.RUNTIME,
    extension.CORE_LIBRARY,
    "engine",
    "licenses",
)
_LAUNCHER = Path(__file__).with_name("launcher.c")
# The runtime and graphics drivers ask for these parts of glibc, which must be of the carried version.
_OPENED_LATER = ("libdl.so.2", "libpthread.so.0", "librt.so.1")


def build_game(
    out: Path,
    template_file: Path | None = None,
    *,
    force: bool = False,
    project: Path = GODOT_PROJECT,
    packs: Mapping[str, Any] | None = None,
    rules: Path | str | None = None,
) -> Path:
    """Return the program's path. Nothing in `out` changes unless the whole build succeeds."""
    refuse_taken(parts := [out / name for name in _PARTS], force)
    if out.resolve().is_relative_to(project.resolve()):
        raise InputError(f"{out} is inside the Godot project; choose an --out folder outside it")
    template = install_template() if template_file is None else _chosen(template_file)
    ready_project(project)
    if missing := [name for name in SHIPPED if not (project / POLICIES / name).is_file()]:
        raise SetupError(f"{EXPORTS / missing[0]} is missing. Restore it, or train one and copy it there.")
    try:
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".building-", dir=out) as scratch:
            _assemble(
                Path(scratch).absolute(), template, project, packs or {}, rules_json(rules or "classic")
            )
            with in_turn(out):
                refuse_taken(parts, force)
                # An earlier build on another template has other parts.
                for old in parts:
                    _remove(old)
                for part in Path(scratch).iterdir():
                    part.rename(out / part.name)
    except OSError as error:
        raise InputError(f"{out}: {error.strerror}; give --out a folder that can be written") from None
    return out / PROGRAM


def _chosen(file: Path) -> Template:
    try:
        template = template_in(file.absolute())
        check_template(template)
    except SetupError as error:
        raise InputError(f"--template {file}: {error}") from None
    return template


def _assemble(folder: Path, template: Template, project: Path, packs: Mapping[str, Any], rules: str) -> None:
    announce("packing the game")
    if template.loader is None:
        engine = folder
        shutil.copyfile(template.program, folder / PROGRAM)
    else:
        engine = folder / "engine"
        _carry_engine(template, template.loader, engine)
        run_program([*install_compiler(), "-O2", _LAUNCHER, "-o", folder / PROGRAM], seconds=120)
    (folder / PROGRAM).chmod(0o755)
    # The pack holds nothing of one platform's, so one preset serves all.
    export: list[str | Path] = ["--headless", "--path", project, "--export-pack", "Linux", engine / PACK]
    run_program([find_godot(), *export], seconds=600, env=private_editor_settings())
    if not (engine / PACK).is_file():
        raise SetupError(f"Godot wrote no pack. Check the preset Linux in {project / 'export_presets.cfg'}.")
    for name in (extension.LIBRARY, extension.RUNTIME):
        shutil.copy(extension.find_extension(project) / name, engine)
    shutil.copy(extension.core(project).install() / extension.CORE_LIBRARY, engine)
    write_atomically(engine / RULES, rules)
    (engine / ART).mkdir()
    for theme, pack in packs.items():
        for name in pack["files"]:
            write_atomically(engine / ART / theme / name, Path(pack["folder"], name).read_bytes())
    _copy_licenses(folder / "licenses", carries_debian=template.loader is not None)


def _carry_engine(template: Template, loader: Path, engine: Path) -> None:
    engine.mkdir()
    shutil.copy(template.program, engine / "godot")
    shutil.copy(loader, engine / "towerforge.loader")
    listing = run_program(template.command("--list"), seconds=60)
    needed = [Path(path) for path in re.findall(r"^\s*lib\S+ => (.+) \(0x", listing, re.MULTILINE)]
    for library in [*needed, *(loader.with_name(name) for name in _OPENED_LATER)]:
        shutil.copy(library, engine)


def _copy_licenses(folder: Path, *, carries_debian: bool) -> None:
    folder.mkdir()
    for name in ("LICENSE", "ThirdPartyNotices.txt"):
        shutil.copyfile(extension.runtime_package() / name, folder / f"onnxruntime-{name}")
    if carries_debian:
        for notice in godot_prefix().glob("usr/share/doc/*/copyright"):
            shutil.copyfile(notice, folder / f"{notice.parent.name}.txt")


def _remove(old: Path) -> None:
    if old.is_dir() and not old.is_symlink():
        shutil.rmtree(old)
    else:
        old.unlink(missing_ok=True)
