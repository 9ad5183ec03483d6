"""One call into the C library: its error, and the Python functions that it may call back."""

import ctypes
import os
import time
import warnings
from collections.abc import Callable
from typing import Any

from . import raw
from ._library import api
from ._views import Handle, text
from .enums import ErrorCode


class Error(Exception):
    """What ingot refused or failed to do.

    `location` is a JSON pointer such as "/accessors/3/count", or empty. `line` and `column` count from 1 in the JSON
    text, and are 0 where the fault is not in the text. `file` is the path that was being loaded, or empty.
    """

    def __init__(
        self, code: ErrorCode, message: str, location: str = "", line: int = 0, column: int = 0, file: str = ""
    ) -> None:
        super().__init__(code, message, location, line, column, file)
        self.code, self.message, self.location = code, message, location
        self.line, self.column, self.file = line, column, file

    def __str__(self) -> str:
        position = f"line {self.line}, column {self.column}" if self.line else ""
        return ": ".join(part for part in (self.file, position, self.location, self.message) if part)


class IngotWarning(UserWarning):
    """A call did less than it was asked, as when a texture cannot be decoded or a format cannot hold a clip."""


def warn(message: str) -> None:
    """Blames the caller of the public method that calls this."""
    warnings.warn(message, IngotWarning, stacklevel=3)


def encode(path: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError(f"{path!r} has a null character")
    return encoded


class Call:
    """`kept` holds what the call's options point to. An exception in a callback is raised when the call returns."""

    __slots__ = ("error", "file", "kept", "exception")

    def __init__(self, file: str = "") -> None:
        self.error = raw.ingot_error()
        self.file = file
        self.kept: list[object] = []
        self.exception: BaseException | None = None

    def keep(self, value: Any) -> int:
        """The address of a ctypes object, valid for as long as this call."""
        self.kept.append(value)
        return ctypes.addressof(value)

    def callback(self, prototype: Any, function: Callable[..., Any]) -> Any:
        """`function` as a C callback, without the first argument. If it raises, C gets false or NULL."""

        def guarded(_: object, *arguments: object) -> Any:
            try:
                return function(*arguments)
            except BaseException as exception:
                self.exception = self.exception or exception
                return 0

        self.kept.append(prototype(guarded))
        return self.kept[-1]

    def sink(self, write: Callable[[bytes], object]) -> raw.ingot_sink:
        def forward(data: int, size: int) -> bool:
            write(bytes((ctypes.c_char * size).from_address(data)) if size else b"")
            return True

        return raw.ingot_sink(self.callback(raw.ingot_sink_write, forward))

    def watch(self, host: Any, progress: Callable[[str, float], object] | None, seconds: float | None) -> None:
        """Gives `host` a progress callback that also keeps a deadline."""
        start = time.monotonic()

        def update(stage: bytes, fraction: float) -> bool:
            if seconds is not None and time.monotonic() - start > seconds:
                raise Error(ErrorCode.LIMIT, f"it took more than the limit of {seconds:g} seconds", file=self.file)
            return progress is None or progress(text(stage), fraction) is not False

        host.progress.update = self.callback(raw.ingot_progress_update, update)

    def check(self, succeeded: object) -> None:
        exception, self.exception = self.exception, None
        if exception:
            raise exception
        if not succeeded:
            error = self.error
            raise Error(
                ErrorCode(error.code), text(error.message), text(error.location), error.line, error.column, self.file
            )

    def take(self, address: int | None, struct: Any, free: str, borrowed: object = None) -> Handle:
        """Takes over what the call returned, for the function named `free`; or raises why there is nothing."""
        handle = Handle(struct.from_address(address), getattr(api, free), borrowed) if address else None
        self.check(handle)
        assert handle
        return handle
