import json
import re
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mukam_live.datasets import LabelledPhoto, find_photos, photo_id, read_dataset, read_grey, read_scheme
from mukam_live.errors import DataError
from mukam_live.scheme import IBUG68, IMM58, Scheme

FACE = np.array([[60, 50], [120, 50], [90, 80], [70, 110], [110, 110]], float)
FIVE = Scheme("five", 5, mirror=(1, 0, 2, 4, 3), parts={"right_eye": (0,), "left_eye": (1,)})


def pts(points=FACE):
    return f"version: 1\nn_points:  {len(points)}\n{{\n" + "".join(f"{x} {y}\n" for x, y in points + 1) + "}\n"


def asf(points=FACE):
    rows = "".join(f"0 \t4 \t{x / 200} \t{y / 160} \t{i} \t0 \t0\n" for i, (x, y) in enumerate(points))
    return f"# AAM Shape File\n{len(points)}\n\n{rows}\n# host image\nold name.bmp\n"


def box(points=FACE, extra=""):
    parts = "".join(f"<part name='{i:02}' x='{x:.0f}' y='{y:.0f}'/>\n" for i, (x, y) in enumerate(points))
    return f"<box top='1' left='1' width='9' height='9' {extra}>\n{parts}</box>\n"


def xml(*boxes, photo="a.jpg"):
    return f"<dataset>\n<images>\n<image file='{photo}'>\n{''.join(boxes or [box()])}</image>\n</images>\n</dataset>\n"


LABELS = {"a.pts": pts(), "a.asf": asf(), "faces.xml": xml()}
SAVINGS = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "no last newline": lambda text: text.rstrip().encode(),
    "blank lines and spaces": lambda text: text.replace("\n", "  \n\n").encode(),
    "decimal commas": lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", text).encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", LABELS)
def test_every_format_gives_the_same_points_however_it_was_saved(tmp_path, save, name, saving):
    photo = save(tmp_path / "a.jpg")
    save(tmp_path / name, SAVINGS[saving](LABELS[name]))
    dataset = read_dataset([tmp_path])
    assert [face.path for face in dataset.photos] == [photo]
    np.testing.assert_allclose(dataset.photos[0].points, FACE)
    assert dataset.scheme == Scheme("custom5", 5)


def test_folders_as_people_keep_them(tmp_path, save):
    photos = [save(tmp_path / name) for name in ("deep/er/Zoë 1.JPG", "images/b.png", "images/spare.png")]
    save(tmp_path / "deep/er/zoë 1.PTS", pts())
    save(tmp_path / "deep/er/._zoë 1.PTS", b"\0\5\26\7")
    save(tmp_path / "labels/b.pts", pts())
    save(tmp_path / "notes.xml", "<notes/>")
    (tmp_path / "deep/loop").symlink_to(tmp_path)
    dataset = read_dataset([tmp_path, tmp_path / "deep"])
    assert [face.path for face in dataset.photos] == photos[:2]
    assert dataset.unlabelled == 1
    assert find_photos([tmp_path]) == photos


def test_a_photo_named_alone_brings_its_label(tmp_path, save):
    for name in "ab":
        save(tmp_path / f"{name}.jpg")
        save(tmp_path / f"{name}.pts", pts())
    assert [face.path.name for face in read_dataset([tmp_path / "b.jpg"]).photos] == ["b.jpg"]


def test_each_face_counts_once_and_ignored_boxes_not_at_all(tmp_path, save):
    save(tmp_path / "a.jpg")
    save(tmp_path / "a.pts", pts(FACE + 0.25))
    save(tmp_path / "faces.xml", xml(box(), box(FACE + 40), box(FACE - 40, "ignore='1'"), box(FACE[:0])))
    np.testing.assert_allclose([face.points for face in read_dataset([tmp_path]).photos], [FACE + 0.25, FACE + 40])


def test_numbered_parts_are_in_order_of_number(tmp_path, save):
    points = np.concatenate([FACE, FACE + 5, FACE + 10])
    save(tmp_path / "a.jpg")
    save(tmp_path / "faces.xml", xml(box(points).replace("name='0", "name='")))
    np.testing.assert_allclose(read_dataset([tmp_path]).photos[0].points, points)


