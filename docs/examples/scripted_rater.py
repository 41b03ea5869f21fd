"""Checks the rating loop with a scripted rater whose taste the product is never told.

    python scripted_rater.py DIR [SEED]

It compares levels of the shipped designer in `towerforge rate`'s server. The reward is fitted to that and the
designer trained further. The rater then chooses between old and new levels for the same briefs.
"""

import json
import subprocess
import sys
import urllib.request
from pathlib import Path
from typing import Any

import numpy as np

COMPARISONS = 100
MISTAKES = 0.1
LEVELS = 100
TOWERFORGE = [sys.executable, "-m", "towerforge"]


def liking(level: dict[str, Any]) -> float:
    """It likes slots on high ground and lakes, and dislikes trees. No trait of the reward is the first."""
    heights = np.mean([level["heights"][y][x] for x, y in level["slots"]])
    return 8 * heights + len(level["scenery"]["water"]) - 0.5 * len(level["scenery"]["trees"])


def generated(out: Path, seed: int, *options: object) -> list[dict[str, Any]]:
    run(
        "generate",
        "--out",
        out,
        "--count",
        LEVELS,
        "--difficulty",
        "0.2:0.7",
        "--seed",
        seed,
        "--to",
        "json",
        *options,
    )
    return [json.loads(path.read_text()) for path in sorted(out.glob("level_*.json"))]


def run(*arguments: object) -> None:
    subprocess.run([*TOWERFORGE, *map(str, arguments)], check=True)


def call(address: str, body: object = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    with urllib.request.urlopen(
        urllib.request.Request(address, data, {"Content-Type": "application/json"})
    ) as reply:
        return json.load(reply)


def compare(folder: Path, rng: np.random.Generator) -> None:
    with subprocess.Popen([*TOWERFORGE, "rate", folder], stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr is not None
            address = next(
                word for line in server.stderr for word in line.split() if word.startswith("http:")
            )
            address += f"sets/{folder.name}"
            for _ in range(COMPARISONS):
                names = call(f"{address}/next?rater=scripted")["levels"]
                first, second = (liking(call(f"{address}/levels/{name}.json")) for name in names)
                better = "level" if (first > second) != (rng.random() < MISTAKES) else "other"
                call(
                    f"{address}/ratings",
                    {"rater": "scripted", "level": names[0], "other": names[1], "better": better},
                )
        finally:
            server.terminate()


def main(folder: Path, seed: int) -> None:
    generated(folder / "rated", 2 * seed)
    compare(folder / "rated", np.random.default_rng(seed))
    run("rate", folder / "rated", "--fit")
    run("train", folder / "rated/rated.toml", "--run", folder / "run", "--set", f"training.seed={seed}")
    old = generated(folder / "old", 2 * seed + 1)
    new = generated(folder / "new", 2 * seed + 1, "--policy", folder / "run/designer.onnx")
    preferred = np.mean([liking(after) > liking(before) for before, after in zip(old, new, strict=True)])
    print(f"The scripted rater prefers the new level in {preferred:.0%} of {LEVELS} pairs.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0)
