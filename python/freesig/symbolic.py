"""Exact series and signatures, expansions in symbols, and the objects that they sum over.

Each result prints as text, has `latex()`, and shows itself in a notebook. Only `to_sympy` needs
SymPy.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol, Unpack

from ._inputs import PathLike, Points, as_count, as_pair, as_ratio, to_fraction, to_integer
from ._layout import Layout, as_flag
from ._native import core
from ._request import Request, is_fitted_to_data
from ._settings import Kind, Options, SeriesOptions, parse

__all__ = [
    "Expansion",
    "Formula",
    "Integral",
    "Listing",
    "Monomial",
    "Series",
    "Signature",
    "expand",
    "formula",
    "listing",
    "series",
    "signature",
]

#: A notebook gets plain text in place of LaTeX or SVG longer than this.
_LONGEST_LATEX = 20_000
_MOST_FIGURES = 700


def _sympy() -> Any:
    try:
        import sympy
    except ImportError as error:
        raise ImportError("to_sympy needs SymPy: pip install sympy") from error
    return sympy


class _Writer(Protocol):
    def write(self, latex: bool, /) -> str: ...


class _Result:
    def __init__(self, native: _Writer) -> None:
        self._native: Any = native

    def __repr__(self) -> str:
        return str(self._native.write(False))

    def latex(self) -> str:
        """For math mode, with amsmath."""
        return str(self._native.write(True))

    def _repr_latex_(self) -> str | None:
        latex = self.latex()
        return f"$${latex}$$" if len(latex) <= _LONGEST_LATEX else None


class Series(_Result):
    """The exact, signed terms of a kernel's series."""

    @cached_property
    def terms(self) -> list[Fraction]:
        """One for each level from 0."""
        return [to_fraction(term) for term in self._native.terms()]

    def to_sympy(self, z: Any = 1) -> Any:
        """The sum of the terms, with level m times `z**m`."""
        sympy = _sympy()
        return sympy.Add(*(sympy.Rational(term) * z**m for m, term in enumerate(self.terms)))


class Signature(_Result):
    """An exact signature or log-signature."""

    @cached_property
    def terms(self) -> list[list[Fraction]]:
        """For each level from 0, the coefficients in lexicographic order."""
        return [[to_fraction(term) for term in level] for level in self._native.terms()]

    @cached_property
    def basis(self) -> list[list[str]]:
        """What each term multiplies, with letters from 1: a word "1,2" or a bracket "[1,2]"."""
        return [self._native.basis(level) for level in range(len(self.terms))]

    def to_sympy(self) -> Any:
        """A polynomial in the non-commuting symbols e1, e2, ..., with brackets as commutators."""
        sympy = _sympy()

        def element(name: str) -> Any:
            stack: list[Any] = []
            for token in name.replace("[", "").replace("]", ",]").split(","):
                if token == "]":
                    right, left = stack.pop(), stack.pop()
                    stack.append(left * right - right * left)
                elif token:
                    stack.append(sympy.Symbol(f"e{token}", commutative=False))
            return sympy.Mul(*stack)

        return sympy.Add(
            *(
                sympy.Rational(term) * element(name)
                for names, terms in zip(self.basis, self.terms, strict=True)
                for name, term in zip(names, terms, strict=True)
            )
        )


class Monomial(NamedTuple):
    coefficient: Fraction
    #: (i, j, p) stands for G[i, j]**p. Steps count from 1.
    factors: list[tuple[int, int, int]]


class Formula(_Result):
    """A kernel's series, or a scheme, in the inner products G[i, j] of steps."""

    @cached_property
    def terms(self) -> list[list[Monomial]]:
        """The monomials of each level from 0."""
        return [
            [Monomial(to_fraction(coefficient), factors) for coefficient, factors in level]
            for level in self._native.terms()
        ]

    def to_sympy(self, z: Any = 1) -> Any:
        """A polynomial in `sympy.IndexedBase("G")`, with level m times `z**m`."""
        sympy = _sympy()
        products = sympy.IndexedBase("G")
        return sympy.Add(
            *(
                sympy.Mul(
                    sympy.Rational(coefficient), z**m, *(products[i, j] ** p for i, j, p in factors)
                )
                for m, level in enumerate(self.terms)
                for coefficient, factors in level
            )
        )


