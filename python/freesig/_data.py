"""Paths from files, and random ones."""

import os
import re
import warnings
from collections.abc import Iterable
from typing import Literal, TypeAlias

import numpy as np

from ._inputs import Floats, as_count, as_seed
from ._layout import Missing, as_flag, as_optional_flag
from ._native import core

Columns: TypeAlias = str | int | Iterable[str | int]

# The readers word their advice for the command line. Each option there has a keyword here.
_OPTION = re.compile(
    r"(?<=\s)--(?:(?P<listed>columns|series)(?: (?P<positions>\d+(?:[-,]\d+)*))?"
    r"|(?P<counted>skip-lines|label|times)(?: (?P<number>\d+))?"
    r"|(?P<worded>layout|missing) (?P<word>\w+)"
    r"|(?P<no>no-)?(?P<flag>header|decimal-comma|keep-order|oldest-first|transpose))\b"
)


def _as_keyword(option: re.Match[str]) -> str:
    name = option["listed"] or option["counted"] or option["worded"] or option["flag"]
    keyword = "channels_first" if name == "transpose" else name.replace("-", "_")
    if option["positions"]:
        items = (f'"{item}"' if "-" in item else item for item in option["positions"].split(","))
        return f"{keyword}=[{', '.join(items)}]"
    if option["flag"]:
        return f"{keyword}={not option['no']}"
    if option["word"]:
        return f'{keyword}="{option["word"]}"'
    return f"{keyword}={option['number'] or '...'}"


def _as_names(columns: Columns) -> list[str]:
    if isinstance(columns, str) or not isinstance(columns, Iterable):
        return [str(columns)]
    return [str(column) for column in columns]


def read(
    source: str | os.PathLike[str],
    *,
    columns: Columns = (),
    channels_first: bool | None = None,
    missing: Missing = "refuse",
    layout: Literal["auto", "path", "ucr"] = "auto",
    series: Columns = (),
    label: str | int | None = None,
    times: str | int | None = None,
    header: bool | None = None,
    skip_lines: int = 0,
    decimal_comma: bool | None = None,
    keep_order: bool = False,
    oldest_first: bool = False,
) -> tuple[list[Floats], list[str]]:
    """The (points, channels) paths of a file or a folder, rounded to doubles, and any labels.

    It reads delimited text, long tables, UCR files, .ts, ARFF and .npy. The keywords are the
    command's options for reading, with `channels_first` for --transpose. The column `times`
    becomes the last channel, for a kernel's `times="last"`.
    """
    try:
        paths, labels, messages = core.read(
            os.fspath(source),
            columns=_as_names(columns),
            transpose=as_optional_flag(channels_first, "channels_first"),
            missing=str(missing),
            layout=str(layout),
            series=_as_names(series),
            label=None if label is None else str(label),
            times=None if times is None else str(times),
            header=as_optional_flag(header, "header"),
            skip_lines=as_count(skip_lines, "skip_lines"),
            decimal_comma=as_optional_flag(decimal_comma, "decimal_comma"),
            keep_order=as_flag(keep_order, "keep_order"),
            oldest_first=as_flag(oldest_first, "oldest_first"),
        )
    except core.InputError as error:
        raise core.InputError(_OPTION.sub(_as_keyword, str(error))) from None
    for message in messages:
        warnings.warn(_OPTION.sub(_as_keyword, message), stacklevel=2)
    return paths, labels


def fractional_brownian(
    paths: int, steps: int, channels: int, *, hurst: float = 0.5, seed: int = 0
) -> Floats:
    """Fractional Brownian motions on [0, 1], as a (paths, steps + 1, channels) array."""
    law = core.FractionalBrownian(as_count(steps, "steps"), as_count(channels, "channels"), hurst)
    result = np.empty((as_count(paths, "paths"), steps + 1, channels))
    for index, path in enumerate(result):
        path[:] = law.sample(as_seed(seed), index)
    return result
