"""Files that are damaged, cut short, no video at all, or that point elsewhere."""

import socket

import av
import numpy as np
import pytest

from tests.video.clips import encode, ffmpeg, number_on, shown_by_ffmpeg
from tracker import UserError, open_video
from tracker.video import cache

H264 = "-c:v libx264 -pix_fmt yuv420p -preset veryfast -g 12 -sc_threshold 0"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("start.mp4", f"{H264} -movflags faststart"),
        ("fragmented.mp4", f"{H264} -movflags frag_keyframe+empty_moov"),
        ("clip.mkv", H264),
        ("clip.avi", "-c:v mpeg4 -q:v 3"),
        ("clip.ts", H264),
        ("clip.gif", ""),
    ],
)
def test_a_recording_cut_short_opens_with_what_it_has(tmp_path, name, options):
    path = encode(tmp_path / name, f"{options} -bf 0")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10 | 1])
    with open_video(path) as video:
        assert 20 < len(video) < 60
        assert len(video) == pytest.approx(len(shown_by_ffmpeg(path)), abs=1)
        whole = [number_on(picture) for n, picture in enumerate(video) if not video.is_damaged(n)]
        assert whole == list(range(len(whole)))
        assert len(whole) >= len(video) - 1
        assert f"cut short; it opens with the {len(video)} frames" in video.notices[0]


def test_an_mp4_that_was_never_finished_says_so(tmp_path):
    path = encode(tmp_path / "clip.mp4", H264)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(UserError, match="cut short before its table of frames"):
        open_video(path)


def wreck(path, frame):
    """Overwrite the packet of a frame."""
    with av.open(path) as container:
        packets = sorted((p.pts, p.pos, p.size) for p in container.demux(video=0) if p.size)
    _, position, size = packets[frame]
    with path.open("r+b") as file:
        file.seek(position)
        file.write(b"\xfe" * size)


@pytest.mark.parametrize("broken", [0, 17, 24, 59])
@pytest.mark.parametrize(("name", "options"), [("clip.mp4", f"{H264} -bf 2"), ("clip.mov", "-c:v mjpeg")])
def test_a_frame_that_cannot_be_decoded_keeps_its_number(tmp_path, monkeypatch, name, options, broken):
    monkeypatch.setattr(cache, "CACHE_BYTES", 0)
    path = encode(tmp_path / name, options)
    wreck(path, broken)
    with open_video(path) as video:
        first = video[0]
        assert len(video) == 60
        assert np.array_equal(first, video[0])
        # The frames that are predicted from the broken one may be spoilt, up to the next keyframe.
        sound = [n for n in range(60) if n // 12 != broken // 12]
        forward = [number_on(picture) for picture in video]
        assert [forward[n] for n in sound] == sound
        assert [number_on(video[n]) for n in sound[::-1]] == sound[::-1]
        assert video.is_damaged(broken)
        assert all(forward[n] == n or video.is_damaged(n) for n in range(broken, 60))
        assert not any(map(video.is_damaged, sound))
        assert "is damaged" in video.notices[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.mp4", None, "There is no video"),
        ("empty.mp4", b"", "is empty"),
        ("noise.mp4", np.random.default_rng(0).bytes(5000), "not a video"),
        ("notes.txt", b"Some words on a line.\n" * 500, "not a video"),
        ("labels.csv", b"frame,x,y,w,h\n0,1,2,3,4\n", "not a video"),
        ("picture.png", b"no picture", "not an image"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_video_is_refused_in_a_sentence(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=cause):
        open_video(tmp_path / name)


def test_sound_alone_is_no_video(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "sine=d=0.2", tmp_path / "sound.m4a")
    with pytest.raises(UserError, match="holds no video"):
        open_video(tmp_path / "sound.m4a")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://{0}/a.ts\n#EXT-X-ENDLIST\n"),
        ("list.mp4", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://{0}/a.ts\n#EXT-X-ENDLIST\n"),
        ("concat.avi", "ffconcat version 1.0\nfile http://{0}/a.mp4\n"),
        ("http://{0}/a.mp4", None),
        ("tcp://{0}", None),
    ],
)
def test_nothing_makes_the_decoder_connect(tmp_path, name, text):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = "{}:{}".format(*listener.getsockname())
        if text is not None:
            (tmp_path / name).write_text(text.format(address))
        with pytest.raises(UserError):
            open_video(name.format(address) if text is None else tmp_path / name)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_list_of_local_files_is_not_followed_either(tmp_path):
    encode(tmp_path / "other.mp4", H264, range(3))
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile other.mp4\n")
    with pytest.raises(UserError, match="not a video"):
        open_video(tmp_path / "list.mp4")
