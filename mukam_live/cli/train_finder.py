"""Train the face finder from faces labelled with iBUG's 68 points, and photos with nobody in them."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mukam_live.cli.training_options import add_training_arguments, check_training_arguments
from mukam_live.datasets import find_photos, photo_id, read_dataset, read_grey
from mukam_live.errors import DataError, InputError
from mukam_live.finder import Finder
from mukam_live.model_file.finder import save_finder
from mukam_live.training.finder.check import check_finder, is_held_out, read_example
from mukam_live.training.finder.train import mean_shape, train_finder, without_profiles


def add_arguments(parser: ArgumentParser) -> None:
    add_training_arguments(parser)
    parser.add_argument("--rooms", nargs="+", type=Path, required=True, help="folders of photos with nobody in them")
    parser.add_argument("--steps", type=int, default=32000, help="how long to train (default %(default)s)")


def run(arguments: Namespace) -> None:
    if arguments.steps < 1:
        raise InputError("--steps must be 1 or more")
    check_training_arguments(arguments)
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
    save_finder(arguments.output, weights, card)
    print(f"Wrote {arguments.output}, from {len(train_photos)} faces and {len(train_rooms)} rooms. On the rest:")
    for name, score in scores.items():
        print(f"  {name}: {score}")
