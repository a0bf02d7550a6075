"""Comparisons of two samples of paths. Errors are numerical, and say nothing of sampling noise."""

from typing import Unpack, overload

from ._inputs import Sample, SampleLike, as_count, as_seed
from ._native import core
from ._request import Request
from ._results import Certified, Estimate, TwoSampleResult, as_certified
from ._settings import Options, as_digits


def _prepare(
    X: SampleLike, Y: SampleLike, biased: bool, normalize: bool, options: Options
) -> tuple[tuple[Sample, Sample, core.Spec, core.Statistic], core.Run]:
    call = Request(X, Y, options)
    return (*call.both(), call.spec, call.statistic(biased, normalize)), call.run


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
    block: int = 1,
    biased: bool = False,
    normalize: bool = False,
    **options: Unpack[Options],
) -> TwoSampleResult:
    """Tests whether X and Y have the same law, by relabelling the pooled paths at random.

    Where neighbours depend on each other, as overlapping windows do, `block` of them are relabelled
    together. It should be several times the number that overlap.
    """
    arguments, run = _prepare(X, Y, biased, normalize, options)
    count = as_count(permutations, "permutations", 1)
    statistic, p_value = core.two_sample_test(
        *arguments, count, as_seed(seed), as_count(block, "block", 1), run
    )
    return TwoSampleResult(Estimate(*statistic), p_value)
