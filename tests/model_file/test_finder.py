import numpy as np
import pytest

from mukam_live.errors import ModelError, OutputError
from mukam_live.model_file.archive import write_archive
from mukam_live.model_file.finder import load_finder, save_finder


def test_a_finder_survives_saving(tmp_path):
    weights = load_finder()
    save_finder(tmp_path / "copy.npz", weights, {})
    np.testing.assert_equal(load_finder(tmp_path / "copy.npz"), weights)


def test_another_kind_of_model_is_refused(tmp_path):
    write_archive(tmp_path / "other.npz", "mukam", load_finder(), {})
    with pytest.raises(ModelError, match="not a face finder"):
        load_finder(tmp_path / "other.npz")


@pytest.mark.parametrize("kept", [slice(1, None), slice(None, -1), slice(0, 0)])
def test_layers_that_kernels_could_not_run_are_refused(tmp_path, kept):
    weights = load_finder()
    broken = weights._replace(judge=weights.judge._replace(layers=weights.judge.layers[kept]))
    with pytest.raises(OutputError, match="network"):
        save_finder(tmp_path / "broken.npz", broken, {})
