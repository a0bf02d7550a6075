"""What the Python layer and gradients cost, in CPU time on one thread.

PYTHONPATH=build/python build/venv/bin/python bench/python_costs.py
"""

import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import freesig

PROGRAM = Path(freesig.__file__).parent / "bin" / "freesig"
KINDS = ("sd", "sig")


def cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best_times(*jobs: Callable[[], object], calls: int = 1, rounds: int = 5) -> list[float]:
    """Each job's least time for a call. The jobs take turns, so that they meet the same load."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            start = cpu_time()
            for _ in range(calls):
                job()
            best[index] = min(best[index], (cpu_time() - start) / calls)
    return best


def brownian(paths: int, steps: int) -> np.ndarray:
    """Three channels, and a quadratic variation of about 1."""
    return freesig.fractional_brownian(paths, steps, 3) / 3**0.5


def tiny_pairs() -> None:
    for kind in KINDS:
        call = partial(freesig.kernel, *brownian(2, 1), kind=kind, threads=1)
        (seconds,) = best_times(call, calls=2000)
        print(f"{kind:3} one step each: {seconds * 1e6:.1f} us a call, the solver included")


def gram_matrices() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for kind, paths in (("sd", brownian(64, 32)), ("sig", brownian(128, 128))):
            np.save(f"{folder}/x.npy", paths)
            command = [PROGRAM, "gram", "x.npy", "-o", "g.npy", "--kind", kind, "--threads", "1"]
            run = partial(subprocess.run, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            python, program, start_up = best_times(
                partial(freesig.gram, paths, kind=kind, threads=1),
                partial(run, command),
                partial(run, [PROGRAM, "--version"]),
            )
            ratio = python / (program - start_up)
            print(f"{kind:3} Gram of {paths.shape}: {python:.3f} s, {ratio:.3f} of the program's")


def gradients() -> None:
    for kind in KINDS:
        for steps in (16, 128, 512):
            for rbf in (None, 1):
                arguments, options = brownian(2, steps), {"kind": kind, "rbf": rbf, "threads": 1}
                value, gradient = best_times(
                    partial(freesig.kernel, *arguments, **options),
                    partial(freesig.gradient, *arguments, **options),
                    calls=max(1, 512 // steps),
                    rounds=3,
                )
                print(
                    f"{kind:3} {steps:3} steps, {'RBF' if rbf else 'linear':6}: value "
                    f"{value * 1e3:8.3f} ms, value and gradient {gradient / value:.2f} times that"
                )
        paths, weights = brownian(32, 32), np.ones((32, 32))
        value, gradient = best_times(
            partial(freesig.gram, paths, kind=kind, threads=1),
            partial(freesig.gram_gradient, paths, weights=weights, kind=kind, threads=1),
        )
        print(f"{kind:3} Gram of {paths.shape}: gradient {gradient / value:.2f} times its value")


tiny_pairs()
gram_matrices()
gradients()
