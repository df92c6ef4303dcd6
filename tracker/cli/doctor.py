"""`ect doctor`."""

import argparse

from tracker import diagnostics


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def run(arguments: argparse.Namespace) -> int:
    print(diagnostics.as_text(diagnostics.facts()))
    problems = diagnostics.problems()
    for problem in problems:
        print(f"\n{problem}")
    return 1 if problems else 0
