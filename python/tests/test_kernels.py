import doctest
import json
import math
import os
import signal
import subprocess
import sys
import threading
import warnings
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import freesig
from freesig import _native, combinatorics

LINE = [[0, 0], [Fraction(3, 5), Fraction(4, 5)]]
# The kernels of a line of length 1: J_1(2) alone, and I_0(2) with itself.
BESSEL_J = sum(Fraction((-1) ** k, math.factorial(k) * math.factorial(k + 1)) for k in range(60))
BESSEL_I = sum(Fraction(1, math.factorial(k) ** 2) for k in range(60))


def test_doubles_cover_the_bessel_values() -> None:
    result = freesig.kernel(LINE)
    assert abs(float(result) - BESSEL_J) <= result.error < 2e-12
    assert not result.certified
    assert f"{result:.3f}" == "0.577"
    assert float(freesig.kernel(LINE, LINE, kind="sig")) == pytest.approx(BESSEL_I, rel=1e-12)


def test_matrices_and_the_mmd_are_certified(ragged, kind):
    values, errors = freesig.gram(ragged, ragged[1:3], kind=kind, digits=20, return_error=True)
    assert values.shape == errors.shape == (5, 2)
    for (i, j), value in np.ndenumerate(values):
        truth = freesig.kernel(ragged[i], ragged[1 + j], kind=kind, digits=30, method="balls")
        assert abs(value - truth.value) <= errors[i, j] + truth.error < Decimal("1e-19")

    k = np.vectorize(Fraction)(freesig.gram(ragged, kind=kind, digits=30))
    truth = k[:2, :2].sum() / 4 - k[:2, 2:].sum() / 3 + k[2:, 2:].sum() / 9
    found = freesig.mmd(ragged[:2], ragged[2:], kind=kind, biased=True, digits=20)
    assert truth in found
    assert found.error <= Decimal("1e-20")


def test_fractions_stay_exact_and_digits_are_kept() -> None:
    result = freesig.kernel(LINE, digits=80)
    assert result.certified
    assert BESSEL_J in result
    assert result.error <= Decimal("1e-80")
    assert BESSEL_J in freesig.kernel([[0, 0], ["0.6", Decimal("0.8")]], digits=80)
    assert BESSEL_J in freesig.kernel([[0, 0], [6, 8]], scale="0.1", digits=80)
    assert BESSEL_J not in freesig.kernel([[0, 0], [0.6, 0.8]], digits=80)


@pytest.mark.parametrize(
    "line",
    [
        np.array([[2**60], [2**60 + 1]]),
        np.array([[2**64 - 1], [2**64 - 2]], dtype=np.uint64),
        [[2**60, 0.5], [2**60 + 1, 0.5]],
        [[10**5000], [10**5000 + 1]],
        np.array([[1], [0]], dtype=np.uint8),
        np.array([[False], [True]]),
        np.array([[2], [3]], dtype=np.float16),
        np.array([[2], [3]], dtype=">f8"),
        np.array([[2], [3]], dtype=np.longdouble),
    ],
    ids=range(9),
)
def test_every_real_dtype_is_read_exactly(line: Any) -> None:
    assert freesig.series(line, level=4) == [1, 0, Fraction(-1, 2), 0, Fraction(1, 12)]
    assert freesig.gram([line], [line[:1]])[0, 0] == pytest.approx(BESSEL_J, abs=1e-12)


def test_any_layout_gives_the_same_and_is_left_alone(batch: np.ndarray, kind: str) -> None:
    view = batch[::-2, ::-1, :2]
    before = batch.copy()
    view.flags.writeable = False
    expected = freesig.gram(view.copy(), kind=kind)
    for sample in (view, np.asfortranarray(view), list(view), view.tolist(), iter(view)):
        assert np.array_equal(freesig.gram(sample, kind=kind), expected)
    assert np.array_equal(batch, before)


def test_ragged_gram_holds_the_single_kernels(ragged: list[np.ndarray], kind: str) -> None:
    options = {"kind": kind, "rbf": 0.7, "add_time": True, "lead_lag": True, "scale": 0.5}
    values, errors = freesig.gram(ragged, ragged[:2], return_error=True, **options)
    assert values.shape == (5, 2)
    assert errors.max() < 1e-10
    for (i, j), value in np.ndenumerate(values):
        single = freesig.kernel(ragged[i], ragged[j], **options)
        assert abs(value - single.value) <= errors[i, j] + single.error


