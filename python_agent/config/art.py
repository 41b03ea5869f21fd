"""The settings for how levels are dressed."""

from pydantic import Field

from python_agent.config.section import Section, Share


class Art(Section):
    packs: tuple[str, ...] = Field(
        default=(), max_length=32, description="Folders of asset packs; `--pack` adds to them."
    )
    pack_share: Share = Field(
        default=0.5, description="With packs, the share of training levels in their themes."
    )
    skins: bool = Field(default=True, description="Dress new levels in their pack's skins.")
    dressing_levels: int = Field(
        default=256,
        ge=0,
        description="Levels on which a run learns to choose skins; with 0 it learns none.",
    )
