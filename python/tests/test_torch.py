from functools import partial

import numpy as np
import pytest

import freesig

torch = pytest.importorskip("torch")
import freesig.torch  # noqa: E402

gradcheck = partial(torch.autograd.gradcheck, atol=1e-7, rtol=1e-6)


def leaf(array: np.ndarray) -> "torch.Tensor":
    return torch.tensor(array, requires_grad=True)


@pytest.mark.parametrize(
    "options", [{}, {"rbf": 0.8, "add_time": True, "lead_lag": True, "scale": 0.7}], ids=str
)
def test_kernel_gradients(batch: np.ndarray, kind: str, options: dict) -> None:
    kernel = partial(freesig.torch.kernel, kind=kind, **options)
    x, y = leaf(batch[0][[0, 1, 1, 2]]), leaf(batch[1])
    assert gradcheck(kernel, (x, y))
    assert gradcheck(kernel, (x, leaf(x.detach().numpy())))


@pytest.mark.parametrize("normalize", [False, True])
def test_gram_and_mmd(batch: np.ndarray, kind: str, normalize: bool) -> None:
    options = {"kind": kind, "normalize": normalize}
    X, Y = batch[:2, :3, :2], batch[2:, :2, :2]
    gram, mmd = partial(freesig.torch.gram, **options), partial(freesig.torch.mmd, **options)
    assert gram(leaf(X), leaf(Y)).detach().numpy() == pytest.approx(freesig.gram(X, Y, **options))
    for biased in (False, True):
        expected = freesig.mmd(X, Y, biased=biased, **options).value
        assert mmd(leaf(X), leaf(Y), biased=biased).item() == pytest.approx(expected)
    assert gradcheck(gram, (leaf(X),))
    assert gradcheck(gram, (leaf(X), leaf(Y)))
    assert gradcheck(mmd, (leaf(X), leaf(Y)))
    assert gradcheck(lambda a, b: mmd([a, b], torch.tensor(Y)), (leaf(X[0]), leaf(Y[0])))


def test_single_precision_stays_single_and_finite(batch: np.ndarray) -> None:
    X = leaf(batch.astype(np.float32))
    loss = freesig.torch.mmd(X[:2], X[2:])
    loss.backward()
    assert loss.dtype == X.grad.dtype == torch.float32
    line = torch.tensor([[0.0], [60.0]])
    with pytest.raises(freesig.LimitError, match="float32"):
        freesig.torch.kernel(line, line, kind="sig")


def test_a_second_derivative_is_an_error_and_not_zero():
    line = torch.tensor([[0.0], [1.0]], dtype=torch.float64)
    functions = [
        lambda x: freesig.torch.kernel(x, line, kind="sig"),
        lambda x: freesig.torch.gram(x[None], line[None], kind="sig", normalize=True).sum(),
        lambda x: freesig.torch.mmd(x[None], 2 * line[None], biased=True),
    ]
    for function in functions:
        with pytest.raises(NotImplementedError, match="second derivatives"):
            torch.autograd.functional.hessian(function, line.clone())
        x = line.clone().requires_grad_()
        value = function(x)
        (slope,) = torch.autograd.grad(value, x, create_graph=True)
        assert torch.equal(slope, torch.autograd.grad(function(x), x)[0])
        with pytest.raises(NotImplementedError, match="second derivatives"):
            (value + slope[1, 0] ** 2).backward()


@pytest.mark.parametrize("factor", [float("inf"), 1e30])
@pytest.mark.parametrize("function", [freesig.torch.gram, freesig.torch.mmd])
def test_the_infinite_gradients_of_a_scaled_loss_pass_through(function, factor):
    X, Y = torch.as_tensor(freesig.fractional_brownian(4, 3, 2)).half().split(2)
    (function(X.requires_grad_(), Y, kind="sig").float().sum() * factor).backward()
    assert not X.grad.isfinite().all()


def test_lists_are_not_rounded_to_float32():
    x, y = [[0, 0], [0.6, 0.8]], [[0.1, 0], [0.3, 0.7]]
    truth = freesig.kernel(x, y, kind="sig").value
    assert freesig.torch.kernel(x, y, kind="sig").item() == truth
    assert freesig.torch.gram([x], [y], kind="sig").item() == truth
    assert freesig.torch.kernel(torch.tensor(x), y).dtype == torch.float32


def test_a_biased_mmd_is_never_negative():
    X = torch.tensor([[[0, 0], [0.6, 0.8]], [[0, 0], [0.5, 0.1]]], dtype=torch.float64)
    Y = X.flip(0).clone()
    Y[0, 1, 0] += 1e-9
    assert freesig.torch.mmd(X, Y, biased=True) >= 0
    assert freesig.torch.mmd(X.requires_grad_(), Y, biased=True) >= 0


@pytest.mark.parametrize("normalize", [False, True])
def test_either_sample_alone_gets_the_same_gradient(normalize):
    def solve(*needs):
        samples = torch.as_tensor(freesig.fractional_brownian(5, 3, 2)).split(3)
        X, Y = (part.clone().requires_grad_(n) for part, n in zip(samples, needs, strict=True))
        value = freesig.torch.mmd(X, Y, kind="sig", normalize=normalize)
        value.backward()
        return value, X.grad, Y.grad

    value, by_x, by_y = solve(True, True)
    torch.testing.assert_close(solve(True, False)[:2], (value, by_x))
    torch.testing.assert_close(solve(False, True)[::2], (value, by_y))


def test_a_normalized_kernel_and_its_gradient_do_not_overflow():
    X = torch.tensor([[[0.0], [400]], [[0], [399]]], dtype=torch.float64, requires_grad=True)
    entry = freesig.torch.gram(X, kind="sig", normalize=True)[0, 1]
    entry.backward()
    assert entry.item() == pytest.approx(0.9993744131654, abs=1e-13)
    assert X.grad[0, 1, 0].item() == pytest.approx(-1 / 800, rel=1e-2)


def test_a_compiled_training_step(batch):
    def loss(X, log_width):
        lift = freesig.Matern(1.5, log_width.exp())
        scores = freesig.torch.kernel_scores(X, data, kind="sig", static_kernel=lift)
        return scores.mean() + freesig.torch.mmd(X.sin(), data, add_time=True, scale=0.5)

    data = torch.tensor(batch[3:]).float()
    compiled = torch.compile(loss, fullgraph=True)
    leaves = leaf(batch[:3].astype(np.float32)), leaf(np.float32(0.1))
    expected = loss(*leaves), *torch.autograd.grad(loss(*leaves), leaves)
    value = compiled(*leaves)
    torch.testing.assert_close((value, *torch.autograd.grad(value, leaves)), expected)


def test_compiled_options_follow_their_arguments(batch):
    X = torch.tensor(batch)
    torch.compiler.reset()
    compiled = torch.compile(lambda X, **options: freesig.torch.gram(X, **options), backend="eager")
    lifts = [freesig.Matern(0.5, 1), freesig.Matern(0.5, 2.0), np.inner]
    for paths, options in [
        *((X, {"scale": scale}) for scale in (0.5, 0.7, 0.9)),
        *((X[:k], {"static_kernel": lift}) for k, lift in enumerate(lifts, 2)),
        (X, {"times": np.arange(5.0) ** 2}),
    ]:
        assert np.array_equal(compiled(paths, **options), freesig.gram(paths.numpy(), **options))
