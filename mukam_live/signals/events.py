"""Small state machines that turn signals into events. They count seconds, never frames."""

import math

from mukam_live.results import EventKind

LONG_BLINK_SECONDS = 0.7
_WINK_SECONDS, _WINK_APART = 0.15, 0.45
_SHUT, _OPEN = 0.28, 0.17
"""How much more shut than lately an eye must be to count as shut, and as open again: logs of its opening."""
_SWING_SECONDS = 0.65
"""The longest time from one swing of a nod or shake to the next."""


class Eyes:
    """Compares each eye with its last second, so that a lowered gaze or a squint becomes the new open."""

    def __init__(self) -> None:
        self._noise = 0.0
        self.forget()

    def forget(self) -> None:
        """An eye is hidden or the face was lost: what the eyes were doing comes to nothing."""
        self._usual: tuple[float, float] | None = None
        self._shut_for = 0.0

    def update(self, shut: tuple[float, float], openness: float, may_wink: bool, elapsed: float) -> EventKind | None:
        """`shut` is from `calibrate`, and `openness` is the mean of the calibrated eyes."""
        usual_left, usual_right = self._usual or shut
        left, right = shut[0] - usual_left, shut[1] - usual_right
        both, apart = (left + right) / 2, abs(left - right)
        is_one = may_wink and apart > _WINK_APART and -_OPEN < both - apart / 2 < _OPEN
        if is_one or both > (_OPEN if self._shut_for else _SHUT + 2 * self._noise):
            if not self._shut_for:
                self._deepest = self._lightest = self._one_shut_for = 0.0
                self._told: EventKind | None = None
            self._shut_for += elapsed
            self._one_shut_for = self._one_shut_for + elapsed if is_one else 0.0
            kind = self._while_shut(left, right, is_one, openness)
            self._told = kind or self._told
            return kind
        self._noise += (
            ((-both if both < 0 else 0.0) - self._noise) * elapsed / 2
        )  # Only noise opens an open eye further.
        share = elapsed / (elapsed + (0.12 if both < 0 else 0.8))
        self._usual = usual_left + share * left, usual_right + share * right
        was_shut, self._shut_for = self._shut_for, 0.0
        return "blink" if was_shut and self._deepest else None

    def _while_shut(self, left: float, right: float, is_one: bool, openness: float) -> EventKind | None:
        """`_deepest` is that of a blink which is still to be told, or else 0."""
        both, winked = (left + right) / 2, self._told in ("wink_left", "wink_right")
        # One eye often lags the other out of a blink, so a wink must then last longer.
        if self._one_shut_for >= _WINK_SECONDS * (3 if self._deepest or self._told else 1) and not winked:
            self._deepest = 0.0
            return "wink_left" if left > right else "wink_right"
        if both < self._deepest / 2:
            self._deepest, self._lightest = 0.0, both
            return "blink"
        self._lightest = min(self._lightest, both)
        if both > self._lightest + _SHUT and not (is_one or winked):
            self._deepest = max(self._deepest, both)
        if self._shut_for >= LONG_BLINK_SECONDS:
            if self._deepest and not self._told and openness < 0.3:
                return "long_blink"
            if openness > 0.9 or (openness >= 0.3 and not (winked or is_one or self._told == "long_blink")):
                self.forget()
        return None


class Switch:
    """Fires when a value has stayed high for a moment, and may fire again once it has been low."""

    def __init__(self, rise: EventKind, fall: EventKind | None, seconds: float) -> None:
        self._kinds, self._seconds = (rise, fall), seconds
        self._on, self._crossed_for = False, 0.0

    def update(self, value: float, elapsed: float) -> EventKind | None:
        crossed = value < 0.25 if self._on else value > 0.55
        self._crossed_for = self._crossed_for + elapsed if crossed else 0.0
        if self._crossed_for < self._seconds:
            return None
        kind, self._on, self._crossed_for = self._kinds[self._on], not self._on, 0.0
        return kind


class Swings:
    """Counts an angle's quick swings to and fro. However long they go on, they fire once."""

    def __init__(self, kind: EventKind, swings: int, degrees: float) -> None:
        self._kind, self._needed, self._degrees = kind, swings, degrees
        self.forget()

    def forget(self) -> None:
        self._high, self._low = -math.inf, math.inf
        self._direction = self._count = 0
        self._waited = self.reach = 0.0

    def update(self, angle: float, other_reach: float, elapsed: float) -> EventKind | None:
        """`other_reach` is the other axis's `reach`: how far it has lately swung."""
        leak = self._degrees * elapsed  # A slow drift never adds up to a swing.
        high = self._high = angle if angle > self._high - leak else self._high - leak
        low = self._low = angle if angle < self._low + leak else self._low + leak
        self._waited += elapsed
        if self._count and self._waited > _SWING_SECONDS:
            self._direction = self._count = 0
            high = low = self._high = self._low = angle
        self.reach = high - low
        if self.reach <= self._degrees:
            return None
        least = max(self._degrees, 0.5 * self.reach)
        if self._direction >= 0 and high - angle > least:
            self._direction, self._low = -1, angle
        elif self._direction <= 0 and angle - low > least:
            self._direction, self._high = 1, angle
        else:
            return None
        self._count, self._waited = self._count + 1, 0.0
        return self._kind if self._count == self._needed and high - low > other_reach else None
