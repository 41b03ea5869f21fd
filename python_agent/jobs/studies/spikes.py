"""Plants a spike in each wave in turn, and sees if `explain` names it first.

`python -m python_agent.jobs.studies.spikes RULES LEVEL...`
"""

import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from python_agent.config.schema import Environment, Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.levels.reading import read_programs

FACTOR = 3


def healthier(group: str) -> str:
    if "health" not in group:
        return f"{group} health {100 * FACTOR}"
    return re.sub(r"(?<=health )\d+", lambda found: str(FACTOR * int(found[0])), group)


def more(group: str) -> str:
    return re.sub(r"\d+", lambda found: str(FACTOR * int(found[0])), group, count=1)


def planted(program: str, change: Callable[[str], str]) -> Iterator[str]:
    """For a program as the designer writes them."""
    lines = program.splitlines()
    for at, line in enumerate(lines):
        if line.startswith("wave"):
            yield "\n".join([*lines[:at], ",".join(map(change, line.split(","))), *lines[at + 1 :]])


def main(rules: str, *levels: str) -> None:
    programs = read_programs(list(map(Path, levels)))
    with GodotClient(Settings(environment=Environment(rules=rules))) as godot:

        def spikes(texts: list[str]) -> list[list[int] | None]:
            found = godot.analyse("explain", [{"program": text} for text in texts], seed=0)
            return [None if "problem" in one else [spike["wave"] for spike in one["spikes"]] for one in found]

        print("spikes with none planted:", spikes(programs))
        for change in (healthier, more):
            cases = [
                case for program in programs for case in enumerate(spikes(list(planted(program, change))), 1)
            ]
            hits = [found[:1] == [wave] for wave, found in cases if found is not None]
            missed = [wave for wave, found in cases if found is not None and found[:1] != [wave]]
            print(f"{change.__name__}: {sum(hits)} of {len(hits)} named first; missed waves {missed}")


if __name__ == "__main__":
    main(*sys.argv[1:])
