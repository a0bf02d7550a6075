"""Comparisons of two samples of paths. Errors are numerical, and say nothing of sampling noise."""

from typing import Unpack, overload

from ._inputs import Floats, Sample, SampleLike, as_count, as_samples, as_seed
from ._layout import Layout
from ._native import core
from ._results import Certified, Estimate, TwoSampleResult, as_certified
from ._settings import Options, as_digits, as_flag, parse


def _prepare(
    X: SampleLike,
    Y: SampleLike,
    biased: bool,
    normalize: bool,
    options: Options,
    layout: Layout | None = None,
) -> tuple[tuple[Sample, Sample, core.Spec, core.Statistic], core.Run]:
    settings, run = parse(options)
    statistic = core.Statistic(
        as_flag(biased, "biased"), as_flag(normalize, "normalize"), settings.tol
    )
    xs, ys = as_samples(X, Y, layout or Layout(options))
    if ys is None:
        raise core.InputError("Y is None, but a comparison needs two samples")
    return (xs, ys, settings.spec(), statistic), run


@overload
def mmd(
    X: SampleLike,
    Y: SampleLike,
    *,
    biased: bool = False,
    normalize: bool = False,
    digits: None = None,
    **options: Unpack[Options],
) -> Estimate: ...
@overload
def mmd(
    X: SampleLike,
    Y: SampleLike,
    *,
    biased: bool = False,
    normalize: bool = False,
    digits: int,
    **options: Unpack[Options],
) -> Certified: ...
def mmd(
    X: SampleLike,
    Y: SampleLike,
    *,
    biased: bool = False,
    normalize: bool = False,
    digits: int | None = None,
    **options: Unpack[Options],
) -> Estimate | Certified:
    """The squared maximum mean discrepancy. The unbiased estimate can be negative.

    With `digits`, the result is certified to that many digits.
    """
    arguments, run = _prepare(X, Y, biased, normalize, options)
    if digits is None:
        return Estimate(*core.mmd(*arguments, run))
    return as_certified(core.certified_mmd(*arguments, as_digits(digits, options), run))


def mmd_gradient(
    X: SampleLike,
    Y: SampleLike,
    biased: bool,
    normalize: bool,
    varied: tuple[bool, bool],
    options: Options,
) -> tuple[float, list[Floats]]:
    """`mmd`, and its derivative by each path of X and then Y; 0 for a sample that is not varied."""
    layout = Layout(options)
    arguments, run = _prepare(X, Y, biased, normalize, options, layout)
    (value, *_), by_xs, by_ys, _ = core.mmd_gradient(*arguments, *varied, run)
    return value, layout.restore(by_xs + by_ys)


def kernel_scores(
    X: SampleLike,
    Y: SampleLike,
    *,
    biased: bool = False,
    normalize: bool = False,
    **options: Unpack[Options],
) -> list[Estimate]:
    """For each outcome y in Y, E K(X, X') - 2 E K(X, y) of the forecast X. Lower is better."""
    arguments, run = _prepare(X, Y, biased, normalize, options)
    return [Estimate(*score) for score in core.kernel_scores(*arguments, run)]


def two_sample_test(
    X: SampleLike,
    Y: SampleLike,
    *,
    permutations: int = 999,
    seed: int = 0,
    biased: bool = False,
    normalize: bool = False,
    **options: Unpack[Options],
) -> TwoSampleResult:
    """Tests whether X and Y have the same law, by relabelling the pooled paths at random."""
    arguments, run = _prepare(X, Y, biased, normalize, options)
    count = as_count(permutations, "permutations", 1)
    statistic, p_value = core.two_sample_test(*arguments, count, as_seed(seed), run)
    return TwoSampleResult(Estimate(*statistic), p_value)
