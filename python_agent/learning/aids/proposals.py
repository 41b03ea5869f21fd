"""Asks a language model for levels. An answer is only ever given to Godot's parser of level programs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.engine import OnFailure
from python_agent.engine.bridge.wire import Message
from python_agent.learning.aids.language_models import Chat, LanguageModel, NoAnswer
from python_agent.learning.policies.plans import DONE, OPEN_ENDED, Plan, Section
from python_agent.learning.tasks.briefs import brief_met_by
from python_agent.levels.brief import Brief

MAX_CHARACTERS = 16_000
MOST_DROPPED_LINES = 40
MOST_ROADS = 3
INSTRUCTIONS = """You design tower-defense levels. Answer with one level program and nothing else.
Cells are X Y, from 0 0 at the top left. `road X Y` starts a road at the map's edge, and `go DIRECTION CELLS`
extends it; it stays on the map and never touches itself. Put at least 6 `slot`s, for towers, beside the road.
Write 5 to 10 `wave`s. `strength` scales the enemies' health. Make each level unlike the ones before it."""
SECTIONS = {
    "theme": Section.THEME,
    **dict.fromkeys(("road", "go"), Section.ROAD),
    "slot": Section.SLOTS,
    **dict.fromkeys(("resource", "water", "hill", "trees", "rocks"), Section.SCENERY),
    "gold": Section.GOLD,
    "lives": Section.LIVES,
    "wave": Section.WAVES,
    "strength": Section.STRENGTH,
}


def chat_for(brief: Brief, examples: Sequence[tuple[Brief, str]]) -> Chat:
    chat = [{"role": "system", "content": INSTRUCTIONS}]
    for met, program in examples:
        chat += [_request(met), {"role": "assistant", "content": program}]
    return [*chat, _request(brief)]


def proposed(
    godot: GodotClient,
    model: LanguageModel,
    briefs: Sequence[Brief],
    chats: Sequence[Chat],
    rng: np.random.Generator,
    on_failure: OnFailure,
) -> tuple[list[tuple[Brief, Plan]], int]:
    """A brief and a plan for each answer that holds a level of the asked size, and how many were whole."""
    answers = model(chats, int(rng.integers(2**30)))
    for words in dict.fromkeys(str(answer) for answer in answers if isinstance(answer, NoAnswer)):
        on_failure("proposal", f"the language model gave no proposal: {words}")
    texts = [program_in(answer) if isinstance(answer, str) else "" for answer in answers]
    plans, whole = [], 0
    for brief, text in zip(briefs, texts, strict=True):
        found, dropped = _parsed(godot, text)
        if "problem" not in found and (met := brief_met_by(found["level"])).size == brief.size:
            met = replace(met, difficulty=brief.difficulty, roads=min(met.roads, MOST_ROADS))
            plans.append((met, plan_of(found["statements"], met.size, godot.vocabulary)))
            whole += not dropped
    return plans, whole


def program_in(answer: str) -> str:
    """The first fenced block, or else all of it. One that is too long is no program."""
    if len(answer) > MAX_CHARACTERS:
        return ""
    fenced = re.search(r"```[^\n`]*\n(.*?)(?:```|\Z)", answer, re.DOTALL)
    return (fenced[1] if fenced else answer).replace("\0", "").encode(errors="replace").decode()


def plan_of(statements: Sequence[Sequence[Any]], size: tuple[int, int], vocabulary: Message) -> Plan:
    """The designer's nearest words. What it cannot say, or may not, is left out as the plan is followed."""
    words, cell_words = vocabulary["statements"], [word[0] for word in vocabulary["cell_words"]]
    longest = max(word[2] for word in words if word[0] == "go")
    actions: dict[Section, list[int]] = {section: [] for section in SECTIONS.values()}
    for keyword, *values in statements:
        taken = actions[SECTIONS[keyword]] if keyword in SECTIONS else []
        if keyword in cell_words:
            # The first road has to be closed; a later one ends where it joins another.
            if keyword == "road" and taken and DONE not in taken:
                taken.append(DONE)
            taken.append(len(words) + (cell_words.index(keyword) * size[1] + values[1]) * size[0] + values[0])
        elif keyword == "go":
            runs = (min(left, longest) for left in range(values[1], 0, -longest))
            taken += [words.index(["go", values[0], run]) for run in runs]
        elif gaps := {at: _gap(word[1:], values) for at, word in enumerate(words) if word[0] == keyword}:
            taken.append(min(gaps, key=gaps.__getitem__))
    for section in OPEN_ENDED:
        actions[section].append(DONE)
    return Plan((section, action) for section, taken in actions.items() for action in taken)


def _parsed(godot: GodotClient, text: str) -> tuple[Message, int]:
    """The inspection of the text without the lines that the parser refuses, and how many those are."""
    lines = text.splitlines()
    for dropped in range(MOST_DROPPED_LINES + 1):
        [found] = godot.inspect(["\n".join(lines)])
        if not (refused := re.match(r"line (\d+):", found.get("problem", ""))):
            return found, dropped
        del lines[int(refused[1]) - 1 : int(refused[1])]
    return found, dropped


def _gap(word: Sequence[Any], values: Sequence[Any]) -> float:
    """How far apart two statements of one keyword are. Waves differ by their numbers of each enemy."""
    if isinstance(word[0], list):
        ours, theirs = ({name: count for count, name, *_ in groups} for groups in (word, values))
        return sum(abs(ours.get(name, 0) - theirs.get(name, 0)) for name in ours | theirs)
    return word[0] != values[0] if isinstance(word[0], str) else abs(word[0] - values[0])


def _request(brief: Brief) -> dict[str, str]:
    width, height = brief.size
    words = f"Write a {width}x{height} level whose road has {brief.road_length} cells"
    if brief.difficulty is not None:
        words += f", where players lose {brief.difficulty:.0%} of their lives"
    return {"role": "user", "content": f"{words}."}
