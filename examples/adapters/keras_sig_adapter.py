"""KERAS_BACKEND=jax freesig check --only signature -- python keras_sig_adapter.py [gpu] [float32]

"gpu" chooses the formula that it uses on a GPU, which also runs on a CPU.
"""

import sys
from typing import Any

import jax
import keras_sig
from answering import Request, serve, with_scalar

jax.config.update("jax_enable_x64", "float32" not in sys.argv)


def answer(request: Request) -> Any:
    if request["request"] != "signature":
        raise NotImplementedError("only signatures")
    batch = jax.numpy.asarray(request["x"][None])
    rows = keras_sig.signature(batch, request["level"], gpu_optimized="gpu" in sys.argv)
    return with_scalar(1, rows[0])


serve(answer)
