"""The bar of the most used actions, with the transport controls in its middle."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QMenu, QSpinBox, QToolBar, QToolButton

from ect_gui.icons import icon
from ect_gui.views.widgets import button, label, show_text, stretch

if TYPE_CHECKING:
    from ect_gui.window import Window


class Toolbar(QToolBar):
    def __init__(self, window: "Window") -> None:
        super().__init__(movable=False)
        self._window = window
        self._looks: object = None
        self.setObjectName("main")
        self.setIconSize(QSize(18, 18))
        self.toggleViewAction().setVisible(False)
        self._add("open", "undo", "redo")
        self.addSeparator()
        self._add_worded("new", "New box")
        self.addSeparator()
        self._track = self._add_worded("track", "Track")
        self._track.setProperty("primary", True)
        self._track.setMinimumWidth(84)
        self._add("track-backward")
        self._reach = self._add_menu(window.menus.menu("Track/How Far"), "How far to track")
        self._add_worded("fill", "Fill")
        self.addWidget(stretch())
        self._add("previous-keyframe", "previous", "play", "next", "next-keyframe")
        self.frame = QSpinBox()
        self.frame.setKeyboardTracking(False)
        self.frame.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.frame.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.frame.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.frame.setToolTip("Frame, counted from 0  (Ctrl+G)")
        self.frame.setFixedWidth(self.fontMetrics().horizontalAdvance("0000000") + 14)
        self.frame.valueChanged.connect(window.document.go_to)
        self.frame.editingFinished.connect(window.canvas.setFocus)
        self.addWidget(self.frame)
        self._position = label(muted=True)
        self._position.setContentsMargins(4, 0, 4, 0)
        self.addWidget(self._position)
        self._speed = self._add_menu(window.menus.menu("Go/Speed"), "Playback speed")
        self.addWidget(stretch())
        self._add("fit")
        self.addSeparator()
        self._export = button(text="Export")
        self._export.clicked.connect(lambda: window.action("export").trigger())
        self.addWidget(self._export)
        window.refreshed.connect(self._refresh)
        window.theme_changed.connect(self._forget_looks)

    def start_typing_frame(self) -> None:
        self.frame.setFocus()
        self.frame.selectAll()

    def _add(self, *names: str) -> None:
        for name in names:
            self.addWidget(button(self._window.action(name)))

    def _add_worded(self, name: str, text: str) -> QToolButton:
        added = button(self._window.action(name), text)
        self.addWidget(added)
        return added

    def _add_menu(self, menu: QMenu, tip: str) -> QToolButton:
        added = button()
        added.setToolTip(tip)
        added.clicked.connect(lambda: menu.popup(added.mapToGlobal(added.rect().bottomLeft())))
        self.addWidget(added)
        return added

    def _forget_looks(self) -> None:
        self._looks = None

    def _refresh(self) -> None:
        window, document = self._window, self._window.document
        if not self.frame.hasFocus():
            self.frame.blockSignals(True)
            self.frame.setMaximum(document.frame_count - 1)
            self.frame.setValue(document.frame)
            self.frame.blockSignals(False)
        minutes, seconds = divmod(round(window.playback.seconds(document.frame), 2), 60)
        last = document.frame_count - 1 if document.is_indexed else "…"
        show_text(self._position, f"/ {last}    {minutes:02.0f}:{seconds:05.2f}")
        running, reach = window.tracking.asked_for, window.tracking.reach
        looks = running, reach, window.playback.playing, window.playback.speed
        if looks != self._looks:
            self._looks = looks
            window.action("track").setIconText("Pause" if running else "Track")
            window.action("track").setIcon(icon("pause" if running else "track", "#ffffff"))
            window.action("play").setIcon(icon("pause" if window.playback.playing else "play"))
            self._export.setIcon(icon("export"))
            far = (
                f"{reach.frames} frames"
                if reach.frames
                else "to the end"
                if reach.past_keyframes
                else "to next keyframe"
            )
            self._reach.setText(f"{far} ▾")
            self._speed.setText(f"{window.playback.speed:g}× ▾")
