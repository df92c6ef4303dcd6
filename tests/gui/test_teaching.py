import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage

from ect_gui.panels import feed_of
from ect_gui.panels.compressive import OBJECT
from ect_gui.views import dialogs
from tracker import Box, open_video
from tracker.lessons.figures import SERIES
from tracker.registry import TrackerChoice
from tracker.scenes import files, scene_truth
from tracker.snapshot import Part

CT = TrackerChoice("ct")
# All of ECT's panels, with features that need no download.
EXEMPLAR = TrackerChoice("elda", "cpu", changes={"select": True, "components": 3, "tau": 1.5})
SLOW = 60_000


def panel(window, name):
    return window.workspace.docks[name].widget()


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def choose(combo, row):
    combo.setCurrentIndex(row)
    combo.activated.emit(row)


@pytest.fixture
def visit(opened, qtbot):
    """Goes to a frame, and returns a panel's view once it shows that frame."""

    def go(frame, name="confidence"):
        opened.document.go_to(frame)
        shown = panel(opened, name)
        qtbot.waitUntil(
            lambda: shown.view is not None and shown.view.caption.text() == f"Frame {frame}", timeout=SLOW
        )
        qtbot.waitUntil(lambda: opened.document.shown.number == frame)
        return shown.view

    return go


@pytest.fixture
def track(opened, qtbot):
    """Tracks the square from frame 25 to the end."""

    def run(choice):
        opened.document.set_choice(choice)
        opened.document.go_to(25)
        opened.document.add_object(25, Box(115, 85, 48, 48))
        with qtbot.waitSignal(opened.tracking.stopped, timeout=SLOW):
            opened.action("track").trigger()

    return run


@pytest.fixture
def answer(monkeypatch):
    """Sets what the next file dialogs return."""

    def set_path(path):
        async def chosen(*arguments, **options):
            return path

        monkeypatch.setattr(dialogs, "choose_file", chosen)
        return path

    return set_path


def test_only_panels_that_can_be_seen_ask_for_anything(opened):
    docks = opened.workspace.docks
    assert Part.MAPS | Part.MODELS | Part.MIXTURE in opened.tracking.parts_wanted()
    docks["models"].hide()
    docks["mixture"].hide()
    assert opened.tracking.parts_wanted() == Part.MAPS
    docks["confidence"].hide()
    assert opened.tracking.parts_wanted() == Part.NONE


def test_the_overlay_is_brightest_on_the_object_in_a_frame_scrubbed_back_to(opened, track, visit):
    track(CT)
    view = visit(30)
    with_overlay = pixels(opened.canvas)
    view.overlay.setChecked(False)
    rows, columns = np.nonzero(np.abs(with_overlay - pixels(opened.canvas)).sum(2) > 60)
    centre = opened.canvas.view.transform.inverted()[0].map(columns.mean(), rows.mean())
    assert centre == pytest.approx((154, 114), abs=4)


def test_cts_panels_show_its_features_and_a_click_enlarges_one(opened, track, visit, qtbot):
    track(CT)
    tiles, large = visit(39, "models").tiles, visit(39, "mixture")
    assert tiles.model().rowCount() == 100
    qtbot.mouseClick(
        tiles.viewport(), Qt.MouseButton.LeftButton, pos=tiles.visualRect(tiles.model().index(1)).center()
    )
    state = feed_of(opened).states.exactly(39, Part.MEASUREMENTS).measurements
    values, densities = large.curves[0].getData()
    assert values[densities.argmax()] * 1000 == pytest.approx(state.positive[1, 0], rel=1e-4)
    assert (np.abs(pixels(large) - QColor(OBJECT).getRgb()[:3]).sum(2) < 90).sum() > 60


