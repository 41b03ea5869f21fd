"""Reads TOML and YAML text into plain tables. YAML scalars stay text until a setting's type is known."""

import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomli
import yaml

from python_agent.errors import InputError
from python_agent.files import read_text

MAX_BYTES = 32 * 1024
MAX_DEPTH = 16
ENDINGS = (".toml", ".yaml", ".yml")

Report = Callable[[str], None]

_TOO_DEEP = f"values are nested more than {MAX_DEPTH} deep"
_MAX_REPEATS = 20


class Unreadable(Exception):
    """Nothing more can be learnt from this text. The message gives the place and the reason."""


def read_document(path: Path, report: Report, max_bytes: int = MAX_BYTES) -> dict[str, Any]:
    """The file's top table. Repeated keys go to `report`, so that the rest can still be checked."""
    try:
        text = io.StringIO(read_text(path, max_bytes), newline=None).read()
    except InputError as error:
        raise Unreadable(str(error).removeprefix(f"{path}: ")) from None
    is_toml = path.suffix.lower() == ".toml"
    document = _parse_toml(text, report) if is_toml else parse_yaml(text, report, max_bytes)
    if not isinstance(document, dict | None):
        raise Unreadable("expected sections of keys, such as `training:` with `seed: 1` indented below it")
    return document or {}


def _syntax_error(text: str, line: int, reason: str) -> Unreadable:
    shown = "".join(text.split("\n")[line - 1 : line]).strip()[:80]
    hint = "; put ${...} in quotes" if "${" in shown and '"${' not in shown else ""
    hint += "; a comment starts with #, not //" * bool(re.search(r"(^|\s)//", shown))
    if "\N{NO-BREAK SPACE}" in text:
        where = text.count("\n", 0, text.index("\N{NO-BREAK SPACE}")) + 1
        hint += f"; line {where} has a no-break space, which may need to be a plain one"
    return Unreadable(f"line {line}: {reason}{f' in `{shown}`' if shown else ''}{hint}")


def _parse_toml(text: str, report: Report) -> dict[str, Any]:
    lines = text.split("\n")
    for _ in range(_MAX_REPEATS):
        try:
            document = tomli.loads("\n".join(lines))
        except RecursionError:
            raise Unreadable(_TOO_DEEP) from None
        except tomli.TOMLDecodeError as error:
            key, equals, _value = lines[error.lineno - 1].partition("=")
            if not (equals and error.msg.startswith("Cannot overwrite")):
                raise _syntax_error(text, error.lineno, error.msg) from None
            # tomli stops at the first repeat, so the line is dropped to reach the mistakes after it.
            report(f"line {error.lineno}: {key.strip()} is set twice; keep one")
            lines[error.lineno - 1] = ""
        except ValueError:
            raise Unreadable("a number has too many digits") from None
        else:
            check_depth(document, 0)
            return document
    raise Unreadable(f"stopped after {_MAX_REPEATS} repeated keys")


def check_depth(value: object, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise Unreadable(_TOO_DEEP)
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            check_depth(inner, depth + 1)


def parse_yaml(text: str, report: Report, max_bytes: int = MAX_BYTES) -> Any:
    """Tables, lists, text and None. YAML's own typing would read `3e-4` as text and `010` as eight."""
    text = text.expandtabs(2)  # PyYAML refuses a tab even between a key and its value.
    try:
        root = yaml.compose(text, _ShallowLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise _syntax_error(text, line, ", ".join(filter(None, (error.context, error.problem)))) from None
    except yaml.YAMLError:
        raise Unreadable("holds control characters; save it as UTF-8 text") from None
    return root and _Expansion(report, max_bytes).value(root, ())


class _ShallowLoader(yaml.SafeLoader):
    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(_TOO_DEEP)
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


class _Expansion:
    """Counts while it follows aliases, because a few lines of them can stand for billions of values."""

    def __init__(self, report: Report, max_bytes: int) -> None:
        self._report, self._max_bytes = report, max_bytes
        self._size = 0

    def value(self, node: yaml.Node, path: tuple[str, ...]) -> Any:
        self._size += 1 + (len(node.value) if isinstance(node, yaml.ScalarNode) else 0)
        if self._size > self._max_bytes:
            raise Unreadable(f"larger than {self._max_bytes // 1024} KB with aliases written out")
        if len(path) > MAX_DEPTH:
            raise Unreadable(_TOO_DEEP)
        if isinstance(node, yaml.MappingNode):
            return self._table(node, path)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, (*path, str(at))) for at, item in enumerate(node.value)]
        return None if node.tag.endswith(":null") else node.value

    def _table(self, node: yaml.MappingNode, path: tuple[str, ...]) -> dict[str, Any]:
        inherited: dict[str, Any] = {}
        table: dict[str, Any] = {}
        for key, inner in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise Unreadable(f"line {line}: a key must be a plain name")
            value = self.value(inner, (*path, key.value))
            parents = value if isinstance(value, list) else [value]
            if key.tag.endswith(":merge") and all(isinstance(parent, dict) for parent in parents):
                for parent in parents:
                    inherited = parent | inherited
                continue
            if key.value in table:
                self._report(f"line {line}: {'.'.join((*path, key.value))} is set twice; keep one")
            table[key.value] = value
        return inherited | table
