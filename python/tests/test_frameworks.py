"""What Torch and JAX share. Their derivatives are held to differences of certified values."""

from fractions import Fraction
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

import freesig


@pytest.fixture(params=["torch", "jax"])
def lib(request):
    """The module, and the framework's own functions under common names."""
    framework = pytest.importorskip(request.param)
    module = pytest.importorskip(f"freesig.{request.param}")
    if request.param == "torch":
        compiled = partial(framework.compile, fullgraph=True, backend="aot_eager")
        array, transforms = framework.tensor, framework.func
    else:
        framework.config.update("jax_enable_x64", True)
        compiled, array, transforms = framework.jit, framework.numpy.asarray, framework
    return SimpleNamespace(
        fs=module,
        array=lambda values: array(np.array(values)),
        grad=transforms.grad,
        vmap=transforms.vmap,
        compiled=compiled,
    )


@pytest.fixture
def samples(batch):
    return batch[:2, :3, :2], batch[3:, 1:, :2]


def certified(name, X, Y, **options):
    """The function's result, from certified kernels alone."""

    def gram(A, B):
        return np.frompyfunc(Fraction, 1, 1)(freesig.gram(A, B, digits=32, **options))

    across = gram(X, Y)
    if name == "mmd":
        return gram(X, X)[0, 1] + gram(Y, Y)[0, 1] - across.sum() / 2
    if name == "kernel_scores":
        return gram(X, X)[0, 1] - across.sum(axis=0)
    return across if name == "gram" else across.diagonal()


@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize("name", ["kernel", "paired", "gram", "mmd", "kernel_scores"])
def test_values_and_every_derivative(lib, samples, kind, name, normalize):
    given = [*samples, np.array([1.5, -0.5]), np.array(0.8), np.array(0.7)]
    shape = {"gram": (2, 2), "mmd": ()}.get(name, (2,))
    weights = np.array([1, -2, 0.5, 3])[: int(np.prod(shape))].reshape(shape)

    def loss(function, weights, X, Y, scale, sigma, time_weight):
        options = {"kind": kind, "normalize": normalize, "add_time": True, "base_point": True}
        lift = freesig.Matern(2.5, sigma)
        found = function(X, Y, scale=scale, static_kernel=lift, time_weight=time_weight, **options)
        return (found * weights).sum() if shape else found

    def truth(argument, step):
        exact = [np.frompyfunc(Fraction, 1, 1)(array.ravel()) for array in given]
        exact[argument][-1] += step
        moved = [values.reshape(a.shape)[()] for values, a in zip(exact, given, strict=True)]
        return loss(partial(certified, name), np.frompyfunc(Fraction, 1, 1)(weights), *moved)

    ours = partial(loss, getattr(lib.fs, name), lib.array(weights))
    arrays = [lib.array(array) for array in given]
    centre, step = truth(0, 0), Fraction(1, 2**50)
    assert float(ours(*arrays)) == pytest.approx(float(centre), abs=1e-11)
    for argument, slope in enumerate(lib.grad(ours, argnums=(0, 1, 2, 3, 4))(*arrays)):
        assert slope.shape == given[argument].shape
        expected = float((truth(argument, step) - centre) / step)
        assert np.ravel(slope)[-1] == pytest.approx(expected, abs=1e-9), argument


def test_one_scale_and_an_rbf_are_learned_from_one_pair(lib, samples, kind):
    x, y = samples[0][0], samples[1][0]

    def ours(scale, rbf):
        return lib.fs.kernel(lib.array(x), lib.array(y), kind=kind, scale=scale, rbf=rbf)

    def truth(scale, rbf):
        return freesig.kernel(x, y, kind=kind, scale=scale, rbf=rbf, digits=25).value

    by_scale, by_rbf = lib.grad(ours, argnums=(0, 1))(lib.array(2.0), lib.array([0.5]))
    step = 2**-40
    assert float(by_scale) == pytest.approx(
        float(truth(2 + step, 0.5) - truth(2, 0.5)) / step, 1e-9
    )
    assert float(by_rbf[0]) == pytest.approx(
        float(truth(2, 0.5 + step) - truth(2, 0.5)) / step, 1e-9
    )


