"""Responses that are files: one to save, a stored page or picture, and a whole set."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import FileResponse

from python_agent.config.schema import Render
from python_agent.errors import InputError, NotFound
from python_agent.jobs.campaigns.folder import INDEX, REPORT, RULES
from python_agent.jobs.ratings.level_set import LevelSet, level_files
from python_agent.levels.export import FORMATS

MOST_ARCHIVED = 10_000
MOST_BUILT = 500
# Reports carry their own styles, and never a script.
REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'"


def named(content: bytes | str, media_type: str, name: str) -> Response:
    """A browser shows it if it can, and saves it under that name."""
    disposition = f"inline; filename*=UTF-8''{quote(name.encode(errors='replace'), safe='')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})


def stored_file(path: Path) -> Response:
    if not path.is_file():
        raise NotFound(f"there is no {path.name} yet")
    return FileResponse(path, headers={"Content-Security-Policy": REPORT_POLICY})


def archive(levels: LevelSet, name: str, endings: Sequence[str], render: Render) -> Response:
    """Each level as its program, its JSON and in `endings`, in a folder that `towerforge play` opens."""
    files, most = level_files(levels.folder), MOST_BUILT if endings else MOST_ARCHIVED
    if not 1 <= len(files) <= most:
        advice = "; ask for formats=json to have more" * bool(endings and files)
        raise InputError(f"the set has {len(files)} levels, and a zip holds 1 to {most}{advice}")
    played, problems = levels.first(most)
    for level, problem in problems.items():
        raise InputError(f"{level}: {problem}")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as packed:
        for level, one in played.items():
            packed.writestr(f"{name}/{level}.level", one.program)
            for ending in ("json", *endings):
                packed.writestr(f"{name}/{level}.{ending}", FORMATS[ending](levels.godot, one, render))
        is_a_campaign = (levels.folder / INDEX).is_file()
        others = (
            [levels.folder / file for file in (INDEX, REPORT, RULES)]
            if is_a_campaign
            else [levels.folder.parent / RULES] * (levels.folder.name == "levels")
        )
        for path in filter(Path.is_file, others):
            packed.write(path, f"{name}/{path.name}")
    return named(buffer.getvalue(), "application/zip", f"{name}.zip")
