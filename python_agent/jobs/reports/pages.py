"""Fills a template. The pages need no network and no script."""

from pathlib import Path
from typing import Any

import jinja2

from python_agent.files import write_atomically


def write_page(path: Path, template: str, **values: Any) -> None:
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    pages = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    write_atomically(path, pages.get_template(template).render(**values).encode(errors="replace"))
