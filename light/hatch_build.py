"""Builds `towerforge-light` from the project above: the same files, with fewer dependencies."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.wheel import WheelBuilder
from hatchling.metadata.plugin.interface import MetadataHookInterface

FULL = WheelBuilder(str(Path(__file__).resolve().parents[1]))


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        metadata |= {key: FULL.metadata.core_raw_metadata[key] for key in metadata["dynamic"]}
        needs = FULL.metadata.core.dependencies_complex.items()
        kept = [text for text, need in needs if need.name not in self.config["leave-out"]]
        metadata["dependencies"] = kept + self.config["add"]


class Files(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            build_data["force_include"] |= {
                one.path: one.distribution_path for one in FULL.recurse_included_files()
            }
