"""Finds the times of paths, and appends them as a last channel, as the library takes them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._inputs import Sample, _as_array, _path_array, _sample_arrays
from ._layout import Layout
from ._native import core
from ._settings import Options, is_word, warn

_TIME_NAMES = {"t", "time", "times", "timestamp", "date", "day", "year"}
_WORDS = ("index", "last", "ignore")


def _as_times(values: Any, name: str) -> NDArray[Any]:
    """Numbers. Dates and durations become seconds from the first."""
    if hasattr(values, "to_timestamp") and str(values.dtype).startswith("period"):
        values = values.to_timestamp()
    stamps = np.asarray(values)
    if stamps.ndim != 1 or stamps.size == 0:
        raise core.InputError(f"{name} must be a vector of times, not of shape {stamps.shape}")
    if stamps.dtype.kind == "O" and hasattr(stamps[0], "isoformat"):
        return np.array([(stamp - stamps[0]).total_seconds() for stamp in stamps])
    if stamps.dtype.kind == "M":
        # Months and years have no fixed length, but their first days do.
        stamps = stamps.astype(np.promote_types(stamps.dtype, "M8[s]"))
    if stamps.dtype.kind in "Mm":
        seconds: NDArray[Any] = (stamps - stamps[0]) / np.timedelta64(1, "s")
        return seconds
    return _as_array(values, name)


def _index_of(path: Any, layout: Layout) -> Any:
    if not (hasattr(path, "columns") and hasattr(path, "index")):
        return None
    return path.columns if layout.channels_first else path.index


def _tells_time(index: Any) -> bool:
    """Whole numbers are usually the labels of rows, unless their name says otherwise."""
    if index is None or index.nlevels > 1:
        return False
    if index.dtype.kind in "Mmf" or str(index.dtype).startswith("period"):
        return True
    if index.dtype.kind in "iu":
        return str(index.name).lower() in _TIME_NAMES
    return len(index) > 0 and hasattr(index[0], "isoformat") and hasattr(index[0], "year")


def _is_even(times: NDArray[Any]) -> bool:
    steps = np.diff(times.astype(np.float64))
    return bool((steps > 0).all() and np.allclose(steps, steps[:1], rtol=1e-12, atol=0))


def _is_vector(times: Any) -> bool:
    if hasattr(times, "dtype") and times.dtype != object:
        return bool(times.ndim == 1)
    return not any(isinstance(item, list | tuple | range) or np.ndim(item) > 0 for item in times)


def _with_times(path: NDArray[Any], times: NDArray[Any] | None, name: str, layout: Layout) -> Any:
    """None stands for equal steps."""
    points = layout.points_first(path)
    times = np.arange(len(points)) if times is None else times
    if len(times) != len(points):
        raise core.InputError(
            f"times has {len(times)} entries for the {len(points)} points of {name}"
        )
    fits_doubles = all(
        part.dtype.kind == "f" and part.itemsize <= 8
        if part.dtype.kind not in "biu"
        else np.abs(part.astype(np.float64)).max() < 2**53
        for part in (points, times)
    )
    joined = np.empty((len(points), points.shape[1] + 1), np.float64 if fits_doubles else object)
    joined[:, :-1], joined[:, -1] = points, times
    # A point with no values stays padding, whatever its time.
    is_blank = (joined[:, :-1] != joined[:, :-1]).all(axis=1)
    joined[is_blank, -1] = np.nan
    if (joined[~is_blank, -1] != joined[~is_blank, -1]).any() and not layout.skips:
        raise core.InputError(f"times has a missing value for {name}")
    return layout.points_first(joined)


def _given_times(times: Any, count: int, name: str) -> list[NDArray[Any] | None]:
    """For each path of one sample."""
    if not hasattr(times, "__len__") or isinstance(times, str):
        words = ", ".join(f'"{word}"' for word in _WORDS)
        raise core.InputError(f"times must be {words} or hold the times, not {times!r}")
    if _is_vector(times):
        return [_as_times(times, "times")] * count
    if len(times) != count:
        raise core.InputError(f"times has {len(times)} rows for the {count} paths of {name}")
    return [_as_times(row, f"times[{k}]") for k, row in enumerate(times)]


def _index_times(
    samples: Sequence[Any], options: Options, layout: Layout
) -> list[list[NDArray[Any] | None]] | None:
    """For each path of each sample, or None if no index is to be used."""
    is_asked = options.get("times") is not None
    indexes = [[_index_of(path, layout) for path in sample] for sample in samples]
    times = [
        [
            _as_times(index, "times, from the index,")
            if (index is not None if is_asked else _tells_time(index))
            else None
            for index in row
        ]
        for row in indexes
    ]
    found = [vector for row in times for vector in row if vector is not None]
    has_unit = options.get("time_unit") is not None
    if (is_asked or (found and has_unit)) and len(found) < sum(map(len, times)):
        raise core.InputError("times must come from an index for every path, but one has none")
    if is_asked:
        return times
    is_even = all(map(_is_even, found))
    if not options.get("add_time"):
        if not is_even:
            warn(
                "the time index of these paths is uneven or out of order, and is not used; give "
                'add_time=True to use it, or times="ignore"'
            )
        return None
    return None if not found or (is_even and not has_unit and not layout.skips) else times


def attach_times(
    samples: Sequence[Any], names: Sequence[str], options: Options, *, is_pair: bool
) -> list[Any] | None:
    """Each sample, or each path of a pair, with its times; or None if they need none.

    No sample may be an iterator.
    """
    given = options.get("times")
    if is_word(given, "last") or is_word(given, "ignore"):
        return None
    groups = [[sample] for sample in samples] if is_pair else samples
    if given is None and not any(
        hasattr(path, "columns") for group in groups if _is_listed(group) for path in group
    ):
        return None
    layout = Layout(options)
    arrays = [
        [_path_array(sample, name, layout)] if is_pair else _listed(sample, name, layout)
        for sample, name in zip(samples, names, strict=True)
    ]
    if given is None or is_word(given, "index"):
        if (times := _index_times(groups, options, layout)) is None:
            return None
    else:
        is_split = isinstance(given, tuple) and not _is_vector(given)
        if is_split and len(given) != len(samples):
            raise core.InputError(
                f"a tuple of times needs one entry for each of {', '.join(names)}"
            )
        times = [
            _given_times(given[k] if is_split else given, len(paths), name)
            for k, (paths, name) in enumerate(zip(arrays, names, strict=True))
        ]
    timed = [
        [
            _with_times(path, vector, name if is_pair else f"{name}[{k}]", layout)
            for k, (path, vector) in enumerate(zip(paths, row, strict=True))
        ]
        for paths, row, name in zip(arrays, times, names, strict=True)
    ]
    return [paths[0] for paths in timed] if is_pair else timed


def _is_listed(sample: Any) -> bool:
    """Whether it holds paths of their own, and is not one array of numbers."""
    return isinstance(sample, Iterable) and getattr(sample, "dtype", object) == object  # noqa: E721


def _listed(sample: Any, name: str, layout: Layout) -> list[NDArray[Any]]:
    arrays = _sample_arrays(sample, name, layout)
    return list(arrays[0]) if arrays[0].ndim == 3 else arrays


def with_equal_times(sample: Sample) -> Sample:
    """A sample that was read already, with the number of each point as its time."""
    return [
        np.column_stack([path, np.arange(len(path))])
        if isinstance(path, np.ndarray)
        else [[*point, (str(k), "1")] for k, point in enumerate(path)]
        for path in sample
    ]
