"""A playtester in a page: towerforge playtest LEVEL --playtester "python docs/examples/playtester.py"

Put your own game in place of `play`. This one only weighs each wave against the gold that a player has spent.
"""

import json
import random
import sys

HEALTH = {"normal": 40, "fast": 35, "armoured": 80, "flying": 45, "boss": 160}
USUAL_HEALTH = 50
# The health that one piece of gold stops, on a road of one cell.
WORTH = 0.08


def play(level: dict, skill: float, dice: random.Random) -> dict:
    gold, lives, lives_lost, pressure = level["gold"], level["lives"], [], []
    road = min(len(cells) for cells in level["roads"])
    for wave in level["waves"]:
        count = sum(group["count"] for group in wave)
        health = sum(
            group["count"] * HEALTH.get(group["enemy"], USUAL_HEALTH) * group["health"] / 100
            for group in wave
        )
        stopped = (gold + 1) * road * WORTH * (0.6 + 0.6 * skill) * dice.uniform(0.85, 1.15)
        pressure.append(health * level["strength"] / 100 / stopped)
        lives_lost.append(min(lives, round(count * max(0, 1 - 1 / pressure[-1]))))
        gold, lives = gold + 4 * count, lives - lives_lost[-1]
        if lives == 0:
            break
    return {"lives_lost": lives_lost, "pressure": pressure}


for line in sys.stdin:
    game = json.loads(line)
    result = play(game["level"], game["skill"], random.Random(game["seed"]))
    print(json.dumps({"id": game["id"], **result}), flush=True)