def save_turned(path, orientation, turns):
    shown = np.zeros((160, 200), np.uint8)
    shown[46:55, 56:65] = 255
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    PIL.Image.fromarray(np.rot90(shown, turns)).save(path, exif=exif)
    stored = np.rot90(np.indices((160, 200))[::-1], turns, (1, 2)).transpose(1, 2, 0)
    return np.array([np.argwhere((stored == point).all(2))[0, ::-1] for point in FACE])


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
@pytest.mark.parametrize("tool_knows_exif", [True, False])
@pytest.mark.parametrize(("orientation", "turns"), [(6, 1), (3, 2), (8, 3)])
def test_labels_land_on_the_face_of_an_exif_turned_photo(tmp_path, save, orientation, turns, tool_knows_exif, suffix):
    on_stored_pixels = save_turned(tmp_path / f"a{suffix}", orientation, turns)
    save(tmp_path / "a.pts", pts(FACE if tool_knows_exif else on_stored_pixels))
    (face,) = read_dataset([tmp_path], FIVE).photos
    np.testing.assert_allclose(face.points, FACE)
    assert read_grey(face.path)[50, 60] > 200


def test_an_exif_mirrored_photo_is_refused(tmp_path, save):
    save_turned(tmp_path / "a.jpg", 2, 0)
    save(tmp_path / "a.pts", pts())
    with pytest.raises(DataError, match=r"a\.jpg is mirrored"):
        read_dataset([tmp_path])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.pts", "", "line 1: the file is empty"),
        ("a.pts", pts().replace("91.0", "9l.0"), "line 6: expected two numbers"),
        ("a.pts", pts().replace("91.0", "nan"), "line 6: .* not a place"),
        ("a.pts", pts().replace("91.0 81.0\n", ""), "line 2: 5 points are promised, but 4 follow"),
        ("a.pts", pts()[:-2], "line 8: the file is cut short"),
        ("a.pts", pts() + pts(), "line 10: text follows"),
        ("a.pts", pts().replace("91.0", "910.0"), "line 6: this point lies 709 pixels outside"),
        ("a.pts", pts().replace("91.0 81.0", "0 0"), "line 6: this point was left in the photo's corner"),
        ("a.pts", pts(FACE * 4), "line 2: most points lie outside"),
        ("a.pts", pts(FACE / 200), "line 2: .*fractions"),
        ("a.pts", pts(FACE[:, [0, 0]]), "line 2: all the points lie on one line"),
        ("a.pts", pts(FACE[:2]), "line 2: this face has 2 points"),
        ("b.pts", pts(), "line 2: found no photo 'b'"),
        ("a.asf", asf().replace("0.45", "x"), "line 6: expected two numbers"),
        ("a.asf", asf().replace("\t2 \t0 \t0", ""), "line 6: expected seven columns"),
        ("a.xml", xml().replace("x='90' ", ""), "line 7: <part> has no 'x'"),
        ("a.xml", xml().replace("'02'", "'01'"), "line 7: part '01' is in this box twice"),
        ("a.xml", xml(box(), box(FACE[:4])), "line 11: this box lacks part '04'"),
        ("a.xml", xml().replace("</box>", ""), "line 11: bad XML"),
        ("a.xml", xml().replace("jpg'", "jpg' width='400' height='320'"), "line 4: .*labelled on a 400x320 photo"),
    ],
)
def test_a_bad_label_names_its_file_and_line(tmp_path, save, name, text, message):
    save(tmp_path / "a.jpg")
    save(tmp_path / name, text)
    with pytest.raises(DataError, match=f"{name}, {message}"):
        read_dataset([tmp_path])


def test_the_odd_point_count_is_the_one_blamed(tmp_path, save):
    for name, points in zip("abc", (FACE[:4], FACE, FACE), strict=True):
        save(tmp_path / f"{name}.jpg")
        save(tmp_path / f"{name}.pts", pts(points))
    with pytest.raises(DataError, match=r"a\.pts, line 2: this face has 4 points, but .*b\.pts has 5"):
        read_dataset([tmp_path])


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_photo_cut_short_is_met_before_the_long_work(tmp_path, save, share):
    whole = cv2.imencode(".jpg", np.random.default_rng(0).integers(256, size=(160, 200), dtype=np.uint8))[1].tobytes()
    save(tmp_path / "a.jpg", whole[: int(share * len(whole))])
    save(tmp_path / "a.pts", pts())
    with pytest.raises(DataError, match=r"a\.jpg: it is damaged"):
        read_dataset([tmp_path])


