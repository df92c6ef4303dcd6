import pytest

from tracker.errors import UserError
from tracker.formats import write_labels

CLEAN = "frame,track,label,x,y,w,h,occluded\n0,1,car,1.5,1200.25,30,40,0\n1000,1,car,2,3,4,5,1\n"
SEMICOLONS = "frame;track;label;x;y;w;h;occluded\n0;1;car;1,5;1200,25;30;40;0\n1000;1;car;2;3;4;5;1\n"
SAVED = {
    "byte order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "semicolons and decimal commas": SEMICOLONS,
    "thousands": SEMICOLONS.replace("1200,25", "1.200,25").replace("1000", "1.000"),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("1200.25", '"1200,25"'),
    "quoted thousands": CLEAN.replace("1200.25", '"1,200.25"').replace("1000", '"1,000"'),
    "tabs": CLEAN.replace(",", "\t"),
    "other case": CLEAN.replace("frame", "Frame")
    .replace("x,y,w,h", "X,Y,Width,Height")
    .replace(",1\n", ",TRUE\n"),
    "titles and blank rows": "sep=,\nMy labels,,,\n\n" + CLEAN.replace("0\n1", "0\n,,,,,,,\n\n1") + ",,\n",
    "padding": CLEAN.replace(",", " , "),
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "repeated header": CLEAN + CLEAN.splitlines()[0],
    "whole numbers with a point": CLEAN.replace("\n0,1,", "\n0.0,1.0,"),
    "a row with no box": CLEAN + "7,1,car,,,,,\n",
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_csv_from_a_spreadsheet_reads_as_the_clean_one(read, text):
    assert read("saved.csv", text) == read("clean.csv", CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("1.5", "wide"), "line 2: 'wide' is not a number"),
        (CLEAN.replace("1.5", "1,5"), "line 2: the row has 9 cells for 8 columns"),
        (CLEAN.replace("1.5", '"1,500"'), "line 2: 1,500 could be a fraction or thousands"),
        (SEMICOLONS.replace("1200,25", "1.200"), "line 2: 1.200 could be a fraction or thousands"),
        (CLEAN.replace("1000", "0"), "line 3: a track has two boxes on one frame"),
        (CLEAN.replace("1000", "2.5"), "line 3: '2.5' is not a whole number"),
        (CLEAN.replace("1000", "1.250"), "line 3: .*1.250"),
        (CLEAN.replace("1000", "-1"), "line 3: the frame is before the first"),
        (CLEAN.replace("30", "nan"), "line 2: .* is not a box"),
        (CLEAN.replace("30", "-30"), "line 2: .* is not a box"),
        (CLEAN.replace(",4,5,1\n", ","), "line 3: a number is missing"),
        (CLEAN.replace(",h,", ",tall,"), "line 1: there is no column h"),
        (CLEAN.replace("car", "café").encode("cp1252"), "line 2: this is not UTF-8"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        ("", "empty"),
    ],
)
def test_a_bad_csv_is_refused_with_its_line_and_the_cause(read, text, message):
    with pytest.raises(UserError, match=message):
        read("bad.csv", text)


def test_an_attribute_is_a_number_only_where_that_loses_nothing(read):
    labels = read(
        "a.csv", "frame,x,y,w,h,box:speed,track:plate\n0,1,1,5,5,1.50,007\n1,1,1,5,5,2.0,007\n"
    ).labels
    (track,) = labels.tracks
    assert (track.attributes, track.boxes[1].attributes) == ({"plate": "007"}, {"speed": 2})


def test_lines_are_counted_through_a_long_untidy_file(read):
    rows = [f'{n},1,2,3,4,"two\nlines"\n\n' if n == 3000 else f"{n},1,2,3,4,a\n" for n in range(5000)]
    text = "frame,x,y,w,h,box:note\n" + "".join(rows)
    assert len(read("a.csv", text).labels.tracks[0].boxes) == 5000
    for bad in ("1,2,3,x", "1,2,3,-4"):
        with pytest.raises(UserError, match="line 3504"):
            read("a.csv", text.replace("\n3500,1,2,3,4", f"\n3500,{bad}"))


def test_only_frame_and_box_are_required(read):
    labels, notes = read("few.csv", "frame,x,y,w,h,remark\n3,1,2,3,4,hello\n")
    (track,) = labels.tracks
    assert (track.id, track.label, track.boxes[3].source, track.boxes[3].box) == (
        1,
        "object",
        "manual",
        (1, 2, 3, 4),
    )
    assert notes == ["Columns passed over: remark."]


def test_mot_from_a_spreadsheet_reads_as_the_clean_one(read):
    clean = "1,1,10.5,20,30,40,1,-1,-1,-1\n2,1,11,20,30,40,1,-1,-1,-1\n"
    saved = "Sequence 3\r\n" + clean.replace(",", ";").replace(".", ",").replace("\n", "\r\n;;;\r\n")
    assert read("saved.csv", saved).labels == read("gt.txt", clean).labels


def test_mot_with_a_header_is_not_taken_for_our_csv(read):
    labels = read("a.csv", "frame,id,left,top,width,height,conf,x,y,z\n1,1,11,21,30,40,1,-1,-1,-1\n").labels
    assert labels.tracks[0].boxes[0].box == (10, 20, 30, 40)


def test_a_label_is_never_a_formula(labels, tmp_path):
    labels.tracks[0].label, labels.tracks[0].attributes["make"] = "=cmd|x", "@SUM(A1)"
    write_labels(labels, tmp_path / "out.csv")
    cells = (tmp_path / "out.csv").read_text().splitlines()[1].split(",")
    assert (cells[2], cells[-1]) == ("'=cmd|x", "'@SUM(A1)")
