import json
import re

import pytest
from samples import WINDING, straight, towerforge

from python_agent import InputError, explain, load_settings, playtest

KEEP = load_settings(None, ["environment.rules=keep"], environ={})


def written(folder, *programs):
    paths = [folder / f"{number}.level" for number in range(len(programs))]
    for path, program in zip(paths, programs, strict=True):
        path.write_text(program)
    return paths


def test_it_points_to_a_spike_planted_in_any_wave(levels, tmp_path):
    lines = (levels / "level_002.level").read_text().splitlines()
    waves = [at for at, line in enumerate(lines) if line.startswith("wave")]

    def planted(at):
        stronger = re.sub(r" health \d+", "", lines[at]).replace(",", " health 400,") + " health 400"
        return "\n".join([*lines[:at], stronger, *lines[at + 1 :]])

    found = explain(written(tmp_path, *map(planted, waves)), settings=KEEP)
    assert [one["spikes"][0]["wave"] for one in found] == list(range(1, len(waves) + 1))
    for number, one in enumerate(found, 1):
        advice = one["advice"][0]
        assert (advice["kind"], advice["wave"]) == ("spike", number)
        assert advice["pressure"] < 0.7 * one["waves"][number - 1]["pressure"]


def test_the_dead_do_not_count_as_losing_nothing(tmp_path):
    doomed = straight("wave 1 normal health 1\nwave 9 boss health 9000\nwave 1 normal", lives=5)
    [mixed, lost] = explain(
        written(tmp_path, WINDING.replace("lives 20", "lives 2") + "wave 30 boss health 900", doomed)
    )
    assert 0 < mixed["waves"][-1]["players_alive"] < 1
    assert mixed["waves"][-1]["lives_lost"] >= 1
    assert sum(one["lives_lost"] * one["players_alive"] for one in mixed["waves"]) == pytest.approx(
        2, abs=1e-4
    )
    assert [(one["players_alive"], one["lives_lost"]) for one in lost["waves"]] == [
        (1, 0),
        (1, pytest.approx(5)),
        (0, None),
    ]
    assert (list(lost["leaked"]), lost["leaks"][0]["cell"]) == (["boss"], [19, 0])


def test_enemies_die_within_reach_and_a_slot_out_of_reach_deals_nothing(tmp_path, godot):
    program = straight("wave 6 normal health 20\nwave 4 normal health 20", "slot 0 5", gold=150)
    [found] = explain(written(tmp_path, program))
    deaths = {one["cell"][0]: one["enemies"] for one in found["deaths"] if one["enemies"]}
    assert sum(deaths.values()) + sum(found["leaked"].values()) == pytest.approx(10)
    assert all(6 <= x <= 14 for x in deaths)
    assert (found["slots"][3]["damage"], sum(found["towers"].values())) == (0, pytest.approx(1))
    replays = [win["replay"] for win in found["cheap_wins"]]
    assert len(replays) > 1
    assert [one["lives"] for one in godot.replay([program] * len(replays), replays)] == [100] * len(replays)


def test_advice_has_the_effect_that_it_says(levels, tmp_path):
    done = towerforge("explain", levels / "level_003.level", "--json", "--out", tmp_path / "out")
    [found] = json.loads(done.stdout)
    changed = written(tmp_path, *(one["program"] for one in found["advice"]))
    assert len(changed) >= 2
    for advice, report in zip(found["advice"], playtest(changed, seed=77, settings=KEEP), strict=True):
        measured = report["difficulty"] - found["difficulty"]
        assert measured == pytest.approx(
            advice["difficulty_change"], abs=3 * (advice["error"] ** 2 + 0.025**2) ** 0.5
        )
        assert len(re.findall(r"^\+\w", advice["diff"], re.MULTILINE)) == 1
    page = (tmp_path / "out/explain.html").read_text()
    assert ("my &lt;levels&gt;" in page, "Where enemies die and leak" in page) == (True, True)
    assert "Ease it" in towerforge("explain", levels / "level_003.level").stdout


def test_what_cannot_be_explained_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"no \.level file"):
        explain(tmp_path)
    with pytest.raises(InputError, match=r"1\.level: line 1"):
        explain(written(tmp_path, WINDING, "raod 1 1"))
    with pytest.raises(InputError, match="needs panel 2"):
        explain(tmp_path / "0.level", settings=load_settings(None, ["environment.panel=1"], environ={}))
