import numpy as np
import pytest

import freesig

jax = pytest.importorskip("jax")
import freesig.jax  # noqa: E402


@pytest.mark.parametrize("name", ["mmd", "kernel_scores"])
def test_a_jitted_and_mapped_training_step_in_single_precision(batch, name):
    X, Y = batch[:3].astype(np.float32), batch[3:].astype(np.float32)

    def loss(X, rbf):
        return getattr(freesig.jax, name)(X, Y, rbf=rbf, add_time=True).sum()

    step = jax.value_and_grad(loss, argnums=(0, 1))
    widths = np.float32([0.5, 2])
    value, (by_x, by_rbf) = jax.jit(jax.vmap(step, in_axes=(None, 0)))(X, widths)
    assert value.dtype == by_x.dtype == by_rbf.dtype == np.float32
    expected, (expected_by_x, expected_by_rbf) = step(X, widths[1])
    assert value[1] == pytest.approx(expected)
    assert np.asarray(by_x[1]) == pytest.approx(np.asarray(expected_by_x))
    assert by_rbf[1] == pytest.approx(expected_by_rbf)


def test_errors_under_jit(batch):
    with pytest.raises(freesig.InputError, match="kind"):
        jax.jit(lambda X: freesig.jax.gram(X, kind="rbf"))(batch)
    line = np.float32([[0], [60]])
    with pytest.raises(freesig.LimitError, match="overflows float32"):
        freesig.jax.kernel(line, line, kind="sig")
    with pytest.raises(Exception, match="overflows float32"):
        jax.jit(lambda x: freesig.jax.kernel(x, x, kind="sig"))(line).block_until_ready()