class Integral(NamedTuple):
    """An integral over s = t_0 < t_1 < ... < t, with one time for each parenthesis of `word`."""

    word: str
    generation: int
    #: I(pi), which still holds the kernel, and not S^pi.
    remainder: bool
    sign: int
    #: The (i, j) of each factor <dx(t_i), dx(t_j)>.
    pairs: list[tuple[int, int]]
    #: The (i, j) of each factor K(t_i, t_j).
    kernels: list[tuple[int, int]]


class Expansion(_Result):
    """Lemma 3.11's expansion of K(s, t)."""

    @cached_property
    def terms(self) -> list[Integral]:
        return [Integral(*term) for term in self._native.terms()]

    def svg(self) -> str:
        """The arc diagram of each term but the first."""
        return str(self._native.svg())

    def to_sympy(self, path: Sequence[Any] | None = None) -> Any:
        """A sum of unevaluated integrals in the symbols s and t and the function K.

        The inner product of two velocities is the function G of their times, unless `path` gives
        the coordinates as SymPy expressions in t. Other symbols in them are parameters.
        """
        sympy = _sympy()
        kernel, product = sympy.Function("K"), sympy.Function("G")
        if path is not None:
            coordinates = [sympy.sympify(value, strict=True) for value in path]
            symbols = set().union(*(value.free_symbols for value in coordinates))
            time = next((symbol for symbol in symbols if symbol.name == "t"), None)
            if time is None:
                raise core.InputError("path must be expressions in a symbol named t")
            velocity = [coordinate.diff(time) for coordinate in coordinates]

            def product(u: Any, v: Any) -> Any:
                return sympy.Add(*(speed.subs(time, u) * speed.subs(time, v) for speed in velocity))

        def integral(term: Integral) -> Any:
            inner = [sympy.Symbol(f"t{i + 1}") for i in range(len(term.word))]
            times = [sympy.Symbol("s"), *inner, sympy.Symbol("t")]
            integrand = sympy.Mul(
                *(kernel(times[i], times[j]) for i, j in term.kernels),
                *(product(times[i], times[j]) for i, j in term.pairs),
            )
            limits = [(times[i], times[0], times[i + 1]) for i in range(1, len(times) - 1)]
            return term.sign * sympy.Integral(integrand, *limits) if limits else integrand

        return sympy.Add(*map(integral, self.terms))


class Listing(_Result):
    """Pairings, Dyck words, trees or a generation, each by its Dyck word."""

    @property
    def count(self) -> int:
        return to_integer(self._native.count())

    @property
    def counts(self) -> list[int]:
        """How many have each generation from 0; for a generation, each number of pairs from 0."""
        return [to_integer(count) for count in self._native.counts()]

    @cached_property
    def words(self) -> list[str]:
        """`freesig.combinatorics` turns these into pairings and trees."""
        return list(self._native.words())

    def svg(self) -> str:
        return str(self._native.svg())

    def _repr_svg_(self) -> str | None:
        return self.svg() if 0 < len(self.words) <= _MOST_FIGURES else None

    def _repr_latex_(self) -> str | None:
        # A notebook would prefer LaTeX to the drawing.
        return None if self.words else super()._repr_latex_()


def _time_of(coordinates: Sequence[Any], name: str) -> Any:
    symbols = {symbol for value in coordinates for symbol in getattr(value, "free_symbols", ())}
    if len(symbols) > 1:
        names = ", ".join(sorted(map(str, symbols)))
        raise core.InputError(f"{name} must be polynomials in one symbol, but has {names}")
    return symbols.pop() if symbols else None


