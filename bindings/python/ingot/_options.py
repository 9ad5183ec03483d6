"""Keyword arguments into option structs. A keyword has its field's name, and each value is checked to fit."""

import ctypes
import difflib
import operator
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Any, TypedDict

from . import raw
from ._calls import Call, encode
from ._library import api
from ._option_fields import ENUMS, KEYWORDS, LoadFields, ProcessFields, SaveFields

NO_LIMIT = 2**64 - 1
"""As one of the `limits`: there is none."""


class HostOptions(TypedDict, total=False):
    """How a call runs. None of these changes its result."""

    thread_count: int
    """At most this many threads. Default: one for each processor."""
    progress: Callable[[str, float], object]
    """Called every few milliseconds with a stage and a fraction. It cancels by returning False, or by raising."""
    seconds: float
    """Fail with ErrorCode.LIMIT once the call has taken this long."""


class LoadOptions(LoadFields, HostOptions, total=False):
    """The keywords of `ingot.load`."""

    storage_options: Mapping[str, Any]
    """For the fsspec file system of a URL."""


class ProcessOptions(ProcessFields, HostOptions, total=False):
    """The keywords of `Model.process`."""


class SaveOptions(SaveFields, HostOptions, total=False):
    """The keywords of `Model.save`. A format refuses those that its own C options lack."""

    storage_options: Mapping[str, Any]
    """For the fsspec file system of a URL."""


def member(enum: type[IntEnum], value: int | str) -> int:
    """A value of an enumeration, from that or its name."""
    if not isinstance(value, (str, bool)):
        return enum(value)
    # True would be taken for the value 1, which for tangents is "never".
    if isinstance(value, bool) or value.upper() not in enum.__members__:
        raise ValueError(f"{value!r} is none of {', '.join(name.lower() for name in enum.__members__)}")
    return enum[value.upper()]


def unsigned(name: str, value: int, bits: int = 32) -> int:
    """ctypes would cut a value that is too large down to size, in silence."""
    try:
        number = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
    except TypeError:
        raise TypeError(f"{name} is {value!r}, and must be a whole number") from None
    if not 0 <= number < 2**bits:
        raise ValueError(f"{name} is {number}, and must be from 0 to {2**bits - 1}")
    return number


def _space(call: Call, value: str | Mapping[str, Any]) -> raw.ingot_space:
    space = raw.ingot_space()
    if not isinstance(value, str):
        return fill(call, space, value)  # type: ignore[no-any-return]
    if not api.ingot_space_parse_engine(space, encode(value)) and not api.ingot_space_parse_axes(space, encode(value)):
        raise ValueError(f"space is {value!r}; give an engine such as 'unity', axes such as 'z,-x,y', or a dict")
    return space


def _convert(call: Call, struct: Any, name: str, value: Any) -> object:
    kind: Any = next(kind for field, kind in struct._fields_ if field == name)
    if enum := ENUMS.get((type(struct).__name__, name)):
        return member(enum, value)
    if name == "limits":
        return fill(call, raw.ingot_limits(), value)
    if name == "space":
        return call.keep(_space(call, value)) if kind is ctypes.c_void_p else _space(call, value)
    if kind is ctypes.c_char_p:
        return encode(value)
    if kind is ctypes.c_void_p:  # A list of strings, whose count is named after it.
        if isinstance(value, str):
            raise TypeError(f"{name} takes a list of strings")
        setattr(struct, f"{name.removesuffix('s')}_count", len(value))
        return call.keep((ctypes.c_char_p * len(value))(*map(encode, value)))
    if issubclass(kind, ctypes.Array):
        if len(value) != len(kind()):
            raise ValueError(f"{name} takes {len(kind())} numbers")
        return kind(*value)
    if kind in (ctypes.c_uint32, ctypes.c_uint64):
        return unsigned(name, value, 8 * ctypes.sizeof(kind))
    if kind is ctypes.c_bool and value not in (False, True):
        raise TypeError(f"{name} takes True or False")
    return value


def fill(call: Call, struct: Any, options: Mapping[str, Any]) -> Any:
    """Sets the fields of an option struct and returns it. None stands for the default."""
    if not options:
        return struct
    host = getattr(struct, "host", None)
    known = [*KEYWORDS.get(type(struct).__name__, ()), *(HostOptions.__annotations__ if host else ())]
    for name, value in options.items():
        if name not in known:
            near = difflib.get_close_matches(name, known, 1)
            advice = f"did you mean {near[0]!r}?" if near else f"there are {', '.join(known)}"
            raise TypeError(f"{type(struct).__name__} has no option {name!r}; {advice}")
        if value is None or name in ("progress", "seconds"):
            continue
        target = host if name == "thread_count" else struct
        setattr(target, name, _convert(call, target, name, value))
        if hasattr(struct, f"{name}_is_set"):
            setattr(struct, f"{name}_is_set", True)
    if options.get("progress") or options.get("seconds") is not None:
        call.watch(host, options.get("progress"), options.get("seconds"))
    return struct