def test_the_exemplar_panels_show_the_models_and_the_mixture(opened, track, visit, qtbot):
    track(EXEMPLAR)
    confidence, models, mixture = (visit(36, name) for name in ("confidence", "models", "mixture"))
    snapshot = feed_of(opened).states.exactly(36, Part.MAPS | Part.MODELS | Part.MIXTURE)

    choose(confidence.source, 2)
    assert confidence.image.image[..., :3].astype(int).sum(2).argmax() == snapshot.maps.detectors[0].argmax()
    assert np.array_equal(mixture.bars.opts["height"], snapshot.mixture.weights)
    assert (pixels(mixture) == SERIES[snapshot.mixture.weights.argmax()]).all(2).any()
    choose(mixture.which, 1)
    assert len(mixture.patches.figures) == 1 + len(set(snapshot.mixture.claims.ravel()) - {-1})

    assert sum(model.weight for model in models.entries) == pytest.approx(1, abs=1e-4)
    selected = {model.frame for model in models.entries}
    choose(models.which, 1)
    assert models.entries
    assert {rejection.like_frame for rejection in models.entries} <= selected
    frame, tiles = models.entries[0].model.frame, models.tiles
    qtbot.mouseClick(
        tiles.viewport(), Qt.MouseButton.LeftButton, pos=tiles.visualRect(tiles.model().index(0)).center()
    )
    assert opened.document.frame == frame


def test_after_reopening_the_state_is_recomputed_on_request(opened, track, visit, clip, wait, qtbot):
    track(CT)
    before = visit(33).image.image.copy()
    opened.document.close()
    opened.document.set_choice(TrackerChoice("kcf"))
    wait(opened.open(clip))
    qtbot.waitUntil(lambda: opened.document.is_indexed)
    opened.document.go_to(33)
    confidence = panel(opened, "confidence")
    qtbot.waitUntil(confidence.recompute.isVisible)
    confidence.recompute.click()
    assert np.array_equal(visit(33).image.image, before)


def test_a_frame_that_no_tracker_made_and_a_tracker_with_no_state_say_so(opened, track, visit, qtbot):
    track(TrackerChoice("kcf"))
    confidence = panel(opened, "confidence")
    qtbot.waitUntil(lambda: "nothing to show" in confidence.message.text())
    opened.document.go_to(25)
    qtbot.waitUntil(lambda: confidence.message.text() == confidence.purpose)


def test_stepping_through_the_stages_leads_on_to_the_next_frame(opened, track, visit):
    track(CT)
    opened.action("stages").trigger()
    view, sentences = visit(30, "stages"), set()
    for _ in range(6):
        sentences.add(view.sentence.text())
        assert view.equation.pixmap().width() > 40
        view.step(1)
    assert len(sentences) == 6
    assert (opened.document.frame, view.stages.currentRow()) == (31, 0)


def test_settings_change_the_choice_and_show_the_command_line(opened):
    opened.document.set_choice(CT)
    opened.action("settings").trigger()
    settings = panel(opened, "settings")
    settings.editors["radius"].setValue(40)
    assert opened.document.choice.settings().radius == 40
    assert settings.options.text() == "--tracker ct --set radius=40"
    settings.paper.click()
    assert opened.document.choice.changes == {"features": 50, "search": "dense"}
    assert (settings.editors["radius"].value(), settings.editors["search"].currentText()) == (25, "dense")
    choose(settings.tracker, 0)
    settings.editors["select"].click()
    assert opened.document.choice == TrackerChoice("ect", changes={"select": False})
    settings.defaults.click()
    assert settings.editors["select"].isChecked()


def test_comparing_scores_against_a_loaded_truth_and_leaves_the_labels(
    opened, wait, answer, tmp_path, errors, qtbot
):
    opened.action("compare").trigger()
    compare = panel(opened, "compare")
    compare.run.click()
    qtbot.waitUntil(lambda: bool(errors))
    assert "has a box" in errors.pop()

    opened.document.add_object(0, Box(40, 60, 48, 48))
    compare.list.setCurrentRow(0)
    compare.remove()
    compare.add(TrackerChoice("ct", changes={"features": 1}))
    labels, plain = opened.document.project.labels(), pixels(opened.canvas)
    wait(compare.run_all())
    assert (pixels(opened.canvas) != plain).any()
    rows = "".join(f"{n},{40 + 3 * n},{60 + n},48,48\n" for n in range(40))
    answer(tmp_path / "truth.csv").write_text("frame,x,y,w,h\n" + rows)
    wait(compare.load_truth())
    many, one = (float(compare.list.item(row).text().split("AUC")[1]) for row in range(2))
    assert many > max(one, 0.8)
    assert len(compare.plots.success.listDataItems()) == 2
    assert opened.document.project.labels() == labels


