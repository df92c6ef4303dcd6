"""Exports."""

from collections.abc import Iterable
from pathlib import Path
from pkgutil import resolve_name

from tracker.errors import UserError
from tracker.formats.footage import Footage
from tracker.formats.notes import listed
from tracker.formats.outgoing import Outgoing
from tracker.formats.output import PathLike, check_output, is_zip, staged
from tracker.formats.selection import EVERYTHING, Selection
from tracker.formats.table import FORMATS, PARTS, WRITABLE, Format, Holds, format_named
from tracker.labels.model import DEFAULT_LABEL, Labels, Source
from tracker.progress import Progress, no_progress
from tracker.video import Video

_BY_SUFFIX = {".csv": "csv", ".xml": "cvat", ".mp4": "video"}


def write_labels(
    labels: Labels,
    path: PathLike,
    format: str | None = None,
    video: Video | None = None,
    selection: Selection = EVERYTHING,
    *,
    footage: Footage | None = None,
    progress: Progress = no_progress,
) -> list[str]:
    """Write `path` whole or not at all, and return sentences on what the format could not hold.

    With no `format`, the name's ending decides. `footage` stands in for a video that is not at hand.
    """
    path = Path(path)
    name = output_format(path, format)
    chosen = FORMATS[name]
    check_output(path, [] if video is None else [video.path], name)
    if chosen.pictures and video is None:
        raise UserError(f"{chosen.title} is made from the video's frames; give --video.")
    as_folder = (
        is_zip(path) or not chosen.suffix or path.is_dir() or ("/" in chosen.member and not path.suffix)
    )
    kept = selection.apply(labels, whole_frames=chosen.training)
    if not kept.tracks and (selection != EVERYTHING or chosen.pictures):
        raise UserError("There are no boxes to export with these choices.")
    if chosen.one_track and len(kept.tracks) > 1:
        raise UserError(f"{chosen.title} holds one object, not {len(kept.tracks)}; choose one with --track.")
    if video is not None:
        check_frames(kept, video)
        footage = Footage.of(video)
    with staged(path, as_folder, progress) as draft:
        file, folder = (draft / chosen.member, draft) if as_folder else (draft, None)
        out = Outgoing(kept, selection, file, folder, video, footage or Footage(), progress)
        resolve_name(f"{__package__}.{chosen.writer}")(out)
    if chosen.training and selection.approved_only:
        out.notes.say("Only frames on which every box is approved were written.")
    return [*_losses(kept, chosen), *out.notes]


def output_format(path: Path, format: str | None) -> str:
    format = format or _BY_SUFFIX.get(path.suffix.lower())
    if format is None:
        fitting = [name for name in WRITABLE if FORMATS[name].suffix == path.suffix.lower()]
        names = ", ".join(fitting if len(fitting) > 1 else WRITABLE)
        raise UserError(
            f"The name {path.name} does not say which format to write; give --to, one of {names}."
        )
    format_named(format, WRITABLE, "written")
    return format


def check_frames(labels: Labels, video: Video) -> None:
    last = max((max(track.boxes, default=0) for track in labels.tracks), default=0)
    if last and last >= len(video):
        raise UserError(
            f"There is a box on frame {last}, but {video.path.name} has frames 0 to {len(video) - 1}: "
            "the labels belong to another video, or count their frames differently."
        )


def _losses(labels: Labels, format: Format) -> Iterable[str]:
    if all(part in format.holds for part in PARTS):
        return
    present = {Holds.TRACKS: True, Holds.ATTRIBUTES: bool(labels.attributes)}
    for track in labels.tracks:
        _, sources, confidences, occluded, approved, *_ = zip(*track.boxes.values(), strict=True)
        for part, found in (
            (Holds.LABELS, track.label != DEFAULT_LABEL),
            (Holds.OCCLUSION, any(occluded)),
            (Holds.SOURCE, sources.count(Source.MANUAL) < len(sources)),
            (Holds.CONFIDENCE, min(confidences) < 1),
            (Holds.APPROVAL, any(approved)),
        ):
            if found:
                present[part] = True
    words = PARTS | {Holds.ATTRIBUTES: f"attributes ({listed(each.name for each in labels.attributes)})"}
    if lost := [text for part, text in words.items() if part not in format.holds and present.get(part)]:
        yield f"{format.title} cannot hold: {', '.join(lost)}."
