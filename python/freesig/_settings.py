"""The keyword arguments that every kernel function takes."""

import sys
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import timedelta
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np

from ._inputs import Number, Ratio, as_count, as_ratio
from ._layout import Missing
from ._layout import as_flag as as_flag
from ._lifts import Function, StaticKernel, as_lift
from ._native import core

Kind: TypeAlias = Literal["sd", "sig"]
Progress: TypeAlias = bool | Callable[[float], object]

_ONE: Ratio = ("1", "1")


class SeriesOptions(TypedDict, total=False):
    kind: Kind
    tol: float
    scale: Number | Sequence[Number] | Any
    base_point: bool
    add_time: bool
    times: Any
    time_weight: Number | Any
    time_unit: Number | timedelta | None
    lead_lag: bool
    rbf: Number | Any
    static_kernel: StaticKernel | None
    method: Literal["automatic", "diagrams", "fock", "automata", "sweep", "features", "balls"]
    channels_first: bool | None
    missing: Missing
    threads: int | None
    progress: Progress


class Options(SeriesOptions, total=False):
    level: int | None


@dataclass(slots=True)
class Settings:
    """Everything but the data that a result depends on, in a form that can be pickled."""

    kind: str
    tol: float
    scale: Ratio
    add_time: bool
    lead_lag: bool
    rbf: Ratio | None
    method: str
    # Saved tiles are marked with the repr of the fields above, and with `further()`.
    level: int | None = field(default=None, repr=False)
    channel_scales: tuple[Ratio, ...] = field(default=(), repr=False)
    base_point: bool = field(default=False, repr=False)
    own_times: bool = field(default=False, repr=False)
    time_weight: Ratio = field(default=_ONE, repr=False)
    time_unit: Ratio | None = field(default=None, repr=False)
    #: The name of a lift other than the Gaussian, or a function.
    lift: str | Function | None = field(default=None, repr=False)

    def further(self) -> dict[str, object]:
        """The fields that the repr leaves out, where they differ from their defaults."""
        values = ((f, getattr(self, f.name)) for f in fields(self) if not f.repr)
        return {f.name: value for f, value in values if value != f.default}

    def spec(self) -> core.Spec:
        return core.Spec(
            self.kind,
            self.scale,
            self.add_time,
            self.lead_lag,
            self.rbf,
            self.method,
            self.level,
            self.channel_scales,
            self.base_point,
            self.own_times,
            self.time_weight,
            self.time_unit,
            self.lift,
        )


class ProgressLine:
    """Shows the fraction done and the time left on standard error."""

    def __init__(self) -> None:
        self._start = time.monotonic()

    def __call__(self, fraction: float) -> None:
        elapsed = time.monotonic() - self._start
        if fraction >= 1:
            print(f"\rfreesig: done in {elapsed:.1f} s".ljust(40), file=sys.stderr)
        elif fraction > 0:
            line = f"\rfreesig: {fraction:4.0%}, {elapsed * (1 / fraction - 1):.0f} s left"
            print(line.ljust(40), end="", file=sys.stderr, flush=True)


def as_callback(progress: Progress | None) -> Callable[[float], object] | None:
    if callable(progress):
        return progress
    return ProgressLine() if progress else None


class Notice(UserWarning):
    """Something to know before waiting for a result, such as how long it will take."""


def warn(message: str) -> None:
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, Notice, stacklevel=level)


def make_run(
    threads: int | None = None, progress: Progress | None = None, *, quiet: bool = False
) -> core.Run:
    count = 0 if threads is None else as_count(threads, "threads", 1, core.max_threads)
    return core.Run(count, as_callback(progress), None if quiet else warn)


def as_digits(digits: int, options: Options) -> int:
    if "tol" in options:
        raise core.InputError("give either tol, for doubles, or digits, for a certified value")
    return as_count(digits, "digits", 1)


def _as_tolerance(value: float) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        raise core.InputError(f"tol must be a number, not {value!r}") from None


def is_word(value: object, word: str) -> bool:
    return isinstance(value, str) and value == word


def _as_scales(scale: Any) -> tuple[Ratio, tuple[Ratio, ...]]:
    """The common scale, and each channel's own."""
    if not isinstance(scale, list | tuple) and getattr(scale, "ndim", 0) == 0:
        return as_ratio(scale[()] if isinstance(scale, np.ndarray) else scale, "scale"), ()
    if len(scale) == 0:
        raise core.InputError("scale is empty; give a number, or one for each channel")
    return _ONE, tuple(as_ratio(item, f"scale[{k}]") for k, item in enumerate(scale))


def _as_positive(value: Any, name: str) -> Ratio:
    if isinstance(value, timedelta | np.timedelta64):
        value = value / np.timedelta64(1, "s")
    ratio = as_ratio(value, name)
    if ratio[0] == "0" or ratio[0].startswith("-"):
        raise core.InputError(f"{name} must be positive, not {value}")
    return ratio


def refuse_unknown(options: Mapping[str, object]) -> None:
    if unknown := options.keys() - Options.__optional_keys__:
        known = ", ".join(Options.__annotations__)
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}; the options are {known}")


def parse(options: Options) -> tuple[Settings, core.Run]:
    """`times` must be "last" by now, and what is to be fitted a number; a Request sees to both."""
    refuse_unknown(options)
    level, times, unit = options.get("level"), options.get("times"), options.get("time_unit")
    if not (times is None or is_word(times, "last") or is_word(times, "ignore")):
        raise core.InputError('times must be "last" here: give them as the last channel')
    lift, width, name = as_lift(options.get("static_kernel"), options.get("rbf"))
    scale, channel_scales = _as_scales(options["scale"]) if "scale" in options else (_ONE, ())
    settings = Settings(
        kind=str(options.get("kind", "sd")),
        tol=_as_tolerance(options.get("tol", 1e-12)),
        scale=scale,
        add_time=as_flag(options.get("add_time", False), "add_time"),
        lead_lag=as_flag(options.get("lead_lag", False), "lead_lag"),
        rbf=None if width is None else _as_positive(width, name),
        method=str(options.get("method", "automatic")),
        level=None if level is None else as_count(level, "level"),
        channel_scales=channel_scales,
        base_point=as_flag(options.get("base_point", False), "base_point"),
        own_times=is_word(times, "last"),
        time_unit=None if unit is None else _as_positive(unit, "time_unit"),
        lift=lift,
    )
    if "time_weight" in options:
        settings.time_weight = _as_positive(options["time_weight"], "time_weight")
    if not (settings.add_time or settings.own_times) and (unit or settings.time_weight != _ONE):
        name = "time_unit" if unit else "time_weight"
        raise core.InputError(f"{name} needs a time channel; give add_time=True, or times")
    threads = options.get("threads")
    # Threads would only queue for the GIL.
    threads = 1 if threads is None and callable(lift) else threads
    return settings, make_run(threads, options.get("progress"))
