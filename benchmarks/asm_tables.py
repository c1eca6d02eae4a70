"""Tables I and II of the component ASM paper, on the IMM faces.

    python -m benchmarks.asm_tables [--data DIR] [--models DIR]

It trains on 40 photos (odd-numbered people, types 1 and 2) and tests on 80 (even-numbered people, types 1, 2, 5, 6).
Models are kept in the folder given with --models, and any that are already there are not trained again.
"""

import argparse
import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from mukam_live import Tracker, cli
from mukam_live.asm import components
from mukam_live.asm.fitter import COLD_TAPS
from mukam_live.asm.pyramid import MIDDLE, empty_pyramid, fill_pyramid
from mukam_live.datasets import read_dataset, read_grey
from mukam_live.evaluation import evaluate, rmse
from mukam_live.evaluation.normalisers import lengths
from mukam_live.features.crop import as_pixels
from mukam_live.finder import Finder
from mukam_live.model_file.archive import shipped
from mukam_live.model_file.finder import load_finder
from mukam_live.model_file.model import SHIPPED, load_model, save_model
from mukam_live.shape.similarity import align, invert, transform
from mukam_live.training.asm.components import example_windows
from mukam_live.training.asm.train import make_samples, rough_views

MISS_RMSE = 45.0
WRONG = 0.25
"""A detection further off than this many eye distances is an error."""
MOVE = 0.12
"""In face widths: a poor box, to show what the components are for."""
EYES = ("right_eye", "left_eye")
COLUMNS = {"Eyes": EYES, "Nose": ("nose",), "Mouth": ("mouth",)}


