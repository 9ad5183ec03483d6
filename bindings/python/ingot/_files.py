"""Lets the C library read through fsspec. It still checks every URI against the root before anything is opened."""

import ctypes
import re
from collections.abc import Mapping
from typing import Any

from . import raw
from ._calls import Call
from ._options import fill


def is_url(path: str) -> bool:
    """As in "s3://bucket/fox.glb", or a chain such as "zip://fox.glb::s3://bucket/all.zip"."""
    return "://" in path and re.match(r"[A-Za-z][\w+.-]+(::[\w+.-]+)*://", path) is not None


class Source:
    """Where a file is. `path` is the one to give the C library, and `system` is None for the machine's own files."""

    def __init__(self, location: str, storage_options: Mapping[str, Any] | None = None) -> None:
        self.location, self.path = location, location
        self.system: Any = None
        if is_url(location):
            from fsspec.core import url_to_fs
            from fsspec.implementations.local import LocalFileSystem

            system, self.path = url_to_fs(location, **(storage_options or {}))
            self.system = None if isinstance(system, LocalFileSystem) else system

    def load_options(self, call: Call, options: Mapping[str, Any]) -> raw.ingot_load_options:
        """The options that read this file and those that it refers to."""
        fields = {name: value for name, value in options.items() if name != "storage_options"}
        if self.system and isinstance(fields.get("root"), str) and is_url(fields["root"]):
            from fsspec.core import strip_protocol

            fields["root"] = strip_protocol(fields["root"])
        struct: raw.ingot_load_options = fill(call, raw.ingot_load_options(), fields)
        if self.system:
            struct.files = _file_access(call, self.system)
        return struct


def _file_access(call: Call, system: Any) -> raw.ingot_file_access:
    """Only a file that is absent counts as missing. Any other fault, such as a lost connection, fails the call."""
    files: dict[int, Any] = {}

    def open_file(path: bytes, size: int) -> int | None:
        try:
            file = system.open(path.decode(), "rb")
        except (FileNotFoundError, IsADirectoryError, KeyError):  # An archive's file system raises the last.
            return None
        ctypes.c_uint64.from_address(size).value = file.seek(0, 2)
        files[id(file)] = file
        return id(file)

    def read(handle: int, offset: int, destination: int, size: int) -> bool:
        files[handle].seek(offset)
        data = files[handle].read(size)
        if len(data) == size > 0:
            ctypes.memmove(destination, data, size)
        return len(data) == size

    return raw.ingot_file_access(
        call.callback(raw.ingot_file_access_open, open_file),
        call.callback(raw.ingot_file_access_read, read),
        call.callback(raw.ingot_file_access_close, lambda handle: files.pop(handle).close()),
    )
