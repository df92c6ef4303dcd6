"""The table of commands, and what they share: one sentence on failure, and no traceback."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from tracker.errors import UserError
from tracker.threads import budget_threads

# Each is a module of this package with `configure(parser)` and `run(arguments) -> exit status`.
COMMANDS = {
    "track": "track objects through videos or projects",
    "convert": "convert labels between formats",
    "eval": "score trackers on a benchmark",
    "benchmark": "time the trackers beside CSRT",
    "fit-background": "fit a background mixture to pictures or videos",
    "train-refiner": "train the box refiner on generated scenes",
    "doctor": "show versions, the device, the weights and the log's place",
}


def main(words: Sequence[str] | None = None) -> int:
    budget_threads()
    words = sys.argv[1:] if words is None else list(words)
    parser = argparse.ArgumentParser(prog="ect", description="Label objects in video with a tracker's help.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        # Only the chosen command is imported, so none pays for another's libraries.
        if words[:1] == [name]:
            module = import_module(f"tracker.cli.{name.replace('-', '_')}")
            module.configure(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(words)
    try:
        return arguments.run(arguments)
    except (UserError, OSError) as error:
        print(f"ect: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("ect: Interrupted.", file=sys.stderr)
        return 130
