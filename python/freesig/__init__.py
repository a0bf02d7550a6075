"""Certified Schwinger-Dyson and signature kernels on paths."""

from . import combinatorics, testing
from ._data import fractional_brownian, read
from ._features import features, signature, signature_gradient
from ._gradients import gradient, gram_gradient, paired_gradient
from ._gram import gram, paired
from ._kernels import kernel, prefix_kernels, series
from ._lifts import Matern, RationalQuadratic
from ._native import core as _native_core
from ._request import fitted
from ._results import Certified, Estimate, Gradient, GramGradient, TwoSampleResult
from ._settings import Notice
from ._statistics import kernel_scores, mmd, two_sample_test
from ._theory import moment, moment_coefficients, verify

__version__: str = _native_core.version

InputError = _native_core.InputError
LimitError = _native_core.LimitError

__all__ = [
    "Certified",
    "Estimate",
    "Gradient",
    "GramGradient",
    "InputError",
    "LimitError",
    "Matern",
    "Notice",
    "RationalQuadratic",
    "TwoSampleResult",
    "combinatorics",
    "features",
    "fitted",
    "fractional_brownian",
    "gradient",
    "gram",
    "gram_gradient",
    "kernel",
    "kernel_scores",
    "mmd",
    "moment",
    "moment_coefficients",
    "paired",
    "paired_gradient",
    "prefix_kernels",
    "read",
    "series",
    "signature",
    "signature_gradient",
    "testing",
    "two_sample_test",
    "verify",
]
