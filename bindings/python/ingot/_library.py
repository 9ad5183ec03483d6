"""Finds ingot's libraries and its program, and binds each function when it is first used."""

import ctypes
import functools
import os
import sys
from pathlib import Path
from typing import Any

from . import raw

# A build folder to use in place of the package's own copies, for work on ingot itself.
_BUILD = os.environ.get("INGOT_NATIVE_DIR")
_FOLDER = Path(_BUILD).resolve() if _BUILD else Path(__file__).parent / "lib"


class MissingLibrary(ImportError):
    """The package was built without a library that the call needs."""


@functools.cache
def _open(name: str) -> ctypes.CDLL:
    abi = raw.INGOT_ABI_VERSION
    file = {"win32": f"{name}.dll", "darwin": f"lib{name}.{abi}.dylib"}.get(sys.platform, f"lib{name}.so.{abi}")
    if not (_FOLDER / file).exists():
        raise MissingLibrary(f"{_FOLDER} has no {file}. docs/python.md says what a build needs for each library.")
    if name != "ingot":
        _open("ingot")  # The others then find it by its name.
    library = ctypes.CDLL(str(_FOLDER / file))
    if name == "ingot" and library.ingot_abi_version() != abi:
        raise ImportError(f"{_FOLDER / file} has ABI {library.ingot_abi_version()}, and this package needs {abi}")
    return library


class _Api:
    """The C functions, under their names. ctypes releases the interpreter's lock while one runs."""

    def __getattr__(self, name: str) -> Any:
        if name not in raw.FUNCTIONS:
            raise AttributeError(f"ingot has no function {name}")
        library, result, *arguments = raw.FUNCTIONS[name]
        function = _open(library)[name]
        function.restype, function.argtypes = result, arguments
        setattr(self, name, function)
        return function


api = _Api()


@functools.cache
def program() -> Path:
    """The `ingot` program that was installed with this package, whether or not it is on the PATH."""
    from importlib.metadata import files

    name = "ingot.exe" if sys.platform == "win32" else "ingot"
    if _BUILD:
        return _FOLDER / name
    return next(Path(file.locate()) for file in files("ingot") or [] if file.name == name)
