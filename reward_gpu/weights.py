"""Finds pretrained weights and builds the network that was asked for. No path gives random weights."""

import logging
import urllib.request
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import torch
from safetensors.torch import load_file

from reward_gpu.errors import ScoringError, WeightsError
from reward_gpu.networks import LpipsAlex, Network, ResNetStage, State

log = logging.getLogger("reward_gpu")

NETWORKS = ("auto", "alex", "resnet18")
# Where each package keeps LPIPS's channel weights, and what it adds to a feature's squared length.
# Reading the file spares the seconds that importing either package takes.
BACKENDS = {
    "lpips": ("weights/v0.1/alex.pth", 1e-20),
    "torchmetrics": ("functional/image/lpips_models/alex.pth", 1e-8),
}

ALEXNET_URL = "https://download.pytorch.org/models/alexnet-owt-7be5be79.pth"
RESNET_REPOSITORY = "timm/resnet18.a1_in1k"
CONNECT_SECONDS = 3.0

_ALEXNET_KERNELS = {
    "features.0.weight": (64, 3, 11, 11),
    "features.3.weight": (192, 64, 5, 5),
    "features.6.weight": (384, 192, 3, 3),
    "features.8.weight": (256, 384, 3, 3),
    "features.10.weight": (256, 256, 3, 3),
}
_RESNET_KERNELS = {"conv1.weight": (64, 3, 7, 7), "layer1.1.conv1.weight": (64, 64, 3, 3)}


def load_network(network: str, backend: str, weights: Path | None, device: torch.device) -> Network:
    if network == "auto" and weights is None and not alexnet_available():
        network = "resnet18"
    try:
        if network == "resnet18":
            weights = weights or resnet_file()
            return ResNetStage(_read(weights, "ResNet-18", _RESNET_KERNELS), device)
        weights = weights or _alexnet_file()
        return LpipsAlex(read_alexnet(weights), *_calibration(backend), device)
    except KeyError as error:
        raise ScoringError(f"{weights}: the tensor {error} is missing; give a complete file") from error


@cache
def alexnet_available() -> bool:
    try:
        _alexnet_file()
    except WeightsError as error:
        log.warning("%s. Scoring with the ResNet-18 feature distance, which is not LPIPS.", error)
        return False
    return True


def alexnet_path() -> Path:
    """Where torchvision would keep its download."""
    return Path(torch.hub.get_dir(), "checkpoints", ALEXNET_URL.rpartition("/")[2])


def read_alexnet(path: Path) -> State:
    return _read(path, "AlexNet", _ALEXNET_KERNELS)


def _alexnet_file() -> Path:
    path = alexnet_path()
    if path.is_file():
        return path
    try:
        # torch's downloader has no deadline, so a firewall that drops packets would stall it for minutes.
        request = urllib.request.Request(ALEXNET_URL, method="HEAD")
        urllib.request.urlopen(request, timeout=CONNECT_SECONDS).close()
        path.parent.mkdir(parents=True, exist_ok=True)
        torch.hub.download_url_to_file(ALEXNET_URL, str(path), hash_prefix=path.stem.rpartition("-")[2])
    except (OSError, RuntimeError) as error:
        raise WeightsError(
            f"AlexNet's weights could not be downloaded ({error}); "
            f"for LPIPS, give torchvision's {path.name} as the weights file"
        ) from error
    return path


def resnet_file(folder: Path | None = None) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(RESNET_REPOSITORY, "model.safetensors", folder)
    if isinstance(cached, str):
        return Path(cached)
    try:
        return Path(hf_hub_download(RESNET_REPOSITORY, "model.safetensors", cache_dir=folder))
    except Exception as error:  # The hub passes on its HTTP client's errors, which share no base.
        raise WeightsError(
            f"ResNet-18's weights could not be downloaded ({error}); choose the network resnet18 and "
            f"give model.safetensors of {RESNET_REPOSITORY} as the weights file"
        ) from error


def _calibration(backend: str) -> tuple[State, float]:
    for name in sorted(BACKENDS, key=lambda name: name != backend):
        inside, epsilon = BACKENDS[name]
        package = find_spec(name)
        if package and package.origin and (path := Path(package.origin).parent / inside).is_file():
            if name != backend:
                log.warning("The %s package is missing or incomplete; using the %s backend.", backend, name)
            return torch.load(path, map_location="cpu", weights_only=True), epsilon
    raise WeightsError("LPIPS needs the channel weights of lpips or torchmetrics; run `pip install lpips`")


def _read(path: Path, network: str, kernels: Mapping[str, tuple[int, ...]]) -> State:
    if not path.is_file():
        raise ScoringError(f"{path}: no such weights file")
    try:
        if path.suffix == ".safetensors":
            state = load_file(path)
        else:
            state = torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # A damaged pickle can raise nearly any type.
        raise ScoringError(f"{path}: not a readable .pth or .safetensors file of tensors") from error
    for name, shape in kernels.items():
        if not isinstance(state, dict) or getattr(state.get(name), "shape", None) != shape:
            raise ScoringError(
                f"{path}: not {network}'s weights (no {name} of shape {list(shape)}); "
                "give another file or choose the matching network"
            )
    return state
