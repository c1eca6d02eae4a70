"""The `mukam-live` command. Each subcommand is a module with `add_arguments(parser)` and `run(arguments)`."""

import argparse
import logging
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from tqdm import tqdm

from mukam_live.errors import MukamError
from mukam_live.media.urls import without_secrets

log = logging.getLogger("mukam_live")

SUBCOMMANDS = {
    "cameras": "list the cameras",
    "process": "track many files at once",
    "bench": "time the tracker on this machine",
    "train": "train a landmark model",
    "train-finder": "train the face finder",
    "evaluate": "score a model on labelled photos",
}
_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    name = words.pop(0) if words and words[0] in SUBCOMMANDS else ""
    handler, level = _Messages(), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        command = import_module(f"{__name__}.{name.replace('-', '_') or 'live'}")
        others = "".join(f"\n  {other:14}{purpose}" for other, purpose in SUBCOMMANDS.items())
        parser = _Parser(
            prog=f"mukam-live {name}".strip(),
            description=command.__doc__,
            epilog=None if name else f"other commands, each with its own --help:{others}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        command.add_arguments(parser)
        command.run(parser.parse_args(words))
    except MukamError as error:
        if not isinstance(error.__cause__, BrokenPipeError):  # A reader such as `head` has had enough.
            log.error("error: %s", error)
            return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
    return 0


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"mukam-live: error: {without_secrets(message)} (see {self.prog} --help)\n")


class _Messages(logging.Handler):
    """To standard error, above any progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        tqdm.write(f"mukam-live: {record.getMessage()}", file=sys.stderr)
