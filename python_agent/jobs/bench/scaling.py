"""What judging levels costs at ten times the batch, the waves and the map's area."""

import re
from collections.abc import Sequence
from functools import partial

from python_agent.engine.bridge.client import GodotClient
from python_agent.jobs.bench import rendering, scoring, work
from python_agent.jobs.bench.measuring import Plan, Result, Side, in_turn, timed

TIMES = 10
MOST_LEVELS = 16
# Sides of 32 cells hold 10.24 times the area of the stored levels.
LARGE_SIDE = 32


def measure(plan: Plan) -> Result:
    """The baseline is ten times the cost of the plain batch, so a ratio above 1 is better than linear."""
    settings, count = plan.settings, min(plan.levels, MOST_LEVELS)
    plain, size = work.programs()[:count], settings.scoring.size
    scorer = scoring.new_scorer(settings, 0)
    with GodotClient(settings) as godot, rendering.drawing_engine(settings) as renderer:
        batches = {
            "plain": plain,
            "batch": plain * TIMES,
            "waves": list(map(with_more_waves, plain)),
            "area": on_larger_maps(godot, plain),
        }
        sides: dict[str, Side] = {}
        for name, programs in batches.items():
            frames = rendering.draw(renderer, programs, size)
            play = partial(godot.playtest, programs, range(len(programs)), settings.environment.panel_games)
            sides |= {
                f"{name} play": timed(play),
                f"{name} draw": timed(partial(rendering.draw, renderer, programs, size)),
                f"{name} score": timed(partial(scorer.score, frames, frames[::-1])),
            }
        in_turn(sides, 1, None)
        seconds = in_turn(sides, plan.repeats, None)
    stages = {
        name: {stage: seconds[f"{name} {stage}"] for stage in ("play", "draw", "score")} for name in batches
    }

    def grown(name: str, **also: Result) -> Result:
        details = {"levels": count, "seconds": stages[name], "plain_seconds": stages["plain"]}
        return Result(
            sum(stages[name].values()), TIMES * sum(stages["plain"].values()), "s", None, details, also
        )

    return grown("batch", waves=grown("waves"), area=grown("area"))


def with_more_waves(program: str) -> str:
    """With lives enough that every wave is played: a game that is lost early would hide their cost."""
    waves = "".join(re.findall(r"^wave .*\n", program, re.MULTILINE))
    return re.sub(r"^lives \d+$", "lives 10000", program, flags=re.MULTILINE) + waves * (TIMES - 1)


def on_larger_maps(godot: GodotClient, programs: Sequence[str]) -> list[str]:
    """Drafts whose road is longer in step with the side, for the same gold, lives and waves."""
    briefs = [
        {"size": [LARGE_SIDE] * 2, "road_length": round(TIMES**0.5 * len(found["level"]["roads"][0]))}
        for found in godot.inspect(programs)
    ]
    economy = re.compile(r"^(?:gold|lives|wave|strength) .*\n", re.MULTILINE)
    return [
        economy.sub("", draft["program"]) + "".join(economy.findall(program))
        for draft, program in zip(godot.draft(briefs, range(len(briefs))), programs, strict=True)
    ]
