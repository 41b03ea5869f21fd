"""The four parts of a level's reward, each from 0 to 1."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from python_agent.config.schema import Reward
from python_agent.levels.verdict import DIFFICULTY_TOLERANCE, Judged

# A wave that takes more than this share of the panel's losses is a spike.
SPIKE_SHARE = 0.5
# A program is concise up to this many statements for each cell of its map.
CONCISE_STATEMENTS = 0.55


def of(level: Judged, settings: Reward, tolerance: float = DIFFICULTY_TOLERANCE) -> dict[str, float | None]:
    """The parts, in the order of `PartWeight`."""
    return {
        "gameplay": gameplay(level, tolerance),
        "visual": visual(level, settings),
        "code": code(level),
        "performance": performance(level, settings),
    }


def gameplay(level: Judged, tolerance: float = DIFFICULTY_TOLERANCE) -> float:
    """Closeness to the brief. Lives lost pay nothing in themselves, so unwinnable levels never pay."""
    playtest = level.playtest
    if level.design is not None:
        near = 0.35 * nearness(level.difficulty_error / tolerance) + 0.2 * nearness(level.length_error)
        return (near + 0.45 * 0.4 ** len(level.flaws)) * (1.0 if playtest["winnable"] else 0.4)
    worst_wave = max(playtest["per_wave"]) / max(playtest["difficulty"], DIFFICULTY_TOLERANCE)
    closeness = (
        0.55 * nearness(level.difficulty_error / tolerance)
        + 0.2 * nearness(level.length_error)
        + 0.15 * (not level.misses)
        + 0.1 * min(1.0, (1 - worst_wave) / (1 - SPIKE_SHARE))
    )
    wrong_kind = bool({"size", "theme", "roads", "resources", "kept"} & set(level.misses))
    for flaw in (not playtest["winnable"], not playtest["real_game"], wrong_kind):
        closeness *= 0.4 if flaw else 1.0
    return closeness


def visual(level: Judged, weights: Reward) -> float | None:
    """None where the brief has no picture."""
    if level.ssim is None or level.perceptual_distance is None:
        return None
    return weighted_mean(
        (weights.ssim_weight, max(level.ssim, 0.0)),
        (weights.lpips_weight, max(1 - level.perceptual_distance, 0.0)),
        (weights.road_overlap_weight, level.road_overlap),
    )


def code(level: Judged) -> float:
    statements = level.inspection["statements"]
    concise = min(1.0, CONCISE_STATEMENTS * math.prod(level.level["size"]) / len(statements))
    tidy = concise * 0.7 ** len(level.inspection["dead_lines"])
    known = level.brief.target.statements if level.brief.target else None
    return weighted_mean((1, tidy), (1, None if known is None else tree_similarity(statements, known)))


def performance(level: Judged, budgets: Reward) -> float:
    """1 within the budgets, and 0 at twice the scene's triangles or draw calls.

    At twice the triangles of a pack's models it is halved, so of two heavy skins the lighter always pays.
    """
    cost, cells = level.inspection["cost"], math.prod(level.level["size"])
    triangles = (cost["triangles"] - cost["model_triangles"]) / (budgets.triangle_budget * cells)
    draw_calls = cost["draw_calls"] / (budgets.draw_call_budget * max(1, cells / 100))
    models = cost["model_triangles"] / (budgets.model_triangle_budget * cells)
    return min(1.0, max(0.0, 2 - max(triangles, draw_calls))) / max(1.0, models)


def tree_similarity(first: Sequence[Sequence[Any]], second: Sequence[Sequence[Any]]) -> float:
    """The Dice coefficient of two programs' syntax-tree fragments."""
    ours, theirs = _fragments(first), _fragments(second)
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def weighted_mean(*terms: tuple[float, float | None]) -> float:
    """The mean of the (weight, value) terms that have a value."""
    present = [(weight, value) for weight, value in terms if value is not None]
    total = sum(weight for weight, _ in present)
    return sum(weight * value for weight, value in present) / total if total else 0.0


def _fragments(statements: Sequence[Sequence[Any]]) -> Counter[Hashable]:
    """Each node's label, each statement's subtree, and each pair of neighbouring moves of a road."""
    fragments: Counter[Hashable] = Counter()
    before = ""
    for statement in statements:
        fragments.update([statement[0], repr(statement)])
        if statement[0] in ("go", "join"):
            fragments[before, repr(statement)] += 1
        before = repr(statement)
    return fragments


def nearness(tolerances: float) -> float:
    """1 at no error and a half at the tolerance, with a tail long enough to lead a far miss back."""
    return 1 / (1 + tolerances**2)
