"""ONNX Runtime's C header, which its Python package leaves out."""

import os
import shutil
import tempfile
from pathlib import Path

from filelock import FileLock

from python_agent.engine.install import debian
from python_agent.engine.install.download import download
from python_agent.engine.install.programs import announce
from python_agent.errors import SetupError
from python_agent.paths import cache_folder

ADDRESS = "https://raw.githubusercontent.com/microsoft/onnxruntime/v1.23.2/include/onnxruntime/core/session"
HEADERS = ("onnxruntime_c_api.h", "onnxruntime_ep_c_api.h")


def install_onnx_headers() -> Path:
    """The folder of the header: `ONNXRUNTIME_INCLUDE`, else the cache, which is filled if need be."""
    if chosen := os.environ.get("ONNXRUNTIME_INCLUDE"):
        if not Path(chosen, HEADERS[0]).is_file():
            raise SetupError(f"ONNXRUNTIME_INCLUDE={chosen}: there is no {HEADERS[0]} in that folder.")
        return Path(chosen).absolute()
    folder = cache_folder() / "onnxruntime-include"
    cache_folder().mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            announce(f"fetching ONNX Runtime's header into {folder}")
            try:
                _fetch(folder)
            except SetupError as error:
                advice = f"Try again, or set ONNXRUNTIME_INCLUDE to a folder that holds {HEADERS[0]}."
                raise SetupError(f"{error}\n{advice}") from None
    return folder


def _fetch(folder: Path) -> None:
    with tempfile.TemporaryDirectory(prefix=".include-", dir=folder.parent) as scratch:
        unpacked = Path(scratch, "unpacked")
        headers = unpacked / "usr/include/onnxruntime"
        if debian.is_debian():
            debian.unpack_packages(["libonnxruntime-dev"], unpacked, dependencies=False)
        else:
            headers.mkdir(parents=True)
            for name in HEADERS:
                with (headers / name).open("w+b") as file:
                    download(f"{ADDRESS}/{name}", file)
        shutil.move(headers, folder)
