"""An evaluation as text, as JSON and in pictures."""

import json
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mukam_live.datasets import read_grey
from mukam_live.evaluation.normalisers import NORMALISERS
from mukam_live.evaluation.scores import FAILURE, Evaluation

SHEET_COLUMNS = 4
SHEET_FACES = 16


def as_text(evaluation: Evaluation) -> str:
    summary = evaluation.summary()

    def row(name: str, value: float | None, note: str = "", decimals: int = 2) -> str:
        return f"{name:<16}{'-' if value is None else f'{value:.{decimals}f}':>8}  {note}".rstrip()

    return "\n".join([
        f"{summary['faces']} labelled faces, scheme {summary['scheme']}",
        f"Errors are in % of {NORMALISERS[evaluation.normaliser]}.",
        "",
        row("found", summary["found_percent"], "% of faces"),
        row("mean error", summary["mean_error"], "of found faces"),
        row("median error", summary["median_error"]),
        row("AUC", summary["auc"], f"up to an error of {FAILURE:g}; a miss counts 0", decimals=3),
        row("failure rate", summary["failure_percent"], f"% of faces missed, or with an error over {FAILURE:g}"),
        row("RMSE", summary["rmse_pixels"], "pixels, mean of found faces"),
        *(["", "Mean error by part"] if summary["parts"] else []),
        *(row(name, error) for name, error in summary["parts"].items()),
    ])  # fmt: skip


def write_json(evaluation: Evaluation, path: Path) -> None:
    """The summary, then each face's own scores; null for a miss."""
    each = [
        {"photo": str(photo.path), "error": None, "rmse_pixels": None}
        | ({"error": error, "rmse_pixels": rmse} if np.isfinite(error) else {})
        for photo, error, rmse in zip(evaluation.dataset.photos, evaluation.errors, evaluation.rmse, strict=True)
    ]
    path.write_text(json.dumps(evaluation.summary() | {"each_face": each}, indent=2, allow_nan=False) + "\n")


def write_curve(evaluation: Evaluation, path: Path) -> None:
    """The cumulative error distribution."""
    errors = np.sort(evaluation.errors[evaluation.errors <= FAILURE])
    shares = 100 * np.arange(len(errors) + 1) / len(evaluation.errors)
    figure = Figure((7, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.step([0, *errors, FAILURE], [*shares, shares[-1]], where="post", clip_on=False)
    axes.set(xlim=(0, FAILURE), ylim=(0, 100), ylabel="% of labelled faces")
    axes.set_xlabel(f"Error, in % of {NORMALISERS[evaluation.normaliser]}")
    axes.set_title(f"{len(evaluation.errors)} faces, AUC {evaluation.summary()['auc']:.3f}")
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=120)


def write_worst(evaluation: Evaluation, path: Path) -> None:
    """The worst fits over their labels. Misses come first, but take half the sheet at most while there are fits."""
    missed = np.flatnonzero(np.isnan(evaluation.errors))
    fitted = np.argsort(-evaluation.errors)[: len(evaluation.errors) - len(missed)]
    shown = [*missed[: max(SHEET_FACES // 2, SHEET_FACES - len(fitted))], *fitted][:SHEET_FACES]
    rows = -(-len(shown) // SHEET_COLUMNS)
    figure = Figure((3 * SHEET_COLUMNS, 3.2 * rows + 0.3), layout="constrained")
    figure.suptitle("Labels in blue, fits in orange")
    for cell, face in enumerate(shown, 1):
        _draw_fit(figure.add_subplot(rows, SHEET_COLUMNS, cell), evaluation, face)
    figure.savefig(path, dpi=110)


def _draw_fit(axes: Axes, evaluation: Evaluation, face: int) -> None:
    photo, error = evaluation.dataset.photos[face], evaluation.errors[face]
    middle, reach = (photo.points.min(0) + photo.points.max(0)) / 2, 0.7 * np.ptp(photo.points, axis=0).max()
    (left, top), (right, bottom) = (np.maximum(middle + side * reach, 0).astype(int) for side in (-1, 1))
    window = read_grey(photo.path)[top : bottom + 1, left : right + 1].copy()
    axes.imshow(window, "gray", vmin=0, vmax=255)
    labels, fit = photo.points - (left, top), evaluation.points[face] - (left, top)
    axes.plot(*np.stack([labels, fit]).transpose(2, 0, 1), color="white", linewidth=0.5)
    axes.scatter(labels[:, 0], labels[:, 1], s=5, c="deepskyblue", zorder=2)
    axes.scatter(fit[:, 0], fit[:, 1], s=5, c="darkorange", zorder=3)
    name = photo.path.name[-28:].encode(errors="replace").decode()
    axes.set_title(f"{name}: {'missed' if np.isnan(error) else f'{error:.1f}'}", fontsize=9, parse_math=False)
    axes.set_axis_off()
