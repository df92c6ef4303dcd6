"""Whether a file is shorter than its own structure says. FFmpeg only logs that."""

import os
from pathlib import Path
from typing import BinaryIO

_MATROSKA = b"\x1a\x45\xdf\xa3"
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_GIF_TRAILER = b";"
_TRANSPORT_PACKET = 188


def is_cut_short(path: Path) -> bool:
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(1024)
        if head[4:8] == b"ftyp":
            return _mp4_is_cut_short(file, size)
        if head.startswith(b"GIF8"):
            file.seek(-1, os.SEEK_END)
            return file.read() != _GIF_TRAILER
    if head.startswith(_MATROSKA):
        return _matroska_end(head) > size
    if head.startswith(b"RIFF"):
        return int.from_bytes(head[4:8], "little") + 8 > size
    if head[::_TRANSPORT_PACKET] == b"G" * 6:
        return size % _TRANSPORT_PACKET != 0
    return False


def _mp4_is_cut_short(file: BinaryIO, size: int) -> bool:
    """Its boxes overrun the file, or the table of frames never came."""
    place, kinds = 0, set()
    while place + 8 <= size:
        file.seek(place)
        header = file.read(16)
        length = int.from_bytes(header[:4])
        length = int.from_bytes(header[8:]) if length == 1 else length
        # Some cameras append data of their own, which is no box.
        if not header[4:8].isalnum():
            break
        kinds.add(header[4:8])
        place = place + length if length >= 8 else size
    return place > size or (b"mdat" in kinds and b"moov" not in kinds)


def _matroska_end(head: bytes) -> int:
    """Where the segment says that it ends; 0 for a live stream, which does not say."""
    before, found, after = head.partition(_MATROSKA_SEGMENT)
    if not after:
        return 0
    digits = 9 - after[0].bit_length()
    unknown = (1 << 7 * digits) - 1
    length = int.from_bytes(after[:digits]) & unknown
    return 0 if length == unknown else len(before + found) + digits + length
