"""Finds faces, follows them, and tells them apart."""

import math
from collections.abc import Iterable
from numbers import Real
from pathlib import Path

import numpy as np

from mukam_live.arrays import Image, Pixels, Points
from mukam_live.errors import InputError
from mukam_live.features.crop import as_pixels
from mukam_live.finder import Detection, Finder
from mukam_live.fitter import Fit
from mukam_live.model_file.finder import load_finder
from mukam_live.model_file.model import load_model
from mukam_live.results import Face, Inspection
from mukam_live.signals import SignalReader, anatomy_of
from mukam_live.tracking.confirmation import confirm
from mukam_live.tracking.track import Track

MOST_FACES = 100
MEMORY_SECONDS = 2.0
"""How long a lost face keeps its ID."""
_NUMBERS = (float, int, Real)
_USUAL_GAP = 1 / 30
"""Stands in for the time between frames when the clock stood still or went back."""


class Tracker:
    """Follows faces through a video, or finds them in photos. Give each thread its own.

    `model` is the path of a model file; None is the shipped 68-point model. `smoothing` is the strength with which
    points are steadied; 0 reports each frame's own fit. `fov` is the camera's field of view across the diagonal, in
    degrees; without it, a pose's angles are against the line of sight.
    """

    def __init__(
        self, model: str | Path | None = None, max_faces: int = 1, smoothing: float = 1.0, fov: float | None = None
    ) -> None:
        if not isinstance(max_faces, int | np.integer) or not 1 <= max_faces <= MOST_FACES:
            raise InputError(f"max_faces must be a whole number from 1 to {MOST_FACES}, not {max_faces!r}")
        if not isinstance(smoothing, _NUMBERS) or not 0 <= smoothing <= 100:
            raise InputError(f"smoothing must be a number from 0 to 100, not {smoothing!r}")
        if fov is not None and not (isinstance(fov, _NUMBERS) and 1 <= fov <= 170):
            raise InputError(f"fov must be a number of degrees from 1 to 170, not {fov!r}")
        self._max_faces, self._smoothing, self._fov = int(max_faces), float(smoothing), fov and float(fov)
        self._model = load_model(model)
        self.scheme, self.model_hash = self._model.scheme, self._model.sha256
        self._fitter = self._model.fitter()
        self._finder, self._anatomy = Finder(load_finder()), anatomy_of(self.scheme)
        self.reset()

    def reset(self) -> None:
        """Forget every face, as at the start of a new video."""
        self._tracks: list[Track] = []
        self._lost: list[Track] = []
        self._next_id = self._search_step = 0
        self._seconds, self._frame_size = math.inf, (0, 0)

    def update(self, image: Image, seconds: float) -> list[Face]:
        """The faces in the next frame of a video, by rising ID. `image` is uint8: grey, BGR or BGRA."""
        pixels, elapsed = as_pixels(image), self._elapsed(seconds)
        resized, self._frame_size = pixels.shape[:2] != self._frame_size, pixels.shape[:2]
        held: list[Track] = []
        for track in sorted(self._tracks, key=lambda track: -track.fit.confidence):
            is_there = not resized and track.follow(self._fitter, pixels, elapsed)
            if is_there and track.place.is_apart(other.place for other in held):
                held.append(track)
            else:
                self._lost.append(track)
        just_lost, self._tracks = len(held) < len(self._tracks), held
        for track in self._lost:
            track.seconds_lost += elapsed
        self._lost = [track for track in self._lost if track.seconds_lost <= MEMORY_SECONDS]
        if len(held) < self._max_faces:
            self._search_step += 1
            full = resized or just_lost
            self._adopt(
                pixels, self._finder.search(pixels) if full else self._finder.search_part(pixels, self._search_step)
            )
        self._tracks.sort(key=lambda track: track.id)
        return [self._face(pixels, track.id, track.points, track.fit, track.signals, elapsed) for track in self._tracks]

    def locate(self, image: Image) -> list[Face]:
        """Every face in a photo, largest first. It neither uses nor changes what `update` knows."""
        pixels = as_pixels(image)
        fits = confirm(self._model, self._fitter, pixels, self._finder.search(pixels), [])
        return [self._face(pixels, number, fit.points, fit, self._reader()) for number, fit in enumerate(fits)]

    def inspect(self, image: Image, face: Face) -> Inspection:
        """What the fitter sees around a face of this image, and how long its stages take."""
        if face.scheme != self.scheme:
            raise InputError(f"the face has the scheme {face.scheme.name}, but the tracker has {self.scheme.name}")
        return self._fitter.inspect(as_pixels(image), face.points.copy())

    def _elapsed(self, seconds: float) -> float:
        if not isinstance(seconds, _NUMBERS) or not math.isfinite(seconds):
            raise InputError(f"seconds must be a finite number, not {seconds!r}")
        elapsed, self._seconds = float(seconds) - self._seconds, float(seconds)
        return min(elapsed, 1e6) if elapsed > 1e-4 else _USUAL_GAP

    def _adopt(self, pixels: Pixels, detections: Iterable[Detection]) -> None:
        """Start tracks on new faces: first those that were lost, under their old IDs, then the largest."""
        fits = confirm(self._model, self._fitter, pixels, detections, [track.place for track in self._tracks])
        found = [Track(self._model, pixels, fit, self._smoothing) for fit in fits]
        pairs = [
            (old.sighting.unlikeness(new.sighting, old.seconds_lost), old, new) for old in self._lost for new in found
        ]
        for unlikeness, old, new in sorted(pairs, key=lambda pair: pair[0]):
            if unlikeness < 1 and old in self._lost and new in found and len(self._tracks) < self._max_faces:
                new.id, new.signals = old.id, old.signals
                if new.signals:
                    new.signals.interrupt()
                self._lost.remove(old)
                found.remove(new)
                self._tracks.append(new)
        for new in found[: self._max_faces - len(self._tracks)]:
            new.id, new.signals, self._next_id = self._next_id, self._reader(), self._next_id + 1
            self._tracks.append(new)

    def _reader(self) -> SignalReader | None:
        return SignalReader(self._anatomy, self._fov) if self._anatomy else None

    def _face(
        self, pixels: Pixels, face_id: int, points: Points, fit: Fit, reader: SignalReader | None, elapsed: float = 0.0
    ) -> Face:
        signals = reader.read(pixels, points, fit, self._seconds, elapsed) if reader else (None, None, None)
        return Face(face_id, points, fit.confidence, fit.point_confidence, self.scheme, *signals)
