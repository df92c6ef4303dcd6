"""Where the shipped data files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def resource(name: str) -> Path:
    """A wheel holds `resources/` inside the package; a checkout has it beside the package."""
    installed = _PACKAGE / "data"
    return (installed if installed.is_dir() else _PACKAGE.parent / "resources") / name
