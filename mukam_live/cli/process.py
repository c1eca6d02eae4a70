"""Track many files at once, writing each one's export and, if asked, its annotated video.

One bad file does not stop the rest, and a rerun skips what was finished.
"""

import argparse
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import joblib
from tqdm import tqdm

import mukam_live
from mukam_live.app.batch import Batch, distinct_files, process
from mukam_live.app.loop import warm_up
from mukam_live.cli.tracker_options import add_tracker_arguments, announce_compiling, tracker_settings
from mukam_live.errors import InputError, MukamError
from mukam_live.media.urls import is_url, without_secrets
from mukam_live.outputs.paths import make_folder

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=_file, metavar="FILES", help="videos, photos, or folders of photos")
    parser.add_argument("--output-dir", type=Path, required=True, metavar="DIR", help="made if it is missing")
    parser.add_argument("--format", choices=("csv", "jsonl"), default="csv", help="of the exports (default csv)")
    parser.add_argument("--record", action="store_true", help="write annotated videos or photos too")
    parser.add_argument("--overwrite", action="store_true", help="redo finished files, and replace whatever is there")
    parser.add_argument("--jobs", type=int, metavar="N", help="files at a time (default: one a core)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on a Dask cluster whose workers see the same files")
    add_tracker_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.jobs is not None and arguments.jobs < 1:
        raise InputError("--jobs must be at least 1")
    batch = Batch(
        arguments.output_dir.absolute(),
        mukam_live.Tracker,
        tracker_settings(arguments),
        f".{arguments.format}",
        arguments.record,
        arguments.overwrite,
    )
    with announce_compiling():  # Once, here, so that the workers load what this compiles.
        warm_up(mukam_live.Tracker(**batch.settings))
    make_folder(batch.folder)
    total = len(distinct_files(arguments.files))
    jobs = arguments.jobs or (-1 if arguments.scheduler else min(total, joblib.cpu_count()))
    states: Counter[str] = Counter()
    with _dask(arguments.scheduler) if arguments.scheduler else nullcontext():
        for outcome in tqdm(process(arguments.files, batch, jobs), total=total, unit="file", disable=None, leave=False):
            states[outcome.state] += 1
            if outcome.damaged and outcome.state == "done":  # A worker's own warning may be on another machine.
                log.warning("only part of %s could be read", outcome.file)
            if outcome.error:
                log.error("error: %s", outcome.error)
    summary = f"{states['done']} done, {states['skipped']} finished earlier, {states['failed']} failed"
    if states["failed"]:
        raise MukamError(summary)
    log.info("%s; the results are in %s", summary, arguments.output_dir)


def _file(text: str) -> Path:
    if is_url(text):
        raise argparse.ArgumentTypeError(f"{without_secrets(text)} is a URL, not a file")
    return Path(text)


@contextmanager
def _dask(address: str) -> Iterator[None]:
    try:
        from distributed import Client

        client = Client(address, timeout=10)
    except ImportError:
        raise InputError('--scheduler needs Dask: install the "dask" extra') from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {without_secrets(address)}") from error
    with client, joblib.parallel_config(backend="dask"):
        yield
