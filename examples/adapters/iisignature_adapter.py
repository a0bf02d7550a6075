"""freesig check --only signature,log-signature,lyndon -- python iisignature_adapter.py"""

from typing import Any

import iisignature
from answering import Request, serve, with_scalar


def answer(request: Request) -> Any:
    x, level = request["x"], request.get("level")
    if request["request"] == "signature":
        return with_scalar(1, iisignature.sig(x, level))
    if request["request"] not in ("log-signature", "lyndon") or x.shape[1] == 1:
        raise NotImplementedError("only signatures, and logarithms in two channels or more")
    if request["request"] == "lyndon":
        return iisignature.logsig(x, iisignature.prepare(x.shape[1], level))
    return with_scalar(0, iisignature.logsig(x, iisignature.prepare(x.shape[1], level, "x"), "x"))


serve(answer)
