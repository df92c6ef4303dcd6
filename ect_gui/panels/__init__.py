"""The live panels. They read only snapshots."""

from typing import TYPE_CHECKING

from ect_gui.panels.compressive import FeaturesView, GaussiansView
from ect_gui.panels.confidence import ConfidenceView
from ect_gui.panels.feed import Feed
from ect_gui.panels.mixture import MixtureView
from ect_gui.panels.models import ModelsView
from ect_gui.panels.view import Panel, View

if TYPE_CHECKING:
    from ect_gui.window import Window

# By dock's name: its area, its views, and what it says while it has nothing to show.
PANELS: dict[str, tuple[str, list[type[View]], str]] = {
    "confidence": ("right", [ConfidenceView], "On a tracked frame, this shows how each place scored."),
    "mixture": (
        "right",
        [MixtureView, GaussiansView],
        "On a tracked frame, this shows the model of the background.",
    ),
    "models": (
        "bottom",
        [ModelsView, FeaturesView],
        "On a tracked frame, this shows what the tracker has learned of the object.",
    ),
}


def install(window: "Window") -> None:
    feed = Feed(window)
    for name, (area, kinds, purpose) in PANELS.items():
        feed.add(name, Panel(feed.links, kinds, purpose), area=area)


def feed_of(window: "Window") -> Feed:
    feed = window.findChild(Feed)
    assert feed is not None
    return feed
