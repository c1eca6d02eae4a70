"""Many files at once, each with its own outputs."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import cv2
from joblib import Parallel, delayed

from mukam_live.app.loop import run
from mukam_live.app.recordings import recording_files
from mukam_live.errors import MukamError
from mukam_live.media import Source, open_source
from mukam_live.media.photos import is_photo
from mukam_live.outputs.exporter import export_files
from mukam_live.outputs.paths import check_outputs
from mukam_live.outputs.sidecar import describe, read_sidecar
from mukam_live.tracking import Tracker

State = Literal["done", "skipped", "failed"]


@dataclass(frozen=True)
class Batch:
    folder: Path
    make_tracker: Callable[..., Tracker]
    settings: dict[str, Any]
    """The keyword arguments for `make_tracker`."""
    export_suffix: str = ".csv"
    record: bool = False
    overwrite: bool = False


class Outcome(NamedTuple):
    file: Path
    state: State
    error: str = ""
    damaged: bool = False


def process(files: Sequence[Path], batch: Batch, jobs: int) -> Iterator[Outcome]:
    """One outcome for each distinct file, as they finish, on joblib's current backend."""
    distinct = distinct_files(files)
    stems = Counter(file.stem.casefold() for file in distinct)
    tasks = []
    for file in distinct:
        export = _export_path(file, batch, shared_stem=stems[file.stem.casefold()] > 1)
        recording = _recording_path(file, export, batch)
        if recording in distinct:
            yield Outcome(file, "failed", f"{recording} is one of the sources, which are never replaced")
        else:
            tasks.append(delayed(_process_file)(file, export, recording, batch))
    try:
        yield from Parallel(n_jobs=jobs, batch_size=1, return_as="generator_unordered")(tasks)
    except BrokenExecutor as error:
        raise MukamError("a worker died, perhaps for lack of memory; a rerun with fewer --jobs carries on") from error


def distinct_files(files: Sequence[Path]) -> dict[Path, None]:
    """In order, as absolute paths, which a worker in another folder can use."""
    return dict.fromkeys(Path(os.path.abspath(file)) for file in files)  # noqa: PTH100 - a link keeps its own name


def _export_path(file: Path, batch: Batch, shared_stem: bool) -> Path:
    """Named after the file. If another file has that name, in this run or an earlier one, a code tells them apart."""
    code = hashlib.sha256(os.fsencode(file)).hexdigest()[:8]
    plain, coded = (batch.folder / f"{stem}{batch.export_suffix}" for stem in (file.stem, f"{file.stem}-{code}"))
    owner = _owner(read_sidecar(plain))
    return coded if owner != str(file) and (owner or shared_stem or read_sidecar(coded)) else plain


def _recording_path(file: Path, export: Path, batch: Batch) -> Path | None:
    if not batch.record:
        return None
    suffix = "" if file.is_dir() else file.suffix if is_photo(file) else ".mp4"
    return export.with_name(f"{export.stem}-annotated{suffix}")


def _owner(sidecar: dict[str, Any]) -> str | None:
    return sidecar.get("source", {}).get("name")


def _process_file(file: Path, export: Path, recording: Path | None, batch: Batch) -> Outcome:
    cv2.setNumThreads(1)
    try:
        with open_source(file) as source:
            return Outcome(file, _track_unless_finished(source, export, recording, batch), damaged=source.damaged)
    except MukamError as error:
        return Outcome(file, "failed", str(error))
    except Exception as error:  # Whatever one file does, the rest go on.
        return Outcome(file, "failed", f"{file}: {error!r}")


def _track_unless_finished(source: Source, export: Path, recording: Path | None, batch: Batch) -> State:
    tracker = batch.make_tracker(**batch.settings)
    earlier = read_sidecar(export)
    is_rerun = _owner(earlier) == source.name
    recorded = earlier["settings"].pop("record", None) if is_rerun else None
    finished = describe(source, tracker, batch.settings) | {"complete": True}
    if (
        not batch.overwrite
        and all(earlier.get(key) == finished[key] for key in finished)
        and export.exists()
        and (recording is None or (recording.name == recorded and recording.exists()))
    ):
        return "skipped"
    # Only what an earlier run wrote for this source is replaced unasked.
    strangers = [] if is_rerun else export_files(export)
    strangers += recording_files(recording, source) if recording and recording.name != recorded else []
    check_outputs(strangers, source.files, batch.overwrite)
    settings = batch.settings | {"record": recording and recording.name}
    run(source, tracker=tracker, export=export, record=recording, overwrite=True, settings=settings)
    return "done"
