"""Kernels check no bounds, so CI runs this file with NUMBA_BOUNDSCHECK=1 too."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mukam_live import Tracker
from tests.tracking.scenes import FACE_POINTS, follow, miss, scene

SIZES = st.sampled_from([(1, 1), (2, 3), (1, 700), (700, 2), (37, 41), (240, 320), (480, 640)])
PLAIN = st.builds(lambda size, level: np.full((*size, 3), level, np.uint8), SIZES, st.sampled_from([0, 128, 255]))
NOISE = st.builds(lambda size: np.random.default_rng(0).integers(256, size=(*size, 3), dtype=np.uint8), SIZES)
FACES = st.builds(
    lambda x, y, size, roll: scene((complex(x, y), size * np.exp(1j * roll))),
    *(st.floats(*ends) for ends in ((-40, 680), (-40, 520), (0.1, 5), (-0.7, 0.7))),
)
LAYOUTS = st.sampled_from([
    lambda image: image,
    lambda image: image[:, :, 1],
    lambda image: image[::2, ::-2],
    lambda image: np.dstack([image, image[:, :, 0]]),
    lambda image: np.broadcast_to(image, image.shape),
    np.asfortranarray,
])  # fmt: skip
FRAMES = st.builds(lambda image, layout: layout(image), st.one_of(st.just(scene()), FACES, PLAIN, NOISE), LAYOUTS)
TIMES = st.one_of(st.sampled_from([0, 1e-9, 2e-4, 1 / 30, -1, 1e9]), st.floats(allow_nan=False, allow_infinity=False))

TRACKER = Tracker(max_faces=2)


@given(st.lists(st.tuples(FRAMES, TIMES), min_size=1, max_size=6))
def test_any_frames_at_any_times_give_finite_faces_and_leave_a_working_tracker(video):
    TRACKER.reset()
    TRACKER.update(scene(), 0)
    for image, seconds in video:
        for face in [*TRACKER.update(image, seconds), *TRACKER.locate(image)]:
            assert np.isfinite(face.points).all()
            assert (
                0 <= min(face.confidence, *face.point_confidence) <= max(face.confidence, *face.point_confidence) <= 1
            )
    (face,) = follow(TRACKER, [scene()] * 8)[-1]
    assert miss(face, FACE_POINTS) < 0.03


@given(st.one_of(PLAIN, NOISE), LAYOUTS)
def test_blank_and_noisy_frames_hold_no_face(image, layout):
    assert follow(TRACKER, [scene(), layout(image), layout(image)])[-1] == TRACKER.locate(layout(image)) == []
