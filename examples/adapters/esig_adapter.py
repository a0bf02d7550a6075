"""freesig check --only signature,lyndon -- python esig_adapter.py"""

from typing import Any

import esig
from answering import Request, serve


def answer(request: Request) -> Any:
    if request["request"] == "signature":
        return esig.stream2sig(request["x"], request["level"])
    if request["request"] == "lyndon":  # It uses a Hall basis, which the report will say.
        return esig.stream2logsig(request["x"], request["level"])
    raise NotImplementedError("only signatures")


serve(answer)
