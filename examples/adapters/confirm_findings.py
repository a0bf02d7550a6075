"""python confirm_findings.py LIBRARY...

Reproduces the findings of docs/peers.md from closed forms, with NumPy and that library alone. It
fails if a finding no longer holds.
"""

import importlib
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

CORNER = np.array([[0.0, 0], [1, 0], [1, 1]])
POINT = np.zeros((1, 2))


def confirm(holds: Any, finding: str) -> None:
    if not holds:
        sys.exit(f"not reproduced: {finding}")
    print(f"confirmed: {finding}")


def raises(call: Callable[[], object], error: type[Exception]) -> bool:
    try:
        call()
    except error:
        return True
    return False


def pysiglib(library: Any) -> None:
    grid = library.sig_kernel(CORNER, POINT, dyadic_order=0, return_grid=True)
    confirm((grid != 1).any(), f"the grid against one point is {grid.ravel()}, not all 1")

    lag_first = library.transform_path(np.array([[1.0], [2.0]]), lead_lag=True)
    confirm(lag_first[1].tolist() == [1, 2], "under lead-lag the second channel moves first")

    x, y = CORNER * 0.3, CORNER[:, ::-1] * 0.7
    for name in ("RBF", "Matern12", "Matern32", "Matern52", "RationalQuadratic"):
        lift = getattr(library, f"{name}Kernel")(1.0)
        near, far = (
            library.sig_kernel(x + s, y + s, method="polynomial", order=16, static_kernel=lift)
            for s in (0, 1e6)
        )
        change = abs(far - near).item()
        confirm(change > 1e-7, f"moving both paths by 1e6 changes {name} by {change:.1e}")


def esig(library: Any) -> None:
    refused = [
        points
        for points in range(2, 201)
        if raises(lambda n=points: library.stream2sig(np.ones((n, 2)), 2), ValueError)  # type: ignore[misc]
    ]
    confirm(50 in refused, f"paths of these numbers of points raise ValueError: {refused}")

    # By Baker, Campbell and Hausdorff, [[1,2],2] has the coefficient 1/12.
    last = library.stream2logsig(CORNER, 3)[-1]
    confirm(np.isclose(last, -1 / 12), "level 3 ends with [2,[1,2]], not with [[1,2],2]")


def sktime(library: Any) -> None:
    kernel = importlib.import_module(f"{library.__name__}.dists_kernels").SignatureKernel

    # Two segments whose inner product is 2 have the terms 1, 2, 1, 2/9, ...
    def value(level: int, degree: int) -> float:
        x, y = np.array([[[2.0, 0]]]), np.array([[[1.0, 0]]])
        return float(kernel(level=level, degree=degree).transform(x, y).item())

    confirm(value(2, 1) == 3, "degree 1 gives iterated sums: 3 at level 2, for 4")
    confirm((value(1, 2), value(2, 2)) == (1, 3), "degree 2 gives 1 and 3 at levels 1 and 2")
    confirm(raises(lambda: value(3, 2), TypeError), "degree 2 raises TypeError at level 3")


def signax(library: Any) -> None:
    confirm(raises(lambda: library.signature(POINT, 2), IndexError), "one point raises IndexError")
    one_channel = np.array([[0.0], [1]])
    confirm(
        raises(lambda: library.logsignature(one_channel, 2), ValueError),
        "a log-signature in one channel raises ValueError",
    )


def keras_sig(library: Any) -> None:
    array = importlib.import_module("jax.numpy").asarray

    def signature(path: Any, level: int, gpu: bool) -> Any:
        return library.signature(array(path[None]), level, gpu_optimized=gpu)

    confirm(raises(lambda: signature(POINT, 2, False), IndexError), "one point raises IndexError")
    confirm(
        raises(lambda: signature(CORNER, 1, True), ValueError),
        "the GPU formula raises ValueError at level 1",
    )


def tensordev(library: Any) -> None:
    importlib.import_module("jax").config.update("jax_enable_x64", True)
    confirm(
        raises(lambda: library.path_signature(POINT, trunc=2), IndexError),
        "one point raises IndexError",
    )

    # Ten widths apart, two lifted paths are orthogonal, and their kernel is 1.
    lifted = library.SigKernel(static_kernel=library.RBFKernel(1.0))
    near, far = (lifted.compute_kernel(CORNER, CORNER + shift).item() for shift in (0, 10))
    confirm(abs(far - near) < 1e-9 < far - 1, f"under RBF, a path and its far copy give {far:.4f}")

    # All six kernels off the diagonals are 1.
    axes, still = np.array([[[0.0, 0], [30, 0]], [[0, 0], [0, 30]]]), np.zeros((2, 2, 2))
    mmd = float(library.SigKernel(dyadic_order=2).compute_mmd(axes, still))
    confirm(mmd != 0, f"an MMD of 0 beside a large diagonal comes out as {mmd}")


for check in (pysiglib, esig, sktime, signax, keras_sig, tensordev):
    if check.__name__ in sys.argv[1:]:
        check(importlib.import_module(check.__name__))
