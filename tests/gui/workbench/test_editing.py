import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from ect_gui.views.attributes_dialog import AttributesDialog
from tracker.labels import read_project


def near(*box):
    return pytest.approx(box, abs=1)


@pytest.fixture
def drawn(user):
    user.drag((40, 60), (88, 108))
    return user


def test_a_drag_draws_the_first_box_and_it_is_on_disk_and_on_the_screen(drawn):
    [track] = read_project(drawn.document.project.path).tracks
    assert track.boxes[0].box == near(40, 60, 48, 48)
    screen, edge = drawn.window.canvas.grab().toImage(), drawn.point(40, 72)
    assert QColor(track.colour) in [screen.pixelColor(edge + QPoint(dx, 0)) for dx in (-1, 0, 1)]
    shown = screen.pixelColor(drawn.point(200, 200)).getRgb()[:3]
    assert shown == pytest.approx(drawn.document.shown.picture[200, 200].tolist(), abs=6)


@pytest.mark.parametrize("zoom", [1, 3])
def test_move_resize_and_nudge_are_a_step_each(drawn, zoom):
    drawn.window.canvas.view.zoom_to(drawn.window.canvas.view.scale * zoom, drawn.point(64, 84).toPointF())
    drawn.drag((64, 84), (74, 89))
    drawn.drag((98, 113), (108, 118))
    drawn.press("Shift+Left")
    seen = []
    for _ in range(3):
        seen.append(drawn.document.annotation.box)
        drawn.press("Ctrl+Z")
    assert seen[0].x == seen[1].x - 1
    assert seen[1:] == [near(50, 65, 58, 53), near(50, 65, 48, 48)]
    drawn.press("Ctrl+Shift+Z")
    assert drawn.document.annotation.box == seen[2]


def test_a_drag_continues_the_selected_object_and_n_starts_another_with_its_label(drawn):
    drawn.press("F2")
    drawn.type("<b>van")
    drawn.press("V")
    drawn.drag((150, 150), (190, 190))
    assert drawn.sources(1) == "miiiiiiiiim"
    drawn.press("N")
    drawn.click(160, 160)
    drawn.click(170, 180)
    assert drawn.document.tracks[2].label == "<b>van"
    assert drawn.document.annotation.box == near(160, 160, 10, 20)


def test_a_box_is_cut_to_the_picture_and_a_click_draws_nothing(user):
    user.click(100, 100)
    assert not user.document.tracks
    user.drag((300, 200), (340, 260))
    assert user.document.annotation.box == near(300, 200, 20, 40)


def test_the_keys_of_cvat(drawn):
    document = drawn.document
    drawn.press("V", "V", "F", "F", "D", "K", "C", "Q")
    assert (document.frame, document.annotation.occluded) == (11, True)
    drawn.press("R")
    assert document.frame == 21
    drawn.press("E", "V", "Alt+M")
    assert (drawn.sources(1), document.selected) == ("m" + "i" * 9, 2)
    drawn.press("M", "Tab", "M", "Left", "Left", "O")
    assert drawn.sources(2) == "m" + "i" * 7 + "." * 13 + "m"
    drawn.press("Home", "L", "Del")
    assert "locked" in drawn.told
    drawn.press("L", "Del", "H")
    assert (document.annotation, document.tracks[2].hidden) == (None, True)


def test_copy_paste_hold_and_delete(drawn):
    drawn.press("Ctrl+C", "V", "Ctrl+V", "S", "V", "Shift+Del", "C", "F", "[", "F", "]", "Del")
    assert drawn.sources(2) == "." * 10 + "m..iiiiiii"
    drawn.press("Ctrl+Del")
    assert list(drawn.document.tracks) == [1]


def test_the_timeline_scrubs_and_selects_a_range(drawn):
    timeline, left = drawn.window.timeline, Qt.MouseButton.LeftButton
    timeline.zoom(1.5)
    start, end = (QPoint(round(timeline.x_of(frame + 0.5)), 30) for frame in (5, 12))
    QTest.mouseClick(timeline.viewport(), left, pos=start)
    assert drawn.document.frame == 5
    QTest.mousePress(timeline.viewport(), left, Qt.KeyboardModifier.ShiftModifier, start)
    QTest.mouseMove(timeline.viewport(), end)
    QTest.mouseRelease(timeline.viewport(), left, Qt.KeyboardModifier.ShiftModifier, end)
    assert drawn.document.range == range(5, 13)


def test_an_attribute_is_defined_and_set_from_a_frame_on(drawn, qtbot):
    dialog = AttributesDialog(drawn.window)
    dialog.open()
    dialog.name.setText("speed")
    dialog.kind.setCurrentText("Number")
    dialog.by_frame.setChecked(True)
    QTest.keyClick(dialog.name, Qt.Key.Key_Return)
    dialog.close()
    drawn.window.activateWindow()
    qtbot.waitUntil(drawn.window.canvas.hasFocus)
    drawn.press("S", "V")
    for text in ("2.5", "fast"):
        drawn.window.objects.attributes.controls["speed"].setFocus()
        drawn.type(text)
    assert "not a value" in drawn.told
    boxes = drawn.document.project.boxes(1)
    assert [boxes[frame].attributes for frame in (9, 10, 39)] == [None, {"speed": 2.5}, {"speed": 2.5}]


def test_the_view_follows_the_object_and_keeps_its_zoom(drawn):
    view = drawn.window.canvas.view
    drawn.press("V")
    drawn.drag((150, 150), (190, 190))
    drawn.press("J")
    zoom = view.zoom
    drawn.press("C")
    assert (view.zoom, view.centre.toTuple()) == (zoom, near(64, 84))


def test_brightness_changes_the_screen_alone(user):
    def grey():
        return user.window.canvas.grab().toImage().pixelColor(user.point(200, 200)).red()

    before, picture = grey(), user.document.shown.picture.copy()
    user.window.canvas.adjust(0.2, 1)
    assert grey() == pytest.approx(before + 51, abs=2)
    assert (user.document.shown.picture == picture).all()


def test_playback_runs_to_the_end_and_stops(user, qtbot):
    user.window.playback.set_speed(4)
    user.press("Space")
    qtbot.waitUntil(lambda: not user.window.playback.playing)
    assert user.document.frame == 39


@pytest.mark.parametrize("name", ["keys", "tracker", "adjust", "attributes", "colour", "reach-frames"])
def test_a_dialog_opens_and_closes(drawn, qtbot, qapp, name):
    drawn.window.action(name).trigger()
    qtbot.waitUntil(lambda: qapp.activeModalWidget() is not None)
    QTest.keyClick(qapp.activeModalWidget(), Qt.Key.Key_Escape)
    assert qapp.activeModalWidget() is None
