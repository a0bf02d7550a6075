"""The kernel of one pair of paths, its series, and the kernels of their prefixes."""

from fractions import Fraction
from typing import Any, Literal, Unpack, overload

from ._inputs import Floats, PathLike, as_count, to_fraction
from ._native import core
from ._request import Request
from ._results import Certified, Estimate, as_certified
from ._settings import Options, SeriesOptions, as_digits


@overload
def kernel(
    x: PathLike, y: PathLike | None = None, *, digits: None = None, **options: Unpack[Options]
) -> Estimate: ...
@overload
def kernel(
    x: PathLike, y: PathLike | None = None, *, digits: int, **options: Unpack[Options]
) -> Certified: ...
def kernel(
    x: PathLike, y: PathLike | None = None, *, digits: int | None = None, **options: Unpack[Options]
) -> Estimate | Certified:
    """The kernel of two (points, channels) paths, or the Schwinger-Dyson kernel of one.

    With `digits`, the result is certified to that many digits. The options are:

    kind      "sd" for the Schwinger-Dyson kernel (the default), "sig" for the signature kernel
    tol       the limit on truncation in doubles; 1e-12 by default and at least 1e-15
    level     cuts the kernel's series after this level
    method    "automatic"; "diagrams", "fock" or "automata" for the Schwinger-Dyson kernel;
              "sweep" or "features" for the signature kernel; "balls" for Arb
    threads   every processor by default; it never changes a result
    progress  True for a line on standard error, or a function of the fraction done

    scale          multiplies the data: a number, one for each channel, or "auto"
    base_point     starts each path from the origin
    lead_lag       applies the lead-lag transform
    add_time       appends a channel that runs from 0 to 1, spaced as a DataFrame's time index is
    times          appends it, spaced as these times: one vector, one for each path, a tuple
                   (for x, for y), "index", or "last" for the last channel; "ignore" uses no index
    time_weight    multiplies that channel
    time_unit      makes it reach 1 after this long, and not at the end of each path
    rbf            sigma or "median", to lift the points by exp(-r^2 / (2 sigma^2))
    static_kernel  another lift: a `Matern`, a `RationalQuadratic`, or a function (P, Q) -> matrix

    channels_first  True for (channels, points) arrays; False vouches for a wide array
    missing         "skip" leaves out each point with a NaN; padding at the end is always dropped
    """
    call = Request.of_pair(x, y, options)
    if digits is None:
        return Estimate(*core.kernel(*call.pair(), call.spec, call.tol, call.run))
    count = as_digits(digits, options)
    return as_certified(core.certified_kernel(*call.pair(), call.spec, count, call.run))


def series(
    x: PathLike, y: PathLike | None = None, *, level: int, **options: Unpack[SeriesOptions]
) -> list[Fraction]:
    """The exact, signed terms of the kernel's series, for levels 0 to `level`."""
    whole: Options = {**options, "level": None}
    call = Request.of_pair(x, y, whole)
    terms = core.series(*call.pair(), call.spec, as_count(level, "level"), call.run)
    return [to_fraction(term) for term in terms]


@overload
def prefix_kernels(
    x: PathLike, y: PathLike, *, return_error: Literal[False] = False, **options: Unpack[Options]
) -> Floats: ...
@overload
def prefix_kernels(
    x: PathLike, y: PathLike, *, return_error: Literal[True], **options: Unpack[Options]
) -> tuple[Floats, Floats]: ...
def prefix_kernels(
    x: PathLike, y: PathLike, *, return_error: bool = False, **options: Unpack[Options]
) -> Any:
    """Entry (i, j) is the kernel of x up to point i and y up to point j, all from one solve.

    The paths are transformed whole and then cut. A point that is left out repeats the entries of
    the one before. With `return_error`, the errors follow. The other options are `kernel`'s.
    """
    call = Request.of_pair(x, y, options)
    first, second = call.pair()
    if second is None:
        raise core.InputError("y is None, but prefix kernels need two paths")
    grids = core.prefix_kernels(first, second, call.spec, call.tol, call.run)[:2]
    values, errors = (call.layout.fill_grid(grid) for grid in grids)
    return (values, errors) if return_error else values
