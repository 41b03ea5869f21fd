from pathlib import Path

import pytest
from godot_scripts import run_script
from samples import WINDING


def test_a_wave_has_the_asked_pressure_against_the_players_own_towers(their_project):
    cases = [[2, 0.5], [2, 1.2], [8, 0.5], [8, 1.2], [2, 9]]
    script = Path(__file__).with_name("direct_games.gd")
    *made, refused = run_script(their_project, script, {"program": WINDING, "cases": cases})
    # The director allows for towers bought during the wave, and this player buys none.
    assert [100 / one["leaks_at"] for one in made] == pytest.approx([0.5, 1.2] * 2, rel=0.25)
    assert [one["pressure"] for one in made] == pytest.approx([0.5, 1.2] * 2, rel=0.15)
    healths = [sum(group["count"] * group["health"] for group in one["wave"]) for one in made]
    assert healths[2] > 2 * healths[0]
    assert "pressure from 0.05 to 3" in refused["problem"]
