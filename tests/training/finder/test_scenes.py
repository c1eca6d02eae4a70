import cv2
import numpy as np

from mukam_live.training.finder.scenes import SceneMaker, cut_head


def test_labels_follow_the_face_through_every_change():
    mean = np.array([[-0.5, 0], [0.5, 0], [0, -0.3], [0, 0.3]])
    photo = cv2.circle(np.zeros((900, 900), np.uint8), (500, 420), 12, 255, cv2.FILLED)
    head = cut_head(photo, mean * 150 + (500, 420), mean)
    maker = SceneMaker([head], mean, [np.zeros((50, 50), np.uint8)], np.random.default_rng(0))
    misses = []
    for pixels, centre, turn in (maker.face() for _ in range(100)):
        x, y = cv2.minMaxLoc(cv2.GaussianBlur(pixels, (0, 0), 3))[3]
        misses.append(abs(complex(x, y) - centre) / abs(turn))
    assert np.median(misses) < 0.08
