"""Going from one doubtful stretch to the next, worst first."""

from typing import TYPE_CHECKING

from ect_gui.review.doubts import Doubts
from tracker.filling.review import Stretch

if TYPE_CHECKING:
    from ect_gui.window import Window


def frames_of(stretch: Stretch) -> range:
    return range(stretch.first, stretch.last + 1)


class Tour:
    """A stretch that was seen and left as it was is not offered again until all the others have been."""

    def __init__(self, window: "Window", doubts: Doubts) -> None:
        self._window, self._document, self._doubts = window, window.document, doubts
        self._seen: list[Stretch] = []
        window.document.opened.connect(self._seen.clear)
        window.document.corrected.connect(self._corrected)

    async def forward(self) -> None:
        if self._doubts.findings is None:
            self._window.tell("Looking for doubts…")
        await self._doubts.refresh()
        if self._doubts.findings is None:
            return
        worst = self._doubts.findings.worst
        if not worst:
            self._window.tell("No box is in doubt.")
            return
        seen = set(self._seen)
        if seen.issuperset(worst):
            self._seen.clear()
        self.visit(next((stretch for stretch in worst if stretch not in seen), worst[0]))

    def back(self) -> None:
        self._seen[:] = [stretch for stretch in self._seen if stretch.track in self._document.tracks]
        # From a stretch, back is the one before it. From anywhere else, it is the last one seen.
        if len(self._seen) > 1 and self._document.frame in frames_of(self._seen[-1]):
            self._seen.pop()
        if self._seen:
            self.visit(self._seen.pop())
        else:
            self._window.tell("No doubt has been visited yet. W goes to the worst.")

    def visit(self, stretch: Stretch) -> None:
        """Its frames are selected, so that one key approves them if they turn out to be right."""
        document = self._document
        if stretch.track in document.tracks:
            self._seen.append(stretch)
            document.select(stretch.track)
            document.go_to(stretch.best)
            document.select_range(frames_of(stretch))
            count = len(frames_of(stretch))
            rest = "it" if count == 1 else f"all {count:,} frames"
            self._window.tell(f"{stretch.reason}. Correct this box, or press A to approve {rest}.")

    def _corrected(self, track: int, frame: int) -> None:
        """The stretch is about to be tracked again, so a stray key must not approve or delete it."""
        if self._seen and self._document.range == frames_of(self._seen[-1]):
            self._document.select_range(None)
