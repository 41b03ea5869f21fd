"""What a caller can rely on: ordering, accepted batches, the cache, and refusals."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from reward_gpu import Scorer, ScoringError


def assert_same(first, second, tolerance=1e-5):
    np.testing.assert_allclose(first.ssim, second.ssim, atol=tolerance)
    np.testing.assert_allclose(first.perceptual_distance, second.perceptual_distance, atol=tolerance)


def test_scores_worsen_as_more_of_the_picture_is_replaced(resnet, sketches):
    targets = sketches(1).repeat(4, axis=0)
    frames = targets.copy()
    for frame, rows in zip(frames, (0, 16, 40, 64), strict=True):
        frame[:rows] = sketches(1, seed=1)[0, :rows]
    scores = resnet.score(frames, targets)
    assert (scores.ssim[0], scores.perceptual_distance[0]) == pytest.approx((1, 0), abs=1e-5)
    assert (np.diff(scores.ssim) < 0).all()
    assert (np.diff(scores.perceptual_distance) > 0).all()
    assert scores.perceptual_distance[-1] < 1


def test_layout_type_and_range_do_not_change_the_score(resnet, sketches):
    frames, targets = sketches(2), sketches(2, seed=1)
    expected = resnet.score(frames, targets)
    from_socket = np.frombuffer(frames.tobytes(), np.uint8).reshape(frames.shape)
    assert_same(resnet.score(from_socket, targets[:, ::-1].copy()[:, ::-1]), expected)
    assert_same(resnet.score(torch.from_numpy(frames).permute(0, 3, 1, 2), targets / 255), expected)
    signed = Scorer("cpu", network="resnet18", input_range=(-1, 1))
    assert_same(signed.score(frames / 127.5 - 1, targets / 127.5 - 1), expected)
    with torch.autocast("cpu", torch.bfloat16):
        assert_same(resnet.score(frames, targets), expected)


def test_a_pair_scores_the_same_in_any_batch(resnet, sketches):
    frames, targets = sketches(70), sketches(5, seed=1)[np.arange(70) % 5]
    whole = resnet.score(frames, targets)
    alone = Scorer("cpu", network="resnet18", cache_size=0).score(frames[69:], targets[69:])
    assert whole.ssim[69] == pytest.approx(alone.ssim[0], abs=1e-5)
    assert whole.perceptual_distance[69] == pytest.approx(alone.perceptual_distance[0], abs=1e-5)
    assert resnet.score(frames[:0], targets[:0]).ssim.shape == (0,)


@pytest.mark.parametrize("size", [(1, 1), (3, 200), (30, 30)])
def test_tiny_pictures_are_scored(alexnet_file, size):
    dark, light = np.zeros((1, *size, 3), np.uint8), np.full((1, *size, 3), 255, np.uint8)
    scores = Scorer("cpu", network="alex", weights=alexnet_file).score(dark, light)
    assert scores.ssim[0] < 0.01
    assert scores.perceptual_distance[0] > 0.1


def test_the_least_recently_used_target_leaves_the_cache(sketches):
    scorer, pictures = Scorer("cpu", network="resnet18", cache_size=2), sketches(3, 32, 32)
    for index in (0, 1, 0, 2, 0):
        scorer.score(pictures[:1], pictures[[index]])
    assert scorer.cache_info() == (2, 3, 2, 2)
    scorer.score(pictures[:1], pictures[[1]])
    assert scorer.cache_info().misses == 4


def test_cached_scores_equal_fresh_ones_when_a_batch_outgrows_the_cache(resnet, sketches):
    scorer = Scorer("cpu", network="resnet18", cache_size=2)
    frames, targets = sketches(5, 32, 32), sketches(5, 32, 32, seed=1)
    for _ in range(2):
        assert_same(scorer.score(frames, targets, keys="abcde"), resnet.score(frames, targets))
    assert scorer.cache_info() == (2, 8, 2, 2)


def test_one_key_serves_a_target_at_two_sizes(sketches):
    scorer = Scorer("cpu", network="resnet18")
    for side in (64, 32):
        picture = sketches(1, side, side)
        assert scorer.score(picture, picture, keys=[7]).ssim[0] == pytest.approx(1)


GREY = np.full((2, 8, 8, 3), 0.5)


@pytest.mark.parametrize(
    ("frames", "keys", "message"),
    [
        (GREY * np.array([1, np.nan]).reshape(2, 1, 1, 1), None, r"frames\[1\] holds NaN"),
        (GREY * np.inf, None, "infinite"),
        (GREY * 255, None, "outside input_range 0 to 1"),
        (GREY[0], None, r"shape \[8, 8, 3\]"),
        (GREY[:, :0], None, "at least one pixel"),
        (GREY[:, :4], None, "one target of its own size"),
        (GREY.astype(np.int64), None, "int64"),
        (GREY.tolist(), None, "numpy array or a torch tensor"),
        (GREY, ["only"], "1 keys for 2 targets"),
    ],
)
def test_bad_batches_are_explained(resnet, frames, keys, message):
    with pytest.raises(ScoringError, match=message):
        resnet.score(frames, GREY, keys)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"backend": "piq"}, "lpips, torchmetrics"),
        ({"device": "gpu"}, "unknown device"),
        ({"device": "cuda:99"}, "no device cuda:99"),
        ({"cache_size": -1}, "0 or more"),
        ({"input_range": (1, 0)}, "the lower first"),
        ({"input_range": (0, 255), "normalize": False}, "needs normalize"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(ScoringError, match=message):
        Scorer(network="resnet18", **options)


def test_a_small_cache_of_two_sizes_never_gives_another_targets_features(sketches):
    cached, plain = (Scorer("cpu", network="resnet18", cache_size=size) for size in (4, 0))
    pools, rng = [sketches(7, side, side) for side in (32, 36)], np.random.default_rng(0)
    for _ in range(30):
        pool, keys = pools[rng.integers(2)], rng.integers(7, size=rng.integers(1, 8))
        scores = [one.score(pool[keys - 1], pool[keys], keys.tolist()) for one in (cached, plain)]
        np.testing.assert_allclose(*(one.perceptual_distance for one in scores), atol=1e-6)
    assert cached.cache_info().size == 4
    assert cached.cache_info().hits > plain.cache_info().hits


def test_a_batch_that_is_shared_among_cores_scores_as_on_one(alexnet_file, sketches):
    frames, targets = sketches(50), sketches(30, seed=1)[np.arange(50) % 30]
    scorers = [Scorer("cpu", network="alex", weights=alexnet_file) for _ in range(2)]
    threads = torch.get_num_threads()
    try:
        torch.set_num_threads(1)
        alone = scorers[0].score(frames, targets)
        torch.set_num_threads(3)
        shared = scorers[1].score(frames, targets)
        assert ThreadPoolExecutor(1).submit(torch.get_num_threads).result() == torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(threads)
    assert_same(shared, alone)
    assert scorers[1].cache_info()[:2] == (20, 30)
