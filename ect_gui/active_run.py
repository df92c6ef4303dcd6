"""A request while it is carried out: the worker's job, and the run that its results are written to."""

from ect_gui.document import Document
from ect_gui.requests import Fill, Follow
from ect_gui.workers.frames import Frame
from ect_gui.workers.tasks import Task
from ect_gui.workers.tracking import Job, View
from tracker.errors import UserError
from tracker.filling.fill import Gap
from tracker.filling.follow import Leg
from tracker.filling.results import Proposal
from tracker.labels import Project
from tracker.labels.plans import gaps_to_fill, legs_to_follow
from tracker.labels.runs import Run


class NothingToDo(UserError):
    """The request covers no frame."""


class ActiveRun:
    def __init__(self, document: Document, request: Follow | Fill) -> None:
        project, video = document.project, document.video
        assert project is not None and video is not None
        legs = _legs(project, request, document.frame_count) if isinstance(request, Follow) else []
        gaps = _gaps(project, request, document.frame_count) if isinstance(request, Fill) else []
        if not legs and not gaps:
            raise NothingToDo(request.nothing_to_do)
        self.request = request
        self.run = Run(project, document.choice, legs or gaps)
        self.job = Job(video.reopen(), document.choice, legs, gaps)
        self.job.live = isinstance(request, Follow) and request.start == document.frame
        self.task = Task("Loading the tracker")
        self.tracks = self.run.live_tracks
        self._document = document
        self._shown: View | None = None
        self._unwritten: list[Proposal] = []

    def collect(self) -> View | None:
        """Store what the worker has found, and show its frame. Returns the view if it is a new one."""
        job = self.job
        if not job.loading:
            self.task.title = self.request.title
        elif self.task.total:
            self.task.title = "Downloading weights"
        # In this order, the picture is never ahead of its boxes.
        view = job.latest
        self._unwritten += [job.proposals.popleft() for _ in range(len(job.proposals))]
        self.run.write(self._unwritten)
        self._unwritten.clear()
        if view is None or view is self._shown:
            return None
        self._shown = view
        if job.live:
            self._document.present(Frame.of(view.tick.frame, view.tick.picture))
        return view

    def write_the_rest(self, project: Project) -> None:
        """Store the boxes that a full disk refused, now that the project has moved."""
        run = Run(project, self.job.choice, self.job.legs or self.job.gaps)
        try:
            run.write(self._unwritten)
        finally:
            run.finish(complete=False)

    def report_losses(self) -> None:
        """Go to the first loss, unless the user is busy elsewhere."""
        document, live_tracks = self._document, self.run.live_tracks
        losses = [(track, frame) for track, frame in self.job.losses if track in live_tracks]
        if not losses:
            return
        (track, frame), others = losses[0], {track for track, _ in losses} - {losses[0][0]}
        text = f"Lost {document.tracks[track].name} on frame {frame}"
        text += f", and {len(others)} more later." if others else "."
        if self.job.live and not self.job.pausing:
            document.select(track)
            document.move_to(frame)
            text += " Draw it where it shows and press T, or press O if it left."
        document.told.emit(text)


def _legs(project: Project, request: Follow, frame_count: int) -> list[Leg]:
    start, reach = request.start, request.reach
    stop = min(max(start + request.way * (reach.frames or frame_count), 0), frame_count - 1)
    tracks = [track for track in request.tracks if track in project.tracks]
    return [
        leg for track in tracks for leg in legs_to_follow(project, track, start, stop, reach.past_keyframes)
    ]


def _gaps(project: Project, request: Fill, frame_count: int) -> list[Gap]:
    tracks = [track for track in request.tracks if track in project.tracks]
    gaps = [gap for track in tracks for gap in gaps_to_fill(project, track, range(frame_count))]
    return [
        gap
        for gap in gaps
        if any(gap.first < each.stop and gap.last >= each.start for each in request.ranges)
    ]
