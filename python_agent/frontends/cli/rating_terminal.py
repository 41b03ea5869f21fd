"""Rating in a terminal."""

from pydantic import ValidationError
from rich.columns import Columns
from rich.console import Console
from rich.text import Text

from python_agent.engine.bridge.wire import Message
from python_agent.jobs.ratings.level_set import LevelSet
from python_agent.jobs.ratings.store import Rating

CELLS = {
    "open": (". ", "green"),
    "water": ("~~", "blue"),
    "trees": ("^^", "dark_green"),
    "rocks": ("::", "grey50"),
    "resources": ("$ ", "yellow"),
    "slots": ("[]", "bold"),
    "road": ("##", "dark_orange3"),
    "spawn": ("S>", "bold red"),
    "base": ("<B", "bold cyan"),
}
BARS = "▁▂▃▄▅▆▇█"
CHOICES = {"a": "level", "b": "other", "=": "neither"}
ASKS = {1: "1 to 5 scores it", 2: "a, b or = says which is better"}
ALSO = "a note may follow. u undoes, m switches between scoring and comparing, q quits"


def rate_in_terminal(levels: LevelSet, rater: str) -> None:
    console, count, names = Console(highlight=False, markup=False), 2, list[str]()
    while names := names or levels.next(rater, count) or levels.next(rater, 3 - count):
        titles = [f"{letter}: {name}" for letter, name in zip("ab", names, strict=False)]
        drawn = [_drawn(title, levels.played(name).level) for title, name in zip(titles, names, strict=True)]
        console.print(Columns(drawn, padding=(1, 4)))
        try:
            key, _, note = console.input(f"{ASKS[len(names)]}; {ALSO}\n> ").strip().partition(" ")
        except EOFError:
            return
        if (key := key.lower()) == "q":
            return
        if key == "m":
            count, names = 3 - len(names), []
        elif key == "u":
            console.print("Undone." if levels.store.undo(rater) else "There is nothing to undo.")
            names = []
        else:
            answer = {"score": key} if len(names) == 1 else {"other": names[1], "better": CHOICES.get(key)}
            try:
                levels.rate(
                    Rating.model_validate({"rater": rater, "level": names[0], "note": note, **answer})
                )
                names = []
            except ValidationError:
                console.print("That is none of the answers, or its note is too long.")
    console.print("You have rated all that there is.")


def _drawn(title: str, level: Message) -> Text:
    things = {**level["scenery"], "resources": level["resources"], "slots": level["slots"]}
    things["road"] = [cell for road in level["roads"] for cell in road]
    things |= {"spawn": [road[0] for road in level["roads"]], "base": [road[-1] for road in level["roads"]]}
    ground = {(x, y): name for name, cells in things.items() for x, y in cells}
    text = Text(f"{title}\n")
    for y, row in enumerate(level["heights"]):
        for x, height in enumerate(row):
            letters, style = CELLS[name := ground.get((x, y), "open")]
            text.append(f"{height} " if height and name == "open" else letters, style)
        text.append("\n")
    losses = level["playtest"]["per_wave"]
    bars = "".join(BARS[round(lost / max(*losses, 0.1) * (len(BARS) - 1))] for lost in losses)
    return text.append(f"difficulty {level['playtest']['difficulty']:.2f}\nlosses by wave {bars}")
