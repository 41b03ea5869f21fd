import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from samples import TINY_RUN, WINDING, as_options, tiny_settings, towerforge

from python_agent import playtest
from python_agent.config.schema import Defender
from python_agent.errors import Stopped
from python_agent.learning.algorithms.batches import Batch
from python_agent.learning.envs.batched_defender import BatchedDefenderEnv
from python_agent.learning.episode import Episode
from python_agent.learning.networks.defender import DefenderNetwork
from python_agent.learning.networks.exporting import load_weights
from python_agent.learning.policies.defending import Defended, play_games
from python_agent.learning.tasks.drills import validation_levels
from python_agent.learning.training.defender_job import DefenderJob, with_level_baseline
from python_agent.learning.training.defender_results import DefenderResults, rank_correlation
from python_agent.learning.training.job import open_job
from python_agent.paths import EXPORTS, ROOT

SMALL = [
    "defender.lessons=8",
    "defender.validation_levels=4",
    "defender.games_per_level=4",
    "engine.workers=1",
]


def summary(run):
    return json.loads((run / "summary.json").read_text())


def weights(run):
    state = torch.load(max((run / "checkpoints").glob("*.pt")), weights_only=True)["state"]
    return torch.cat([value.flatten() for value in state["learner"]["network"].values()])


def test_learning_from_padded_episodes_sees_the_probabilities_that_were_played(godot):
    torch.manual_seed(0)
    envs = BatchedDefenderEnv(godot)
    network = DefenderNetwork(envs.shapes, Defender())
    games = play_games(envs, network.decide, godot.drills(range(6)), np.random.default_rng(0))
    episodes = [game.episode for game in games]
    batch = Batch.of(episodes, torch.device("cpu"))

    logits, _ = network(batch.obs)

    taken = batch.real(logits.log_softmax(-1).gather(2, batch.actions[..., None])[..., 0])
    assert len({episode.steps["slots"].shape[1] for episode in episodes}) > 3
    assert taken.tolist() == pytest.approx(np.concatenate([one.log_probs for one in episodes]), abs=1e-4)


def test_a_games_baseline_is_what_the_other_games_earned_from_the_same_wave():
    def game(waves, rewards):
        values = np.zeros(len(waves))
        return Defended(Episode({}, {}, values, values, values, np.array(rewards)), np.array(waves), 0)

    games = [game([0, 0, 1], [0, -0.1, -0.2]), game([0, 1], [0, -0.6]), game([0], [-1.5])]

    with_level_baseline(games)

    assert games[0].episode.values == pytest.approx([-1.05, -1.05, -0.6])
    assert games[2].episode.values == pytest.approx([-0.45])


def test_tied_values_share_their_rank():
    assert rank_correlation([1, 2, 3, 4], [0, 0, 0.1, 0.9]) == pytest.approx(0.9**0.5)
    assert rank_correlation([1, 2, 3], [9, 5, 4]) == pytest.approx(-1)
    assert rank_correlation([1, 2, 3], [0, 0, 0]) is None


def test_a_tiny_run_leaves_a_defender_that_plays(tmp_path):
    options = as_options([*TINY_RUN, *SMALL, "training.max_episodes=32"])
    done = towerforge("train", "testing", "--agent", "defender", "--run", tmp_path, *options)

    assert done.returncode == 0, done.stderr
    assert (summary(tmp_path)["episodes"], summary(tmp_path)["onnx_difference"] < 1e-4) == (32, True)
    assert (
        playtest([ROOT / "tests/released/256a546/level/valley.level"], player=tmp_path / "defender.onnx")[0][
            "games"
        ]
        == 1
    )


@pytest.mark.slow
def test_the_command_leaves_a_run_whose_policy_has_learned(tmp_path, godot):
    more = ["defender.validation_levels=4", "evaluation.briefs=4", "training.batch_size=8"]
    options = as_options([*more, "training.threads=1", "engine.workers=1"])

    done = towerforge("train", "testing", "--agent", "defender", "--run", tmp_path, *options)

    assert done.returncode == 0, done.stderr
    found = summary(tmp_path)
    assert (found["agent"], found["episodes"], found["final"]["set"]) == ("defender", 256, "held-out")
    assert found["onnx_difference"] < 1e-4
    assert f"{found['final']['lives_lost_share']:.3f}" in (tmp_path / "report.html").read_text()
    assert str(ROOT).encode() not in (tmp_path / "defender.onnx").read_bytes()

    torch.manual_seed(0)
    envs, programs = BatchedDefenderEnv(godot, 2), validation_levels(godot, 24, 2, 0.8) * 4
    network = DefenderNetwork(envs.shapes, Defender())
    untrained = play_games(envs, network.decide, programs, np.random.default_rng(0))
    load_weights(network, tmp_path / "defender.onnx")
    trained = play_games(envs, network.decide, programs, np.random.default_rng(0))
    before, after = (np.mean([game.lives_lost_share for game in games]) for games in (untrained, trained))
    assert after < before - 0.1


@pytest.mark.slow
def test_a_run_stopped_at_every_checkpoint_ends_with_the_same_weights(tmp_path, monkeypatch):
    # Exporting takes longer than all the rest, and changes no weight.
    monkeypatch.setattr(DefenderResults, "finish", lambda *_: None)
    settings = tiny_settings(*SMALL, "training.max_episodes=32")
    with open_job(settings, tmp_path / "whole", "defender") as job:
        DefenderJob(job).run()

    def stops_after_a_checkpoint():
        with open_job(settings, tmp_path / "broken", "defender") as job:
            save = job.folder.save
            monkeypatch.setattr(job.folder, "save", lambda *given: (save(*given), job.stop.set()))
            try:
                DefenderJob(job).run()
            except Stopped:
                return True
            return False

    stops = 0
    while stops_after_a_checkpoint():
        stops += 1
        assert stops < 10

    assert stops >= 3
    assert torch.equal(weights(tmp_path / "whole"), weights(tmp_path / "broken"))


@pytest.mark.slow
def test_the_example_adds_a_tower_and_fine_tunes_both_policies(tmp_path):
    tiny = [one for one in TINY_RUN if not one.startswith(("warm_start", "model"))]
    options = as_options([*tiny, *SMALL[1:], "training.max_episodes=16"])
    example = [sys.executable, ROOT / "docs/examples/add_a_tower.py", tmp_path, *options]

    done = subprocess.run(example, capture_output=True, text=True, timeout=280)

    assert done.returncode == 0, done.stderr
    (tmp_path / "a.level").write_text(WINDING)
    playtest = ["playtest", tmp_path / "a.level", "--json", f"--set=environment.rules={tmp_path}/rules.json"]
    stale = towerforge(*playtest, "--player", EXPORTS / "defender_classic.onnx")
    assert (stale.returncode, "other rules" in stale.stderr) == (2, True)
    [played] = json.loads(towerforge(*playtest, "--player", tmp_path / "defender/defender.onnx").stdout)
    assert played["winnable"]
    assert "sniper" in {move[-1] for move in played["replay"]}
    assert (
        summary(tmp_path / "designer")["rules"] == summary(tmp_path / "defender")["rules"] == played["rules"]
    )
