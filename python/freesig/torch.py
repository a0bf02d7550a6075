"""The kernels as differentiable Torch functions.

The work is done in doubles on the CPU. Results take the dtype and the device of the inputs. The
options are those of `freesig.kernel`. Taking a second derivative is an error.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias, Unpack

import numpy as np
import torch
from torch import Tensor

from . import _gram, _kernels, _statistics
from ._inputs import Floats
from ._native import core
from ._settings import Options

__all__ = ["gram", "kernel", "mmd"]

#: A (paths, points, channels) tensor, or tensors of any lengths.
Batch: TypeAlias = Tensor | Sequence[Tensor]
#: A result, and the derivatives by the paths of its sum with some weights.
Solved: TypeAlias = tuple[Floats | float, Callable[[Floats], Sequence[Floats | None]]]


@dataclass
class _Inputs:
    """The paths of one call. The first `count` are X, and any others are Y."""

    paths: list[Tensor]
    count: int
    dtype: torch.dtype
    device: torch.device

    @classmethod
    def of(cls, xs: Sequence[Any], ys: Sequence[Any]) -> "_Inputs":
        paths = [_as_tensor(path) for path in (*xs, *ys)]
        # Plain lists have no dtype or device of their own.
        typed = [
            path
            for path, given in zip(paths, (*xs, *ys), strict=True)
            if hasattr(given, "dtype") or path.requires_grad
        ] or paths
        dtype = reduce(torch.promote_types, (path.dtype for path in typed))
        dtype = dtype if dtype.is_floating_point else torch.float64
        return cls(paths, len(xs), dtype, typed[0].device)

    def arrays(self) -> tuple[list[Floats], list[Floats]]:
        arrays = [_doubles(path) for path in self.paths]
        return arrays[: self.count], arrays[self.count :]

    def need_gradients(self) -> tuple[bool, bool]:
        """Of X, and of Y."""
        needs = [torch.is_grad_enabled() and path.requires_grad for path in self.paths]
        return any(needs[: self.count]), any(needs[self.count :])

    def result(self, solved: Solved) -> Tensor:
        result: Tensor = _Solved.apply(solved, *self.paths).to(self.device, self.dtype)
        if not result.isfinite().all():
            raise core.LimitError(f"the result overflows {self.dtype}; scale the data down")
        return result


def _as_tensor(path: Any) -> Tensor:
    if hasattr(path, "dtype"):
        return torch.as_tensor(path)
    if isinstance(path, list | tuple) and any(isinstance(v, list | tuple | Tensor) for v in path):
        parts = [_as_tensor(part) for part in path]
        if len({part.shape for part in parts}) > 1:
            raise core.InputError("the rows of a path differ in length")
        return torch.stack(parts)
    return torch.as_tensor(path, dtype=torch.float64)


def _doubles(tensor: Tensor) -> Floats:
    if tensor.is_complex():
        raise core.InputError("a path must hold real numbers, not complex ones")
    array: Floats = tensor.detach().cpu().double().numpy()
    return array


class _FirstDerivative(torch.autograd.Function):
    """Ties a derivative to what it depends on, so that differentiating it cannot give 0."""

    @staticmethod
    def forward(ctx: Any, derivative: Tensor, *sources: Tensor) -> Tensor:
        return derivative.clone()

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> None:
        raise NotImplementedError("freesig has no second derivatives of its kernels")


class _Solved(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, solved: Solved, *paths: Tensor) -> Tensor:
        value, ctx.pull_back = solved
        ctx.save_for_backward(*paths)
        return torch.as_tensor(value, dtype=torch.float64)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        paths = ctx.saved_tensors
        # A GradScaler finds its scale from gradients that are not finite, so those pass through.
        if upstream.isfinite().all():
            found = ctx.pull_back(_doubles(upstream))
        else:
            found = [np.full(path.shape, np.nan) for path in paths]
        derivatives = [
            torch.as_tensor(part).to(path.device, path.dtype) if is_needed else None
            for part, path, is_needed in zip(found, paths, ctx.needs_input_grad[1:], strict=True)
        ]
        if torch.is_grad_enabled():
            derivatives = [
                part if part is None else _FirstDerivative.apply(part, upstream, *paths)
                for part in derivatives
            ]
        return None, *derivatives


def _scalar(value: float, derivatives: Sequence[Floats | None] = ()) -> Solved:
    """One pass has given both the value and the derivatives."""
    return value, lambda weight: [None if part is None else weight * part for part in derivatives]


def _paths(batch: Batch, name: str) -> list[Any]:
    if hasattr(batch, "shape") and len(batch.shape) != 3:
        raise core.InputError(
            f"{name} must have the shape (paths, points, channels), not {tuple(batch.shape)}"
        )
    if len(batch) == 0:
        raise core.InputError(f"{name} holds no paths")
    return list(batch)


def kernel(x: Tensor, y: Tensor, **options: Unpack[Options]) -> Tensor:
    """The kernel of two (points, channels) tensors."""
    inputs = _Inputs.of([x], [y])
    (first,), (second,) = inputs.arrays()
    if not any(inputs.need_gradients()):
        return inputs.result(_scalar(_kernels.kernel(first, second, **options).value))
    found = _kernels.gradient(first, second, **options)
    return inputs.result(_scalar(found.kernel.value, [found.x, found.y]))


def gram(
    X: Batch, Y: Batch | None = None, *, normalize: bool = False, **options: Unpack[Options]
) -> Tensor:
    """The kernel of each path of X with each path of Y, or of X with itself."""
    inputs = _Inputs.of(_paths(X, "X"), [] if Y is None else _paths(Y, "Y"))
    xs, ys = inputs.arrays()

    def pull_back(weights: Floats) -> list[Floats]:
        found = _kernels.gram_gradient(
            xs, ys or None, weights=weights, normalize=normalize, **options
        )
        return found.X + found.Y

    return inputs.result((_gram.gram(xs, ys or None, normalize=normalize, **options), pull_back))


def mmd(
    X: Batch, Y: Batch, *, biased: bool = False, normalize: bool = False, **options: Unpack[Options]
) -> Tensor:
    """The squared maximum mean discrepancy, for use as a loss."""
    inputs = _Inputs.of(_paths(X, "X"), _paths(Y, "Y"))
    xs, ys = inputs.arrays()
    if not any(needs := inputs.need_gradients()):
        found = _statistics.mmd(xs, ys, biased=biased, normalize=normalize, **options)
        return inputs.result(_scalar(found.value))
    return inputs.result(
        _scalar(*_statistics.mmd_gradient(xs, ys, biased, normalize, needs, options))
    )