def test_wrong_paths_and_doubtful_pairs_are_refused(tmp_path, save):
    with pytest.raises(DataError, match="absent does not exist"):
        read_dataset([tmp_path / "absent"])
    save(tmp_path / "a.jpg")
    save(tmp_path / "a.png")
    with pytest.raises(DataError, match="found no labelled faces"):
        read_dataset([tmp_path])
    save(tmp_path / "a.pts", pts())
    with pytest.raises(DataError, match=r"could belong to .*a\.jpg or to .*a\.png"):
        read_dataset([tmp_path])
    save(tmp_path / "a.pts", pts() + " " * 2**20)
    with pytest.raises(DataError, match="over the limit of 1 MiB"):
        read_dataset([tmp_path])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=100)
@given(st.sampled_from(sorted(LABELS)), st.integers(0, 300), st.integers(0, 9), st.binary(max_size=4))
def test_a_damaged_label_reads_or_is_refused_by_name(tmp_path, save, name, at, lost, junk):
    content = LABELS[name].encode()
    at %= len(content)
    save(tmp_path / "a.jpg")
    label = save(tmp_path / name, content[:at] + junk + content[at + lost :])
    try:
        sound = all(np.isfinite(face.points).all() for face in read_dataset([label]).photos)
    except DataError as error:
        sound = name in str(error)
    assert sound


def test_mirror_pairs_that_do_not_suit_the_labels_are_refused(tmp_path, save):
    for name in "abcde":
        save(tmp_path / f"{name}.jpg")
        save(tmp_path / f"{name}.pts", pts())
    assert read_dataset([tmp_path], FIVE).scheme == FIVE
    with pytest.raises(DataError, match="not level"):
        read_dataset([tmp_path], Scheme("crossed", 5, mirror=(4, 3, 2, 1, 0)))


def test_68_points_in_another_order_are_not_taken_for_ibug(tmp_path, save, caplog):
    points = np.random.default_rng(0).uniform(20, 140, (68, 2))
    for name in "abcde":
        save(tmp_path / f"{name}.jpg")
        save(tmp_path / f"{name}.pts", pts(points))
    assert read_dataset([tmp_path]).scheme == Scheme("custom68", 68)
    assert "not in the order of ibug68" in caplog.text


@pytest.mark.parametrize(("folder", "scheme", "count"), [("imm", IMM58, 240), ("train/300w-lp", IBUG68, 596)])
def test_real_sets_get_their_scheme_with_the_persons_own_sides(data, folder, scheme, count):
    dataset = read_dataset([data / folder])
    assert (dataset.scheme, len(dataset.photos)) == (scheme, count)
    mean = np.mean([face.points for face in dataset.photos], 0)
    for part in ("eye", "brow"):
        assert mean[list(scheme.parts[f"right_{part}"]), 0].mean() < mean[list(scheme.parts[f"left_{part}"]), 0].mean()


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [("helen_1_1", "helen_1_2", True), ("me", "me_mirror", True), ("IMG_0001", "IMG_0002", False)],
)
def test_copies_of_one_photo_share_an_id(first, second, same):
    assert (len({photo_id(LabelledPhoto(Path(f"{name}.jpg"), FACE)) for name in (first, second)}) == 1) == same


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_scheme_file_reads_however_it_was_saved(tmp_path, save, saving):
    assert read_scheme(save(tmp_path / "s.json", SAVINGS[saving](json.dumps(FIVE.to_dict(), indent=1)))) == FIVE


def test_whole_numbers_in_a_scheme_file_may_have_a_point(tmp_path, save):
    assert read_scheme(save(tmp_path / "s.json", '{"size": 3.0, "mirror_pairs": [[0.0, 2.0]]}')).mirror == (2, 1, 0)


@pytest.mark.parametrize(("text", "message"), [('{\n"size": 5\n"a"', ", line 3: bad JSON"), ("{}", ": .*needs 'size'")])
def test_a_bad_scheme_file_is_named(tmp_path, save, text, message):
    with pytest.raises(DataError, match=rf"s\.json{message}"):
        read_scheme(save(tmp_path / "s.json", text))


def test_the_manuals_scheme_file_reads(tmp_path, save):
    example = (Path(__file__).parents[2] / "docs/data.md").read_text().split("```json")[1].split("```")[0]
    assert read_scheme(save(tmp_path / "s.json", example)).mirror == (3, 2, 1, 0, 4, 7, 6, 5, 8)


def test_a_photo_over_the_limit_is_refused_from_its_header(tmp_path):
    (tmp_path / "huge.pgm").write_bytes(b"P5 12000 12000 255 ")
    with pytest.raises(DataError, match="over the limit"):
        read_grey(tmp_path / "huge.pgm")
