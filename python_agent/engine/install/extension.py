"""The two C extensions: the one that runs ONNX policies, and the core, which plays games."""

import importlib.util
import logging
from functools import cache
from pathlib import Path

from python_agent.engine.install.compiling import Extension
from python_agent.engine.install.onnx_headers import install_onnx_headers
from python_agent.errors import SetupError
from python_agent.paths import GODOT_PROJECT
from python_agent.platforms import HOST

ADDON = "addons/onnx"
CORE_ADDON = "addons/towerforge_core"
DESCRIPTION = "onnx.gdextension"
ONNX_NAME, RUNTIME_NAME, CORE_NAME = "godot_onnx", "onnxruntime", "towerforge_core"
LIBRARY, RUNTIME, CORE_LIBRARY = map(HOST.library, (ONNX_NAME, RUNTIME_NAME, CORE_NAME))

log = logging.getLogger(__name__)


def onnx_extension(project: Path = GODOT_PROJECT) -> Extension:
    return Extension(
        "ONNX extension",
        project / ADDON,
        LIBRARY,
        DESCRIPTION,
        sorted((project / ADDON / "src").glob("[!.]*")),
        lambda: ["-isystem", install_onnx_headers()],
        {RUNTIME: runtime_library(runtime_package())},
    )


def core(project: Path = GODOT_PROJECT) -> Extension:
    """It shares the ONNX extension's binding to Godot."""
    binding = project / ADDON / "src"
    names = ("editor_help", "engine", "registration")
    shared = [binding / f"{name}.{ending}" for name in names for ending in "ch"]
    sources = [*sorted((project / CORE_ADDON / "src").glob("[!.]*")), *shared]
    options: list[str | Path] = ["-I", binding]
    return Extension(
        "core", project / CORE_ADDON, CORE_LIBRARY, "core.gdextension", sources, options.copy, {}
    )


def find_extension(project: Path = GODOT_PROJECT) -> Path:
    return onnx_extension(project).find()


def install_extension(project: Path = GODOT_PROJECT) -> Path:
    return onnx_extension(project).install()


def probe_extension(built: Path) -> None:
    onnx_extension().probe(built)


@cache
def try_for_the_core(project: Path = GODOT_PROJECT) -> None:
    """Build it if need be, at most once in a process. Games can be played without it."""
    try:
        if (project / CORE_ADDON).is_dir():
            core(project).install()
    except (SetupError, OSError) as error:
        log.warning("%s\nGoing on without the core, so panel 1 plays, and slowly.", error)


def runtime_package() -> Path:
    """The folder of ONNX Runtime's Python package, found without importing it."""
    spec = importlib.util.find_spec("onnxruntime")
    if spec is None or spec.origin is None:
        raise SetupError("onnxruntime is not installed in this Python. Run `./run_headless.sh --setup`.")
    return Path(spec.origin).parent


def runtime_library(package: Path) -> Path:
    for library in sorted([*package.glob("capi/libonnxruntime.*"), *package.glob("capi/onnxruntime.dll")]):
        return library
    raise SetupError(f"{package} has no library of ONNX Runtime. Install onnxruntime 1.21 or later.")
