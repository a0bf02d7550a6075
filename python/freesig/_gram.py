"""Gram matrices, in one call or in tiles."""

import os
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

from ._inputs import Floats, SampleLike, as_count, as_samples
from ._layout import Layout
from ._native import core
from ._settings import Options, as_callback, as_flag, parse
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
    return_routes: Literal[True],
    **options: Unpack[Options],
) -> tuple[Any, ...]: ...
def gram(
    X: SampleLike,
    Y: SampleLike | None = None,
    *,
    normalize: bool = False,
    return_error: bool = False,
    return_routes: bool = False,
    client: "Client | None" = None,
    checkpoint: str | os.PathLike[str] | None = None,
    tile: int = 64,
    **options: Unpack[Options],
) -> Floats | tuple[Any, ...]:
    """The kernel of each path of X with each path of Y, or of X with itself.

    A sample is a (paths, points, channels) array, or a list of paths of any lengths.

    normalize      divides each entry by sqrt(K(x, x) K(y, y))
    return_error   also returns the matrix of estimated errors
    return_routes  also returns, last, the names of the methods that ran
    client         a Dask client, whose workers compute tiles of `tile` by `tile` paths
    checkpoint     a folder that keeps each finished tile, so that a rerun resumes

    The other options are `kernel`'s.
    """
    settings, run = parse(options)
    xs, ys = as_samples(X, Y, Layout(options))
    normalize = as_flag(normalize, "normalize")
    if client is None and checkpoint is None:
        values, errors, routes = core.gram(xs, ys, settings.spec(), settings.tol, normalize, run)
        if return_routes:
            return (values, errors, routes) if return_error else (values, routes)
    elif return_routes:
        raise core.InputError("tiles do not record their routes")
    else:
        job = TiledGram(xs, ys, settings, normalize, as_count(tile, "tile", 1))
        values, errors = job.run(
            client, checkpoint, options.get("threads"), as_callback(options.get("progress"))
        )
    return (values, errors) if return_error else values
