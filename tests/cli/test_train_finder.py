from argparse import ArgumentParser

import cv2
import numpy as np
import pytest

from mukam_live.cli import train_finder
from mukam_live.errors import MukamError
from mukam_live.model_file.archive import read_archive


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Twelve drawn faces, and six rooms of blurred noise."""
    rng = np.random.default_rng(0)
    ring = np.exp(2j * np.pi * np.arange(68) / 68)
    for name in ("faces", "rooms"):
        (tmp_path / name).mkdir()
    for number in range(12):
        grey = cv2.GaussianBlur(rng.integers(256, size=(160, 160), dtype=np.uint8), (0, 0), 3)
        cv2.imwrite(str(tmp_path / f"rooms/{number // 2}.png"), grey)
        for centre, radius, level in (((80, 80), 32, 220), ((68, 70), 6, 20), ((92, 70), 6, 20), ((80, 97), 8, 60)):
            cv2.circle(grey, centre, radius, level, cv2.FILLED)
        cv2.imwrite(str(tmp_path / f"faces/{number}.png"), grey)
        lines = "".join(f"{point.real} {point.imag}\n" for point in 81 + 81j + ring * rng.normal(32, 0.5, 68))
        (tmp_path / f"faces/{number}.pts").write_text(f"version: 1\nn_points: 68\n{{\n{lines}}}\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def train(options):
    parser = ArgumentParser()
    train_finder.add_arguments(parser)
    train_finder.run(parser.parse_args(f"faces --rooms rooms --output finder.npz --steps 2 {options}".split()))


def test_it_learns_to_find_faces_that_it_held_out(folder):
    train("--steps 150 --credit drawn")
    card = read_archive("finder.npz").metadata
    assert card["credit"] == "drawn"
    assert card["held_out"]["found"] == card["held_out"]["faces"] == 12 - card["faces"] > 0


def test_a_seed_fixes_the_weights(folder):
    weights = []
    for seed in (1, 1, 2):
        train(f"--seed {seed} --overwrite")
        weights.append(read_archive("finder.npz").leaves["weights.judge.layers.0.weights"].tobytes())
    assert weights[0] == weights[1] != weights[2]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--steps 0", "--steps"),
        ("--rooms faces", "must show nobody"),
        ("--rooms empty", "nobody in them"),
        ("--output faces/0.png", "must end in .npz"),
        ("--output faces/0.png/finder.npz", "no folder"),
        ("--output old.npz", "give --overwrite"),
    ],
)
def test_a_mistake_is_named_before_training(folder, options, cause):
    (folder / "empty").mkdir()
    (folder / "old.npz").touch()
    with pytest.raises(MukamError, match=cause):
        train(options)
