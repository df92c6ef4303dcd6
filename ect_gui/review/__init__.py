"""Finding what is wrong, and approving what is right."""

from typing import TYPE_CHECKING

from ect_gui.actions import Needs, Row
from ect_gui.review.approval import approve
from ect_gui.review.doubts import Doubts
from ect_gui.review.filmstrip import Filmstrip, toggle_review_layout
from ect_gui.review.review_list import ReviewList
from ect_gui.review.tour import Tour

if TYPE_CHECKING:
    from ect_gui.window import Window


def install(window: "Window") -> None:
    doubts = Doubts(window)
    tour = Tour(window, doubts)
    window.add_actions(
        [
            Row("Review", "next-doubt", "Go to Worst Doubt", lambda _: tour.forward(), ["W"]),
            Row("Review", "previous-doubt", "Back to Previous Doubt", lambda _: tour.back(), ["Shift+W"]),
        ]
    )
    window.add_actions(
        [
            Row("Review", "approve", "Approve Box or Range", lambda w: approve(w, True), ["A"], Needs.TRACK),
            Row(
                "Review",
                "unapprove",
                "Withdraw Approval",
                lambda w: approve(w, False),
                ["Shift+A"],
                Needs.TRACK,
            ),
        ]
    )
    window.add_actions(
        [
            Row(
                "Review",
                "review-layout",
                "Large Filmstrip",
                toggle_review_layout,
                ["Ctrl+F"],
                checked=lambda w: w.workspace.mode == "review",
                icon="fit",
            )
        ]
    )
    window.menus.tint_icons()
    review = window.add_dock("review", "Review", ReviewList(window, doubts, tour), tab_with="objects")
    review.visibilityChanged.connect(doubts.watch)
    filmstrip = Filmstrip(window)
    dock = window.add_dock("filmstrip", "Filmstrip", filmstrip, "bottom", tab_with="timeline")
    dock.visibilityChanged.connect(filmstrip.watch)
