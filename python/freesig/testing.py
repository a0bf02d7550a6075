"""The oracle, for judging another implementation from a test."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

import numpy as np

from ._inputs import Floats, SampleLike, as_count, as_samples, as_seed
from ._layout import Layout, Missing
from ._native import core
from ._results import Certified
from ._settings import Kind, make_run

__all__ = ["Report", "assert_conforms", "check"]

Function = Callable[..., Any]
Precision = Literal["float64", "float32"]

_ROWS = ("signature", "log-signature", "lyndon", "lyndon-words")
#: Only this front end has the class, so the core does not know its name.
_LAYOUT_CLASS = "array-layout"


@dataclass(frozen=True)
class Report:
    passed: bool
    text: str
    #: What `freesig check --json` prints.
    details: dict[str, Any]


def _texts(answer: Any) -> list[str]:
    if isinstance(answer, Certified):
        answer = answer.value
    if isinstance(answer, str | Decimal):
        return [str(Decimal(answer))]
    if isinstance(answer, list | tuple):
        return [text for part in answer for text in _texts(part)]
    if hasattr(answer, "tolist"):
        return _texts(answer.tolist())
    return [repr(float(answer))]


def _call(function: Function, quantity: str, xs: Any, ys: Any, keywords: Any) -> list[str]:
    """Calls the function on copies, which it must leave as they were."""
    left, right = [x.copy() for x in xs], [y.copy() for y in ys]
    if quantity in _ROWS:
        answer = function(left[0], keywords.pop("level"), **keywords)
    elif quantity in ("gram", "mmd"):
        answer = function(list(left), list(right), **keywords)
    else:
        answer = function(left[0], right[0], **keywords)
    if not all(map(np.array_equal, left + right, xs + ys)):
        raise AssertionError("the function changed its input")
    return _texts(answer)


def _layouts(path: Floats) -> dict[str, Floats]:
    """The same values, laid out in memory in ways that trip native code."""
    frozen = path.copy()
    frozen.flags.writeable = False
    return {
        "Fortran-ordered": np.asfortranarray(path.copy()),
        "strided": np.repeat(path, 2, axis=0)[::2],
        "reversed": path[::-1, ::-1].copy()[::-1, ::-1],
        "read-only": frozen,
    }


def _layout_findings(
    name: str, function: Function, tol: float, precision: Precision
) -> list[dict[str, str]]:
    x, y = np.random.default_rng(0).normal(scale=0.3, size=(2, 5, 3)).astype(precision)
    # Another layout may change the order of a sum.
    allowed = tol + 100 * float(np.finfo(precision).eps)

    def outcome(first: Floats, second: Floats) -> Floats | Exception:
        try:
            texts = _texts(function(first, 3 if name in _ROWS else second))
        except Exception as error:
            return error
        return np.array([float(text) for text in texts])

    def shown(result: Floats | Exception) -> str:
        return ascii(result if isinstance(result, Exception) else result.squeeze().tolist())

    expected = outcome(x.copy(), y.copy())
    if isinstance(expected, Exception) or not np.isfinite(expected).all():
        return []  # The oracle's own cases report a function that fails on plain arrays.
    findings = []
    for (layout, first), second in zip(_layouts(x).items(), _layouts(y).values(), strict=True):
        observed = outcome(first, second)
        if isinstance(observed, NotImplementedError):
            continue
        if (
            isinstance(observed, Exception)
            or observed.shape != expected.shape
            or not (abs(observed - expected) <= allowed * np.maximum(1, abs(expected))).all()
        ):
            findings.append(
                {
                    "id": f"{name}-layout-{layout.lower()}".removeprefix("kernel-"),
                    "class": _LAYOUT_CLASS,
                    "expected": shown(expected),
                    "observed": shown(observed),
                    "diagnosis": f"{layout} arrays are not treated as their copies are",
                }
            )
    return findings


def _names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names]


def check(
    function: Function | None = None,
    kind: Kind = "sd",
    *,
    tol: float = 1e-6,
    order: float | None = None,
    precision: Precision = "float64",
    gram: Function | None = None,
    mmd: Function | None = None,
    gradient: Function | None = None,
    prefixes: Function | None = None,
    scheme: Function | None = None,
    signature: Function | None = None,
    log_signature: Function | None = None,
    lyndon: Function | None = None,
    lyndon_words: Function | None = None,
    extras: Iterable[str] = (),
    only: Iterable[str] = (),
    without: Iterable[str] = (),
    paths: SampleLike | None = None,
    channels_first: bool | None = None,
    missing: Missing = "refuse",
    seed: int = 0,
    max_points: int | None = None,
    require_all: bool = False,
    shrink_seconds: float = 5,
) -> Report:
    """Judges `function(x, y)`, which takes two (points, channels) arrays and returns the kernel.

    Any function may raise NotImplementedError to decline a case. Without `function`, only the
    other functions are judged.

    tol            the error allowed, relative to max(1, |K|)
    order          accepts errors that vanish at this order as the steps are cut
    precision      "float32" passes float32 arrays, and allows for their rounding
    gram, mmd      functions of two lists of paths, judged too; the MMD is squared and unbiased
    gradient       a function of two paths that returns the derivatives by each
    prefixes       one that returns the kernel of each two prefixes, as a matrix
    scheme         f(x, y, scheme="explicit", refine=0), the value of one of the paper's schemes
    signature      f(x, level), a flat row that starts with 1
    log_signature  the same for the tensor logarithm, which starts with 0
    lyndon         the logarithm in the basis of Lyndon brackets
    lyndon_words   the tensor logarithm's coefficients at the Lyndon words
    extras         transforms to try as keywords: "rbf", "rbf-denominator", "lead-lag", "add-time",
                   "scale", "level", and "lifts" for `lift` and `lift_sigma`
    only, without  classes of cases to keep, or to leave out
    paths          makes the cases from these; `channels_first` and `missing` are as for `gram`
    max_points     leaves out cases with longer paths
    require_all    fails a function that declines a case
    """
    offered = {
        "gram": gram,
        "mmd": mmd,
        "gradient": gradient,
        "prefixes": prefixes,
        "scheme": scheme,
        **dict(zip(_ROWS, (signature, log_signature, lyndon, lyndon_words), strict=True)),
    }
    functions = {name: given for name, given in offered.items() if given is not None}
    classes = ["schemes" if name == "scheme" else name for name in functions]
    kept, left_out = _names(only), _names(without)
    tries_layouts = _LAYOUT_CLASS not in left_out and not kept
    if function is not None:
        functions["kernel"] = function
    elif not functions:
        raise core.InputError("give a function to be judged")
    elif not kept:
        kept = [*classes, "run-to-run"]

    def answer(quantity: str, xs: Any, ys: Any, keywords: Any) -> tuple[str, list[str]]:
        if quantity not in functions:
            return "unsupported", [f"no {quantity} function was given"]
        xs, ys = ([path.astype(precision, copy=False) for path in side] for side in (xs, ys))
        try:
            return "values", _call(functions[quantity], quantity, xs, ys, keywords)
        except NotImplementedError as error:
            return "unsupported", [ascii(error)]
        except Exception as error:
            return "error", [ascii(error)]

    layout = Layout({"channels_first": channels_first, "missing": missing})
    settings = core.OracleSettings(
        str(kind),
        tol,
        order,
        [*classes, *_names(extras)],
        as_seed(seed),
        None if max_points is None else as_count(max_points, "max_points", 1),
        bool(require_all),
        shrink_seconds,
        str(precision),
        kept,
        [name for name in left_out if name != _LAYOUT_CLASS],
        None if paths is None else as_samples(paths, None, layout)[0],
    )
    passed, text, report = core.check(answer, settings, make_run())
    details = json.loads(report)
    # The user's data fixes the channels, which the layouts' own paths would not have.
    tried = [name for name in ("kernel", *_ROWS) if name in functions]
    for name in tried if tries_layouts and paths is None else ():
        for found in _layout_findings(name, functions[name], tol, precision):
            passed = details["passed"] = False
            details["findings"].append(found)
            text += "FAILED {id}: {diagnosis}: expected {expected}, got {observed}\n".format(
                **found
            )
    return Report(passed, text, details)


def assert_conforms(function: Function | None = None, kind: Kind = "sd", **settings: Any) -> Report:
    """As `check`, but raises AssertionError with the diagnosis and a shrunk case on a failure."""
    __tracebackhide__ = True
    report = check(function, kind, **settings)
    if not report.passed:
        raise AssertionError(report.text)
    return report
