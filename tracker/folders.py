"""Where the program keeps its own files on the user's machine."""

from pathlib import Path

from platformdirs import user_cache_path, user_log_path

_NAME = "ect-labeller"


def cache_folder() -> Path:
    """For what can be made or downloaded again. It may not exist yet."""
    return user_cache_path(_NAME, appauthor=False)


def log_folder() -> Path:
    return user_log_path(_NAME, appauthor=False)
