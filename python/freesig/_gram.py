"""Gram matrices, in one call or in tiles, and paired kernels."""

import os
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

import numpy as np

from ._inputs import Floats, SampleLike, as_count
from ._native import core
from ._request import Request
from ._settings import Options, as_callback, as_digits, as_flag
from ._tiles import TiledGram

if TYPE_CHECKING:
    from distributed import Client


@overload
def gram(
    X: SampleLike,
    Y: SampleLike | None = None,
    *,
    normalize: bool = False,
    return_error: Literal[False] = False,
    return_routes: Literal[False] = False,
    digits: None = None,
    client: "Client | None" = None,
    checkpoint: str | os.PathLike[str] | None = None,
    tile: int = 64,
    **options: Unpack[Options],
) -> Floats: ...
@overload
def gram(
    X: SampleLike,
    Y: SampleLike | None = None,
    *,
    normalize: bool = False,
    return_error: Literal[True],
    return_routes: Literal[False] = False,
    digits: None = None,
    client: "Client | None" = None,
    checkpoint: str | os.PathLike[str] | None = None,
    tile: int = 64,
    **options: Unpack[Options],
) -> tuple[Floats, Floats]: ...
@overload
def gram(
    X: SampleLike,
    Y: SampleLike | None = None,
    *,
    normalize: bool = False,
    return_error: bool = False,
    return_routes: bool = False,
    digits: int | None = None,
    **options: Unpack[Options],
) -> Any: ...
def gram(
    X: SampleLike,
    Y: SampleLike | None = None,
    *,
    normalize: bool = False,
    return_error: bool = False,
    return_routes: bool = False,
    digits: int | None = None,
    client: "Client | None" = None,
    checkpoint: str | os.PathLike[str] | None = None,
    tile: int = 64,
    **options: Unpack[Options],
) -> Any:
    """The kernel of each path of X with each path of Y, or of X with itself.

    A sample is a (paths, points, channels) array, or a list of paths of any lengths.

    normalize      divides each entry by sqrt(K(x, x) K(y, y))
    return_error   also returns the matrix of errors
    return_routes  also returns, last, the names of the methods that ran
    digits         certifies this many digits; values and errors are then arrays of Decimals
    client         a Dask client, whose workers compute tiles of `tile` by `tile` paths
    checkpoint     a folder that keeps each finished tile, so that a rerun resumes

    The other options are `kernel`'s. What is "auto" or "median" is fitted to Y if there is one, so
    that `gram(test, training)` suits `gram(training)`.
    """
    call = Request(X, Y, options, fits_columns=True)
    xs, ys = call.xs, call.ys
    normalize = as_flag(normalize, "normalize")
    routes: list[str] = []
    if client is not None or checkpoint is not None:
        if return_routes or digits is not None:
            raise core.InputError("tiles hold doubles only, with no routes or certified digits")
        if checkpoint is not None and callable(call.settings.lift):
            raise core.InputError(
                "a checkpoint cannot tell one static_kernel function from another"
            )
        job = TiledGram(xs, ys, call.settings, normalize, as_count(tile, "tile", 1))
        values, errors = job.run(
            client, checkpoint, options.get("threads"), as_callback(options.get("progress"))
        )
    elif digits is None and not return_error:
        values, routes = core.gram_values(xs, ys, call.spec, call.tol, normalize, call.run)
        return _with_extras(values, (routes, return_routes))
    elif digits is None:
        values, errors, routes = core.gram(xs, ys, call.spec, call.tol, normalize, call.run)
    else:
        count = as_digits(digits, options)
        texts, routes = core.certified_gram(xs, ys, call.spec, count, normalize, call.run)
        values, errors = _as_decimals(texts).reshape(2, len(xs), -1)
    return _with_extras(values, (errors, return_error), (routes, return_routes))


def paired(
    X: SampleLike,
    Y: SampleLike,
    *,
    normalize: bool = False,
    return_error: bool = False,
    return_routes: bool = False,
    digits: int | None = None,
    **options: Unpack[Options],
) -> Any:
    """The kernel of each path of X with the same of Y, as a vector. The options are `gram`'s."""
    call = Request(X, Y, options)
    normalize = as_flag(normalize, "normalize")
    if digits is None:
        values, errors, routes = core.paired(*call.both(), call.spec, call.tol, normalize, call.run)
    else:
        count = as_digits(digits, options)
        texts, routes = core.certified_paired(*call.both(), call.spec, count, normalize, call.run)
        values, errors = _as_decimals(texts)
    return _with_extras(values.ravel(), (errors.ravel(), return_error), (routes, return_routes))


def _as_decimals(texts: list[tuple[str, str]]) -> Any:
    """A row of values and a row of errors."""
    return np.frompyfunc(Decimal, 1, 1)(np.array(texts, dtype=object)).T


def _with_extras(values: Any, *extras: tuple[Any, bool]) -> Any:
    wanted = [extra for extra, is_wanted in extras if is_wanted]
    return (values, *wanted) if wanted else values
