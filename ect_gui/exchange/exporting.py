"""Exports, run in the background from a snapshot of the project."""

from typing import TYPE_CHECKING

from ect_gui.exchange.export_dialog import Export, ExportDialog
from ect_gui.exchange.report import report
from ect_gui.views import dialogs
from tracker.formats import FORMATS, write_labels
from tracker.labels import read_project
from tracker.progress import Progress

if TYPE_CHECKING:
    from ect_gui.window import Window

_FORMAT_SETTING = "export/format"


class Exporter:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self._last: Export | None = None
        self._written_at = 0
        window.document.opened.connect(self._forget)

    def _forget(self) -> None:
        self._last = None

    async def ask(self) -> None:
        window, document = self._window, self._window.document
        if not document.tracks:
            window.tell("There is nothing to export yet. Drag on the picture to draw a box.")
            return
        if not document.is_indexed:
            window.tell("The video's frames are still being counted. Try again in a moment.")
            return
        dialog = ExportDialog(window, str(window.settings.value(_FORMAT_SETTING, "csv")), self._last)
        if await dialogs.finished(dialog) and (export := dialog.chosen):
            window.settings.setValue(_FORMAT_SETTING, export.format)
            await self._run(export)

    async def again(self) -> None:
        """Bring the last export's file up to date. A folder, or a file changed since, needs a new name."""
        last = self._last
        if last and last.path.is_file() and last.path.stat().st_mtime_ns == self._written_at:
            await self._run(last)
        else:
            await self.ask()

    async def _run(self, export: Export) -> None:
        video, project = self._window.document.video, self._window.document.project
        if video is None or project is None:
            return
        project_file = project.path

        def write(progress: Progress) -> list[str]:
            # The worker has its own handle, since it may outlive both this coroutine and the document.
            with video.reopen() as own:
                labels = read_project(project_file)
                return write_labels(
                    labels, export.path, export.format, own, export.selection, progress=progress
                )

        notes = await self._window.run_task(f"Exporting {export.path.name}", write)
        if self._window.document.project is project:
            self._last, self._written_at = export, export.path.stat().st_mtime_ns
        report(
            self._window, "Export", f"Exported {export.path.name} ({FORMATS[export.format].title}).", notes
        )
