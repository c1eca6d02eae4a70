"""The options of every command that trains."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mukam_live.errors import InputError
from mukam_live.outputs.paths import check_outputs, check_suffix


def add_training_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", type=Path, help="folders or files of photos with .pts, .asf or dlib XML")
    parser.add_argument("--output", type=Path, required=True, metavar="MODEL.npz", help="where to write the model")
    parser.add_argument("--overwrite", action="store_true", help="replace the output if it exists")
    parser.add_argument("--seed", type=int, default=0, help="for every random choice (default 0)")
    parser.add_argument("--credit", default="", help="the data's sources and terms, to keep in the model file")


def check_training_arguments(arguments: Namespace) -> None:
    if arguments.seed < 0:
        raise InputError("--seed must be 0 or more")
    check_suffix(arguments.output, (".npz",))
    check_outputs([arguments.output], [], arguments.overwrite)
