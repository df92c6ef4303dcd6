"""The main window: it joins the parts, and is what they and the panels talk to."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterable
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QPaintEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QStackedWidget, QWidget

from ect_gui import theme
from ect_gui.actions import Actions, Row
from ect_gui.app import NAME
from ect_gui.commands import files, running
from ect_gui.commands.table import TABLE
from ect_gui.document import Document
from ect_gui.icons import application_icon
from ect_gui.playback import Playback
from ect_gui.preferences import Preferences
from ect_gui.tracking import Tracking
from ect_gui.views import dialogs
from ect_gui.views.canvas import Canvas
from ect_gui.views.notes import Notes
from ect_gui.views.objects import Objects
from ect_gui.views.status import StatusBar
from ect_gui.views.timeline import Timeline
from ect_gui.views.toolbar import Toolbar
from ect_gui.views.welcome import Welcome
from ect_gui.views.workspace import Workspace
from ect_gui.workers.tasks import Task, Tasks
from tracker.box import Box
from tracker.diagnostics import log_path
from tracker.errors import Cancelled, UserError
from tracker.labels.history import Change
from tracker.labels.reader import TrackInfo
from tracker.labels.storage import StorageError
from tracker.progress import Progress

Result = TypeVar("Result")

# Each has `install(window)`. Their libraries are slow to load, so they wait for the first paint.
EXTENSIONS = ("ect_gui.exchange", "ect_gui.review", "ect_gui.panels", "ect_gui.teaching")

_FIRST_SIZE = QSize(1680, 1000)

_log = logging.getLogger(__name__)


class Window(QMainWindow):
    theme_changed = Signal()
    refreshed = Signal()
    closed = Signal()

    document: Document
    playback: Playback
    tracking: Tracking
    canvas: Canvas
    workspace: Workspace
    objects: Objects
    timeline: Timeline
    toolbar: Toolbar

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.settings = settings
        self.preferences = Preferences(settings)
        theme.apply(self.preferences.theme)
        self.copied: tuple[TrackInfo, Box] | None = None
        self._coroutines: set[asyncio.Task[None]] = set()
        self._extended = False
        self._opening = asyncio.Lock()

        self.document = Document(self)
        self.tasks = Tasks(self)
        self.playback = Playback(self.document)
        self.tracking = Tracking(self.document, self.tasks, self.spawn)
        self.menus = Actions(self)
        self._build()
        self._connect()
        self.apply_theme()
        self._show_document()

    def _build(self) -> None:
        for index, group in enumerate(TABLE):
            self.menus.add(group)
            if index == 0:
                self.menus.menu("File/Open Recent")
        self.canvas = Canvas(self.document, self.menus.menu("Object"))
        self.notes = Notes(self)
        self.workspace = Workspace(self.canvas, self.menus.menu("View/Panels"))
        self.objects, self.timeline = Objects(self), Timeline(self.document)
        self.add_dock("objects", "Objects", self.objects)
        self.add_dock("timeline", "Timeline", self.timeline, "bottom")
        self.toolbar, self.welcome = Toolbar(self), Welcome(self)
        self.addToolBar(self.toolbar)
        self.setStatusBar(StatusBar(self))
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.workspace)
        self.setCentralWidget(self._pages)
        self.setAcceptDrops(True)
        self.setWindowIcon(application_icon())
        geometry, room = self.settings.value("geometry"), self.screen().availableSize()
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(_FIRST_SIZE.boundedTo(room))
            if self.size() != _FIRST_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _connect(self) -> None:
        document = self.document
        document.opened.connect(self._show_document)
        document.indexed.connect(self._return_to_position)
        document.closing.connect(self._note_position)
        document.told.connect(self.tell)
        document.failed.connect(self.show_error)
        document.storage_failed.connect(lambda error, retry: self.spawn(files.rescue(self, error, retry)))
        self.tracking.gpu_failed.connect(lambda error, rest: self.spawn(running.offer_cpu(self, error, rest)))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.apply_theme)
        # Many signals come together, and the controls need only catch up once.
        self._catch_up = QTimer(self, singleShot=True)
        self._catch_up.timeout.connect(self.refresh)
        document.selection_changed.connect(self.refresh)
        self.tracking.started.connect(self.refresh)
        for signal in (
            *(document.shown_changed, document.labels_changed, document.range_changed, document.indexed),
            *(document.choice_changed, self.playback.changed, self.tracking.stopped),
            self.canvas.mode_changed,
        ):
            signal.connect(self._refresh_soon)

    def _refresh_soon(self) -> None:
        """While the picture follows a run, the time is better left to the tracker."""
        if not self.tracking.is_live:
            self._catch_up.start(0)
        elif not self._catch_up.isActive():
            self._catch_up.start(200)

    def install_extensions(self) -> None:
        if self._extended:
            return
        self._extended = True
        self.document.set_choice(self.preferences.choice)
        for name in EXTENSIONS:
            try:
                import_module(name).install(self)
            except Exception as error:
                self.show_error(error)
        self.workspace.start_layout(self.settings.value("layout"))
        self.refresh()

    def add_actions(self, rows: Iterable[Row]) -> None:
        self.menus.add(rows)
        self.menus.refresh()

    def action(self, name: str) -> QAction:
        return self.menus.actions[name]

    def add_dock(
        self,
        name: str,
        title: str,
        widget: QWidget,
        area: str = "right",
        tab_with: str | None = None,
        visible: bool = True,
    ) -> QDockWidget:
        return self.workspace.add_dock(name, title, widget, area, tab_with, visible)

    def is_showing(self, dock: QDockWidget) -> bool:
        """Open, and not behind another tab."""
        return self.workspace.is_showing(dock)

    def tell(self, text: str) -> None:
        self.notes.tell(text)

    def show_error(self, error: BaseException | str) -> None:
        if isinstance(error, str | UserError | OSError):
            dialogs.warn(self, str(error))
        else:
            _log.error("Unexpected failure", exc_info=error)
            problem = f"Something went wrong: {type(error).__name__}: {error}"
            dialogs.warn(self, f"{problem}\n\nYour labels are safe. The details are in {log_path()}.")

    def spawn(self, coroutine: Coroutine[Any, Any, Any]) -> asyncio.Task[None]:
        """Run a coroutine, and show the user whatever it raises."""
        task = asyncio.ensure_future(coroutine)
        self._coroutines.add(task)
        task.add_done_callback(self._coroutine_ended)
        return task

    def _coroutine_ended(self, task: asyncio.Task[None]) -> None:
        self._coroutines.discard(task)
        if not task.cancelled() and (error := task.exception()) and not isinstance(error, Cancelled):
            self.show_error(error)

    async def run_task(self, title: str, work: Callable[[Progress], Result]) -> Result:
        return await self.tasks.run(Task(title), work)

    async def edit_in_background(self, title: str, change: Callable[..., Result], *arguments: Any) -> Result:
        """Make a long edit on a thread. Meanwhile the window is alive, but takes no input."""
        project = self.document.project
        if project is None:
            raise Cancelled
        self.tracking.halt()
        changes: list[Change] = []
        project.on_change = changes.append
        self.setEnabled(False)
        try:
            return await self.tasks.run(Task(title, cancellable=False), lambda _: change(project, *arguments))
        except StorageError as error:
            failure = error
        finally:
            self.setEnabled(True)
            self.canvas.setFocus()
            project.on_change = self.document.announce
            for each in changes if self.document.project is project else ():
                self.document.announce(each)
        await files.rescue(self, failure, lambda: None)
        return await self.edit_in_background(title, change, *arguments)

    async def open(self, path: Path | str) -> None:
        if not self._extended:
            # A file named at the start must not keep the window from its first paint.
            await asyncio.sleep(0.05)
        self.install_extensions()
        async with self._opening:
            await files.open_path(self, Path(path))

    def apply_theme(self) -> None:
        theme.apply(self.preferences.theme)
        self.menus.tint_icons()
        self.theme_changed.emit()
        self.refresh()

    def refresh(self) -> None:
        self.menus.refresh()
        self.refreshed.emit()

    def _show_document(self) -> None:
        video = self.document.video
        self.setWindowTitle(f"{video.path.name} — {NAME}" if video else NAME)
        self._pages.setCurrentWidget(self.workspace if video else self.welcome)
        self.toolbar.setVisible(video is not None)
        self.canvas.setFocus()
        self.refresh()

    def _return_to_position(self) -> None:
        document = self.document
        assert document.project is not None and document.video is not None
        frame, track = self.preferences.position(document.project.path)
        if not self.tracking.running and not document.project.done:
            document.move_to(frame)
            document.select(document.selected if track is None else track)
        if document.video.notices:
            self.tell(" ".join(document.video.notices))

    def _note_position(self) -> None:
        if (document := self.document).project is not None and document.is_indexed:
            self.preferences.note_position(document.project.path, document.frame, document.selected)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._extended:
            QTimer.singleShot(0, self, self.install_extensions)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        self.spawn(files.take_drop(self, path))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.settings.setValue("geometry", self.saveGeometry())
        if self._extended:
            self.settings.setValue("layout", self.workspace.saved_layout())
        self._extended = True
        self.hide()
        self.tracking.halt()
        for task in self._coroutines:
            task.cancel()
        self.tasks.stop()
        self.document.close()
        self.settings.sync()
        # One more turn of the loop lets the cancelled coroutines end.
        QTimer.singleShot(10, self, self.closed.emit)