def test_signatures(lib, batch):
    X, scale = batch[:4].reshape(2, 2, 5, 3), np.array([2, 0, -1.0])
    weights = np.linspace(-1, 1, 21)

    def loss(X, scale):
        return (lib.fs.signature(X, 2, scale=scale, add_time=True) * lib.array(weights)).sum()

    expected = freesig.signature(batch[:4], 2, scale=scale, add_time=True)
    found = lib.vmap(lambda X: lib.fs.signature(X, 2, scale=tuple(scale), add_time=True))
    assert np.asarray(found(lib.array(X))) == pytest.approx(expected.reshape(2, 2, 21))
    by_x, by_scale = lib.grad(loss, argnums=(0, 1))(lib.array(X), lib.array(scale))
    # To level 2 the loss is quadratic, so a central difference is exact.
    for direction, slope in (((X[::-1], 0), (by_x, X[::-1])), ((0, 1), (by_scale, 1))):
        ahead, behind = (
            float(loss(lib.array(X + s * direction[0]), lib.array(scale + s * direction[1])))
            for s in (1, -1)
        )
        assert (np.asarray(slope[0]) * slope[1]).sum() == pytest.approx((ahead - behind) / 2)
    ragged = lib.fs.signature([lib.array(batch[0]), lib.array(batch[1, :2])], 1, lead_lag=True)
    assert ragged.shape == (2, 7)


@pytest.mark.parametrize("name", ["kernel", "paired", "gram", "mmd", "kernel_scores"])
def test_leading_axes_vmap_and_compiling_agree_with_a_loop(lib, batch, name):
    X = np.stack([batch[:2], batch[1:3], batch[3:]])
    X, Y = (X[:, 0], batch[4, :3]) if name == "kernel" else (X, batch[2:4, :3])
    X, Y = lib.array(X), lib.array(Y)

    def function(X):
        return getattr(lib.fs, name)(X, Y, kind="sig", rbf=2)

    def loss(X):
        return (function(X) ** 2).sum()

    values = np.stack([function(part) for part in X])
    slopes = np.stack([lib.grad(loss)(part) for part in X])
    for mapped in (function, lib.vmap(function), lib.compiled(lib.vmap(function))):
        assert np.asarray(mapped(X)) == pytest.approx(values)
    mapped_loss = lib.grad(lambda X: lib.vmap(loss)(X).sum())
    for gradient in (lib.grad(loss), lib.vmap(lib.grad(loss)), lib.compiled(mapped_loss)):
        assert np.asarray(gradient(X)) == pytest.approx(slopes)


def test_vmap_over_a_width_and_over_ragged_paths(lib, batch):
    paths, widths = [batch[0], batch[1, :2]], [0.5, 2.0]
    found = lib.vmap(lambda rbf: lib.fs.gram([lib.array(p) for p in paths], rbf=rbf))
    expected = [freesig.gram(paths, rbf=width) for width in widths]
    assert np.asarray(found(lib.array(widths))) == pytest.approx(np.array(expected))


def test_times_and_padding(lib, batch):
    X = batch[:2].copy()
    X[0, 4] = np.nan
    options = {"times": [0, 1, 4, 5, 9], "kind": "sig"}
    slope = lib.grad(lambda X: lib.fs.gram(X, **options).sum())(lib.array(X))
    expected = freesig.gram_gradient(X, weights=np.ones((2, 2)), **options).X
    assert np.asarray(slope) == pytest.approx(np.array(expected))
    with pytest.raises(freesig.InputError, match="times must be constant"):
        lib.grad(lambda t: lib.fs.gram(lib.array(batch), times=t).sum())(lib.array(np.arange(5.0)))


def test_a_second_derivative_is_an_error(lib, batch):
    for function in (lib.fs.mmd, lib.fs.gram):
        slope = lib.grad(lambda X, f=function: f(X, lib.array(batch)).sum())
        with pytest.raises(NotImplementedError, match="second derivatives"):
            lib.grad(lambda X, slope=slope: slope(X).sum())(lib.array(batch[:2]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fs, X: fs.kernel(X[0, 0], X), "x must have the shape"),
        (lambda fs, X: fs.kernel(X, X[:2]), "leading axes of y"),
        (lambda fs, X: fs.gram(X, X[0]), "Y must have the shape"),
        (lambda fs, X: fs.mmd(X, X[:, :, :2]), "Y has 2 channels"),
        (lambda fs, X: fs.mmd(X, []), "Y holds no paths"),
        (lambda fs, X: fs.paired(X, X[:2]), "cannot be paired"),
        (lambda fs, X: fs.gram(X, rbf=X[0, 1]), "rbf must be one number"),
        (lambda fs, X: fs.gram(X, scale=X[0]), "scale must be one number"),
        (lambda fs, X: fs.gram(X, scale=X[0, 1, :2]), "scale has 2 entries"),
        (lambda fs, X: fs.gram(X, normalize=1), "normalize"),
        (lambda fs, X: fs.signature(X, -1), "level"),
    ],
)
def test_bad_input_is_named(lib, batch, call, message):
    with pytest.raises(freesig.InputError, match=message):
        call(lib.fs, lib.array(batch))
