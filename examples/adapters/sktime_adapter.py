"""freesig check --kind sig --only level -- python sktime_adapter.py DEGREE"""

import sys
from typing import Any

import numpy as np
from answering import Request, serve
from sktime.dists_kernels import SignatureKernel


def answer(request: Request) -> Any:
    if request["request"] != "kernel" or "level" not in request:
        raise NotImplementedError("only kernels cut at a level")
    # It takes increments, as (series, channels, steps). Zero steps make the lengths equal.
    steps = [np.diff(request[side], axis=0).T for side in "xy"]
    length = max(1, *(path.shape[1] for path in steps))
    x, y = (np.pad(path, [(0, 0), (0, length - path.shape[1])])[None] for path in steps)
    return SignatureKernel(level=request["level"], degree=int(sys.argv[1])).transform(x, y).item()


serve(answer)
