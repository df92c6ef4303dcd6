"""Whether what was found is the object: the states tracked, uncertain and lost."""

import numpy as np

from tracker.base import Status
from tracker.exemplar.locating import K, Finding

K.update(sure=0.15, rel=0.4, seen=0.3, found=0.62, lost_after=8, rival=0.7, clear=0.65, slow=0.02)


class Belief:
    """Judges each finding against how this object's findings usually are."""

    def __init__(self, cautious: bool) -> None:
        self._cautious = cautious
        self._usual_strength = self._usual_likeness = 0.0
        self._sightings = 0
        self.status = Status.TRACKED
        # Frames since anything like the object was seen, and detections since it was seen clearly.
        self.unseen = self.unclear = 0

    def clarity(self, finding: Finding) -> float:
        """The finding's strength over the usual one."""
        return finding.strength / self._usual_strength if self._usual_strength else 1.0

    def is_clear(self, finding: Finding) -> bool:
        """Drift keeps a finding strong, since the short-term models go along; but not like the drawn boxes."""
        return finding.likeness >= K["clear"] * self._usual_likeness

    def trusts(self, finding: Finding) -> bool:
        return not self._cautious or self._reaches(finding, K["rel"])

    def recognises(self, finding: Finding) -> bool:
        """Where it was not expected, only a match nearly as good as the usual, with no rival, is the object."""
        return finding.likeness >= max(1.5 * K["sure"], K["found"] * self._usual_likeness) and finding.rival < K["rival"]

    def interrupt(self) -> None:
        """After a cut, nothing is expected anywhere."""
        self.status = Status.LOST

    def update(self, finding: Finding, trusted: bool) -> None:
        self.unclear = 0 if trusted and self.is_clear(finding) else self.unclear + 1
        if trusted:
            self._sightings += 1
            self._usual_strength += max(0.05, 1 / self._sightings) * (finding.strength - self._usual_strength)
            rate = max(K["slow"], 1 / self._sightings) if not self.unclear else K["slow"] / 4
            self._usual_likeness += rate * (finding.likeness - self._usual_likeness)
            self.status, self.unseen = Status.TRACKED, 0
        elif self.status is Status.LOST:
            self.unseen += 1
        else:
            self.unseen = 0 if self._reaches(finding, K["seen"]) else self.unseen + 1
            self.status = Status.LOST if self.unseen >= K["lost_after"] else Status.UNCERTAIN

    def confidence(self, finding: Finding) -> float:
        """From 0 to 1."""
        evidence = 4 * finding.strength + 9 * finding.likeness - 2 * finding.rival - 4
        ceiling = {Status.TRACKED: 1.0, Status.UNCERTAIN: 0.5, Status.LOST: 0.1}[self.status]
        return ceiling / (1 + float(np.exp(-evidence)))

    def _reaches(self, finding: Finding, clarity: float) -> bool:
        return finding.strength >= K["sure"] and self.clarity(finding) >= clarity
