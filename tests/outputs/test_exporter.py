import json
import threading

import numpy as np
import pandas as pd
import pytest

from mukam_live import Exporter, Frame, OutputError, open_source, run
from mukam_live.outputs.pictures import write_picture
from tests.staging import SpotTracker, face_at, plugged_in, spot_image

FIRST_FIVE = ["frame", "face_id", "timestamp", "confidence", "success"]
FACES = [face_at(20, 30), face_at(60.5, 31, id=4)]


def export(path):
    with open_source("sample") as source, Exporter(path, source, SpotTracker(), settings={"max_faces": 2}) as exporter:
        exporter.write(Frame(spot_image(0), 0.0, 1), FACES)
        exporter.write(Frame(spot_image(0), 0.25, 3), [])
    return path


def test_csv_has_openfaces_columns(tmp_path):
    table = pd.read_csv(export(tmp_path / "a.csv"))
    coordinates = [f"{axis}_{point}" for axis in "xy" for point in range(68)]
    assert list(table.columns[:5]) == FIRST_FIVE
    assert [name for name in table.columns if name[:2] in ("x_", "y_")] == coordinates
    assert table[FIRST_FIVE][:2].to_numpy().tolist() == [[1, 0, 0, 0.9, 1], [1, 4, 0, 0.9, 1]]
    assert table.loc[1, coordinates].to_numpy() == pytest.approx(FACES[1].points.T.ravel(), abs=0.051)
    assert table.loc[2].dropna().to_dict() == {"frame": 3, "timestamp": 0.25, "success": 0}
    assert len({line.count(",") for line in (tmp_path / "a.csv").read_text().splitlines()}) == 1


def test_json_lines_hold_the_same_rows(tmp_path):
    table = pd.read_json(export(tmp_path / "a.jsonl"), lines=True)
    pd.testing.assert_frame_equal(table[FIRST_FIVE], pd.read_csv(export(tmp_path / "a.csv"))[FIRST_FIVE])
    assert np.array(table.points[1]) == pytest.approx(FACES[1].points, abs=0.001)


def test_a_dash_is_standard_output(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    export("-")
    assert [json.loads(line)["face_id"] for line in capfd.readouterr().out.splitlines()] == [0, 4, None]
    assert not list(tmp_path.iterdir())


def test_the_sidecar_says_how_the_export_was_made(tmp_path):
    sidecar = json.loads(export(tmp_path / "a.csv").with_name("a.csv.json").read_text())
    assert (sidecar["model_hash"], sidecar["settings"], sidecar["complete"]) == ("spot", {"max_faces": 2}, False)
    assert sidecar["version"]
    (tmp_path / "a.csv").unlink()
    with pytest.raises(OutputError, match=r"a\.csv\.json exists"):
        export(tmp_path / "a.csv")


def test_a_slow_disk_neither_stalls_a_camera_nor_loses_its_rows(tmp_path, monkeypatch):
    gate, append = threading.Event(), Exporter._append
    monkeypatch.setattr(Exporter, "_append", lambda self, rows: (rows[0] == "f" or gate.wait()) and append(self, rows))
    with plugged_in(), open_source(0) as source, Exporter(tmp_path / "a.csv", source, SpotTracker()) as exporter:
        for index in range(300):
            exporter.write(Frame(spot_image(0), index / 30, index + 1, unix_time=1.8e9 + index), FACES[:1])
        gate.set()
    assert (pd.read_csv(tmp_path / "a.csv").unix_time - 1.8e9).tolist() == list(range(300))
    assert json.loads((tmp_path / "a.csv.json").read_text())["camera_mode"]["width"] == 96


def test_photo_names_stay_text(tmp_path):
    names = ['=cmd|"x",1.png', "@顔\n.png", "plain.png"]
    for name in names:
        write_picture(tmp_path / name, spot_image(0))
    run(tmp_path, tracker=SpotTracker(), export=tmp_path / "a.csv")
    assert pd.read_csv(tmp_path / "a.csv").file.tolist() == [f"./{names[0]}", f"./{names[1]}", names[2]]
