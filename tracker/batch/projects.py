"""Filling a whole project, a piece at a time, so that an interrupted run goes on where it stopped."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tracker.base import Tracker
from tracker.batch.labels import check_anchors
from tracker.errors import UserError
from tracker.filling.fill import Gap, fill
from tracker.filling.results import Proposal
from tracker.labels import Project, project_path
from tracker.labels.reader import SUFFIX
from tracker.labels.runs import Run, gaps_to_fill, is_filled
from tracker.progress import Progress, no_progress
from tracker.registry import TrackerChoice
from tracker.video import Video, open_video

# Gaps that start within this many frames of each other share a pass over the video.
_PIECE_FRAMES = 300
_SECONDS_BETWEEN_COMMITS = 0.5


@contextmanager
def open_with_video(path: Path) -> Iterator[tuple[Project, Video]]:
    """A project that exists, for writing, and its video. `path` names either."""
    if path.suffix.lower() == SUFFIX:
        with Project.read(path) as reader:
            project, footage = path, reader.video_path
    else:
        project, footage = project_path(path), path
    with open_video(footage) as video:
        if not project.exists():
            raise UserError(
                f"{path} has no project beside it: draw boxes on it in ect-gui, or give --box or --keyframes."
            )
        with Project.open(project, video) as opened:
            yield opened, video


def unfilled_gaps(project: Project, video: Video, again: bool = False) -> list[Gap]:
    """The gaps that no finished run has filled from their present keyframes; with `again`, all gaps."""
    gaps = [gap for track in project.tracks for gap in gaps_to_fill(project, track, range(len(video)))]
    gaps = [gap for gap in gaps if again or not is_filled(project, gap)]
    check_anchors(gaps, video)
    return gaps


def fill_project(
    project: Project,
    video: Video,
    tracker: Tracker,
    choice: TrackerChoice,
    gaps: Sequence[Gap],
    progress: Progress = no_progress,
) -> None:
    """Fill the gaps with `tracker`, which `choice` describes. `progress` counts boxes."""
    done, total = 0, _boxes_in(gaps)
    for piece in _pieces(gaps):
        boxes = _boxes_in(piece)
        with Run(project, choice, piece) as run:
            waiting: list[Proposal] = []
            committed = time.monotonic()
            for tick in fill(video, tracker, piece):
                waiting += tick.proposals
                if time.monotonic() - committed > _SECONDS_BETWEEN_COMMITS:
                    run.write(waiting)
                    waiting, committed = [], time.monotonic()
                progress(done + boxes * tick.done // tick.total, total)
            run.write(waiting)
        done += boxes


def _boxes_in(gaps: Iterable[Gap]) -> int:
    return sum(gap.last + 1 - gap.first for gap in gaps)


def _pieces(gaps: Sequence[Gap]) -> list[list[Gap]]:
    pieces: dict[int, list[Gap]] = {}
    for gap in sorted(gaps, key=lambda gap: gap.first):
        pieces.setdefault(gap.first // _PIECE_FRAMES, []).append(gap)
    return list(pieces.values())
