"""What comes back at the next start."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from tracker.errors import UserError
from tracker.folders import cache_folder
from tracker.labels import project_path
from tracker.registry import TrackerChoice

_RECENT = 8
_POSITIONS = 200


class Preferences:
    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    def _get(self, key: str, default: Any) -> Any:
        try:
            return json.loads(str(self._settings.value(key, "null"))) or default
        except ValueError:
            return default

    def _set(self, key: str, value: Any) -> None:
        self._settings.setValue(key, json.dumps(value))

    @property
    def theme(self) -> str:
        return self._get("theme", "system")

    @theme.setter
    def theme(self, name: str) -> None:
        self._set("theme", name)

    @property
    def choice(self) -> TrackerChoice:
        """The last tracker chosen, unless this release no longer has it."""
        try:
            choice = TrackerChoice(**self._get("tracker", {}))
            choice.settings()
        except (UserError, TypeError):
            return TrackerChoice()
        return choice

    @choice.setter
    def choice(self, choice: TrackerChoice) -> None:
        # Changed settings are experiments, and should not quietly shape another day's labels.
        self._set("tracker", asdict(choice) | {"changes": {}})

    @property
    def recent(self) -> list[Path]:
        return [Path(path) for path in self._get("recent", [])]

    @property
    def last_folder(self) -> Path:
        return next(
            (path.parent for path in self.recent if not path.is_relative_to(cache_folder())), Path.home()
        )

    def note_opened(self, video: Path, project: Path) -> None:
        if not self.project_of(video).exists():
            self.keep_project_at(video, project)
        entry = video if self.project_of(video) == project else project
        self._set("recent", [str(path) for path in dict.fromkeys([entry, *self.recent])][:_RECENT])

    def project_of(self, video: Path) -> Path:
        """Beside the video, unless the user had to choose another place."""
        elsewhere = self._get("places", {}).get(str(video))
        return Path(elsewhere) if elsewhere and Path(elsewhere).exists() else project_path(video)

    def keep_project_at(self, video: Path, project: Path) -> None:
        self._set("places", self._get("places", {}) | {str(video): str(project)})
        self._settings.sync()

    def position(self, project: Path) -> tuple[int, int | None]:
        """The frame and the track that the user was at."""
        frame, track = self._get("positions", {}).get(str(project), (0, None))
        return frame, track

    def note_position(self, project: Path, frame: int, track: int | None) -> None:
        others = [each for each in self._get("positions", {}).items() if each[0] != str(project)]
        self._set("positions", dict([*others[-_POSITIONS:], (str(project), (frame, track))]))
