"""Scheme files."""

import json
from pathlib import Path

from mukam_live.datasets.files import read_text
from mukam_live.errors import DataError
from mukam_live.scheme import Scheme


def read_scheme(path: Path) -> Scheme:
    """A JSON file laid out as `Scheme.to_dict` gives it."""
    text = read_text(Path(path))
    try:
        return Scheme.from_dict(json.loads(text, parse_float=_number))
    except json.JSONDecodeError as error:
        raise DataError(f"{path}, line {error.lineno}: bad JSON: {error.msg}") from error
    except (DataError, ValueError, RecursionError) as error:
        raise DataError(f"{path}: {error}") from error


def _number(text: str) -> float:
    """Some programs write every number with a point."""
    return int(value) if (value := float(text)).is_integer() else value
