import json
import runpy

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium import spaces

from python_agent import InputError, Stopped, load_settings, train
from python_agent.engine.bridge.engine import Engine
from python_agent.learning.runs.status import status_of
from python_agent.paths import ROOT

EXAMPLES = ROOT / "docs/examples"
SMALL = [
    "training.max_episodes=384",
    "ppo.rollout_episodes=32",
    "training.threads=1",
    "evaluation.briefs=32",
    "evaluation.validation_briefs=2",
    "logging.snapshots=1",
]


@pytest.fixture(autouse=True)
def no_godot(monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(Engine, "ask", lambda *_: pytest.fail("Godot was asked"))


class Coin(gymnasium.Env):
    """Call the side that is shown. It never ends by itself."""

    action_space = spaces.Discrete(3)
    observation_space = spaces.Dict(side=spaces.Discrete(2), action_mask=spaces.MultiBinary(3))
    mask, prize = (1, 1, 0), 1.0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.tossed(), {}

    def step(self, action):
        assert self.mask[action]
        reward = self.prize * (action == self.side)
        return self.tossed(), reward, False, False, {}

    def tossed(self):
        self.side = self.np_random.integers(2)
        return {"side": self.side, "action_mask": np.array(self.mask)}


def stopped_at(episodes, settings, run, **options):
    with pytest.raises(Stopped):
        train(settings, run, callback=lambda row: row["episodes"] == episodes, **options)
    return torch.load(max(run.glob("checkpoints/checkpoint-*")), weights_only=True)


def test_the_street_example_learns_from_settings_and_then_from_python(tmp_path, capsys):
    stopped_at(64, load_settings(EXAMPLES / "street.toml", SMALL, check_paths=True), tmp_path)
    assert (status_of(tmp_path)["agent"], status_of(tmp_path)["state"]) == ("own", "stopped")

    runpy.run_path(EXAMPLES / "street.py")["main"](tmp_path, SMALL)

    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary["after"]["return"] > summary["before"]["return"] + 1
    assert summary["onnx_difference"] < 1e-4 and "own.onnx" in (tmp_path / "report.html").read_text()
    streets = [line.rpartition(": ")[2] for line in capsys.readouterr().out.splitlines()[1:]]
    assert len(streets) == 3 and set("".join(streets)) <= set("HSp")


def test_endless_episodes_are_cut_off_and_a_resumed_run_ends_with_the_same_weights(tmp_path):
    settings = load_settings(
        None, [*SMALL, "training.max_steps_per_episode=20", "training.num_parallel_envs=5"]
    )
    unbroken = stopped_at(64, settings, tmp_path / "unbroken", environment=Coin)
    for episodes in (32, 64):
        resumed = stopped_at(episodes, settings, tmp_path / "resumed", environment=Coin)
    torch.testing.assert_close(
        *(saved["state"]["learner"]["network"] for saved in (unbroken, resumed)), rtol=0, atol=0
    )
    assert [row["steps"] for row in unbroken["metrics"]] == [20, 20]
    with pytest.raises(InputError, match="spaces changed"):
        train(settings, tmp_path / "resumed", environment=runpy.run_path(EXAMPLES / "street.py")["Street"])


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"action_space": spaces.Box(0, 1)}, r"make it Discrete\(n\)"),
        ({"observation_space": spaces.Discrete(2)}, r"action_mask=MultiBinary\(3\)"),
        ({"mask": (0, 0, 0)}, "allows no action"),
        ({"mask": (1, 1)}, r"action_mask has the shape \(2,\)"),
        ({"prize": np.nan}, "must be finite"),
        ({"tossed": lambda _: {}}, "does not fit its observation_space"),
        (
            {"step": lambda *_: 1 / 0},
            r"step\(\) failed with ZeroDivisionError.*test_own_job.py, line",
        ),
        ({"step": lambda *_: (None, 0, True, {})}, "not enough values"),
    ],
)
def test_a_broken_contract_is_named(tmp_path, changes, words):
    with pytest.raises(InputError, match=words):
        train(load_settings(None, SMALL), tmp_path, environment=type("Broken", (Coin,), changes))
