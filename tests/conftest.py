import os
from pathlib import Path

import pytest
from hypothesis import settings

from tracker.threads import budget_threads

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
budget_threads()

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def test_data():
    """The folder of real clips and other tools' annotation files, which is not part of the project."""
    if "ECT_TEST_DATA" not in os.environ:
        pytest.skip("ECT_TEST_DATA does not name a folder of test data")
    return Path(os.environ["ECT_TEST_DATA"])
