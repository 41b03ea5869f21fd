"""CUDA gives the CPU's scores. Seeded stand-in weights keep these tests off the network."""

import numpy as np
import pytest
import torch

from reward_gpu import Scorer

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")]


@pytest.fixture(scope="module", params=["alex", "resnet18"])
def options(request, tmp_path_factory):
    from torchvision import models

    torch.manual_seed(0)
    model = models.alexnet() if request.param == "alex" else models.resnet18()
    path = tmp_path_factory.mktemp("weights") / "stand-in.pth"
    torch.save({name: value for name, value in model.state_dict().items() if "classifier" not in name}, path)
    return {"network": request.param, "weights": path}


@pytest.mark.parametrize("on_device", [False, True])
def test_cuda_matches_the_cpu_fresh_cached_and_under_autocast(options, sketches, on_device):
    frames, targets = sketches(16), sketches(16, seed=1)
    expected = Scorer("cpu", **options).score(frames, targets)
    scorer = Scorer("auto", **options)
    assert scorer.device.type == "cuda"
    if on_device:
        frames, targets = torch.from_numpy(frames).cuda(), torch.from_numpy(targets).cuda()
    for mixed in (False, True):
        with torch.autocast("cuda", enabled=mixed):
            scores = scorer.score(frames, targets)
        np.testing.assert_allclose(scores.ssim, expected.ssim, atol=1e-4)
        np.testing.assert_allclose(scores.perceptual_distance, expected.perceptual_distance, atol=1e-4)
    assert scorer.cache_info().hits == 16


def test_mixed_precision_on_cuda_stays_near_float32(options, sketches):
    frames, targets = sketches(16), sketches(16, seed=1)
    expected = Scorer("cpu", **options).score(frames, targets)
    scores = Scorer("cuda", mixed_precision=True, **options).score(frames, targets)
    np.testing.assert_allclose(scores.ssim, expected.ssim, atol=1e-4)
    np.testing.assert_allclose(scores.perceptual_distance, expected.perceptual_distance, atol=2e-3)
