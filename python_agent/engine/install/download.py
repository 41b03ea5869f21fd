"""Fetching one file, with a deadline and a readable failure."""

import http.client
import shutil
import urllib.request
from typing import IO

from python_agent.errors import SetupError


def download(address: str, file: IO[bytes]) -> None:
    """Fill `file`, and leave it at its start."""
    try:
        with urllib.request.urlopen(address, timeout=60) as response:
            shutil.copyfileobj(response, file)
    except (OSError, http.client.HTTPException) as error:
        raise SetupError(f"cannot download {address}: {error}") from None
    file.seek(0)
