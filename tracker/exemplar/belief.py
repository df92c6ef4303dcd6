"""Whether what was found is the object: the states tracked, uncertain and lost."""

import numpy as np

from tracker.base import Status
from tracker.exemplar.locating import K, Finding

K.update(sure=0.15, rel=0.4, seen=0.3, found=0.6, lost_after=8, hitrate=0.05, rival=0.7, foundlt=0.5)


class Belief:
    """Judges each finding against how strong this object's findings usually are."""

    def __init__(self, cautious: bool) -> None:
        self._cautious = cautious
        self._usual, self._usual_long_term, self._sightings = 0.0, 0.0, 0
        self.status = Status.TRACKED
        # Frames since the object was last tracked, and since anything like it was last seen.
        self.unsure = self.unseen = 0

    def relative(self, finding: Finding) -> float:
        return finding.strength / self._usual if self._sightings else 1.0

    def trusts(self, finding: Finding) -> bool:
        return not self._cautious or (finding.strength >= K["sure"] and self.relative(finding) >= K["rel"])

    def recognises(self, finding: Finding) -> bool:
        """Where it was not expected, only a match nearly as good as the usual, with no rival, is the object."""
        return (
            finding.strength >= max(1.5 * K["sure"], K["found"] * self._usual)
            and finding.long_term >= K["foundlt"] * self._usual_long_term
            and finding.rival < K["rival"]
        )

    def interrupt(self) -> None:
        """After a cut, nothing is expected anywhere."""
        if self._cautious:
            self.status = Status.LOST

    def update(self, finding: Finding, trusted: bool) -> None:
        if trusted:
            self._sightings += 1
            rate = max(K["hitrate"], 1 / self._sightings)
            self._usual += rate * (finding.strength - self._usual)
            self._usual_long_term += rate * (finding.long_term - self._usual_long_term)
            self.status, self.unsure, self.unseen = Status.TRACKED, 0, 0
            return
        glimpsed = (
            self.status is not Status.LOST
            and finding.strength >= K["sure"]
            and self.relative(finding) >= K["seen"]
        )
        self.unsure, self.unseen = self.unsure + 1, 0 if glimpsed else self.unseen + 1
        if self.status is not Status.LOST:
            self.status = Status.LOST if self.unseen >= K["lost_after"] else Status.UNCERTAIN

    def confidence(self, finding: Finding) -> float:
        """From 0 to 1. The long-term score counts as well, since drift does not weaken the short-term models."""
        evidence = 8 * finding.strength + 4 * finding.long_term - 2 * finding.rival - 3
        ceiling = {Status.TRACKED: 1.0, Status.UNCERTAIN: 0.5, Status.LOST: 0.1}[self.status]
        return ceiling / (1 + float(np.exp(-np.clip(evidence, -20, 20))))
