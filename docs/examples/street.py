"""Plots along a street, as an environment for Towerforge's trainer: `python street.py DIR [KEY=VALUE]...`."""

import sys
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import onnxruntime
from gymnasium import spaces

import towerforge

LOTS, MOST_SHOPS = 16, 2
FREE, TREE, HOUSE, SHOP, PARK = ".", "t", "H", "S", "p"
WIDTHS = {HOUSE: 2, SHOP: 3, PARK: 1}
PLOTS = [(kind, lot) for kind in WIDTHS for lot in range(LOTS)]


class Street(gymnasium.Env):
    """Fill a street of 16 lots with houses (2 lots), shops (3) and parks (1). An old tree needs a park.

    Actions: `kind * 16 + first lot`.
    Reward: 1 for each house beside a park, and -2 for each shop more or fewer than the street asks for.
    End: when every lot is taken.
    """

    action_space = spaces.Discrete(len(PLOTS))
    observation_space = spaces.Dict(
        shops_missing=spaces.Box(-LOTS, MOST_SHOPS, (1,)),
        free=spaces.MultiBinary(LOTS),
        action_features=spaces.Box(0, 2, (len(PLOTS), 6)),
        action_mask=spaces.MultiBinary(len(PLOTS)),
    )

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[dict, dict]:
        super().reset(seed=seed)
        self.lots = [TREE if chance < 0.1 else FREE for chance in self.np_random.random(LOTS)]
        self.shops_missing = int(self.np_random.integers(MOST_SHOPS + 1))
        self.houses: list[int] = []
        return self._observation(), {}

    def step(self, action: int) -> tuple[dict, float, bool, bool, dict]:
        (kind, lot), before = PLOTS[action], self._worth()
        self.lots[lot : lot + WIDTHS[kind]] = kind * WIDTHS[kind]
        self.houses += [lot] * (kind == HOUSE)
        self.shops_missing -= kind == SHOP
        is_full = not {FREE, TREE} & set(self.lots)
        reward = self._worth() - before - 2 * abs(self.shops_missing) * is_full
        return self._observation(), reward, is_full, False, {}

    def _beside(self, kind: str, lot: int) -> list[str]:
        return [self.lots[at] for at in (lot - 1, lot + WIDTHS[kind]) if 0 <= at < LOTS]

    def _worth(self) -> int:
        return sum(PARK in self._beside(HOUSE, lot) for lot in self.houses)

    def _observation(self) -> dict[str, np.ndarray]:
        mask, features = np.zeros(len(PLOTS), np.int8), np.zeros((len(PLOTS), 6), np.float32)
        for action, (kind, lot) in enumerate(PLOTS):
            ground = self.lots[lot : lot + WIDTHS[kind]]
            if ground == [FREE] * WIDTHS[kind] or (kind, ground) == (PARK, [TREE]):
                beside = self._beside(kind, lot)
                green = beside.count(PARK) + beside.count(TREE)
                mask[action] = 1
                features[action] = [
                    *(kind == one for one in WIDTHS),
                    green,
                    *map(beside.count, (HOUSE, FREE)),
                ]
        return {
            "shops_missing": np.array([self.shops_missing], np.float32),
            "free": np.array([lot == FREE for lot in self.lots], np.int8),
            "action_features": features,
            "action_mask": mask,
        }


def main(folder: Path, overrides: list[str]) -> None:
    settings = towerforge.load_settings(Path(__file__).with_name("street.toml"), overrides)
    summary = towerforge.train(settings, folder, environment=Street)
    print(f"mean return: {summary['before']['return']:.2f} before, {summary['after']['return']:.2f} after")

    policy, street = onnxruntime.InferenceSession(folder / "own.onnx"), Street()
    for seed in range(3):
        (seen, _), is_full = street.reset(seed=seed), False
        asked = f"{''.join(street.lots)} with {street.shops_missing} shops"
        while not is_full:
            inputs = {
                "state": np.concatenate([seen["shops_missing"], seen["free"]], dtype=np.float32)[None],
                "action_features": seen["action_features"][None],
                "action_mask": seen["action_mask"].astype(np.uint8)[None],
            }
            seen, _, is_full, _, _ = street.step(policy.run(["probabilities"], inputs)[0].argmax())
        print(f"{asked}: {''.join(street.lots)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
