import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import freesig

UNIT_LINE = 0.5767248077568734
NAN = np.nan

CALLS = {
    "kernel": lambda X, **o: freesig.kernel(X[0], X[1], **o),
    "certified": lambda X, **o: freesig.kernel(X[0], X[1], digits=10, **o),
    "series": lambda X, **o: freesig.series(X[0], X[1], level=4, **o),
    "gram": lambda X, **o: freesig.gram(X, **o).tolist(),
    "mmd": lambda X, **o: freesig.mmd(X[:2], X[2:], **o),
    "scores": lambda X, **o: freesig.kernel_scores(X[:2], X[2:], **o),
    "test": lambda X, **o: freesig.two_sample_test(X[:2], X[2:], permutations=9, **o),
}


@pytest.fixture
def walks() -> np.ndarray:
    return freesig.fractional_brownian(4, 9, 2, seed=3) / 2 + 1


def spoilt(walks: np.ndarray) -> np.ndarray:
    """The walks with a hole after their third point, and then two points of padding."""
    holed = np.insert(walks, 3, [7, NAN], axis=1)
    return np.concatenate([holed, np.full((len(walks), 2, 2), NAN)], axis=1)


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_every_call_honours_the_layout(call: Callable, walks: np.ndarray) -> None:
    expected = call(walks)
    assert call(walks.swapaxes(1, 2), channels_first=True) == expected
    assert call(spoilt(walks), missing="skip") == expected
    assert call(list(spoilt(walks).swapaxes(1, 2)), channels_first=True, missing="skip") == expected
    with pytest.raises(freesig.InputError, match="channels_first=True"):
        call(spoilt(walks).swapaxes(1, 2))
    with pytest.raises(freesig.InputError, match=r'\[3, 1\] is nan.*missing="skip"'):
        call(spoilt(walks))


def test_derivatives_have_the_shape_of_the_input(walks: np.ndarray) -> None:
    def spread(derivatives: Sequence) -> np.ndarray:
        holed = np.insert(derivatives, 3, 0, axis=1)
        return np.pad(holed, [(0, 0), (0, 2), (0, 0)]).swapaxes(1, 2)

    X, options = spoilt(walks).swapaxes(1, 2), {"channels_first": True, "missing": "skip"}
    found, plain = freesig.gradient(X[0], X[1], **options), freesig.gradient(walks[0], walks[1])
    assert np.array_equal(found[1:], spread(plain[1:]))
    weights = np.arange(4.0).reshape(2, 2)
    found = freesig.gram_gradient(walks[:2].swapaxes(1, 2), X[2:], weights=weights, **options)
    plain = freesig.gram_gradient(walks[:2], walks[2:], weights=weights)
    assert np.array_equal(found.X, np.swapaxes(plain.X, 1, 2))
    assert np.array_equal(found.Y, spread(plain.Y))


def test_wide_arrays() -> None:
    X = np.array([[np.linspace(0, 1, 10)], [np.zeros(10)]])
    with pytest.raises(freesig.InputError, match="1 point in 10 channels"):
        freesig.gram(X)
    assert freesig.gram(X, channels_first=True)[0, 1] == pytest.approx(UNIT_LINE, abs=1e-12)
    assert (freesig.gram(X, channels_first=False) == 1).all()
    with pytest.raises(freesig.InputError, match="channels_first=True"):
        freesig.gram([np.ones((3, 4)), np.ones((3, 5))])
    with pytest.raises(freesig.InputError, match="1 point in 5 channels"):
        freesig.kernel([[0, 0.6, 1, 0.3, 0.2]])
    assert freesig.kernel([[0.25, 0] * 8, [0, 0.25] * 8]).value == pytest.approx(UNIT_LINE)
    from_origin = [[[0] * 16, [0.25] * 16], [[0] * 16]]
    assert freesig.gram(from_origin)[0, 1] == pytest.approx(UNIT_LINE, abs=1e-12)


