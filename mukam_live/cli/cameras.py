"""List the cameras, each with the index that SOURCE takes."""

import argparse
import logging

from mukam_live.media.camera import list_cameras

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(arguments: argparse.Namespace) -> None:
    cameras = list_cameras()
    for camera in cameras:
        print(f"{camera.number}  {camera.name}")
    if not cameras:
        log.info("there is no camera on this machine")
