from tracker.cli.main import main


def test_it_prints_each_tracker_beside_csrt(capsys):
    assert main(["benchmark", "--tracker", "ct", "--frames", "3"]) == 0
    rows = [
        [cell.strip() for cell in line.split("|")[1:-1]] for line in capsys.readouterr().out.splitlines()[4:]
    ]
    assert [row[0] for row in rows] == ["One object, csrt", "One object, ct"]
    assert rows[0][2] == "1.0x"
    assert float(rows[1][1].removesuffix(" frames/s")) > 0
