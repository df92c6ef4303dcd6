"""The status bar: the selected box, work in progress, and the tracker with its device and speed."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from ect_gui.document import Document
from ect_gui.views.widgets import button, label, show_text
from tracker.filling.review import REASONS
from tracker.labels.model import Source
from tracker.registry import TRACKERS

if TYPE_CHECKING:
    from ect_gui.window import Window


class StatusBar(QStatusBar):
    def __init__(self, window: "Window") -> None:
        super().__init__(sizeGripEnabled=False)
        self._window = window
        self.selection, self._title = label(), label()
        self.selection.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        self.cancel, self.tracker = button(text="Cancel"), button()
        self.tracker.setToolTip("Choose the tracker and its device")
        self.addWidget(self.selection, 1)
        for widget in (self._title, self._bar, self.cancel, self.tracker):
            self.addPermanentWidget(widget)
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(self._show_work)
        self.cancel.clicked.connect(self._cancel)
        self.tracker.clicked.connect(window.action("tracker").trigger)
        window.tasks.changed.connect(self._timer.start)
        window.document.choice_changed.connect(self._show_work)
        window.refreshed.connect(lambda: self.selection.setText(_described(window.document)))
        self._show_work()

    def _show_work(self) -> None:
        """On a timer, so that work which ends at once never flickers here."""
        tracking, choice = self._window.tracking, self._window.document.choice
        task = next((task for task in reversed(self._window.tasks.active) if not task.cancelled), None)
        self._title.setVisible(task is not None)
        self._bar.setVisible(task is not None)
        self.cancel.setVisible(task is not None and task.cancellable)
        if task is None:
            self._timer.stop()
        else:
            self._title.setText(f"{task.title}…")
            self._bar.setMaximum(1000 if task.total else 0)
            self._bar.setValue(1000 * task.done // max(task.total, 1))
        device = tracking.device_name or {"auto": "automatic device"}.get(
            choice.device, choice.device.upper()
        )
        speed = f"{tracking.frames_a_second:.0f} frames/s" if tracking.frames_a_second else None
        show_text(
            self.tracker,
            "  ·  ".join(filter(None, (TRACKERS[choice.name].title, choice.preset, device, speed))),
        )

    def _cancel(self) -> None:
        for task in [task for task in self._window.tasks.active if not task.cancelled][-1:]:
            task.cancelled = True


def _described(document: Document) -> str:
    video, project, shown = document.video, document.project, document.shown
    if video is None or project is None or shown is None:
        return ""
    facts = [f"Frame {shown.number} is damaged" if video.is_damaged(shown.number) else None]
    if document.selected is None:
        facts += [
            f"{video.width} × {video.height}",
            f"{video.fps:.4g} frames/s",
            video.frame_name(shown.number),
        ]
    elif (here := document.boxes.get(document.selected)) is None:
        outside = project.is_outside(document.selected, shown.number)
        facts += [document.tracks[document.selected].name, "outside" if outside else "no box on this frame"]
    else:
        drawn = here.source is Source.MANUAL
        facts += [
            document.tracks[document.selected].name,
            "keyframe" if drawn else f"{here.source}, {here.confidence:.0%}",
            "approved" if here.approved else REASONS[here.doubt].lower() if here.doubt else None,
            "occluded" if here.occluded else None,
            "{2:.0f} × {3:.0f} at {0:.0f}, {1:.0f}".format(*here.box),
        ]
    if document.selected is not None:
        track = document.tracks[document.selected]
        facts += ["locked" * track.locked, "hidden" * track.hidden]
    return "  ·  ".join(filter(None, facts))
