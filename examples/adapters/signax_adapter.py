"""freesig check --only signature,lyndon-words -- python signax_adapter.py [float32]"""

import sys
from typing import Any

import jax
import signax
from answering import Request, serve, with_scalar

jax.config.update("jax_enable_x64", "float32" not in sys.argv)


def answer(request: Request) -> Any:
    if request["request"] == "signature":
        return with_scalar(1, signax.signature(request["x"], request["level"]))
    if request["request"] == "lyndon-words":
        return signax.logsignature(request["x"], request["level"])
    raise NotImplementedError("only signatures")


serve(answer)
