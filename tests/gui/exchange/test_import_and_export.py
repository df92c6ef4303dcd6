import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from ect_gui.exchange.export_dialog import ExportDialog
from ect_gui.exchange.importing import import_file
from tracker.box import Box
from tracker.errors import UserError
from tracker.formats import own_csv, read_labels
from tracker.labels import edits


@pytest.fixture
def labelled(opened):
    for frame in (0, 10):
        opened.document.add_object(frame, Box(40 + frame, 60, 48, 48))
    return opened


@pytest.fixture
def shown(opened, qtbot):
    def find(kind):
        qtbot.waitUntil(lambda: any(each.isVisible() for each in opened.findChildren(kind)))
        return next(each for each in opened.findChildren(kind) if each.isVisible())

    return find


@pytest.fixture
def dialog(labelled, shown, qtbot):
    qtbot.keyClick(labelled, Qt.Key.Key_E, Qt.KeyboardModifier.ControlModifier)
    return shown(ExportDialog)


def test_enter_exports_csv_under_a_name_that_is_free(labelled, shown, qtbot, tmp_path):
    (tmp_path / "clip.csv").write_text("mine")
    labelled.action("export").trigger()
    qtbot.keyClick(shown(ExportDialog), Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: (tmp_path / "clip-2.csv").exists() and not labelled.tasks.active)
    assert [list(track.boxes) for track in read_labels(tmp_path / "clip-2.csv").labels.tracks] == [[0], [10]]
    assert (tmp_path / "clip.csv").read_text() == "mine"

    labelled.document.edit(edits.delete_track, 1)
    labelled.action("export-again").trigger()
    qtbot.waitUntil(lambda: len(read_labels(tmp_path / "clip-2.csv").labels.tracks) == 1)
    qtbot.waitUntil(lambda: not labelled.tasks.active)

    (tmp_path / "clip-2.csv").write_text("edited")
    labelled.action("export-again").trigger()
    shown(ExportDialog).reject()
    assert (tmp_path / "clip-2.csv").read_text() == "edited"


def test_a_range_goes_out_as_a_training_set_with_a_note(dialog, shown, tmp_path):
    dialog.choose_format("yolo")
    dialog.form.frames.setCurrentText("A range")
    dialog.form.first.setValue(5)
    dialog.go.click()
    assert "cannot hold: track ids" in shown(QMessageBox).text()
    assert [path.name for path in tmp_path.glob("clip-yolo/images/train/*")] == ["frame_000010.jpg"]


def test_otb_takes_the_selected_object_only_while_it_is_chosen(dialog):
    dialog.choose_format("otb")
    assert dialog.form.selection().tracks == [2]
    dialog.choose_format("cvat")
    assert dialog.form.selection().tracks is None


def test_the_dialog_stays_open_rather_than_replace_the_video(dialog, clip, clip_bytes):
    dialog.choose_format("video")
    dialog.path.setText(str(clip))
    dialog.go.click()
    assert dialog.isVisible()
    assert clip.read_bytes() == clip_bytes
    dialog.reject()


def test_an_export_runs_in_the_background_and_can_be_cancelled(
    labelled, dialog, qtbot, tmp_path, monkeypatch
):
    started, go_on, write = threading.Event(), threading.Event(), own_csv.write
    monkeypatch.setattr(own_csv, "write", lambda out: (started.set(), go_on.wait(10), write(out)))
    dialog.go.click()
    qtbot.waitUntil(started.is_set)
    labelled.statusBar().cancel.click()
    go_on.set()
    qtbot.waitUntil(lambda: not labelled.tasks.active)
    assert not [*tmp_path.glob("*.csv"), *tmp_path.glob(".ect-*")]


def test_an_import_is_one_undo_step_and_its_notes_are_plain_text(labelled, wait, shown, tmp_path):
    (tmp_path / "in.csv").write_text("frame,track,x,y,w,h,<b>odd</b>\n3,1,1,2,3,4,\n4,7,1,2,3,4,\n")
    wait(import_file(labelled, tmp_path / "in.csv"))
    assert len(labelled.document.tracks) == 4
    notes = shown(QMessageBox)
    assert notes.textFormat() == Qt.TextFormat.PlainText
    assert "<b>odd</b>" in notes.text()
    assert "new id" in notes.text()
    labelled.action("undo").trigger()
    assert list(labelled.document.tracks) == [1, 2]


def test_a_failed_import_changes_nothing(labelled, wait, tmp_path):
    (tmp_path / "in.csv").write_text("frame,x,y,w,h\n3,1,2,3,4\n4,1,2,wide,4\n")
    before = labelled.document.project.labels()
    with pytest.raises(UserError, match="line 3"):
        wait(import_file(labelled, tmp_path / "in.csv"))
    assert labelled.document.project.labels() == before


def test_an_ambiguous_file_is_asked_about(opened, shown, qtbot, tmp_path):
    (tmp_path / "boxes.txt").write_text("11,21,30,40\n")
    opened.spawn(import_file(opened, tmp_path / "boxes.txt"))
    next(button for button in shown(QMessageBox).buttons() if button.text() == "OTB").click()
    qtbot.waitUntil(lambda: opened.document.selected == 1)
    assert opened.document.project.box(1, 0).box == (10, 20, 30, 40)
