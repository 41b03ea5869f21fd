"""Lays one source of settings over another, giving text the type that its key has in the schema."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain, repeat
from typing import Any, Literal, get_args, get_origin

from python_agent.config.documents import Unreadable, parse_yaml
from python_agent.config.keys import Key, bare, is_optional, is_section, key_advice, members
from python_agent.config.schema import Settings

MOST_SHOWN = 40

_VARIABLE = re.compile(r"\$\$\{|\$\{(\w+)(?::([^{}]*))?\}")


class _Refused(Exception):
    pass


class Layers:
    """The merged values so far, where each came from, and every problem met on the way."""

    def __init__(self, environ: Mapping[str, str]) -> None:
        self.values: dict[str, Any] = {}
        self.problems: list[str] = []
        self.refused: set[Key] = set()
        self._environ = environ
        self._sources: dict[Key, str] = {}

    def add(self, source: str, table: Mapping[str, Any]) -> None:
        self._merge(source, table, self.values, Settings, ())

    def add_key(self, source: str, key: str, value: str) -> None:
        table: Any = value
        for name in reversed(key.split(".")):
            table = {name: table}
        self.add(source, table)

    def sources_of(self, path: Key) -> str:
        """The layers that set this key, or anything in this section."""
        found = (source for key, source in self._sources.items() if key[: len(path)] == path)
        return ", ".join(dict.fromkeys(found)) or "defaults"

    def _merge(self, source: str, table: Mapping[str, Any], into: dict, kind: Any, parent: Key) -> None:
        kinds = members(kind) or {}
        for name, value in table.items():
            path = (*parent, name)
            try:
                if name not in kinds:
                    what = "section" if isinstance(value, dict) and not parent else "key"
                    # Guessing is slow, and a file that is not settings at all has thousands of keys.
                    advice = key_advice(path, kinds) if len(self.problems) < MOST_SHOWN else ""
                    raise _Refused(f"unknown {what}; {advice}")
                inner = bare(kinds[name])
                if members(inner) is None:
                    into[name] = self._typed(value, kinds[name])
                    self._sources[path] = source
                else:
                    self._merge(source, self._table(value, inner), into.setdefault(name, {}), inner, path)
            except (_Refused, Unreadable) as error:
                self.refused.add(path)
                self.problems.append(f"{source}: {'.'.join(path)[:120]}: {error}")

    def _table(self, value: Any, kind: Any) -> Mapping[str, Any]:
        if isinstance(value, str) and not is_section(kind):
            value = parse_yaml(self._expanded(value), _refuse)
        if not isinstance(value, dict | None):
            raise _Refused(f"holds keys, such as {next(iter(members(kind) or ()))}, and not a single value")
        return value or {}

    def _typed(self, value: Any, annotation: Any) -> Any:
        """What cannot be converted is left as it is, for validation to explain."""
        kind = bare(annotation)
        if isinstance(value, str):
            value = self._expanded(value)
            unset = ("",) if kind is str else ("", "null", "none")
            if is_optional(annotation) and value.strip().lower() in unset:
                return None
        if get_origin(kind) is tuple:
            return self._items(value, get_args(kind))
        choices = get_args(kind) if get_origin(kind) is Literal else ()
        if isinstance(value, bool) and (kind in (int, float) or choices):
            return str(value).lower()  # pydantic would take true for 1.
        if kind is str and type(value) is int:
            return str(value)
        if not isinstance(value, str) or kind is str:
            return value
        if kind is int and "e" in value.lower():
            with suppress(ValueError):
                return float(value)
        return next((choice for choice in choices if str(choice) == value.strip()), value.strip())

    def _items(self, value: Any, kinds: tuple[Any, ...]) -> Any:
        if isinstance(value, str):
            value = parse_yaml(value if value.lstrip().startswith("[") else f"[{value}]", _refuse)
        if not isinstance(value, list):
            return value
        each = repeat(kinds[0]) if kinds[-1] is ... else chain(kinds, repeat(Any))
        return [self._typed(item, kind) for item, kind in zip(value, each, strict=False)]

    def _expanded(self, text: str) -> str:
        def replacement(match: re.Match[str]) -> str:
            name, default = match.groups()
            if name is None:
                return "${"
            value = self._environ.get(name) or default
            if value is None:
                raise _Refused(f"{name} is not set; set it, or write ${{{name}:default}}")
            return value

        return _VARIABLE.sub(replacement, text)


def escaped(text: str) -> str:
    """Text that a layer reads back unchanged."""
    return text.replace("${", "$${")


def _refuse(message: str) -> None:
    raise _Refused(message)
