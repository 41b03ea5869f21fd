"""The conditions of a usable level, worked out from its JSON with none of the product's code."""

import numpy as np


def broken_conditions(level, bosses=("boss", "ogre")):
    """For a level whose pressure should rise."""
    playtest, (width, height) = level["playtest"], level["size"]
    road = np.array(sorted({tuple(cell) for one in level["roads"] for cell in one}))
    cells = np.array(list(np.ndindex(width, height)))
    far = (((cells[:, None] - road) ** 2).sum(2).min(1) > 9).mean()
    lost, waves = np.array(playtest["per_wave"]), level["waves"]
    kinds = [{group["enemy"] for group in wave} for wave in waves]
    ranks = np.argsort(np.argsort(playtest["pressure"], kind="stable"))
    holds = {
        "border": (road % [width - 1, height - 1] == 0).any(1).mean() <= 0.15,
        "far": far <= 0.15,
        # Ties are ranked by their order here, which can move the figure a little.
        "curve": np.corrcoef(ranks, range(len(waves)))[0, 1] >= 0.79,
        "early": lost[: len(waves) // 4].sum() <= 0.1 * lost.sum(),
        "late": lost[len(waves) // 2 :].sum() >= 0.65 * lost.sum(),
        "opening": len(kinds[0]) <= 2 and kinds[0].isdisjoint(bosses),
        "newcomers": all(len(kinds[at].difference(*kinds[:at])) <= 1 for at in range(1, len(waves))),
        "repeats": all(waves[at] != waves[at - 1] for at in range(1, len(waves))),
        "cheap": playtest["difficulty"] < 0.5
        or not playtest["cheap_wins"]
        or len(level.get("towers", "all")) == 1,
        "confirmed": playtest["difficulty_error"] <= 0.02,
        "game": playtest["winnable"] and playtest["real_game"],
    }
    return [name for name, held in holds.items() if not held]
