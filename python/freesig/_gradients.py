"""Derivatives by the points of paths."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Floats, PathLike, SampleLike, _as_array, as_weights
from ._native import core
from ._request import Request
from ._results import Estimate, Gradient, GramGradient
from ._settings import Options, as_flag


def gradient(x: PathLike, y: PathLike, **options: Unpack[Options]) -> Gradient:
    """The kernel and its derivatives by the points of x and y. The options are `kernel`'s."""
    call = Request.of_pair(x, y, options)
    first, second = call.pair()
    if second is None:
        raise core.InputError("y is None, but a gradient needs two paths")
    value, by_x, by_y, error = core.gradient(first, second, call.spec, call.tol, call.run)
    result = Gradient(Estimate(*value), *call.restore([by_x, by_y]))
    result.error = error
    return result


def _as_result(call: Request, found: Any) -> GramGradient:
    total, by_xs, by_ys, error, _ = found
    result = GramGradient(total[0], list(call.restore(by_xs)), list(call.restore(by_ys, of_y=True)))
    result.sum, result.error = Estimate(*total), error
    return result


def gram_gradient(
    X: SampleLike,
    Y: SampleLike | None = None,
    *,
    weights: ArrayLike,
    normalize: bool = False,
    **options: Unpack[Options],
) -> GramGradient:
    """The sum of `weights * gram(X, Y)`, and its derivative by every path."""
    call = Request(X, Y, options, fits_columns=True)
    table, normalize = as_weights(weights), as_flag(normalize, "normalize")
    return _as_result(
        call, core.gram_gradient(call.xs, call.ys, table, call.spec, call.tol, normalize, call.run)
    )


def paired_gradient(
    X: SampleLike,
    Y: SampleLike,
    *,
    weights: ArrayLike | None = None,
    normalize: bool = False,
    **options: Unpack[Options],
) -> GramGradient:
    """The sum of `weights * paired(X, Y)`, and its derivative by every path.

    The weights are 1 by default, which gives each pair's own derivatives.
    """
    call = Request(X, Y, options)
    given = np.ones(len(call.xs)) if weights is None else _as_array(weights, "weights")
    if given.ndim != 1:
        raise core.InputError(f"weights must be a vector, not of shape {given.shape}")
    vector: Floats = given.astype(np.float64, order="C")
    normalize = as_flag(normalize, "normalize")
    return _as_result(
        call, core.paired_gradient(*call.both(), vector, call.spec, call.tol, normalize, call.run)
    )
