"""Score a model on labelled photos."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Container
from pathlib import Path

from mukam_live import tracking
from mukam_live.datasets import read_dataset, read_scheme
from mukam_live.errors import DataError, OutputError
from mukam_live.evaluation import evaluate, reports
from mukam_live.evaluation.normalisers import NORMALISERS

BYSTANDERS = 7
"""How many unlabelled faces a photo may hold before they can crowd out a labelled one."""

_PICTURES = (".png", ".jpg", ".jpeg", ".svg", ".pdf")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", type=Path, help="folders or files of photos with .pts, .asf or dlib XML")
    parser.add_argument("--model", type=Path, help="a model file (default: the shipped model)")
    parser.add_argument("--scheme", type=Path, help="a scheme file that names the face parts (default: the model's)")
    parser.add_argument(
        "--normaliser", choices=NORMALISERS, help="what errors are a share of (default: eye-corners, or else box)"
    )
    parser.add_argument("--json", type=Path, metavar="FILE.json", help="write the scores, and each face's")
    parser.add_argument("--plot", type=Path, metavar="FILE.png", help="draw the cumulative error curve")
    parser.add_argument("--worst", type=Path, metavar="FILE.png", help="draw a sheet of the worst fits")


def run(arguments: Namespace) -> None:
    model_scheme = tracking.Tracker(arguments.model).scheme
    scheme = read_scheme(arguments.scheme) if arguments.scheme else model_scheme
    if scheme.size != model_scheme.size:
        raise DataError(f"{arguments.scheme} has {scheme.size} points, but the model has {model_scheme.size}")
    dataset = read_dataset(arguments.data, scheme)
    faces_in = Counter(photo.path for photo in dataset.photos)

    taken = {path.resolve() for path in (*faces_in, arguments.model, arguments.scheme) if path}
    outputs = [
        (arguments.json, (".json",), reports.write_json),
        (arguments.plot, _PICTURES, reports.write_curve),
        (arguments.worst, _PICTURES, reports.write_worst),
    ]
    outputs = [output for output in outputs if output[0]]
    for path, suffixes, _ in outputs:
        _check_output(path, suffixes, taken)
        taken.add(path.resolve())

    tracker = tracking.Tracker(arguments.model, max_faces=max(faces_in.values()) + BYSTANDERS)
    evaluation = evaluate(tracker.locate, dataset, arguments.normaliser)
    print(reports.as_text(evaluation))
    if dataset.unlabelled:
        print(f"\nPhotos skipped for having no label: {dataset.unlabelled}")
    for path, _, write in outputs:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write(evaluation, path)
        except OSError as error:
            raise OutputError(f"cannot write {path}: {error.strerror}") from error


def _check_output(path: Path, suffixes: tuple[str, ...], taken: Container[Path]) -> None:
    if path.suffix.lower() not in suffixes:
        raise OutputError(f"{path} must end in {' or '.join(suffixes)}")
    if path.resolve() in taken:
        raise OutputError(f"{path} is also an input or another output; choose another name")
