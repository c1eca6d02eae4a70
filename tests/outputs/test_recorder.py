import threading
from fractions import Fraction

import numpy as np
import pytest

from mukam_live import Frame, OutputError, Recorder, open_source
from mukam_live.media.libav import av
from mukam_live.outputs.encoder import Encoder
from tests.staging import plugged_in, read_clip, spot_image, write_clip

EVEN = np.arange(50) / 25
UNEVEN = np.cumsum([0, *np.random.default_rng(0).choice([0.005, 0.033, 0.4], 30)])


def copy(clip, output, start=0):
    with open_source(clip) as source, Recorder(output, source) as recorder:
        for frame in source:
            if frame.seconds >= start:
                recorder.write(frame)
    return output


def sound_of(path):
    """When the tone starts and the sound ends, counted from the first picture."""
    with av.open(str(path)) as container:
        frames = list(container.decode(audio=0))
    times = np.concatenate([frame.time + np.arange(frame.samples) / frame.sample_rate for frame in frames])
    wave = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    return np.array([times[np.argmax(np.abs(wave) > 0.4 * wave.max())], times[-1]]) - read_clip(path)[0][0]


@pytest.mark.parametrize("sound", [None, ("aac", 44100, 0, 3, 1)])
@pytest.mark.parametrize(("name", "codec"), [("b.mp4", "h264"), ("顔:b.MKV", "h264"), ("b.webm", "vp9")])
def test_each_frame_keeps_its_true_time(tmp_path, name, codec, sound):
    output = copy(write_clip(tmp_path / "a.mp4", UNEVEN, sound=sound), tmp_path / name)
    times, images = read_clip(output)
    assert times - times[0] == pytest.approx(UNEVEN, abs=0.0011)
    assert max(np.abs(image.astype(int) - spot_image(index)).mean() for index, image in enumerate(images)) < 4
    with av.open(str(output)) as container:
        context = container.streams.video[0].codec_context
        assert (context.name, context.pix_fmt) == (codec, "yuv420p")
        assert container.duration / av.time_base == pytest.approx(UNEVEN[-1], abs=0.3)


@pytest.mark.parametrize("name", ["b.mp4", "b.mkv", "b.webm"])
@pytest.mark.parametrize(
    ("clip", "sound", "video_start"),
    [
        ("a.mp4", ("aac", 44100, 0, 2, 1), 0),
        ("a.mkv", ("libopus", 48000, 0, 3, 1), 0),
        ("a.mov", ("pcm_s16le", 8000, 0, 2, 1), 0),
        ("a.mkv", ("flac", 96000, 0.5, 2, 1), 0),
        ("a.mkv", ("aac", 48000, 0.5, 2, 1), 0),
        ("a.mkv", ("aac", 48000, 0, 2, 1), 0.5),
        ("a.ts", ("aac", 48000, 0, 2, 1), 0.5),
    ],
)
def test_sound_is_kept_in_step(tmp_path, name, clip, sound, video_start):
    source = write_clip(tmp_path / clip, EVEN + video_start, sound=sound)
    click, end = sound_of(copy(source, tmp_path / name))
    assert click == pytest.approx(sound_of(source)[0], abs=0.01)
    assert click == pytest.approx(sound[4] - video_start, abs=0.03)
    assert end == pytest.approx(sound[3] - video_start, abs=0.07)


def test_a_recording_that_starts_late_has_that_parts_sound(tmp_path):
    source = write_clip(tmp_path / "a.mp4", EVEN, sound=("aac", 44100, 0, 2, 1))
    assert sound_of(copy(source, tmp_path / "b.mp4", start=0.6))[0] == pytest.approx(0.4, abs=0.01)


def test_colours_and_pixel_shape_survive(tmp_path):
    def widen(video):
        video.codec_context.sample_aspect_ratio = Fraction(4, 3)

    output = copy(
        write_clip(tmp_path / "a.mp4", [0], [np.full((64, 96, 3), (30, 90, 220), np.uint8)], prepare=widen),
        tmp_path / "b.mp4",
    )
    assert read_clip(output)[1][0][9, 9] == pytest.approx([30, 90, 220], abs=6)
    with open_source(output) as source:
        assert source.pixel_aspect == Fraction(4, 3)


def test_odd_and_changing_sizes_lose_nothing(tmp_path):
    odd = spot_image(0, (97, 65))
    odd[:, -1] = 250
    with open_source("sample") as source, Recorder(tmp_path / "a.mp4", source) as recorder:
        recorder.write(Frame(odd, 0))
        odd[:] = 0  # The recorder has its own copy.
        recorder.write(Frame(np.full((300, 100), 250, np.uint8), 0.1))
    first, second = read_clip(tmp_path / "a.mp4")[1]
    assert first.shape == second.shape == (66, 98, 3)
    assert first[:, 96].min() > 200
    assert (second[:, 45:52].min() > 200, second[:, :30].max() < 30) == (True, True)


@pytest.fixture
def gate(monkeypatch):
    """The encoder waits until this is set."""
    gate, write = threading.Event(), Encoder.write
    monkeypatch.setattr(Encoder, "write", lambda *arguments: gate.wait() and write(*arguments))
    return gate


def test_a_slow_encoder_drops_and_counts_a_cameras_frames(tmp_path, gate, caplog):
    caplog.set_level("INFO")
    with plugged_in(), open_source(0) as source, Recorder(tmp_path / "a.mp4", source) as recorder:
        for index in range(30):
            recorder.write(Frame(spot_image(index), index / 30))
        gate.set()
    assert (len(read_clip(tmp_path / "a.mp4")[0]), recorder.dropped) == (6, 24)
    assert "without sound" in caplog.text
    assert "lacks 24 frames" in caplog.text


def test_a_slow_encoder_holds_up_a_file(tmp_path, gate):
    with open_source("sample") as source, Recorder(tmp_path / "a.mp4", source) as recorder:
        threading.Timer(0.3, gate.set).start()
        for index in range(30):
            recorder.write(Frame(spot_image(index), index / 30))
            assert index < 6 or gate.is_set()
    assert len(read_clip(tmp_path / "a.mp4")[0]) == 30


def test_no_file_is_replaced_unasked(tmp_path):
    clip = write_clip(tmp_path / "a.mp4", EVEN[:2])
    (tmp_path / "link.mp4").hardlink_to(clip)
    (tmp_path / "old.mp4").write_text("precious")
    with open_source(clip) as source:
        with pytest.raises(OutputError, match="exists"):
            Recorder(tmp_path / "old.mp4", source)
        with pytest.raises(OutputError, match="is the source"):
            Recorder(tmp_path / "link.mp4", source, overwrite=True)
