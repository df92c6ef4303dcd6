"""Reading JSON in a way that can be watched, and whose wrong shapes become messages."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from tracker.formats.incoming import Incoming, Malformed
from tracker.formats.text import read_text


@contextmanager
def json_document(incoming: Incoming, expected: str) -> Iterator[Any]:
    """The parsed file. Inside the block, a missing field or a value of the wrong type is the file's fault."""
    try:
        yield _parsed(incoming)
    except json.JSONDecodeError as error:
        incoming.place = error.lineno
        raise Malformed(f"the JSON is damaged at column {error.colno} ({error.msg})") from error
    except RecursionError as error:
        raise Malformed("the JSON is nested deeper than the limit") from error
    except KeyError as error:
        raise Malformed(f"the field {error} of {expected} is missing") from error
    except (TypeError, ValueError, AttributeError, IndexError, OverflowError) as error:
        raise Malformed(f"a value is not what {expected} has there ({error})") from error


def _parsed(incoming: Incoming) -> Any:
    text = read_text(incoming)
    total, counter = text.count("{"), count()

    # Calling back into Python also lets other threads run, so a window stays alive.
    def watch(item: dict) -> dict:
        if not (done := next(counter)) % 16384:
            incoming.progress(done, total)
        return item

    return json.loads(text, object_hook=watch)


def whole(value: Any) -> int:
    if not float(value).is_integer():
        raise Malformed(f"{value!r} is not a whole number")
    return int(float(value))


def is_yes(value: Any) -> bool:
    return value.lower() in ("true", "1") if isinstance(value, str) else bool(value)
