"""The first stage of a run with skins: a dresser learns from the reward which skins suit a picture.

One skin moves a level's reward far less than its road or its waves do, and skins change no game. So no
game is played here: a draft is drawn and scored in each of a few skins with all else the same, and the
dresser is moved towards those that earned most.
"""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F

from python_agent.files import write_atomically
from python_agent.learning.algorithms import ranks
from python_agent.learning.envs.dressing import (
    DRESSER,
    METADATA,
    dresser_beside,
    dresser_observation,
    use_dresser,
)
from python_agent.learning.networks.dresser import DresserNetwork
from python_agent.learning.networks.exporting import export_onnx, load_weights
from python_agent.learning.reward import parts
from python_agent.learning.reward.judge import Judge
from python_agent.learning.tasks.briefs import BriefSource, Kind
from python_agent.learning.tasks.sketch import sketch
from python_agent.learning.training.job import Job
from python_agent.learning.training.warm_start import one_cycle
from python_agent.levels.brief import Brief, Target, resized

LEVELS_IN_A_ROUND, SAME_SIZE = 64, 16
SKINS_TRIED = 4
# The shares of levels whose picture is a render and a sketch. Only a render can show a skin.
KINDS = {Kind.RENDER: 0.75, Kind.SKETCH: 0.05, Kind.PLAIN: 0.2}
STEPS_IN_A_ROUND, BATCH_SIZE, LEARNING_RATE = 100, 24, 4e-3
# A skin that earns this much less than another should be e times less likely.
TEMPERATURE = 1e-4

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fitting:
    """One level tried in a few skins for one role."""

    obs: dict[str, np.ndarray]
    rewards: np.ndarray
    # Which of them its picture shows, if it is a render. This is reported, and never learned from.
    shown: int | None


def prepare_dresser(job: Job, source: BriefSource, judge: Judge) -> None:
    """Give the run its `dresser.onnx`, if it has skins and no dresser yet, and dress its levels with it."""
    if not job.godot.skins:
        return
    path, start_from = job.folder.path / DRESSER, job.settings.training.start_from
    start = dresser_beside(None if start_from is None else Path(start_from))

    def trained() -> bytes | None:
        if not path.exists() and job.settings.art.dressing_levels:
            DressingStage(job, source, judge, None if start_from is None else start).run(path)
        elif not path.exists():
            write_atomically(path, start.read_bytes())
        return path.read_bytes() if path.exists() else None

    if (content := ranks.lead(trained)) is not None:
        use_dresser(job.godot, path, content)


