"""The inspection view: a close-up of what the fitter saw."""

import cv2
import numpy as np

from mukam_live.arrays import Array, Image
from mukam_live.overlay.canvas import WHITE, Canvas
from mukam_live.overlay.status import panel
from mukam_live.results import Face, Inspection

_WIDTH, _HEIGHT = 960, 720
_ROI_COLOUR = (150, 150, 150)
_CANDIDATE_COLOUR = (170, 255, 80)


def draw_inspection(image: Image, face: Face, inspection: Inspection, mirrored: bool) -> Image:
    """Each ROI with its response map in it, candidates sized by their likelihood, the fit, and the stages' times."""
    low, high = inspection.rois.min(axis=(0, 1)), inspection.rois.max(axis=(0, 1))
    zoom = 0.85 * _HEIGHT / max(*(high - low), 1)
    shift = np.array([_WIDTH, _HEIGHT]) / 2 - zoom * (low + high) / 2
    close_up: Array = cv2.warpAffine(image, np.column_stack([zoom * np.eye(2), shift]), (_WIDTH, _HEIGHT))
    close_up >>= 1
    rois = inspection.rois * zoom + shift
    for corners, response in zip(rois, inspection.responses, strict=True):
        _paint_response(close_up, corners, response)

    canvas = Canvas(close_up, mirrored)
    canvas.lines(rois, _ROI_COLOUR, closed=True)
    for candidate, likelihood in zip(inspection.candidates.reshape(-1, 2), inspection.likelihoods.flat, strict=True):
        if likelihood > 0:
            canvas.dots(candidate * zoom + shift, _CANDIDATE_COLOUR, 1 + 4 * likelihood)
    canvas.dots(face.points * zoom + shift, WHITE, 1.5)
    times = [(stage, f"{seconds * 1e6:.0f} us") for stage, seconds in inspection.stage_seconds.items()]
    panel(canvas.image, [*times, ("confidence", f"{face.confidence:.2f}")], 1, 1)
    legend = [("box", "ROI"), ("heat", "response map"), ("green", "candidate, by likelihood"), ("white", "fit")]
    panel(canvas.image, legend, 0, 1)
    return canvas.image


def _paint_response(image: Array, corners: Array, response: Array) -> None:
    left, top = np.maximum(corners.min(axis=0), 0).astype(int)
    region = image[top : int(corners[:, 1].max()) + 1, left : int(corners[:, 0].max()) + 1]
    if not region.size:
        return
    rows, columns = response.shape
    edges = np.array([[0, 0], [columns, 0], [columns, rows]], np.float32) - 0.5
    to_region = cv2.getAffineTransform(edges, (corners[:3] - (left, top)).astype(np.float32))
    level = (response - response.min()) / max(np.ptp(response), 1e-9)
    heat = cv2.warpAffine((255 * level**2).astype(np.uint8), to_region, region.shape[1::-1])
    np.maximum(region, cv2.applyColorMap(heat, cv2.COLORMAP_INFERNO), out=region)
