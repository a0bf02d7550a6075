"""The kernels as differentiable Torch functions.

The work is done in doubles on the CPU. Results take the dtype and the device of the paths. The
options are those of `freesig.kernel`, and `scale`, `time_weight` and any width may be tensors.
Taking a second derivative is an error.
"""

import hashlib
import weakref
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ._differentiable import ONE_PASS, Call, Shape, placed
from ._functions import Functions
from ._lifts import Matern, RationalQuadratic
from ._native import core

__all__ = ["gram", "kernel", "kernel_scores", "mmd", "paired", "signature"]

# An operator takes no Python objects, so it gets the key of its call.
_calls: weakref.WeakValueDictionary[str, Call] = weakref.WeakValueDictionary()
_compiled_calls: list[Call] = []


class _Key(str):
    """Keeps its call for as long as a backward pass can need it."""

    call: Call


def _as_constant(value: Any) -> Any:
    """An option as the compiler can fix it in a graph, or NotImplemented."""
    if isinstance(value, Matern | RationalQuadratic):
        shape = value.nu if isinstance(value, Matern) else value.alpha
        fields = _as_constant([shape, value.sigma])
        return fields if fields is NotImplemented else (type(value), *fields)
    if isinstance(value, list | tuple):
        items = [_as_constant(item) for item in value]
        return NotImplemented if any(item is NotImplemented for item in items) else items
    if type(value) in (bool, int, float):
        # A number that has varied between calls is traced as a symbol.
        return torch.fx.experimental.symbolic_shapes.guard_scalar(value)
    return value if value is None or type(value) is str else NotImplemented


@torch.compiler.assume_constant_result
def _compiled_key(fields: tuple[Any, ...], options: dict[str, Any], dtype: Any) -> str:
    if (lift := options.get("static_kernel")) is not None:
        options = {**options, "static_kernel": lift[0](*lift[1:])}
    call = Call(*(*fields, options, dtype))
    _compiled_calls.append(call)
    # Graphs are cached on disk, so the key must not stand for another call in another process.
    key = f"{hashlib.sha256(repr(call).encode()).hexdigest()}-{len(_compiled_calls)}"
    _calls[key] = call
    return key


def _arrays(tensors: Sequence[Tensor]) -> list[Any]:
    return [tensor.numpy(force=True) for tensor in tensors]


def _forward(key: str, tensors: list[Tensor], wanted: list[bool]) -> list[Tensor]:
    return [torch.from_numpy(part) for part in _calls[key].forward(_arrays(tensors), wanted)]


def _pull_back(key: str, tensors: list[Tensor], wanted: list[bool]) -> list[Tensor]:
    """The last tensor holds the weights."""
    *arrays, weights = _arrays(tensors)
    return [torch.from_numpy(part) for part in _calls[key].pull_back(arrays, weights, wanted)]


def _blank_slopes(key: str, tensors: list[Tensor], wanted: list[bool]) -> list[Tensor]:
    return [tensors[k].new_empty(tensors[k].shape) for k, yes in enumerate(wanted) if yes]


def _blank_result(key: str, tensors: list[Tensor], wanted: list[bool]) -> list[Tensor]:
    shape = _calls[key].shape([tuple(tensor.shape) for tensor in tensors])
    return [tensors[0].new_empty(shape), *_blank_slopes(key, tensors, wanted)]


_library = torch.library.Library("freesig", "FRAGMENT")


def _define(name: str, solve: Any, blank: Any) -> Any:
    _library.define(f"{name}(str key, Tensor[] tensors, bool[] wanted) -> Tensor[]")
    _library.impl(name, solve, "CPU")
    operator = getattr(torch.ops.freesig, name).default

    def mapped(info: Any, axes: Any, key: str, tensors: list[Tensor], wanted: list[bool]) -> Any:
        leading = [
            tensor.expand(info.batch_size, *tensor.shape)
            if axis is None
            else tensor.movedim(axis, 0)
            for tensor, axis in zip(tensors, axes[1], strict=True)
        ]
        found = operator(key, leading, wanted)
        return found, [0] * len(found)

    torch.library.register_fake(operator, blank, lib=_library)
    torch.library.register_vmap(operator, mapped, lib=_library)
    return operator


_forward_operator = _define("forward", _forward, _blank_result)
_pull_back_operator = _define("pull_back", _pull_back, _blank_slopes)


