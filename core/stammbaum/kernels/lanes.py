"""Four numbers that the processor adds or multiplies at once: one for each rate category.

Numba vectorises only long loops over consecutive memory, which site repeats do not give.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 4
_VECTOR, _INDEX = ir.VectorType(ir.DoubleType(), WIDTH), ir.IntType(32)
_primitive: Callable[[Any], Any] = intrinsic


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_LANES = _Lanes("Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    start = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(start, _VECTOR.as_pointer()), [arguments[1]])


@_primitive
def load(_: Any, array: Any, row: Any) -> Any:
    """The array must be contiguous, and is taken as rows of four."""
    return _LANES(array, types.intp), lambda *call: call[1].load(_pointer(*call), align=8)


@_primitive
def store(_: Any, array: Any, row: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _pointer(context, builder, signature, arguments), align=8)
        return context.get_dummy_value()

    return types.none(array, types.intp, value), build


@_primitive
def spread(_: Any, number: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = _VECTOR(None)
        for lane in range(WIDTH):
            value = builder.insert_element(value, arguments[0], _INDEX(lane))
        return value

    return _LANES(types.float64), build


@_primitive
def total(_: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        a, b, c, d = (builder.extract_element(arguments[0], _INDEX(n)) for n in range(WIDTH))
        return builder.fadd(builder.fadd(a, c), builder.fadd(b, d))

    return types.float64(value), build


def _define(operation: Any, instruction: str) -> None:
    def result(left: Any, right: Any) -> Any:
        return _LANES if left == right == _LANES else None

    type_callable(operation)(lambda _: result)
    lower_builtin(operation, _Lanes, _Lanes)(
        lambda _, builder, __, pair: getattr(builder, instruction)(*pair, flags=["contract"])
    )


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
