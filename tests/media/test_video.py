import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mukam_live import InputError, SourceError, open_source
from mukam_live.media import decoding, source
from mukam_live.media.libav import av
from tests.staging import spot_image, write_clip

EVEN = np.arange(50) / 25


def read(path):
    with open_source(path) as frames:
        return list(frames)


def spot_x(frame):
    return np.nonzero(frame.image[30, :, 1] > 160)[0].mean()


@pytest.mark.parametrize(
    ("name", "codec"),
    [("видео 顔:1.mp4", "libx264"), ("b-frames.avi", "libx264"), ("a.ts", "libx264"), ("a.mpg", "mpeg2video")],
)
def test_every_frame_comes_in_order_with_time_from_zero(tmp_path, monkeypatch, name, codec):
    write_clip(tmp_path / name, EVEN, codec=codec)
    monkeypatch.chdir(tmp_path)
    frames = read(name)
    assert [frame.number for frame in frames] == list(range(1, 51))
    assert [frame.seconds for frame in frames] == pytest.approx(EVEN, abs=1e-3)
    assert [spot_x(frame) for frame in frames] == pytest.approx(20 + np.arange(50), abs=0.6)


def test_variable_frame_rate_keeps_true_times(tmp_path):
    times = np.array([0, 0.033, 0.2, 0.21, 1.5, 1.533])
    assert [frame.seconds for frame in read(write_clip(tmp_path / "a.mp4", 3 + times))] == pytest.approx(times)


def test_a_browsers_webm_has_no_length(tmp_path, caplog):
    with open_source(write_clip(tmp_path / "a.webm", EVEN, codec="libvpx", live="1")) as video:
        assert video.duration is None
        assert [frame.seconds for frame in video] == pytest.approx(EVEN)
    assert not caplog.records


def test_joined_files_keep_time_moving_forward(tmp_path):
    part = write_clip(tmp_path / "part.ts", EVEN).read_bytes()
    (tmp_path / "joined.ts").write_bytes(part * 2)
    assert [frame.seconds for frame in read(tmp_path / "joined.ts")] == pytest.approx(np.arange(100) / 25, abs=1e-3)


@pytest.mark.parametrize("degrees", [0, 90, 180, -90])
@pytest.mark.parametrize("mirrored", [False, True])
def test_rotation_metadata_is_applied(tmp_path, degrees, mirrored):
    path = write_clip(tmp_path / "a.mp4", [0], prepare=lambda video: video.set_display_rotation(degrees, mirrored))
    expected = np.rot90(spot_image(0), degrees // 90)
    expected = expected[:, ::-1] if mirrored else expected
    assert np.abs(read(path)[0].image.astype(int) - expected).max() < 100


def test_odd_sizes_are_whole(tmp_path):
    image = spot_image(0, (97, 65))
    image[:, -1] = image[-1] = 250
    (frame,) = read(write_clip(tmp_path / "a.webm", [0], [image], codec="libvpx-vp9"))
    assert frame.image.shape == image.shape
    assert min(frame.image[:, -1].min(), frame.image[-1].min()) > 200


def flat_clip(path, yuv, pix_fmt, colorspace, primaries=1, transfer=1):
    with av.open(str(path), "w") as container:
        video = container.add_stream("libx264", 25, {"qp": "0"}, width=64, height=64, pix_fmt=pix_fmt)
        context = video.codec_context
        context.colorspace, context.color_primaries, context.color_trc = colorspace, primaries, transfer
        frame = av.VideoFrame(64, 64, pix_fmt)
        for plane, value in zip(frame.planes, yuv, strict=True):
            np.frombuffer(plane, np.uint16 if "10" in pix_fmt else np.uint8)[:] = value
        container.mux(video.encode(frame) + video.encode(None))
    return read(path)[0].image[32, 32].astype(int)


@pytest.mark.parametrize(("pix_fmt", "scale"), [("yuv420p", 1), ("yuv420p10le", 4)])
def test_colours_follow_the_files_matrix(tmp_path, pix_fmt, scale):
    red_in_bt709 = np.array([63, 102, 240]) * scale
    assert flat_clip(tmp_path / "a.mp4", red_in_bt709, pix_fmt, 1) == pytest.approx([0, 0, 255], abs=4)


def test_hdr_white_is_bright(tmp_path):
    reference_white_in_pq = (572, 512, 512)  # Read as ordinary video it is a dull 148.
    assert flat_clip(tmp_path / "a.mp4", reference_white_in_pq, "yuv420p10le", 9, 9, 16).min() > 175


@pytest.mark.parametrize(("name", "options"), [("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {})])
def test_a_truncated_file_gives_what_it_has_and_says_so(tmp_path, caplog, name, options):
    noise = list(np.random.default_rng(0).integers(0, 255, (50, 64, 96, 3), np.uint8))
    path = write_clip(tmp_path / name, EVEN, noise, **options)
    assert len(read(path)) == 50
    assert not caplog.records
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    assert 20 < len(read(path)) < 40
    assert "cut short" in caplog.text


def test_sound_that_outlasts_the_picture_is_no_damage(tmp_path, caplog):
    assert len(read(write_clip(tmp_path / "a.mkv", EVEN, sound=("aac", 48000, 0, 4, 1)))) == 50
    assert not caplog.records


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("clip") / "a.mkv", EVEN[:10])


@given(place=st.floats(0, 1), junk=st.binary(min_size=1, max_size=30))
def test_a_spoilt_file_gives_ordered_frames_or_a_clear_error(clip, place, junk):
    content = clip.read_bytes()
    start = int(place * len(content))
    clip.with_name("b.mkv").write_bytes(content[:start] + junk + content[start + len(junk) :])
    try:
        times = [frame.seconds for frame in read(clip.with_name("b.mkv"))]
    except SourceError as error:
        assert "b.mkv" in str(error)  # noqa: PT017
    else:
        assert times[0] == 0
        assert (np.diff(times) > 0).all()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.mp4", None, "No such file"),
        ("empty.mp4", b"", "not a video"),
        ("words.mp4", b"hello" * 99, "not a video"),
        ("notes.txt", b"hello\n" * 999, "no video"),
    ],
)
def test_an_unreadable_file_names_the_cause(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(SourceError, match=f"{name}.*{cause}"):
        open_source(tmp_path / name)


@pytest.mark.parametrize("module", [source, decoding])
def test_a_frame_past_the_limit_is_refused(clip, monkeypatch, module):
    monkeypatch.setattr(module, "MOST_PIXELS", 1000)
    with pytest.raises(SourceError, match=r"over the limit|none of its frames"):
        open_source(clip)


def test_a_camera_mode_is_not_asked_of_a_file(clip):
    with pytest.raises(InputError, match="only of a camera"):
        open_source(clip, fps=30)


def test_leaving_early_stops_the_reader(clip):
    with open_source(clip) as video:
        next(iter(video))
    assert not video._reader.is_alive()
    assert not video.ended


def test_real_clips_are_read_whole(data, caplog):
    for name, count in {"grid-bbaf2n.mpg": 75, "intel-sorry.mkv": 73, "clm-1034_03_006_jet_li.avi": 152}.items():
        assert len(read(data / "test/clips" / name)) == count
    assert not caplog.records


def test_the_sample_moves():
    with open_source("sample") as sample:
        first, second = (frame for frame, _ in zip(sample, range(2), strict=False))
    assert (first.image.shape, first.seconds, second.seconds) == ((480, 640, 3), 0, 1 / 30)
    assert 1 < np.abs(first.image.astype(int) - second.image).mean() < 30
