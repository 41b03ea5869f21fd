"""What the installed Towerforge offers to programs, as JSON. A later version may only add to it."""

import dataclasses
import importlib
import inspect
import json
import os
import subprocess
import sys
from pathlib import Path

from godot_scripts import run_script

import python_agent

METHODS = ("__init__", "reset", "step", "close", "action_masks", "score", "cache_info")


def fields(value, place=""):
    """The dotted path of every field of a JSON value. A list's items share one path."""
    if isinstance(value, dict):
        found = {f"{place}{name}" for name in value}
        return found.union(*(fields(inner, f"{place}{name}.") for name, inner in value.items()))
    return set().union(*(fields(item, place) for item in value)) if isinstance(value, list) else set()


def parameters(function):
    """Each one's default, after its position if it may be given by that."""
    return {
        name: [
            position if parameter.kind is not parameter.KEYWORD_ONLY else None,
            _default(parameter.default),
        ]
        for position, (name, parameter) in enumerate(inspect.signature(function).parameters.items())
    }


def _default(value):
    return (
        "required"
        if value is inspect.Parameter.empty
        else "os.environ"
        if value is os.environ
        else repr(value)
    )


def python_names(package):
    module, found = importlib.import_module(package), {}
    for name in module.__all__:
        value = getattr(module, name)
        if not inspect.isclass(value):
            found[name] = parameters(value)
        elif issubclass(value, Exception):
            found[name] = {base.__name__: True for base in value.__mro__}
        elif dataclasses.is_dataclass(value) or issubclass(value, tuple):
            found[name] = parameters(value)
        elif name != "Settings":
            found[name] = {one: parameters(getattr(value, one)) for one in METHODS if hasattr(value, one)}
    return found


def commands():
    """Each command's options, and its arguments by position, with their defaults."""
    import typer

    def described(command):
        found = {name: described(inner) for name, inner in getattr(command, "commands", {}).items()}
        for position, argument in enumerate(one for one in command.params if one.opts[0][0] != "-"):
            found[f"argument {position}"] = "required" if argument.required else repr(argument.default)
        for option in command.params:
            default = "required" if option.required else repr(option.default)
            found |= {spelling: default for spelling in option.opts if spelling[0] == "-"}
        return found

    return described(typer.main.get_command(importlib.import_module("python_agent.cli.app").app))


def settings_keys():
    return python_agent.Settings().model_dump(mode="json")


def routes(specification):
    """From `/openapi.json`: each route's parameters, the fields of its body, and its status on success."""
    found = {}
    for path, methods in specification["paths"].items():
        for method, route in methods.items():
            body = route.get("requestBody", {}).get("content", {}).get("application/json", {})
            schema = specification["components"]["schemas"].get(
                body.get("schema", {}).get("$ref", "").rpartition("/")[2], {}
            )
            found[f"{method.upper()} {path}"] = {
                "status": min(route["responses"]),
                "parameters": {one["name"]: one["required"] for one in route.get("parameters", ())},
                "body": {name: name in schema.get("required", ()) for name in schema.get("properties", ())},
            }
    return found


def gdscript_classes(project, names):
    """Each class's methods with their numbers of required arguments, its variables and its constants."""
    return run_script(project, Path(__file__).with_name("describe_classes.gd"), names)


def towerforge(*words, **options):
    """What a command prints, in a process of its own."""
    command = [sys.executable, "-m", "python_agent", *map(str, words)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def as_json(value):
    return json.loads(json.dumps(value))
