"""Opening a file with FFmpeg, so that nothing but that file is read."""

import os
from collections.abc import Iterator
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video import VideoStream

from tracker.errors import UserError
from tracker.video.truncation import is_cut_short

# Demuxers of files that hold their own pictures. Playlists and manifests, which name other files or
# addresses, are left out, and so are those that would draw a text file as a video.
_DEMUXERS = (
    "mov,matroska,avi,mpegts,mpeg,gif,apng,asf,flv,ogg,mxf,nut,dv,rm,ivf,wtv,dhav,cine,ser,yuv4mpegpipe,"
    "h264,hevc,vvc,h263,m4v,mpegvideo,vc1,av1,obu,mjpeg,mpjpeg,jpeg_pipe"
)
# These have no header and no table of times, so FFmpeg's seeking by time in them is a guess.
BARE_STREAMS = ("mpegts", "mpeg", "h264", "hevc", "vvc", "mpegvideo", "m4v")
_OPTIONS = {"protocol_whitelist": "file", "format_whitelist": _DEMUXERS, "fflags": "+genpts"}
# Under this size a frame decodes faster than threads can hand it over.
_THREADED_PIXELS = 600_000
_MAX_THREADS = 6


def open_stream(path: Path, threaded: bool = False) -> tuple[InputContainer, VideoStream]:
    """The file, and its video stream. The caller closes the file."""
    try:
        container = av.open(f"file:{path}", "r", container_options=_OPTIONS)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from error
    except av.FFmpegError as error:
        if is_cut_short(path):
            raise UserError(f"{path} was cut short before its table of frames was written.") from error
        raise UserError(f"{path} is not a video that can be read.") from error
    moving = [each for each in container.streams.video if not each.disposition & Disposition.attached_pic]
    if not moving or moving[0].codec_context is None:
        container.close()
        raise UserError(f"{path} holds no video that can be decoded.")
    stream, codec = moving[0], moving[0].codec_context
    large = codec.width * codec.height >= _THREADED_PIXELS
    codec.thread_type = "AUTO"
    codec.thread_count = min(os.cpu_count() or 1, _MAX_THREADS) if threaded and large else 1
    return container, stream


def packets_of(container: InputContainer, stream: VideoStream) -> Iterator[av.Packet]:
    """The stream's packets from where the file now stands, until it ends or makes no more sense."""
    try:
        yield from (packet for packet in container.demux(stream) if packet.size)
    except OSError as error:
        raise UserError(f"The video can no longer be read: {error.strerror}.") from error
    except av.FFmpegError:
        return


def decode_tagged(stream: VideoStream, packet: av.Packet | None, tag: int) -> list[av.VideoFrame] | None:
    """Decode a packet, or with None all that is held back. None if the decoder refuses.

    The frame made from this packet has `tag` for its `pts`, whenever it comes out.
    """
    if packet is not None:
        packet.pts = packet.dts = tag
    try:
        return stream.codec_context.decode(packet)
    except av.FFmpegError:
        return None
