"""Checks arguments, and turns them into what the extension takes without losing a digit."""

import operator
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._layout import Layout
from ._native import core

Floats: TypeAlias = NDArray[np.float64]
Number: TypeAlias = float | Fraction | Decimal | str
#: Anything that NumPy can read as a (points, channels) array of real numbers.
PathLike: TypeAlias = Any
#: A (paths, points, channels) array, or paths of any lengths.
SampleLike: TypeAlias = Iterable[PathLike]
Ratio: TypeAlias = tuple[str, str]
Points: TypeAlias = Floats | list[list[Ratio]]
Sample: TypeAlias = Floats | list[Points]

_LARGEST_EXACT_INTEGER = 2**53
_LARGEST_BINARY_EXPONENT = 100_000


def to_integer(digits: str) -> int:
    # Decimal has no cap on the number of digits, unlike int and str.
    return int(Decimal(digits))


def to_fraction(ratio: Ratio) -> Fraction:
    return Fraction(to_integer(ratio[0]), to_integer(ratio[1]))


def _binary_ratio(mantissa: int, exponent: int) -> tuple[int, int]:
    if abs(exponent) > _LARGEST_BINARY_EXPONENT:
        raise core.LimitError(f"the binary exponent is past {_LARGEST_BINARY_EXPONENT}")
    return mantissa << max(exponent, 0), 1 << max(-exponent, 0)


def _integer_ratio(value: Any) -> tuple[Any, Any]:
    """Knows the numbers of SymPy, mpmath and python-flint by their members, and imports none."""
    if hasattr(value, "is_exact") and not value.is_exact():
        raise ValueError
    if hasattr(value, "_mpf_"):
        sign, mantissa, exponent, _ = value._mpf_
        if exponent and not mantissa:  # How an infinity or a NaN is held.
            raise ValueError
        return _binary_ratio(-int(mantissa) if sign else int(mantissa), int(exponent))
    if hasattr(value, "as_integer_ratio"):
        numerator, denominator = value.as_integer_ratio()
        return numerator, denominator
    if hasattr(value, "q"):
        return value.p, value.q
    return operator.index(value), 1


def _advice_on(value: Any) -> str:
    if hasattr(value, "rad") and hasattr(value, "man_exp") and value.is_finite():
        return "; a ball stands for many, so pass its mid()"
    if getattr(value, "is_number", False) and value.is_real:
        return "; it is no fraction, so round it with evalf(digits)"
    return ""


def as_ratio(value: Any, name: str) -> Ratio:
    """A real number, exactly. A float stands for its binary value, and text for its decimal one."""
    try:
        if isinstance(value, str | Decimal):
            return core.parse_number(str(value))
        if isinstance(value, np.integer | np.bool_):
            value = int(value)
        numerator, denominator = _integer_ratio(value)
    except core.LimitError as error:
        raise core.LimitError(f"{name}: {error}") from None
    except (AttributeError, OverflowError, TypeError, ValueError):
        raise core.InputError(
            f"{name} must be a finite real number, not {value!r}{_advice_on(value)}"
        ) from None
    return str(Decimal(int(numerator))), str(Decimal(int(denominator)))


def as_count(value: Any, name: str, least: int = 0, most: int = 2**31 - 1) -> int:
    try:
        count = operator.index(value)
    except TypeError:
        raise core.InputError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= count <= most:
        raise core.InputError(f"{name} must lie between {least} and {most}, not {count}")
    return count


def as_seed(value: Any) -> int:
    return as_count(value, "seed", most=2**64 - 1)


def _as_array(values: Any, name: str) -> NDArray[Any]:
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        raise core.InputError(f"{name} has masked entries; fill or drop them first")
    if type(values).__module__.partition(".")[0] in ("flint", "mpmath") and hasattr(
        values, "tolist"
    ):
        values = values.tolist()  # NumPy would round their matrices, or take one for a scalar.
    try:
        array = np.asarray(values)
    except ValueError:
        raise core.InputError(f"the rows of {name} differ in length") from None
    if array.dtype.kind not in "biufOU":
        raise core.InputError(f"{name} must hold real numbers, not {array.dtype}")
    # From a mixed list, NumPy rounds large integers to floats, and prints floats as text.
    if isinstance(values, list | tuple) and (
        array.dtype.kind == "U"
        or (array.dtype.kind == "f" and (np.abs(array) >= float(_LARGEST_EXACT_INTEGER)).any())
    ):
        return np.array(values, dtype=object)
    return array


def _unmasked(values: Any, layout: Layout) -> Any:
    """Masked entries are holes, where holes are skipped."""
    if layout.skips and isinstance(values, np.ma.MaskedArray) and values.dtype.kind in "biuf":
        return np.ma.filled(values if values.dtype.kind == "f" else values.astype(object), np.nan)
    return values


