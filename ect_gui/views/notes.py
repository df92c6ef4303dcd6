"""Words over the picture: passing messages at the top, and a hint of what to do next at the bottom."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QLabel

from ect_gui.views.widgets import label

if TYPE_CHECKING:
    from ect_gui.window import Window


class Notes(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.message, self.hint = (label(name="note", parent=window.canvas) for _ in range(2))
        for note in (self.message, self.hint):
            note.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            note.setAlignment(Qt.AlignmentFlag.AlignCenter)
            note.hide()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.message.hide)
        window.canvas.resized.connect(self._place)
        window.refreshed.connect(lambda: self._show(self.hint, self._next_step()))
        window.document.closing.connect(self.message.hide)
        window.tracking.started.connect(self.message.hide)

    def tell(self, text: str) -> None:
        reading_ms = 1500 + 70 * len(text)
        if self._window.document.video is None:
            self._window.statusBar().showMessage(text, reading_ms)
            return
        self._show(self.message, text)
        self._timer.start(reading_ms)

    def _next_step(self) -> str:
        window, document = self._window, self._window.document
        if document.project is None or window.tracking.running:
            return ""
        if window.canvas.armed:
            return "Drag a box around the new object, or click two corners. Esc cancels."
        if document.merging is not None:
            name = document.tracks[document.merging].name
            return f"Select the object to merge into {name}, and press M again."
        if not document.tracks:
            return "Drag a box around an object to begin."
        if len(document.tracks) == 1 and len(document.project.span(*document.tracks)) == 1:
            return "Press T to track it, or draw it again on a later frame and press G to fill between."
        return ""

    def _show(self, note: QLabel, text: str) -> None:
        if text != note.text():
            note.setText(text)
            self._place()
        note.setVisible(bool(text))

    def _place(self) -> None:
        canvas = self._window.canvas
        for note in (self.message, self.hint):
            note.setWordWrap(False)
            width = min(note.sizeHint().width(), canvas.width() - 40)
            note.setWordWrap(width < note.sizeHint().width())
            note.resize(width, note.heightForWidth(width) if note.wordWrap() else note.sizeHint().height())
            top = 16 if note is self.message else canvas.height() - note.height() - 16
            note.move((canvas.width() - width) // 2, top)
