"""The shipped policies decide in Godot as they do in torch, on the observations that training gives."""

import base64
from pathlib import Path

import numpy as np
import pytest
import torch
from godot_scripts import run_script

from python_agent.config.schema import Defender, Model
from python_agent.engine.install.game import ready_project
from python_agent.learning.envs.batched_defender import BatchedDefenderEnv
from python_agent.learning.networks.defender import DefenderNetwork
from python_agent.learning.networks.designer import DesignerNetwork
from python_agent.learning.networks.exporting import load_weights
from python_agent.learning.policies.writing import NO_ACTION
from python_agent.levels.brief import Brief, Target, context_of
from python_agent.paths import EXPORTS

HERE = Path(__file__).parent


def assert_agreement(answers: list[dict], theirs: list[np.ndarray]) -> None:
    ours = [
        np.frombuffer(base64.b64decode(answer["outputs"]), np.float32).reshape(len(answer["actions"]), -1)
        for answer in answers
    ]
    pairs = list(zip(ours, theirs, strict=True))
    largest = max(np.abs(first - second).max() for first, second in pairs)
    print(f"{sum(map(len, ours))} decisions; the largest difference is {largest:.1e}")
    assert sum(map(len, ours)) >= 1000
    assert largest < 1e-4
    assert all((first.argmax(1) == second.argmax(1)).all() for first, second in pairs)


def test_the_designer_agrees_with_torch(godot):
    rng = np.random.default_rng(0)
    briefs = [
        Brief(
            size=[(10, 10), (13, 8), (7, 12)][index % 3],
            difficulty=round(rng.uniform(0.1, 0.8), 2),
            road_length=int(rng.integers(20, 35)),
            roads=2 if index % 5 == 0 else 1,
            target=Target(rng.integers(256, size=(12, 12, 3), dtype=np.uint8)) if index % 2 else None,
        )
        for index in range(36)
    ]
    request = [
        {"brief": brief.to_message(), "picture": brief.picture.tobytes().hex() if brief.target else ""}
        for brief in briefs
    ]
    written = run_script(ready_project(), HERE / "write_levels.gd", request)

    network = DesignerNetwork(godot.vocabulary, Model()).eval()
    load_weights(network, EXPORTS / "designer_classic.onnx")
    theirs = []
    for brief, answer in zip(briefs, written, strict=True):
        seen = godot.trace([brief.to_message()], [answer["actions"]]) | context_of(brief)
        seen["previous"] = np.array([NO_ACTION, *answer["actions"][:-1]])
        with torch.inference_mode():
            logits, _ = network({name: torch.tensor(rows)[None] for name, rows in seen.items()})
        theirs.append(logits[0].softmax(-1).numpy())

    assert_agreement(written, theirs)


@pytest.mark.parametrize(("version", "file"), [(1, "defender_classic.onnx"), (2, "defender.onnx")])
def test_the_defender_agrees_with_torch(godot, version, file):
    request = {"version": version, "programs": godot.drills(range(130 // version), version, version - 1)}
    played = run_script(ready_project(), HERE / "defend_levels.gd", request)

    envs = BatchedDefenderEnv(godot, version)
    network = DefenderNetwork(envs.shapes, Defender()).eval()
    load_weights(network, EXPORTS / file)
    theirs = []
    for answer in played:
        steps = [envs.advance({0: move})[0] for move in (answer["program"], *answer["actions"][:-1])]
        theirs.append(
            network.decide({name: np.concatenate([seen[name] for seen in steps]) for name in steps[0]})[0]
        )

    assert_agreement(played, theirs)
