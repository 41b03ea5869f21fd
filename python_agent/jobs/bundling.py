"""One archive with all that training needs, for a Linux machine that reaches no registry."""

import platform
import shutil
import sys
import tarfile
import tempfile
from importlib.metadata import distributions
from pathlib import Path

from python_agent.distribution import FULL, LIGHT
from python_agent.engine.install import carried, debian
from python_agent.engine.install.onnx_headers import install_onnx_headers
from python_agent.engine.install.programs import announce, run_program
from python_agent.errors import InputError, SetupError
from python_agent.files import replacing
from python_agent.paths import IS_INSTALLED, ROOT

NAME = "towerforge-bundle"
LAUNCHER = Path(__file__).with_name("bundle_launcher.sh")
# Beside the project's own packages.
TOOLS = ["pip"]


def write_bundle(out: Path, *, force: bool = False, weights: Path | None = None) -> Path:
    """`weights` is AlexNet's file; without one, the bundle has what training would download."""
    if out.suffix != ".tar" or out.is_dir():
        raise InputError(f"--out {out}: give the name of a file that ends in .tar")
    if out.exists() and not force:
        raise InputError(f"{out} exists; give --force to replace it")
    if IS_INSTALLED:
        raise SetupError("A bundle is made from a checkout, since it holds a wheel of the project.")
    if not debian.is_debian():
        raise SetupError("A bundle carries Debian's programs, so make it on Debian; a container will do.")
    try:
        with (
            replacing(out) as incoming,
            tempfile.TemporaryDirectory(prefix=".bundle-", dir=out.parent) as scratch,
        ):
            folder = Path(scratch).absolute() / NAME
            _gather_weights(folder / "weights", weights)
            announce("unpacking Godot, Xvfb and Mesa")
            carried.gather(folder / "system")
            shutil.copytree(install_onnx_headers(), folder / "include")
            _gather_wheels(folder / "wheels")
            (folder / "made-for").write_text("{}.{} {}\n".format(*sys.version_info[:2], platform.machine()))
            shutil.copy(LAUNCHER, folder / "towerforge")
            (folder / "towerforge").chmod(0o755)
            with tarfile.open(incoming, "w") as archive:
                archive.add(folder, NAME)
    except OSError as error:
        raise SetupError(f"{error.filename or out}: {error.strerror or error}") from None
    return out


def _gather_wheels(folder: Path) -> None:
    """At the versions that are installed here, and so have been tried."""
    announce("gathering the Python packages (about 4 GB)")
    pins = folder.with_name("versions.txt")
    known = {one.name: one.version for one in distributions() if one.name not in (FULL, LIGHT)}
    pins.write_text("".join(f"{name}=={version}\n" for name, version in sorted(known.items())))
    run_program(
        [sys.executable, "-m", "pip", "wheel", "--quiet", "-c", pins, "-w", folder, ROOT, *TOOLS],
        seconds=7200,
    )


def _gather_weights(folder: Path, given: Path | None) -> None:
    """Laid out as torch's cache and the model hub's, where scoring looks for them."""
    import torch

    from reward_gpu import ScoringError
    from reward_gpu.weights import alexnet_available, alexnet_path, read_alexnet, resnet_file

    try:
        if given is None and not alexnet_available():
            resnet_file(folder / "hub")
        else:
            target = folder / "torch/hub/checkpoints" / alexnet_path().name
            target.parent.mkdir(parents=True)
            trunk = read_alexnet(given or alexnet_path())
            torch.save({name: value for name, value in trunk.items() if name.startswith("features.")}, target)
    except ScoringError as error:
        raise (SetupError if given is None else InputError)(str(error)) from None
