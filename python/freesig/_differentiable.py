"""The kernels and their pull-backs as functions of flat lists of arrays, for Torch and JAX."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from ._features import signature, signature_gradient
from ._inputs import Floats
from ._lifts import with_width
from ._native import core
from ._request import Request, is_fitted_to_data
from ._settings import as_flag, is_word, parse

Name: TypeAlias = Literal["kernel", "paired", "gram", "mmd", "kernel_scores", "signature"]
Shape: TypeAlias = tuple[int, ...]

#: These give one number, whose derivatives come from the same pass.
ONE_PASS = ("kernel", "mmd")


@dataclass(frozen=True, eq=False)
class Call:
    """All of a call but its arrays.

    The arrays are those of each sample and then the learned options. All have the same leading
    axes, each place along which is a call of its own.
    """

    name: Name
    #: For each sample, the number of its arrays if each is one path, or 0 if one holds them all.
    counts: tuple[int, ...]
    #: Of "scale", "time_weight" and "rbf", which stands for any width.
    learned: tuple[str, ...]
    #: Each array's axes after the leading ones.
    ranks: tuple[int, ...]
    options: Any
    #: The name of the result's type, and its largest number.
    dtype: tuple[str, float]

    @property
    def has_slopes(self) -> bool:
        return self.name in ONE_PASS

    def check_options(self) -> None:
        """Raises the errors that need no values."""
        options: Any = dict(self.options)
        for name in ("biased", "normalize"):
            as_flag(options.pop(name, False), name)
        fits_scale, fits_width = is_fitted_to_data(options)
        options = with_width(options, 1) if fits_width else options
        options = {**options, "scale": 1} if fits_scale else options
        if not (options.get("times") is None or is_word(options["times"], "ignore")):
            options["times"] = "last"
        parse(options)[0].spec()

    def shape(self, shapes: Sequence[Shape]) -> Shape:
        """Of the result."""
        leading = tuple(shapes[0][: len(shapes[0]) - self.ranks[0]])
        starts = (0, max(self.counts[0], 1))
        sizes = [
            count or shapes[start][-3] for count, start in zip(self.counts, starts, strict=False)
        ]
        if self.name == "signature":
            return (*leading, sizes[0], self._words(shapes[0]))
        if self.name == "gram":
            return (*leading, sizes[0], sizes[-1])
        return leading if self.has_slopes else (*leading, sizes[-1])

    def forward(self, arrays: Sequence[Any], wanted: Sequence[bool]) -> list[Floats]:
        """The result and then, only if it `has_slopes`, its derivative by each wanted array."""
        doubles = [np.asarray(array, np.float64) for array in arrays]
        shape = self.shape([array.shape for array in doubles])
        if not (self.has_slopes and any(wanted)):
            found = self._map(doubles, [shape], lambda call, own, _: [call._value(own)])
        else:
            shapes = [array.shape for array in picked(doubles, wanted)]
            found = self._map(
                doubles, [shape, *shapes], lambda call, own, _: call._value_and_slopes(own, wanted)
            )
        if not (np.abs(found[0]) <= self.dtype[1]).all():
            raise core.LimitError(f"the result overflows {self.dtype[0]}; scale the data down")
        return found

    def pull_back(
        self, arrays: Sequence[Any], weights: Any, wanted: Sequence[bool]
    ) -> list[Floats]:
        """The derivative of the sum of `weights` times the result, by each wanted array."""
        doubles = [np.asarray(array, np.float64) for array in arrays]
        shapes = [array.shape for array in picked(doubles, wanted)]

        def solve(call: Call, own: list[Floats], weights: Floats) -> list[Any]:
            # A loss scaler finds its scale from gradients that are not finite, so those pass.
            if not np.isfinite(weights).all():
                return [np.full(array.shape, np.nan) for array in picked(own, wanted)]
            return call._slopes(own, np.array(weights, order="C"), wanted)[1]

        return self._map(doubles, shapes, solve, np.asarray(weights, np.float64))

    @staticmethod
    def scaled(slopes: Sequence[Any], weights: Any) -> list[Any]:
        """`pull_back` from the slopes that `forward` gave, in any library's arrays."""
        return [
            slope * weights.reshape((*weights.shape, *[1] * (slope.ndim - weights.ndim)))
            for slope in slopes
        ]

    def _map(
        self,
        arrays: list[Floats],
        shapes: Sequence[Shape],
        solve: Callable[["Call", list[Floats], Any], list[Any]],
        weights: Floats | None = None,
    ) -> list[Floats]:
        """Solves each place along the leading axes. The results have these shapes."""
        leading = arrays[0].shape[: arrays[0].ndim - self.ranks[0]]
        if leading and math.prod(leading) > 0 and self._can_be_one_batch():
            is_signature = self.name == "signature"
            batch = replace(
                self,
                name=self.name if is_signature else "paired",
                counts=(0,) * len(arrays),
                ranks=(3,) * len(arrays),
            )
            flat = [array.reshape(-1, *array.shape[-2:]) for array in arrays]
            if weights is not None:
                weights = weights.reshape((len(flat[0]), -1) if is_signature else -1)
            found = solve(batch, flat, weights)
            return [part.reshape(shape) for part, shape in zip(found, shapes, strict=True)]
        results = [np.empty(shape) for shape in shapes]
        for place in np.ndindex(*leading):
            own = [np.asarray(array[place]) for array in arrays]
            found = solve(self, own, None if weights is None else weights[place])
            for result, part in zip(results, found, strict=True):
                result[place] = part
        return results

    def _can_be_one_batch(self) -> bool:
        """Whether each result depends on its own paths alone, so that all can share the lanes."""
        times = self.options.get("times")
        return (
            (
                self.name == "kernel"
                or (self.name in ("paired", "signature") and not any(self.counts))
            )
            and not self.learned
            and not any(is_fitted_to_data(self.options))
            and (times is None or isinstance(times, str))
        )

    def _words(self, shape: Shape) -> int:
        times = self.options.get("times")
        channels = shape[-2 if self.options.get("channels_first") else -1] - is_word(times, "last")
        has_time = self.options.get("add_time") or not (times is None or is_word(times, "ignore"))
        letters = channels * (2 if self.options.get("lead_lag") else 1) + bool(has_time)
        return sum(letters**k for k in range(self.options["level"] + 1))

    def _unpack(self, arrays: Sequence[Floats]) -> tuple[list[Any], Any]:
        """The samples, and the options with the learned values."""
        rest: Iterator[Any] = iter(arrays)
        samples = [[next(rest) for _ in range(n)] if n else next(rest) for n in self.counts]
        options = dict(self.options)
        for name, value in zip(self.learned, rest, strict=True):
            plain = value.tolist()
            options = with_width(options, plain) if name == "rbf" else {**options, name: plain}
        return samples, options

    def _request(self, arrays: Sequence[Floats]) -> tuple[Request, bool, bool]:
        """And `biased` and `normalize`."""
        samples, options = self._unpack(arrays)
        biased, normalize = (as_flag(options.pop(n, False), n) for n in ("biased", "normalize"))
        if self.name == "kernel":
            return Request.of_pair(samples[0][0], samples[1][0], options), biased, normalize
        X, Y = [*samples, None][:2]
        return Request(X, Y, options, fits_columns=self.name == "gram"), biased, normalize

    def _value(self, arrays: Sequence[Floats]) -> Any:
        if self.name == "signature":
            samples, options = self._unpack(arrays)
            return signature(samples[0], **options)
        call, biased, normalize = self._request(arrays)
        if self.name == "gram":
            return core.gram_values(call.xs, call.ys, call.spec, call.tol, normalize, call.run)[0]
        if self.name in ("kernel", "paired"):
            values = core.paired(*call.both(), call.spec, call.tol, normalize, call.run)[0]
            return values[0, 0] if self.has_slopes else values.ravel()
        arguments = *call.both(), call.spec, call.statistic(biased, normalize), call.run
        if self.name == "mmd":
            return core.mmd(*arguments)[0]
        return [score[0] for score in core.kernel_scores(*arguments)]

    def _value_and_slopes(self, arrays: Sequence[Floats], wanted: Sequence[bool]) -> list[Any]:
        if self.has_slopes:
            value, slopes = self._slopes(arrays, np.ones(()), wanted)
            return [value, *slopes]
        # Kernels that became one batch of pairs.
        return [self._value(arrays), *self._slopes(arrays, np.ones(len(arrays[0])), wanted)[1]]

    def _slopes(
        self, arrays: Sequence[Floats], weights: Floats, wanted: Sequence[bool]
    ) -> tuple[float, list[Any]]:
        """The result, if it is one number, and the derivatives of the weighted sum."""
        if self.name == "signature":
            samples, options = self._unpack(arrays)
            by_paths = signature_gradient(samples[0], weights=weights, **options)
            return 0, picked(list(by_paths) if self.counts[0] else [np.asarray(by_paths)], wanted)
        call, biased, normalize = self._request(arrays)
        spec, tol, run = call.spec, call.tol, call.run
        if self.name == "gram":
            found = core.gram_gradient(call.xs, call.ys, weights, spec, tol, normalize, run)
        elif self.name == "kernel_scores":
            statistic = call.statistic(biased, normalize)
            found = core.kernel_scores_gradient(*call.both(), weights, spec, statistic, run)
        elif self.name == "mmd":
            middle, end = max(self.counts[0], 1), len(arrays) - len(self.learned)
            by_x, by_y = (
                any([*part, *wanted[end:]]) for part in (wanted[:middle], wanted[middle:])
            )
            statistic = call.statistic(biased, normalize)
            found = core.mmd_gradient(*call.both(), spec, statistic, by_x, by_y, run)
        else:
            vector = np.ones(1) if self.has_slopes else weights
            found = core.paired_gradient(*call.both(), vector, spec, tol, normalize, run)
        (value, *_), by_xs, by_ys, _, (by_scales, by_time_weight, by_width) = found
        slopes: list[Any] = []
        for count, sample, of_y in zip(self.counts, (by_xs, by_ys), (False, True), strict=False):
            restored = call.restore(sample, of_y=of_y)
            slopes += restored if count else [np.asarray(restored)]
        by_scale = by_scales if call.settings.channel_scales else sum(by_scales)
        by_option = {"scale": by_scale, "time_weight": by_time_weight, "rbf": by_width}
        slopes = picked([*slopes, *(np.array(by_option[name]) for name in self.learned)], wanted)
        return value, self.scaled(slopes, weights) if self.has_slopes else slopes


def picked(items: Sequence[Any], wanted: Sequence[bool]) -> list[Any]:
    return [item for item, is_wanted in zip(items, wanted, strict=True) if is_wanted]


def placed(items: Sequence[Any], wanted: Sequence[bool]) -> list[Any]:
    """One item for each wanted array, and None for each other."""
    rest = iter(items)
    return [next(rest) if is_wanted else None for is_wanted in wanted]
