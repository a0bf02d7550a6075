"""The kernels as differentiable JAX functions, for `jit`, `grad` and `vmap`.

The work is done in doubles on the CPU. Results take the dtype of the paths. The options are those
of `freesig.kernel`, and `scale`, `time_weight` and any width may be JAX arrays. Taking a second
derivative is an error.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ._differentiable import Call, Shape, picked, placed
from ._functions import Functions
from ._native import core

__all__ = ["gram", "kernel", "kernel_scores", "mmd", "paired", "signature"]


def _run(solve: Callable[..., list[Any]], arrays: Sequence[Any], like: Sequence[Any]) -> list[Any]:
    """Calls `solve` on the arrays' values. Its results have the shapes and dtypes of `like`."""

    def converted(*values: Any) -> list[Any]:
        return [part.astype(kind.dtype) for part, kind in zip(solve(*values), like, strict=True)]

    # A direct call is quicker, and raises its errors as they are.
    if not any(isinstance(array, jax.core.Tracer) for array in arrays):
        return [jnp.asarray(part) for part in converted(*arrays)]

    @jax.custom_jvp
    def traced(*values: Any) -> Any:
        kinds = [jax.ShapeDtypeStruct(kind.shape, kind.dtype) for kind in like]
        return jax.pure_callback(converted, kinds, *values, vmap_method="broadcast_all")

    @traced.defjvp
    def refuse(*_: Any) -> None:
        raise NotImplementedError("freesig has no second derivatives of its kernels")

    return list(traced(*arrays))


def _forward(call: Call, arrays: Sequence[Any], wanted: Sequence[bool]) -> list[Any]:
    result = jax.ShapeDtypeStruct(call.shape([array.shape for array in arrays]), call.dtype[0])
    like = [result, *(picked(arrays, wanted) if call.has_slopes else [])]
    return _run(lambda *values: call.forward(values, wanted), arrays, like)


@partial(jax.custom_vjp, nondiff_argnums=(0,))
def _solved(call: Call, *arrays: Any) -> Any:
    return _forward(call, arrays, [False] * len(arrays))[0]


def _solved_forward(call: Call, *primals: Any) -> tuple[Any, Any]:
    arrays, wanted = [p.value for p in primals], [p.perturbed for p in primals]
    result, *slopes = _forward(call, arrays, wanted)
    # Only arrays can be saved, so None marks what is not wanted.
    marks = [() if is_wanted else None for is_wanted in wanted]
    return result, (slopes if call.has_slopes else arrays, marks)


def _solved_backward(call: Call, saved: Any, weights: Any) -> tuple[Any, ...]:
    arrays, wanted = saved[0], [mark is not None for mark in saved[1]]
    if isinstance(weights, jax.custom_derivatives.SymbolicZero):
        return (None,) * len(wanted)
    if call.has_slopes:
        scaled = zip(call.scaled(arrays, weights), arrays, strict=True)
        found = [part.astype(slope.dtype) for part, slope in scaled]
    else:
        found = _run(
            lambda *values: call.pull_back(values[:-1], values[-1], wanted),
            [*arrays, weights],
            picked(arrays, wanted),
        )
    return tuple(placed(found, wanted))


_solved.defvjp(_solved_forward, _solved_backward, symbolic_zeros=True)


class _JaxFunctions(Functions[jax.Array]):
    def _is_array(self, value: object) -> bool:
        return isinstance(value, jax.Array)

    def _is_varied(self, value: object) -> bool:
        return isinstance(value, jax.core.Tracer)

    def _as_array(self, values: Any) -> jax.Array:
        try:
            array = jnp.asarray(values)
        except (TypeError, ValueError) as error:
            raise core.InputError(f"a path must be an array of numbers: {error}") from None
        if np.issubdtype(array.dtype, np.complexfloating):
            raise core.InputError("a path must hold real numbers, not complex ones")
        return array

    def _broadcast(self, array: jax.Array, shape: Shape) -> jax.Array:
        return jnp.broadcast_to(array, shape)

    def _apply(self, fields: tuple[Any, ...], arrays: list[Any], typed: list[Any]) -> jax.Array:
        dtype = jnp.result_type(*typed, float)
        call = Call(*(*fields, (dtype.name, float(jnp.finfo(dtype).max))))
        # Once compiled, an error would come wrapped in one of JAX's own.
        call.check_options()
        return _solved(call, *arrays)


_functions = _JaxFunctions()
kernel = _functions.kernel
paired = _functions.paired
gram = _functions.gram
mmd = _functions.mmd
kernel_scores = _functions.kernel_scores
signature = _functions.signature
