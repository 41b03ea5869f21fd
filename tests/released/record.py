"""Makes a release's fixtures. Run it with that release's own Python, which must be set up:

    PYTHONPATH=tests/helpers RELEASE/.venv/bin/python tests/released/record.py tests/released/COMMIT

What is recorded is never made again: the tests beside this file hold every later version to it.
"""

import contextlib
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import outputs
import surface
from python_agent.bridge.studio import Studio
from python_agent.envs.workshop import Workshop
from python_agent.install.game import ready_project
from python_agent.policies.writing import at_random, write_programs
from serving import serving, until
from surface import towerforge

import python_agent
from python_agent.levels.brief import Brief
from python_agent.paths import ROOT

TINY = [option.removeprefix("--set=") for option in outputs.TINY]
DEFENDER = ["defender.lessons=8", "defender.validation_levels=4", "defender.games_per_level=4"]
STOPPED = {
    "designer": [
        "model.layers=1",
        "warm_start.share=0.25",
        "aids.memory=always",
        "aids.failed_briefs=always",
    ],
    "defender": DEFENDER,
    "own": ["environment.factory=docs/examples/street.py:Street"],
}


def write(name, value):
    Path(name).write_text(json.dumps(value, indent=1) + "\n")


def printed(*words):
    return json.loads(towerforge(*words, "--json"))


def files_of_a_level():
    shutil.copy(ROOT / "tests/view/valley.level", "valley.level")
    small = ["--set=render.width=160", "--set=render.height=120"]
    towerforge("export", "valley.level", "--to=json,glb,png,tmx", "--out=level", *small)
    shutil.move("valley.level", "level")
    towerforge("generate", "--out=dressed", "--pack=docs/examples/harbour", "--to=json")
    shutil.rmtree("dressed/report")
    cameras = ["--views=12", "--held-out=2", "--size=24"]
    towerforge("photograph", "docs/examples/harbour/barrel.glb", "--out=photographs", *cameras)


def rules_and_settings():
    rules = json.loads((ROOT / "godot_project/addons/towerforge/rules/rules.json").read_text())
    tiers = [{"cost": 70, "damage": 52, "reload": 26, "reach": 45}]
    rules["towers"].append(rules["towers"][0] | {"name": "sniper", "tiers": tiers})
    rules["enemies"][1]["speed"] += 35
    rules["environment"] |= {"max_towers": 7, "max_enemies": 9, "enemy_spawn_rate": 0.23}
    write("rules.json", rules)
    changes = [
        "--set=reward.schedule.gameplay_weight=[[0.5, 0.9]]",
        "--set=reward.taste.water=0.2",
        "--set=environment.tower_types=basic,archer",
    ]
    for name in ("settings.toml", "settings.yaml"):
        towerforge("config", "init", name, "--from=production", *changes)
    write("settings.json", printed("config", "show", "settings.toml"))


