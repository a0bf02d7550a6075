"""freesig check --kind sig -- python pysiglib_adapter.py polynomial 12 (or: dyadic 3) [float32]"""

import sys
from typing import Any

import numpy as np
import pysiglib
from answering import TRANSFORMS, Request, serve

method, fineness = sys.argv[1], int(sys.argv[2])
solver: dict[str, object] = {"method": method, "order": fineness}
if method == "dyadic":
    solver = {"dyadic_order": fineness}

LOG_METHODS = {"log-signature": 0, "lyndon-words": 1, "lyndon": 2}
LIFTS = {
    "matern12": pysiglib.Matern12Kernel,
    "matern32": pysiglib.Matern32Kernel,
    "matern52": pysiglib.Matern52Kernel,
    "rq": pysiglib.RationalQuadraticKernel,
}


def static_kernel(request: Request) -> Any:
    if "lift" in request:
        return LIFTS[request["lift"]](request["lift_sigma"])
    if "rbf_sigma" in request:
        return pysiglib.RBFKernel(2 * request["rbf_sigma"] ** 2)
    if "rbf_denominator" in request:
        return pysiglib.RBFKernel(request["rbf_denominator"])
    return pysiglib.ScaledLinearKernel(request["scale"]) if "scale" in request else None


def row(request: Request, transforms: dict[str, bool]) -> Any:
    x, level = request["x"] * request.get("scale", 1), request["level"]
    if request["request"] == "signature":
        return pysiglib.sig(x, level, scalar_term=True, **transforms)
    form = LOG_METHODS[request["request"]]
    pysiglib.prepare_log_sig(x.shape[1], level, form, device="cpu", **transforms)
    return pysiglib.log_sig(x, level, method=form, scalar_term=True, **transforms)


def answer(request: Request) -> Any:
    quantity = request["request"]
    transforms = {"time_aug": "add_time" in request, "lead_lag": "lead_lag" in request}
    if quantity == "signature" or quantity in LOG_METHODS:
        return row(request, transforms)
    if "level" in request or quantity == "scheme":
        raise NotImplementedError("no cut kernels and no schemes")
    options = {**solver, **transforms, "static_kernel": static_kernel(request)}
    if quantity == "gram":
        return pysiglib.sig_kernel_gram(request["xs"], request["ys"], **options)
    if quantity == "mmd":
        return pysiglib.sig_mmd(request["xs"], request["ys"], **options).item()
    x, y = request["x"], request["y"]
    if quantity == "gradient":
        one = np.ones(1, dtype=x.dtype)
        by_x, by_y = pysiglib.sig_kernel_backprop(one, x, y, right_deriv=True, **options)
        return {"x": by_x.reshape(x.shape), "y": by_y.reshape(y.shape)}
    if quantity == "prefixes":
        grid = pysiglib.sig_kernel(x, y, return_grid=True, **options)
        stride = 2**fineness if method == "dyadic" else 1
        return grid.reshape(grid.shape[-2:])[::stride, ::stride]
    return pysiglib.sig_kernel(x, y, **options).item()


def answer_or_decline(request: Request) -> Any:
    try:
        return answer(request)
    except ValueError as refusal:
        raise NotImplementedError(refusal) from refusal


serve(answer_or_decline, TRANSFORMS)
