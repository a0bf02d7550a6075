"""Static kernels, which lift the points of a path."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ._inputs import Floats, Number, as_ratio, to_fraction
from ._native import core

#: Takes two arrays of points, one a row, and gives the kernel of each pair.
Function: TypeAlias = Callable[[Floats, Floats], Any]


@dataclass(frozen=True)
class Matern:
    """The Matern kernel of smoothness `nu`, which is 0.5, 1.5 or 2.5, and of width `sigma`.

    `sigma` may be "median", and in Torch or JAX an array to be learned.
    """

    nu: Number
    sigma: Any = 1


@dataclass(frozen=True)
class RationalQuadratic:
    """(1 + r^2 / (2 alpha sigma^2))^-alpha. `sigma` is as for `Matern`."""

    alpha: Number = 1
    sigma: Any = 1


StaticKernel: TypeAlias = Matern | RationalQuadratic | Function


@dataclass(frozen=True)
class _InDoubles:
    function: Function

    def __call__(self, p: Floats, q: Floats) -> Floats:
        values = np.asarray(self.function(p, q))
        if values.shape != (len(p), len(q)) or values.dtype != np.float64:
            raise core.InputError(
                f"static_kernel must give float64 values of the shape {(len(p), len(q))} for "
                f"{len(p)} and {len(q)} points, not {values.dtype} values of {values.shape}"
            )
        return np.ascontiguousarray(values)


def as_lift(static_kernel: object, rbf: Any) -> tuple[str | Function | None, Any, str]:
    """The lift as the extension takes it, its width, and what messages call that."""
    if static_kernel is None:
        return None, rbf, "the sigma in rbf"
    if rbf is not None:
        raise core.InputError("give either rbf or static_kernel, not both")
    name = "the sigma of static_kernel"
    if isinstance(static_kernel, Matern):
        halves = 2 * to_fraction(as_ratio(static_kernel.nu, "the nu of static_kernel"))
        if halves not in (1, 3, 5):
            raise core.InputError(
                f"the nu of static_kernel must be 0.5, 1.5 or 2.5, not {static_kernel.nu}"
            )
        return f"matern{halves}2", static_kernel.sigma, name
    if isinstance(static_kernel, RationalQuadratic):
        alpha = as_ratio(static_kernel.alpha, "the alpha of static_kernel")
        return "rq{}/{}".format(*alpha), static_kernel.sigma, name
    if not callable(static_kernel) or isinstance(static_kernel, type):
        raise core.InputError(
            "static_kernel must be a Matern, a RationalQuadratic or a function (P, Q) -> matrix, "
            f"not {static_kernel!r}"
        )
    return _InDoubles(static_kernel), 1, name


def width_in(options: Any) -> Any:
    """`rbf`, or the sigma of `static_kernel`."""
    lift = options.get("static_kernel")
    return lift.sigma if isinstance(lift, Matern | RationalQuadratic) else options.get("rbf")


def with_width(options: Any, width: Any) -> Any:
    """The options with that replaced."""
    lift = options.get("static_kernel")
    if isinstance(lift, Matern):
        return {**options, "static_kernel": Matern(lift.nu, width)}
    if isinstance(lift, RationalQuadratic):
        return {**options, "static_kernel": RationalQuadratic(lift.alpha, width)}
    return {**options, "rbf": width}