class _FirstDerivative(torch.autograd.Function):
    """Ties a derivative to what it depends on, so that differentiating it cannot give 0."""

    generate_vmap_rule = True

    @staticmethod
    def forward(derivative: Tensor, *sources: Tensor) -> Tensor:
        return derivative.clone()

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        pass

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> None:
        raise NotImplementedError("freesig has no second derivatives of its kernels")


class _Solved(torch.autograd.Function):
    """Gives the result, and the slopes by those tensors that are marked "1" in `ready`."""

    generate_vmap_rule = True

    @staticmethod
    def forward(key: str, ready: str, *tensors: Tensor) -> tuple[Tensor, ...]:
        return tuple(_forward_operator(key, list(tensors), [mark == "1" for mark in ready]))

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        ctx.key, ctx.ready = inputs[:2]
        ctx.mark_non_differentiable(*output[1:])
        ctx.save_for_backward(*inputs[2:], *output[1:])

    @staticmethod
    def backward(ctx: Any, upstream: Tensor, *unused: Tensor) -> tuple[Tensor | None, ...]:
        ready = [mark == "1" for mark in ctx.ready]
        tensors, slopes = ctx.saved_tensors[: len(ready)], ctx.saved_tensors[len(ready) :]
        wanted = list(ctx.needs_input_grad[-len(ready) :])
        # Under vmap a tensor can hide that it needs a gradient.
        if wanted == ready:
            found = Call.scaled(slopes, upstream)
        else:
            plain = [tensor.detach() for tensor in (*tensors, upstream)]
            found = _pull_back_operator(ctx.key, plain, wanted)
        if torch.is_grad_enabled():
            found = [_FirstDerivative.apply(part, upstream, *tensors) for part in found]
        return None, None, *placed(found, wanted)


# The compiler's own tracing of a Function has no vmap rule.
@torch.compiler.allow_in_graph
def _solve(key: str, name: str, tensors: list[Tensor]) -> Tensor:
    is_ready = name in ONE_PASS and torch.is_grad_enabled()
    ready = "".join("1" if is_ready and tensor.requires_grad else "0" for tensor in tensors)
    return _Solved.apply(key, ready, *tensors)[0]


def _solve_eagerly(fields: tuple[Any, ...], dtype: Any, tensors: list[Tensor]) -> Tensor:
    call = Call(*(*fields, dtype))
    key = _Key(id(call))
    key.call = _calls[str(id(call))] = call
    return _solve(key, call.name, tensors)


class _TorchFunctions(Functions[Tensor]):
    def _is_array(self, value: object) -> bool:
        return isinstance(value, Tensor)

    def _is_varied(self, value: object) -> bool:
        return isinstance(value, Tensor) and value.requires_grad

    def _as_array(self, values: Any) -> Tensor:
        if hasattr(values, "dtype"):
            tensor = torch.as_tensor(values)
            if tensor.is_complex():
                raise core.InputError("a path must hold real numbers, not complex ones")
            return tensor
        nested = list | tuple | Tensor
        if isinstance(values, list | tuple) and any(isinstance(v, nested) for v in values):
            parts = [self._as_array(part) for part in values]
            if len({part.shape for part in parts}) > 1:
                raise core.InputError("the rows of a path differ in length")
            return torch.stack(parts)
        return torch.as_tensor(values, dtype=torch.float64)

    def _broadcast(self, array: Tensor, shape: Shape) -> Tensor:
        return array.expand(shape)

    def _apply(self, fields: tuple[Any, ...], arrays: list[Tensor], typed: list[Tensor]) -> Tensor:
        dtype = typed[0].dtype
        for tensor in typed:
            dtype = torch.promote_types(dtype, tensor.dtype)
        dtype = dtype if dtype.is_floating_point else torch.float64
        *head, options = fields
        kind = str(dtype), torch.finfo(dtype).max
        doubles = [array.cpu().double() for array in arrays]
        if not torch.compiler.is_compiling():
            result = _solve_eagerly(fields, kind, doubles)
        elif (constants := _as_constant(list(options.values()))) is NotImplemented:
            result = torch.compiler.disable(_solve_eagerly)(fields, kind, doubles)
        else:
            key = _compiled_key(tuple(head), dict(zip(options, constants, strict=True)), kind)
            result = _solve(key, head[0], doubles)
        return result.to(dtype).to(typed[0].device)


_functions = _TorchFunctions()
kernel = _functions.kernel
paired = _functions.paired
gram = _functions.gram
mmd = _functions.mmd
kernel_scores = _functions.kernel_scores
signature = _functions.signature
