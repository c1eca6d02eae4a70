"""Repeat the experiments of the MuKAM paper: python -m benchmarks.paper DATA WORK

Tables go to standard output. WORK gets the plots, the 24-point model and the slow results; a second run reuses those.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from joblib import Memory

from benchmarks.paper import report, robustness, stages
from benchmarks.paper.protocol import look_at, train_model, with_24_points
from mukam_live.datasets import Dataset, read_dataset
from mukam_live.media.sample import sample_image
from mukam_live.model_file.model import load_model
from mukam_live.tracking import Tracker


def on_stages(path: Path, training: Dataset, lfpw: Dataset, memory: Memory) -> None:
    model, work = load_model(path), path.parent
    weights, seen = model.weights, look_at(model, lfpw)
    errors = memory.cache(stages.compare_machines, ignore=["weights", "training", "seen"])(weights, training, seen)
    features = {f"{feature}, {kernel}": errors[feature, kernel] for feature, kernel in stages.PAIRINGS.items()}
    report.curves(work / "features.png", "Features (Fig. 4)", features, [("SIFT and Gabor", 7.5, 65)])
    kernels = {kernel: values for (feature, kernel), values in errors.items() if feature == "SIFT"}
    report.curves(work / "kernels.png", "Kernels on SIFT (Fig. 5)", kernels, [("exponential-χ²", 10, 89)])

    portrait = sample_image(0)
    start = Tracker(path).locate(portrait)[0].points
    report.maps(work / "decision-maps.png", dict(stages.decision_maps(weights, portrait, start)))
    for stage, betas in (("S2", np.array([one.betas for one in weights.s2.machines])), ("S1", weights.s1.betas)):
        rows = {part: [f"{beta:.2f}" for beta in means] for part, means in stages.betas_by_part(betas).items()}
        report.table(f"{stage}'s betas (Table 2)", ["β1", "β2", "β3", "β4"], rows)

    published = [("full fit", 10, 97), ("S2's maxima", 10, 89)]
    report.curves(work / "fit.png", "The fit (Fig. 7)", stages.errors_by_step(weights, seen), published)
    kept = {f"{count or 'all'} kept": stages.errors_keeping(count, weights, seen) for count in (1, 2, 3, 5, None)}
    report.curves(work / "candidates.png", "Candidates (Fig. 8)", kept)
    print(f"\nS1 gives {np.mean([one.candidates.counts for one in seen.sightings]):.1f} candidates for each landmark.")


def on_robustness(path: Path, data: Path, common: Dataset, memory: Memory) -> None:
    expressions = memory.cache(robustness.errors_by_expression)(path, data / "imm")
    rows = {
        f"{name}, {np.isfinite(parts['mouth']).sum()} found": [
            f"{np.nanmean(errors):.1f} ({np.nanstd(errors):.1f})" for errors in parts.values()
        ]
        for name, parts in expressions.items()
    }
    report.table("Expressions (Table 3)", list(robustness.IMM_PARTS), rows)
    yaws, errors = memory.cache(robustness.errors_by_yaw, ignore=["dataset"])(path, common)
    report.yaw_bars(path.with_name("yaw.png"), "Yaw (Fig. 9)", yaws, errors)
    me17 = memory.cache(robustness.bioid_errors)(path, data / "test/stills/bioid")
    report.curves(path.with_name("bioid.png"), "BioID (Fig. 11)", {"me17": me17})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="holds train/300w, test/stills and imm")
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    training = with_24_points(read_dataset([arguments.data / "train/300w"]))
    common = read_dataset([arguments.data / "test/stills/300w-common"])
    lfpw = with_24_points(read_dataset([photo.path for photo in common.photos if photo.path.name.startswith("lfpw")]))

    path = arguments.work / "paper24.npz"
    if not path.exists():
        began = time.process_time()
        train_model(training, path)
        print(f"Trained {path.stat().st_size / 1e6:.0f} MB in {time.process_time() - began:.0f} s of processor time.")
    errors, seconds = robustness.timed_errors(path, lfpw)
    report.error_table("LFPW, through Tracker.locate", {"paper preset": errors})
    print(f"\nSeconds a photo: mean {seconds.mean():.3f}, median {np.median(seconds):.3f}, most {seconds.max():.3f}")

    memory = Memory(arguments.work / load_model(path).sha256[:12], verbose=0)
    on_stages(path, training, lfpw, memory)
    on_robustness(path, arguments.data, common, memory)


if __name__ == "__main__":
    main()
