"""Downloads, from a server that the test starts on the loopback address."""

import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from tracker.errors import Cancelled, UserError
from tracker.features.weights import Weights

CONTENT = bytes(range(256)) * 4000


@pytest.fixture
def served(tmp_path, monkeypatch):
    monkeypatch.setenv("ECT_WEIGHTS_DIR", str(tmp_path / "cache"))
    (tmp_path / "model").write_bytes(CONTENT)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()

    def stop():
        server.shutdown()
        server.server_close()

    url = f"http://127.0.0.1:{server.server_port}/model"
    yield Weights("Test", "model.bin", url, f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"), stop
    stop()


def test_weights_are_downloaded_once_with_progress(served):
    weights, stop = served
    reports = []
    assert weights.fetch(progress=lambda *report: reports.append(report)).read_bytes() == CONTENT
    assert len(reports) > 2
    assert reports[-1] == (len(CONTENT), len(CONTENT))
    stop()
    assert weights.fetch().read_bytes() == CONTENT


def test_a_damaged_copy_in_the_cache_is_replaced(served):
    weights, _ = served
    weights.fetch().write_bytes(b"damaged")
    assert weights.fetch().read_bytes() == CONTENT


def test_a_damaged_download_is_not_kept(served, tmp_path):
    weights, _ = served
    (tmp_path / "model").write_bytes(b"something else")
    with pytest.raises(UserError, match="damaged"):
        weights.fetch()
    assert not list(weights.path.parent.iterdir())


def test_a_cancelled_download_leaves_nothing(served):
    def cancel(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        served[0].fetch(progress=cancel)
    assert not list(served[0].path.parent.iterdir())


def test_offline_the_message_says_what_to_do(served):
    weights, stop = served
    stop()
    with pytest.raises(UserError, match=r"could not be reached.*--weights.*without a CNN"):
        weights.fetch()
