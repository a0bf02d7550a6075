"""What the kernel functions return."""

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import ClassVar, NamedTuple

from ._inputs import Floats


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value in doubles. Its error is an estimate, and `route` names the method that ran."""

    value: float
    error: float
    route: str = field(default="", compare=False)
    certified: ClassVar[bool] = False

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        # The error would not cover a value rounded by a format.
        return format(self.value, spec) if spec else f"{self.value} +/- {self.error:.1e}"

    def __str__(self) -> str:
        return format(self)


@dataclass(frozen=True, slots=True)
class Certified:
    """The true value lies within `error` of `value`. Test a number against it with `in`."""

    value: Decimal
    error: Decimal
    route: str = field(default="", compare=False)
    certified: ClassVar[bool] = True

    def __float__(self) -> float:
        # Through Fraction, a value past the doubles is an OverflowError and not infinity.
        return float(Fraction(self.value))

    def __contains__(self, number: float | Fraction | Decimal | str) -> bool:
        return abs(Fraction(number) - Fraction(self.value)) <= Fraction(self.error)

    def __str__(self) -> str:
        return f"{self.value} +/- {self.error:e}"


def as_certified(found: tuple[list[tuple[str, str]], list[str]]) -> Certified:
    ((value, error),), routes = found
    return Certified(Decimal(value), Decimal(error), routes[-1])


class _GradientFields(NamedTuple):
    kernel: Estimate
    x: Floats
    y: Floats


class Gradient(_GradientFields):
    """A kernel, and its derivatives by the points of each path. It unpacks into those three."""

    #: Of every entry of `x` and `y`.
    error: float


class _GramGradientFields(NamedTuple):
    value: float
    X: list[Floats]
    Y: list[Floats]


class GramGradient(_GramGradientFields):
    """A weighted sum of kernels, and its derivative by each path of each sample."""

    #: The value again, with its error and its route.
    sum: Estimate
    #: Of every entry of `X` and `Y`.
    error: float


class TwoSampleResult(NamedTuple):
    mmd2: Estimate
    p_value: float
