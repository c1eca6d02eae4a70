import numpy as np
import pytest

from benchmarks.paper.__main__ import report, stages
from benchmarks.paper.protocol import FROM_IBUG68, IBUG24, mean_errors
from mukam_live.scheme import IBUG68


def test_the_24_points_keep_their_ibug_twins_and_parts():
    assert [FROM_IBUG68[twin] for twin in IBUG24.mirror] == [IBUG68.mirror[point] for point in FROM_IBUG68]
    for part, points in IBUG24.parts.items():
        assert {FROM_IBUG68[point] for point in points} <= set(IBUG68.parts[part.replace("chin", "jaw")])


def test_betas_are_grouped_as_in_table_2():
    groups = stages.betas_by_part(np.arange(24.0)[:, None])
    assert groups == {"brow (6)": 2.5, "eye (10)": 10.5, "nose (3)": 17, "mouth (4)": 20.5, "chin (1)": 23}


def test_error_is_a_share_of_the_distance_between_the_eyes():
    truth = np.zeros((1, 24, 2))
    truth[0, list(IBUG24.parts["left_eye"]), 0] = 50
    assert mean_errors(truth + np.array([3, 4]), truth) == pytest.approx([10])


def test_a_table_counts_misses_apart(capsys):
    report.error_table("Title", {"ours": np.array([4, 6, 8, 14, np.nan])})
    assert "| ours | 4 of 5 | 8.00 | 7.00 | 25.0% | 50.0% | 75.0% |" in capsys.readouterr().out
