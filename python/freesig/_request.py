"""The data and the options of one call, made ready for the extension."""

from collections.abc import Iterator, Sequence
from typing import Any, Self, Unpack

import numpy as np

from ._inputs import Floats, PathLike, Points, Sample, SampleLike, as_pair, as_samples
from ._layout import Layout, as_flag
from ._lifts import width_in, with_width
from ._native import core
from ._settings import Options, is_word, parse, refuse_unknown, warn
from ._times import attach_times


def is_fitted_to_data(options: Options) -> tuple[bool, bool]:
    """The scale, and the width."""
    return is_word(options.get("scale"), "auto"), is_word(width_in(options), "median")


class Request:
    """It finds the paths' times, reads the paths, and fits what is "auto" or "median" to them."""

    __slots__ = ("_added_times", "layout", "options", "run", "settings", "spec", "tol", "xs", "ys")

    xs: Sample
    ys: Sample | None

    def __init__(
        self,
        X: SampleLike,
        Y: SampleLike | None,
        options: Options,
        *,
        is_pair: bool = False,
        fits_columns: bool = False,
        reports: bool = True,
    ) -> None:
        """With `fits_columns`, Y alone is fitted to, if there is one."""
        refuse_unknown(options)
        #: As given, but for what was fitted.
        self.options = options
        given = [list(s) if isinstance(s, Iterator) else s for s in ([X] if Y is None else [X, Y])]
        timed = attach_times(
            given, ("xy" if is_pair else "XY")[: len(given)], options, is_pair=is_pair
        )
        self._added_times = timed is not None
        reading: Options = {}
        if timed is not None:
            # The times have settled which way round the axes are.
            reading = {"times": "last", "channels_first": options.get("channels_first") or False}
        self.layout = Layout({**options, **reading})
        first, second = [*(timed or given), None][:2]
        if is_pair:
            x, y = as_pair(first, second, layout=self.layout)
            self.xs, self.ys = [x], None if y is None else [y]
        else:
            self.xs, self.ys = as_samples(first, second, self.layout)
        if any(is_fitted_to_data(options)):
            self._fit(reading, fits_columns and Y is not None, reports)
        self.settings, self.run = parse({**self.options, **reading})
        self.spec, self.tol = self.settings.spec(), self.settings.tol

    @classmethod
    def of_pair(cls, x: PathLike, y: PathLike | None, options: Options) -> Self:
        """Each path becomes a sample of one."""
        return cls(x, y, options, is_pair=True)

    def _fit(self, reading: Options, to_columns: bool, reports: bool) -> None:
        fits_scale, fits_width = is_fitted_to_data(self.options)

        def options_with(scale: float, width: float) -> Options:
            options: Options = {**self.options, "scale": scale} if fits_scale else self.options
            return with_width(options, width) if fits_width else options

        spec = parse({**options_with(1, 1), **reading})[0].spec()
        xs = None if to_columns else self.xs
        scale, width = core.fitted(xs, self.ys, spec, fits_scale, fits_width)
        self.options = options_with(scale, width)
        if reports:
            name = "rbf" if self.options.get("static_kernel") is None else "sigma"
            found = [f"scale={scale}"] * fits_scale + [f"{name}={width}"] * fits_width
            warn(f"fitted to {'Y' if to_columns else 'the data'}: {', '.join(found)}")

    def pair(self) -> tuple[Points, Points | None]:
        return self.xs[0], None if self.ys is None else self.ys[0]

    def both(self) -> tuple[Sample, Sample]:
        if self.ys is None:
            raise core.InputError("Y is None, but a comparison needs two samples")
        return self.xs, self.ys

    def statistic(self, biased: bool, normalize: bool) -> core.Statistic:
        return core.Statistic(as_flag(biased, "biased"), as_flag(normalize, "normalize"), self.tol)

    def restore(self, derivatives: Floats | Sequence[Floats], *, of_y: bool = False) -> Any:
        """Gives the derivatives by one sample the shapes that its paths came in."""
        if isinstance(derivatives, np.ndarray):
            return np.ascontiguousarray(self.layout.points_first(derivatives))
        if self._added_times:
            derivatives = [path[:, :-1] for path in derivatives]
        return self.layout.restore(derivatives, len(self.xs) if of_y else 0)


def fitted(X: SampleLike, Y: SampleLike | None = None, **options: Unpack[Options]) -> Options:
    """The options, with `scale="auto"` and a "median" width replaced by their values on the paths.

    "auto" gives the median path a size of 1, or of 2.5 before a lift. "median" is the median
    distance between two points, after the other transforms. Pass the result to later calls, so
    that they share one kernel.
    """
    return Request(X, Y, options, reports=False).options
