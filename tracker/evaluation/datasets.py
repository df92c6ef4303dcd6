"""Finding the clips of a benchmark in its folder, as it was downloaded."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from tracker.errors import UserError
from tracker.resources import resource

# OTB's, in the order of its plots.
ATTRIBUTES = {
    "IV": "illumination variation",
    "OPR": "out-of-plane rotation",
    "SV": "scale variation",
    "OCC": "occlusion",
    "DEF": "deformation",
    "MB": "motion blur",
    "FM": "fast motion",
    "IPR": "in-plane rotation",
    "OV": "out of view",
    "BC": "background clutter",
    "LR": "low resolution",
}

# OTB scores Tiger1 from its sixth picture, on which the toy is first in full view.
_OTB_FIRST_FRAMES = {"Tiger1": 5}
_DEEPEST_CLIP = 3


@dataclass(frozen=True)
class Clip:
    name: str
    footage: Path
    truth: Path
    # The name of the truth's format.
    format: str
    first_frame: int = 0
    attributes: tuple[str, ...] = ()
    # The benchmark that it came from, in a data set that mixes several.
    group: str = ""


def find_clips(root: Path, only: Sequence[str] = ()) -> list[Clip]:
    """The clips in or under a folder; with `only`, those whose names match one of these patterns."""
    if not root.is_dir():
        raise UserError(f"There is no folder {root}.")
    root = root.resolve()
    clips = _described(list(_clips_under(root, _DEEPEST_CLIP)), root)
    if not clips:
        raise UserError(
            f"{root} holds no clips: folders with truth.csv, groundtruth_rect.txt or groundtruth.txt."
        )
    for pattern in only:
        if not any(fnmatchcase(clip.name, pattern) for clip in clips):
            raise UserError(f"No clip in {root} has a name like {pattern!r}.")
    chosen: dict[str, Clip] = {}
    for clip in clips:
        wanted = any(fnmatchcase(clip.name, pattern) for pattern in only or ["*"])
        if wanted and (other := chosen.setdefault(clip.name, clip)) is not clip:
            raise UserError(f"{other.truth} and {clip.truth} are clips of one name; name an inner folder.")
    return [chosen[name] for name in sorted(chosen)]


def _clips_under(folder: Path, depth: int) -> Iterator[Clip]:
    if clips := _clips_of(folder):
        yield from clips
    elif depth:
        for inner in sorted(folder.iterdir()):
            if inner.is_dir() and not inner.name.startswith((".", "__MACOSX")):
                yield from _clips_under(inner, depth - 1)


def _clips_of(folder: Path) -> list[Clip]:
    if (folder / "truth.csv").is_file():
        return [Clip(folder.name, _footage(folder), folder / "truth.csv", "csv")]
    if (truth := folder / "groundtruth.txt").is_file():
        got10k = (folder / "absence.label").is_file()
        format = "got10k" if got10k else "lasot" if (folder / "img").is_dir() else "vot"
        return [Clip(folder.name, _footage(folder), truth, format)]
    # Some OTB folders have two targets, and one has an empty file for a target that was dropped.
    targets = [file for file in sorted(folder.glob("groundtruth_rect*.txt")) if file.read_bytes().strip()]
    names = [f"{folder.name}-{n + 1}" if len(targets) > 1 else folder.name for n in range(len(targets))]
    return [
        Clip(name, _footage(folder), truth, "otb", _OTB_FIRST_FRAMES.get(name, 0))
        for name, truth in zip(names, targets, strict=True)
    ]


def _footage(folder: Path) -> Path:
    places = (
        *sorted(folder.glob("video.*"), key=lambda path: len(path.name)),
        folder / "img",
        folder / "color",
    )
    return next((place for place in places if place.exists()), folder)


def _described(clips: list[Clip], root: Path) -> list[Clip]:
    """With attributes and groups from index.tsv. OTB's download lists none, so they are shipped."""
    otb = _rows_by_clip(resource("otb_attributes.tsv"))
    own = _rows_by_clip(root / "index.tsv") if (root / "index.tsv").is_file() else {}
    described = []
    for clip in clips:
        row = own.get(clip.name) or (otb.get(clip.name, {}) if clip.format == "otb" else {})
        attributes = tuple((row.get("attributes") or "").upper().replace(",", " ").split())
        described.append(replace(clip, attributes=attributes, group=row.get("benchmark") or ""))
    return described


def _rows_by_clip(path: Path) -> dict[str, dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig", errors="replace") as file:
        rows = csv.DictReader(file, delimiter="\t")
        if "clip" not in (rows.fieldnames or ()):
            raise UserError(
                f"{path} needs a first line that names its columns, one of them clip, between tabs."
            )
        return {row["clip"]: row for row in rows}
