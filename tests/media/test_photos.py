import struct

import numpy as np
import PIL.Image
import pytest

from mukam_live import SourceError, open_source
from tests.staging import spot_image


def test_exif_orientation_is_applied(tmp_path):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    PIL.Image.fromarray(np.rot90(spot_image(0))).save(tmp_path / "顔.JPG", exif=exif)
    with open_source(tmp_path / "顔.JPG") as photos:
        (frame,) = photos
    assert np.abs(frame.image.astype(int) - spot_image(0)).max() < 60


def test_a_folder_skips_what_it_cannot_read_and_says_so(tmp_path, caplog):
    for name in ("d.png", "a.jpg"):
        PIL.Image.fromarray(spot_image(0)).save(tmp_path / name)
    for name in ("b.jpg", "c.heic", "._a.jpg", "notes.txt"):
        (tmp_path / name).write_text("junk")
    with open_source(tmp_path) as photos:
        assert [(frame.number, frame.path.name) for frame in photos] == [(1, "a.jpg"), (4, "d.png")]
    assert ["b.jpg" in caplog.messages[0], "c.heic" in caplog.messages[1], len(caplog.messages)] == [True, True, 2]


def test_an_empty_folder_is_an_error(tmp_path):
    with pytest.raises(SourceError, match="no readable photos"):
        open_source(tmp_path)


@pytest.mark.parametrize("size", [(20_000, 10), (12_000, 12_000), (100_000, 100_000)])
def test_a_huge_photo_is_refused_by_its_header(tmp_path, size):
    header = b"BM" + struct.pack("<IHHIIiiHH", 0, 0, 0, 54, 40, *size, 1, 24) + bytes(24)
    (tmp_path / "huge.bmp").write_bytes(header)
    with pytest.raises(SourceError, match="over the limit"):
        open_source(tmp_path / "huge.bmp")
