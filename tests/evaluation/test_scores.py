import json
from argparse import ArgumentParser
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from mukam_live import tracking
from mukam_live.cli import evaluate as command
from mukam_live.datasets import read_dataset
from mukam_live.errors import DataError, OutputError
from mukam_live.evaluation import evaluate, rmse
from mukam_live.results import Face
from mukam_live.scheme import Scheme

# Outer eye corners are 100 apart, the eyes' centres 80, and the box is 100 by 64.
TRUTH = np.array([[50, 50], [70, 50], [130, 50], [150, 50], [100, 114]], float)
SCHEME = Scheme("five", 5, parts={"right_eye": (0, 1), "left_eye": (2, 3), "chin": (4,)})


def faces(*shapes):
    return [Face(0, points, 1.0, np.ones(len(points)), SCHEME) for points in shapes]


def locate(image):
    """The photo's grey level says what is found: errors of 2, 4 and 15, a bystander alone, and nothing."""
    chin_off = TRUTH + np.array([[0, 0]] * 4 + [[12, 16]])
    found = [[TRUTH + 90, TRUTH + np.array([2, 0])], [chin_off], [TRUTH + np.array([9, 12])], [TRUTH + 90], []]
    return faces(*found[image[0, 0]])


def save_label(path, points):
    path.write_text("{\n" + "".join(f"{x} {y}\n" for x, y in points + 1) + "}\n")


@pytest.fixture
def folder(tmp_path):
    for level in range(5):
        cv2.imwrite(str(tmp_path / f"$^{level}$.png"), np.full((200, 200), level, np.uint8))
        save_label(tmp_path / f"$^{level}$.pts", TRUTH)
    return tmp_path


def test_scores_match_those_worked_out_by_hand(folder):
    summary = evaluate(locate, read_dataset([folder], SCHEME)).summary()
    assert summary.pop("parts") == pytest.approx({"right_eye": 17 / 3, "left_eye": 17 / 3, "chin": 37 / 3})
    assert summary == pytest.approx(
        {
            "scheme": "five",
            "normaliser": "eye-corners",
            "faces": 5,
            "found_percent": 60,
            "mean_error": 7,
            "median_error": 4,
            "auc": (0.8 + 0.6) / 5,
            "failure_percent": 60,
            "rmse_pixels": (17 * np.sqrt(5 / 4) + 10) / 3,
        }
    )


def test_rmse_divides_by_one_less_than_the_points():
    assert rmse(np.full((58, 2), (3, 4)), np.zeros((58, 2))) == pytest.approx(5 * np.sqrt(58 / 57))


@pytest.mark.parametrize(
    ("scheme", "wanted", "used"), [(SCHEME, "pupils", "pupils"), (SCHEME, "box", "box"), (None, None, "box")]
)
def test_other_normalisers(folder, scheme, wanted, used):
    evaluation = evaluate(locate, read_dataset([folder], scheme), wanted)
    assert (evaluation.normaliser, evaluation.errors[0]) == (used, pytest.approx(2.5))


def test_what_cannot_be_scored_is_refused(folder):
    with pytest.raises(DataError, match="needs the parts right_eye and left_eye"):
        evaluate(locate, read_dataset([folder]), "pupils")
    with pytest.raises(DataError, match="gives 4 points, but the labels have 5"):
        evaluate(lambda _: faces(TRUTH[:4]), read_dataset([folder]))


def test_one_fit_serves_one_label(folder):
    save_label(folder / "$^0$_2.pts", TRUTH + np.array([15, 0]))
    errors = evaluate(locate, read_dataset([folder], SCHEME)).errors
    np.testing.assert_allclose(errors[:2], [2, np.nan])


@pytest.fixture
def run(monkeypatch):
    def run_with(finder, *words):
        tracker = SimpleNamespace(scheme=SCHEME, locate=finder)
        monkeypatch.setattr(tracking, "Tracker", lambda *_, **__: tracker)
        parser = ArgumentParser()
        command.add_arguments(parser)
        command.run(parser.parse_args(map(str, words)))

    return run_with


@pytest.mark.parametrize(("finder", "mean", "errors"), [(locate, "7.00", [2, 4, 15]), (lambda _: [], "-", [])])
def test_the_command_prints_and_writes_its_reports(folder, run, capsys, finder, mean, errors):
    (out := folder / "out").mkdir()
    run(finder, folder, "--json", out / "s.json", "--plot", out / "c.png", "--worst", out / "w.png")
    text = " ".join(capsys.readouterr().out.split())
    assert f"mean error {mean} " in text
    assert "outer eye corners" in text
    written = [face["error"] for face in json.loads((out / "s.json").read_text())["each_face"]]
    assert written == pytest.approx(errors + [None] * (5 - len(errors)))
    assert all(cv2.imread(str(out / name)).std() > 10 for name in ("c.png", "w.png"))


@pytest.mark.parametrize(("name", "message"), [("$^0$.png", "is the source"), ("$^0$.pts", "must end in .png")])
def test_a_report_never_replaces_the_data(folder, run, name, message):
    before = (folder / name).read_bytes()
    with pytest.raises(OutputError, match=message):
        run(locate, folder, "--worst", folder / name, "--overwrite")
    assert (folder / name).read_bytes() == before
