"""A vector of 16 float32 lanes for numba kernels, with `+ - * /`.

LLVM keeps it in registers and splits it to suit the CPU (AVX-512, AVX2, NEON). Its own vectoriser does not hold
sums in registers across loops, which the convolutions and matrix products need. Indices count elements of a
C-contiguous array as if it were flat, and are checked under NUMBA_BOUNDSCHECK=1.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, config
from numba.extending import models, overload, register_model

LANES = 16
HALF = LANES // 2

intrinsic: Callable[[Any], Any] = extending.intrinsic  # Numba's own types count the typing context as an argument.

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INT32 = ir.IntType(32)
_FLAGS = ("contract", "nsz", "arcp")


class _VectorType(types.Type):
    def __init__(self, lanes: Any) -> None:
        super().__init__(str(lanes))
        self.lanes = lanes


_vector, _sums = _VectorType(_FLOATS), _VectorType(ir.VectorType(_INT32, LANES))


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, numba_type.lanes)


def _shuffle(builder: Any, first: Any, second: Any, lanes: Iterable[int]) -> Any:
    order = list(lanes)
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INT32, len(order)), order))


def _pointer(context: Any, builder: Any, array_type: Any, array: Any, index: Any, count: int) -> Any:
    """A pointer to `count` elements of the array."""
    view = context.make_array(array_type)(context, builder, array)
    if config.BOUNDSCHECK:  # type: ignore[attr-defined]
        for end in (index, builder.add(index, index.type(count - 1))):
            cgutils.do_boundscheck(context, builder, end, view.nitems)
    elements = ir.VectorType(context.get_data_type(array_type.dtype), count)
    return builder.bitcast(builder.gep(view.data, [index]), elements.as_pointer())


def _loader(count: int, lanes: Iterable[int]) -> Any:
    order = list(lanes)

    def typer(_: Any, array: Any, index: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
            values = builder.load(_pointer(context, builder, array, args[0], args[1], count), align=1)
            values = _shuffle(builder, values, values, order)
            if array.dtype == types.float32:
                return values
            return (builder.sitofp if array.dtype.signed else builder.uitofp)(values, _FLOATS)

        usable = array.layout == "C" and (array.dtype == types.float32 or isinstance(array.dtype, types.Integer))
        return (_vector(array, types.intp), emit) if usable else None

    return intrinsic(typer)


load = _loader(LANES, range(LANES))
"""load(array, index): 16 float32 or integer elements, as floats."""

load_one = _loader(1, [0] * LANES)
"""load_one(array, index): one element, in every lane."""

load_spread = _loader(2, [0] * HALF + [1] * HALF)
"""load_spread(array, index): one element across the low half, the next across the high half."""


@intrinsic
def two_rows(_: Any, array: Any, index: Any, stride: Any) -> Any:
    """8 float32 elements from `index`, then 8 from `index + stride`."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        starts = args[1], builder.add(args[1], args[2])
        low, high = (builder.load(_pointer(context, builder, array, args[0], at, HALF), align=1) for at in starts)
        return _shuffle(builder, low, high, range(LANES))

    usable = array.layout == "C" and array.dtype == types.float32
    return (_vector(array, types.intp, types.intp), emit) if usable else None


@intrinsic
def load_word(_: Any, array: Any, index: Any) -> Any:
    """Eight bytes of a uint8 array as one little-endian uint64."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        pointer = _pointer(context, builder, array, args[0], args[1], 8)
        return builder.load(builder.bitcast(pointer, ir.IntType(64).as_pointer()), align=1)

    return (types.uint64(array, types.intp), emit) if array.layout == "C" and array.dtype == types.uint8 else None


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring an element of an 8-bit array into the cache. Any index is safe."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        pointer = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, _INT32, _INT32, _INT32])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(fetch, [pointer, _INT32(0), _INT32(3), _INT32(1)])

    return (types.void(array, types.intp), emit) if array.dtype.bitwidth == 8 else None


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write 16 elements of a float32 array."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        builder.store(args[2], _pointer(context, builder, array, args[0], args[1], LANES), align=1)

    usable = array.layout == "C" and array.dtype == types.float32 and array.mutable
    return (types.void(array, types.intp, _vector), emit) if usable else None


@intrinsic
def splat(_: Any, value: Any) -> Any:
    """A number in every lane."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        first = builder.insert_element(ir.Constant(_FLOATS, ir.Undefined), args[0], _INT32(0))
        return _shuffle(builder, first, first, [0] * LANES)

    return _vector(types.float32), emit


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        sums, width = args[0], HALF
        while width:
            low, high = (_shuffle(builder, sums, sums, range(first, first + width)) for first in (0, width))
            sums, width = builder.fadd(low, high), width // 2
        return builder.extract_element(sums, _INT32(0))

    return types.float32(_vector), emit


@intrinsic
def sqrt(_: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        kind = ir.FunctionType(_FLOATS, [_FLOATS])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{LANES}f32"), args)

    return _vector(_vector), emit


@intrinsic
def no_products(_: Any) -> Any:
    """16 int32 sums, all zero, for `add_products`."""
    return _sums(), lambda *_: ir.Constant(_sums.lanes, None)


@intrinsic
def add_products(_: Any, sums: Any, weights: Any, at: Any, inputs: Any, index: Any) -> Any:
    """To each sum, add its two int8 weights times the same two int16 inputs. On x86 that is one multiply (pmaddwd)."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        wide = ir.VectorType(_INT32, 2 * LANES)
        factors = builder.load(_pointer(context, builder, weights, args[1], args[2], 2 * LANES), align=1)
        pair = builder.load(_pointer(context, builder, inputs, args[3], args[4], 2), align=1)
        pairs = _shuffle(builder, pair, pair, [0, 1] * LANES)
        products = builder.mul(builder.sext(factors, wide), builder.sext(pairs, wide))
        even, odd = (_shuffle(builder, products, products, range(first, 2 * LANES, 2)) for first in (0, 1))
        return builder.add(args[0], builder.add(even, odd))

    usable = (weights.dtype, inputs.dtype, weights.layout, inputs.layout) == (types.int8, types.int16, "C", "C")
    return (_sums(_sums, weights, types.intp, inputs, types.intp), emit) if usable else None


@intrinsic
def as_floats(_: Any, sums: Any) -> Any:
    return _vector(_sums), lambda context, builder, signature, args: builder.sitofp(args[0], _FLOATS)


def _binary(combine: Callable[[Any, Any, Any], Any]) -> Any:
    def typer(_: Any, first: Any, second: Any) -> Any:
        return _vector(_vector, _vector), lambda context, builder, signature, args: combine(builder, *args)

    return intrinsic(typer)


def _picker(lanes: list[int]) -> Any:
    """Chooses lanes from two vectors laid end to end."""
    return _binary(lambda builder, a, b: _shuffle(builder, a, b, lanes))


maximum = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
minimum = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
low_halves = _picker([*range(HALF), *range(LANES, LANES + HALF)])
high_halves = _picker([*range(HALF, LANES), *range(LANES + HALF, 2 * LANES)])


def _define_operator(instruction: str, *symbols: Callable[..., Any]) -> None:
    apply = _binary(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=_FLAGS))
    for symbol in symbols:
        overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _vector else None)


_define_operator("fadd", operator.add, operator.iadd)
_define_operator("fsub", operator.sub, operator.isub)
_define_operator("fmul", operator.mul, operator.imul)
_define_operator("fdiv", operator.truediv, operator.itruediv)
