import json
import shlex
import sys

import psutil
import pytest
from samples import WINDING, towerforge

from python_agent import InputError, TowerforgeError, load_settings, playtest
from python_agent.paths import ROOT

EXAMPLE = shlex.join(["env", sys.executable, str(ROOT / "docs/examples/playtester.py")])
PROGRAM = """
import json, os, subprocess, sys, time
helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
with open({log!r}, "a") as log:
    print(os.getpid(), helper.pid, file=log)
print("loading the castle", file=sys.stderr, flush=True)
for line in sys.stdin:
    game = json.loads(line)
    with open({log!r} + ".games", "a") as log:
        log.write(line)
    def answer(**fields):
        print(json.dumps({{"id": game["id"], "lives_lost": [0] * 5}} | fields), flush=True)
    {body}
"""


@pytest.fixture
def level(tmp_path):
    (tmp_path / "a.level").write_text(WINDING)
    return tmp_path / "a.level"


@pytest.fixture
def program(tmp_path):
    def command(body):
        (tmp_path / "my game.py").write_text(PROGRAM.format(log=str(tmp_path / "log"), body=body))
        return shlex.join([sys.executable, str(tmp_path / "my game.py")])

    yield command
    started = [
        psutil.Process(pid)
        for pid in map(int, (tmp_path / "log").read_text().split())
        if psutil.pid_exists(pid)
    ]
    _, alive = psutil.wait_procs([one for one in started if one.status() != psutil.STATUS_ZOMBIE], 2)
    assert [one for one in alive if one.status() != psutil.STATUS_ZOMBIE] == []


def games_in(folder):
    return [json.loads(line) for line in (folder / "log.games").read_text().splitlines()]


def test_its_losses_make_the_report_and_the_rest_is_not_checked(level, program, tmp_path):
    command = program("answer(lives_lost=[0, 0, 2, 0, 8 - 8 * game['skill']] if game['skill'] else [5, 99])")
    [report] = playtest([level], playtester=command, games=10)
    assert report["by_player"] == pytest.approx(
        {"careless": 1, "novice": 0.4, "regular": 0.3, "veteran": 0.2, "expert": 0.1}
    )
    assert (report["difficulty"], report["difficulty_error"]) == pytest.approx((0.4, 0))
    assert report["per_wave"] == pytest.approx([0.05, 0.15, 0.08, 0, 0.12])
    assert (report["winnable"], report["real_game"], report["games"]) == (True, True, 10)
    assert report["not_checked"] == ["replay", "cheap_wins", "pressure"]
    games = games_in(tmp_path)
    assert len({game["id"] for game in games}) == len({game["seed"] for game in games}) == len(games) == 10
    assert games[0]["level"]["waves"][0] == [{"enemy": "normal", "count": 10, "health": 100, "road": 0}]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("time.sleep(600)", "no answer to game"),
        ("sys.exit(3)", "ended with status 3"),
        ("print('Engine v2', flush=True)", "printed 'Engine v2'"),
        ("sys.stdout.write('x' * 10**7)", "no JSON object"),
        ("answer(id=game['id'] + 100)", "out of order"),
        ("answer(); answer()", "out of order"),
        ("answer(lives_lost=[0, -1, 0, 0, 0])", "a number from 0"),
        ("answer(lives_lost=[float('nan')] * 5)", "a number from 0"),
        ("answer(lives_lost=[0] * 6)", "up to 5 waves"),
        ("answer(lives_lost=[1])", "ends with lives left"),
        ("answer(pressure=[1])", "pressure must"),
    ],
)
def test_a_program_that_misbehaves_gets_a_message_with_its_stderr_and_leaves_no_process(
    level, program, body, expected
):
    settings = load_settings(None, [f"engine.playtester_timeout={3 if 'sleep' in body else 30}"])
    with pytest.raises(TowerforgeError, match=expected) as failure:
        playtest([level], playtester=program(body), settings=settings)
    assert "loading the castle" in str(failure.value)


def test_a_missing_program_is_refused(level):
    with pytest.raises(InputError, match="no such program"):
        playtest([level], playtester="./no-such-game --fast")


def test_games_caps_an_import_with_its_trials(program, tmp_path):
    command = program("answer(lives_lost=[0] * 9 + [min(game['level']['strength'] / 20, 19)])")
    map_file = ROOT / "docs/examples/canyon.tmx"
    done = towerforge(
        "import", map_file, "--out=c.level", "--playtester", command, "--games=20", cwd=tmp_path
    )
    assert len(games_in(tmp_path)) == 20
    level = games_in(tmp_path)[-1]["level"]
    assert level["strength"] / 20 / level["lives"] == pytest.approx(0.4, abs=0.05), done.stderr
    assert (tmp_path / "c.level").read_text().endswith(f"strength {level['strength']}\n")


def test_the_example_fits_a_map_under_rules_with_no_towers(tmp_path):
    rules = (
        "format = 2\n[economy]\nhealth_range = [1, 1]\n[[enemies]]\nname = 'orc'\nhealth = 50\nspeed = 1\n"
    )
    (tmp_path / "rough.toml").write_text(rules)
    own = "--rules=rough.toml", "--playtester", EXAMPLE
    done = towerforge("import", ROOT / "docs/examples/canyon.tmx", "--out=c.level", *own, cwd=tmp_path)
    assert "not checked: replay, cheap wins\n" in done.stdout, done.stderr
    [report] = json.loads(towerforge("playtest", "c.level", "--json", *own, cwd=tmp_path).stdout)
    assert (report["difficulty"], report["difficulty_error"] <= 0.02) == (pytest.approx(0.4, abs=0.1), True)
    assert (tmp_path / "c.level").read_text().endswith("strength 100\n")
    assert "no towers" in towerforge("playtest", "c.level", "--rules=rough.toml", cwd=tmp_path).stderr
    assert (
        towerforge(
            "export", "c.level", "--rules=rough.toml", "--to=json,glb", "--out=.", cwd=tmp_path
        ).returncode
        == 0
    )
    assert json.loads((tmp_path / "c.json").read_text())["playtest"]["difficulty"] is None


def test_a_file_that_is_no_program_is_named_with_the_reason(level, tmp_path):
    (tmp_path / "bot").write_text("no first line says what runs this")
    (tmp_path / "bot").chmod(0o755)
    with pytest.raises(TowerforgeError, match=r"cannot run .*bot: Exec format error"):
        playtest([level], playtester=str(tmp_path / "bot"))
