"""Paired and prefix kernels, lifts, and block permutations."""

from decimal import Decimal

import numpy as np
import pytest

import freesig


def holds(value: float, error: float, truth: freesig.Certified) -> bool:
    return abs(Decimal(value) - truth.value) <= Decimal(error) + truth.error and error < 1e-9 * max(
        1, abs(value)
    )


def test_paired_kernels_against_certified_ones(batch, ragged, kind):
    options = {"kind": kind, "static_kernel": freesig.Matern(1.5, 0.7)}
    values, errors = freesig.paired(batch[::-1], ragged, return_error=True, **options)
    decimals = freesig.paired(batch[::-1], ragged, digits=25, **options)
    for x, y, value, error, decimal in zip(
        batch[::-1], ragged, values, errors, decimals, strict=True
    ):
        truth = freesig.kernel(x, y, digits=30, **options)
        assert holds(value, error, truth)
        assert abs(decimal - truth.value) < 1e-24


@pytest.mark.parametrize("normalize", [False, True])
def test_paired_gradients_are_the_diagonal_of_a_gram_matrix(batch, kind, normalize):
    X, Y, weights = batch.swapaxes(1, 2), batch[::-1, :4].swapaxes(1, 2), np.arange(5.0) - 1
    options = {"kind": kind, "normalize": normalize, "channels_first": True}
    found = freesig.paired_gradient(X, Y, weights=weights, **options)
    whole = freesig.gram_gradient(X, Y, weights=np.diag(weights), **options)
    assert found.value == pytest.approx(weights @ freesig.paired(X, Y, **options), abs=1e-11)
    for ours, theirs, given in ((found.X, whole.X, X), (found.Y, whole.Y, Y)):
        assert np.shape(ours) == given.shape
        assert np.abs(np.subtract(ours, theirs)).max() <= found.error + whole.error


def test_prefix_kernels_against_certified_ones(batch, kind):
    x, y = batch[0], batch[1, :3]
    values, errors = freesig.prefix_kernels(x, y, kind=kind, lead_lag=True, return_error=True)
    assert values.shape == (5, 3)
    for i, j in np.ndindex(5, 3):
        truth = freesig.kernel(x[: i + 1], y[: j + 1], kind=kind, lead_lag=True, digits=20)
        assert holds(values[i, j], errors[i, j], truth)


def test_a_prefix_grid_has_a_line_for_each_point_left_out(batch):
    x = batch[0].copy()
    x[[0, 2], 1] = np.nan
    grid = freesig.prefix_kernels(x, batch[1], missing="skip")
    assert np.array_equal(grid, freesig.prefix_kernels(x[[1, 3, 4]], batch[1])[[0, 0, 0, 1, 2]])


@pytest.mark.parametrize("threads", [None, 3])
def test_a_function_gives_the_kernel_of_its_formula(batch, kind, threads):
    def cauchy(p, q):
        return (1 + ((p[:, None] - q) ** 2).sum(axis=2) / (4 * 0.5**2)) ** -2

    paths = np.concatenate([batch, -batch, 2 * batch, batch[:, ::-1]])
    values, errors = freesig.gram(
        paths, kind=kind, static_kernel=cauchy, threads=threads, return_error=True
    )
    lift = freesig.RationalQuadratic(alpha=2, sigma=0.5)
    for j in (0, 7, 19):
        truth = freesig.kernel(paths[3], paths[j], kind=kind, static_kernel=lift, digits=20)
        assert holds(values[3, j], errors[3, j], truth)


def test_the_errors_of_a_function_reach_the_caller(batch, tmp_path):
    with pytest.raises(ZeroDivisionError):
        freesig.gram(batch, static_kernel=lambda p, q: 1 // 0)
    with pytest.raises(freesig.InputError, match="static_kernel"):
        freesig.gram(batch, static_kernel=np.inner, checkpoint=tmp_path)
    with pytest.raises(freesig.LimitError, match="no gradients"):
        freesig.gradient(batch[0], batch[1], static_kernel=np.inner)


def test_a_checkpoint_tells_lifts_and_transforms_apart(batch, tmp_path):
    plain = {"add_time": True, "rbf": 1}
    freesig.gram(batch, checkpoint=tmp_path, **plain)
    changes = [{"scale": [1, 1, 2]}, {"time_weight": 2}, {"base_point": True}, {"time_unit": 3}]
    for change in [*changes, {"rbf": None, "static_kernel": freesig.Matern(0.5, 1)}]:
        with pytest.raises(freesig.InputError, match="other data, settings"):
            freesig.gram(batch, checkpoint=tmp_path, **{**plain, **change})


def test_blocks_keep_the_level_on_overlapping_windows():
    def rejections(block):
        count = 0
        for seed in range(20):
            walk = np.random.default_rng(seed).normal(size=(170, 2)).cumsum(axis=0) / 4
            windows = np.stack([walk[k : k + 9] for k in range(160)])
            test = freesig.two_sample_test(
                windows[:80], windows[80:], kind="sig", tol=1e-6, permutations=199, block=block
            )
            count += test.p_value <= 0.05
        return count

    assert rejections(1) >= 14
    assert rejections(20) <= 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda X: freesig.paired(X, X[:2]), "X has 5 paths and Y has 2"),
        (lambda X: freesig.paired(X, None), "Y is None"),
        (lambda X: freesig.paired_gradient(X, X, weights=[1, 2]), "2 weights"),
        (lambda X: freesig.paired_gradient(X, X, weights=np.eye(5)), "weights must be a vector"),
        (lambda X: freesig.prefix_kernels(X, X[0]), "x must have the shape"),
        (lambda X: freesig.prefix_kernels(X[0], X[1], level=2), "level"),
        (lambda X: freesig.two_sample_test(X, X, block=6), "block"),
        (lambda X: freesig.two_sample_test(X, X, block=0), "block"),
        (lambda X: freesig.gram(X, static_kernel=freesig.Matern(2, 1)), "nu of static_kernel"),
        (lambda X: freesig.gram(X, static_kernel=freesig.Matern(0.5, 0)), "sigma of static_kernel"),
        (lambda X: freesig.gram(X, static_kernel=freesig.RationalQuadratic(0)), "alpha"),
        (lambda X: freesig.gram(X, static_kernel=freesig.Matern), "static_kernel must be"),
        (lambda X: freesig.gram(X, static_kernel=np.inner, rbf=1), "rbf or static_kernel"),
        (lambda X: freesig.gram(X, static_kernel=lambda p, q: p), "static_kernel must give"),
        (lambda X: freesig.gram(X, static_kernel=lambda p, q: np.float32(p @ q.T)), "float64"),
    ],
)
def test_bad_input_is_named(batch, call, message):
    with pytest.raises(freesig.InputError, match=message):
        call(batch)
