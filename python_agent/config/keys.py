"""The schema seen as dotted keys: what exists, of which type, and what a misspelling probably meant."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from python_agent.config.schema import Settings

Key = tuple[str, ...]


def is_section(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)


def all_fields(section: Any = Settings, path: Key = ()) -> Iterator[tuple[Key, FieldInfo]]:
    for name, field in section.model_fields.items():
        if is_section(field.annotation):
            yield from all_fields(field.annotation, (*path, name))
        else:
            yield (*path, name), field


def bare(kind: Any) -> Any:
    """A type without its limits and without `| None`."""
    if get_origin(kind) in (Annotated, Union, UnionType):
        return bare(next(part for part in get_args(kind) if part is not NoneType))
    return kind


def is_optional(kind: Any) -> bool:
    return NoneType in get_args(kind)


def members(kind: Any) -> dict[str, Any] | None:
    """The names that a section or a table with fixed keys takes, with their types."""
    if is_section(kind):
        return {name: field.annotation for name, field in kind.model_fields.items()}
    if get_origin(kind) is dict and get_origin(get_args(kind)[0]) is Literal:
        names, inner = get_args(kind)
        return dict.fromkeys(get_args(names), inner)
    return None


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    return next(iter(get_close_matches(word.lower()[:80], list(choices), 1, cutoff)), None)


def choice_advice(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    guess = nearest(word, choices)
    return f"did you mean {guess}?" if guess else f"choose from {', '.join(choices)}"


def key_advice(path: Key, siblings: Iterable[str]) -> str:
    """What to write in place of an unknown key, which may also sit in the wrong section."""
    *parent, name = path
    known = [key for key, _ in all_fields()]
    if "." in name and tuple(".".join(path).split(".")) in known:
        return f"write {name.rpartition('.')[2]} inside its section instead of a dotted name"
    if guess := nearest(name, siblings, 0.8):
        return f"did you mean {'.'.join((*parent, guess))}?"
    if guess := nearest(name, (key[-1] for key in known), 0.85):
        return f"did you mean {' or '.join('.'.join(key) for key in known if key[-1] == guess)}?"
    return f"the nearest valid name is {'.'.join((*parent, nearest(name, siblings, 0) or ''))}"
