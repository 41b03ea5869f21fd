import pytest
from samples import tiny_settings

from python_agent import Stopped, train
from python_agent.engine.bridge.client import GodotClient

# With one step a round, its KL divergence is how far the writer was behind the learner.
FOUR_STEPS = ["warm_start.share=0", "training.max_episodes=32", "ppo.epochs=1", "training.batch_size=8"]


def rounds_of(run, *overrides):
    rounds = []

    def is_over(row):
        rounds.extend([row] * (row["stage"] == "ppo"))
        return len(rounds) == 4

    with pytest.raises(Stopped):
        train(tiny_settings(*FOUR_STEPS, "training.learning_rate=0.01", *overrides), run, callback=is_over)
    assert [row["episodes"] for row in rounds] == [8, 16, 24, 32]
    return rounds


@pytest.mark.slow
def test_an_eager_run_learns_from_levels_that_older_weights_wrote(tmp_path):
    assert max(row["kl"] for row in rounds_of(tmp_path, "pipeline.mode=eager")) > 1e-4


@pytest.mark.slow
def test_a_serial_run_writes_with_the_newest_weights_and_leaves_proxy_frames_behind(tmp_path, monkeypatch):
    frames, proxies = GodotClient.frames, []

    def watched(self, programs, size, proxy=False):
        proxies.append(proxy)
        return frames(self, programs, size, proxy)

    monkeypatch.setattr(GodotClient, "frames", watched)
    render = ["enable_mock_renderer=true", "mock_render_probability=1", "mock_render_until=0.5"]

    rounds = rounds_of(tmp_path, "pipeline.mode=serial", *(f"render.{key}" for key in render))

    assert max(row["kl"] for row in rounds) < 1e-8
    assert sum(proxies) == 2
