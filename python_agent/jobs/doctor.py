"""What `towerforge doctor` looks at. No check downloads or installs anything."""

import importlib
import shutil
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from importlib import metadata
from types import ModuleType

from packaging.requirements import Requirement

from python_agent.distribution import FULL, GET_THE_REST, installed
from python_agent.engine.bridge.screen import Screen
from python_agent.engine.install.display import DISPLAY_PACKAGES, find_xvfb
from python_agent.engine.install.drawing import renderer_on
from python_agent.engine.install.extension import core, find_extension, probe_extension
from python_agent.engine.install.godot import find_godot, godot_version
from python_agent.engine.install.system import install_advice
from python_agent.errors import SetupError
from python_agent.platforms import USES_X, join_command

_REINSTALL = "Delete .venv, then run `./run_headless.sh --setup`."


@dataclass(frozen=True)
class Finding:
    ok: bool
    required: bool
    detail: str
    """What was found or, when not `ok`, what is wrong and how to fix it."""


def run_checks() -> dict[str, Finding]:
    findings = {
        "packages": _finding(check_packages),
        "torch": _finding(check_torch, required=installed() == FULL),
        "onnxruntime": _finding(check_onnxruntime),
        "godot": _finding(check_godot),
        "xvfb": _finding(lambda: str(find_xvfb()) if USES_X else "not needed: Godot draws on the desktop"),
    }

    def after(needs: list[str], check: Callable[[], str], *, required: bool) -> Finding:
        if failed := [name for name in needs if not findings[name].ok]:
            return Finding(False, required, f"Not tried. Fix {' and '.join(failed)} first.")
        return _finding(check, required=required)

    findings["opengl"] = after(["godot", "xvfb"], renderer_name, required=True)
    findings["gpu_drawing"] = after(["godot"], check_gpu_drawing, required=False)
    findings["extension"] = after(["godot", "onnxruntime"], check_extension, required=False)
    findings["core"] = after(["godot"], check_core, required=False)
    findings["cuda"] = after(["torch"], check_cuda, required=False)
    findings["perceptual"] = after(["packages", "torch"], check_perceptual, required=False)
    return findings


def check_packages() -> str:
    if _version_of(installed()) is None:
        raise SetupError("Towerforge is not installed in this Python. Run `./run_headless.sh --setup`.")
    listed = map(Requirement, metadata.requires(installed()) or [])
    needed = [need for need in listed if need.marker is None or need.marker.evaluate({"extra": ""})]
    unmet = []
    for need in needed:
        version = _version_of(need.name)
        if version is None or not need.specifier.contains(version, prereleases=True):
            unmet.append(f"{need.name}{need.specifier}")
    if unmet:
        raise SetupError(f"Missing or too old. Run: {_pip('install', *unmet)}")
    return f"all {len(needed)} are installed"


def check_torch() -> str:
    if installed() != FULL:
        raise SetupError(f"The light set-up cannot train, score or make skins. {GET_THE_REST}")
    # torchvision registers compiled operators on import, which fails beside a torch of another build.
    return ", ".join(f"{name} {_imported(name).__version__}" for name in ("torch", "torchvision"))


def check_onnxruntime() -> str:
    present = [name for name in ("onnxruntime-gpu", "onnxruntime") if _version_of(name)]
    if len(present) > 1:
        raise SetupError(
            "onnxruntime and onnxruntime-gpu overwrite each other's files. Run "
            f"`{_pip('uninstall', '-y', *present)}`, then `{_pip('install', present[0])}`."
        )
    version = _imported("onnxruntime").__version__
    return f"{present[0] if present else 'onnxruntime'} {version}"


def check_godot() -> str:
    godot = find_godot()
    return f"{godot_version(godot)} at {godot}"


def renderer_name() -> str:
    """The renderer of a private Xvfb, or of the desktop where there is no X."""
    with closing(Screen(prefer_hardware=False, may_install=False)) as screen:
        try:
            return renderer_on(screen.environment())
        except SetupError as error:
            advice = install_advice(DISPLAY_PACKAGES) if USES_X else "It needs a desktop with OpenGL 3.3."
            raise SetupError(f"{error}. {advice}") from None


def check_gpu_drawing() -> str:
    with closing(Screen(prefer_hardware=True)) as screen:
        try:
            return f"{screen.find_hardware()}, with render.use_headless_gpu"
        except SetupError as error:
            raise SetupError(f"Frames are drawn in software: {error}") from None


def check_extension() -> str:
    built = find_extension()
    probe_extension(built)
    return f"Godot runs ONNX models through {built}"


def check_core() -> str:
    core().probe(core().find())
    return f"Godot plays games and panel 2 through {core().built}"


def check_cuda() -> str:
    import torch

    from reward_gpu.devices import cuda_problem

    if torch.cuda.is_available():
        if problem := cuda_problem():
            raise SetupError(f"The CPU is used, since {problem}. Install a torch that is built for it.")
        return f"{torch.cuda.get_device_name()}, CUDA {torch.version.cuda}"
    if torch.version.cuda is None:
        raise SetupError("This torch has no CUDA, so the CPU is used. For a GPU, install a CUDA build.")
    if shutil.which("nvidia-smi"):
        raise SetupError(
            f"torch sees no GPU, so the CPU is used. Check that `nvidia-smi` shows one with CUDA "
            f"{torch.version.cuda} or later, and that CUDA_VISIBLE_DEVICES does not hide it."
        )
    raise SetupError("No NVIDIA driver, so the CPU is used. If there is a GPU, install its driver.")


def check_perceptual() -> str:
    from huggingface_hub import try_to_load_from_cache

    from reward_gpu.weights import ALEXNET_URL, RESNET_REPOSITORY, alexnet_path

    alexnet = alexnet_path()
    if alexnet.is_file():
        return f"AlexNet (LPIPS) at {alexnet}"
    has_resnet = isinstance(try_to_load_from_cache(RESNET_REPOSITORY, "model.safetensors"), str)
    state = "Only ResNet-18 is here, whose distance is not LPIPS" if has_resnet else "No weights are here yet"
    raise SetupError(f"{state}. Training tries to download AlexNet; offline, save {ALEXNET_URL} as {alexnet}")


def _finding(check: Callable[[], str], *, required: bool = True) -> Finding:
    try:
        return Finding(True, required, check())
    except SetupError as error:
        return Finding(False, required, str(error))


def _pip(*words: str) -> str:
    return join_command([sys.executable, "-m", "pip", *words])


def _version_of(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def _imported(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except (ImportError, OSError, RuntimeError, AttributeError) as error:
        raise SetupError(f"{name} does not load ({error}). {_REINSTALL}") from None
