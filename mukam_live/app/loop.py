"""The loop that the command is built on."""

import logging
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from tqdm import tqdm

from mukam_live.app.preview import Preview
from mukam_live.app.recordings import Recordings, recording_files
from mukam_live.app.summary import Summary
from mukam_live.app.view import Key, View
from mukam_live.app.window import Window, probe_display
from mukam_live.media import Frame, Source, open_source
from mukam_live.media.opening import SourceName
from mukam_live.media.sample import sample_image
from mukam_live.outputs import Exporter, Sink
from mukam_live.outputs.exporter import export_files
from mukam_live.outputs.paths import PathName, check_outputs
from mukam_live.results import Face
from mukam_live.tracking import Tracker

log = logging.getLogger(__name__)


def run(
    source: Source | SourceName = None,
    on_frame: Callable[[Frame, list[Face]], object] | None = None,
    *,
    tracker: Tracker | None = None,
    window: bool = False,
    view: View | None = None,
    keys: Mapping[str, Key] | None = None,
    sinks: Sequence[Sink] = (),
    record: PathName | None = None,
    record_raw: PathName | None = None,
    export: PathName | None = None,
    overwrite: bool = False,
    settings: Mapping[str, Any] | None = None,
    progress: bool = False,
) -> Summary:
    """Track a source until it ends, `on_frame(frame, faces)` returns False, the window is closed, or Ctrl-C.

    `source` is an open source, or whatever `open_source` takes. `view` gives the picture for the window, snapshots
    and `record`. `keys` adds to the window's keys, `sinks` get every result, and `settings` go into the export's
    sidecar. `progress` shows a bar, and logs the summary.

    Ctrl-C is how a live source ends; on any other, it is raised again once the outputs are finished.
    """
    summary, view = Summary(), view or View()
    has_display = probe_display() if window else lambda: False
    with ExitStack() as stack:
        if not isinstance(source, Source):
            source = stack.enter_context(open_source(source))
        exports = export_files(export) if export is not None else []
        videos = {raw: path for raw, path in ((False, record), (True, record_raw)) if path is not None}
        files = [file for path in videos.values() for file in recording_files(path, source)]
        check_outputs(exports + files, source.files, overwrite)
        tracker = tracker or Tracker()
        tracker.reset()
        if source.live or progress:
            warm_up(tracker)

        interrupted = stack.enter_context(_deferred_interrupt())
        if export is not None:  # Entered first, so that its sidecar says "complete" only after the recordings are.
            exporter = Exporter(export, source, tracker, overwrite=overwrite, settings=settings)
            sinks = [*sinks, stack.enter_context(exporter)]
            summary.written += exports[:1]
        recordings = stack.enter_context(Recordings(source, view, summary, overwrite))
        for raw, path in videos.items():
            recordings.start(path, raw)
        preview = None
        if has_display():
            preview = Preview(stack.enter_context(Window()), source, tracker, view, recordings, keys or {})
        elif window:
            log.warning("there is no display, so there is no window")

        started = time.perf_counter()
        for frame in stack.enter_context(_with_progress(source, progress)):
            if frame is not None:
                faces = _track(tracker, source, frame, summary)
                latency = time.perf_counter() - frame.arrived
                for sink in sinks:
                    sink.write(frame, faces)
                view.update(frame, faces)
                recordings.write(frame, faces)
                if on_frame and on_frame(frame, faces) is False:
                    break
                if preview:
                    preview.show(frame, faces, latency, interrupted.is_set)
            elif preview:
                preview.refresh()
            if interrupted.is_set() or (preview and preview.quit):
                break
        summary.seconds = time.perf_counter() - started
        if preview and source.kind == "photos" and source.ended and not (videos or sinks):
            preview.wait(interrupted.is_set)  # The window is the only output, so the last photo stays.
    if progress:
        log.info(summary)
    if interrupted.is_set() and not source.live:
        raise KeyboardInterrupt
    return summary


def warm_up(tracker: Tracker) -> None:
    """Load or compile the kernels now, rather than while frames go by or the clock runs."""
    for seconds in (0, 1 / 30):
        tracker.update(sample_image(seconds), seconds)
    tracker.reset()


def _track(tracker: Tracker, source: Source, frame: Frame, summary: Summary) -> list[Face]:
    started = time.perf_counter()
    faces = tracker.locate(frame.image) if source.kind == "photos" else tracker.update(frame.image, frame.seconds)
    summary.count(frame, faces, time.perf_counter() - started)
    return faces


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Ctrl-C or a request to terminate sets the event, so that no frame is left half written. A second one raises."""
    interrupted = threading.Event()

    def note(*details: object) -> None:
        if interrupted.is_set():
            raise KeyboardInterrupt
        interrupted.set()

    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                restore.callback(signal.signal, number, signal.signal(number, note) or signal.SIG_DFL)
        yield interrupted


@contextmanager
def _with_progress(source: Source, shown: bool) -> Iterator[Iterator[Frame | None]]:
    """The source's frames. On a terminal, a bar follows a video's seconds, a folder's photos, or else a count."""

    def frames() -> Iterator[Frame | None]:
        for frame in source.poll():
            yield frame
            if frame is not None:
                bar.update((min(frame.seconds, source.duration) if source.duration else frame.number) - bar.n)

    total = len(source.files) if source.kind == "photos" else source.duration
    layout = "{percentage:3.0f}%|{bar}| {remaining} left" if total else "{n} frames, {elapsed}"
    with tqdm(total=total, bar_format=layout, disable=None if shown else True, leave=False, delay=0.5) as bar:
        yield frames()
