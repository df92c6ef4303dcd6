from collections import Counter
from pathlib import Path

import pytest


@pytest.fixture
def extensions():
    """All of them."""


def test_no_key_has_two_meanings(window):
    keys = Counter(key.toString() for action in window.menus.actions.values() for key in action.shortcuts())
    assert keys.most_common(1)[0][1] == 1


def test_the_guide_lists_every_key(window):
    guide = (Path(__file__).parents[3] / "docs" / "labelling.md").read_text(encoding="utf-8")
    elsewhere = ("Edit/Nudge", "Edit/Resize", "Learn")
    keys = [row.keys[0] for row in window.menus.rows.values() if row.keys and row.menu not in elsewhere]
    assert [key for key in keys if f"`{key}`" not in guide] == []
