"""Train the face finder from labelled faces and photos with nobody in them."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mukam_live.datasets import find_photos, photo_id, read_dataset, read_grey
from mukam_live.errors import DataError, InputError, OutputError
from mukam_live.finder import Finder
from mukam_live.model_file.finder import load_finder, save_finder
from mukam_live.training.finder.check import check_finder, is_held_out, read_example
from mukam_live.training.finder.train import mean_shape, train_finder, without_profiles


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", type=Path, help="folders or files of photos labelled with iBUG's 68 points")
    parser.add_argument("--rooms", nargs="+", type=Path, required=True, help="folders of photos with nobody in them")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.npz", help="where to write the finder")
    parser.add_argument("--steps", type=int, default=32000, help="how long to train (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="for every random choice (default: %(default)s)")
    parser.add_argument("--credit", default="", help="the data's sources and terms, to keep in the file")


def run(arguments: Namespace) -> None:
    if arguments.steps < 1 or arguments.seed < 0:
        raise InputError("--steps must be 1 or more, and --seed 0 or more")
    _check_output(arguments.out)
    dataset = read_dataset(arguments.data)
    if dataset.scheme.size != 68:
        raise DataError(f"the finder learns from iBUG's 68 points, but these faces have {dataset.scheme.size}")
    mean = mean_shape(dataset.photos)
    photos, rooms = without_profiles(dataset.photos, mean), find_photos(arguments.rooms)
    if labelled := {room.resolve() for room in rooms} & {photo.path.resolve() for photo in dataset.photos}:
        raise DataError(f"--rooms must show nobody, but {min(labelled)} has a labelled face")
    train_photos = [photo for photo in photos if not is_held_out(photo_id(photo))]
    train_rooms = [read_grey(room) for room in rooms if not is_held_out(room)]
    held_rooms = [read_grey(room) for room in rooms if is_held_out(room)]
    weights = train_finder(train_photos, mean, train_rooms, arguments.steps, arguments.seed)

    examples = (read_example(photo, mean) for photo in photos if is_held_out(photo_id(photo)))
    scores = check_finder(Finder(weights), examples, held_rooms)
    settings = {name: getattr(arguments, name) for name in ("steps", "seed", "credit")}
    card = {"faces": len(train_photos), "rooms": len(train_rooms), **settings, "held_out": scores}
    save_finder(arguments.out, weights, card)
    print(f"Wrote {arguments.out}, from {len(train_photos)} faces and {len(train_rooms)} rooms. On the rest:")
    for name, score in scores.items():
        print(f"  {name}: {score}")


def _check_output(path: Path) -> None:
    if path.exists():
        load_finder(path)  # Only a finder may be replaced.
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise OutputError(f"cannot write {path}: {folder} is not a folder that you can write in")
