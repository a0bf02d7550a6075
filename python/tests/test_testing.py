import numpy as np
import pytest

import freesig
import freesig.symbolic
from freesig.testing import assert_conforms, check

QUICK = {"max_points": 4, "shrink_seconds": 0.3}


def declining(function: freesig.testing.Function, kind: str) -> freesig.testing.Function:
    def call(x: np.ndarray, y: np.ndarray, **options: object) -> object:
        try:
            return function(x, y, kind=kind, **options)
        except freesig.LimitError as error:
            raise NotImplementedError(error) from error

    return call


def test_freesig_conforms_in_everything(kind: str) -> None:
    report = assert_conforms(
        declining(freesig.kernel, kind),
        kind,
        gram=declining(freesig.gram, kind),
        mmd=declining(freesig.mmd, kind),
        gradient=declining(lambda x, y, **options: freesig.gradient(x, y, **options)[1:], kind),
        extras=["rbf", "lead-lag", "add-time", "scale"],
        max_points=12,
    )
    assert report.details["passed"]


def test_a_fault_is_diagnosed() -> None:
    with pytest.raises(AssertionError, match="reversed"):
        assert_conforms(lambda x, y: freesig.kernel(x, y[::-1]), "sd", **QUICK)


def test_a_wrong_gradient_fails() -> None:
    def halved(x: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
        _, by_x, by_y = freesig.gradient(x, y)
        return [by_x, by_y / 2]

    assert not check(declining(freesig.kernel, "sd"), gradient=halved, **QUICK).passed


def test_strides_must_be_honoured() -> None:
    def reads_memory_in_order(x: np.ndarray, y: np.ndarray) -> freesig.Estimate:
        return freesig.kernel(x.ravel(order="K").reshape(x.shape), y)

    report = check(reads_memory_in_order, **QUICK)
    assert not report.passed
    assert "layout-fortran-ordered" in [finding["id"] for finding in report.details["findings"]]


def test_the_input_must_be_left_alone() -> None:
    def centres_in_place(x: np.ndarray, y: np.ndarray) -> freesig.Estimate:
        x -= x[0].copy()
        return freesig.kernel(x, y)

    assert "changed its input" in check(centres_in_place, **QUICK).text


@pytest.mark.parametrize("answer", [None, float("nan"), "many", [], [1.0, 1.0]], ids=repr)
def test_what_is_no_number_fails(answer: object) -> None:
    assert not check(lambda x, y: answer, **QUICK).passed


def test_ctrl_c_is_no_finding() -> None:
    def interrupted(x: np.ndarray, y: np.ndarray) -> float:
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check(interrupted, **QUICK)


def goursat(x: np.ndarray, y: np.ndarray, rbf: float | None = None) -> float:
    """Second order, in the precision of its arguments."""
    if len(x) * len(y) > 20_000:
        raise NotImplementedError
    products = np.diff(x, axis=0) @ np.diff(y, axis=0).T
    if rbf is not None:
        lifted = np.exp(-((x[:, None] - y[None]) ** 2).sum(axis=-1) / (2 * rbf**2))
        products = np.diff(np.diff(lifted, axis=0), axis=1)
    row = np.ones(len(y), dtype=x.dtype)
    for g in products:
        sides, corner = 1 + g / 2 + g * g / 12, 1 - g * g / 12
        known = row[1:] * sides - row[:-1] * corner
        for j, term in enumerate(known):
            row[j + 1] = row[j] * sides[j] + term
    return float(row[-1])


def chen(x: np.ndarray, level: int) -> np.ndarray:
    levels = [np.eye(1, x.shape[1] ** m, dtype=x.dtype)[0] * (m == 0) for m in range(level + 1)]
    for step in np.diff(x, axis=0):
        for m in range(level, 0, -1):
            total = levels[0]
            for j in range(1, m + 1):
                total = levels[j] + np.outer(total, step / (m - j + 1)).ravel()
            levels[m] = total
    return np.concatenate(levels)


@pytest.mark.parametrize("precision", ["float64", "float32"])
def test_a_double_loop_over_a_second_order_solver_conforms(precision: str) -> None:
    def loop(xs: list, ys: list, **options: float) -> list[list[float]]:
        if len(xs) > 10:
            raise NotImplementedError
        return [[goursat(x, y, **options) for y in ys] for x in xs]

    settings = {"order": 2, "precision": precision, "extras": "rbf", "only": ["gram", "rbf"]}
    report = assert_conforms(goursat, "sig", gram=loop, **settings)
    assert report.details["judged"] >= 15
    settings.update(extras=[], only="gram", max_points=50)
    assert not check(goursat, "sig", gram=lambda xs, ys: loop(ys, xs), **settings).passed


@pytest.mark.parametrize("precision", ["float64", "float32"])
def test_a_signature_is_judged_without_a_kernel(precision: str) -> None:
    report = assert_conforms(signature=chen, precision=precision, max_points=20)
    assert [row["class"] for row in report.details["classes"]] == ["signature", "run-to-run"]
    with pytest.raises(AssertionError, match="scalar term is left out"):
        assert_conforms(signature=lambda x, m: chen(x, m)[1:], precision=precision, **QUICK)


@pytest.mark.filterwarnings("ignore::freesig.Notice")
def test_freesig_conforms_in_the_further_requests(kind: str) -> None:
    def flat(**form: bool) -> freesig.testing.Function:
        return lambda x, level: freesig.symbolic.signature(
            x, level, channels_first=False, **form
        ).terms

    report = assert_conforms(
        declining(freesig.kernel, kind),
        kind,
        prefixes=declining(freesig.prefix_kernels, kind),
        signature=lambda x, level: freesig.signature(x, level, channels_first=False),
        log_signature=flat(log=True),
        lyndon=flat(lyndon=True),
        extras=["level"],
        max_points=5,
        tol=1e-10,
    )
    judged = {row["class"]: row["judged"] for row in report.details["classes"]}
    assert min(judged[name] for name in ("prefixes", "signature", "lyndon", "level")) >= 9


def test_the_cases_come_from_the_users_paths() -> None:
    paths = np.random.default_rng(0).normal(scale=0.2, size=(6, 12, 3)).cumsum(axis=1)
    asked = []

    def solver(x: np.ndarray, y: np.ndarray) -> float:
        asked.append(x)
        return goursat(x, y)

    assert check(solver, "sig", paths=paths, tol=0.1).passed
    assert all((x == paths).all(axis=(1, 2)).any() for x in asked)
    assert "discretisation error" in check(goursat, "sig", paths=paths, shrink_seconds=0).text
    assert check(goursat, "sig", paths=paths, order=2).passed
    with pytest.raises(freesig.InputError, match="no class"):
        check(goursat, without="long")
