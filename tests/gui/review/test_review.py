import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from ect_gui import theme
from ect_gui.review import crops, doubts
from ect_gui.review.filmstrip import Filmstrip
from ect_gui.review.review_list import ReviewList
from tracker.box import Box
from tracker.labels import edits
from tracker.labels.model import Annotation, Doubt, Labels, Source, Track

LEFT = Qt.MouseButton.LeftButton


def track(key, doubtful, doubt):
    boxes = {
        n: Annotation(Box(40 + 3 * n, 60 + n, 48, 48), Source.TRACKED if n else Source.MANUAL, 0.95)
        for n in range(40)
    }
    return Track(key, "<b>a", boxes | {n: boxes[n]._replace(confidence=0.2, doubt=doubt) for n in doubtful})


@pytest.fixture
def tracked(opened):
    """Track 2 has the worse doubt, on frames 20 to 28. Track 1 has one on frames 5 to 7."""
    tracks = [track(1, range(5, 8), Doubt.WEAK), track(2, range(20, 29), Doubt.DISAGREE)]
    opened.document.edit(edits.import_labels, Labels(tracks))
    opened.document.select(1)
    return opened


@pytest.fixture
def searched(monkeypatch):
    """The tracks that each search looked at."""
    calls, search = [], doubts._search
    monkeypatch.setattr(
        doubts, "_search", lambda path, keys, stop: calls.append(keys) or search(path, keys, stop)
    )
    return calls


@pytest.fixture
def grid(tracked, qtbot):
    tracked.action("review-layout").trigger()
    grid = tracked.findChild(Filmstrip).grid
    qtbot.waitUntil(lambda: grid.crops is not None and grid.crops.bytes > 0)
    return grid


def rows(window):
    model = window.findChild(ReviewList).list.model()
    return [model.index(row).data() for row in range(model.rowCount())]


def test_one_key_visits_the_doubts_worst_first_and_another_approves(tracked, qtbot):
    document = tracked.document

    def press(key, modifier=Qt.KeyboardModifier.NoModifier, *, to):
        qtbot.keyClick(tracked, key, modifier)
        qtbot.waitUntil(lambda: (document.selected, document.frame) == to)

    press(Qt.Key.Key_W, to=(2, 24))
    press(Qt.Key.Key_W, to=(1, 6))
    press(Qt.Key.Key_W, Qt.KeyboardModifier.ShiftModifier, to=(2, 24))
    qtbot.keyClick(tracked, Qt.Key.Key_A)
    assert [n for n, box in document.project.boxes(2).items() if box.approved] == list(range(20, 29))
    press(Qt.Key.Key_W, to=(1, 6))


def test_the_list_follows_edits_and_searches_only_what_changed(searched, tracked, qtbot):
    qtbot.wait(300)
    assert searched == []
    tracked.workspace.reveal("review")
    qtbot.waitUntil(lambda: len(rows(tracked)) == 2)
    assert rows(tracked) == [
        "Track 2, 20 – 28: The two passes disagree",
        "Track 1, 5 – 7: The detectors matched weakly",
    ]

    tracked.document.edit(edits.approve, 2, range(40))
    qtbot.waitUntil(lambda: len(rows(tracked)) == 1)
    assert searched == [[1, 2], [2]]
    assert tracked.findChild(ReviewList).meter.text.text() == "51% approved  ·  41 of 80 boxes"

    view = tracked.findChild(ReviewList).list
    qtbot.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(0)).center())
    assert (tracked.document.frame, tracked.document.range) == (6, range(5, 8))

    tracked.document.edit(edits.set_locked, [1], True)
    qtbot.waitUntil(lambda: rows(tracked) == [])


def test_a_hidden_filmstrip_starts_no_thread(tracked, qtbot):
    tracked.document.go_to(10)
    qtbot.wait(100)
    assert tracked.findChild(Filmstrip).grid.crops is None


def test_a_range_of_the_filmstrip_is_approved_with_one_key(tracked, grid, qtbot):
    qtbot.mouseClick(grid.viewport(), LEFT, pos=grid.cell(3).center())
    assert tracked.document.frame == 3
    qtbot.mouseClick(grid.viewport(), LEFT, Qt.KeyboardModifier.ShiftModifier, grid.cell(6).center())
    qtbot.keyClick(tracked, Qt.Key.Key_A)
    assert tracked.document.project.approval(1) == (5, 40)

    image = grid.viewport().grab().toImage()
    strips = [image.pixelColor(grid.cell(n).left() + 4, grid.cell(n).bottom() - 1) for n in (6, 7)]
    assert strips == [QColor(theme.colours().good), QColor(theme.colours().danger)]
    tracked.action("undo").trigger()
    assert tracked.document.project.approval(1) == (1, 40)


def test_a_cell_shows_its_own_frame(tracked, grid, qtbot):
    """The square moves with the box, so it sits at the same place in every cell only if frames match."""

    def middle(frame):
        image = grid.viewport().grab(grid.cell(frame).adjusted(16, 16, -16, -16)).toImage()
        return np.array([image.pixelColor(x, y).getRgb() for x in range(20) for y in range(20)], float)

    qtbot.waitUntil(lambda: middle(9)[:, 0].std() > 20)
    assert abs(middle(2) - middle(9)).mean() < 6


def test_the_large_filmstrip_goes_back_to_the_layout_that_was(tracked, grid, qtbot):
    assert grid.height() > tracked.height() / 3
    tracked.action("review-layout").trigger()
    qtbot.waitUntil(
        lambda: (
            not tracked.is_showing(tracked.workspace.docks["filmstrip"])
            and tracked.is_showing(tracked.workspace.docks["objects"])
        )
    )


def test_the_crops_stay_within_their_budget(tracked, qtbot, monkeypatch):
    monkeypatch.setattr(crops, "CACHE_BYTES", 50_000)
    cutter = crops.Crops(tracked.document.video, tracked)
    cutter.start()
    # Some of these boxes are partly or wholly off the picture.
    keys = [crops.Key(n, Box(400 - 10 * n, -10, 50, 50), 56, 56) for n in range(40)]
    cutter.want(keys)
    qtbot.waitUntil(lambda: cutter.get(keys[-1]) is not None)
    cutter.stop()
    assert cutter.bytes <= 50_000
    assert cutter.get(keys[20]) is None
