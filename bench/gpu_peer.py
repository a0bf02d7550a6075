"""Times pySigLib on the signature Gram matrix of the GPU bundle's benchmark.

It gets its lowest order that comes within 1e-10 of its own highest, on the first entries.
"""

import argparse
import time
from typing import Any

import pysiglib
import torch

TOLERANCE = 1e-10
HIGHEST_ORDER = 16


def gram(xs: Any, ys: Any, order: int) -> Any:
    # Its table of inner products would not fit the GPU whole. The last copy waits for the GPU.
    return pysiglib.sig_kernel_gram(
        xs.clone(), ys.clone(), method="polynomial", order=order, max_batch=32
    ).cpu()


def lowest_order(xs: Any, ys: Any) -> int:
    truth = gram(xs, ys, HIGHEST_ORDER)
    for order in range(2, HIGHEST_ORDER):
        if ((gram(xs, ys, order) - truth).abs() / truth.abs().clamp(min=1)).max() <= TOLERANCE:
            return order
    raise SystemExit(f"no order below {HIGHEST_ORDER} reaches {TOLERANCE}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--paths", type=int, default=128)
    parser.add_argument("--steps", type=int, default=1000)
    options = parser.parse_args()
    torch.manual_seed(0)
    moves = torch.randn(2, options.paths, options.steps + 1, 3, dtype=torch.float64)
    xs, ys = (moves / (3 * options.steps) ** 0.5).cumsum(2).to(options.device)
    order = lowest_order(xs[:1], ys[:8])
    times: list[float] = []
    while len(times) < 3 and sum(times) < 10:
        start = time.perf_counter()
        gram(xs, ys, order)
        times.append(time.perf_counter() - start)
    print(f"pySigLib on {options.device}: {min(times):.3g} s at order {order}")


main()
