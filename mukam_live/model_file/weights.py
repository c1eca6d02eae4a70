"""Nested NamedTuples of weights to and from named leaves, checked against their type hints.

Kernels check no bounds, so everything that they assume is checked here:

- `Annotated[NDArray[np.int8], "n 16"]` fixes an array's dtype and dimensions. A named dimension must agree among the
  fields of one NamedTuple.
- A NamedTuple's own `check()`, if it has one, raises ValueError for anything else.
"""

import math
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np

from mukam_live.arrays import Array, aligned_zeros


def flatten(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Arrays and plain numbers under dotted names. A plain tuple's own leaf is its length."""
    if hasattr(value, "_fields"):
        for field in value._fields:
            yield from flatten(getattr(value, field), f"{name}.{field}")
    elif isinstance(value, tuple):
        yield name, len(value)
        for index, item in enumerate(value):
            yield from flatten(item, f"{name}.{index}")
    else:
        yield name, value.item() if isinstance(value, np.generic) else value


def rebuild(hint: Any, name: str, leaves: Mapping[str, Any], sizes: dict[str, int]) -> Any:
    """The inverse of `flatten`. `sizes` holds the named dimensions met so far. Raises ValueError."""
    if hasattr(hint, "_fields"):
        return _rebuild_record(hint, name, leaves)
    if name not in leaves:
        raise ValueError(f"{name} is missing")
    if get_origin(hint) is tuple:
        count = _plain(int, name, leaves[name])
        return tuple(rebuild(get_args(hint)[0], f"{name}.{index}", leaves, sizes) for index in range(count))
    if hint in (int, float, bool, str):
        return _plain(hint, name, leaves[name])
    return _array(hint, name, leaves[name], sizes)


@cache
def _field_hints(record: type) -> dict[str, Any]:
    return get_type_hints(record, include_extras=True)


def _rebuild_record(record: Any, name: str, leaves: Mapping[str, Any]) -> Any:
    sizes: dict[str, int] = {}
    built = record(*(rebuild(hint, f"{name}.{field}", leaves, sizes) for field, hint in _field_hints(record).items()))
    if hasattr(built, "check"):
        built.check()
    return built


def _plain(kind: type, name: str, value: Any) -> Any:
    if type(value) is not kind and (kind, type(value)) != (float, int):
        raise ValueError(f"{name} is not of type {kind.__name__}")
    if (kind is float and not math.isfinite(value)) or (kind is int and abs(value) >= 2**63):
        raise ValueError(f"{name} is out of range")
    return kind(value)


def _array(hint: Any, name: str, value: Any, sizes: dict[str, int]) -> Array:
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "biufc":
        raise ValueError(f"{name} is not an array of numbers")
    if get_origin(hint) is Annotated:
        hint, dimensions = get_args(hint)
        _check_shape(name, value.shape, dimensions.split(), sizes)
    while get_args(hint):  # NDArray[T] is ndarray[shape, dtype[T]]
        hint = get_args(hint)[-1]
    if hint not in (Any, np.ndarray) and not np.issubdtype(value.dtype, hint):
        raise ValueError(f"{name} holds {value.dtype}, not {hint.__name__}")
    if not np.isfinite(value).all():
        raise ValueError(f"{name} holds numbers that are not finite")
    memory = aligned_zeros(value.nbytes // 4 + 1)
    owned = np.ndarray(value.shape, value.dtype.newbyteorder("="), memory)
    owned[...] = value
    owned.flags.writeable = False
    return owned


def _check_shape(name: str, shape: tuple[int, ...], dimensions: list[str], sizes: dict[str, int]) -> None:
    if len(shape) != len(dimensions):
        raise ValueError(f"{name} has shape {shape}, not ({', '.join(dimensions)})")
    for size, dimension in zip(shape, dimensions, strict=True):
        wanted = int(dimension) if dimension.isdigit() else sizes.setdefault(dimension, size)
        if size != wanted:
            known = "" if dimension.isdigit() else f" with {dimension} = {wanted}"
            raise ValueError(f"{name} has shape {shape}, not ({', '.join(dimensions)}){known}")
