"""The keys of `reference.yaml` whose effect only a whole run shows. Others are tested with their parts."""

import logging

import pytest
import torch
from samples import tiny_settings

from python_agent import Stopped, load_settings, train
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.screen import Screen
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.runs.checkpoints import Checkpoints
from python_agent.paths import ROOT


@pytest.mark.slow
def test_the_file_trains_with_its_own_batches_and_checkpoints(tmp_path, monkeypatch, caplog):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    short = ["warm_start.share=0", "ppo.rollout_episodes=50", "ppo.epochs=1", "evaluation.briefs=2"]
    short += ["scoring.network=resnet18", "training.threads=1"]
    settings = load_settings(ROOT / "tests/config/reference.yaml", short, environ={"CHECKPOINT_DIR": "kept"})
    advance, save, widths, saved = BatchedDesignerEnv.advance, Checkpoints.save, [], []
    monkeypatch.setattr(
        BatchedDesignerEnv, "advance", lambda self, moves: widths.append(len(moves)) or advance(self, moves)
    )
    monkeypatch.setattr(
        Checkpoints,
        "save",
        lambda self, content, best: (
            saved.append(content["state"]["ppo"]["episodes"]) or save(self, content, best)
        ),
    )

    with pytest.raises(Stopped), caplog.at_level(logging.WARNING):
        train(settings, tmp_path, callback=lambda row: row["episodes"] == 150)

    assert (max(widths), saved) == (8, [0, 0, 100, 150])
    assert (
        torch.load(max(tmp_path.glob("kept/*")), weights_only=True)["metrics"][-1]["weight/gameplay_weight"]
        == 0.4
    )
    assert "use_headless_gpu is on, but there is no display" in caplog.text


@pytest.mark.slow
def test_the_pool_has_its_size_and_may_draw_on_a_display_that_exists(monkeypatch, godot):
    programs = [draft["program"] for draft in godot.draft([{"size": [8, 8]}] * 6, range(6))]
    own = Screen(prefer_hardware=False)
    try:
        for name, value in own.environment().items():
            monkeypatch.setenv(name, value)
        with GodotClient(tiny_settings("render.use_headless_gpu=true", "render.pool_size=3")) as borrowing:
            assert (borrowing.frames(programs, 64) == godot.frames(programs, 64)).all()
            assert sum(engine.process is not None for engine in borrowing.renderers.engines) == 3
            assert borrowing._screen._server is None
    finally:
        own.close()