def test_a_lesson_opens_with_its_box_and_brings_its_truth(window, qtbot, wait, monkeypatch, tmp_path):
    monkeypatch.setattr(files, "cache_folder", lambda: tmp_path)
    window.action("scene-size").trigger()
    qtbot.waitUntil(lambda: window.document.is_indexed and bool(window.document.tracks), timeout=SLOW)
    assert window.document.annotation.box == scene_truth("size").box(0)
    compare = panel(window, "compare")
    del compare.entries[0]
    window.document.select_range(range(10))
    wait(compare.run_all())
    assert compare.entries[0].trace.frames == range(10)
    assert "AUC" in compare.list.item(0).text()


def test_a_panel_is_saved_as_a_picture_and_a_run_as_a_video(opened, track, visit, answer, tmp_path, qtbot):
    track(CT)
    visit(30)
    picture = answer(tmp_path / "map").with_suffix(".png")
    opened.action("save-confidence").trigger()
    qtbot.waitUntil(picture.exists)
    assert QImage(str(picture)).size() == panel(opened, "confidence").size()

    opened.document.select_range(range(28, 33))
    path = answer(tmp_path / "run.mp4")
    opened.action("save-run").trigger()
    qtbot.waitUntil(path.exists, timeout=SLOW)
    with open_video(path) as video:
        assert len(video) == 5
        assert np.abs(video[0][:360, 880:].astype(int) - video[4][:360, 880:]).mean() > 0.2


def test_saving_never_replaces_the_open_video(opened, track, answer, clip, errors, qtbot):
    track(CT)
    before = answer(clip).read_bytes()
    opened.action("save-run").trigger()
    qtbot.waitUntil(lambda: bool(errors))
    assert "open video" in errors.pop()
    assert clip.read_bytes() == before


def test_closing_the_window_while_a_run_is_being_saved_leaves_no_file(opened, track, answer, tmp_path, qtbot):
    track(CT)
    folder = tmp_path / "films"
    folder.mkdir()
    answer(folder / "run.mp4")
    opened.action("save-run").trigger()
    qtbot.waitUntil(lambda: any(folder.iterdir()), timeout=SLOW)
    opened.close()
    assert list(folder.iterdir()) == []


def test_a_filled_frame_shows_the_state_of_one_pass(opened, qtbot):
    document = opened.document
    document.set_choice(CT)
    document.add_object(10, Box(70, 70, 48, 48))
    document.correct(document.selected, 20, Box(100, 80, 48, 48))
    with qtbot.waitSignal(opened.tracking.stopped, timeout=SLOW):
        opened.action("fill").trigger()
    confidence = panel(opened, "confidence")
    for frame in (15, 4):
        document.go_to(frame)
        caption = f"Frame {frame}, one pass"
        qtbot.waitUntil(
            lambda c=caption: bool(confidence.view) and confidence.view.caption.text() == c, timeout=SLOW
        )


def test_the_learning_panels_take_turns_beside_the_picture(opened, qtbot):
    docks = {name: opened.workspace.docks[name] for name in ("stages", "settings", "compare")}
    for name, dock in docks.items():
        opened.action(name).trigger()
        qtbot.waitUntil(
            lambda dock=dock: dock.geometry().right() < opened.canvas.x() and opened.is_showing(dock)
        )
        assert [each for each in docks if docks[each].isVisible()] == [name]
    opened.action("compare").trigger()
    assert not docks["compare"].isVisible()


def test_the_large_filmstrip_and_the_bare_picture_return_to_the_same_layout(opened):
    def visible():
        return {name for name, dock in opened.workspace.docks.items() if not dock.isHidden()}

    usual = visible()
    opened.action("review-layout").trigger()
    assert (visible(), opened.action("picture-only").isChecked()) == ({"review", "filmstrip"}, False)
    opened.action("picture-only").trigger()
    assert (visible(), opened.action("review-layout").isChecked()) == (set(), False)
    opened.action("picture-only").trigger()
    assert visible() == usual
