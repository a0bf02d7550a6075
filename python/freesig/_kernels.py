"""The kernel of one pair of paths, its series, and gradients."""

from fractions import Fraction
from typing import Unpack, overload

from numpy.typing import ArrayLike

from ._inputs import PathLike, SampleLike, as_count, as_pair, as_samples, as_weights, to_fraction
from ._layout import Layout
from ._native import core
from ._results import Certified, Estimate, Gradient, GramGradient, as_certified
from ._settings import Options, SeriesOptions, as_digits, as_flag, parse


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
    scale     multiplies the data
    lead_lag  applies the lead-lag transform
    add_time  appends a channel that runs from 0 to 1
    rbf       sigma, to lift the points by exp(-r^2 / (2 sigma^2))
    level     cuts the kernel's series after this level
    method    "automatic"; "diagrams", "fock" or "automata" for the Schwinger-Dyson kernel;
              "sweep" or "features" for the signature kernel; "balls" for Arb
    threads   every processor by default; it never changes a result
    progress  True for a line on standard error, or a function of the fraction done

    channels_first  True for (channels, points) arrays; False vouches for a wide array
    missing         "skip" leaves out each point with a NaN; padding at the end is always dropped
    """
    settings, run = parse(options)
    first, second = as_pair(x, y, layout=Layout(options))
    if digits is None:
        return Estimate(*core.kernel(first, second, settings.spec(), settings.tol, run))
    count = as_digits(digits, options)
    return as_certified(core.certified_kernel(first, second, settings.spec(), count, run))


def series(
    x: PathLike, y: PathLike | None = None, *, level: int, **options: Unpack[SeriesOptions]
) -> list[Fraction]:
    """The exact, signed terms of the kernel's series, for levels 0 to `level`."""
    settings, run = parse({**options})
    first, second = as_pair(x, y, layout=Layout(options))
    terms = core.series(first, second, settings.spec(), as_count(level, "level"), run)
    return [to_fraction(term) for term in terms]


def gradient(x: PathLike, y: PathLike, **options: Unpack[Options]) -> Gradient:
    """The kernel and its derivatives by the points of x and y. The options are `kernel`'s."""
    settings, run = parse(options)
    layout = Layout(options)
    first, second = as_pair(x, y, layout=layout)
    if second is None:
        raise core.InputError("y is None, but a gradient needs two paths")
    value, by_x, by_y, error = core.gradient(first, second, settings.spec(), settings.tol, run)
    result = Gradient(Estimate(*value), *layout.restore([by_x, by_y]))
    result.error = error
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
    settings, run = parse(options)
    layout = Layout(options)
    total, by_xs, by_ys, error = core.gram_gradient(
        *as_samples(X, Y, layout),
        as_weights(weights),
        settings.spec(),
        settings.tol,
        as_flag(normalize, "normalize"),
        run,
    )
    derivatives = layout.restore(by_xs + by_ys)
    result = GramGradient(total[0], derivatives[: len(by_xs)], derivatives[len(by_xs) :])
    result.sum, result.error = Estimate(*total), error
    return result
