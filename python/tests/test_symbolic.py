import json
import subprocess
import sys
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest

import freesig
from freesig import symbolic

sympy = pytest.importorskip("sympy")
s, t, z = sympy.symbols("s t z")
CORNER = [[0, 0], [1, 0], [1, 1]]


def test_the_expansion_summed_by_sympy_is_the_series() -> None:
    # No remainder of generation 4 starts at level 6 or below.
    total = symbolic.expand(4, level=6).to_sympy([z * t, z * t**2]).subs(s, 0).doit().subs(t, 1)
    assert sympy.expand(total) == symbolic.series([t, t**2], level=6).to_sympy(z)


def test_the_first_generation_is_the_equation() -> None:
    K, G = sympy.Function("K"), sympy.Function("G")
    u, r = sympy.symbols("t1 t2")
    equation = 1 - sympy.Integral(K(s, u) * K(u, r) * G(u, r), (u, s, r), (r, s, t))
    assert symbolic.expand(1).to_sympy() == equation


def test_a_formula_evaluates_to_the_series() -> None:
    steps = sympy.Matrix([[1, 2], [sympy.Rational(1, 3), -1]])
    products = steps * steps.T
    G = sympy.IndexedBase("G")
    values = {G[i + 1, j + 1]: products[i, j] for i in range(2) for j in range(2)}
    points = sympy.Matrix([[0, 0], steps[0, :], steps[0, :] + steps[1, :]])
    expected = symbolic.series(points, level=6).to_sympy(z)
    assert symbolic.formula(2, level=6).to_sympy(z).subs(values) == expected
    assert symbolic.formula(2, scheme="explicit").to_sympy() == 1 - G[1, 2]


def test_brackets_multiply_out_to_the_logarithm() -> None:
    path = [[0, 0, 0], [1, 2, 0], [0, 1, 1], [2, 0, "1/2"]]
    brackets = symbolic.signature(path, 4, lyndon=True).to_sympy()
    assert sympy.expand(brackets - symbolic.signature(path, 4, log=True).to_sympy()) == 0
    e1, e2 = sympy.symbols("e1 e2", commutative=False)
    assert symbolic.signature(CORNER, 2).to_sympy().coeff(e1 * e2) == 1


def test_polynomials_come_as_text_or_from_sympy() -> None:
    expected = symbolic.signature("(t/3 - 1/2*t^2, 7)", 3).terms
    assert symbolic.signature([z / 3 - 0.5 * z**2, 7], 3).terms == expected
    assert expected[1] == [Fraction(-1, 6), 0]
    for path, cause in [
        ([t, sympy.sin(t)], "polynomials"),
        ([t, z], "one symbol"),
        ([t, sympy.pi * t], "no fraction"),
        ("(t, __import__('os'))", "no polynomial path"),
    ]:
        with pytest.raises(freesig.InputError, match=cause):
            symbolic.series(path, level=2)
    for options in [{"scale": "auto"}, {"times": [0, 1]}, {"lead_lag": True}, {"rbf": 1}]:
        with pytest.raises(freesig.InputError, match=r"polynomial path|linear kernel"):
            symbolic.signature("(t, t^2)", 2, **options)
    mixed = symbolic.series("(t, t)", CORNER, level=4, kind="sig")
    assert mixed.terms == freesig.series([[0, 0], [1, 1]], CORNER, level=4, kind="sig")


def test_results_show_themselves_in_a_notebook() -> None:
    assert (
        r"\frac{1}{12} e_{[1,[1,2]]}" in symbolic.signature(CORNER, 3, lyndon=True)._repr_latex_()
    )
    assert r"\int" in symbolic.expand(2)._repr_latex_()
    assert symbolic.expand(4)._repr_latex_() is None
    trees = symbolic.listing("trees", 3)
    drawing = ElementTree.fromstring(trees._repr_svg_())
    assert [title.text for title in drawing.findall(".//{*}title")] == trees.words
    counted = symbolic.listing("generations", 6, count_only=True)
    assert (counted.count, counted._repr_svg_()) == (210065930571, None)


def test_the_command_line_prints_the_same_terms() -> None:
    def run(*words: str) -> dict:
        command = [sys.executable, "-m", "freesig", *words, "--json"]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    logarithm = symbolic.signature("(t, t^2)", 3, log=True)
    printed = run("signature", "(t, t^2)", "--level", "3", "--log", "--latex")
    assert printed["terms"] == [[str(term) for term in level] for level in logarithm.terms]
    assert printed["latex"] == logarithm.latex()
    integrals = [term._asdict() for term in symbolic.expand(3).terms]
    assert run("expand", "--generation", "3")["terms"] == json.loads(json.dumps(integrals))
    assert [item["word"] for item in run("list", "pairings", "4")["items"]] == list(
        freesig.combinatorics.dyck_words(4)
    )


def read_back(number: object) -> Fraction:
    return symbolic.signature([[0], [number]], 1).terms[1][0]


def test_numbers_of_sympy_and_mpmath_are_exact() -> None:
    import mpmath

    assert read_back(sympy.Rational(1, 3)) == Fraction(1, 3)
    assert read_back(sympy.Integer(10) ** 30 + 1) == 10**30 + 1
    assert read_back(sympy.Float(-0.1)) == Fraction(-0.1)
    assert read_back(mpmath.mpf(0)) == 0
    with mpmath.workprec(200):
        fine = -1 - mpmath.mpf(2) ** -150
        matrix = mpmath.matrix([[0], [fine]])
    assert read_back(fine) == symbolic.signature(matrix, 1).terms[1][0] == -1 - Fraction(1, 2**150)
    third = freesig.series(CORNER, level=4, scale=sympy.Rational(1, 3))
    assert third == freesig.series(CORNER, level=4, scale="1/3")
    for number in [sympy.oo, sympy.nan, sympy.I, t, mpmath.inf, mpmath.nan, mpmath.mpc(1, 1)]:
        with pytest.raises(freesig.InputError, match="finite real number"):
            read_back(number)
    with pytest.raises(freesig.LimitError, match="exponent"):
        read_back(mpmath.mpf(2) ** 10**12)


def test_numbers_of_flint_are_exact() -> None:
    flint = pytest.importorskip("flint")
    assert read_back(flint.fmpq(-1, 3)) == Fraction(-1, 3)
    assert read_back(flint.fmpz(10) ** 30 + 1) == 10**30 + 1
    assert read_back(flint.arb(0.375)) == Fraction(3, 8)
    matrix = flint.fmpq_mat([[0, 0], [flint.fmpq(1, 3), 1]])
    assert freesig.series(matrix, level=2) == [1, 0, Fraction(-5, 9)]
    assert freesig.gram([matrix, np.array(CORNER)]).shape == (2, 2)
    with pytest.raises(freesig.InputError, match=r"mid\(\)"):
        read_back(flint.arb(1) / 3)
    for number in [flint.nmod(3, 7), flint.arb("inf"), flint.arb("nan"), flint.acb(1, 1)]:
        with pytest.raises(freesig.InputError, match="finite real number"):
            read_back(number)