def games():
    """Shipped, drafted and random levels of many sizes. Every fifth is played under `rules.json`."""
    with Studio() as studio:
        programs = [path.read_text() for path in sorted(ROOT.glob("godot_project/levels/*.level"))]
        programs += [Path("level/valley.level").read_text(), *studio.drills(range(28))]
        briefs = [Brief((7 + at % 14, 20 - at % 9), roads=1 + at % 4) for at in range(16)]
        written = write_programs(Workshop(studio), at_random, briefs, np.random.default_rng(0))
        programs += [one.program for one in written]
    rows = []
    for seed, program in enumerate(programs):
        rules = "rules.json" if seed % 5 == 4 else None
        with Studio(python_agent.load_settings(None, [f"environment.rules={rules or ''}"])) as studio:
            [report] = studio.playtest([program], [seed])
            # Where nobody won, the game in which nothing is built stands in.
            moves = report["replay"] or [[0, "wave"]]
            cuts = [at + 1 for at, move in enumerate(moves) if move[1] == "wave"]
            states = studio.replay([program] * len(cuts), [moves[:cut] for cut in cuts])
        rows.append(
            {"program": program, "rules": rules, "seed": seed, "report": report, "moves": moves}
            | {"states": dict(zip(cuts, states, strict=True))}
        )
    Path("games.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def ratings():
    towerforge("generate", "--out=rated", "--count=12", "--difficulty=0.2:0.7", "--to=json")
    shutil.rmtree("rated/report")
    with serving("rate", "rated") as server:
        for number in range(30):
            names = server.get("/sets/rated/next", params={"rater": "scripted"}).json()["levels"]
            first, second = (
                len(server.get(f"/sets/rated/levels/{name}.json").json()["roads"][0]) for name in names
            )
            better = "level" if first > second else "other" if second > first else "neither"
            rating = {"level": names[0], "other": names[1], "better": better, "note": f"=note {number} é"}
            server.post("/sets/rated/ratings", json={"rater": "scripted", **rating}).raise_for_status()
        server.post("/sets/rated/ratings", json={"rater": "scripted 2", "level": names[0], "score": 4})
    write("ratings.json", printed("rate", "rated"))


def workspace():
    """The server is killed with one job done, one running and one queued."""
    with serving("serve", "--workspace=workspace") as server:

        def state(job):
            return server.get(f"/jobs/{job['id']}").json()["state"]

        done = server.post("/jobs/generate", json={"theme": "snow"}).json()
        until(lambda: state(done) == "done")
        running = server.post("/jobs/generate", json={"count": 2, "size": [9, 8], "seed": 3}).json()
        server.post("/jobs/playtest", json={"programs": [Path("level/valley.level").read_text()]})
        until(lambda: state(running) == "running")
        found = surface.routes(server.get("/openapi.json").json())
        write("job.json", server.get(f"/jobs/{done['id']}").json())
        server.process.kill()
    for picture in Path("workspace").rglob("*.png"):
        picture.unlink()
    return found


def runs():
    for agent, own in STOPPED.items():
        with contextlib.suppress(python_agent.Stopped):
            python_agent.train(
                python_agent.load_settings("testing", [*TINY, *own]),
                f"stopped/{agent}",
                agent=agent,
                callback=lambda row: row["stage"] == "ppo" and row["episodes"] >= 16,
            )
    # These two go on from the shipped weights, so that what they leave can meet a brief and win a game.
    finished = {"designer": ["warm_start.share=0", "revision.episodes=12"], "defender": DEFENDER[1:]}
    for agent, own in finished.items():
        start = [f"training.start_from={ROOT}/exports/{agent}.onnx", "defender.lessons=0"]
        settings = python_agent.load_settings("testing", [*TINY, *own, *start])
        python_agent.train(settings, f"finished/{agent}", agent=agent)
    shutil.copy(ROOT / "exports/dresser.onnx", "finished/designer")
    write(
        "defended.json", printed("playtest", "level/valley.level", "--player=finished/defender/defender.onnx")
    )


def fields_of_outputs():
    """Also those of the files that the stopped runs leave when they go on to their ends."""
    found = {}
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(shutil.copytree(".", Path(scratch, "copy"))),
    ):
        for name, words in (outputs.QUICK | outputs.SLOW).items():
            found[name] = surface.fields(printed(*words))
        for agent in STOPPED:
            towerforge("train", f"--run=stopped/{agent}", f"--agent={agent}")
            run = Path("stopped", agent)
            found[f"{agent} summary"] = surface.fields(json.loads((run / "summary.json").read_text()))
            rows = list(map(json.loads, (run / "metrics.jsonl").read_text().splitlines()))
            # Which phases have times, and which parts a round's levels earn, differs between machines.
            found[f"{agent} metrics"] = {
                name for name in surface.fields(rows) if not name.startswith(("time/", "speed/"))
            }
            found[f"{agent} files"] = {path.name for path in run.glob("[!.]*")}
    return {name: sorted(paths) for name, paths in found.items()}


def manual():
    pages = {path.name: path.read_text() for path in sorted(ROOT.glob("docs/*.md"))}
    blocks = {
        f"{name} {language} {number}": code
        for name, text in pages.items()
        for language in ("gdscript", "python")
        for number, code in enumerate(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL), 1)
    }
    write("manual.json", blocks)
    text = "".join(pages.values())
    words = set(re.findall(r"\w+", " ".join(re.findall(r"`+([^`]+)`", text)))) | {"_init"}
    classes = surface.gdscript_classes(ready_project(), sorted(words))
    sources = "".join(path.read_text() for path in ROOT.glob("python_agent/**/*.py"))
    return {
        "gdscript": {
            name: {member: kind for member, kind in members.items() if member in words or name == "TfLookout"}
            for name, members in classes.items()
        },
        "python -m": sorted(set(re.findall(r"python -m (python_agent\.[\w.]*\w)", text + sources))),
    }


def tidy():
    """Leave out what is large or belongs to this machine. The tests put their own paths for the marks."""
    for pattern in (
        "*/*/tensorboard",
        "*/*/pictures",
        "*/*/samples",
        "finished/*/checkpoints",
        "**/__pycache__",
    ):
        for folder in list(Path().glob(pattern)):
            shutil.rmtree(folder)
    for pattern in ("**/.lock", "*/*/progress.gif", "finished/*/report.html", "finished/*/levels/*.glb"):
        for path in list(Path().glob(pattern)):
            path.unlink()
    for run in Path().glob("stopped/*"):
        for older in sorted(run.glob("checkpoints/*"))[:-1]:
            older.unlink()
    for path in Path().rglob("*"):
        if path.suffix in (".json", ".toml", ".log", ".txt"):
            text = path.read_text().replace(str(Path.cwd()), "@FIXTURES@").replace(str(ROOT), "@CHECKOUT@")
            path.write_text(text)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir()
    os.chdir(sys.argv[1])
    shutil.copytree(ROOT / "docs/examples", "docs/examples")
    for step in (files_of_a_level, rules_and_settings, games, ratings, runs):
        step()
    offered = {
        "routes": workspace(),
        "python": {package: surface.python_names(package) for package in ("python_agent", "reward_gpu")},
        "commands": surface.commands(),
        "settings": surface.settings_keys(),
        "fields": fields_of_outputs(),
    }
    write("surface.json", offered | manual())
    tidy()
