"""What the benchmarks work on: levels by the shipped designers, their frames, and how it wrote them.

All are committed, so that results stay comparable and two benchmarks need no Godot.
`python -m python_agent.jobs.bench.work` writes those under `classic` again. The levels under `keep` are from
`generate --rules keep --size 24x16 --waves 20 --count 16 --difficulty 0.2:0.6 --seed 17`, and its episodes
are scripted drafts of that size, which `python -m python_agent.jobs.bench.work keep` writes.
"""

import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from python_agent.config.schema import Environment, Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.files import replacing, write_atomically
from python_agent.learning.episode import Episode
from python_agent.levels.brief import Brief

VERSION = 1
LEVELS = 64
EPISODES = 32
FOLDER = Path(__file__).with_name(f"work_{VERSION}")


def programs(rules: str = "classic") -> list[str]:
    return [json.loads(line)["program"] for line in _file("levels.jsonl", rules).read_text().splitlines()]


def _file(name: str, rules: str) -> Path:
    return FOLDER / (name if rules == "classic" else f"{rules}_{name}")


def frames() -> np.ndarray:
    """uint8 [levels, size, size, 3], at the default scoring size."""
    with Image.open(FOLDER / "frames.webp") as column:
        return np.array(column.convert("RGB")).reshape(-1, column.width, column.width, 3)


def episodes(rules: str = "classic") -> tuple[Message, list[Episode]]:
    """The vocabulary that they were written in, and the episodes, which have no rewards."""
    with np.load(_file("episodes.npz", rules)) as archive:
        stored = dict(archive)

    def named(prefix: str) -> dict[str, np.ndarray]:
        return {name.removeprefix(prefix): rows for name, rows in stored.items() if name.startswith(prefix)}

    ends = stored["lengths"].cumsum()
    return json.loads(stored["vocabulary"].item()), [
        Episode(
            {name: rows[index] for name, rows in named("context_").items()},
            {name: rows[steps] for name, rows in named("steps_").items()},
            stored["actions"][steps],
        )
        for index, steps in enumerate(map(slice, ends - stored["lengths"], ends))
    ]


def _write(godot: GodotClient) -> None:
    from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
    from python_agent.learning.policies.policy_file import open_designer
    from python_agent.learning.policies.writing import decisive, write_programs
    from python_agent.learning.tasks.held_out import held_out_briefs
    from python_agent.paths import CLASSIC_DESIGNER

    envs = BatchedDesignerEnv(godot)
    designer, _ = open_designer(godot, envs, CLASSIC_DESIGNER)
    briefs = held_out_briefs(godot, 1, LEVELS)
    written = write_programs(envs, decisive(designer), briefs, np.random.default_rng(0))
    texts = [str(one.program) for one in written]
    write_atomically(FOLDER / "levels.jsonl", "".join(json.dumps({"program": one}) + "\n" for one in texts))
    with replacing(FOLDER / "frames.webp") as scratch:
        column = np.concatenate(godot.frames(texts, Settings().scoring.size))
        Image.fromarray(column).save(scratch, lossless=True, quality=100)
    _write_episodes(godot, [one.episode for one in written[:EPISODES]], "classic")


def _write_drafts(godot: GodotClient) -> None:
    from python_agent.learning.policies.writing import traced_episodes

    briefs = [Brief((24, 16), 0.4, designer=2, more={"seed": seed}) for seed in range(EPISODES // 2)]
    drafts = godot.draft([brief.to_message() for brief in briefs], range(len(briefs)))
    _write_episodes(godot, traced_episodes(godot, briefs, [draft["actions"] for draft in drafts]), "keep")


def _write_episodes(godot: GodotClient, kept: list[Episode], rules: str) -> None:
    arrays = {
        "vocabulary": np.array(json.dumps(godot.vocabulary)),
        "lengths": np.array([len(one.actions) for one in kept]),
        "actions": np.concatenate([one.actions for one in kept]),
        **{f"context_{name}": np.stack([one.context[name] for one in kept]) for name in kept[0].context},
        **{f"steps_{name}": np.concatenate([one.steps[name] for one in kept]) for name in kept[0].steps},
    }
    with replacing(_file("episodes.npz", rules)) as scratch:
        np.savez_compressed(scratch, allow_pickle=False, **arrays)


if __name__ == "__main__":
    if sys.argv[1:] == ["keep"]:
        with GodotClient(Settings(environment=Environment(rules="keep"))) as opened:
            _write_drafts(opened)
    else:
        with GodotClient() as opened:
            opened.use_panel(1)
            _write(opened)
