from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.box import Box
from tracker.formats import FORMATS, read_labels, write_labels
from tracker.formats.footage import Footage
from tracker.formats.table import Holds
from tracker.labels.model import Annotation, Attribute, AttributeKind, Labels, Source, Track

FRAMES = 20
AWKWARD = [
    "=1+2",
    "'=x",
    "-",
    "@a",
    "a,b",
    'a"b',
    "a;b",
    "<b>&amp;",
    "人",
    "007",
    "12",
    "true",
    "1,5",
    "#x",
    "%d",
]
words = st.sampled_from(AWKWARD) | st.text(
    st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=8
)
places, sizes = st.floats(-50, 4000), st.floats(0.5, 2000)
boxes = st.builds(
    Annotation,
    st.builds(Box, places, places, sizes, sizes),
    st.sampled_from(Source),
    st.floats(0, 1),
    st.booleans(),
    st.booleans(),
    attributes=st.none() | st.fixed_dictionaries({"speed": st.floats(-1e6, 1e6), "lit": st.booleans()}),
)
tracks = st.builds(
    Track,
    st.integers(1, 1000),
    words,
    st.dictionaries(st.integers(0, FRAMES - 1), boxes, min_size=1, max_size=8),
    attributes=st.dictionaries(st.just("a <note>"), words | st.just("two\nlines")),
)
ATTRIBUTES = [
    Attribute("a <note>", AttributeKind.TEXT),
    Attribute("speed", AttributeKind.NUMBER, by_frame=True),
    Attribute("lit", AttributeKind.CHECKBOX, by_frame=True),
]


@pytest.mark.parametrize(
    ("format", "name"),
    [
        ("csv", "out.csv"),
        ("cvat", "out.xml"),
        ("cvat", "out.zip"),
        ("mot", "out.txt"),
        ("mot-cvat", "out.zip"),
        ("coco", "out.json"),
        ("label-studio", "out.json"),
        ("otb", "groundtruth_rect.txt"),
    ],
)
@given(tracks=st.lists(tracks, min_size=1, max_size=3, unique_by=lambda track: track.id))
def test_a_format_gives_back_what_it_holds_and_is_recognised(format, name, tracks):
    tracks = sorted(tracks, key=lambda track: track.id)[: 1 if format == "otb" else None]
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        write_labels(
            Labels(tracks, ATTRIBUTES), path, format, footage=Footage(size=(3840, 2160), frames=FRAMES)
        )
        found = read_labels(path).labels.tracks

    holds = FORMATS[format].holds
    for before, after in zip(tracks, found, strict=True):
        assert after.id == before.id or format == "otb"
        assert after.label == before.label or Holds.LABELS not in holds
        assert list(after.boxes) == sorted(before.boxes)
        for frame, old in before.boxes.items():
            new = after.boxes[frame]
            assert new.box == pytest.approx(old.box, abs=0.0051)
            assert new.occluded == old.occluded or Holds.OCCLUSION not in holds
            assert new.source == old.source or Holds.SOURCE not in holds
            assert new.approved == old.approved or Holds.APPROVAL not in holds
            assert abs(new.confidence - old.confidence) < 1e-4 or Holds.CONFIDENCE not in holds
            if Holds.ATTRIBUTES in holds:
                assert after.attributes | (new.attributes or {}) == before.attributes | (old.attributes or {})


@pytest.mark.parametrize("format", ["csv", "cvat", "coco"])
def test_attributes_come_back_as_the_project_defines_them(format, tmp_path, video):
    defined = [Attribute("state", AttributeKind.CHOICE, by_frame=True, choices=("1", "parked"))]
    labels = Labels([Track(1, "car", {0: Annotation(Box(1, 2, 3, 4), attributes={"state": "1"})})], defined)
    path = tmp_path / f"out{FORMATS[format].suffix}"
    write_labels(labels, path, format, video)
    assert read_labels(path, attributes=defined).labels == labels
