"""freesig check --kind sig --order 2 --with signatures -- python tensordev_adapter.py"""

from typing import Any

import jax
import tensordev
from answering import Request, serve

jax.config.update("jax_enable_x64", True)


def answer(request: Request) -> Any:
    quantity = request["request"]
    if quantity in ("signature", "log-signature"):
        levels = tensordev.path_signature(request["x"], trunc=request["level"])
        if quantity == "log-signature":
            levels = tensordev.tensor_logarithm(levels[1:], trunc=request["level"])
        return tensordev.tensor_to_flat(levels)
    if "level" in request:
        raise NotImplementedError("no kernel cut at a level")
    if quantity == "kernel" and min(len(request["x"]), len(request["y"])) == 1:
        raise NotImplementedError("its kernel asks for two points")
    if len(request.get("xs", ())) > 1000:
        raise NotImplementedError("this many paths take minutes")
    lift = tensordev.LinearKernel()
    if "rbf_denominator" in request:
        lift = tensordev.RBFKernel(request["rbf_denominator"])
    kernel = tensordev.SigKernel(dyadic_order=2, static_kernel=lift)
    if quantity == "kernel":
        return kernel.compute_kernel(request["x"], request["y"]).item()
    if quantity == "gram":
        return kernel.compute_Gram(request["xs"], request["ys"])
    if quantity == "mmd":
        return kernel.compute_mmd(request["xs"], request["ys"])
    raise NotImplementedError(quantity)


serve(answer, ("rbf_denominator",))
