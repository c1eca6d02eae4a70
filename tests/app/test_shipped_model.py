"""The whole program, with the real tracker."""

import numpy as np
import pandas as pd

from mukam_live.cli import main
from tests.staging import read_clip


def test_the_command_follows_the_samples_face(tmp_path):
    video, export = tmp_path / "a.mp4", tmp_path / "a.csv"
    assert main(["sample", "--no-window", "--record", str(video), "--export", str(export)]) == 0
    table = pd.read_csv(export)
    assert len(read_clip(video)[0]) == table.success.sum() == len(table) == 240
    assert set(table.face_id) == {0}
    staged_nose = 320 + 70 * np.sin(np.pi * table.timestamp / 2)
    assert (table.x_30 - staged_nose).abs().max() < 8