def _polynomial_text(path: PathLike, name: str) -> str | None:
    """The text of a polynomial path, or None for a path of points."""
    if isinstance(path, str):
        return path
    if not isinstance(path, list | tuple) or not all(map(_is_scalar, path)):
        return None
    if (time := _time_of(path, name)) is None:
        return None
    sympy = _sympy()

    def text(value: Any) -> str:
        coefficients = [value]
        if getattr(value, "free_symbols", None):
            if not value.is_polynomial(time):
                raise core.InputError(f"{name} must be polynomials, which {value} is not")
            coefficients = sympy.Poly(value, time, domain="EX").all_coeffs()[::-1]
        ratios = (as_ratio(number, f"each coefficient of {name}") for number in coefficients)
        return "+".join(f"({p}/{q})*t^{power}" for power, (p, q) in enumerate(ratios))

    return f"({', '.join(map(text, path))})"


def _is_scalar(value: Any) -> bool:
    return isinstance(value, str) or not hasattr(value, "__len__")


def _read(
    x: PathLike, y: PathLike | None, given: SeriesOptions
) -> tuple[str | Points, str | Points | None, core.Spec, core.Run]:
    options: Options = {**given, "level": None}
    x_text, y_text = _polynomial_text(x, "x"), _polynomial_text(y, "y")
    if x_text is None and y_text is None:
        call = Request.of_pair(x, y, options)
        return *call.pair(), call.spec, call.run
    if options.get("times") is not None or any(is_fitted_to_data(options)):
        raise core.InputError("a polynomial path takes no times, and no scale fitted to points")
    settings, run = parse(options)

    def points(path: PathLike, name: str) -> Points:
        return as_pair(path, None, layout=Layout(options), name=name)[0]

    first = points(x, "x") if x_text is None else x_text
    second = points(y, "y") if y_text is None and y is not None else y_text
    return first, second, settings.spec(), run


def series(
    x: PathLike, y: PathLike | None = None, *, level: int, **options: Unpack[SeriesOptions]
) -> Series:
    """As `freesig.series`. A path may also be polynomials on 0 <= t <= 1.

    Give those as text, "(t, t^2)", or as a list of SymPy expressions in one symbol.
    """
    first, second, spec, run = _read(x, y, options)
    return Series(core.exact_series(first, second, spec, as_count(level, "level"), run))


def signature(
    x: PathLike,
    level: int,
    *,
    log: bool = False,
    lyndon: bool = False,
    **options: Unpack[SeriesOptions],
) -> Signature:
    """The exact signature of points or polynomials, as for `series`.

    log     gives its tensor logarithm
    lyndon  gives that logarithm in the basis of Lyndon brackets
    """
    form = core.SignatureForm.logarithm if as_flag(log, "log") else core.SignatureForm.tensor
    if as_flag(lyndon, "lyndon"):
        form = core.SignatureForm.lyndon
    path, _, spec, _ = _read(x, None, options)
    return Signature(core.exact_signature(path, spec, as_count(level, "level"), form))


def _as_level(level: int | None) -> int | None:
    return None if level is None else as_count(level, "level")


def expand(generation: int, *, level: int | None = None) -> Expansion:
    """Lemma 3.11's expansion to a generation, without the terms that start above `level`."""
    return Expansion(core.expand(as_count(generation, "generation", 1), _as_level(level)))


def formula(
    steps: int | Sequence[int],
    *,
    level: int | None = None,
    kind: Kind = "sd",
    scheme: Literal["explicit", "implicit", "trapezoid"] | None = None,
) -> Formula:
    """The kernel's series to `level`, or one of the paper's schemes, for so many symbolic steps.

    The signature kernel takes two numbers of steps. Only the explicit scheme needs no level.
    """
    given = steps if isinstance(steps, Sequence) else [steps]
    counts = [as_count(count, "steps", 1) for count in given]
    name = None if scheme is None else str(scheme)
    return Formula(core.formula(str(kind), counts, name, _as_level(level)))


def listing(
    objects: Literal["pairings", "dyck-words", "trees", "generations"],
    size: int,
    *,
    count_only: bool = False,
) -> Listing:
    """The objects with `size` pairs or edges, or the words of generation `size`."""
    return Listing(
        core.listing(str(objects), as_count(size, "size"), as_flag(count_only, "count_only"))
    )
