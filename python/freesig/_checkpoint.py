"""A folder of finished tiles, each marked with the job that it belongs to."""

import io
import os
import re
import uuid
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._inputs import Floats
from ._native import core

#: The first row and the first column of a tile.
Corner: TypeAlias = tuple[int, int]
#: Its values and their errors.
Tile: TypeAlias = tuple[Floats, Floats]
Arrays: TypeAlias = dict[str, NDArray[Any]]

# Tiles of freesig 0.1.0 have no version, and count as 1.
_VERSION = 2


def _file_name(corner: Corner) -> str:
    return "tile-{}-{}.npz".format(*corner)


def _read_arrays(file: Path) -> Arrays:
    """The arrays of a .npz file, or none if it is damaged."""
    try:
        if not file.is_file():
            return {}
        # Only reading a member to its end checks its CRC, and np.load may stop short of that.
        with zipfile.ZipFile(file) as archive:
            members = {name: io.BytesIO(archive.read(name)) for name in archive.namelist()}
        return {
            name.removesuffix(".npy"): np.asarray(np.load(data)) for name, data in members.items()
        }
    except Exception:  # zipfile, its codecs and NumPy raise a dozen types on damaged bytes.
        return {}


def _is_sound(saved: Arrays, corner: Corner, shape: tuple[int, int]) -> bool:
    return (
        saved.keys() - {"version"} == {"fingerprint", "corner", "values", "errors"}
        and saved["corner"].tolist() == list(corner)
        and all(
            part.shape == shape and part.dtype.str[1:] == "f8" and np.isfinite(part).all()
            for part in (saved["values"], saved["errors"])
        )
        and bool((saved["errors"] >= 0).all())
    )


def _warn(file: Path, fault: str) -> None:
    warnings.warn(f"{file} {fault}, and will be computed again", stacklevel=5)


class Checkpoint:
    def __init__(self, folder: str | os.PathLike[str], fingerprints: list[str]) -> None:
        """New tiles get the first fingerprint. The others stand for the same job."""
        self._folder = Path(folder)
        self._fingerprints = fingerprints
        self._folder.mkdir(parents=True, exist_ok=True)

    def load(
        self,
        shapes: Mapping[Corner, tuple[int, int]],
        vet: Callable[[Corner, Tile, bool], Tile | None],
    ) -> Iterator[tuple[Corner, Tile]]:
        """The saved tiles that can be used. One from another job is refused.

        `shapes` has the job's tiles. `vet` is told whether freesig 0.1.0 saved a tile, and returns
        what to use for it, or None if it is too inaccurate.
        """
        corners = {_file_name(corner): corner for corner in shapes}
        for file in sorted(self._folder.iterdir()):
            if not re.fullmatch(r"tile-\d+-\d+\.npz", file.name):
                continue
            saved = _read_arrays(file)
            fingerprint = str(saved.get("fingerprint"))
            is_ours = fingerprint in self._fingerprints
            if not is_ours and re.fullmatch(r"[0-9a-f]{64}", fingerprint):
                raise core.InputError(
                    f"{file} comes from other data, settings or tile size; "
                    "choose another checkpoint folder, or empty this one"
                )
            if (corner := corners.get(file.name)) is None:
                continue
            if not (is_ours and _is_sound(saved, corner, shapes[corner])):
                _warn(file, "is damaged")
            elif tile := vet(corner, (saved["values"], saved["errors"]), "version" not in saved):
                yield corner, tile
            else:
                _warn(file, "is not accurate enough")

    def save(self, corner: Corner, tile: Tile) -> None:
        file = self._folder / _file_name(corner)
        # The rename is atomic, so an interrupted run never leaves half a tile.
        draft = self._folder / f".draft-{uuid.uuid4().hex}.npz"
        try:
            np.savez(
                draft,
                # First, since damage to a zip file's index can hide its last members.
                version=_VERSION,
                fingerprint=self._fingerprints[0],
                corner=corner,
                values=tile[0],
                errors=tile[1],
            )
            if file.is_dir():  # What it holds is not ours to delete.
                file.rename(f"{file}.damaged-{uuid.uuid4().hex}")
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
