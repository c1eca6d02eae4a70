import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mukam_live.errors import DataError
from mukam_live.scheme import BUILT_IN, Scheme


@pytest.mark.parametrize("scheme", [*BUILT_IN.values(), Scheme("bare", 3)], ids=lambda scheme: scheme.name)
def test_a_scheme_survives_json(scheme):
    assert Scheme.from_dict(json.loads(json.dumps(scheme.to_dict()))) == scheme


@pytest.mark.parametrize("scheme", BUILT_IN.values(), ids=lambda scheme: scheme.name)
def test_built_in_schemes_cover_every_point_and_are_symmetric(scheme):
    for groups in (scheme.parts.values(), [contour.points for contour in scheme.contours]):
        assert sorted(point for group in groups for point in group) == list(range(scheme.size))
    for name, points in scheme.parts.items():
        twin = name.replace("right", "left") if "right" in name else name.replace("left", "right")
        assert {scheme.mirror[point] for point in points} == set(scheme.parts[twin])
    edges = {
        frozenset(edge)
        for contour in scheme.contours
        for edge in zip(contour.points, contour.points[1:] + contour.points[: contour.closed], strict=False)
    }
    assert {frozenset(scheme.mirror[point] for point in edge) for edge in edges} == edges


def test_a_point_in_no_pair_is_its_own_twin():
    assert Scheme.from_dict({"size": 3, "mirror_pairs": [[2, 0]]}).mirror == (2, 1, 0)
    assert Scheme.from_dict({"size": 3}).mirror is None


@pytest.mark.parametrize(
    ("plain", "message"),
    [
        ({"size": 2}, "from 3 to 1000"),
        ({"size": 10**9, "mirror_pairs": [[0, 1]]}, "from 3 to 1000"),
        ({"size": 5, "mirrors": []}, "unknown key 'mirrors'"),
        ({"size": 5, "parts": {"nose": [5]}}, "part 'nose' names point 5, but the points are numbered 0 to 4"),
        ({"size": 5, "parts": {"nose": []}}, "needs at least 1"),
        ({"size": 5, "contours": [{"points": [0, 1, 0]}]}, "contour 1 names point 0 twice"),
        ({"size": 5, "contours": [{"points": [0, 1], "closed": "no"}]}, "true or false"),
        ({"size": 5, "mirror_pairs": [[0, 1], [1, 2]]}, "point 1 is in two mirror pairs"),
        ({"size": 5, "mirror_pairs": [[0, 1, 2]]}, "must be two points"),
    ],
)
def test_a_bad_scheme_says_what_is_wrong(plain, message):
    with pytest.raises(DataError, match=message):
        Scheme.from_dict(plain)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 6) | st.just("a"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["points", "closed"]), inner),
    max_leaves=8,
)


@given(st.sampled_from(["name", "size", "contours", "mirror_pairs", "parts"]), VALUES)
def test_any_json_gives_a_sound_scheme_or_a_data_error(key, value):
    try:
        scheme = Scheme.from_dict({"size": 5, key: value})
    except DataError:
        return
    assert Scheme.from_dict(scheme.to_dict()) == scheme
