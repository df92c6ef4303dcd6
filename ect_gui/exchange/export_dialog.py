"""Choosing a format, which boxes, and where."""

import os
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
)

from ect_gui import theme
from ect_gui.exchange.selection_form import SelectionForm
from ect_gui.views import dialogs
from tracker.errors import UserError
from tracker.formats import FORMATS, Format, Selection, check_output
from tracker.formats.table import PARTS, WRITABLE

if TYPE_CHECKING:
    from ect_gui.window import Window

_NAME = Qt.ItemDataRole.UserRole
_LIST_STYLE = """
    QListWidget {{ border-radius: 6px; padding: 4px; outline: none }}
    QListWidget::item {{ padding: 5px 6px; border-radius: 4px }}
    QListWidget::item:selected {{ background: {accent}; color: white }}
    QListWidget::item:disabled {{ color: {muted} }}
"""


class Export(NamedTuple):
    format: str
    path: Path
    selection: Selection


class ExportDialog(QDialog):
    """It suggests a name that is free, so that Enter alone never replaces a file."""

    def __init__(self, window: "Window", format: str, last: Export | None) -> None:
        super().__init__(window)
        self.setWindowTitle("Export")
        document = window.document
        assert document.video is not None and document.project is not None
        self.chosen: Export | None = None
        self._window, self._video_path = window, document.video.path
        self._folder = (last.path if last else document.project.path).parent
        self._format = format if format in WRITABLE else "csv"

        self.formats = QListWidget()
        self.form = SelectionForm(document)
        self.path = QLineEdit()
        self._title, self._summary, self._status = _label(), _label(), _label()
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = self._buttons.addButton("Export", QDialogButtonBox.ButtonRole.AcceptRole)
        self._lay_out()

        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.path.textChanged.connect(self._show_destination)
        self.formats.currentItemChanged.connect(lambda item: self._show_format(item.data(_NAME)))
        self._list_formats()
        self.choose_format(self._format)

    def _lay_out(self) -> None:
        self.formats.setFixedWidth(200)
        self.formats.setStyleSheet(_LIST_STYLE.format_map(asdict(theme.colours())))
        self._title.setStyleSheet("font-size: 17px; font-weight: 600")
        self._summary.setStyleSheet(f"color: {theme.colours().muted}")
        self._summary.setMinimumHeight(5 * self.fontMetrics().lineSpacing())
        browse = QPushButton("Browse…", autoDefault=False)
        browse.clicked.connect(lambda: self._window.spawn(self._browse()))
        self.go.setDefault(True)
        destination = QHBoxLayout()
        destination.addWidget(self.path)
        destination.addWidget(browse)
        self.form.rows.addRow("Save as", destination)
        self.form.rows.addRow("", self._status)
        details = QVBoxLayout()
        for widget in (self._title, self._summary, self.form):
            details.addWidget(widget)
        details.addStretch()
        details.addWidget(self._buttons)
        columns = QHBoxLayout(self)
        columns.setContentsMargins(16, 16, 16, 16)
        columns.setSpacing(18)
        details.setSpacing(6)
        columns.addWidget(self.formats)
        columns.addLayout(details)
        self.resize(740, 430)

    def _list_formats(self) -> None:
        groups: dict[str, list[str]] = {}
        for name in WRITABLE:
            groups.setdefault(_group_of(FORMATS[name]), []).append(name)
        for group, names in groups.items():
            heading = QListWidgetItem(group.upper(), self.formats)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            font = heading.font()
            font.setPixelSize(10)
            font.setBold(True)
            heading.setFont(font)
            for name in names:
                QListWidgetItem(FORMATS[name].title, self.formats).setData(_NAME, name)

    def choose_format(self, name: str) -> None:
        self.formats.setCurrentItem(self.formats.findItems(FORMATS[name].title, Qt.MatchFlag.MatchExactly)[0])

    def _show_format(self, name: str) -> None:
        self._format, format = name, FORMATS[name]
        lost = ", ".join(words for part, words in PARTS.items() if part not in format.holds)
        self._title.setText(format.title)
        self._summary.setText(format.summary + (f"\n\nIt cannot hold: {lost}." if lost else ""))
        self.form.fit(format)
        if not self.path.isModified():
            self.path.setText(str(self._free_name(self._folder)))
        elif (typed := self._destination()).name:
            self.path.setText(str(typed.with_suffix(format.suffix)))
            self.path.setModified(True)

    def _free_name(self, folder: Path) -> Path:
        stem = self._video_path.stem + ("" if self._format == "csv" else f"-{self._format}")
        names = (f"{stem}{f'-{n}' * (n > 1)}{FORMATS[self._format].suffix}" for n in count(1))
        return next(path for name in names if not os.path.lexists(path := folder / name))

    def _destination(self) -> Path:
        """A bare name goes into the usual folder, and one without an ending gets the format's."""
        path = self._folder / os.path.expanduser(self.path.text().strip())  # noqa: PTH111 (it never raises)
        return path if path.suffix or os.path.isdir(path) else Path(f"{path}{FORMATS[self._format].suffix}")  # noqa: PTH112

    def _show_destination(self) -> None:
        replaces = os.path.isfile(self._destination())  # noqa: PTH113 (it never raises)
        self.go.setText("Replace" if replaces else "Export")
        self.go.setEnabled(bool(self.path.text().strip()))
        if replaces:
            self._say("A file of this name exists, and will be replaced.", theme.colours().warning)
        else:
            hint = "" if FORMATS[self._format].suffix else "A new folder. End the name in .zip for one file."
            self._say(hint, theme.colours().muted)

    def _say(self, text: str, colour: str) -> None:
        self._status.setText(text)
        self._status.setStyleSheet(f"color: {colour}")

    async def _browse(self) -> None:
        if path := await dialogs.choose_file(self, "Export As", self._destination(), save=True):
            self.path.setText(str(path))
            self.path.setModified(True)

    def accept(self) -> None:
        """A choice that cannot work is explained here, where it can be changed."""
        try:
            check_output(self._destination(), [self._video_path], self._format)
            self.chosen = Export(self._format, self._destination(), self.form.selection())
        except (UserError, OSError) as error:
            self._say(str(error), theme.colours().danger)
        else:
            super().accept()


def _group_of(format: Format) -> str:
    return "Training sets" if format.training else "Pictures" if format.pictures else "Labels"


def _label() -> QLabel:
    return QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True, alignment=Qt.AlignmentFlag.AlignTop)
