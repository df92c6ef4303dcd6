"""Ways through a video, the threads behind them, and writing one."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.video.clips import HEIGHT, WIDTH, encode, number_on, numbered, shown_by_ffmpeg
from tracker import UserError, open_video
from tracker.errors import Cancelled
from tracker.video import cache, file
from tracker.video.decoder import Decoder
from tracker.video.writing import write_video

COUNT = 120
CACHED = 24


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("reading") / "clip.mp4"
    return encode(path, "-c:v libx264 -pix_fmt yuv420p -g 30 -bf 3 -sc_threshold 0", range(COUNT))


@pytest.fixture(scope="module", autouse=True)
def small_cache():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cache, "CACHE_BYTES", CACHED * WIDTH * HEIGHT * 3 // 2)
        yield


frames = st.integers(0, COUNT - 1)
moves = frames | st.builds(range, frames, frames, st.sampled_from([-31, -2, -1, 1, 2, 31]))


@given(st.lists(moves, max_size=6), st.integers(-3, 3))
def test_any_mix_of_jumps_steps_and_reads(clip, moves, step):
    with open_video(clip) as video:
        for move in moves:
            if isinstance(move, range):
                assert [number_on(picture) for picture in video.read(move)] == list(move)
                continue
            steps = [(move + count * step) % COUNT for count in range(12)]
            assert [number_on(video[frame]) for frame in steps] == steps


def test_readers_do_not_disturb_each_other(clip):
    def read(video, frames):
        with video:
            pairs = zip(frames, video.read(frames), strict=True)
            return all(number_on(picture) == n == number_on(video[n]) for n, picture in pairs)

    with open_video(clip) as video:
        views = [video.reopen(), video.reopen()]
    with ThreadPoolExecutor() as pool:
        assert all(pool.map(read, views, [range(COUNT), range(COUNT - 1, -1, -1)]))


def test_stepping_back_decodes_in_chunks_off_the_callers_thread(clip, monkeypatch):
    threads = []
    seek = Decoder._seek
    monkeypatch.setattr(Decoder, "_seek", lambda *a: (threads.append(threading.current_thread()), seek(*a)))
    with open_video(clip) as video:
        assert [number_on(video[n]) for n in range(COUNT - 1, -1, -1)] == list(range(COUNT))[::-1]
    assert len(threads) < COUNT // 4
    assert threads.count(threading.current_thread()) <= 2


def test_leaving_early_leaves_no_thread(clip):
    before = threading.active_count()
    with open_video(clip) as video:
        for frames in (range(COUNT), range(COUNT - 1, 0, -1)):
            for _ in video.read(frames):
                break
        video.prefetch(range(50, 90))
    assert threading.active_count() == before


def test_a_picture_is_the_callers_own(clip):
    with open_video(clip) as video:
        video[5][:] = 0
        assert number_on(video[5]) == 5
        assert number_on(video[-1]) == COUNT - 1
        with pytest.raises(IndexError, match="frames 0 to 119, not 120"):
            video[COUNT]
        with pytest.raises(IndexError):
            video.read(range(5, -2, -1))


def test_the_first_frame_does_not_wait_for_the_index(clip, monkeypatch):
    allowed = threading.Event()
    build = file.build_index
    monkeypatch.setattr(file, "build_index", lambda *given: allowed.wait(10) and build(*given))
    with open_video(clip) as video:
        assert number_on(video[0]) == 0
        assert not video.indexed
        allowed.set()
        assert len(video) == COUNT


def test_the_index_is_kept_and_a_spoilt_one_is_built_again(clip, tmp_path, monkeypatch):
    built = []
    build = file.build_index
    monkeypatch.setattr(file, "build_index", lambda *given: built.append(1) or build(*given))
    monkeypatch.setattr(file, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(file, "_FRAMES_WORTH_KEEPING", 0)
    for builds in (1, 1, 2):
        if builds == 2:
            next(tmp_path.rglob("*.npz")).write_bytes(b"PK\x03\x04spoilt")
        with open_video(clip) as video:
            assert (len(video), number_on(video[77]), len(built)) == (COUNT, 77, builds)


@pytest.mark.parametrize("name", ["a b 100%d.mp4", "видео 视频 🎥.mp4", "concat:a.mp4", "-x.mp4"])
def test_any_name_will_do_and_keeps_the_fingerprint(clip, tmp_path, monkeypatch, name):
    shutil.copy(clip, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    with open_video(name) as video, open_video(clip) as original:
        assert number_on(video[40]) == 40
        assert video.fingerprint == original.fingerprint


def test_written_video_shows_its_pictures(tmp_path, clip):
    path = tmp_path / "out %d.mp4"
    pictures = [numbered(n, 127, 95) for n in range(10)]
    write_video(path, iter(pictures), 30000 / 1001, pixel_aspect=4 / 3)
    assert np.abs(shown_by_ffmpeg(path)[:, :95, :127] - np.array(pictures, int)).mean() < 8
    with open_video(path) as video, open_video(clip) as other:
        assert (len(video), video.fps, video.pixel_aspect) == (10, 30000 / 1001, 4 / 3)
        assert video.fingerprint != other.fingerprint


def test_a_failed_write_leaves_what_was_there(tmp_path):
    def pictures():
        yield numbered(0)
        raise Cancelled

    (tmp_path / "out.mp4").write_bytes(b"before")
    with pytest.raises(Cancelled):
        write_video(tmp_path / "out.mp4", pictures(), 25)
    with pytest.raises(UserError, match="cannot be written"):
        write_video(tmp_path / "nowhere" / "out.mp4", [numbered(0)], 25)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"before"]
