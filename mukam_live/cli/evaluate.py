"""Score a model on labelled photos."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mukam_live import tracking
from mukam_live.datasets import read_dataset, read_scheme
from mukam_live.errors import DataError
from mukam_live.evaluation import evaluate, reports
from mukam_live.evaluation.normalisers import NORMALISERS
from mukam_live.outputs.paths import check_outputs, check_suffix, writing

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
    parser.add_argument("--overwrite", action="store_true", help="replace outputs that exist")


def run(arguments: Namespace) -> None:
    tracker = tracking.Tracker(arguments.model)
    scheme = read_scheme(arguments.scheme) if arguments.scheme else tracker.scheme
    if scheme.size != tracker.scheme.size:
        raise DataError(f"{arguments.scheme} has {scheme.size} points, but the model has {tracker.scheme.size}")
    dataset = read_dataset(arguments.data, scheme)

    outputs = [
        (arguments.json, (".json",), reports.write_json),
        (arguments.plot, _PICTURES, reports.write_curve),
        (arguments.worst, _PICTURES, reports.write_worst),
    ]
    outputs = [output for output in outputs if output[0]]
    for path, suffixes, _ in outputs:
        check_suffix(path, suffixes)
    sources = [photo.path for photo in dataset.photos] + ([arguments.scheme] if arguments.scheme else [])
    check_outputs([output[0] for output in outputs], sources, arguments.overwrite)

    evaluation = evaluate(tracker.locate, dataset, arguments.normaliser)
    print(reports.as_text(evaluation))
    if dataset.unlabelled:
        print(f"\nPhotos skipped for having no label: {dataset.unlabelled}")
    for path, _, write in outputs:
        with writing(path):
            write(evaluation, path)
