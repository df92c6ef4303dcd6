"""A choice of tracker and settings: changed as a person would, and put into words."""

import shlex
from collections.abc import Mapping
from dataclasses import fields, replace

from tracker.registry import TrackerChoice
from tracker.settings import Value, describe


def with_values(choice: TrackerChoice, values: Mapping[str, Value]) -> TrackerChoice:
    """The choice with these settings. Only those that differ from its defaults stay as changes."""
    defaults = replace(choice, changes={}).settings()
    wanted = replace(choice, changes={**choice.changes, **values}).settings()
    changes = {name: getattr(wanted, name) for name in describe(wanted)}
    return replace(
        choice, changes={k: value for k, value in changes.items() if value != getattr(defaults, k)}
    )


def paper_values(choice: TrackerChoice) -> dict[str, Value]:
    return {name: each.paper for name, each in describe(choice.settings()).items() if each.paper is not None}


def spelled(value: Value) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


def short_name(choice: TrackerChoice) -> str:
    """Such as "ct radius=60"."""
    changes = [f"{name}={spelled(value)}" for name, value in choice.changes.items()]
    return " ".join(filter(None, [choice.name, choice.preset, *changes]))


def command_options(choice: TrackerChoice) -> str:
    """The options of `ect track` and `ect eval` that make the same choice."""
    words = ["--tracker", choice.name]
    for option in (each.name for each in fields(choice) if each.name not in ("name", "changes")):
        if (value := getattr(choice, option)) != getattr(TrackerChoice(), option):
            words += [f"--{option}", str(value)]
    for name, value in choice.changes.items():
        words += ["--set", f"{name}={spelled(value)}"]
    return shlex.join(words)
