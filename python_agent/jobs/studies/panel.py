"""`python -m python_agent.jobs.studies.panel` measures panel 1 and the towers."""

import time
from collections.abc import Iterable

import numpy as np

from python_agent.config.schema import Engine, Environment, Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.policies.writing import at_random, write_programs
from python_agent.levels.brief import Brief

LEVELS = 300
TOWER_LEVELS = 40
TOWERS = ("basic", "cannon", "archer", "frost")
WAVES = ("10 normal", "12 fast", "6 armoured", "8 flying", "2 boss")


def main() -> None:
    with GodotClient(Settings(engine=Engine(workers=1), environment=Environment(panel=1))) as godot:
        briefs = [{"size": [10, 10], "road_length": 20 + index % 25} for index in range(LEVELS)]
        drafts = [draft["program"] for draft in godot.draft(briefs, range(LEVELS))]
        written = write_programs(
            BatchedDesignerEnv(godot), at_random, [Brief()] * LEVELS, np.random.default_rng(0)
        )
        for name, programs in (("drafts", drafts), ("random", [one.program or "" for one in written])):
            _survey_panel(godot, name, programs)
    print("expert's losses against", *WAVES, sep=" | ")
    for allowed in [*((tower,) for tower in TOWERS), TOWERS[:-1], TOWERS]:
        with GodotClient(Settings(environment=Environment(tower_types=allowed, panel=1))) as godot:
            losses = (_expert_losses(godot, drafts[:TOWER_LEVELS], wave) for wave in WAVES)
            print(", ".join(allowed), _row(losses), sep=" | ")


def _survey_panel(godot: GodotClient, name: str, programs: list[str]) -> None:
    started = time.perf_counter()
    reports = godot.playtest(programs, [0] * len(programs))
    milliseconds = (time.perf_counter() - started) * 1000 / sum(report["games"] for report in reports)
    first = np.array([report["difficulty"] for report in reports])
    gaps = abs(first - [report["difficulty"] for report in godot.playtest(programs, [1] * len(programs))])
    by_player = (
        np.mean([report["by_player"][player] for report in reports]) for player in godot.facts["players"]
    )
    print(f"{name}: {milliseconds:.2f} ms a game")
    print("  losses from careless to expert:", _row(by_player))
    print(
        "  share in each fifth of the difficulty range:", _row(np.histogram(first, 5, (0, 1))[0] / len(first))
    )
    asked_for = abs(first - 0.45) <= 0.35
    print(f"  other seeds differ by {gaps.mean():.3f}; from 0.1 to 0.8, {gaps[asked_for].mean():.3f}")


def _expert_losses(godot: GodotClient, programs: list[str], wave: str) -> float:
    """With every wave replaced by `wave`, at a strength that troubles the expert."""
    counts = (len(found["level"]["waves"]) for found in godot.inspect(programs))
    levels = godot.restated(programs, [f"wave {wave}\n" * count + "strength 190" for count in counts])
    reports = godot.playtest(levels, [0] * len(levels), player="expert")
    return float(np.mean([report["lives_lost_share"] for report in reports]))


def _row(values: Iterable[float]) -> str:
    return " | ".join(f"{value:.2f}" for value in values)


if __name__ == "__main__":
    main()
