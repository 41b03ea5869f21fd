"""The options that several commands share, and the settings that they come to."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from python_agent.config.schema import Settings

Config = Annotated[
    str | None,
    typer.Argument(help="A profile's name or a TOML or YAML file; else RL_ENVIRONMENT, else development."),
]
Overrides = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change one setting; may be repeated.")
]
RulesConfig = Annotated[
    str | None, typer.Option("--config", help="The profile or settings file whose rules and sizes to use.")
]
Rules = Annotated[
    str | None, typer.Option("--rules", metavar="FILE|NAME", help="The game: a rules file, classic or keep.")
]
Playtester = Annotated[
    str | None,
    typer.Option(metavar="COMMAND", help="A program of your own that plays, in place of the panel."),
]
Games = Annotated[
    int | None, typer.Option(min=1, max=10**6, metavar="N", help="The most games for each level.")
]
Waves = Annotated[int | None, typer.Option(metavar="N", help="5 to 50; else 10.")]
Pacing = Annotated[
    str | None,
    typer.Option(metavar="CURVE", help="rising (the default), peaks, boss, or numbers such as 1,2,1,3."),
]
Enemies = Annotated[str, typer.Option(metavar="A,B", help="The only enemies that come; else all.")]
Towers = Annotated[str, typer.Option(metavar="A,B", help="The only lines that may be built; else all.")]
Formats = Annotated[
    str,
    typer.Option(metavar="FORMATS", help="Beside .level and JSON: any of glb, png, gif, tscn, tmx and csv."),
]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="The same seed gives the same result.")]
Force = Annotated[bool, typer.Option("--force", help="Replace files that exist.")]
Policy = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A designer's .onnx, run or checkpoint; else the shipped one."),
]
Port = Annotated[int, typer.Option(min=0, max=65535, metavar="P", help="With 0, the system chooses one.")]
Packs = Annotated[
    list[Path] | None, typer.Option("--pack", metavar="DIR", help="An asset pack's folder. May be repeated.")
]


def settings_from(
    config: str | None,
    overrides: list[str] | None,
    packs: list[Path] | None = None,
    check_paths: bool = False,
    rules: str | None = None,
) -> "Settings":
    from python_agent.config.loading import load_settings

    return _with_packs(load_settings(config, with_rules(overrides, rules), check_paths=check_paths), packs)


def with_rules(overrides: list[str] | None, rules: str | None) -> list[str]:
    from python_agent.config.rules_file import from_anywhere

    return [*(overrides or ()), *([f"environment.rules={from_anywhere(rules)}"] if rules else ())]


def _with_packs(settings: "Settings", packs: list[Path] | None) -> "Settings":
    """The folders are made absolute, so that a run's saved settings hold from anywhere."""
    folders = [str(Path(folder).resolve()) for folder in (*settings.art.packs, *(packs or ()))]
    art = settings.art.model_copy(update={"packs": tuple(dict.fromkeys(folders))})
    return settings.model_copy(update={"art": art})


def checked_packs(
    packs: list[Path] | None, levels: Sequence[Path] = (), rules: str | None = None
) -> dict[str, Any]:
    """Each pack's `folder` and `files`, by theme, once Godot has read them and the `levels` and `rules`."""
    if not (packs or levels or rules):
        return {}
    from python_agent.config.schema import Environment, Settings
    from python_agent.engine.bridge.client import GodotClient
    from python_agent.levels.reading import read_levels

    with GodotClient(_with_packs(Settings(environment=Environment(rules=rules)), packs)) as godot:
        read_levels(godot, levels)
        return godot.facts["packs"]