def test_statistics_follow_from_the_gram_matrix(batch: np.ndarray, kind: str) -> None:
    gram = freesig.gram(batch, kind=kind, normalize=True)
    xx, xy, yy = gram[:2, :2], gram[:2, 2:], gram[2:, 2:]
    samples, options = (batch[:2], batch[2:]), {"kind": kind, "normalize": True}
    biased = freesig.mmd(*samples, biased=True, **options)
    assert biased.value == pytest.approx(xx.mean() + yy.mean() - 2 * xy.mean(), abs=1e-11)
    test = freesig.two_sample_test(*samples, permutations=9, **options)
    assert test.mmd2.value == pytest.approx(xx[0, 1] + (yy.sum() - 3) / 6 - 2 * xy.mean())
    assert test.p_value in [k / 10 for k in range(1, 11)]
    scores = [score.value for score in freesig.kernel_scores(*samples, **options)]
    assert scores == pytest.approx(xx[0, 1] - 2 * xy.mean(axis=0))


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (([0, 1, 2],), {}, r"x must have the shape \(points, channels\)"),
        ((LINE, np.zeros((0, 2))), {}, "y must have the shape"),
        ((LINE, [[0, 0], [1]]), {}, "the rows of y differ"),
        ((LINE, [[0, 0], [1, np.nan]]), {}, r"y\[1, 1\] is nan"),
        (([[Fraction(1), np.inf]],), {}, r"x\[0, 1\] must be a finite real"),
        (([[0, None]],), {}, r"x\[0, 1\] must be a finite real"),
        (([["1e999999999"]],), {}, r"x\[0, 0\]: "),
        (([[1j]],), {}, "x must hold real numbers"),
        ((np.ma.masked_invalid([[0], [np.nan]]),), {}, "x has masked entries"),
        ((LINE, [[0]]), {}, "x has 2 channels, but y has 1"),
        ((LINE,), {"kind": "rbf"}, "kind"),
        ((LINE,), {"tol": 1e-20}, "tolerance"),
        ((LINE,), {"tol": None}, "tol must be a number"),
        ((LINE,), {"rbf": -1}, "sigma"),
        ((LINE,), {"threads": 0}, "threads"),
        ((LINE,), {"add_time": "no"}, "add_time"),
        ((LINE,), {"digits": 2.5}, "digits"),
        ((LINE,), {"digits": 5, "tol": 1e-5}, "either"),
        ((LINE, LINE), {"kind": "sig", "scale": 400}, "overflow"),
    ],
)
def test_bad_input_is_named(arguments: tuple, options: dict, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        freesig.kernel(*arguments, **options)


def test_bad_samples_and_keywords_are_named(batch: np.ndarray) -> None:
    with pytest.raises(ValueError, match="X must be a list of paths"):
        freesig.gram(batch[0])
    with pytest.raises(ValueError, match="Y holds no paths"):
        freesig.gram(batch, [])
    with pytest.raises(ValueError, match=r"Y\[1\]\[0, 0\] is inf"):
        freesig.mmd(batch, [batch[0], batch[1] + np.inf])
    with pytest.raises(TypeError, match="'sigma'"):
        freesig.gram(batch, sigma=1)


def test_a_certified_value_past_the_doubles_is_not_infinity() -> None:
    result = freesig.kernel(LINE, LINE, kind="sig", scale=400, digits=5)
    assert result.value > Decimal("1e340")
    with pytest.raises(OverflowError):
        float(result)


def test_ctrl_c_from_another_thread_stops_a_long_job(kind: str) -> None:
    """The other thread runs only if the GIL is released, and the job would take minutes."""
    paths = freesig.fractional_brownian(1000, 100, 6)
    started = threading.Event()
    fractions: list[float] = []

    def interrupt() -> None:
        started.wait()
        os.kill(os.getpid(), signal.SIGINT)

    def progress(fraction: float) -> None:
        fractions.append(fraction)
        started.set()

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        freesig.gram(paths, kind=kind, progress=progress)
    signal.signal(signal.SIGINT, previous)
    assert 0 <= fractions[-1] < 0.5


def test_a_long_series_can_be_cancelled(kind: str) -> None:
    def cancel(fraction: float) -> None:
        raise TimeoutError(fraction)

    with pytest.raises(TimeoutError) as stopped:
        freesig.series(*freesig.fractional_brownian(2, 60, 3), level=16, kind=kind, progress=cancel)
    assert stopped.value.args[0] < 1


def test_progress_line(batch: np.ndarray, capsys: pytest.CaptureFixture[str]) -> None:
    freesig.gram(batch, progress=True)
    assert "done" in capsys.readouterr().err


def test_moments_and_combinatorics() -> None:
    assert [freesig.moment(word) for word in ([1, 2, 2, 1], "1,2,1,2", "aaaaaa", ())] == [
        1,
        0,
        5,
        1,
    ]
    assert freesig.moment([0] * 200) == combinatorics.catalan(100) == math.comb(200, 100) // 101
    assert freesig.moment_coefficients([1] * 4) == [2, 0, 1]
    assert freesig.moment_coefficients("1,1*", "complex-ginibre") == [1]
    assert freesig.moment_coefficients([]) == [1]
    words = list(combinatorics.dyck_words(4))
    assert len(set(words)) == 14
    assert list(map(combinatorics.from_pairing, combinatorics.non_crossing_pairings(4))) == words
    assert list(map(combinatorics.from_tree, combinatorics.plane_trees(4))) == words
    largest = [max(combinatorics.generations(word)) for word in words]
    assert combinatorics.generation_counts(4) == [largest.count(g) for g in range(5)]
    assert sorted(combinatorics.insertions("()")) == ["(())", "()(())", "()()"]
    assert next(combinatorics.dyck_words(1000)) == "(" * 1000 + ")" * 1000
    for crossing_or_broken in ([2, 3, 0, 1], [0, 0], [7, 0]):
        with pytest.raises(freesig.InputError):
            combinatorics.from_pairing(crossing_or_broken)


def test_verify() -> None:
    (result,) = freesig.verify("lemma-3.9")
    assert (result.id, result.status, result.is_bad) == ("lemma-3.9", "holds", False)
    assert result.instances > 0
    with pytest.raises(ValueError, match="no-such-claim"):
        freesig.verify("no-such-claim")


def test_commands_agree_with_the_package(batch: np.ndarray, kind: str, tmp_path: Path) -> None:
    def run(*arguments: str) -> Any:
        command = [sys.executable, "-m", "freesig", *arguments, "--kind", kind, "--json"]
        return json.loads(subprocess.check_output(command, cwd=tmp_path))

    X, Y = batch[:2], batch[2:]
    np.save(tmp_path / "x.npy", X)
    np.save(tmp_path / "y.npy", Y)
    assert np.array_equal(freesig.read(tmp_path / "x.npy")[0], X)
    printed = run("gram", "x.npy", "y.npy", "-o", "g.npy", "--errors", "e.npy", "--normalize")
    values, errors = freesig.gram(X, Y, kind=kind, normalize=True, return_error=True)
    assert np.array_equal(np.load(tmp_path / "g.npy"), values)
    assert np.array_equal(np.load(tmp_path / "e.npy"), errors)
    assert (printed["shape"], printed["error"]) == ([2, 3], errors.max())
    printed = run("mmd", "x.npy", "y.npy", "--seed", "3")
    test = freesig.two_sample_test(X, Y, kind=kind, seed=3)
    assert (printed["mmd2"], printed["p_value"]) == (test.mmd2.value, test.p_value)
    printed = run("mmd", "x.npy", "y.npy", "--biased", "--permutations", "0")
    assert printed["mmd2"] == freesig.mmd(X, Y, kind=kind, biased=True).value
    scores = freesig.kernel_scores(X, Y, kind=kind)
    assert run("mmd", "x.npy", "y.npy", "--scores")["scores"] == list(map(float, scores))


def test_a_missing_library_is_traced_to_its_package() -> None:
    message = "libflint-arb.so.2: cannot open shared object file: No such file or directory"
    assert _native.missing_package(message) == "libflint-arb-dev"
    assert _native.missing_package("undefined symbol: PyFoo") is None


def test_the_manual(checkout: Path) -> None:
    failed, tried = doctest.testfile(str(checkout / "docs/python.md"), module_relative=False)
    assert failed == 0 < tried


def test_results_name_their_routes_and_gradients_their_errors():
    spike = [[0, 0], [8, 0], [0, 1e-8]]
    assert freesig.kernel(spike, spike, kind="sig").route == "sweep in pairs of doubles"
    _, routes = freesig.gram([[[0], [1]], [[0], [2]]], return_routes=True)
    assert routes == ["closed form"]
    found = freesig.gradient(spike, spike, kind="sig")
    _, by_x, _ = found
    assert 0 < found.error <= 1e-9 * np.abs(by_x).max()
    total = freesig.gram_gradient([spike], [spike], weights=[[1]], kind="sig")
    assert (total.sum, total.error) == (found.kernel, found.error)


def test_notices_are_warnings_at_the_line_of_the_call(tmp_path):
    series = np.arange(12.0).reshape(3, 4, 1)
    with pytest.warns(freesig.Notice, match="one channel") as caught:
        freesig.gram(series, checkpoint=tmp_path, tile=1)
    assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings():
        warnings.simplefilter("error", freesig.Notice)
        with pytest.raises(freesig.Notice, match=r"predicted to take .* with a scale of"):
            freesig.gram(freesig.fractional_brownian(300, 400, 3), scale=4)
