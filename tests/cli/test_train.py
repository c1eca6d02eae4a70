import pytest

from mukam_live.cli import main


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--cache old.npz", "old.npz: it is not a folder"),
        ("--cache stages --method asm", "--cache for --method mukam"),
        ("--backgrounds empty", "--backgrounds found no photos in empty"),
        ("--seed -1", "--seed"),
        ("--output old.npz", "give --overwrite"),
        ("", "found no labelled faces"),
    ],
)
def test_a_mistake_is_named_before_training(tmp_path, monkeypatch, capfd, options, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "old.npz").touch()
    assert main(f"train empty --output new.npz {options}".split()) == 1
    (message,) = capfd.readouterr().err.splitlines()
    assert cause in message
