import json
import multiprocessing
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mukam_live
from mukam_live.cli import main
from tests.staging import SpotTracker, read_clip, write_clip

CLIPS = {"x/a.mp4": 3, "y/a.mp4": 4, "b.mkv": 5}


@pytest.fixture
def process(monkeypatch, tmp_path, capfd):
    def process(*words, files=CLIPS):
        status = main(["process", *files, "--output-dir", "out", "--jobs", "1", *words])
        return status, capfd.readouterr().err

    monkeypatch.setitem(vars(mukam_live), "Tracker", SpotTracker)
    monkeypatch.chdir(tmp_path)
    for name, frames in CLIPS.items():
        Path(name).parent.mkdir(exist_ok=True)
        write_clip(Path(name), np.arange(frames) / 25)
    return process


def rows_by_source():
    sources = {
        path: json.loads(Path(f"{path}.json").read_text())["source"]["name"] for path in Path("out").glob("*.csv")
    }
    assert len(set(sources.values())) == len(sources)
    return {Path(name).relative_to(Path.cwd()).as_posix(): len(pd.read_csv(path)) for path, name in sources.items()}


def test_a_bad_file_does_not_stop_the_rest_and_names_do_not_collide(process):
    Path("bad.mp4").write_text("junk")
    status, messages = process("--record", "--jobs", "2", files=["bad.mp4", *CLIPS, "./b.mkv"])
    assert (status, "bad.mp4: it is damaged" in messages, "3 done, 0 finished earlier, 1 failed" in messages) == (
        1,
        True,
        True,
    )
    assert rows_by_source() == CLIPS
    assert sorted(len(read_clip(path)[0]) for path in Path("out").glob("*.mp4")) == [3, 4, 5]


def test_names_do_not_collide_across_runs(process):
    for name in [*CLIPS, "y/a.mp4"]:
        process(files=[name])
    assert rows_by_source() == CLIPS
    assert "0 done, 3 finished earlier" in process()[1]


def test_a_rerun_skips_only_what_was_finished(process):
    process()
    assert "0 done" in process()[1]
    sidecar = Path("out/b.csv.json")
    sidecar.write_text(json.dumps(json.loads(sidecar.read_text()) | {"complete": False}))
    write_clip(Path("x/a.mp4"), np.arange(9) / 25)
    assert "2 done, 1 finished earlier" in process()[1]
    assert rows_by_source() == CLIPS | {"x/a.mp4": 9}
    assert "3 done" in process("--record")[1]
    Path("out/b-annotated.mp4").unlink()
    assert "1 done" in process("--record")[1]
    assert "0 done" in process()[1]
    assert "3 done" in process("--faces", "2")[1]


@pytest.mark.parametrize("name", ["b.csv", "b.csv.json", "b-annotated.mp4"])
def test_somebody_elses_file_is_not_replaced(process, name):
    Path("out").mkdir()
    Path("out", name).write_text('{"source": "precious"}')
    assert f"{name} exists" in process("--record")[1]
    assert Path("out", name).read_text() == '{"source": "precious"}'
    assert process("--record", "--overwrite")[0] == 0


def test_one_files_recording_never_replaces_another_source(process):
    process("--record")
    assert "one of the sources" in process("--record", "--overwrite", files=["b.mkv", "out/b-annotated.mp4"])[1]


def test_a_damaged_file_is_reported(process):
    content = write_clip(Path("cut.mkv"), np.arange(200) / 25).read_bytes()
    Path("cut.mkv").write_bytes(content[: len(content) // 2])
    assert f"mukam-live: only part of {Path.cwd() / 'cut.mkv'}" in process("--jobs", "2", files=["cut.mkv"])[1]
    assert json.loads(Path("out/cut.csv.json").read_text())["source_damaged"]


def test_a_worker_that_dies_is_one_line(process, monkeypatch):
    def dies_in_a_worker(**settings):
        return os._exit(1) if multiprocessing.parent_process() else SpotTracker(**settings)

    monkeypatch.setitem(vars(mukam_live), "Tracker", dies_in_a_worker)
    status, messages = process("--jobs", "2")
    assert (status, "a worker died" in messages, "Traceback" in messages) == (1, True, False)


def test_on_a_dask_cluster(process):
    distributed = pytest.importorskip("distributed")
    options = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        assert process("--scheduler", cluster.scheduler_address, "--jobs", "2")[0] == 0
        assert cluster.scheduler.n_tasks >= 3
    assert rows_by_source() == CLIPS
