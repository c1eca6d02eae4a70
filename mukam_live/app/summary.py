"""What a run did."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mukam_live.media import Frame
from mukam_live.results import Face


@dataclass
class Summary:
    frames: int = 0
    frames_with_faces: int = 0
    skipped: int = 0
    """Source frames that were never tracked: a live source's that came too fast, or unreadable photos."""
    dropped: int = 0
    """Tracked frames that a recording lacks."""
    seconds: float = 0.0
    tracking_seconds: float = 0.0
    written: list[Path] = field(default_factory=list)

    def count(self, frame: Frame, faces: Sequence[Face], tracking_seconds: float) -> None:
        self.frames += 1
        self.frames_with_faces += bool(faces)
        self.skipped = frame.number - self.frames
        self.tracking_seconds += tracking_seconds

    def __str__(self) -> str:
        if not self.frames:
            return "no frames"
        parts = [
            f"{self.frames} frame{'s' * (self.frames > 1)} in {self.seconds:.1f} s",
            f"a face in {self.frames_with_faces}",
            f"tracking {1000 * self.tracking_seconds / self.frames:.2f} ms a frame",
            self.skipped and f"{self.skipped} skipped",
            self.dropped and f"{self.dropped} dropped from the recording",
            self.written and f"wrote {' and '.join(map(str, self.written))}",
        ]
        return ", ".join(str(part) for part in parts if part)
