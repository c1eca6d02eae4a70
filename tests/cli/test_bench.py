from mukam_live.cli import main


def test_bench_counts_each_kind_of_frame_and_lists_the_stages(capsys):
    assert main(["bench", "--frames", "12"]) == 0
    rows = {line[:30].strip(): line[30:].split() for line in capsys.readouterr().out.splitlines()[1:]}
    counts = {name: int(cells[-1]) for name, cells in rows.items()}
    assert (
        counts.items() >= {"frame with a new face": 1, "frame with a face": 11, "S1": 11, "S2": 11, "locate": 2}.items()
    )
    assert "frame with none" not in rows


def test_bench_names_a_missing_source(capsys):
    assert main(["bench", "nowhere.mp4"]) == 1
    assert "nowhere.mp4" in capsys.readouterr().err
