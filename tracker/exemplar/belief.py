"""Whether what was found is the object: the states tracked, uncertain and lost."""

import numpy as np

from tracker.base import Status
from tracker.exemplar.locating import Finding

_LEAST_STRENGTH = 0.15
# Shares of the usual strength.
_TRUSTED, _GLIMPSED = 0.4, 0.3
# Shares of the usual likeness.
_CLEAR, _RECOGNISED = 0.65, 0.62
# The same, at the picture's edge: what is left of an object that goes out, and one that comes back.
_STILL_THERE, _BACK_AGAIN = 0.55, 0.85
_MOST_RIVAL = 0.7
_FRAMES_UNTIL_LOST = 8
# How fast what is usual follows the findings.
_STRENGTH_RATE, _LIKENESS_RATE = 0.05, 0.02


class Belief:
    """Judges each finding against how this object's findings usually are."""

    def __init__(self, cautious: bool) -> None:
        self._cautious = cautious
        self._usual_strength = self._usual_likeness = 0.0
        self._sightings = 0
        self.status = Status.TRACKED
        # Frames since anything like the object was seen, and detections since it was seen clearly.
        self.unseen = self.unclear = 0
        # It faded at the picture's edge, so it is more likely outside than anywhere else.
        self.leaving = False

    def clarity(self, finding: Finding) -> float:
        """The finding's strength over the usual one."""
        return finding.strength / self._usual_strength if self._usual_strength else 1.0

    def is_clear(self, finding: Finding) -> bool:
        """A drifted finding stays strong, as the short-term models go along, but loses likeness."""
        return finding.likeness >= _CLEAR * self._usual_likeness

    def trusts(self, finding: Finding) -> bool:
        return not self._cautious or self._reaches(finding, _TRUSTED)

    def recognises(self, finding: Finding) -> bool:
        """Where it was not expected, only a near-usual match with no rival can be the object."""
        share = _BACK_AGAIN if self.leaving else _RECOGNISED
        return (
            finding.likeness >= max(1.5 * _LEAST_STRENGTH, share * self._usual_likeness)
            and finding.rival < _MOST_RIVAL
        )

    def interrupt(self) -> None:
        """After a cut, nothing is expected anywhere."""
        self.status = Status.LOST

    def update(self, finding: Finding, trusted: bool, sticks_out: bool) -> None:
        self.unclear = 0 if trusted and self.is_clear(finding) else self.unclear + 1
        if self.status is Status.TRACKED or not self.unclear:
            self.leaving = sticks_out and self.unclear > 0
        if trusted:
            self._sightings += 1
            self._usual_strength += max(_STRENGTH_RATE, 1 / self._sightings) * (
                finding.strength - self._usual_strength
            )
            rate = max(_LIKENESS_RATE, 1 / self._sightings) if not self.unclear else _LIKENESS_RATE / 4
            self._usual_likeness += rate * (finding.likeness - self._usual_likeness)
            self.status, self.unseen = Status.TRACKED, 0
        elif self.status is Status.LOST:
            self.unseen += 1
        else:
            self.unseen = 0 if self._reaches(finding, _GLIMPSED) else self.unseen + 1
            self.status = Status.LOST if self.unseen >= _FRAMES_UNTIL_LOST else Status.UNCERTAIN

    def confidence(self, finding: Finding) -> float:
        """From 0 to 1."""
        evidence = 4 * finding.strength + 9 * finding.likeness - 2 * finding.rival - 4
        ceiling = {Status.TRACKED: 1.0, Status.UNCERTAIN: 0.5, Status.LOST: 0.1}[self.status]
        return ceiling / (1 + float(np.exp(-evidence)))

    def _reaches(self, finding: Finding, clarity: float) -> bool:
        # The short-term models soon learn whatever stays behind at the edge.
        if self.leaving and finding.likeness < _STILL_THERE * self._usual_likeness:
            return False
        return finding.strength >= _LEAST_STRENGTH and self.clarity(finding) >= clarity
