"""Paths as vectors: signatures, and features whose inner products are a kernel."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Floats, PathLike, Sample, SampleLike, as_count, as_pair, as_samples, as_weights
from ._layout import Layout
from ._native import core
from ._settings import Options, SeriesOptions, parse

_NOT_TRANSFORMS = {"channels_first", "missing", "threads", "progress"}


def _is_one_path(X: Any) -> bool:
    if getattr(X, "dtype", object) != object or hasattr(X, "columns"):  # noqa: E721
        return bool(np.ndim(X) < 3)
    try:
        return bool(np.ndim(X[0][0]) == 0)
    except (TypeError, LookupError):
        return False


def _as_paths(X: Any, layout: Layout) -> tuple[Sample, bool]:
    if _is_one_path(X):
        return [as_pair(X, None, layout=layout)[0]], True
    return as_samples(X, None, layout)[0], False


def signature(X: PathLike | SampleLike, level: int, **options: Unpack[SeriesOptions]) -> Floats:
    """The signature to `level`, as one flat row for each path, or a vector for a single path.

    A row starts with 1. The levels follow in turn, each with its words in lexicographic order.
    The transforms and the options for reading are `kernel`'s.
    """
    settings, run = parse({"kind": "sig", **options, "level": as_count(level, "level")})
    paths, is_single = _as_paths(X, Layout(options))
    if isinstance(paths, np.ndarray) and options.keys() <= _NOT_TRANSFORMS:
        return core.array_signatures(paths, level, run)
    rows = core.signatures(paths, settings.spec(), run)
    return rows[0] if is_single else rows


def signature_gradient(
    X: PathLike | SampleLike, level: int, *, weights: ArrayLike, **options: Unpack[SeriesOptions]
) -> Floats | list[Floats]:
    """The derivative of the sum of `weights * signature(X, level)` by each path, or by the one."""
    settings, run = parse({"kind": "sig", **options, "level": as_count(level, "level")})
    layout = Layout(options)
    paths, is_single = _as_paths(X, layout)
    rows = as_weights(np.atleast_2d(weights) if is_single else weights)
    derivatives = layout.restore(core.signatures_gradient(paths, rows, settings.spec(), run))
    return derivatives[0] if is_single else derivatives


def features(X: SampleLike, *, width: int | None = None, **options: Unpack[Options]) -> Floats:
    """One row for each path, such that `F @ F.T` is `gram(X)` within the tolerance.

    Column k stands for the same word in every call, and larger paths need more columns. `width`
    fixes their number, so that a model fitted to one sample applies to another. The other options
    are `kernel`'s.
    """
    settings, run = parse(options)
    paths = as_samples(X, None, Layout(options))[0]
    columns = 0 if width is None else as_count(width, "width", 1)
    return core.features(paths, settings.spec(), settings.tol, columns, run)
