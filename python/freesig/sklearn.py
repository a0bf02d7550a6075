"""A scikit-learn transformer that turns paths into a precomputed kernel."""

import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ._inputs import Floats, Number, Sample, SampleLike
from ._layout import Missing
from ._lifts import StaticKernel, width_in, with_width
from ._native import core
from ._request import Request, is_fitted_to_data
from ._settings import Kind, as_flag, make_run
from ._times import with_equal_times

__all__ = ["PathKernel"]

_TRANSFORMS = ("scale", "base_point", "add_time", "lead_lag", "rbf", "static_kernel")
_OWN_CHOICE = {"scale": "auto", "add_time": True, "rbf": "median", "normalize": True}


class PathKernel(TransformerMixin, BaseEstimator):
    """Maps each path to its kernels with the paths seen in `fit`.

    Follow it with an estimator that takes `kernel="precomputed"`. The parameters are those of
    `freesig.gram`, and None stands for not given. With none of `scale`, `base_point`, `add_time`,
    `lead_lag`, `rbf` and `static_kernel`, it takes `scale="auto", add_time=True, rbf="median"`, and
    normalises. `scale=1` gives the kernel of the paths as they are.

    `fit` leaves the scale in `scale_`, and the width of any lift in `rbf_`.
    """

    # For a transformer that was pickled without them.
    channels_first: bool | None = None
    missing: Missing = "refuse"
    base_point = times = time_weight = time_unit = static_kernel = level = None
    _has_own_times = False

    def __init__(
        self,
        kind: Kind = "sd",
        *,
        scale: Any = None,
        base_point: bool | None = None,
        add_time: bool | None = None,
        times: Any = None,
        time_weight: Number | None = None,
        time_unit: Any = None,
        lead_lag: bool | None = None,
        rbf: Number | None = None,
        static_kernel: StaticKernel | None = None,
        normalize: bool | None = None,
        level: int | None = None,
        tol: float = 1e-12,
        threads: int | None = None,
        channels_first: bool | None = None,
        missing: Missing = "refuse",
    ) -> None:
        self.kind = kind
        self.scale = scale
        self.base_point = base_point
        self.add_time = add_time
        self.times = times
        self.time_weight = time_weight
        self.time_unit = time_unit
        self.lead_lag = lead_lag
        self.rbf = rbf
        self.static_kernel = static_kernel
        self.normalize = normalize
        self.level = level
        self.tol = tol
        self.threads = threads
        self.channels_first = channels_first
        self.missing = missing

    def fit(self, X: SampleLike, y: Any = None) -> Self:
        call = self._fit(X)
        # Pricing the matrix meets every fault of the paths and the parameters.
        core.chosen_method(call.xs, None, call.spec, call.tol, make_run(self.threads, quiet=True))
        return self._keep(call)

    def fit_transform(self, X: SampleLike, y: Any = None) -> Floats:
        call = self._fit(X)
        matrix = core.gram_values(call.xs, None, call.spec, call.tol, self._options()[1], call.run)[
            0
        ]
        self._keep(call)
        return matrix

    def transform(self, X: SampleLike) -> Floats:
        check_is_fitted(self)
        options, normalize = self._options()
        fits_scale, fits_width = is_fitted_to_data(options)
        if fits_scale:
            options["scale"] = self.scale_
        if fits_width:
            options = with_width(options, self.rbf_)
        # The training paths have settled which way round the axes are.
        options["channels_first"] = self.channels_first or False
        call = Request(X, None, options)
        rows, columns, settings = call.xs, self.paths_, call.settings
        # An index may be uneven in only one of the two samples.
        if settings.own_times != self._has_own_times:
            if settings.time_unit is not None:
                raise core.InputError("with time_unit, both samples or neither need a time index")
            if settings.own_times:
                columns = with_equal_times(columns)
            else:
                rows, settings = with_equal_times(rows), replace(settings, own_times=True)
        return core.gram_values(rows, columns, settings.spec(), call.tol, normalize, call.run)[0]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array([f"pathkernel{i}" for i in range(len(self.paths_))], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        tags.input_tags.allow_nan = self.missing == "skip"
        return tags

    def _options(self) -> tuple[Any, bool]:
        """Those that were given or are chosen, and whether to normalise."""
        given = {k: v for k, v in self.get_params(deep=False).items() if v is not None}
        options = given if given.keys() & _TRANSFORMS else {**_OWN_CHOICE, **given}
        return options, as_flag(options.pop("normalize", False), "normalize")

    def _fit(self, X: SampleLike) -> Request:
        return Request(X, None, self._options()[0], reports=False)

    def _keep(self, call: Request) -> Self:
        self.paths_: Sample = copy.deepcopy(call.xs)
        self.scale_ = call.options.get("scale", 1)
        self.rbf_ = width_in(call.options)
        self._has_own_times = call.settings.own_times
        return self
