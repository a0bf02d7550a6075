"""How the caller's arrays hold their paths: the order of the axes, and the holes."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import core

Missing: TypeAlias = Literal["refuse", "skip"]

_SPACE_DIMENSIONS = 3


def as_flag(value: object, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise core.InputError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def as_optional_flag(value: object, name: str) -> bool | None:
    return None if value is None else as_flag(value, name)


def _is_hole(value: object) -> bool:
    return value is None or (isinstance(value, float | np.floating) and bool(np.isnan(value)))


def _rows_look_like_series(paths: Sequence[NDArray[Any]]) -> bool:
    """Whether neighbours in a row are alike, as the values of a series are and channels are not."""
    if all(len(path) == 1 for path in paths):
        return any(path.shape[1] > _SPACE_DIMENSIONS for path in paths)
    steps = spread = 0.0
    with np.errstate(all="ignore"):
        for path in paths:
            if path.dtype.kind not in "biuf":
                return False
            values = path.astype(np.float64)
            if np.isnan(values[:, -1]).all():  # Padding, at the end of the rows.
                return True
            means = np.nansum(values, axis=1) / np.isfinite(values).sum(axis=1)
            steps += np.nansum(np.diff(values, axis=1) ** 2)
            spread += np.nansum((values - means[:, None]) ** 2)
    # Independent values have twice as much in their steps as in their spread.
    return bool(0 < steps < spread)


class Layout:
    """The options `channels_first` and `missing` of one call.

    It remembers which points it left out of each path, so that `restore` can undo that.
    """

    __slots__ = ("_count", "_shortened", "channels_first", "skips")

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.channels_first = as_optional_flag(options.get("channels_first"), "channels_first")
        self.skips = "missing" in options and core.skips_missing(str(options["missing"]))
        self._count = 0
        self._shortened: dict[int, tuple[int, list[int]]] = {}

    def axes(self) -> str:
        return "channels, points" if self.channels_first else "points, channels"

    def refuse_if_transposed(self, arrays: Sequence[NDArray[Any]], *, pair: bool = False) -> None:
        """Judges all the paths or batches of a call together, since they share their layout.

        The shape is enough for a sample. A `pair` of short paths in many channels is common in
        tests of kernels, so there the values must point the same way.
        """
        if self.channels_first is not None:
            return
        points = channels = 0
        for array in arrays:
            points, channels = max(points, array.shape[-2]), max(channels, array.shape[-1])
        # Most calls end here, before any value is looked at.
        if points >= channels or not core.looks_transposed(points, channels, False):
            return
        at_origin = all((array[..., 0, :] == 0).all() for array in arrays)
        if core.looks_transposed(points, channels, at_origin) and (
            not pair or _rows_look_like_series(arrays)
        ):
            raise core.InputError(
                f"{points} point{'s' * (points > 1)} in {channels} channels looks transposed; give "
                "channels_first=True if the last axes are (channels, points), as in aeon, or "
                "channels_first=False if they are (points, channels)"
            )

    def points_first(self, array: NDArray[Any]) -> NDArray[Any]:
        return array.swapaxes(-1, -2) if self.channels_first else array

    def points_to_read(self, path: NDArray[Any], name: str) -> list[int]:
        """The positions of the points of the next path, without padding and skipped points."""
        path = self.points_first(path)
        holes = np.isnan(path) if path.dtype.kind == "f" else np.frompyfunc(_is_hole, 1, 1)(path)
        try:
            kept = core.points_to_read(holes.astype(np.float64, order="C"), self.skips)
        except core.InputError as error:
            raise core.InputError(f"{name}: {error}") from None
        if len(kept) < len(path):
            self._shortened[self._count] = len(path), kept
        self._count += 1
        return kept

    def pass_whole(self, paths: int) -> None:
        """Counts paths that are read with all their points."""
        self._count += paths

    def restore(
        self, derivatives: Sequence[NDArray[np.float64]], first: int = 0
    ) -> list[NDArray[np.float64]]:
        """Gives the derivative by each path read the shape of that path, with 0 where left out.

        They are those of the paths from number `first` on.
        """
        whole = list(derivatives)
        for index, (points, kept) in self._shortened.items():
            if 0 <= (k := index - first) < len(whole):
                whole[k] = np.zeros((points, derivatives[k].shape[1]))
                whole[k][kept] = derivatives[k]
        return [np.ascontiguousarray(self.points_first(part)) for part in whole]

    def fill_grid(self, grid: NDArray[np.float64]) -> NDArray[np.float64]:
        """Gives a grid over the points of two paths a line for each that was left out too."""
        for axis, (points, kept) in self._shortened.items():
            latest = np.searchsorted(kept, np.arange(points), side="right") - 1
            grid = grid.take(np.maximum(latest, 0), axis)
        return grid
