"""Opening the files of an import, within the limits."""

import zipfile
from typing import IO

from tracker.formats.incoming import Incoming, Malformed, Member
from tracker.formats.limits import MAX_BYTES


def size_of(file: Member) -> int:
    return file.root.getinfo(file.at).file_size if isinstance(file, zipfile.Path) else file.stat().st_size


def open_bytes(file: Member) -> IO[bytes]:
    if size_of(file) > MAX_BYTES:
        raise Malformed(f"the file is larger than the limit of {MAX_BYTES >> 30} GiB")
    try:
        return file.open("rb")
    except RuntimeError as error:
        raise Malformed("the zip is encrypted or packed in an unusual way; unpack it first") from error


def read_text(incoming: Incoming, file: Member | None = None) -> str:
    """The main file, or another beside it."""
    with open_bytes(file or incoming.file) as stream:
        try:
            return stream.read().decode("utf-8-sig")
        except UnicodeDecodeError as error:
            incoming.file = file or incoming.file
            incoming.place = error.object.count(b"\n", 0, error.start) + 1
            raise Malformed("this is not UTF-8 text; save the file as UTF-8") from error
