import dataclasses

import pytest

from mukam_live import ModelError, OutputError, Tracker
from mukam_live.model_file.archive import shipped
from mukam_live.model_file.model import SHIPPED, load_model, save_model
from mukam_live.scheme import IMM58


def test_the_shipped_model_is_small_and_names_its_terms():
    assert shipped(SHIPPED).stat().st_size < 15e6
    assert "non-commercial" in load_model().card["credit"]


def test_a_model_survives_saving_whole(tmp_path):
    save_model(tmp_path / "copy.npz", load_model())
    assert load_model(tmp_path / "copy.npz").sha256 == load_model().sha256


def test_the_finders_file_is_not_taken_for_a_landmark_model():
    with pytest.raises(ModelError, match="finder model"):
        Tracker(shipped("finder.npz"))


def test_a_scheme_that_does_not_fit_the_weights_is_damage(tmp_path):
    save_model(tmp_path / "odd.npz", dataclasses.replace(load_model(), scheme=IMM58))
    with pytest.raises(ModelError, match="damaged"):
        load_model(tmp_path / "odd.npz")


def test_parts_that_do_not_fit_each_other_never_reach_a_kernel(tmp_path):
    model = load_model()
    fine = model.weights.fine._replace(own_votes=model.weights.fine.own_votes[:60])
    with pytest.raises(OutputError, match="would not load"):
        save_model(tmp_path / "odd.npz", dataclasses.replace(model, weights=model.weights._replace(fine=fine)))
