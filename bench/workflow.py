"""Times paired kernels, prefix grids and Matern Gram matrices against pySigLib, and a training
step through Torch and JAX against the C++ call. All is CPU time on one core. Prints Markdown.

It needs freesig's Python package. Each part is left out if its library is not installed."""

import argparse
import os
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module, metadata, util
from typing import Any

import numpy as np
from peers import Array, brownian, error

freesig: Any = import_module("freesig")

Work = Callable[[], Any]


def times_in_turn(works: Sequence[Work], rounds: int) -> list[list[float]]:
    """Each round runs all of them, so that a busy machine slows them alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds + 1):
        for work, own in zip(works, times, strict=True):
            start = time.process_time()
            work()
            own.append(time.process_time() - start)
    return [own[1:] for own in times]


def worst(found: Sequence[Any], truth: Sequence[Array]) -> float:
    return max(error(np.asarray(part), true) for part, true in zip(found, truth, strict=True))


def race(label: str, ours: Callable[[float], Any], theirs: Callable[[Any], Any]) -> None:
    """For each of pySigLib's settings, freesig takes the loosest tolerance that errs no more."""
    truth = [np.asarray(part) for part in ours(1e-15)]
    settings: list[dict[str, Any]] = [{"dyadic_order": k} for k in (0, 2)]
    settings += [{"method": "polynomial", "order": p} for p in (4, 8)]
    for setting in settings:
        their_error = worst(theirs(setting), truth)
        tolerance = next(
            (t for t in 10.0 ** -np.arange(16) if worst(ours(t), truth) <= their_error), 1e-15
        )
        works = partial(theirs, setting), partial(ours, tolerance)
        their_time, our_time = map(min, times_in_turn(works, 7))
        name = ", ".join(f"{key} {value}" for key, value in setting.items() if key != "method")
        print(
            f"| {label} | {name} | {their_error:.0e} | {1e3 * their_time:.1f} "
            f"| {worst(ours(tolerance), truth):.0e} | {1e3 * our_time:.1f} "
            f"| {their_time / our_time:.1f} |",
            flush=True,
        )


def against_pysiglib(seed: int, channels: int) -> None:
    peer, peer_torch = import_module("pysiglib"), import_module("pysiglib.torch_api")
    torch, our_torch = import_module("torch"), import_module("freesig.torch")
    torch.set_num_threads(1)
    options = {"kind": "sig", "threads": 1}
    print(
        f"| job | pySigLib {metadata.version('pysiglib')} | error | ms | our error | ms | ratio |"
    )
    print("|---|---|--:|--:|--:|--:|--:|")

    def pairs(function: Any, **keywords: Any) -> Any:
        x, y = (torch.tensor(part, requires_grad=True) for part in (xs, ys))
        values = function(x, y, **keywords)
        values.sum().backward()
        return values.detach(), x.grad, y.grad

    xs, ys = brownian(5000, 16, channels, seed), brownian(5000, 16, channels, seed + 1)
    race(
        "5,000 pairs of 16 steps, with gradients",
        lambda tol: pairs(our_torch.paired, tol=tol, **options),
        lambda setting: pairs(peer_torch.sig_kernel, **setting),
    )

    def their_grid(setting: Any) -> Any:
        stride = 2 ** setting.get("dyadic_order", 0)
        return [peer.sig_kernel(x, y, return_grid=True, **setting)[::stride, ::stride]]

    x, y = (path.copy() for path in brownian(2, 499, channels, seed))
    race(
        "prefix grid, 500 by 500",
        lambda tol: [freesig.prefix_kernels(x, y, tol=tol, **options)],
        their_grid,
    )
    rows, columns = brownian(40, 64, channels, seed), brownian(40, 64, channels, seed + 1)
    lift, their_lift = freesig.Matern(1.5, 1), peer.Matern32Kernel(1.0)
    race(
        "Matern 3/2, 40 by 40 paths of 64 steps",
        lambda tol: [freesig.gram(rows, columns, tol=tol, static_kernel=lift, **options)],
        lambda setting: [peer.sig_kernel_gram(rows, columns, static_kernel=their_lift, **setting)],
    )


def training_steps(xs: Array, ys: Array, kind: str) -> dict[str, Work]:
    """The MMD and its gradient by the first sample."""
    options = {"kind": kind, "threads": 1}
    call = import_module("freesig._request").Request(xs, ys, options)
    arguments = xs, ys, call.spec, call.statistic(False, False), True, False, call.run
    steps: dict[str, Work] = {"C++": partial(freesig._core.mmd_gradient, *arguments)}
    if util.find_spec("torch"):
        torch, mmd = import_module("torch"), import_module("freesig.torch").mmd
        x, y = torch.tensor(xs, requires_grad=True), torch.tensor(ys)
        steps["Torch"] = lambda: mmd(x, y, **options).backward()
    if util.find_spec("jax"):
        jax = import_module("jax")
        jax.config.update("jax_enable_x64", True)
        step = jax.jit(jax.value_and_grad(partial(import_module("freesig.jax").mmd, **options)))
        samples = jax.device_put((xs, ys))
        steps["JAX"] = lambda: jax.block_until_ready(step(*samples))
    return steps


def against_cpp(seed: int, channels: int) -> None:
    print("| MMD step | C++, ms | over that |\n|---|--:|---|")
    for kind, paths, steps in (("sig", 16, 16), ("sig", 32, 32), ("sig", 64, 64), ("sd", 16, 16)):
        xs, ys = brownian(paths, steps, channels, seed), brownian(paths, steps, channels, seed + 1)
        works = training_steps(xs, ys, kind)
        own, *others = times_in_turn(list(works.values()), 21)
        ratios = (
            f"{name} {statistics.median(np.divide(times, own)):.2f}"
            for name, times in zip(list(works)[1:], others, strict=True)
        )
        print(
            f"| `{kind}`, {paths} and {paths} paths of {steps} steps "
            f"| {1e3 * statistics.median(own):.1f} | {', '.join(ratios)} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--channels", type=int, default=3)
    parser.add_argument("--only", choices=["peer", "frameworks"])
    arguments = parser.parse_args()
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    if arguments.only != "frameworks" and util.find_spec("pysiglib"):
        against_pysiglib(arguments.seed, arguments.channels)
        print()
    if arguments.only != "peer":
        against_cpp(arguments.seed, arguments.channels)


if __name__ == "__main__":
    main()
