"""freesig check --only signature,log-signature -- python roughpy_adapter.py"""

from typing import Any

import numpy as np
import roughpy
from answering import Request, serve


def answer(request: Request) -> Any:
    x = request["x"]
    if request["request"] not in ("signature", "log-signature") or len(x) == 1:
        raise NotImplementedError("only signatures of two points or more")
    context = roughpy.get_context(x.shape[1], request["level"], roughpy.DPReal)
    stream = roughpy.LieIncrementStream.from_increments(np.diff(x, axis=0), ctx=context)
    if request["request"] == "signature":
        tensor = stream.signature()
    else:
        tensor = context.lie_to_tensor(stream.log_signature())
    return np.array(tensor)


serve(answer)
