"""The errors that name a cause the user can fix."""


class MukamError(Exception):
    """The root of every error that the library raises on purpose."""


class InputError(MukamError, ValueError):
    """A wrong array or argument."""


class ModelError(MukamError):
    """A missing, damaged or newer model file."""


class DataError(MukamError):
    """Unusable photos, labels or landmark scheme."""


class SourceError(MukamError):
    """A camera, stream or file that cannot be read."""


class OutputError(MukamError):
    """A recording, export or model that cannot be written."""
