"""Rewrites the manual's tables of settings from the schema: `python -m python_agent.config.reference`."""

import json
from itertools import groupby
from typing import Any

from pydantic import TypeAdapter
from pydantic.fields import FieldInfo

from python_agent.config.keys import all_fields
from python_agent.files import write_atomically
from python_agent.paths import ROOT

PAGE = ROOT / "docs/reference/settings.md"
MARKER = (
    "<!-- Written from the schema by `python -m python_agent.config.reference`. Edit above this line. -->"
)

_TYPES = {"integer": "whole number", "boolean": "true or false", "string": "text", "object": "table"}
_LIMITS = {
    "minimum": "≥",
    "exclusiveMinimum": ">",
    "maximum": "≤",
    "exclusiveMaximum": "<",
    "multipleOf": "a multiple of",
}


def current_page() -> str:
    """The page's hand-kept head, followed by one table for each section."""
    head = PAGE.read_text(encoding="utf-8").partition(MARKER)[0]
    lines = [head + MARKER]
    for section, fields in groupby(all_fields(), lambda item: item[0][:-1]):
        title = f"`{'.'.join(section)}`" if section else "Top level"
        lines += ["", f"### {title}", "", "| key | default | takes | effect |", "|---|---|---|---|"]
        lines += [_row(key[-1], field) for key, field in fields]
    return "\n".join(lines) + "\n"


def _row(name: str, field: FieldInfo) -> str:
    default = field.get_default(call_default_factory=True)
    shown = "unset" if default is None else f"`{json.dumps(default)}`"
    takes = _takes(TypeAdapter(field.rebuild_annotation()).json_schema())
    cells = [f"`{name}`", shown, takes, field.description or ""]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _takes(schema: dict[str, Any]) -> str:
    if "anyOf" in schema:
        return _takes(schema["anyOf"][0] | {word: schema[word] for word in _LIMITS if word in schema})
    if "enum" in schema or "const" in schema:
        return ", ".join(f"`{choice}`" for choice in schema.get("enum") or [schema["const"]])
    if items := schema.get("prefixItems"):
        return f"list of {len(items)}: {'; '.join(dict.fromkeys(map(_takes, items)))}"
    if schema["type"] == "array":
        return f"list of {_takes(schema['items'])}"
    limits = ", ".join(f"{sign} {schema[word]}" for word, sign in _LIMITS.items() if word in schema)
    return f"{_TYPES.get(schema['type'], schema['type'])} {limits}".strip()


if __name__ == "__main__":
    write_atomically(PAGE, current_page())
