"""Follow faces in a camera, a video, a network stream or photos. In the window, H lists the keys."""

import argparse
import logging
import re
from contextlib import ExitStack

import cv2

import mukam_live
from mukam_live.cli.hci_options import add_hci_arguments, check_scheme, hci_settings
from mukam_live.cli.tracker_options import add_tracker_arguments, announce_compiling, tracker_settings
from mukam_live.media import Source, open_source
from mukam_live.media.camera import list_cameras

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        nargs="?",
        metavar="SOURCE",
        help="a camera's index, a video, a photo, a folder of photos, a URL, or 'sample' (default: the first camera)",
    )
    camera = parser.add_argument_group("camera")
    camera.add_argument("--camera", metavar="NAME", help="choose a camera by part of its name")
    camera.add_argument("--size", type=_size, metavar="WxH", help="ask for a picture size, such as 1280x720")
    camera.add_argument("--fps", type=float, help="ask for a frame rate")
    add_tracker_arguments(parser)
    outputs = parser.add_argument_group("outputs")
    outputs.add_argument("--no-window", action="store_true", help="show nothing; a file then runs at full speed")
    outputs.add_argument("--record", metavar="OUT", help="annotated .mp4, .mkv or .webm; for photos, a file or folder")
    outputs.add_argument("--record-raw", metavar="OUT", help="the same without the overlay")
    outputs.add_argument(
        "--export", metavar="OUT", help="results as .csv or .jsonl; - is JSON Lines on standard output"
    )
    outputs.add_argument("--overwrite", action="store_true", help="replace existing outputs")
    add_hci_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    cv2.setNumThreads(1)  # Its idle threads would spin on the cores that we leave to others.
    settings = tracker_settings(arguments)
    with announce_compiling(), ExitStack() as stack:
        extras = hci_settings(arguments, stack)
        source = stack.enter_context(_open(arguments))
        tracker = mukam_live.Tracker(**settings)
        check_scheme(arguments, tracker.scheme)
        mukam_live.run(
            source,
            tracker=tracker,
            window=not arguments.no_window,
            record=arguments.record,
            record_raw=arguments.record_raw,
            export=arguments.export,
            overwrite=arguments.overwrite,
            settings=settings,
            progress=True,
            **extras,
        )


def _open(arguments: argparse.Namespace) -> Source:
    """The sample stands in for a missing camera, but never where it could be taken for the user's own data."""
    asked = (arguments.source, arguments.camera, arguments.record, arguments.record_raw, arguments.export)
    steers = arguments.osc or arguments.opentrack or arguments.mouse
    if all(value is None for value in asked) and not steers and not list_cameras():
        log.warning("there is no camera, so this is the sample clip")
        return open_source("sample")
    return open_source(arguments.source, camera=arguments.camera, size=arguments.size, fps=arguments.fps)


def _size(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"\s*(\d+)\s*[xX×]\s*(\d+)\s*", text):
        return int(match[1]), int(match[2])
    raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 1280x720")
