"""Settings are frozen dataclasses. Those that users may change describe themselves, once, for the
window, the command line and the checks."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

from tracker.errors import UserError

Value = bool | int | float | str
Settings = TypeVar("Settings")
Default = TypeVar("Default")

_SWITCHES = {
    "true": True,
    "on": True,
    "yes": True,
    "1": True,
    "false": False,
    "off": False,
    "no": False,
    "0": False,
}


@dataclass(frozen=True)
class Description:
    title: str
    explanation: str
    limits: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    # The value in the paper, where it gives one.
    paper: Value | None = None


def setting(default: Default, title: str, explanation: str, **details: Any) -> Default:
    """A dataclass field that users may change. `details` are the rest of its `Description`."""
    return field(default=default, metadata={"description": Description(title, explanation, **details)})


def describe(settings: Any) -> dict[str, Description]:
    """The fields of a settings dataclass that users may change, by name."""
    return {each.name: each.metadata["description"] for each in fields(settings) if each.metadata}


def changed(settings: Settings, changes: Mapping[str, Value]) -> Settings:
    """A copy with checked changes, which may be given as text."""
    known = describe(settings)
    values = {}
    for name, value in changes.items():
        if name not in known:
            raise UserError(f"This tracker has no setting {name!r}; it has: {', '.join(known) or 'none'}.")
        values[name] = _checked(name, str(value).strip(), type(getattr(settings, name)), known[name])
    return replace(settings, **values)  # type: ignore[type-var]


def _checked(name: str, text: str, kind: type, description: Description) -> Value:
    if kind is bool:
        if text.lower() not in _SWITCHES:
            raise UserError(f"The setting {name} is on or off, not {text!r}.")
        return _SWITCHES[text.lower()]
    if description.limits is None:
        if text not in description.choices:
            raise UserError(f"The setting {name} is one of {', '.join(description.choices)}, not {text!r}.")
        return text
    low, high = description.limits
    try:
        if low <= (number := kind(text)) <= high:
            return number
    except ValueError:
        pass
    noun = "a whole number" if kind is int else "a number"
    raise UserError(f"The setting {name} is {noun} from {low:g} to {high:g}, not {text!r}.")
