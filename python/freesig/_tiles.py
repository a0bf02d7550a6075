"""A Gram matrix computed tile by tile, here or on a Dask cluster."""

import hashlib
import os
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ._checkpoint import Checkpoint, Corner, Tile
from ._inputs import Sample
from ._native import core
from ._settings import Settings, make_run
from ._tile_accuracy import TileAccuracy

if TYPE_CHECKING:
    from distributed import Client

# Enough to keep a worker busy, without the scheduler holding the data of every tile at once.
_TILES_QUEUED_PER_THREAD = 3
# Part of every fingerprint. It names the tiles' format, and does not follow freesig's version.
_TILE_FORMAT = "0.1.0"


@dataclass
class TiledGram:
    xs: Sample
    ys: Sample | None
    settings: Settings
    normalize: bool
    side: int

    def run(
        self,
        client: "Client | None",
        folder: str | os.PathLike[str] | None,
        threads: int | None,
        progress: Callable[[float], object] | None,
    ) -> Tile:
        # This also gives the whole job's notices, and refuses a job that no tile could do.
        spec, tol = self.settings.spec(), self.settings.tol
        chosen = core.chosen_method(self.xs, self.ys, spec, tol, make_run(threads))
        methods = [self.settings.method]
        if self.settings.kind == "sd" and methods == ["automatic"]:
            # All tiles share the whole job's method, if it has one. Saved ones may have used any.
            methods = [chosen, *({"automatic", "diagrams", "fock", "automata"} - {chosen})]
            self.settings = replace(self.settings, method=chosen)
        shape = len(self.xs), len(self.xs if self.ys is None else self.ys)
        result = np.empty(shape), np.empty(shape)
        shapes = {
            (row, column): (min(self.side, shape[0] - row), min(self.side, shape[1] - column))
            for row in range(0, shape[0], self.side)
            for column in range(row if self.ys is None else 0, shape[1], self.side)
        }
        missing = set(shapes)
        checkpoint = None
        if folder is not None:
            checkpoint = Checkpoint(folder, [self._fingerprint(method) for method in methods])
            accuracy = TileAccuracy(self.xs, self.ys, self.settings, self.normalize)
            for corner, tile in checkpoint.load(shapes, accuracy.vet):
                self._place(corner, tile, result)
                missing.remove(corner)
        corners = sorted(missing)
        tiles = (
            ((corner, self._part(corner).solve(threads)) for corner in corners)
            if client is None
            else self._solve_on(client, corners, threads or 1)
        )
        with closing(tiles):
            for done, (corner, tile) in enumerate(tiles, 1):
                if checkpoint:
                    checkpoint.save(corner, tile)
                self._place(corner, tile, result)
                if progress:
                    progress(done / len(corners))
        return result

    def solve(self, threads: int | None) -> Tile:
        spec, tol = self.settings.spec(), self.settings.tol
        return core.gram(
            self.xs, self.ys, spec, tol, self.normalize, make_run(threads, quiet=True)
        )[:2]

    def _part(self, corner: Corner) -> "TiledGram":
        rows, columns = (slice(start, start + self.side) for start in corner)
        if self.ys is not None:
            ys: Sample | None = self.ys[columns]
        else:
            ys = None if rows == columns else self.xs[columns]
        return TiledGram(self.xs[rows], ys, self.settings, self.normalize, self.side)

    def _place(self, corner: Corner, tile: Tile, result: Tile) -> None:
        rows, columns = (slice(start, start + self.side) for start in corner)
        for part, whole in zip(tile, result, strict=True):
            whole[rows, columns] = part
            if self.ys is None:
                whole[columns, rows] = part.T

    def _solve_on(
        self, client: "Client", corners: list[Corner], threads: int
    ) -> Generator[tuple[Corner, Tile], None, None]:
        from distributed import as_completed

        waiting = corners[::-1]
        running: dict[Any, Corner] = {}
        finished = as_completed(loop=client.loop)
        try:
            while waiting or running:
                room = _TILES_QUEUED_PER_THREAD * max(1, sum(client.nthreads().values()))
                while waiting and len(running) < room:
                    corner = waiting.pop()
                    # The data goes inside the task: scattered data would die with its worker.
                    future = client.submit(self._part(corner).solve, threads, pure=False)
                    running[future] = corner
                    finished.add(future)
                future = next(finished)
                yield running.pop(future), future.result()
        finally:
            client.cancel(list(running))

    def _fingerprint(self, method: str) -> str:
        settings = replace(self.settings, method=method)
        header = _TILE_FORMAT, settings, self.normalize, self.side, self.ys is None
        digest = hashlib.sha256(repr((*header, len(self.xs))).encode())
        if further := settings.further():
            digest.update(repr(further).encode())
        for path in (*self.xs, *(() if self.ys is None else self.ys)):
            if isinstance(path, np.ndarray):
                digest.update(repr(path.shape).encode() + path.astype("<f8").tobytes())
            else:
                digest.update(repr(path).encode())
        return digest.hexdigest()
