from dataclasses import replace

import numpy as np
import pytest
import torch
from samples import HARBOUR, tiny_settings

from python_agent import Order
from python_agent.engine.bridge.client import GodotClient
from python_agent.jobs.generation.order import briefs_for
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.envs.dressing import DRESSER, METADATA, dressed, dresser_observation
from python_agent.learning.networks.dresser import DresserNetwork
from python_agent.learning.networks.exporting import load_weights
from python_agent.learning.onnx_session import open_policy
from python_agent.learning.policies.policy_file import open_designer
from python_agent.learning.policies.writing import at_random, write_programs
from python_agent.learning.reward.judge import Judge
from python_agent.learning.tasks.briefs import BriefSource
from python_agent.learning.training.dressing_stage import prepare_dresser
from python_agent.learning.training.job import open_job
from python_agent.levels.brief import Brief, Target
from python_agent.levels.export import Played, export_level
from python_agent.levels.kept import Kept
from python_agent.paths import EXPORTS

TOWERS = ("red", "blue", "yellow", "black")


@pytest.fixture
def pictured(packed, level):
    """For each tower skin, a brief whose picture shows it."""
    frames = packed.frames([level("blocks", f"skin tower {name}", "hill 5 5 1") for name in TOWERS], 64)
    return [Brief(theme="blocks", target=Target(frame)) for frame in frames]


def test_the_shipped_dresser_picks_the_pictured_skin_among_ones_it_never_saw(packed, pictured):
    # `heavy` looks just like `red`, with a thousand times the triangles.
    assert [brief.skins["tower"] for brief in dressed(packed, pictured, None)] == list(TOWERS)


def test_without_a_picture_the_skins_vary(packed):
    briefs = dressed(packed, [Brief(theme="harbour")] * 30, np.random.default_rng(0))
    assert {brief.skins["base"] for brief in briefs} == set(packed.skins["harbour"]["base"])


def test_a_skins_chance_follows_its_looks_and_not_its_place_and_torch_agrees(packed, pictured):
    session, network = open_policy(EXPORTS / DRESSER, METADATA), DresserNetwork()
    load_weights(network, EXPORTS / DRESSER)
    skins = np.array(list(packed.skins["blocks"]["tower"].values()))

    def seen(order):
        brief = replace(pictured[0], size=(13, 8))
        return {
            name: value[None].copy()
            for name, value in dresser_observation(brief, "tower", skins[order]).items()
        }

    logits = network(**{name: torch.tensor(value) for name, value in seen([0, 1, 2, 3, 4]).items()})[
        0
    ].detach()
    for order in ([4, 2, 0, 1, 3], [3, 1], [2]):
        assert session.run(None, seen(order))[0][0] == pytest.approx(
            logits[order].softmax(0).numpy(), abs=1e-4
        )


def test_a_kept_theme_keeps_its_skins(packed, level):
    program = level("blocks", "skin tower heavy")
    kept = Kept(program, packed.inspect([program])[0]["level"], ("theme",))
    briefs = [Brief(theme="blocks", kept=kept)]
    [written] = write_programs(BatchedDesignerEnv(packed), at_random, briefs, np.random.default_rng(0))
    assert packed.inspect([written.program])[0]["level"]["skins"] == {"tower": "heavy"}


def test_the_shipped_designer_writes_a_packs_level_in_the_skins_of_an_exported_picture(
    packed, level, tmp_path
):
    program = level("blocks", "skin tower yellow", "skin base blue")
    played = Played(program, {"playtest": {"replay": []}})
    [picture] = export_level(packed, played, tmp_path / "like", ["png"], tiny_settings().render)
    briefs, envs = briefs_for(packed, Order(like=picture)), BatchedDesignerEnv(packed)
    designer, _ = open_designer(packed, envs, EXPORTS / "designer.onnx")
    [written] = write_programs(envs, designer, briefs, np.random.default_rng(0))
    assert {"theme blocks", "skin tower yellow", "skin base blue"} <= set(written.program.splitlines())
    assert [brief.theme for brief in briefs_for(packed, Order(count=3))] == ["harbour", "blocks", "harbour"]


@pytest.mark.parametrize("skins", [True, False])
def test_training_briefs_are_in_a_packs_theme_with_skins_on_or_off(with_packs, skins):
    settings, rng = (
        with_packs([HARBOUR], f"art.skins={skins}", "targets.picture_share=0"),
        np.random.default_rng(0),
    )
    with GodotClient(settings) as godot:
        briefs = dressed(godot, BriefSource(godot, settings).draw(80, rng), rng)
    assert 25 < sum(brief.theme == "harbour" for brief in briefs) < 55
    assert all(bool(brief.skins) == (skins and brief.theme == "harbour") for brief in briefs)


@pytest.mark.slow
def test_a_new_dresser_learns_both_rewards(with_packs, blocks, pictured, tmp_path):
    settings = with_packs([blocks], "art.dressing_levels=24", "environment.grid_size=[8, 8]")
    with open_job(settings, tmp_path, "designer") as job:
        prepare_dresser(job, BriefSource(job.godot, settings), Judge(job.godot, settings))
        briefs = dressed(
            job.godot, pictured + [Brief((8, 8), theme="blocks")] * 100, np.random.default_rng(0)
        )
    chosen = [brief.skins["tower"] for brief in briefs]
    assert chosen[: len(TOWERS)] == list(TOWERS)
    assert chosen.count("heavy") < 5
    assert (tmp_path / DRESSER).read_bytes() != (EXPORTS / DRESSER).read_bytes()
