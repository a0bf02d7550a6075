import math

import numpy as np
import pytest

import freesig


def walks(count, steps, channels, seed=0):
    moves = np.random.default_rng(seed).normal(size=(count, steps + 1, channels))
    return np.cumsum(moves / math.sqrt(steps * channels), axis=1)


def test_a_signature_is_flat_and_starts_with_one():
    corner = [[0, 0], [2, 0], [2, 3]]
    expected = [1, 2, 3, 2, 6, 0, 4.5]
    assert freesig.signature(corner, 2).tolist() == expected
    assert freesig.signature(np.array([corner] * 9, float), 2).tolist() == [expected] * 9
    assert freesig.signature([corner, corner[:2]], 1).tolist() == [[1, 2, 3], [1, 2, 0]]


def test_a_signature_follows_the_transforms_and_the_layout():
    X = walks(9, 6, 2)
    times = np.broadcast_to(np.linspace(0, 1, 7)[:, None], (9, 7, 1))
    expected = freesig.signature(np.dstack([3 * X, times]), 3)
    np.testing.assert_allclose(
        freesig.signature(X, 3, scale=3, add_time=True), expected, atol=1e-12
    )
    swapped = freesig.signature(X.swapaxes(1, 2), 3, channels_first=True)
    np.testing.assert_array_equal(swapped, freesig.signature(X, 3))


def test_the_gradient_of_a_signature_is_its_slope():
    X, direction = walks(3, 5, 2), walks(3, 5, 2, seed=1)
    options = {"scale": 0.5, "lead_lag": True, "add_time": True}
    weights = np.random.default_rng(2).normal(size=freesig.signature(X, 3, **options).shape)
    slopes = np.array(freesig.signature_gradient(X, 3, weights=weights, **options))
    ahead, behind = (freesig.signature(X + h * direction, 3, **options) for h in (1e-6, -1e-6))
    expected = (weights * (ahead - behind)).sum() / 2e-6
    assert (slopes * direction).sum() == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("kind", ["sd", "sig"])
def test_features_give_the_kernel_and_suit_another_sample(kind):
    X, Y = walks(6, 10, 2), walks(4, 10, 2, seed=1) / 2
    rows = freesig.features(X, kind=kind, tol=1e-6)
    others = freesig.features(Y, kind=kind, tol=1e-12, width=rows.shape[1])
    np.testing.assert_allclose(rows @ rows.T, freesig.gram(X, kind=kind), rtol=0, atol=1e-6)
    np.testing.assert_allclose(others @ rows.T, freesig.gram(Y, X, kind=kind), rtol=0, atol=2e-6)


def test_a_level_gives_the_product_of_signatures(tmp_path):
    X = walks(5, 8, 7)
    rows = freesig.signature(X, 3)
    cut = freesig.gram(X, kind="sig", level=3, checkpoint=tmp_path)
    np.testing.assert_allclose(cut, rows @ rows.T, rtol=0, atol=1e-11)
    with pytest.raises(freesig.InputError, match="other data, settings"):
        freesig.gram(X, kind="sig", level=2, checkpoint=tmp_path)


def test_what_has_no_rows_is_refused():
    X = walks(2, 5, 2)
    with pytest.raises(freesig.InputError, match="lift"):
        freesig.features(X, rbf=1)
    with pytest.raises(freesig.InputError, match="level"):
        freesig.signature(X, -1)
    with pytest.raises(freesig.LimitError, match="level"):
        freesig.signature(X, 60)
    with pytest.raises(freesig.LimitError, match="scale them down"):
        freesig.features(100 * X, kind="sig")
