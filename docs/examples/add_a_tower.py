"""Add a tower to the rules, and fine-tune both shipped policies for it."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SNIPER = {
    "name": "sniper",
    "air_percent": 100,
    "splash": 0,
    "slow_percent": 0,
    "slow_ticks": 0,
    "tiers": [
        {"cost": 70, "damage": 52, "reload": 26, "reach": 45},
        {"cost": 90, "damage": 125, "reload": 26, "reach": 50},
    ],
}
# The policies know the game already, so neither imitates anything first.
FINE_TUNING = {
    "designer": ["warm_start.share=0"],
    "defender": ["defender.lessons=0", "ppo.gae_lambda=1"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `towerforge train`.")
    parser.add_argument("out", type=Path, help="a new folder for rules.json and the two runs")
    options, for_train = parser.parse_known_args()

    rules = json.loads((ROOT / "godot_project/addons/towerforge/rules/rules.json").read_text())
    rules["towers"].append(SNIPER)
    rules_file = options.out.resolve() / "rules.json"
    rules_file.parent.mkdir(parents=True, exist_ok=True)
    rules_file.write_text(json.dumps(rules, indent=2))

    for agent, own_settings in FINE_TUNING.items():
        settings = [
            f"environment.rules={rules_file}",
            f"training.start_from={ROOT / 'exports' / agent}.onnx",
            "training.max_episodes=2048",
            "training.learning_rate=0.0002",
            "logging.snapshots=2",
            *own_settings,
        ]
        train = [
            sys.executable,
            "-m",
            "towerforge",
            "train",
            "--agent",
            agent,
            "--run",
            options.out / agent,
        ]
        if status := subprocess.call([*train, *(f"--set={setting}" for setting in settings), *for_train]):
            sys.exit(status)


if __name__ == "__main__":
    main()
