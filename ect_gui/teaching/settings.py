"""The chosen tracker's settings, each explained, with the paper's value and the command line's words."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QGuiApplication, QPalette
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ect_gui.document import Document
from ect_gui.panels.drawing import narrow_combo, note, small_font
from tracker.lessons.choices import command_options, paper_values, spelled, with_values
from tracker.registry import TRACKERS
from tracker.settings import Description, Value, describe

Editor = QCheckBox | QComboBox | QDoubleSpinBox


class SettingsPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.tracker = narrow_combo("Tracker", [entry.title for entry in TRACKERS.values()])
        self.tracker.activated.connect(self._choose_tracker)
        self.paper, self.defaults = QPushButton("Paper's values"), QPushButton("Defaults")
        self.paper.clicked.connect(lambda: self._change(paper_values(document.choice)))
        self.defaults.clicked.connect(lambda: document.set_choice(replace(document.choice, changes={})))
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self.options = note()
        self.options.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.options.setToolTip("The same settings for ect track and ect eval")
        copy = QPushButton("Copy")
        copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(self.options.text()))

        top, bottom, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.paper)
        top.addWidget(self.defaults)
        bottom.addWidget(self.options, 1)
        bottom.addWidget(copy)
        column.addWidget(self.tracker)
        column.addLayout(top)
        column.addWidget(self._scroll, 1)
        column.addWidget(self._remark("Changes apply from the next run. On the command line:"))
        column.addLayout(bottom)
        self.editors: dict[str, Editor] = {}
        self._built_for = ""
        document.choice_changed.connect(self._refresh)

    def sizeHint(self) -> QSize:
        return QSize(340, 560)

    def showEvent(self, event: object) -> None:
        self._refresh()

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """The wheel scrolls the page. It must not change each setting that passes under the pointer."""
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False

    def _choose_tracker(self, row: int) -> None:
        if (name := list(TRACKERS)[row]) != self._document.choice.name:
            self._document.set_choice(replace(self._document.choice, name=name, preset=None, changes={}))

    def _change(self, values: dict[str, Value]) -> None:
        self._document.set_choice(with_values(self._document.choice, values))

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        choice = self._document.choice
        settings = choice.settings()
        if self._built_for != choice.name:
            self._built_for = choice.name
            self._build(settings)
        self.tracker.setCurrentIndex(list(TRACKERS).index(choice.name))
        self.paper.setEnabled(
            any(getattr(settings, name) != value for name, value in paper_values(choice).items())
        )
        self.defaults.setEnabled(bool(choice.changes))
        self.options.setText(command_options(choice))
        for name, editor in self.editors.items():
            with QSignalBlocker(editor):
                editor.setProperty(str(editor.metaObject().userProperty().name()), getattr(settings, name))

    def _build(self, settings: object) -> None:
        page = QWidget()
        grid = QGridLayout(page)
        grid.setVerticalSpacing(1)
        grid.setContentsMargins(0, 0, 6, 0)
        grid.setColumnStretch(0, 1)
        self.editors = {}
        for index, (name, description) in enumerate(describe(settings).items()):
            editor = self.editors[name] = self._editor(name, getattr(settings, name), description)
            editor.setAccessibleName(description.title)
            editor.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            editor.installEventFilter(self)
            grid.addWidget(note(description.title), 3 * index, 0)
            grid.addWidget(editor, 3 * index, 1)
            if description.paper is not None:
                paper = QToolButton()
                paper.setText(f"Paper: {spelled(description.paper)}")
                paper.setStyleSheet("color: palette(link)")
                paper.setToolTip("Use the paper's value")
                paper.clicked.connect(partial(self._change, {name: description.paper}))
                grid.addWidget(paper, 3 * index + 1, 1, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(self._remark(description.explanation), 3 * index + 1, 0, Qt.AlignmentFlag.AlignTop)
            grid.setRowMinimumHeight(3 * index + 2, 10)
        if not self.editors:
            grid.addWidget(self._remark("This tracker has no settings."))
        grid.setRowStretch(grid.rowCount(), 1)
        self._scroll.setWidget(page)

    def _editor(self, name: str, value: Value, description: Description) -> Editor:
        if isinstance(value, bool):
            switch = QCheckBox()
            switch.toggled.connect(lambda on: self._change({name: on}))
            return switch
        if description.limits is None:
            combo = QComboBox()
            combo.addItems(description.choices)
            combo.textActivated.connect(lambda text: self._change({name: text}))
            return combo
        whole = isinstance(value, int)
        number = QDoubleSpinBox(decimals=0 if whole else 3, singleStep=1 if whole else 0.05)
        number.setKeyboardTracking(False)
        number.setRange(*description.limits)
        number.valueChanged.connect(lambda new: self._change({name: round(new) if whole else round(new, 3)}))
        return number

    def _remark(self, text: str) -> QLabel:
        label = note(text)
        label.setFont(small_font(self))
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        return label
