"""Every kind of file gives the frames that ffmpeg shows, in any order of access."""

import struct

import cv2
import numpy as np
import pytest

from tests.video.clips import encode, ffmpeg, number_on, shown_by_ffmpeg
from tracker import open_video
from tracker.video import cache

X264 = "-c:v libx264 -pix_fmt yuv420p -preset veryfast -g 12 -sc_threshold 0"
B_FRAMES = f"{X264} -bf 3 -b_strategy 0"
OPEN_GOP = f"{B_FRAMES} -x264-params open-gop=1"
X265 = "-c:v libx265 -preset ultrafast -x265-params keyint=12:bframes=3:log-level=none:pools=none"
MPEG2 = "-c:v mpeg2video -g 12 -bf 2 -q:v 4"
VARIABLE = "-vf settb=1/1000,setpts=N*N+N*20 -enc_time_base 1/1000 -fps_mode passthrough"
SOUND = "-f lavfi -i sine=d=4"

CASES = {
    "plain.mp4": f"{X264} -bf 0",
    "b-frames.mp4": B_FRAMES,
    "open-gop.mp4": OPEN_GOP,
    "intra-refresh.mp4": f"{X264} -bf 0 -x264-params intra-refresh=1",
    "variable.mp4": f"{B_FRAMES} {VARIABLE}",
    "late.mp4": f"{B_FRAMES} -output_ts_offset 7",
    "fragmented.mp4": f"{B_FRAMES} -movflags frag_keyframe+empty_moov",
    "sound.mp4": f"{SOUND} {B_FRAMES}",
    "10-bit.mp4": f"{X265} -pix_fmt yuv420p10le",
    "bt709.mp4": f"{X264} -vf scale=out_color_matrix=bt709 -colorspace bt709",
    "reserved-matrix.mp4": f"{X264} -bsf:v h264_metadata=matrix_coefficients=3",
    "latin-1-title.avi": "-c:v mjpeg -q:v 3 -metadata title=caf\udce9 -metadata:s title=caf\udce9",
    "full-range.mov": "-c:v libx264 -pix_fmt yuvj420p -g 12",
    "prores.mov": "-c:v prores",
    "open-gop.mkv": OPEN_GOP,
    "variable.mkv": f"{B_FRAMES} {VARIABLE}",
    "hevc.mkv": f"{X265} -pix_fmt yuv420p",
    "grey.mkv": "-c:v ffv1 -pix_fmt gray",
    "grey-16-bit.mkv": "-c:v ffv1 -pix_fmt gray16le",
    "16-bit.mkv": "-c:v ffv1 -pix_fmt gbrp16le",
    "vp8.webm": "-c:v libvpx -g 12 -cpu-used 8",
    "vp9.webm": "-c:v libvpx-vp9 -pix_fmt yuv420p -g 12 -cpu-used 8 -deadline realtime",
    "av1.mp4": "-c:v libaom-av1 -pix_fmt yuv420p -g 12 -cpu-used 8 -usage realtime",
    "live.webm": "-c:v libvpx -g 12 -cpu-used 8 -live 1",
    "mjpeg.avi": "-c:v mjpeg -q:v 3",
    "raw.avi": "-c:v rawvideo -pix_fmt bgr24",
    "mpeg4.avi": "-c:v mpeg4 -g 12 -bf 2 -q:v 4",
    "h264.avi": OPEN_GOP,
    "variable.avi": f"-c:v mpeg4 -g 12 -q:v 4 {VARIABLE}",
    "open-gop.ts": f"{SOUND} {OPEN_GOP}",
    "hevc.ts": f"{X265} -pix_fmt yuv420p",
    "clock-wraps.ts": f"{B_FRAMES} -output_ts_offset 95441",
    "interlaced.m2ts": f"{B_FRAMES} -flags +ildct",
    "mpeg2.ts": MPEG2,
    "mpeg2.mpg": f"{SOUND} {MPEG2} -f vob",
    "mpeg1.mpg": "-c:v mpeg1video -g 12 -bf 2 -q:v 12",
    "h264.mpg": f"{B_FRAMES} -f vob",
    "plain.h264": f"{X264} -bf 0",
    "open-gop.h264": OPEN_GOP,
    "raw.hevc": f"{X265} -pix_fmt yuv420p",
    "animation.gif": "",
    "flash.flv": B_FRAMES,
    "windows.wmv": "-c:v wmv2 -g 12 -q:v 4",
}


@pytest.fixture(autouse=True)
def tiny_cache(monkeypatch):
    """These clips would fit in the cache, and then nothing would be sought."""
    monkeypatch.setattr(cache, "CACHE_BYTES", 0)


def assert_as_ffmpeg_shows(path):
    with open_video(path) as video:
        first = video[0]
        expected = shown_by_ffmpeg(path, video.width, video.height)
        assert len(video) == len(expected)
        pictures = list(video)
        assert np.array_equal(first, pictures[0])
        assert list(map(number_on, pictures)) == list(map(number_on, expected))
        # FFmpeg's releases interpolate colour differently, which evens out over a few pixels.
        error = cv2.blur((np.array(pictures, np.float32) - expected).reshape(-1, video.width, 3), (8, 8))
        assert np.abs(error).reshape(len(video), -1).mean(1).max() < 2
        for frame in np.random.default_rng(0).permutation(len(video))[:30]:
            assert np.array_equal(video[frame], pictures[frame]), frame
        frames = range(len(video) - 1, -1, -3)
        assert np.array_equal(list(video.read(frames)), [pictures[frame] for frame in frames])
        assert video.notices == []
        assert (np.diff([video.timestamp(frame) for frame in range(len(video))]) > 0).all()
        return list(map(number_on, pictures))


