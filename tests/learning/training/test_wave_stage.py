import numpy as np
import pytest
import torch
from samples import tiny_settings

from python_agent import train
from python_agent.learning.algorithms.batches import Batch
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.networks.waves import WaveExporter, WaveNetwork
from python_agent.learning.policies.policy_file import WAVES, metadata_of
from python_agent.learning.reward.judge import WaveJudge, on_a_map
from python_agent.learning.training.job import open_job
from python_agent.learning.training.versions import designer_version
from python_agent.learning.training.wave_stage import WaveStage
from python_agent.learning.wave_records import WaveRecord
from python_agent.levels.brief import Brief
from python_agent.paths import CLASSIC_DESIGNER, SHIPPED_DESIGNER


def maps_and_briefs(godot, seeds, **more):
    briefs = [Brief((8, 8), 0.3, designer=2, more={"seed": int(seed), "waves": 5, **more}) for seed in seeds]
    return briefs, [one["program"] for one in godot.draft([brief.to_message() for brief in briefs], seeds)]


def test_godot_and_torch_give_a_recorded_episode_the_same_chances_under_unseen_rules(godot, rng):
    settings = tiny_settings()
    network = WaveNetwork(godot.wave_inputs, settings.model)
    for weights in network.parameters():
        weights.data += 0.05 * torch.randn_like(weights)
    judge = WaveJudge(godot, settings).with_waves(
        WaveExporter(godot.wave_inputs, settings.model).text(network)
    )
    levels = judge.quickly(*maps_and_briefs(godot, [1, 2], rules="-7"), rng)
    episodes = [WaveRecord.of(level.design["record"], godot.wave_inputs).episode for level in levels]
    _, taken, values, *_ = Learner(network, settings.training).evaluate(
        Batch.of(episodes, torch.device("cpu"))
    )
    assert taken.tolist() == pytest.approx(np.concatenate([one.log_probs for one in episodes]), abs=2e-3)
    assert values.tolist() == pytest.approx(np.concatenate([one.values for one in episodes]), abs=1e-4)
    assert levels[0].level["waves"][0][0]["enemy"] == "e0"


@pytest.mark.slow
def test_a_few_updates_of_ppo_alone_raise_the_designers_reward(tmp_path, rng):
    alone = [
        "ppo.hindsight_weight=0",
        "ppo.entropy_weight=0",
        "ppo.anchor_weight=0",
        "training.batch_size=16",
    ]
    settings = tiny_settings(*alone, "waves.learning_rate=0.002", "engine.workers=2")
    with open_job(settings, tmp_path / "run", "designer") as job:
        waves, judge, returns = WaveStage(job), WaveJudge(job.godot, settings), []
        for number in range(8):
            orders = maps_and_briefs(job.godot, range(64 * number, 64 * number + 64), cohort=30)
            levels = judge.with_waves(waves.text()).quickly(*orders, rng)
            returns.append(waves.update(levels, 0, rng)["waves/return"])
    assert np.mean(returns[-2:]) > np.mean(returns[:2]) + 0.1


@pytest.mark.parametrize(
    ("overrides", "version"),
    [
        ([], 2),
        (["environment.panel=1"], 1),
        (["revision.episodes=8"], 1),
        (["aids.mutations=always"], 1),
        (["aids.mutations=never"], 2),
        ([f"training.start_from={CLASSIC_DESIGNER}"], 1),
        ([f"training.start_from={CLASSIC_DESIGNER}", "model.version=2"], 2),
        ([f"training.start_from={SHIPPED_DESIGNER}"], 2),
        ([f"training.start_from={SHIPPED_DESIGNER}", "aids.memory=stuck"], 1),
    ],
)
def test_settings_that_only_version_1_has_train_that_version(overrides, version):
    assert designer_version(tiny_settings(*overrides), True) == version


@pytest.mark.slow
def test_drafts_with_kept_parts_are_lessons_too(tmp_path):
    asked = ["waves.lesson_share=1", "curriculum.enabled=true", "curriculum.scaffold_share=1"]
    train(tiny_settings(*asked, "training.max_episodes=8", "warm_start.share=1"), tmp_path)
    assert '"waves/imitation_loss"' in (tmp_path / "metrics.jsonl").read_text()


@pytest.mark.slow
def test_no_recipe_that_a_playtest_tries_wins_a_hard_level_at_the_first_try(godot):
    briefs = [Brief((10, 10), 0.5 + at / 320, designer=2, more={"seed": 5000 + at}) for at in range(80)]
    maps = godot.draft([brief.to_message() for brief in briefs], range(80))
    orders = [on_a_map(brief, one["program"]) for brief, one in zip(briefs, maps, strict=True)]
    designs = godot.design({"waves": metadata_of(SHIPPED_DESIGNER)[WAVES]}, orders)
    assert sum("cheap_win" in one["flaws"] for one in designs) <= 1
