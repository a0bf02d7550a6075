"""A scikit-learn transformer that turns paths into a precomputed kernel."""

import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ._inputs import Floats, Number, Sample, SampleLike, as_samples
from ._layout import Layout, Missing
from ._native import core
from ._settings import Kind, as_flag, parse

__all__ = ["PathKernel"]


class PathKernel(TransformerMixin, BaseEstimator):
    """Maps each path to its kernels with the paths seen in `fit`.

    Follow it with an estimator that takes `kernel="precomputed"`. The parameters are those of
    `freesig.gram`.
    """

    # For a transformer that was pickled without them.
    channels_first: bool | None = None
    missing: Missing = "refuse"

    def __init__(
        self,
        kind: Kind = "sd",
        *,
        scale: Number = 1,
        add_time: bool = False,
        lead_lag: bool = False,
        rbf: Number | None = None,
        normalize: bool = False,
        tol: float = 1e-12,
        threads: int | None = None,
        channels_first: bool | None = None,
        missing: Missing = "refuse",
    ) -> None:
        self.kind = kind
        self.scale = scale
        self.add_time = add_time
        self.lead_lag = lead_lag
        self.rbf = rbf
        self.normalize = normalize
        self.tol = tol
        self.threads = threads
        self.channels_first = channels_first
        self.missing = missing

    def fit(self, X: SampleLike, y: Any = None) -> Self:
        self.paths_ = copy.deepcopy(self._sample(X, self.channels_first))
        return self

    def transform(self, X: SampleLike) -> Floats:
        check_is_fitted(self)
        # The training paths have settled which way round the axes are.
        return self._gram(self._sample(X, self.channels_first or False), self.paths_)

    def fit_transform(self, X: SampleLike, y: Any = None) -> Floats:
        return self._gram(self.fit(X).paths_, None)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array([f"pathkernel{i}" for i in range(len(self.paths_))], dtype=object)

    def _sample(self, X: SampleLike, channels_first: bool | None) -> Sample:
        layout = Layout({"channels_first": channels_first, "missing": self.missing})
        return as_samples(X, None, layout)[0]

    def _gram(self, xs: Any, ys: Any) -> Floats:
        options = self.get_params()
        normalize = as_flag(options.pop("normalize"), "normalize")
        settings, run = parse(options)
        return core.gram(xs, ys, settings.spec(), settings.tol, normalize, run)[0]