def test_padding_needs_no_option() -> None:
    X = np.array([[[0, 0], [0.6, 0.8], [NAN, NAN]], [[0, 0], [0.5, 0], [0.5, 0.5]]])
    assert freesig.gram(X)[0, 1] == pytest.approx(0.9325030981, abs=1e-10)
    with pytest.raises(freesig.InputError, match=r"X\[0\]\[0, 0\] is nan"):
        freesig.gram(X * NAN)


@pytest.mark.parametrize(
    "x",
    [
        [[0], [None], [Fraction(1)]],
        [["0"], [NAN], ["1"]],
        np.ma.masked_equal([[0], [9], [1]], 9),
        np.ma.masked_equal([[0.0], [9], [1]], 9),
    ],
)
def test_holes_of_other_kinds(x: object) -> None:
    assert freesig.kernel(x, missing="skip").value == pytest.approx(UNIT_LINE, abs=1e-12)


def test_what_cannot_be_skipped() -> None:
    with pytest.raises(freesig.InputError, match=r"x\[1, 0\] is inf"):
        freesig.kernel(np.array([[0], [np.inf]]), missing="skip")
    with pytest.raises(freesig.InputError, match="x: every point has a hole"):
        freesig.kernel([[0, NAN]], missing="skip")
    with pytest.raises(freesig.InputError, match="missing must be"):
        freesig.kernel([[0]], missing="drop")


def test_transformer_honours_the_layout(walks: np.ndarray) -> None:
    pytest.importorskip("sklearn")
    from freesig.sklearn import PathKernel

    X = spoilt(walks).swapaxes(1, 2)
    transformer = PathKernel(scale=1, channels_first=True, missing="skip").fit(X[:2])
    assert np.array_equal(transformer.transform(X), freesig.gram(walks, walks[:2]))
    with pytest.raises(freesig.InputError, match="channels_first=True"):
        PathKernel().fit(X)


@pytest.mark.parametrize(
    ("text", "advice", "first_path"),
    [
        ("Month,x,y\n1/2024,0,0\n2/2024,1,2\n", 'columns=["1-2"]', [[0, 0], [1, 2]]),
        ("x,who,y\n0,a,0\n1,b,2\n", "columns=[0, 2]", [[0, 0], [1, 2]]),
        ("0,1,2\n", "channels_first=True", [[0], [1], [2]]),
        ("0,1,2\n", "channels_first=False", [[0, 1, 2]]),
        ("0\nNA\n1\n", 'missing="skip"', [[0], [1]]),
        ("1,0,0.5,1\n2,0,1,2\n", 'layout="ucr"', [[0], [0.5], [1]]),
        ("fish,t,x\n1,0,0\n1,1,5\n2,0,0\n2,1,2\n", "series=[0]", [[0], [5]]),
        ("x,2020\n0,1\n", "header=True", [[0, 1]]),
        ("x,2020\n0,1\n", "skip_lines=1", [[0, 1]]),
        ("x\n1,5\n", "decimal_comma=True", [[1.5]]),
        ("time\n2\n1\n", "oldest_first=True", [[1], [2]]),
        ("time\n2\n1\n", "keep_order=True", [[2], [1]]),
        ("@attribute a {x}\n@attribute b {y}\n@attribute t real\n@data\nx,y,1\n", "label=1", [[1]]),
    ],
)
def test_advice_can_be_pasted_into_the_call(
    text: str, advice: str, first_path: list, tmp_path: Path
) -> None:
    file = tmp_path / "data.txt"
    file.write_text(text)
    with pytest.raises(freesig.InputError, match=re.escape(advice)) as refusal:
        freesig.read(file)
    assert " --" not in str(refusal.value)
    assert freesig.read(file, **eval(f"dict({advice})"))[0][0].tolist() == first_path


def test_warnings_name_keywords_too(tmp_path: Path) -> None:
    (tmp_path / "a.csv").write_text("0,1\n0.5,0.25\n")
    with pytest.warns(UserWarning, match="header=True or header=False"):
        freesig.read(tmp_path / "a.csv")
