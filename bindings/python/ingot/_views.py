"""What the generated views are made of. Each view and array refers to its owner, and so keeps native memory alive."""

import ctypes
import json
import operator
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from typing import Any, NoReturn, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from . import raw
from .enums import ComponentType, Interpolation

Scalar = TypeVar("Scalar", bound=np.generic)

_COMPONENT_DTYPES: dict[int, type[np.generic]] = {
    ComponentType.INT8: np.int8,
    ComponentType.UINT8: np.uint8,
    ComponentType.INT16: np.int16,
    ComponentType.UINT16: np.uint16,
    ComponentType.UINT32: np.uint32,
    ComponentType.FLOAT: np.float32,
}


class Handle:
    """Frees a result of the C library once nothing refers to it. `borrowed` is whatever that result points into."""

    __slots__ = ("raw", "_free", "borrowed")

    def __init__(self, struct: Any, free: Callable[[Any], None], borrowed: object = None) -> None:
        self.raw, self._free, self.borrowed = struct, free, borrowed

    def __del__(self) -> None:
        self._free(self.raw)


class View:
    """A struct of a model."""

    __slots__ = ("_raw", "_owner")

    def __init__(self, struct: Any, owner: Any) -> None:
        self._raw, self._owner = struct, owner

    def __eq__(self, other: object) -> bool:
        """Whether both are the same struct of the same model."""
        return type(other) is type(self) and ctypes.addressof(other._raw) == ctypes.addressof(self._raw)

    def __hash__(self) -> int:
        return hash(ctypes.addressof(self._raw))

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} is a view into its model: pickle the model, or the view's values")

    def __repr__(self) -> str:
        names = [name for name, _ in self._raw._fields_ if hasattr(type(self), name)]
        shown = [f"{name}={brief}" for name in names if (brief := _brief(getattr(self, name)))]
        return f"{type(self).__name__}({', '.join(shown)})"


def _brief(value: object) -> str:
    """A field for a repr; empty for one that holds nothing."""
    if isinstance(value, Enum):
        return str(value.name)
    if isinstance(value, np.ndarray):
        if value.ndim == 1 and value.size <= 4:
            return f"({', '.join(format(number, '.6g') for number in value)})" if value.size else ""
        return f"<{' x '.join(map(str, value.shape))} {value.dtype}>"
    if isinstance(value, float):
        return format(value, ".6g")
    if isinstance(value, Records):
        return ""  # Its count is a field too.
    return "" if value in (None, "", {}, [], raw.INGOT_NONE) else repr(value)


Record = TypeVar("Record", bound=View)


class Records(Sequence[Record]):
    """An array of structs, by index. Those that have names can also be had by name."""

    __slots__ = ("_view", "_struct", "_address", "_count", "_owner")

    def __init__(self, view: type[Record], struct: Any, address: int | None, count: int, owner: object) -> None:
        self._view, self._struct, self._owner = view, struct, owner
        self._address, self._count = address or 0, count if address else 0

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Record]:
        return map(self._at, range(self._count))

    @overload
    def __getitem__(self, key: int | np.integer[Any] | str) -> Record: ...

    @overload
    def __getitem__(self, key: slice) -> list[Record]: ...

    def __getitem__(self, key: int | np.integer[Any] | str | slice) -> Record | list[Record]:
        if isinstance(key, slice):
            return [self._at(index) for index in range(self._count)[key]]
        return self._at(self.find(key))

    def find(self, key: int | np.integer[Any] | str) -> int:
        """The index that `key` stands for: for a name, the first that has it. Raises KeyError or IndexError."""
        kind = self._view.__name__
        if isinstance(key, str):
            names = [getattr(record, "name", None) for record in self]
            if key not in names:
                raise KeyError(f"no {kind} is named {key!r}; the names are {[name for name in names if name][:50]}")
            return names.index(key)
        index = operator.index(key)
        if not -self._count <= index < self._count:
            raise IndexError(f"there is no {kind} {'NONE' if index == raw.INGOT_NONE else index}, of {self._count}")
        return index % self._count

    def _at(self, index: int) -> Record:
        return self._view(self._struct.from_address(self._address + index * ctypes.sizeof(self._struct)), self._owner)

    def __reduce__(self) -> NoReturn:
        raise TypeError("these records are a view into their model: pickle the model, or their values")

    def __repr__(self) -> str:
        names = [name for record in self[:8] if (name := getattr(record, "name", ""))]
        listed = f": {', '.join(map(repr, names))}{', ...' if self._count > 8 else ''}" if names else ""
        return f"<{self._count} x {self._view.__name__}{listed}>"


class _Memory:
    """The base of an array."""

    __slots__ = ("owner", "__array_interface__")

    def __init__(self, owner: object, interface: dict[str, Any]) -> None:
        self.owner, self.__array_interface__ = owner, interface


def array(owner: object, address: int | None, shape: tuple[int, ...], dtype: type[Scalar]) -> NDArray[Scalar]:
    """A read-only array over memory that lasts as long as `owner`. At NULL it is empty."""
    if not address:
        empty = np.empty((0, *shape[1:]), dtype)
        empty.flags.writeable = False
        return empty
    interface = {"version": 3, "data": (address, True), "shape": shape, "typestr": np.dtype(dtype).str}
    return np.asarray(_Memory(owner, interface))


def matrices(owner: object, address: int | None, shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Column-major matrices, indexed by row and then by column as in mathematics."""
    return array(owner, address, (*shape, 4, 4), np.float32).swapaxes(-1, -2)


def copy_matrix(matrix: raw.ingot_mat4) -> NDArray[np.float32]:
    return matrices(matrix, ctypes.addressof(matrix), ()).copy()


def text(value: bytes | None) -> str:
    return value.decode(errors="replace") if value else ""


def texts(address: int | None, count: int) -> list[str]:
    return [text(value) for value in (ctypes.c_char_p * count).from_address(address)] if address else []


def parse_json(value: bytes | None) -> Any:
    return json.loads(value) if value else {}


def component_dtype(view: View) -> type[np.generic]:
    return _COMPONENT_DTYPES[view._raw.component_type]


def owner_vertex_count(view: View) -> int:
    owner = view._owner._raw
    return int(owner.count if isinstance(owner, raw.ingot_instancing) else owner.vertex_count)


def node_weight_count(node: View) -> int:
    return 0 if node._raw.mesh == raw.INGOT_NONE else int(node._owner.meshes[node._raw.mesh].target_count)


def channel_values_shape(channel: View) -> tuple[int, ...]:
    keys, components = channel._raw.key_count, channel._raw.component_count
    return (keys, 3, components) if channel._raw.interpolation == Interpolation.CUBIC_SPLINE else (keys, components)
