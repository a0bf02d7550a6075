"""A folder of finished tiles, each marked with the job that it belongs to."""

import os
import re
import uuid
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

import numpy as np

from ._inputs import Floats
from ._native import core

#: The first row and the first column of a tile.
Corner: TypeAlias = tuple[int, int]
#: Its values and their errors.
Tile: TypeAlias = tuple[Floats, Floats]


class Checkpoint:
    def __init__(self, folder: str | os.PathLike[str], fingerprints: list[str]) -> None:
        """New tiles get the first fingerprint. The others stand for the same job."""
        self._folder = Path(folder)
        self._fingerprints = fingerprints
        self._folder.mkdir(parents=True, exist_ok=True)

    def load(self) -> Iterator[tuple[Corner, Tile]]:
        """The saved tiles. A damaged one is passed over, and one from another job is refused."""
        for file in sorted(self._folder.iterdir()):
            if not re.fullmatch(r"tile-\d+-\d+\.npz", file.name):
                continue
            try:
                with file.open("rb") as stream, np.lib.npyio.NpzFile(stream) as saved:
                    fingerprint = str(saved["fingerprint"])
                    row, column = saved["corner"].tolist()
                    tile = saved["values"], saved["errors"]
            except (zipfile.BadZipFile, EOFError, KeyError, ValueError):
                warnings.warn(f"{file} is damaged, and will be computed again", stacklevel=4)
                continue
            if fingerprint not in self._fingerprints:
                raise core.InputError(
                    f"{file} comes from other data, settings or tile size; "
                    "choose another checkpoint folder, or empty this one"
                )
            yield (row, column), tile

    def save(self, corner: Corner, tile: Tile) -> None:
        # The rename is atomic, so an interrupted run never leaves half a tile.
        draft = self._folder / f".draft-{uuid.uuid4().hex}.npz"
        try:
            np.savez(
                draft,
                fingerprint=self._fingerprints[0],
                corner=corner,
                values=tile[0],
                errors=tile[1],
            )
            draft.replace(self._folder / "tile-{}-{}.npz".format(*corner))
        finally:
            draft.unlink(missing_ok=True)
