"""The core's episodes are those of the GDScript that defines them."""

import numpy as np
import pytest

from python_agent.learning.envs.batched_defender import OUTCOME_BYTES, observations_in
from python_agent.learning.envs.remote_episodes import RemoteEpisodes


@pytest.mark.parametrize("version", [1, 2])
def test_random_moves_get_the_same_masks_rewards_and_observations(godot, version):
    programs = godot.drills(range(8), version, 0.7 * (version - 1))
    programs[0] += "towers cannon, frost\n" * (version == 1)
    shapes = godot.inputs_of_defender(version)["shapes"]
    sides = [
        RemoteEpisodes(godot.new_engine(), "defend", {"version": version, **more})
        for more in ({}, {"specification": True})
    ]
    rng, moves = np.random.default_rng(0), {index: {"program": one} for index, one in enumerate(programs)}
    for _ in range(80):
        replies = [side.advance(moves) for side in sides]
        outcomes = [reply["rows"][:, :OUTCOME_BYTES].view(float) for reply in replies]
        np.testing.assert_array_equal(*outcomes)
        core, specified = (observations_in(reply, shapes) for reply in replies)
        for name, rows in specified.items():
            np.testing.assert_allclose(core[name], rows, atol=1e-6, err_msg=name)
        legal = (rng.random(core["action_mask"].shape) * core["action_mask"]).argmax(1)
        any_at_all = rng.integers(-3, 400, len(legal))
        moves = dict(enumerate(np.where(rng.random(len(legal)) < 0.1, any_at_all, legal).tolist()))
    assert (outcomes[0][:, 3] >= 0).sum() > 3, "too few games were played to their end"
