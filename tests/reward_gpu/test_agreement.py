"""The fast paths give the numbers of the libraries that they replace."""

import numpy as np
import pytest
import torch

from reward_gpu import Scorer

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:torchvision")


def planes(pictures):
    return torch.from_numpy(pictures).permute(0, 3, 1, 2).contiguous() / 255


def library_ssim(frames, targets):
    from torchmetrics.functional.image import structural_similarity_index_measure

    return structural_similarity_index_measure(frames, targets, data_range=1.0, reduction="none").numpy()


@pytest.fixture(scope="module")
def libraries(alexnet_file):
    """Both packages' own LPIPS modules, with the real trunk in place of their download."""
    import lpips
    from torchmetrics.functional.image.lpips import _NoTrainLpips

    trunk = torch.load(alexnet_file, weights_only=True)
    modules = {
        "lpips": lpips.LPIPS(net="alex", pnet_rand=True, verbose=False),
        "torchmetrics": _NoTrainLpips(net="alex", pnet_rand=True),
    }
    for module in modules.values():
        names = module.net.state_dict()
        module.net.load_state_dict({name: trunk[f"features.{name.partition('.')[2]}"] for name in names})
    return {name: module.requires_grad_(False) for name, module in modules.items()}


@pytest.mark.parametrize("size", [(64, 64), (32, 32), (6, 9), (45, 70), (12, 600)])
def test_ssim_matches_torchmetrics(resnet, sketches, size):
    frames, targets = sketches(4, *size), sketches(4, *size, seed=1)
    targets[:2, : size[0] // 2] = frames[:2, : size[0] // 2]
    expected = library_ssim(planes(frames), planes(targets))
    np.testing.assert_allclose(resnet.score(frames, targets).ssim, expected, atol=1e-4)


def test_ssim_of_flat_colours_matches_torchmetrics_in_double_precision(resnet, sketches):
    # In float32 the library's own rounding exceeds the tolerance where a picture has no variance.
    frames, targets = sketches(8, grain=0), sketches(8, seed=1, grain=0)
    frames[0], targets[0] = 255, 250
    expected = library_ssim(planes(frames).double(), planes(targets).double())
    np.testing.assert_allclose(resnet.score(frames, targets).ssim, expected, atol=1e-4)


@pytest.mark.parametrize("backend", ["lpips", "torchmetrics"])
@pytest.mark.parametrize("size", [(64, 64), (32, 32), (45, 70)])
def test_lpips_matches_each_library(alexnet_file, libraries, sketches, backend, size):
    frames, targets = sketches(4, *size, grain=0), sketches(4, *size, seed=1)
    scorer = Scorer("cpu", backend, "alex", alexnet_file)
    expected = libraries[backend](planes(frames), planes(targets), normalize=True).flatten()
    assert scorer.perceptual == "lpips-alex"
    assert expected.min() > 0.05
    np.testing.assert_allclose(scorer.score(frames, targets).perceptual_distance, expected, atol=1e-4)


def test_normalize_means_what_it_does_in_lpips(alexnet_file, libraries, sketches):
    frames, targets = planes(sketches(2)), planes(sketches(2, seed=1))
    scores = Scorer("cpu", network="alex", weights=alexnet_file, normalize=False).score(frames, targets)
    expected = libraries["lpips"](frames, targets, normalize=False).flatten()
    np.testing.assert_allclose(scores.perceptual_distance, expected, atol=1e-4)


def test_resnet_distance_is_the_cosine_distance_of_torchvisions_features(resnet, sketches):
    import torchvision
    from safetensors.torch import load_file

    from reward_gpu.weights import resnet_file

    model = torchvision.models.resnet18().eval().requires_grad_(False)
    model.load_state_dict(load_file(resnet_file()))
    frames, targets = sketches(3), sketches(3, seed=1)
    standardise = torchvision.transforms.Normalize((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
    maps = standardise(planes(np.concatenate([frames, targets])))
    maps = model.maxpool(model.relu(model.bn1(model.conv1(maps))))
    expected = torch.zeros(3)
    for block in model.layer1:
        maps = block(maps)
        expected += (1 - torch.cosine_similarity(maps[:3], maps[3:])).mean((1, 2)) / 2
    np.testing.assert_allclose(resnet.score(frames, targets).perceptual_distance, expected, atol=1e-5)


def test_mixed_precision_stays_near_float32(alexnet_file, sketches):
    frames, targets = sketches(2), sketches(2, seed=1)
    full, mixed = (
        Scorer("cpu", weights=alexnet_file, mixed_precision=on).score(frames, targets) for on in (False, True)
    )
    assert np.array_equal(mixed.ssim, full.ssim)
    assert 0 < np.abs(mixed.perceptual_distance - full.perceptual_distance).max() < 3e-3


def test_an_overflow_in_float16_is_scored_again_in_float32(alexnet_file, sketches, tmp_path, caplog):
    trunk = torch.load(alexnet_file, weights_only=True)
    trunk["features.0.weight"] *= 1e4
    torch.save(trunk, tmp_path / "loud.pth")
    frames, targets = sketches(2), sketches(2, seed=1)
    scorers = [Scorer("cpu", weights=tmp_path / "loud.pth", mixed_precision=on) for on in (False, True)]
    scorers[1]._half = torch.float16  # As on a GPU.
    full, mixed = (scorer.score(frames, targets) for scorer in scorers)
    assert "overflowed in float16" in caplog.text
    assert np.array_equal(mixed.perceptual_distance, full.perceptual_distance)
