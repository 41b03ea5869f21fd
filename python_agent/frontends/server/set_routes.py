"""Routes for a set's levels and ratings. `towerforge rate` serves these alone."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Response

from python_agent.config.schema import Settings
from python_agent.errors import NotFound
from python_agent.jobs.ratings.level_set import LevelSet, level_files
from python_agent.jobs.ratings.store import Rater, Rating
from python_agent.jobs.ratings.teaching import teach
from python_agent.levels.export import FORMATS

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

    @routes.get("/levels")
    def list_levels(levels: LevelSet = chosen) -> list[str]:
        return list(level_files(levels.folder))

    @routes.get("/levels/{level}.{ending}", response_class=Response)
    def get_level(
        level: str,
        ending: Literal["level", "json", "glb", "png", "tmx", "tscn", "csv"],
        width: Annotated[
            int | None, Query(ge=96, le=2048, description="Of a PNG, which is then 4:3.")
        ] = None,
        levels: LevelSet = chosen,
    ) -> Response:
        played = levels.played(level)
        render = settings.render.model_copy(
            update={"width": width, "height": width * 3 // 4} if width else {}
        )
        content = played.program if ending == "level" else FORMATS[ending](levels.godot, played, render)
        return Response(content, media_type=MEDIA[ending])

    @routes.get("/next")
    def next_to_rate(
        rater: Rater, count: Annotated[int, Query(ge=1, le=2)] = 2, levels: LevelSet = chosen
    ) -> dict[str, Any]:
        """The one level to score, or two to compare, that would teach most; and how many are `rated`."""
        return {"levels": levels.next(rater, count), "rated": len(levels.store.rows())}

    @routes.post("/ratings", status_code=201)
    def add_rating(rating: Rating, levels: LevelSet = chosen) -> dict[str, int]:
        return {"id": levels.rate(rating)}

    @routes.get("/ratings")
    def list_ratings(levels: LevelSet = chosen) -> dict[str, Any]:
        return levels.store.as_json()

    @routes.get("/ratings.csv", response_class=Response)
    def export_ratings(levels: LevelSet = chosen) -> Response:
        return Response(levels.store.as_csv(), media_type="text/csv; charset=utf-8")

    @routes.delete("/ratings/last")
    def undo_rating(rater: Rater, levels: LevelSet = chosen) -> dict[str, Any]:
        """Remove this rater's last rating, and return it."""
        if (undone := levels.store.undo(rater)) is None:
            raise NotFound("there is nothing to undo")
        return undone

    @routes.post("/fit")
    def fit(levels: LevelSet = chosen) -> dict[str, Any]:
        """As `towerforge rate --fit --json`."""
        return teach(levels.folder, settings)

    return routes