class DressingStage:
    def __init__(self, job: Job, source: BriefSource, judge: Judge, start: Path | None) -> None:
        self._job, self._source, self._judge = job, source, judge
        with torch.random.fork_rng([]):
            torch.manual_seed(job.settings.training.seed)
            self._network = DresserNetwork()
        if start is not None:
            load_weights(self._network, start)
        self._optimiser = torch.optim.AdamW(self._network.parameters())
        self._fittings: list[Fitting] = []

    def run(self, path: Path) -> None:
        """A run that is stopped meanwhile leaves no file, and begins this stage again."""
        job, total = self._job, self._job.settings.art.dressing_levels
        for first in range(0, total, LEVELS_IN_A_ROUND):
            if job.stop.is_set():
                return
            count = min(LEVELS_IN_A_ROUND, total - first)
            with job.stopwatch.phase("dress", count):
                fresh = job.attempt("dressing", first, partial(self._fitted, count))
                figures = self._figures(fresh)
                self._fittings += fresh
                rates = map(one_cycle, np.linspace(first, first + count, STEPS_IN_A_ROUND) / total)
                figures["dressing_loss"] = self._learn(list(rates), job.rng("dresser", first))
            job.folder.record("dressing", 0, {"dressed_levels": first + count, **figures})
            job.display.update("dressing", first + count, total, figures)
        self._export(path)
        log.info("Wrote %s, which learned from %d levels", path, total)

    def _fitted(self, count: int, rng: np.random.Generator) -> list[Fitting]:
        godot, source, side = self._job.godot, self._source, self._job.settings.scoring.size
        layouts = [
            source.in_pack(layout, list(godot.skins), rng)
            for layout in source.curriculum.layouts(count, rng, 1.0, SAME_SIZE)
        ]
        programs = [draft["program"] for draft in source.drafts(layouts, rng)]
        kinds = rng.choice(np.array(list(KINDS)), count, p=list(KINDS.values()))
        levels = [found["level"] for found in godot.inspect(programs)]
        tried: list[tuple[Brief, str, str]] = []
        asked = []
        for layout, program, level, frame, kind in zip(
            layouts, programs, levels, godot.frames(programs, side), kinds, strict=True
        ):
            pixels = frame if kind is Kind.RENDER else resized(sketch(level, rng), side, side)
            brief = replace(layout, target=None if kind is Kind.PLAIN else Target(pixels))
            for role, worn in level.get("skins", {}).items():
                skins = godot.skins[level["theme"]][role]
                others = rng.permutation([name for name in skins if name != worn])[: SKINS_TRIED - 1]
                names = rng.permutation([worn, *others]).tolist()
                tried += [(brief, program, f"skin {role} {name}") for name in names]
                obs = dresser_observation(brief, role, [skins[name] for name in names])
                asked.append((obs, names.index(worn) if kind is Kind.RENDER else None))
        rewards = iter(self._rewards(tried))
        return [Fitting(obs, np.fromiter(rewards, float, len(obs["skins"])), shown) for obs, shown in asked]

    def _rewards(self, tried: Sequence[tuple[Brief, str, str]]) -> np.ndarray:
        """The designer's own visual and performance parts, in its weights. No other part differs."""
        reward, (briefs, programs, skins) = self._job.settings.reward, zip(*tried, strict=True)
        levels = self._judge.judged(briefs, self._job.godot.restated(programs, skins), [{}] * len(tried))
        visual = np.array([parts.visual(level, reward) or 0.0 for level in levels])
        performance = np.array([parts.performance(level, reward) for level in levels])
        return reward.visual_quality_weight * visual + reward.performance_weight * performance

    @torch.no_grad()
    def _figures(self, fresh: Sequence[Fitting]) -> dict[str, float]:
        """On levels that it has not learned from."""
        picks = [int(self._logits([one]).argmax()) for one in fresh]
        hits = [pick == one.shown for pick, one in zip(picks, fresh, strict=True) if one.shown is not None]
        return {"picks_shown_skin": float(np.mean(hits))} if hits else {}

    def _learn(self, rates: Sequence[float], rng: np.random.Generator) -> float:
        alike = defaultdict(list)
        for one in self._fittings:
            alike[one.obs["picture"].shape, len(one.rewards)].append(one)
        groups, losses = list(alike.values()), [0.0]
        shares = [len(group) / len(self._fittings) for group in groups]
        for rate in rates if groups else ():
            group = groups[rng.choice(len(groups), p=shares)]
            batch = [group[index] for index in rng.permutation(len(group))[:BATCH_SIZE]]
            wanted = (torch.tensor(np.stack([one.rewards for one in batch])) / TEMPERATURE).softmax(-1)
            loss = F.kl_div(self._logits(batch).log_softmax(-1), wanted.float(), reduction="batchmean")
            self._optimiser.param_groups[0]["lr"] = LEARNING_RATE * rate
            self._optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
            self._optimiser.step()
            losses.append(loss.item())
        return sum(losses) / len(rates)

    def _logits(self, batch: Sequence[Fitting]) -> torch.Tensor:
        obs = {name: torch.tensor(np.stack([one.obs[name] for one in batch])) for name in batch[0].obs}
        return self._network(**obs)

    def _export(self, path: Path) -> None:
        role, skins = next(iter(next(iter(self._job.godot.skins.values())).items()))
        # The exporter would take two axes of one length to be the same.
        obs = dresser_observation(Brief((7, 9)), role, [next(iter(skins.values()))] * 5)
        export_onnx(self._network, obs, METADATA, path)
