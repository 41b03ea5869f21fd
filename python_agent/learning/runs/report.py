"""`report.html`: one page that needs no network and no script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from python_agent.config.loading import settings_toml
from python_agent.config.schema import Alerts, Settings
from python_agent.files import write_atomically

PLOT_WIDTH, PLOT_HEIGHT = 300, 120


@dataclass(frozen=True)
class Curve:
    title: str
    points: str
    low: float
    high: float
    first: int
    last: int


def curves(metrics: Sequence[Mapping[str, Any]], titles: Mapping[str, str]) -> list[Curve]:
    """A curve for each metric that was recorded twice or more, over its epochs or else its episodes."""
    found = []
    for name, title in titles.items():
        rows = [row for row in metrics if name in row]
        if len(rows) > 1:
            x = np.array([row.get("epoch", row["episodes"]) for row in rows])
            y = np.array([row[name] for row in rows])
            across = (x - x.min()) / (np.ptp(x) or 1) * PLOT_WIDTH
            down = (1 - (y - y.min()) / (np.ptp(y) or 1)) * PLOT_HEIGHT
            points = " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(across, down, strict=True))
            found.append(Curve(title, points, y.min(), y.max(), x.min(), x.max()))
    return found


def write_report(folder: Path, template: str, settings: Settings, **content: Any) -> None:
    # Reports are passed around, and a service's address is often its secret.
    aids = settings.aids.model_copy(update={"proposal_address": None})
    content["settings"] = settings_toml(settings.model_copy(update={"alerts": Alerts(), "aids": aids}))
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    pages = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    write_atomically(
        folder / "report.html", pages.get_template(template).render(name=folder.resolve().name, **content)
    )
