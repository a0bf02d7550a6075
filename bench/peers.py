"""Runs the freesig command and pySigLib on the same signature Gram matrices, at equal accuracy and
threads, and measures the command's memory. Prints Markdown."""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module, metadata, util
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
TOLERANCE = 1e-10


def brownian(count: int, steps: int, channels: int, seed: int) -> Array:
    """Paths of unit quadratic variation."""
    moves = np.random.default_rng(seed).normal(size=(count, steps + 1, channels))
    return np.cumsum(moves / np.sqrt(steps * channels), axis=1)


def best_time(work: Callable[[], object], budget: float = 2) -> float:
    """The least wall time of three runs: more if they are short, fewer once the budget is spent."""
    times: list[float] = []
    while sum(times) < (budget if len(times) < 3 else 0.05):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def error(values: Array, truth: Array) -> float:
    return float(np.max(np.abs(values - truth) / np.maximum(1, np.abs(truth))))


class Freesig:
    """The command line. Its times include starting the process, reading and writing."""

    def __init__(self, program: Path, folder: Path, threads: int) -> None:
        self.inputs = [folder / "xs.npy", folder / "ys.npy"]
        self.output = folder / "gram.npy"
        self.command = [
            program,
            "gram",
            *self.inputs,
            "-o",
            self.output,
            f"--threads={threads}",
        ]

    def load(self, xs: Array, ys: Array) -> None:
        np.save(self.inputs[0], xs)
        np.save(self.inputs[1], ys)

    def run(self, kind: str, tolerance: float, *wrapper: str) -> str:
        command = [
            *wrapper,
            *map(str, self.command),
            f"--kind={kind}",
            f"--tol={tolerance}",
        ]
        return subprocess.run(command, check=True, capture_output=True, text=True).stderr

    def gram(self, tolerance: float) -> Array:
        self.run("sig", tolerance)
        values: Array = np.load(self.output)
        return values

    def megabytes(self, kind: str, tolerance: float) -> float:
        # A child of this process would count the interpreter's memory as its own.
        return int(self.run(kind, tolerance, "time", "--format=%M").split()[-1]) / 1024


def compare(freesig: Freesig, xs: Array, ys: Array, threads: int) -> None:
    """Prints two rows: pySigLib's polynomial method at 1e-10, and its coarsest grid."""
    gram = partial(import_module("pysiglib").sig_kernel_gram, n_jobs=threads)
    freesig.load(xs, ys)
    truth = freesig.gram(1e-15)

    def row(label: str, options: dict[str, Any], target: int) -> None:
        values: list[Array] = []
        theirs = best_time(lambda: values.append(gram(xs, ys, **options)))
        their_error = error(values[-1], truth)
        tolerance = TOLERANCE if "order" in options else their_error
        ours = best_time(lambda: freesig.run("sig", tolerance))
        our_error = error(freesig.gram(tolerance), truth)
        if our_error > tolerance:
            raise SystemExit(f"freesig is off by {our_error:.1e} at tolerance {tolerance:.1e}")
        print(
            f"| {len(xs)} x {len(ys)} | {xs.shape[1] - 1} | {xs.shape[2]} | {label} "
            f"| {their_error:.0e} | {theirs:.3g} | {our_error:.0e} | {ours:.3g} "
            f"| {theirs / ours:.1f} "
            f"| {target}, {'met' if theirs >= target * ours else '**missed**'} |",
            flush=True,
        )

    # The order is chosen on one row of the matrix, which can only favour the peer.
    for order in range(2, 16):
        options = {"method": "polynomial", "order": order}
        if error(gram(xs[:1].copy(), ys, **options), truth[:1]) <= TOLERANCE:
            row(f"polynomial, order {order}", options, 4)
            break
    else:
        raise SystemExit("pySigLib and freesig disagree at every order")
    row("dyadic order 0", {"dyadic_order": 0}, 2)


def print_comparison(freesig: Freesig, threads: int, full: bool) -> None:
    print("\n### Signature Gram matrices against pySigLib\n")
    if util.find_spec("pysiglib") is None:
        print("Skipped: this Python has no pysiglib.")
        return
    print(f"pySigLib {metadata.version('pysiglib')}. Threads for each program: {threads}.\n")
    print(
        "| matrix | steps | channels | pySigLib's method | its error | its seconds "
        "| freesig's error | its seconds | times faster | target |\n"
        "|---|--:|--:|---|--:|--:|--:|--:|--:|---|"
    )
    for count, steps in [(32, 128), (32 if full else 8, 1000)]:
        for channels in [2, 4, 8, 16] if full else [2, 16]:
            xs, ys = (brownian(count, steps, channels, seed) for seed in (1, 2))
            compare(freesig, xs, ys, threads)


def print_memory(freesig: Freesig) -> None:
    print("\n### Peak memory of the command\n")
    print("| kernel | matrix | steps | channels | MB |\n|---|---|--:|--:|--:|")
    for kind, count, steps, channels, tolerance in [
        ("sig", 4, 100, 3, 1e-10),
        ("sig", 4, 2000, 3, 1e-10),
        ("sig", 1, 20_000, 3, 1e-10),
        ("sd", 1, 10_000, 2, 1e-8),
    ]:
        freesig.load(*(brownian(count, steps, channels, seed) for seed in (1, 2)))
        peak = freesig.megabytes(kind, tolerance)
        print(f"| {kind} | {count} x {count} | {steps} | {channels} | {peak:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the freesig program")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--full", action="store_true", help="32 x 32 at 1000 steps too (minutes)")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        freesig = Freesig(arguments.program.resolve(), Path(folder), arguments.threads)
        print_comparison(freesig, arguments.threads, arguments.full)
        print_memory(freesig)


if __name__ == "__main__":
    main()
