"""The keyword arguments that every kernel function takes."""

import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Literal, TypeAlias, TypedDict

from ._inputs import Number, Ratio, as_count, as_ratio
from ._layout import Missing
from ._layout import as_flag as as_flag
from ._native import core

Kind: TypeAlias = Literal["sd", "sig"]
Progress: TypeAlias = bool | Callable[[float], object]


class SeriesOptions(TypedDict, total=False):
    kind: Kind
    tol: float
    scale: Number
    add_time: bool
    lead_lag: bool
    rbf: Number | None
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

    def further(self) -> dict[str, object]:
        """The fields that the repr leaves out, where they differ from their defaults."""
        values = ((f, getattr(self, f.name)) for f in fields(self) if not f.repr)
        return {f.name: value for f, value in values if value != f.default}

    def spec(self) -> core.Spec:
        return core.Spec(
            self.kind, self.scale, self.add_time, self.lead_lag, self.rbf, self.method, self.level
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


def _warn(message: str) -> None:
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, Notice, stacklevel=level)


def make_run(
    threads: int | None = None, progress: Progress | None = None, *, quiet: bool = False
) -> core.Run:
    count = 0 if threads is None else as_count(threads, "threads", 1, core.max_threads)
    return core.Run(count, as_callback(progress), None if quiet else _warn)


def as_digits(digits: int, options: Options) -> int:
    if "tol" in options:
        raise core.InputError("give either tol, for doubles, or digits, for a certified value")
    return as_count(digits, "digits", 1)


def _as_tolerance(value: float) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        raise core.InputError(f"tol must be a number, not {value!r}") from None


def parse(options: Options) -> tuple[Settings, core.Run]:
    if unknown := options.keys() - Options.__optional_keys__:
        known = ", ".join(Options.__annotations__)
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}; the options are {known}")
    rbf, level = options.get("rbf"), options.get("level")
    settings = Settings(
        kind=str(options.get("kind", "sd")),
        tol=_as_tolerance(options.get("tol", 1e-12)),
        scale=as_ratio(options["scale"], "scale") if "scale" in options else ("1", "1"),
        add_time=as_flag(options.get("add_time", False), "add_time"),
        lead_lag=as_flag(options.get("lead_lag", False), "lead_lag"),
        rbf=None if rbf is None else as_ratio(rbf, "rbf"),
        method=str(options.get("method", "automatic")),
        level=None if level is None else as_count(level, "level"),
    )
    return settings, make_run(options.get("threads"), options.get("progress"))
