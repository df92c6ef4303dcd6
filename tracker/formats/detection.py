"""Telling a file's format from its content and its neighbours."""

import re
from fnmatch import fnmatch

from tracker.errors import UserError
from tracker.formats import own_csv
from tracker.formats.incoming import Incoming, Malformed, Member, parent_of
from tracker.formats.notes import listed
from tracker.formats.sheet import find_start, is_numbers
from tracker.formats.text import open_bytes, read_text

# Where a folder or a zip keeps its labels, the likeliest first.
_MAIN_FILES = (
    *("annotations.xml", "gt/gt.txt", "gt.txt", "groundtruth*.txt", "annotations/*.json"),
    *("*.xml", "*.json", "*.csv", "*.txt"),
)
LASOT_FLAGS = ("full_occlusion.txt", "out_of_view.txt", "absent.txt")


class Ambiguous(UserError):
    """The file fits several formats, which would read it differently."""

    def __init__(self, file: Member, cause: str, formats: list[str]) -> None:
        self.question, self.formats = f"{file.name}: {cause}", formats
        super().__init__(f"{self.question}; say which with --from {' or '.join(formats)}.")


def main_file(root: Member, depth: int = 0) -> Member:
    for pattern in _MAIN_FILES:
        inner, _, name = pattern.rpartition("/")
        found = [file for file in _entries(root / inner if inner else root) if fnmatch(file.name, name)]
        if len(found) == 1 and found[0].is_file():
            return found[0]
        if found:
            raise Malformed(f"it holds several label files ({listed(f.name for f in found)}); name one")
    # A zip often wraps everything in one folder.
    if len(inside := _entries(root)) == 1 and depth < 3:
        return main_file(inside[0], depth + 1)
    raise Malformed("it holds no label file")


def _entries(folder: Member) -> list[Member]:
    entries = folder.iterdir() if folder.is_dir() else ()
    return sorted((e for e in entries if not e.name.startswith((".", "__MACOSX"))), key=str)


def detect_format(incoming: Incoming) -> str:
    with open_bytes(incoming.file) as stream:
        head = stream.read(1 << 16)
    first = head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]
    if not first:
        raise Malformed("the file is empty")
    if first == b"<":
        return "cvat"
    if first in b"[{":
        # A COCO file is an object that has images; Label Studio's is a list, or one task.
        text = read_text(incoming)
        is_coco = first == b"{" and '"videorectangle"' not in text and re.search(r'"images"\s*:', text)
        return "coco" if is_coco else "label-studio"
    if b"\0" in head:
        raise Malformed("this is not a label file in UTF-8 text; if it holds labels, save it as UTF-8")
    text = head.decode("utf-8-sig", errors="replace")
    if find_start(text, own_csv.is_header):
        return "csv"
    if found := find_start(text, is_numbers):
        return _numbers_format(incoming.file, [cell.strip() for cell in found[2] if cell.strip()])
    raise Malformed("this is no known label format; a CSV needs a line that names the columns frame,x,y,w,h")


def _numbers_format(file: Member, cells: list[str]) -> str:
    def beside(*names: str) -> bool:
        return any((parent_of(file) / name).is_file() for name in names)

    if len(cells) == 4:
        if file.name.lower().startswith("groundtruth_rect"):
            return "otb"
        if beside("absence.label"):
            return "got10k"
        if beside(*LASOT_FLAGS, f"absent/{file.name}"):
            return "lasot"
        if file.name.lower() == "groundtruth.txt":
            return "vot"
        raise Ambiguous(
            file,
            "this may be OTB, whose pixels count from 1, or a relative, whose pixels count from 0",
            ["otb", "vot", "got10k", "lasot"],
        )
    if len(cells) == 5:
        raise Malformed(
            "a CSV needs a line that names its columns frame,x,y,w,h, and YOLO files are not read"
        )
    if len(cells) == 8:
        if re.search("groundtruth|vot", file.name.lower()):
            return "vot"
        raise Ambiguous(file, "rows of eight numbers may be VOT's polygons or MOT's boxes", ["vot", "mot"])
    if len(cells) == 9 and beside("labels.txt"):
        return "mot-cvat"
    # CVAT writes its last column as 1.0, and MOTChallenge as 1.
    if len(cells) == 9 and cells[8] in ("0.0", "1.0"):
        raise Ambiguous(
            file,
            "this may be MOTChallenge, whose pixels count from 1, or CVAT's MOT, whose pixels count from 0",
            ["mot", "mot-cvat"],
        )
    return "mot"