@pytest.mark.parametrize("name", CASES)
def test_frames_are_those_that_ffmpeg_shows(tmp_path, name):
    assert assert_as_ffmpeg_shows(encode(tmp_path / name, CASES[name])) == list(range(60))


@pytest.mark.parametrize("options", [B_FRAMES, OPEN_GOP])
@pytest.mark.parametrize("name", ["trimmed.mp4", "trimmed.mkv"])
def test_a_clip_trimmed_without_encoding(tmp_path, name, options):
    whole = encode(tmp_path / "whole.mp4", options)
    ffmpeg("-ss", 0.7, "-i", whole, "-t", 1.3, "-c", "copy", tmp_path / name)
    assert assert_as_ffmpeg_shows(tmp_path / name)[0] > 0


@pytest.mark.parametrize("options", [OPEN_GOP, MPEG2])
def test_a_broadcast_joined_between_keyframes(tmp_path, options):
    path = encode(tmp_path / "joined.ts", options)
    path.write_bytes(path.read_bytes()[path.stat().st_size // 188 // 4 * 188 :])
    assert assert_as_ffmpeg_shows(path)[0] > 0


def test_recordings_put_end_to_end(tmp_path):
    parts = [encode(tmp_path / f"{start}.ts", B_FRAMES, range(start, start + 30)) for start in (0, 30)]
    (tmp_path / "both.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert assert_as_ffmpeg_shows(tmp_path / "both.ts") == list(range(60))


def test_a_change_of_size_is_scaled_to_the_first(tmp_path):
    small = encode(tmp_path / "small.ts", B_FRAMES, range(15))
    large = encode(tmp_path / "large.ts", B_FRAMES, range(15, 30), (256, 192))
    (tmp_path / "both.ts").write_bytes(small.read_bytes() + large.read_bytes())
    assert assert_as_ffmpeg_shows(tmp_path / "both.ts") == list(range(30))


def test_timestamps_in_decoding_order(tmp_path):
    ffmpeg("-i", encode(tmp_path / "raw.h264", B_FRAMES), "-c", "copy", tmp_path / "wrapped.mp4")
    assert_as_ffmpeg_shows(tmp_path / "wrapped.mp4")


def test_hidden_reference_pictures_are_no_frames(tmp_path):
    options = f"-c:v libvpx -auto-alt-ref 1 -lag-in-frames 16 -b:v 50k -passlogfile {tmp_path}/log -pass"
    for turn in (1, 2):
        encode(tmp_path / "clip.webm", f"{options} {turn}")
    assert assert_as_ffmpeg_shows(tmp_path / "clip.webm") == list(range(60))


@pytest.mark.parametrize("options", ["-c:v libx264 -pix_fmt yuv444p", "-c:v ffv1 -pix_fmt yuv420p"])
def test_odd_sizes(tmp_path, options):
    path = encode(tmp_path / "odd.mkv", options, range(20), (131, 97))
    assert_as_ffmpeg_shows(path)
    with open_video(path) as video:
        assert video[3].shape == (97, 131, 3)
        assert video[3].flags.c_contiguous


def test_a_large_picture_is_decoded_on_threads_alike(tmp_path):
    path = encode(tmp_path / "large.mp4", f"{OPEN_GOP} -preset ultrafast -g 8", range(18), (1024, 592))
    with open_video(path) as video:
        assert [number_on(video[frame]) for frame in (17, 7, 8, 2, 15, 16, 0)] == [17, 7, 8, 2, 15, 16, 0]
        assert video.notices == []


@pytest.mark.parametrize(
    "matrix", [(0, 1, -1, 0), (-1, 0, 0, -1), (0, -1, 1, 0), (-1, 0, 0, 1), (1, 0, 0, -1), (0, 1, 1, 0)]
)
def test_turned_and_mirrored_pictures_are_upright(tmp_path, matrix):
    path = encode(tmp_path / "turned.mp4", f"{X264} -vf setsar=2", range(5))
    data = bytearray(path.read_bytes())
    a, b, c, d = (value << 16 for value in matrix)
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, a, b, 0, c, d)
    path.write_bytes(data)
    assert_as_ffmpeg_shows(path)
    with open_video(path) as video:
        assert (video.width, video.height, video.pixel_aspect) == ((96, 128, 0.5) if b else (128, 96, 2))


@pytest.mark.parametrize("name", ["variable.mp4", "variable.mkv", "variable.avi"])
def test_timestamps_are_the_files_own(tmp_path, name):
    with open_video(encode(tmp_path / name, CASES[name])) as video:
        times = [video.timestamp(n) for n in range(60)]
    assert times == pytest.approx([(n * n + n * 20) / 1000 for n in range(60)], abs=0.002)


@pytest.mark.parametrize(
    "name", ["late.mp4", "mpeg4.avi", "h264.avi", "open-gop.ts", "mpeg2.mpg", "open-gop.h264", "plain.h264"]
)
def test_a_steady_rate_is_found_and_time_starts_at_zero(tmp_path, name):
    with open_video(encode(tmp_path / name, f"{CASES[name]} -vf fps=50", range(15))) as video:
        assert video.fps == 50
        assert [video.timestamp(n) for n in range(29)] == pytest.approx(np.arange(29) / 50)
