"""The live command's demos and network outputs."""

import argparse
import logging
from contextlib import ExitStack
from typing import Any

from mukam_live import InputError, Key, Sink, View
from mukam_live.scheme import Scheme
from mukam_live.signals import anatomy_of

log = logging.getLogger(__name__)


def add_hci_arguments(parser: argparse.ArgumentParser) -> None:
    live = parser.add_argument_group("live outputs, to this computer unless a host is given")
    live.add_argument("--osc", metavar="[HOST:]PORT", help="send OSC as FaceOSC does, whose port is 8338")
    live.add_argument("--opentrack", metavar="[HOST:]PORT", help="send the pose to opentrack, whose port is 4242")
    demos = parser.add_argument_group("demos")
    demos.add_argument("--demo", choices=("pointer", "mask", "puppet"), help="show this in place of the overlay")
    demos.add_argument("--mouse", action="store_true", help="pointer: steer and click the real mouse too")
    demos.add_argument("--clean", action="store_true", help="puppet: no text, on plain green, for OBS")


def hci_settings(arguments: argparse.Namespace, stack: ExitStack) -> dict[str, Any]:
    """The keyword arguments for `run`. Each part is imported only if it is asked for."""
    sinks: list[Sink] = []
    keys = {}
    if arguments.osc is not None:
        from mukam_live.outputs.osc import OscSender

        sinks.append(stack.enter_context(OscSender(arguments.osc)))
    if arguments.opentrack is not None:
        from mukam_live.outputs.opentrack import OpentrackSender

        sinks.append(opentrack := stack.enter_context(OpentrackSender(arguments.opentrack)))
        keys["c"] = Key("recentre opentrack", opentrack.recentre)
    return {"view": _view(arguments, stack), "sinks": sinks, "keys": keys}


def check_scheme(arguments: argparse.Namespace, scheme: Scheme) -> None:
    if (arguments.demo or arguments.opentrack) and not anatomy_of(scheme):
        raise InputError(f"--demo and --opentrack need a head pose, which the scheme {scheme.name} cannot give")


def _view(arguments: argparse.Namespace, stack: ExitStack) -> View | None:
    for option, demo in (("mouse", "pointer"), ("clean", "puppet")):
        if getattr(arguments, option) and arguments.demo != demo:
            raise InputError(f"--{option} needs --demo {demo}")
    if arguments.demo is None:
        return None
    from mukam_live.demos import Mask, Pointer, Puppet

    if arguments.demo != "pointer":
        return Puppet(arguments.clean) if arguments.demo == "puppet" else Mask()
    pointer = Pointer(arguments.mouse)
    stack.callback(lambda: log.info(pointer.score) if pointer.hit_seconds or pointer.misses else None)
    return pointer