class HaarDetector:
    """The paper's baseline: AdaBoost over stumps on Haar-like features. It learns from the same windows as the SVMs."""

    PATTERNS = ([[1, -1]], [[1], [-1]], [[1, -2, 1]], [[1], [-2], [1]], [[1, -1], [-1, 1]])

    def __init__(self, name, members, views, rng):
        self.size = tuple(components.CELLS * side for side in components.CELL_SIZES[name])
        self.masks = np.array([self._random_mask(rng).ravel() for _ in range(2000)]).T
        examples = [(view.pyramid[0], *example_windows(view, members, rng)) for view in views]
        features = np.concatenate([self._features(view, centres) for view, centres, _ in examples])
        labels = np.concatenate([labels for _, _, labels in examples])
        self.boost = AdaBoostClassifier(DecisionTreeClassifier(max_depth=1, max_features=60), n_estimators=150)
        self.boost.set_params(random_state=0).fit(features, labels, np.where(labels, (~labels).sum(), labels.sum()))

    def _random_mask(self, rng):
        pattern, mask = np.array(self.PATTERNS[rng.integers(len(self.PATTERNS))]), np.zeros(self.size[::-1], np.float32)
        block = np.kron(pattern, np.ones(rng.integers(1, np.array(mask.shape) // pattern.shape + 1)))
        top, left = rng.integers(np.subtract(mask.shape, block.shape) + 1)
        mask[top : top + block.shape[0], left : left + block.shape[1]] = block
        return mask

    def _features(self, view, centres):
        windows = np.array([cv2.getRectSubPix(view, self.size, tuple(centre + MIDDLE)).ravel() for centre in centres])
        return windows @ self.masks / (windows.std(1, keepdims=True) + 1)

    def detect(self, view, centre):
        centres = centre + components.SEARCH_GRID
        return components.peak(centres, self.boost.decision_function(self._features(view, centres)))


def table_one(train, test, models):
    mean, parts, rng = models["LBP"].weights.shape.mean, train.scheme.parts, np.random.default_rng(0)
    views = rough_views(make_samples(train, mean, 500, rng), mean, rng)
    haar = {name: HaarDetector(name, parts[name], views, rng) for name in components.CELL_SIZES}
    gaps = {feature: {name: [] for name in haar} for feature in ("Haar-like", *models)}
    finder, pyramid = Finder(load_finder()), empty_pyramid()
    for photo in test.photos:
        pixels = as_pixels(read_grey(photo.path))
        starts = [models["LBP"].start(face) for face in finder.search(pixels)[:1]]
        found = dict.fromkeys(gaps, (None,) * len(haar))
        for start in starts:
            turn, shift = align(mean, start)
            fill_pyramid(pixels, turn, shift, COLD_TAPS, pyramid)
            truth = transform(photo.points, *invert(turn, shift))
            found = {
                key: components.detect(model.weights.components, pyramid[0], mean) for key, model in models.items()
            }
            found["Haar-like"] = [haar[name].detect(pyramid[0], mean[list(parts[name])].mean(0)) for name in haar]
        for feature, centres in found.items():
            for name, centre in zip(haar, centres, strict=True):
                gap = np.nan if centre is None else np.linalg.norm(centre - truth[list(parts[name])].mean(0))
                gaps[feature][name].append(gap / lengths(truth[None], test.scheme, "pupils")[0] if starts else gap)
    print("\nTable I: % errors / % misses (median distance of detections, in % of the eye distance)\n")
    print("| Feature |", " | ".join(COLUMNS), "|\n|---|---|---|---|")
    for feature, by_name in gaps.items():
        cells = [np.concatenate([by_name[name] for name in names]) for names in COLUMNS.values()]
        texts = [
            f"{np.mean(c > WRONG) * 100:.1f} / {np.isnan(c).mean() * 100:.1f} ({np.nanmedian(c) * 100:.1f})"
            for c in cells
        ]
        print(f"| {feature} |", " | ".join(texts), "|")


def with_components(model, names):
    kept = tuple(detector for detector in model.weights.components.detectors if detector.name in names)
    return replace(model, weights=model.weights._replace(components=model.weights.components._replace(detectors=kept)))


def table_two(train, test, models, folder):
    lbp, surf = models["LBP"], models["SURF 128"]
    rows = {
        "Face box alone": with_components(lbp, ()),
        "Eyes + LBP": with_components(lbp, EYES),
        "Eyes + nose + LBP": with_components(lbp, (*EYES, "nose")),
        "Eyes + SURF": with_components(surf, EYES),
        "Eyes + nose + SURF": with_components(surf, (*EYES, "nose")),
        "Eyes + mouth + SURF": with_components(surf, (*EYES, "mouth")),
        "Eyes + nose + mouth + LBP (default)": lbp,
        "MuKAM": load_model(folder / "mukam.npz"),
    }
    photos, finder = [(as_pixels(read_grey(photo.path)), photo.points) for photo in test.photos], Finder(load_finder())
    boxes = [(pixels, truth, box) for pixels, truth in photos for box in finder.search(pixels)[:1]]
    moves = MOVE * np.exp(2j * np.pi * np.random.default_rng(0).random(len(boxes)))

    def fit_all(model, starts):
        """The mean number of iterations, and the mean RMSE."""
        fitter, scores = model.fitter(), []
        for pixels, truth, start in starts:
            error = rmse(fitter.fit(pixels, start).points, truth)
            scores.append((getattr(fitter, "iterations", np.nan), error))
        return np.mean(scores, 0)

    print(
        f"\nTable II\n\n| Method | Iterations | RMSE | Misses | RMSE, box moved by {MOVE:.0%} |\n|---|---|---|---|---|"
    )
    usual_place = np.mean([photo.points for photo in train.photos], 0)
    iterations, error = fit_all(rows["Face box alone"], [(*photo, usual_place) for photo in photos])
    print(f"| Plain ASM | {iterations:.1f} | {error:.2f} | | |")
    for name, model in rows.items():
        save_model(folder / "row.npz", model)
        errors = evaluate(Tracker(folder / "row.npz").locate, test).rmse
        iterations, _ = fit_all(model, [(pixels, truth, model.start(box)) for pixels, truth, box in boxes])
        moved = [
            (pixels, truth, model.start(box._replace(centre=box.centre + move * box.turn)))
            for (pixels, truth, box), move in zip(boxes, moves, strict=True)
        ]
        error, misses = np.nan_to_num(errors, nan=MISS_RMSE).mean(), np.isnan(errors).sum()
        searches = "" if np.isnan(iterations) else f"{iterations:.1f}"
        print(f"| {name} | {searches} | {error:.2f} | {misses} | {fit_all(model, moved)[1]:.2f} |")


def frame_times(test, paths):
    """The trackers take turns on each frame, so that they meet the same load."""
    trackers, spent = [Tracker(path) for path in paths], []
    for photo in test.photos[::4]:
        image = cv2.imread(str(photo.path))
        for tracker in trackers:
            tracker.reset()
        for frame in range(30):
            moved, times = np.roll(image, frame, 1), []
            for tracker in trackers[:: 1 if frame % 2 else -1]:
                began = time.perf_counter()
                times.append(time.perf_counter() - began if tracker.update(moved, frame / 30) else np.nan)
            spent.append(times[:: 1 if frame % 2 else -1])
    print("\nMedian time of a tracked 640x480 frame\n")
    for path, seconds in zip(paths, np.nanmedian(spent, 0), strict=True):
        print(f"{path.name}: {seconds * 1e3:.3f} ms")


def train_model(files, path, *options):
    if not path.exists():
        began, spent = time.perf_counter(), time.process_time()
        if cli.main(["train", *map(str, files), "--output", str(path), *options]):
            raise SystemExit(1)
        print(
            f"Trained {path.name} in {time.perf_counter() - began:.0f} s ({time.process_time() - spent:.0f} s of CPU)"
        )
    return load_model(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("MUKAM_DATA"), help="default: $MUKAM_DATA")
    parser.add_argument("--models", type=Path, help="default: a temporary folder")
    arguments = parser.parse_args()
    if arguments.data is None or not (arguments.data / "imm").is_dir():
        parser.error("give --data, or set MUKAM_DATA, to the folder that holds imm/")
    files = sorted((arguments.data / "imm").glob("?[13579]-[12]?.asf"))
    train, test = read_dataset(files), read_dataset(sorted((arguments.data / "imm").glob("?[02468]-[1256]?.asf")))
    print(f"{len(train.photos)} photos to train, {len(test.photos)} to test")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.models or Path(scratch)
        models = {
            name: train_model(files, folder / f"{feature}.npz", "--method", "asm", "--components", feature)
            for name, feature in (("LBP", "lbp"), ("SURF 64", "surf64"), ("SURF 128", "surf128"))
        }
        train_model(files, folder / "mukam.npz")
        table_one(train, test, models)
        table_two(train, test, models, folder)
        frame_times(test, [folder / "lbp.npz", shipped(SHIPPED)])


if __name__ == "__main__":
    main()
