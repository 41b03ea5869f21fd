"""What a person may like in a level. Each trait stops at 1, so that a taste for it cannot run away."""

import math

import numpy as np

from python_agent.engine.bridge.wire import Message


def traits(level: Message) -> dict[str, float]:
    """Each `Trait` of level JSON, from 0 to 1."""
    cells, roads = math.prod(level["size"]), [np.array(road) for road in level["roads"]]
    shares = {
        "winding": np.diff(roads[0], 2, axis=0).any(axis=1).sum() / len(roads[0]) / 0.5,
        "long_road": len(roads[0]) / cells / 0.5,
        "many_roads": (len(roads) - 1) / 2,
        "slots": len(level["slots"]) / cells / 0.2,
        "resources": len(level["resources"]) / cells / 0.06,
        **{name: len(found) / cells / 0.25 for name, found in level["scenery"].items()},
        "hills": np.count_nonzero(level["heights"]) / cells / 0.5,
        "many_waves": len(level["waves"]) / 12,
    }
    return {name: min(float(share), 1.0) for name, share in shares.items()}
