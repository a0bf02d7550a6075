"""The loop that the adapters for opt-in requests share. Keep it beside them."""

import json
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

Request = dict[str, Any]
TRANSFORMS = ("scale", "lead_lag", "add_time", "rbf_sigma", "rbf_denominator", "lift")


def serve(answer: Callable[[Request], Any], transforms: tuple[str, ...] = ()) -> None:
    """Gives `answer` each request with its paths as arrays, of float32 if that is an argument.

    A NotImplementedError declines the request, as does a transform not listed.
    """
    dtype = np.float32 if "float32" in sys.argv else np.float64
    for line in sys.stdin:
        request = {"request": "kernel", **json.loads(line)}
        reply: dict[str, object]
        try:
            for side in request.keys() & {"x", "y", "xs", "ys"}:
                if len(set(map(len, request[side]))) > 1:
                    raise NotImplementedError("the paths of a batch differ in length")
                request[side] = np.array(request[side], dtype=dtype)
            if unknown := [name for name in TRANSFORMS if name in request.keys() - transforms]:
                raise NotImplementedError(unknown[0])
            reply = {"value": answer(request)}
        except NotImplementedError as refusal:
            reply = {"unsupported": str(refusal)}
        except Exception as error:
            reply = {"error": repr(error)}
        print(json.dumps({"id": request["id"], **reply}, default=_as_lists), flush=True)


def _as_lists(array: Any) -> Any:
    return np.asarray(array).tolist()


def with_scalar(scalar: float, row: Any) -> Any:
    """Most libraries leave out level 0."""
    return np.concatenate([[scalar], np.asarray(row)])
