"""The Khronos glTF validator, which only the tests need."""

import shutil
from pathlib import Path

from filelock import FileLock

from python_agent.engine.install.programs import announce, run_program
from python_agent.engine.install.system import install_packages
from python_agent.paths import cache_folder

VERSION = "2.0.0-dev.3.10"
_NODE_PACKAGES = {"apt-get": "nodejs npm", "dnf": "nodejs npm", "pacman": "nodejs npm"}


def install_gltf_validator() -> Path:
    """The folder of the npm package, for Node's `require`."""
    folder = cache_folder() / f"gltf-validator-{VERSION}"
    if not (shutil.which("node") and (folder.is_dir() or shutil.which("npm"))):
        install_packages(_NODE_PACKAGES, "Node.js and npm")
    cache_folder().mkdir(parents=True, exist_ok=True)
    with FileLock(cache_folder() / "gltf-validator.lock"):
        if not folder.is_dir():
            announce(f"installing the glTF validator into {folder}")
            unfinished = cache_folder() / "gltf-validator.partial"
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            options = ["--ignore-scripts", "--no-audit", "--no-fund"]
            run_program(
                ["npm", "install", "--prefix", unfinished, *options, f"gltf-validator@{VERSION}"], seconds=600
            )
            unfinished.rename(folder)
    return folder / "node_modules" / "gltf-validator"
