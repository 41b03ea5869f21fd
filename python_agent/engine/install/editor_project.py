"""The project that `towerforge edit` opens. Godot's editor rewrites `project.godot`, so it gets a copy."""

import os
import re
import zlib
from contextlib import suppress
from pathlib import Path

from python_agent.errors import SetupError
from python_agent.files import write_atomically
from python_agent.paths import cache_folder
from python_agent.platforms import link_folder

_FROM_THE_IMPORT = ("extension_list.cfg", "global_script_class_cache.cfg", "uid_cache.bin")


def editor_project(project: Path, levels: Path | None) -> Path:
    """Links to the folders of the imported `project`. Each folder of `levels` has one, with its own tabs."""
    folder = cache_folder() / "editing" / f"{zlib.crc32(os.fsencode(f'{project} {levels}')):08x}"
    # The editor would open the main scene, and save it before each run.
    settings = re.sub(r"(?m)^run/main_scene=.*\n", "", (project / "project.godot").read_text("utf-8"))
    try:
        write_atomically(folder / "project.godot", settings)
        for name in _FROM_THE_IMPORT:
            write_atomically(folder / ".godot" / name, (project / ".godot" / name).read_bytes())
        for link in folder.iterdir():
            if not link.exists():
                link.unlink(missing_ok=True)
        for source in project.glob("[!.]*/"):
            with suppress(FileExistsError):
                link_folder(folder / source.name, source)
    except OSError as error:
        raise SetupError(f"{error}; set TOWERFORGE_CACHE to a folder that you can write to") from None
    return folder
