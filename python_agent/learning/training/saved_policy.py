"""A network as an ONNX policy: that of a run that is under way, or the one in a checkpoint."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.learning.envs.batched_defender import BatchedDefenderEnv
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.episode import Policy
from python_agent.learning.networks.defender import INPUTS, DefenderNetwork
from python_agent.learning.networks.designer import DesignerNetwork
from python_agent.learning.networks.exporting import export_difference, export_onnx
from python_agent.learning.networks.waves import WaveExporter, WaveNetwork
from python_agent.learning.onnx_session import policy_in
from python_agent.learning.policies.defending import play_games
from python_agent.learning.policies.policy_file import WAVES, OnnxDesigner, policy_metadata
from python_agent.learning.policies.writing import outputs_along, write_programs
from python_agent.learning.tasks.drills import validation_levels
from python_agent.levels.brief import Brief


def export_designer(
    godot: GodotClient,
    network: DesignerNetwork,
    waves: str | None,
    briefs: Sequence[Brief],
    rng: np.random.Generator,
    cost: tuple[int, float],
    path: Path,
) -> tuple[OnnxDesigner, float]:
    """Returns it with its largest difference from torch on `briefs`. `cost` is its games and seconds."""
    episodes = [one.episode for one in write_programs(BatchedDesignerEnv(godot), network.begin, briefs, rng)]
    metadata = policy_metadata("designer", godot.vocabulary["version"], godot.facts)
    if waves is not None:
        metadata |= {"inputs_version": "2", "rules": "any", WAVES: waves}
    spent = {"training_games": str(cost[0]), "training_seconds": f"{cost[1]:.0f}"}
    network.export(episodes[0], metadata | spent, path)
    designer = OnnxDesigner(path, metadata)
    outputs = (outputs_along(one, episodes) for one in (network.begin, designer))
    return designer, export_difference(path, *outputs)


def export_defender(
    godot: GodotClient,
    envs: BatchedDefenderEnv,
    network: DefenderNetwork,
    programs: Sequence[str],
    path: Path,
) -> tuple[Policy, float]:
    """Returns it with its largest difference from torch on `programs`."""
    games = [game.episode.steps for game in play_games(envs, network.decide, programs)]
    metadata = policy_metadata("defender", envs.version, godot.facts)
    metadata |= {"rules": "any"} if envs.version > 1 else {}
    export_onnx(network, {name: games[0][name][0] for name in INPUTS}, metadata, path)
    policy = policy_in(path, metadata)
    outputs = ([rows for steps in games for rows in one(steps)] for one in (network.decide, policy))
    return policy, export_difference(path, *outputs)


def defender_version(godot: GodotClient) -> int:
    return 1 if godot.facts["panel"] == godot.facts["rules_format"] == 1 else 2


def export_checkpoint(checkpoint: Mapping[str, Any], settings: Settings, agent: str, path: Path) -> None:
    state = checkpoint["state"]
    with GodotClient(settings) as godot:
        godot.use_panel(min(state["panel"], godot.facts["panel"]))
        if agent == "defender":
            envs = BatchedDefenderEnv(godot, defender_version(godot))
            defender = DefenderNetwork(envs.shapes, settings.defender)
            defender.load_state_dict(state["learner"]["network"])
            export_defender(godot, envs, defender, validation_levels(godot, 2, envs.version), path)
            return
        designer, waves = DesignerNetwork(godot.vocabulary, settings.model), None
        designer.load_state_dict(state["learner"]["network"])
        if WAVES in state:
            of_waves = WaveNetwork(godot.wave_inputs, settings.model)
            of_waves.load_state_dict(state[WAVES]["learner"]["network"])
            waves = WaveExporter(godot.wave_inputs, settings.model).text(of_waves)
        briefs, cost = [Brief(designer=1 + (WAVES in state))], (state["games"], checkpoint["seconds"])
        export_designer(godot, designer, waves, briefs, np.random.default_rng(0), cost, path)
