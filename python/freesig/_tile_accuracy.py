"""Whether a saved tile is as accurate as a computed one must be."""

import math
from dataclasses import dataclass, field

import numpy as np

from ._checkpoint import Corner, Tile
from ._inputs import Floats, Sample
from ._native import core
from ._settings import Settings, make_run

# A reported error is at most max(2 tol, this) of the scale.
_LEAST_PROMISED_ERROR = 1e-9


@dataclass
class _Axis:
    """The paths along one side of the matrix."""

    paths: Sample
    settings: Settings
    _norms: dict[int, float] = field(default_factory=dict)

    def steps(self, start: int, count: int) -> Floats:
        steps = np.array([len(path) - 1.0 for path in self.paths[start : start + count]])
        return 2 * steps if self.settings.lead_lag else steps

    def least_norm(self, index: int) -> float:
        """A lower bound on sqrt(K(x, x)) for the signature kernel."""
        if index not in self._norms:
            path, spec = self.paths[index], self.settings.spec()
            try:
                value, error, _ = core.kernel(path, path, spec, self.settings.tol, make_run(1))
            except core.LimitError:
                value, error = 1, 0
            self._norms[index] = math.sqrt(max(1, value - error))
        return self._norms[index]


class TileAccuracy:
    def __init__(self, xs: Sample, ys: Sample | None, settings: Settings, normalize: bool) -> None:
        self._rows = _Axis(xs, settings)
        self._columns = self._rows if ys is None else _Axis(ys, settings)
        self._kind = settings.kind
        self._has_unit_scale = normalize or settings.kind == "sd"
        self._promise = max(2 * settings.tol, _LEAST_PROMISED_ERROR)

    def vet(self, corner: Corner, tile: Tile, from_first_release: bool) -> Tile | None:
        """The tile with errors that can be trusted, or None if they are too large."""
        values, errors = tile
        if from_first_release:
            errors = self._widened(corner, errors)
        return (values, errors) if self._keeps_promise(corner, values, errors) else None

    def _widened(self, corner: Corner, errors: Floats) -> Floats:
        """freesig 0.1.0 let rounding grow with the steps, but on periodic paths it grows with the
        cells, one for each pair of steps."""
        m = self._rows.steps(corner[0], errors.shape[0])[:, None]
        n = self._columns.steps(corner[1], errors.shape[1])
        if self._kind == "sd":
            # It allowed 4 epsilon a step. This makes that 4 epsilon a cell.
            return errors + 2 * math.ulp(1) * (m + n) * np.maximum(m + n - 2, 0)
        # Its truncation was only an estimate too, so the whole error is scaled.
        widened: Floats = errors * np.sqrt(np.maximum(m * n, 1))
        return widened

    def _keeps_promise(self, corner: Corner, values: Floats, errors: Floats) -> bool:
        if self._has_unit_scale:
            return bool((errors <= self._promise).all())
        # By Cauchy-Schwarz the scale is at least |K(x, y)|, which settles most entries.
        doubtful = errors > self._promise * np.maximum(1, np.abs(values) - errors)
        return all(
            errors[i, j] / self._rows.least_norm(corner[0] + i)
            <= self._promise * self._columns.least_norm(corner[1] + j)
            for i, j in np.argwhere(doubtful).tolist()
        )
