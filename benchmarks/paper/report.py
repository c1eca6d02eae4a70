"""Markdown tables on standard output, and small plots."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from mukam_live.arrays import Array

SIZE, DPI = (4.6, 3.2), 90
ERROR_LABEL = "Mean error, % of pupil distance"
YAW_EDGES = (0, 5, 15, 25, 35, 45)
PUBLISHED_BY_YAW = (5, 5, 6.1, 10)


def table(title: str, columns: Sequence[str], rows: Mapping[str, Iterable[str]]) -> None:
    lines = [["", *columns], ["---"] * (len(columns) + 1), *([name, *cells] for name, cells in rows.items())]
    print(f"\n## {title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def error_table(title: str, errors: Mapping[str, Array]) -> None:
    """Errors are NaN for missed faces."""

    def row(values: Array) -> list[str]:
        found = values[np.isfinite(values)]
        shares = [f"{100 * np.mean(found < limit):.1f}%" for limit in (5, 7.5, 10)]
        return [f"{len(found)} of {len(values)}", f"{found.mean():.2f}", f"{np.median(found):.2f}", *shares]

    columns = "Found", "Mean", "Median", "Under 5", "Under 7.5", "Under 10"
    table(title, columns, {name: row(values) for name, values in errors.items() if np.isfinite(values).any()})


def curves(
    path: Path, title: str, errors: Mapping[str, Array], published: Sequence[tuple[str, float, float]] = ()
) -> None:
    """Cumulative errors of the found faces, and their table. `published` are the paper's (name, error, share)."""
    error_table(title, errors)
    figure, limits = Figure(SIZE, layout="constrained"), np.linspace(0, 15, 301)
    axes = figure.subplots()
    for name, values in errors.items():
        axes.plot(limits, 100 * (values[np.isfinite(values), None] < limits).mean(0), label=name)
    for (name, limit, share), marker in zip(published, "x+", strict=False):
        axes.plot(limit, share, f"k{marker}", label=f"paper: {name}")
    axes.set(xlim=(0, 15), ylim=(0, 100), xlabel=ERROR_LABEL, ylabel="% of faces", title=title)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right", fontsize=8)
    figure.savefig(path, dpi=DPI)


def maps(path: Path, panels: Mapping[str, Array]) -> None:
    """The first panel is a picture. A cross marks each other's maximum."""
    figure = Figure((9.2, 1.8), layout="constrained")
    for number, (axes, (title, values)) in enumerate(zip(figure.subplots(1, len(panels)), panels.items(), strict=True)):
        axes.imshow(values, "inferno" if number else "gray")
        if number:
            axes.plot(*np.unravel_index(values.argmax(), values.shape)[::-1], "c+")
        axes.set_title(title, fontsize=9)
        axes.set_axis_off()
    figure.savefig(path, dpi=DPI)


def yaw_bars(path: Path, title: str, yaws: Array, errors: Array) -> None:
    """Mean error of the found faces in each range of yaw, and their table."""
    bins = {f"{low} to {high}°": errors[(yaws >= low) & (yaws < high)] for low, high in pairwise(YAW_EDGES)}
    error_table(title, bins)
    figure = Figure(SIZE, layout="constrained")
    axes = figure.subplots()
    axes.bar(list(bins), [np.nanmean(values) for values in bins.values()])
    edges = np.arange(len(PUBLISHED_BY_YAW) + 1) - 0.5
    axes.stairs(PUBLISHED_BY_YAW, edges, baseline=None, color="k", linestyle=":", label="paper: at most")
    axes.set(xlabel="Yaw", ylabel=ERROR_LABEL, title=title)
    axes.tick_params("x", labelsize=8)
    axes.legend(loc="upper left", fontsize=8)
    figure.savefig(path, dpi=DPI)
