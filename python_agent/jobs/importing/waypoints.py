"""The order in which objects are walked: by their links, by their numbers, or as they are stored."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence

import networkx
import numpy as np

from python_agent.jobs.importing.marks import Mark
from python_agent.jobs.importing.routes import MOST_ROADS, ways_through

ORDER_PROPERTIES = ("order", "index", "number", "sequence", "step")
# The stored order is doubted where always going to the nearest waypoint is this much shorter.
SHORTCUT = 0.85
_LAST_NUMBER = re.compile(r"(\d{1,9})\D*$")

log = logging.getLogger(__name__)


def linked(objects: Sequence[Mark]) -> list[list[Mark]]:
    """Each way along properties such as `next` and `next2`, which hold another object's id."""
    by_id = {str(mark.id): mark for mark in objects if mark.id}
    links: networkx.DiGraph[Mark] = networkx.DiGraph()
    for mark in objects:
        for name, value in mark.properties.items():
            if name.lower().startswith("next") and str(value) in by_id:
                links.add_edge(mark, by_id[str(value)])
    ways = ways_through(links, "the waypoints' `next` properties lead round in a ring; clear the last one's")
    # Every spawn has one road before any has two.
    routes = [found[at] for at in range(MOST_ROADS + 1) for found in ways if at < len(found)]
    if routes:
        log.warning("following the waypoints' `next` properties")
    if len(routes) > MOST_ROADS:
        log.warning(
            "they give more than the %d roads that a level can have; the rest are left out", MOST_ROADS
        )
    return routes[:MOST_ROADS]


def in_order(waypoints: list[Mark]) -> list[list[Mark]]:
    """`north 1`, `north 2`, `south 1` and `south 2` are two routes."""
    numbered = [(number, mark) for mark in waypoints if (number := number_of(mark))]
    if len(numbered) < len(waypoints):
        _doubt_stored_order(waypoints)
        return [waypoints]
    numbered.sort(key=lambda pair: pair[0][1])
    routes: dict[str, list[Mark]] = defaultdict(list)
    for (route, _), mark in numbered:
        routes[route].append(mark)
    is_repeated = len({number for (_, number), _ in numbered}) < len(numbered)
    if is_repeated and min(map(len, routes.values())) > 1:
        return list(routes.values())
    return [[mark for _, mark in numbered]]


def number_of(mark: Mark) -> tuple[str, int] | None:
    """The name of a waypoint's route, and its place in it."""
    name = " ".join(mark.own_names)
    for key, value in mark.properties.items():
        if key.lower() in ORDER_PROPERTIES and re.fullmatch(r"\d{1,9}", str(value)):
            return name, int(value)
    found = _LAST_NUMBER.search(name)
    return (name[: found.start()].casefold(), int(found[1])) if found else None


def _doubt_stored_order(waypoints: Sequence[Mark]) -> None:
    places = np.concatenate([mark.middle for mark in waypoints[:256]])
    legs = abs(np.diff(places, axis=0))
    here, rest, shortest = places[0], places[1:], 0.0
    while len(rest):
        gaps = abs(rest - here).sum(1)
        here, rest, shortest = rest[gaps.argmin()], np.delete(rest, gaps.argmin(), 0), shortest + gaps.min()
    if shortest < SHORTCUT * legs.sum() and (legs.min(1) > 2).any():
        log.warning(
            "the waypoints of layer %r zigzag, so their stored order may be wrong; "
            "name them 1, 2, 3 and so on",
            waypoints[0].layer,
        )
