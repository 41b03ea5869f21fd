"""Building the ONNX extension. Godot learns of it only once a library has been seen to work."""

import hashlib
import importlib.util
import os
import platform
import shlex
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from python_agent.engine.install.godot import find_godot
from python_agent.engine.install.onnx_headers import install_onnx_headers
from python_agent.engine.install.programs import announce, run_program
from python_agent.engine.install.system import install_advice, install_packages
from python_agent.errors import SetupError
from python_agent.files import replacing, write_atomically
from python_agent.paths import GODOT_PROJECT

ADDON = "addons/onnx"
DESCRIPTION = "onnx.gdextension"
_ENDING = ".dylib" if sys.platform == "darwin" else ".so"
LIBRARY = f"libgodot_onnx{_ENDING}"
RUNTIME = f"libonnxruntime{_ENDING}"
FLAGS = ["-std=c11", "-O2", "-Wall", "-Wextra", "-shared", "-fPIC", "-fvisibility=hidden", "-pthread"]
_COMPILER_PACKAGES = {"apt-get": "gcc libc6-dev", "dnf": "gcc", "pacman": "gcc"}
_PROBE = Path(__file__).with_name("extension_probe.gd")
_STAMP = ".built"


def find_extension(project: Path = GODOT_PROJECT) -> Path:
    """The folder of a complete build of the present sources."""
    built = project / ADDON / "bin"
    if not all((built / name).is_file() for name in (LIBRARY, RUNTIME, DESCRIPTION, _STAMP)):
        raise SetupError("The ONNX extension is not built. Run `towerforge setup`.")
    if (built / _STAMP).read_text() != _fingerprint(project):
        raise SetupError("The ONNX extension is out of date. Run `towerforge setup`.")
    return built


def install_extension(project: Path = GODOT_PROJECT) -> Path:
    """`find_extension`, after building if that finds nothing."""
    with suppress(SetupError):
        return find_extension(project)
    built = project / ADDON / "bin"
    built.mkdir(exist_ok=True)
    with FileLock(built / ".lock"):
        try:
            return find_extension(project)
        except SetupError:
            _build(project, built)
    return built


def probe_extension(built: Path) -> None:
    """Raise unless a Godot of its own loads the extension in `built`, and that loads ONNX Runtime."""
    with tempfile.TemporaryDirectory() as empty:
        command: list[str | Path] = [find_godot(), "--headless", "-s", _PROBE, "--", built / DESCRIPTION]
        environment = {**os.environ, "XDG_DATA_HOME": empty}
        printed = run_program(command, seconds=60, env=environment, cwd=Path(empty))
    if "the extension works" not in printed.splitlines():
        raise SetupError(f"The ONNX extension does not work: {printed.strip().splitlines()[-1]}")


def runtime_package() -> Path:
    """The folder of ONNX Runtime's Python package, found without importing it."""
    spec = importlib.util.find_spec("onnxruntime")
    if spec is None or spec.origin is None:
        raise SetupError("onnxruntime is not installed in this Python. Run `./run_headless.sh --setup`.")
    return Path(spec.origin).parent


def _runtime_library() -> Path:
    for library in sorted(runtime_package().glob("capi/libonnxruntime.*")):
        return library
    raise SetupError(f"{runtime_package()} has no libonnxruntime. Install onnxruntime 1.20 or later.")


def _fingerprint(project: Path) -> str:
    runtime = _runtime_library()
    digest = hashlib.sha256(repr((FLAGS, platform.machine(), runtime.name, runtime.stat().st_size)).encode())
    for source in sorted((project / ADDON / "src").glob("[!.]*")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


def _build(project: Path, built: Path) -> None:
    announce("building the ONNX extension")
    if not (built / LIBRARY).is_file():
        # Should this build fail, Godot would complain of the missing library at every start.
        (built / DESCRIPTION).unlink(missing_ok=True)
    sources = project / ADDON / "src"
    fingerprint = _fingerprint(project)
    compiler = install_compiler()
    headers = install_onnx_headers()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        run_program([find_godot(), "--headless", "--dump-gdextension-interface"], seconds=60, cwd=scratch)
        files = [*sorted(sources.glob("*.c")), "-ldl", "-o", scratch / LIBRARY]
        run_program([*compiler, *FLAGS, "-I", scratch, "-isystem", headers, *map(str, files)], seconds=300)
        shutil.copy(_runtime_library(), scratch / RUNTIME)
        shutil.copy(sources / f"{DESCRIPTION}.in", scratch / DESCRIPTION)
        probe_extension(scratch)
        # Renaming leaves the old files whole for engines that are running. The description comes last.
        for name in (RUNTIME, LIBRARY, DESCRIPTION):
            with replacing(built / name) as incoming:
                shutil.copy(scratch / name, incoming)
    write_atomically(built / _STAMP, fingerprint)


def install_compiler() -> list[str]:
    """The words that start a C compiler: `CC`, else `cc`, which is installed if it is missing."""
    if chosen := os.environ.get("CC"):
        return shlex.split(chosen)
    if not shutil.which("cc"):
        install_packages(_COMPILER_PACKAGES, "A C compiler")
    if not shutil.which("cc"):
        raise SetupError(f"No C compiler was found. {install_advice(_COMPILER_PACKAGES)}")
    return ["cc"]
