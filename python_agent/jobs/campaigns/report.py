"""A campaign's `report.html`: every map beside its waves."""

import json
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from python_agent.engine.bridge.wire import Message
from python_agent.jobs.campaigns.folder import REPORT, Campaign, CampaignLevel
from python_agent.jobs.reports.pages import write_page
from python_agent.levels.export import FORMATS


def write_report(folder: Path, campaign: Campaign) -> None:
    cards = []
    for level in campaign.levels:
        # A level whose JSON is gone or damaged has no card.
        with suppress(OSError, ValueError):
            cards.append(_card(folder, level))
    chapters = [list(own) for _, own in groupby(cards, lambda card: card["entry"].chapter)]
    waves = [_as_seen(wave) for card in cards for wave in card["level"]["waves"]]
    write_page(
        folder / REPORT,
        "campaign.html",
        name=folder.resolve().name,
        campaign=campaign,
        chapters=chapters,
        waves=len(waves),
        different=len(set(waves)),
    )


def _card(folder: Path, entry: CampaignLevel) -> Message:
    endings = [one for one in ("level", *FORMATS) if (folder / f"{entry.name}.{one}").is_file()]
    return {
        "entry": entry,
        "level": json.loads((folder / f"{entry.name}.json").read_bytes()),
        "endings": endings,
    }


def _as_seen(wave: list[Message]) -> tuple[tuple[str, int], ...]:
    """Waves count as different only by who comes, how many, and in what order."""
    return tuple((group["enemy"], group["count"]) for group in wave)
