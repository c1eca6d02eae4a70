"""Train a landmark model from labelled photos."""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from mukam_live.cli.training_options import add_training_arguments, check_training_arguments
from mukam_live.datasets import Dataset, find_photos, photo_id, read_dataset, read_grey, read_scheme
from mukam_live.errors import DataError, InputError
from mukam_live.model_file.model import Model, save_model
from mukam_live.outputs.paths import make_folder
from mukam_live.training.asm import FEATURES, train_asm
from mukam_live.training.mukam.train import MOST_BACKGROUNDS, shrunk, train_mukam
from mukam_live.training.paper import train_paper
from mukam_live.training.placement import find_labelled_faces, learn_placement

log = logging.getLogger(__name__)

FEWEST_PHOTOS = 10


def add_arguments(parser: ArgumentParser) -> None:
    add_training_arguments(parser)
    parser.add_argument("--method", choices=("mukam", "asm"), default="mukam", help="asm trains in seconds")
    parser.add_argument("--preset", choices=("live", "paper"), default="live", help="paper is MuKAM as published")
    parser.add_argument("--components", choices=FEATURES, help="how the ASM finds eyes, nose and mouth (default lbp)")
    parser.add_argument("--scheme", type=Path, metavar="FILE", help="names the contours, mirror pairs and face parts")
    parser.add_argument(
        "--backgrounds", nargs="+", type=Path, default=[], metavar="DIR", help="photos with no face, to learn from too"
    )
    parser.add_argument("--effort", type=float, default=1.0, help="scales the work, from 0.01 to 10 (default 1)")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep finished stages here, for the next run")


def run(arguments: Namespace) -> None:
    if not 0.01 <= arguments.effort <= 10:
        raise InputError("--effort must be from 0.01 to 10")
    if (arguments.backgrounds or arguments.cache) if arguments.method == "asm" else arguments.components:
        raise InputError("--components is only for --method asm, and --backgrounds and --cache for --method mukam")
    tuned = arguments.method != "mukam" or arguments.backgrounds or arguments.cache or arguments.effort != 1
    if arguments.preset == "paper" and tuned:
        raise InputError("--preset paper takes no --method asm, --backgrounds, --cache or --effort")
    check_training_arguments(arguments)
    backgrounds = find_photos(arguments.backgrounds)
    if arguments.backgrounds and not backgrounds:
        raise DataError(f"--backgrounds found no photos in {', '.join(map(str, arguments.backgrounds))}")
    if arguments.cache:
        make_folder(arguments.cache)
    dataset = _read(arguments)
    matches = find_labelled_faces(dataset.photos)
    kind, weights = _train(dataset, backgrounds, arguments)
    card = {"faces": len(dataset.photos)} | {name: getattr(arguments, name) for name in ("effort", "seed", "credit")}
    placement = learn_placement(weights.shape.mean, matches)
    save_model(arguments.output, Model(kind, weights, dataset.scheme, placement, card))
    log.info("wrote %s", arguments.output)


def _read(arguments: Namespace) -> Dataset:
    dataset = read_dataset(arguments.data, read_scheme(arguments.scheme) if arguments.scheme else None)
    if (count := len({photo_id(photo) for photo in dataset.photos})) < FEWEST_PHOTOS:
        raise DataError(f"training needs at least {FEWEST_PHOTOS} different labelled photos, and found {count}")
    faces, points = len(dataset.photos), dataset.scheme.size
    log.info("%d faces with %d points; %d photos skipped for having no label", faces, points, dataset.unlabelled)
    if dataset.scheme.mirror is None:
        log.info("training without mirror images, since no --scheme names the mirror pairs")
    return dataset


def _train(dataset: Dataset, backgrounds: list[Path], arguments: Namespace) -> tuple[str, Any]:
    if arguments.preset == "paper":
        return "paper", train_paper(dataset, arguments.seed)
    if arguments.method == "asm":
        return "asm", train_asm(dataset, arguments.seed, arguments.components or "lbp", arguments.effort)
    pictures = [shrunk(read_grey(path)) for path in backgrounds[:MOST_BACKGROUNDS]]
    return "mukam", train_mukam(dataset, pictures, arguments.effort, arguments.seed, arguments.cache)