def _as_doubles(array: NDArray[Any]) -> Floats | None:
    """The array as contiguous doubles, if it is finite and that changes no value."""
    if array.dtype.kind in "OU" or array.dtype.itemsize > 8:
        return None
    doubles: Floats = array.astype(np.float64, order="C", copy=not array.flags.aligned)
    if array.dtype.kind != "f":
        return doubles if np.abs(doubles).max() < _LARGEST_EXACT_INTEGER else None
    return doubles if np.count_nonzero(np.isfinite(doubles)) == doubles.size else None


def _path_array(path: PathLike, name: str, layout: Layout) -> NDArray[Any]:
    array = _as_array(_unmasked(path, layout), name)
    if array.ndim != 2 or array.size == 0:
        one_channel = "values[None, :]" if layout.channels_first else "values[:, None]"
        hint = f"; for one channel, pass {one_channel}" if array.ndim == 1 and array.size else ""
        if isinstance(path, str) and path.startswith("("):
            hint = "; freesig.symbolic takes polynomial paths"
        raise core.InputError(
            f"{name} must have the shape ({layout.axes()}), with at least one of each, "
            f"not {array.shape}{hint}"
        )
    return array


def _to_points(array: NDArray[Any], name: str, layout: Layout) -> Points:
    arranged = layout.points_first(array)
    if (doubles := _as_doubles(arranged)) is not None:
        layout.pass_whole(1)
        return doubles
    kept = layout.points_to_read(array, name)
    arranged = arranged[kept]

    def place(i: int, j: int) -> str:
        return f"{name}[{j}, {kept[i]}]" if layout.channels_first else f"{name}[{kept[i]}, {j}]"

    if array.dtype.kind == "f" and not np.isfinite(arranged).all():
        i, j = np.argwhere(~np.isfinite(arranged))[0]
        advice = '; missing="skip" leaves such points out' if np.isnan(arranged[i, j]) else ""
        raise core.InputError(f"{place(i, j)} is {arranged[i, j]}, not a finite number{advice}")
    if (doubles := _as_doubles(arranged)) is not None:
        return doubles
    return [
        [as_ratio(value, place(i, j)) for j, value in enumerate(row)]
        for i, row in enumerate(arranged)
    ]


def _sample_arrays(paths: SampleLike, name: str, layout: Layout) -> list[NDArray[Any]]:
    """One array of three axes, or an array for each path."""
    if getattr(paths, "dtype", object) != object or hasattr(paths, "columns"):  # noqa: E721
        array = _as_array(_unmasked(paths, layout), name)
        if array.ndim != 3 or array.size == 0:
            raise core.InputError(
                f"{name} must be a list of paths or have the shape (paths, {layout.axes()}), "
                f"with at least one of each, not {array.shape}"
            )
        return [array]
    if not isinstance(paths, Iterable):
        raise core.InputError(f"{name} must be a list or an array of paths, not {paths!r}")
    arrays = [_path_array(path, f"{name}[{i}]", layout) for i, path in enumerate(paths)]
    if not arrays:
        raise core.InputError(f"{name} holds no paths")
    rows, columns = zip(*(array.shape for array in arrays), strict=True)
    if layout.channels_first is None and len(set(rows)) == 1 < len(set(columns)):
        raise core.InputError(
            f"the paths of {name} have from {min(columns)} to {max(columns)} channels; give "
            "channels_first=True if each is (channels, points), as in aeon"
        )
    return arrays


def _to_sample(arrays: list[NDArray[Any]], name: str, layout: Layout) -> Sample:
    if arrays[0].ndim == 3:
        if (doubles := _as_doubles(layout.points_first(arrays[0]))) is not None:
            layout.pass_whole(len(doubles))
            return doubles
        arrays = list(arrays[0])
    return [_to_points(array, f"{name}[{i}]", layout) for i, array in enumerate(arrays)]


def as_pair(
    x: PathLike, y: PathLike | None, *, layout: Layout | None = None, name: str = "x"
) -> tuple[Points, Points | None]:
    layout = layout or Layout({})
    arrays = [_path_array(x, name, layout)]
    if y is not None:
        arrays.append(_path_array(y, "y", layout))
    layout.refuse_if_transposed(arrays, pair=True)
    first = _to_points(arrays[0], name, layout)
    if y is None:
        return first, None
    second = _to_points(arrays[1], "y", layout)
    if len(first[0]) != len(second[0]):
        raise core.InputError(f"x has {len(first[0])} channels, but y has {len(second[0])}")
    return first, second


def as_samples(X: SampleLike, Y: SampleLike | None, layout: Layout) -> tuple[Sample, Sample | None]:
    xs = _sample_arrays(X, "X", layout)
    ys = [] if Y is None else _sample_arrays(Y, "Y", layout)
    layout.refuse_if_transposed(xs + ys)
    return _to_sample(xs, "X", layout), _to_sample(ys, "Y", layout) if ys else None


def as_weights(weights: Any) -> Floats:
    array = _as_array(weights, "weights")
    if array.ndim != 2:
        raise core.InputError(f"weights must be a matrix, not of shape {array.shape}")
    return array.astype(np.float64, order="C")
