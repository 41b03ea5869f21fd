"""How a designer of version 2 learns its waves: from the script's lessons, and then by PPO and hindsight."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from python_agent.engine.bridge.wire import Message
from python_agent.errors import LevelCrash
from python_agent.learning.algorithms import ppo
from python_agent.learning.algorithms.batches import sent, shuffled
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.episode import Episode
from python_agent.learning.networks.batch import Batch, Evaluation
from python_agent.learning.networks.exporting import load_weights
from python_agent.learning.networks.waves import WaveExporter, WaveNetwork
from python_agent.learning.policies.policy_file import WAVES, metadata_of
from python_agent.learning.reward.judge import on_a_map
from python_agent.learning.reward.waves import better_amounts, wave_rewards
from python_agent.learning.training.job import MOST_DETOURS, Job
from python_agent.learning.training.warm_start import one_cycle
from python_agent.learning.wave_records import WaveRecord
from python_agent.levels.brief import Brief
from python_agent.levels.verdict import Judged

# The spread of the mistakes that the script makes on purpose in its lessons.
BLUNDER = 0.3
RESTRAINT = -0.7
HUBER_AMOUNT, HINDSIGHT_SCALE = 0.2, 1.5


class WaveStage:
    def __init__(self, job: Job) -> None:
        self._job, self._inputs = job, job.godot.wave_inputs
        settings = job.settings
        self.network = WaveNetwork(self._inputs, settings.model)
        if (start := settings.training.start_from) and WAVES in (found := metadata_of(Path(start))):
            load_weights(self.network, Path(start), base64.b64decode(found[WAVES]))
        own = settings.training.model_copy(update={"start_from": None})
        self._learner = Learner(self.network, own, job.health.failed)
        self._returns = ppo.RunningReturns()

    @cached_property
    def _exporter(self) -> WaveExporter:
        return WaveExporter(self._inputs, self._job.settings.model)

    def text(self) -> str:
        return self._exporter.text(self.network)

    def lessons(self, briefs: Sequence[Brief], maps: Sequence[str]) -> list[Episode]:
        orders = list(map(on_a_map, briefs, maps))
        with self._job.stopwatch.phase("play", len(orders)):
            designs = self._scripted(orders)
        return [
            WaveRecord.of(one["record"], self._inputs).as_a_lesson() for one in designs if "record" in one
        ]

    def _scripted(self, orders: Sequence[Message]) -> list[Message]:
        for _ in range(MOST_DETOURS):
            try:
                return self._job.godot.design({"blunder": BLUNDER}, orders, records=True, confirms=False)
            except LevelCrash as crash:
                self._job.health.set_aside(crash)
                orders = [order for order in orders if order["map"] not in crash.programs]
        return []

    def imitate_epoch(self, lessons: Sequence[Episode], epoch: int) -> dict[str, float]:
        job, warm_start = self._job, self._job.settings.warm_start
        rng, size = job.rng("wave epoch", epoch), job.settings.training.batch_size // 2 or 1
        batches = [batch for _ in range(job.settings.waves.passes) for batch in shuffled(lessons, size, rng)]
        places = (epoch + np.arange(len(batches)) / len(batches)) / warm_start.epochs
        restraint = self.network.restraint
        torch.nn.init.zeros_(restraint)
        # It is held still by a hook, since ranks expect a gradient for every weight.
        with job.stopwatch.phase("imitate", len(lessons)), restraint.register_hook(torch.zeros_like):
            losses = self._learner.imitate(
                lessons, batches, [warm_start.learning_rate * one_cycle(at) for at in places]
            )
        torch.nn.init.constant_(restraint, RESTRAINT)
        return _named(losses)

    def forget_momentum(self) -> None:
        self._learner.forget_momentum()

    def update(
        self, levels: Sequence[Judged | None], progress: float, rng: np.random.Generator
    ) -> dict[str, float]:
        """One round of PPO on the waves of these levels. Those whose waves were kept teach nothing."""
        settings = self._job.settings
        written = [level for level in levels if level and level.design and "record" in level.design]
        if not written:
            return {}
        records = [WaveRecord.of((level.design or {})["record"], self._inputs) for level in written]
        episodes = [
            replace(record.episode, rewards=wave_rewards(record, level, settings.waves))
            for record, level in zip(records, written, strict=True)
        ]
        wanted = list(map(better_amounts, records, written))

        def hindsight(
            indices: np.ndarray, _batch: Batch, found: Evaluation
        ) -> tuple[Tensor, dict[str, Tensor]]:
            chosen = np.concatenate([wanted[index] for index in indices])
            counts, better = (
                sent(one, self._learner.device) for one in (np.isfinite(chosen), np.nan_to_num(chosen))
            )
            assert found.amounts is not None
            errors = F.huber_loss(found.amounts, better, "none", HUBER_AMOUNT)
            loss = torch.where(counts, errors, 0).mean() / HUBER_AMOUNT
            return HINDSIGHT_SCALE * settings.ppo.hindsight_weight * loss, {"hindsight_loss": loss}

        self._learner.settings = settings.training.model_copy(
            update={"learning_rate": settings.waves.learning_rate}
        )
        returns = self._returns if settings.reward.normalize else None
        losses = ppo.update(
            self._learner,
            episodes,
            settings.ppo,
            progress,
            rng,
            returns,
            hindsight,
            settings.waves.policy_weight,
        )
        return _named(losses | {"return": float(np.mean([one.rewards.sum() for one in episodes]))})

    def state_dict(self) -> dict[str, Any]:
        return {"learner": self._learner.state_dict(), "returns": self._returns.state_dict()}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self._learner.load_state_dict(state["learner"])
        self._returns.load_state_dict(state["returns"])


def _named(figures: Mapping[str, float]) -> dict[str, float]:
    return {f"waves/{name}": value for name, value in figures.items()}
