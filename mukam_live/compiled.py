"""The one way that this package compiles a function."""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])

# Everything but the promise of no NaN or infinity, which would delete our checks for them.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp", "afn"}


def kernel(function: Function) -> Function:
    """Compile on first call, cached on disk. Kernels are serial and release the GIL, so capture never waits."""
    options = {
        "nopython": True,
        "nogil": True,
        "fastmath": _FAST_MATH,
        "error_model": "numpy",
        "no_cfunc_wrapper": True,
    }
    dispatcher: Any = _Kernel(function, targetoptions=options)
    with suppress(RuntimeError):  # Nowhere is writable: compile on every run.
        dispatcher._cache = _DependencyCache(function)
    return cast(Function, dispatcher)


@contextmanager
def on_first_compile(callback: Callable[[], object]) -> Iterator[None]:
    """Within this block, call back once if a kernel is compiled rather than loaded from the cache."""
    with event.install_listener("numba:compile", _FirstEvent(callback)):
        yield


class _Kernel(CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba would compile a kernel anew for each constant that another one passes to it."""
        return super().get_call_template(tuple(map(numba.types.unliteral, args)), kws)


class _FirstEvent(event.Listener):
    def __init__(self, callback: Callable[[], object]) -> None:
        self._waiting = [callback]

    def on_start(self, event: Any) -> None:
        if self._waiting:
            self._waiting.pop()()

    def on_end(self, event: Any) -> None:
        pass


class _DependencyCache(FunctionCache):
    """Numba's own cache misses a change to a callee or constant in another file, and to NUMBA_BOUNDSCHECK."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Without the refresh that only a compile needs: it imports much of SciPy, for 0.3 s and 25 MB."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        digests = sorted(map(_digest, _source_files(self._py_func)))
        constants = [value for value in _globals_used(self._py_func) if isinstance(value, int | float | tuple)]
        bounds_checked = bool(numba.core.config.BOUNDSCHECK)  # type: ignore[attr-defined]
        return (*super()._index_key(signature, codegen), *digests, repr(constants), bounds_checked)


def _globals_used(function: Callable[..., Any]) -> list[Any]:
    return [function.__globals__.get(name) for name in function.__code__.co_names]


def _source_files(function: Callable[..., Any]) -> set[str]:
    files = {inspect.getfile(function)}
    for value in _globals_used(function):
        if isinstance(value, numba.core.dispatcher.Dispatcher):
            files |= _source_files(value.py_func)
        elif inspect.ismodule(value) and value.__name__.startswith(__package__):
            files.add(inspect.getfile(value))
    return files


@cache
def _digest(file: str) -> str:
    return hashlib.sha256(Path(file).read_bytes()).hexdigest()
