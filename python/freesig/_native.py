"""Loads the extension module, and names the system package if a library is missing."""

import re

_PACKAGES = {
    "libflint-arb": "libflint-arb-dev",
    "libflint": "libflint-dev",
    "libgmp": "libgmp-dev",
    "libmpfr": "libmpfr-dev",
    "libhwy": "libhwy-dev",
    "libfmt": "libfmt-dev",
    "libcsv": "libcsv-dev",
    "libdate-tz": "libhowardhinnant-date-dev",
}


def missing_package(loader_message: str) -> str | None:
    """The Debian package that holds the library which the dynamic loader could not open."""
    library = re.search(r"(lib[\w-]+)\.so", loader_message)
    return _PACKAGES.get(library[1]) if library else None


try:
    import freesig._core as core
except ImportError as error:
    if package := missing_package(str(error)):
        raise ImportError(
            f"freesig needs a system library ({error}). "
            f"On Debian or Ubuntu, run: sudo apt-get install {package}"
        ) from error
    raise

__all__ = ["core"]
