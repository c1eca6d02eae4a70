import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real photos and clips, which is not part of the project."""
    if not os.environ.get("MUKAM_DATA"):
        pytest.skip("MUKAM_DATA is not set")
    return Path(os.environ["MUKAM_DATA"])
