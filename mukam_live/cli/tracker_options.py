"""The options of every command that tracks."""

import argparse
import logging
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from mukam_live.compiled import on_first_compile
from mukam_live.errors import InputError
from mukam_live.tracking.tracker import MOST_FACES

log = logging.getLogger(__name__)


def add_tracker_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("tracking")
    group.add_argument("--faces", type=int, default=1, metavar="N", help="the most faces to follow (default 1)")
    group.add_argument(
        "--smoothing", type=float, default=1.0, metavar="AMOUNT", help="0 reports each frame's own fit (default 1)"
    )
    group.add_argument("--model", type=Path, metavar="MODEL.npz", help="a model to use in place of the shipped one")
    group.add_argument("--fov", type=float, metavar="DEGREES", help="the camera's diagonal field of view, for the pose")


def tracker_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments for `Tracker`."""
    if not 1 <= arguments.faces <= MOST_FACES:
        raise InputError(f"--faces must be from 1 to {MOST_FACES}")
    model = str(arguments.model.absolute()) if arguments.model else None
    return {"model": model, "max_faces": arguments.faces, "smoothing": arguments.smoothing, "fov": arguments.fov}


def announce_compiling() -> AbstractContextManager[None]:
    return on_first_compile(lambda: log.info("compiling for this CPU; only the first run has to wait for this"))
