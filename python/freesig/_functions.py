"""The functions of `freesig.torch` and `freesig.jax`, written once for both kinds of array."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, TypeVar, Unpack

from ._differentiable import Name, Shape
from ._inputs import as_count
from ._lifts import width_in, with_width
from ._native import core
from ._settings import Options, SeriesOptions, is_word

Array = TypeVar("Array")


class Functions(ABC, Generic[Array]):
    """Everything here looks at shapes only, so that it can be traced."""

    @abstractmethod
    def _is_array(self, value: object) -> bool: ...

    @abstractmethod
    def _is_varied(self, value: object) -> bool:
        """Whether it is an array that is traced, or that needs a gradient."""

    @abstractmethod
    def _as_array(self, values: Any) -> Any:
        """From an array of any kind, or nested lists, which may hold arrays."""

    @abstractmethod
    def _broadcast(self, array: Any, shape: Shape) -> Any: ...

    @abstractmethod
    def _apply(self, fields: tuple[Any, ...], arrays: list[Any], typed: list[Any]) -> Array:
        """`fields` are a Call's, up to its dtype. The result is like the `typed` arrays."""

    def kernel(
        self, x: Any, y: Any, *, normalize: bool = False, **options: Unpack[Options]
    ) -> Array:
        """The kernel of two (..., points, channels) arrays. Leading axes are broadcast."""
        first, second = self._as_paths(x, "x"), self._as_paths(y, "y")
        settings = {**options, "normalize": normalize}
        typed = _typed([x, y], [first, second])
        if first.ndim == second.ndim == 2:
            return self._solve("kernel", {"x": [first], "y": [second]}, settings, typed)
        return self._solve_each("paired", {"x": first, "y": second}, settings, typed)

    def paired(
        self, X: Any, Y: Any, *, normalize: bool = False, **options: Unpack[Options]
    ) -> Array:
        """The kernel of each path of X with the same of Y."""
        samples, typed = self._as_samples({"X": X, "Y": Y})
        sizes = [len(s) if isinstance(s, list) else s.shape[-3] for s in samples.values()]
        if sizes[0] != sizes[1]:
            raise core.InputError(
                f"X has {sizes[0]} paths and Y has {sizes[1]}, so they cannot be paired"
            )
        return self._solve("paired", samples, {**options, "normalize": normalize}, typed)

    def gram(
        self, X: Any, Y: Any = None, *, normalize: bool = False, **options: Unpack[Options]
    ) -> Array:
        """The kernel of each path of X with each path of Y, or of X with itself."""
        samples, typed = self._as_samples({"X": X} if Y is None else {"X": X, "Y": Y})
        return self._solve("gram", samples, {**options, "normalize": normalize}, typed)

    def mmd(
        self,
        X: Any,
        Y: Any,
        *,
        biased: bool = False,
        normalize: bool = False,
        **options: Unpack[Options],
    ) -> Array:
        """The squared maximum mean discrepancy, for use as a loss."""
        samples, typed = self._as_samples({"X": X, "Y": Y})
        settings = {**options, "biased": biased, "normalize": normalize}
        return self._solve("mmd", samples, settings, typed)

    def kernel_scores(
        self,
        X: Any,
        Y: Any,
        *,
        biased: bool = False,
        normalize: bool = False,
        **options: Unpack[Options],
    ) -> Array:
        """For each outcome y in Y, E K(X, X') - 2 E K(X, y) of the forecast X. Lower is better."""
        samples, typed = self._as_samples({"X": X, "Y": Y})
        settings = {**options, "biased": biased, "normalize": normalize}
        return self._solve("kernel_scores", samples, settings, typed)

    def signature(self, X: Any, level: int, **options: Unpack[SeriesOptions]) -> Array:
        """The flat signature to `level` of each (..., points, channels) path, starting with 1."""
        settings: dict[str, Any] = {**options, "level": as_count(level, "level")}
        if self._is_array(settings.get("time_weight")):
            raise core.InputError("the time_weight of a signature must be a plain number")
        is_list = isinstance(X, list | tuple) and len(X) > 0 and getattr(X[0], "ndim", 0) == 2
        given = list(X) if is_list else [X]
        paths = [self._as_paths(path, "X") for path in given]
        typed = _typed(given, paths)
        if self._is_array(settings.get("scale")):
            # A signature is not even in its scales, so their derivatives need the plain points.
            scale = self._as_learned(settings.pop("scale"), "scale")
            channels = paths[0].shape[-2 if settings.get("channels_first") else -1]
            if is_word(settings.get("times"), "last") or scale.shape not in ((), (channels,)):
                raise core.InputError(
                    f"the scale of a signature, as an array, needs 1 or {channels} entries, and "
                    'cannot go with times="last"'
                )
            factor = scale.reshape(-1, 1) if settings.get("channels_first") else scale
            paths = [path * factor for path in paths]
        if is_list:
            return self._solve("signature", {"X": paths}, settings, typed)
        return self._solve_each("signature", {"X": paths[0]}, settings, typed)

    def _as_paths(self, values: Any, name: str) -> Any:
        array = self._as_array(values)
        if array.ndim < 2 or 0 in array.shape:
            raise core.InputError(
                f"{name} must have the shape (..., points, channels), with at least one of each, "
                f"not {tuple(array.shape)}"
            )
        return array

    def _as_samples(self, given: dict[str, Any]) -> tuple[dict[str, Any], list[Any]]:
        """Each as one array or a list of them, and the arrays that have a type of their own."""
        samples: dict[str, Any] = {}
        inputs: list[Any] = []
        arrays: list[Any] = []
        for name, sample in given.items():
            if hasattr(sample, "shape"):
                if len(sample.shape) < 3 or 0 in sample.shape:
                    raise core.InputError(
                        f"{name} must have the shape (..., paths, points, channels), with at least "
                        f"one of each, not {tuple(sample.shape)}"
                    )
                samples[name] = self._as_array(sample)
                inputs.append(sample)
                arrays.append(samples[name])
                continue
            if not isinstance(sample, Sequence) or len(sample) == 0:
                raise core.InputError(f"{name} holds no paths")
            samples[name] = [self._as_paths(path, f"{name}[{k}]") for k, path in enumerate(sample)]
            inputs += sample
            arrays += samples[name]
        return samples, _typed(inputs, arrays)

    def _as_learned(self, value: Any, name: str) -> Any:
        if all(size == 1 for size in value.shape):
            return value.reshape(())
        if name != "scale" or value.ndim > 1:
            each = ", or one for each channel" if name == "scale" else ""
            raise core.InputError(f"{name} must be one number{each}, not {tuple(value.shape)}")
        return value

    def _solve_each(
        self, name: Name, paths: dict[str, Any], options: dict[str, Any], typed: list[Any]
    ) -> Array:
        """For a function of single paths, whose leading axes become one batch."""
        leading = _leading({label: tuple(array.shape[:-2]) for label, array in paths.items()})
        flat = {
            label: self._broadcast(array, (*leading, *array.shape[-2:])).reshape(
                -1, *array.shape[-2:]
            )
            for label, array in paths.items()
        }
        result: Any = self._solve(name, flat, options, typed)
        shaped: Array = result.reshape((*leading, *result.shape[1:]))
        return shaped

    def _solve(
        self, name: Name, samples: dict[str, Any], options: dict[str, Any], typed: list[Any]
    ) -> Array:
        arrays: list[Any] = []
        ranks: list[int] = []
        leadings: dict[str, Shape] = {}
        times = options.get("times")
        if any(map(self._is_varied, times if isinstance(times, list | tuple) else [times])):
            raise core.InputError('times must be constant; or give them as a channel, with "last"')
        axis = -2 if options.get("channels_first") else -1
        for label, sample in samples.items():
            is_list = isinstance(sample, list)
            for k, array in enumerate(sample if is_list else [sample]):
                place = f"{label}[{k}]" if is_list and name != "kernel" else label
                if arrays and array.shape[axis] != arrays[0].shape[axis]:
                    raise core.InputError(
                        f"{place} has {array.shape[axis]} channels, but the first path has "
                        f"{arrays[0].shape[axis]}"
                    )
                arrays.append(array)
                ranks.append(2 if is_list else 3)
                leadings[place] = tuple(array.shape[: -ranks[-1]])
        learned = []
        given = {key: options.get(key) for key in ("scale", "time_weight")}
        for key, value in {**given, "rbf": width_in(options)}.items():
            if self._is_array(value):
                learned.append(key)
                arrays.append(self._as_learned(value, key))
                ranks.append(arrays[-1].ndim)
                options = with_width(options, 1) if key == "rbf" else {**options, key: 1}
        if leading := _leading(leadings):
            arrays = [
                self._broadcast(array, (*leading, *array.shape[array.ndim - rank :]))
                for array, rank in zip(arrays, ranks, strict=True)
            ]
        counts = tuple(len(s) if isinstance(s, list) else 0 for s in samples.values())
        return self._apply((name, counts, tuple(learned), tuple(ranks), options), arrays, typed)


def _typed(given: Sequence[Any], arrays: Sequence[Any]) -> list[Any]:
    """Plain lists have no dtype or device of their own."""
    return [
        array
        for values, array in zip(given, arrays, strict=True)
        if hasattr(values, "dtype") or getattr(array, "requires_grad", False)
    ] or list(arrays)


def _leading(shapes: dict[str, Shape]) -> Shape:
    """What the leading axes of all the arrays broadcast to."""
    common: Shape = ()
    for name, shape in shapes.items():
        depth = max(len(common), len(shape))
        sizes = list(zip(*[(1,) * (depth - len(s)) + s for s in (common, shape)], strict=True))
        if any(a != b and 1 not in (a, b) for a, b in sizes):
            raise core.InputError(
                f"the leading axes of {name} are {shape}, which do not broadcast with {common}"
            )
        common = tuple(b if a == 1 else a for a, b in sizes)
    return common
