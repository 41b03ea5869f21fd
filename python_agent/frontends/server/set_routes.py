"""Routes for a set's levels and ratings. `towerforge rate` serves these alone."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

from cachetools import LRUCache
from fastapi import APIRouter, Depends, Query, Response
from fastapi.concurrency import run_in_threadpool

from python_agent.config.schema import Render, Settings
from python_agent.errors import NotFound
from python_agent.frontends.server.downloads import archive, named
from python_agent.frontends.server.orders import Key
from python_agent.frontends.server.wording import without_options
from python_agent.jobs.ratings.level_set import LevelSet, level_files, version_of
from python_agent.jobs.ratings.store import Rater, Rating
from python_agent.jobs.ratings.teaching import teach
from python_agent.jobs.workbench.explaining import explanations
from python_agent.levels.export import FORMATS, Played, chosen_formats

PICTURE_CACHE_BYTES = 64 << 20
MEDIA = {
    "level": "text/plain; charset=utf-8",
    "json": "application/json",
    "glb": "model/gltf-binary",
    "png": "image/png",
    "tmx": "application/octet-stream",
    "tscn": "application/octet-stream",
    "csv": "text/csv; charset=utf-8",
}


def set_routes(level_set: Callable[[str], LevelSet], settings: Settings) -> APIRouter:
    """`level_set` has one parameter, `name`."""
    routes = APIRouter(prefix="/sets/{name}", tags=["levels and ratings"])
    chosen = Depends(level_set)
    pictures: LRUCache[tuple[str, ...], bytes] = LRUCache(PICTURE_CACHE_BYTES, len)
    # Requests wait here, and not in the threads that every other route needs.
    drawing = asyncio.Lock()

    async def picture_of(levels: LevelSet, played: Played, render: Render) -> bytes:
        key = played.program, str(played.level["playtest"]), str(render)
        if key not in pictures:
            async with drawing:
                if key not in pictures:
                    pictures[key] = await run_in_threadpool(FORMATS["png"], levels.godot, played, render)
        return pictures[key]

    @routes.get("")
    def describe_set(
        count: Annotated[int, Query(ge=1, le=1000)] = 24, levels: LevelSet = chosen
    ) -> dict[str, Any]:
        """The figures of its first `count` levels, their number in `all`, and bad files' `problems`."""
        files = level_files(levels.folder)
        played, problems = levels.first(count)
        rows = [
            {"name": level, "version": str(version_of(files[level])), **_figures(one.level)}
            for level, one in played.items()
            if level in files
        ]
        return {"levels": rows, "all": len(files), "problems": _reworded(problems)}

    @routes.get("/archive.zip", response_class=Response)
    def get_archive(
        name: str,
        formats: Annotated[
            str,
            Query(pattern=r"^(level|json|glb|png|tmx|tscn|csv)(,(level|json|glb|png|tmx|tscn|csv)){0,6}$"),
        ] = "glb",
        levels: LevelSet = chosen,
    ) -> Response:
        """The set as a folder, with each level's program and JSON, and these `formats`."""
        return archive(levels, name, chosen_formats(formats, also=("level", "json")), settings.render)

    @routes.get("/levels/{level}/explanation")
    def explain_level(level: str, levels: LevelSet = chosen) -> dict[str, Any]:
        """As one object of `towerforge explain --json`."""
        levels.played(level)
        return explanations(levels.godot, [levels.path_of(level)], [level])[0][0]

    @routes.get("/levels")
    def list_levels(levels: LevelSet = chosen) -> list[str]:
        return list(level_files(levels.folder))

    @routes.get("/levels/{level}.{ending}", response_class=Response)
    async def get_level(
        name: str,
        level: str,
        ending: Literal["level", "json", "glb", "png", "tmx", "tscn", "csv"],
        width: Annotated[
            int | None, Query(ge=96, le=2048, description="Of a PNG, which is then 4:3.")
        ] = None,
        levels: LevelSet = chosen,
    ) -> Response:
        played = await run_in_threadpool(levels.played, level)
        render = settings.render.model_copy(
            update={"width": width, "height": width * 3 // 4} if width else {}
        )
        content: str | bytes = played.program
        if ending == "png":
            content = await picture_of(levels, played, render)
        elif ending != "level":
            content = await run_in_threadpool(FORMATS[ending], levels.godot, played, render)
        return named(content, MEDIA[ending], f"{name}-{level}.{ending}")

    @routes.get("/next")
    def next_to_rate(
        rater: Rater, count: Annotated[int, Query(ge=1, le=2)] = 2, levels: LevelSet = chosen
    ) -> dict[str, Any]:
        """The one level to score, or two to compare, that would teach most.

        `rated` counts everyone's ratings. Files with `problems` are passed over.
        """
        raters = [row["rater"] for row in levels.store.rows()]
        counts = {"rated": len(raters), "rated_by_rater": raters.count(rater)}
        return {"levels": levels.next(rater, count), **counts, "problems": _reworded(levels.first()[1])}

    @routes.post("/ratings", status_code=201)
    def add_rating(rating: Rating, key: Key = None, levels: LevelSet = chosen) -> dict[str, int]:
        return {"id": levels.rate(rating, key)}

    @routes.get("/ratings")
    def list_ratings(levels: LevelSet = chosen) -> dict[str, Any]:
        return levels.store.as_json()

    @routes.get("/ratings.csv", response_class=Response)
    def export_ratings(name: str, levels: LevelSet = chosen) -> Response:
        return named(levels.store.as_csv(), MEDIA["csv"], f"{name}-ratings.csv")

    @routes.delete("/ratings/last")
    def undo_rating(rater: Rater, key: Key = None, levels: LevelSet = chosen) -> dict[str, Any]:
        """Remove this rater's last rating, and return it."""
        if (undone := levels.store.undo(rater, key)) is None:
            raise NotFound("there is nothing to undo")
        return undone

    @routes.post("/fit")
    def fit(levels: LevelSet = chosen) -> dict[str, Any]:
        """As `towerforge rate --fit --json`."""
        return teach(levels.folder, settings)

    return routes


def _figures(level: Mapping[str, Any]) -> dict[str, Any]:
    played = {
        name: level["playtest"][name] for name in ("difficulty", "difficulty_error", "pressure", "per_wave")
    }
    return {"size": level["size"], "theme": level["theme"], "roads": len(level["roads"]), **played}


def _reworded(problems: Mapping[str, str]) -> dict[str, str]:
    return {name: without_options(problem) for name, problem in problems.items()}
