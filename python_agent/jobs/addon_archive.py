"""The addon as a zip in the layout of Godot's Asset Library, with both extensions for every platform."""

import shutil
import struct
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

from python_agent.engine.install import extension
from python_agent.engine.install.cached_packages import cached_packages
from python_agent.engine.install.compilers import cross_compiler
from python_agent.engine.install.compiling import Extension
from python_agent.engine.install.game import copy_policies
from python_agent.engine.install.programs import announce
from python_agent.engine.install.project import first_use
from python_agent.errors import InputError
from python_agent.files import replacing
from python_agent.locks import refuse_taken
from python_agent.paths import GODOT_PROJECT
from python_agent.platforms import BUILDS, PLATFORMS, SYSTEMS, Platform

# The Asset Library leaves out the one folder at the top of an archive.
TOP = "towerforge"
ADDONS = ("towerforge", "towerforge_editor", "towerforge_core", "onnx")
# That for macOS is the last with a build for Intel's processors.
RUNTIMES = {"linux": "1.32.0", "windows": "1.32.0", "macos": "1.23.2"}
NOTICES = ("LICENSE", "ThirdPartyNotices.txt")
UNIVERSAL_MAGIC, PAGE_BITS = 0xCAFEBABE, 14


def build_addon(out: Path | str, *, systems: Sequence[str] = tuple(SYSTEMS), force: bool = False) -> Path:
    """Write the zip `out`. Each of `systems` is built for x86-64 and for ARM."""
    out = Path(out)
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise InputError(f"--out {out}: give the name of a file that ends in .zip")
    refuse_taken([out], force, "file")
    if not systems or set(systems) - set(SYSTEMS):
        raise InputError(f"--systems {','.join(systems)}: choose from {', '.join(SYSTEMS)}")
    first_use(GODOT_PROJECT)
    try:
        with (
            replacing(out) as incoming,
            tempfile.TemporaryDirectory() as scratch,
            zipfile.ZipFile(incoming, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
        ):
            _assemble(Path(scratch, TOP), list(dict.fromkeys(systems)))
            for path in sorted(Path(scratch).rglob("*")):
                archive.write(path, path.relative_to(scratch))
    except OSError as error:
        raise InputError(f"{out}: {error.strerror}; give --out a place that can be written") from None
    return out


def universal(libraries: Sequence[bytes]) -> bytes:
    """One Mach-O file with a slice for each processor. Their own signatures still hold."""
    header, body = struct.pack(">II", UNIVERSAL_MAGIC, len(libraries)), b""
    for library in libraries:
        processor = struct.unpack_from("<II", library, 4)
        header += struct.pack(">5I", *processor, (1 << PAGE_BITS) + len(body), len(library), PAGE_BITS)
        body += library + bytes(-len(library) % (1 << PAGE_BITS))
    return header.ljust(1 << PAGE_BITS, b"\0") + body


def _assemble(project: Path, systems: Sequence[str]) -> None:
    for name in ADDONS:
        left_out = shutil.ignore_patterns("bin", "policies")
        shutil.copytree(GODOT_PROJECT / "addons" / name, project / "addons" / name, ignore=left_out)
    copy_policies(project)
    # By Godot's feature tags. A game for macOS is universal, so its libraries must be.
    groups: dict[str, list[Platform]] = {}
    for target in (one for one in PLATFORMS if one.system in systems):
        groups.setdefault(target.system if target.system == "macos" else str(target), []).append(target)
    _add_extension(extension.core(project), extension.CORE_NAME, groups)
    _add_extension(extension.onnx_extension(project), extension.ONNX_NAME, groups)


def _add_extension(one: Extension, name: str, groups: dict[str, list[Platform]]) -> None:
    libraries, dependencies = [], []
    for tags, targets in groups.items():
        announce(f"building the {one.title} for {tags}")
        folder, library = one.built / tags, targets[0].library(name)
        folder.mkdir(parents=True)
        slices = []
        for target in targets:
            one.compile(cross_compiler(target), target, folder / library)
            slices.append((folder / library).read_bytes())
        _write_library(folder / library, slices)
        libraries.append(f'{tags} = "{tags}/{library}"')
        if one.companions:
            place = "Contents/Frameworks" if tags == "macos" else ""
            dependencies.append(f'{tags} = {{"{tags}/{_add_runtime(folder, targets)}": "{place}"}}')
    configuration = (
        (one.addon / "src" / f"{one.description}.in").read_text("utf-8").partition("[libraries]")[0]
    )
    sections = ["[libraries]\n", *libraries, "\n[dependencies]\n", *dependencies]
    (one.built / one.description).write_bytes((configuration + "\n".join(sections) + "\n").encode())


def _add_runtime(folder: Path, targets: Sequence[Platform]) -> str:
    """From its makers' Python package. Returns its name."""
    packages = [
        cached_packages([f"onnxruntime=={RUNTIMES[one.system]}"], BUILDS[str(one)].wheel) / "onnxruntime"
        for one in targets
    ]
    name = targets[0].library(extension.RUNTIME_NAME)
    _write_library(folder / name, [extension.runtime_library(one).read_bytes() for one in packages])
    for notice in NOTICES:
        shutil.copy(packages[0] / notice, folder / f"onnxruntime-{notice}")
    return name


def _write_library(path: Path, slices: Sequence[bytes]) -> None:
    path.write_bytes(slices[0] if len(slices) == 1 else universal(slices))
