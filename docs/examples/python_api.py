"""Trains with a callback, then generates, playtests and scores: `python python_api.py DIR [KEY=VALUE]...`."""

import sys
from pathlib import Path
from typing import Any

from terms import lakes

import towerforge


def watch(row: dict[str, Any]) -> bool:
    """Returning true would save the run and raise `towerforge.Stopped`."""
    if row["stage"] == "ppo":
        print(f"{row['episodes']} episodes: return {row['return']:.2f}")
    return False


def main(folder: Path, overrides: list[str]) -> None:
    settings = towerforge.load_settings("testing", overrides)
    summary = towerforge.train(settings, folder / "run", callback=watch, reward_terms={"lakes": lakes})
    print("usable share after training:", summary["after"]["usable_share"])

    # With policy=folder / "run/designer.onnx", the new designer would write these.
    order = towerforge.Order(count=2, difficulty=(0.3, 0.6), size=(12, 9), theme="snow")
    delivery = towerforge.generate(folder / "levels", order, formats=["glb", "png"], settings=settings)
    bases = [folder / "levels" / level.name for level in delivery.levels]

    for report in towerforge.playtest([base.with_suffix(".level") for base in bases], seed=1):
        print(f"{report['level']}: difficulty {report['difficulty']:.2f}")
    print(
        "SSIM of the two:",
        towerforge.score(bases[0].with_suffix(".png"), bases[1].with_suffix(".png"))["ssim"],
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
