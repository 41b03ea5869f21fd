"""The user's own training targets: the pictures and level programs in `targets.folder`."""

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.learning.tasks.curriculum import LEAST_SIDE, MOST_SIDE
from python_agent.levels.brief import Brief, Target, road_cells
from python_agent.levels.reading import read_levels
from python_agent.pictures import ENDINGS, pictures_in
from python_agent.sketches import read_sketch


def own_briefs(godot: GodotClient, settings: Settings, one_size: bool) -> list[Brief]:
    """A level of a size that the designer writes keeps it, and its road is known. The rest are stretched."""
    if settings.targets.folder is None:
        return []
    paths = pictures_in(settings.targets.folder, (*ENDINGS, ".level"))
    levels = [path for path in paths if path.suffix.lower() == ".level"]
    side, home, stems = settings.scoring.size, settings.environment.grid_size, {path.stem for path in levels}
    # A picture named after a level is that level's portrait.
    briefs = [Brief(home, target=Target(read_sketch(path, side))) for path in paths if path.stem not in stems]
    programs, inspections = read_levels(godot, levels)
    for found, frame in zip(inspections, godot.frames(programs, side), strict=True):
        level = found["level"]
        size = level["size"][0], level["size"][1]
        theme = level["theme"] if level["theme"] in godot.facts["packs"] else None
        if size == home or (not one_size and LEAST_SIDE <= min(size) <= max(size) <= MOST_SIDE):
            target = Target(frame, road_cells(level), found["statements"])
            briefs.append(Brief(size, theme=theme, roads=len(level["roads"]), target=target))
        else:
            briefs.append(Brief(home, theme=theme, target=Target(frame)))
    return briefs
