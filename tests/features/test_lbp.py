import numpy as np

from mukam_live.features.lbp import LBP_WORDS, lbp_words


def test_each_uniform_pattern_has_its_own_word_and_the_rest_share_one():
    ring = ([0, 0, 0, 1, 2, 2, 2, 1], [0, 1, 2, 2, 2, 1, 0, 0])
    uniform, others = [], set()
    for code in range(256):
        bits = np.array([code >> bit & 1 for bit in range(8)])
        patch = np.full((3, 3), 0.5, np.float32)
        patch[ring] = bits
        word = lbp_words(patch)[1, 1]
        if (bits != np.roll(bits, 1)).sum() <= 2:
            uniform.append(word)
        else:
            others.add(word)
    assert (sorted(uniform), others) == (list(range(58)), {LBP_WORDS - 1})


def test_words_ignore_any_rising_change_of_grey_levels():
    grey = np.random.default_rng(0).integers(256, size=(9, 12)).astype(np.float32)
    np.testing.assert_array_equal(lbp_words(np.sqrt(grey) + 7), lbp_words(grey))
