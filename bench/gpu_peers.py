"""Times other libraries on the signature Gram matrix of the GPU bundle's benchmark.

Each gets its lowest order that comes within 1e-10 of its own highest, on the first entries.
"""

import argparse
import time
from collections.abc import Callable
from importlib import import_module, util
from typing import Any

import torch

TOLERANCE = 1e-10
HIGHEST_ORDER = 16
Gram = Callable[[Any, Any, int], Any]


def pysiglib(xs: Any, ys: Any, order: int) -> Any:
    # Its table of inner products would not fit the GPU whole.
    gram = import_module("pysiglib").sig_kernel_gram
    return gram(xs, ys, method="polynomial", order=order, max_batch=32)


def powersig(xs: Any, ys: Any, order: int) -> Any:
    solver = import_module("powersig.torch.algorithm").PowerSigTorch(order, xs.device)
    return solver.compute_gram_matrix(xs, ys)


def measure(gram: Gram, xs: Any, ys: Any) -> str:
    def on_host(rows: Any, columns: Any, order: int) -> Any:
        return gram(rows.clone(), columns.clone(), order).cpu()  # The copy waits for the GPU.

    truth = on_host(xs[:1], ys[:8], HIGHEST_ORDER)
    for order in range(2, HIGHEST_ORDER):
        error = (on_host(xs[:1], ys[:8], order) - truth).abs() / truth.abs().clamp(min=1)
        if error.max() <= TOLERANCE:
            break
    else:
        return f"no order below {HIGHEST_ORDER} reaches {TOLERANCE}"
    times: list[float] = []
    while len(times) < 3 and sum(times) < 10:
        start = time.perf_counter()
        on_host(xs, ys, order)
        times.append(time.perf_counter() - start)
    return f"{min(times):.3g} s at order {order}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--paths", type=int, default=128)
    parser.add_argument("--steps", type=int, default=1000)
    options = parser.parse_args()
    torch.manual_seed(0)
    moves = torch.randn(2, options.paths, options.steps + 1, 3, dtype=torch.float64)
    xs, ys = (moves / (3 * options.steps) ** 0.5).cumsum(2).to(options.device)
    for peer in (pysiglib, powersig):
        name = peer.__name__
        print(f"{name}: {measure(peer, xs, ys) if util.find_spec(name) else 'not installed'}")


main()
