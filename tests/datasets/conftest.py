import cv2
import numpy as np
import pytest


@pytest.fixture
def save():
    """Writes text or bytes, or by default a 200x160 photo, making its folders."""

    def write(path, content=None):
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            content = cv2.imencode(path.suffix, np.full((160, 200), 90, np.uint8))[1].tobytes()
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
