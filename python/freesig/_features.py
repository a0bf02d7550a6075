"""Paths as vectors: signatures, and features whose inner products are a kernel."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Floats, PathLike, SampleLike, as_count, as_weights
from ._native import core
from ._request import Request
from ._settings import Options, SeriesOptions

# The options that transform nothing.
_READING = {"channels_first", "missing", "threads", "progress"}


def _is_one_path(X: Any) -> bool:
    if getattr(X, "dtype", object) != object or hasattr(X, "columns"):  # noqa: E721
        return bool(np.ndim(X) < 3)
    try:
        return bool(np.ndim(X[0][0]) == 0)
    except (TypeError, LookupError):
        return False


def _request(X: Any, level: int, options: SeriesOptions) -> tuple[Request, bool]:
    is_single = _is_one_path(X)
    cut: Options = {"kind": "sig", **options, "level": as_count(level, "level")}
    return Request(X, None, cut, is_pair=is_single), is_single


def signature(X: PathLike | SampleLike, level: int, **options: Unpack[SeriesOptions]) -> Floats:
    """The signature to `level`, as one flat row for each path, or a vector for a single path.

    A row starts with 1. The levels follow in turn, each with its words in lexicographic order.
    The transforms and the options for reading are `kernel`'s.
    """
    call, is_single = _request(X, level, options)
    if isinstance(X, np.ndarray) and isinstance(call.xs, np.ndarray) and options.keys() <= _READING:
        return core.array_signatures(call.xs, level, call.run)
    rows = core.signatures(call.xs, call.spec, call.run)
    return rows[0] if is_single else rows


def signature_gradient(
    X: PathLike | SampleLike, level: int, *, weights: ArrayLike, **options: Unpack[SeriesOptions]
) -> Floats | list[Floats]:
    """The derivative of the sum of `weights * signature(X, level)` by each path, or by the one."""
    call, is_single = _request(X, level, options)
    rows = as_weights(np.atleast_2d(weights) if is_single else weights)
    derivatives: list[Floats] = call.restore(
        core.signatures_gradient(call.xs, rows, call.spec, call.run)
    )
    return derivatives[0] if is_single else derivatives


def features(X: SampleLike, *, width: int | None = None, **options: Unpack[Options]) -> Floats:
    """One row for each path, such that `F @ F.T` is `gram(X)` within the tolerance.

    Column k stands for the same word in every call, and larger paths need more columns. `width`
    fixes their number, so that a model fitted to one sample applies to another. The other options
    are `kernel`'s.
    """
    call = Request(X, None, options)
    columns = 0 if width is None else as_count(width, "width", 1)
    return core.features(call.xs, call.spec, call.tol, columns, call.run)
