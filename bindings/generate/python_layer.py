"""Generates the mechanical part of the Python package: ctypes declarations, enumerations, typed views and options."""

import os
import textwrap
from collections.abc import Iterator
from typing import Any

from header_reader import NotUnderstood

Json = dict[str, Any]

NOTICE = "Made by ./dev bindings: do not edit."
WIDTH = 120
# For each C scalar: its ctypes type, its NumPy type and its Python type.
SCALARS = {
    "bool": ("c_bool", "bool_", "bool"),
    "char": ("c_char", "uint8", "int"),
    "float": ("c_float", "float32", "float"),
    "double": ("c_double", "float64", "float"),
    "size_t": ("c_size_t", "uintp", "int"),
    "intptr_t": ("c_ssize_t", "intp", "int"),
} | {f"{u}int{n}_t": (f"c_{u}int{n}", f"{u}int{n}", "int") for u in ("", "u") for n in (8, 16, 32, 64)}
# The structs that become arrays of float32, with their lengths. Matrices do too.
VECTORS = {"ingot_vec2": 2, "ingot_vec3": 3, "ingot_vec4": 4, "ingot_quat": 4}
# The shapes of the arrays for which the description has no length.
SHAPES = {
    "ingot_node.weights": ["_views.node_weight_count(self)"],
    "ingot_channel.values": ["*_views.channel_values_shape(self)"],
}
# The arrays for which NULL says something else than that they are empty. They become None.
MAY_BE_ABSENT = {"ingot_image.data", "ingot_morph_delta.vertices"} | {
    f"ingot_primitive.{name}" for name in ("normals", "tangents", "uvs", "colors", "source_vertices")
}
# The option structs that become keyword arguments. Those of the writers become one set, for Model.save.
OPTIONS = {
    "LoadFields": ["ingot_load_options"],
    "ProcessFields": ["ingot_process_options"],
    "SaveFields": [f"ingot_{writer}_options" for writer in ("gltf", "artifact", "obj", "cnj", "xnb")],
    "LimitsDict": ["ingot_limits"],
    "SpaceDict": ["ingot_space"],
}
OPTION_STRUCTS = {"ingot_limits": "LimitsDict", "ingot_space": "SpaceDict | str"}


def class_name(name: str) -> str:
    return "ModelFields" if name == "ingot_model" else name.removeprefix("ingot_").title().replace("_", "")


def wrapped(text: str, indent: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent=indent, subsequent_indent=indent, break_long_words=False)


def docstring(text: str, indent: str) -> list[str]:
    text = " ".join(text.replace("\\", "\\\\").split())
    return wrapped('"""' + text + (' """' if text.endswith('"') else '"""'), indent) if text else []


def member_names(enum: Json) -> list[str]:
    """Without the words that all start with. INGOT_OK has fewer of those than the other error codes."""
    names = [value["name"] for value in enum["values"]]
    shared = os.path.commonprefix([name.split("_")[:-1] for name in names if name != "INGOT_OK"])
    return [name.removeprefix("_".join(shared) + "_").removeprefix("INGOT_") for name in names]


class Generator:
    def __init__(self, api: Json) -> None:
        self.api = api
        self.structs = {struct["name"]: struct for struct in api["structs"]}
        self.enums = {enum["name"]: enum for enum in api["enums"]}
        self.callbacks = {callback["name"] for callback in api["callbacks"]}

    def enum_module(self) -> Iterator[str]:
        yield from (f'"""The enumerations of the C headers. {NOTICE}"""', "", "from enum import IntEnum, IntFlag")
        for name, enum in self.enums.items():
            yield from ("", "", f"class {class_name(name)}({'IntFlag' if enum['flags'] else 'IntEnum'}):")
            yield from docstring(f"{name}. {enum['comment']}", "    ")
            yield ""
            for member, value in zip(member_names(enum), enum["values"]):
                yield f"    {member} = {value['value']}"
                yield from docstring(value["comment"], "    ")

    def ctype(self, kind: Json, is_argument: bool = False) -> str:
        """A pointer is an address, except that a function checks which struct its argument points to."""
        base, pointers = kind["base"], kind["pointers"]
        if pointers == 1 and base == "char":
            return "c.c_char_p"
        if pointers == 1 and is_argument and self.structs.get(base, {}).get("fields"):
            return f"c.POINTER({base})"
        if pointers or base in self.callbacks:
            return "c.c_void_p"
        if base in self.enums:
            return "c.c_int32"
        return "None" if base == "void" else f"c.{SCALARS[base][0]}" if base in SCALARS else str(base)

    def signature(self, signature: Json, checks_structs: bool) -> str:
        parameters = [self.ctype(each["type"], checks_structs) for each in signature["parameters"]]
        return ", ".join([self.ctype(signature["result"]), *parameters])

    def raw_struct(self, struct: Json) -> Iterator[str]:
        name, types = struct["name"], {}
        for field in struct["fields"]:
            if "signature" in field:
                types[field["name"]] = f"{name}_{field['name']}"
                line = f"{types[field['name']]} = c.CFUNCTYPE({self.signature(field['signature'], False)})"
                yield from ("", "", line) if len(line) <= WIDTH else ("", "", line.replace("(", "(\n    ", 1))
            else:
                count = f" * {field['elements']}" if "elements" in field else ""
                types[field["name"]] = self.ctype(field["type"]) + count
        yield from ("", "", f"class {name}(c.Structure):", "    _fields_ = [")
        yield from (f'        ("{field}", {kind}),' for field, kind in types.items())
        yield "    ]"

    def raw_module(self) -> Iterator[str]:
        yield f'"""The C API as ctypes declarations, which the headers document. {NOTICE}"""'
        yield from ("", "import ctypes as c", "from typing import Any", "", f'INGOT_VERSION = "{self.api["version"]}"')
        yield from (f"{constant['name']} = {constant['value']}" for constant in self.api["constants"])
        for callback in self.api["callbacks"]:
            yield f"{callback['name']} = c.CFUNCTYPE({self.signature(callback['signature'], False)})"
        for struct in self.structs.values():
            if struct["fields"]:
                yield from self.raw_struct(struct)
        libraries = {header["name"]: header["library"] for header in self.api["headers"]}
        yield from ("", "", "# Each function's library, then the types of its result and its arguments.")
        yield "FUNCTIONS: dict[str, tuple[Any, ...]] = {"
        for function in self.api["functions"]:
            signature = self.signature(function["signature"], True)
            yield from self.tuple_entry(function["name"], f'"{libraries[function["header"]]}", {signature}')
        yield "}"

    @staticmethod
    def tuple_entry(name: str, types: str) -> list[str]:
        line = f'    "{name}": ({types}),'
        return [line] if len(line) <= WIDTH else [f'    "{name}": (', *wrapped(types + "),", "        ")]

    def shape(self, struct: Json, field: Json) -> list[str]:
        name = f"{struct['name']}.{field['name']}"
        if name in SHAPES:
            return SHAPES[name]
        if "length" not in field:
            raise NotUnderstood(f"Python needs the shape of {name}: give it a row in SHAPES, in python_layer.py")
        return [
            str(factor) if isinstance(factor, int)
            else "_views.owner_vertex_count(self)" if factor == "owner.vertex_count"
            else f"self._owner._raw.{factor.removeprefix('owner.')}" if factor.startswith("owner.")
            else f"self._raw.{factor}"
            for factor in field["length"]
        ]

    def array(self, struct: Json, field: Json, address: str, sides: list[str]) -> tuple[str, str]:
        """The type and the expression of an array that starts at `address`."""
        base = field["type"]["base"]
        if base in VECTORS:
            base, sides = "float", [*sides, str(VECTORS[base])]
        shape = f"({', '.join(sides)}{',' if len(sides) == 1 else ''})"
        if base == "ingot_mat4":
            return "NDArray[np.float32]", f"_views.matrices(self, {address}, {shape})"
        if base == "void" and any(other["name"] == "component_type" for other in struct["fields"]):
            return "NDArray[Any]", f"_views.array(self, {address}, {shape}, _views.component_dtype(self))"
        dtype = "np.uint8" if base == "void" else "np.int32" if base in self.enums else f"np.{SCALARS[base][1]}"
        return f"NDArray[{dtype}]", f"_views.array(self, {address}, {shape}, {dtype})"

    def pointer(self, struct: Json, field: Json) -> tuple[str, str]:
        base, value = field["type"]["base"], f"self._raw.{field['name']}"
        view = class_name(base)
        if field["points_to"] == "text":
            if field["name"] in ("extras", "extensions"):
                return "Any", f"_views.parse_json({value})"
            return "str", f"_views.text({value})"
        if field["points_to"] == "one":
            return f"{view} | None", f"{view}(raw.{base}.from_address({value}), self) if {value} else None"
        shape = self.shape(struct, field)
        if base == "char":
            return "list[str]", f"_views.texts({value}, {shape[0]})"
        if self.is_view(base):
            return f"Records[{view}]", f"Records({view}, raw.{base}, {value}, {shape[0]}, self)"
        kind, expression = self.array(struct, field, value, shape)
        if f"{struct['name']}.{field['name']}" in MAY_BE_ABSENT:
            return f"{kind} | None", f"{expression} if {value} else None"
        return kind, expression

    def getter(self, struct: Json, field: Json) -> tuple[str, str]:
        base, value = field["type"]["base"], f"self._raw.{field['name']}"
        if "points_to" in field:
            return self.pointer(struct, field)
        if "elements" in field or base in VECTORS or base == "ingot_mat4":
            shape = [str(field["elements"])] if "elements" in field else []
            return self.array(struct, field, f"addressof({value})", shape)
        if base == "ingot_report":
            return "list[ReportEntry]", f"list(Report({value}, self).entries)"
        if base in self.structs:
            return class_name(base), f"{class_name(base)}({value}, self)"
        kind = f"enums.{class_name(base)}" if base in self.enums else SCALARS[base][2]
        return kind, f"{kind}({value})"

    def is_view(self, name: str) -> bool:
        return name in self.structs and name not in VECTORS and name != "ingot_mat4"

    def record_module(self) -> Iterator[str]:
        yield f'"""Read-only views of a model\'s structs, under their C names. {NOTICE}"""'
        yield from ("", "from __future__ import annotations", "", "import builtins", "from ctypes import addressof")
        yield from ("from typing import Any", "", "import numpy as np", "from numpy.typing import NDArray", "")
        yield from ("from . import _views, enums, raw", "from ._views import Records, View")
        names = ["ingot_model"]
        for name in names:
            bases = dict.fromkeys(field["type"]["base"] for field in self.structs[name]["fields"])
            names += [base for base in bases if self.is_view(base) and base not in names]
        for struct in (self.structs[name] for name in names):
            yield from ("", "", f"class {class_name(struct['name'])}(View):")
            yield from docstring(f"{struct['name']}. {struct['comment']}", "    ")
            yield from ("", "    __slots__ = ()")
            # A channel has a field named `property`, which hides the decorator in its class.
            is_hidden = any(field["name"] == "property" for field in struct["fields"])
            for field in struct["fields"]:
                if field.get("points_to") == "opaque":
                    continue
                kind, expression = self.getter(struct, field)
                yield from ("", "    @builtins.property" if is_hidden else "    @property")
                yield f"    def {field['name']}(self) -> {kind}:"
                yield from docstring(field["comment"], "        ")
                line = f"        return {expression}"
                yield from [line] if len(line) <= WIDTH else self.long_return(expression)

    @staticmethod
    def long_return(expression: str) -> list[str]:
        """Breaks it after its first bracket, and before its condition."""
        call, _, condition = expression.partition(" if ")
        head, _, arguments = call.partition("(")
        tail = f"        ) if {condition}" if condition else "        )"
        return [f"        return {head}(", *wrapped(arguments[:-1], "            "), tail]

    def option_type(self, field: Json) -> str | None:
        """None for what is no keyword: services, flags that say that a value is set, and lists of structs."""
        base, pointers = field["type"]["base"], field["type"]["pointers"]
        if base in OPTION_STRUCTS:
            return OPTION_STRUCTS[base]
        if base == "char":
            return "str | PathLike[str]" if pointers == 1 else "Sequence[str]"
        if pointers or base in self.structs or field["name"].endswith("_is_set"):
            return None
        if base in self.enums:
            names = ", ".join(f'"{name.lower()}"' for name in member_names(self.enums[base]))
            return f"enums.{class_name(base)} | Literal[{names}]"
        return f"Sequence[{SCALARS[base][2]}]" if "elements" in field else SCALARS[base][2]

    def option_module(self) -> Iterator[str]:
        yield f'"""The fields of the option structs, as keyword arguments. {NOTICE}"""'
        yield from ("", "from __future__ import annotations", "", "from collections.abc import Sequence")
        yield from ("from enum import IntEnum", "from os import PathLike", "from typing import Literal, TypedDict", "")
        yield "from . import enums"
        enum_fields, keywords = [], {}
        for title, names in OPTIONS.items():
            yield from ("", "", f"class {title}(TypedDict, total=False):")
            seen = set()
            for struct in (self.structs[name] for name in names):
                counts = {factor for field in struct["fields"] for factor in field.get("length", [])}
                fields = [each for each in struct["fields"] if self.option_type(each) and each["name"] not in counts]
                keywords[struct["name"]] = [field["name"] for field in fields]
                for field in fields:
                    if field["type"]["base"] in self.enums:
                        enum_fields.append((struct["name"], field["name"], class_name(field["type"]["base"])))
                    if field["name"] not in seen:
                        seen.add(field["name"])
                        line = f"    {field['name']}: {self.option_type(field)}"
                        yield line if len(line) <= WIDTH else line.replace("[", "[\n        ", 1)
                        yield from docstring(field["comment"], "    ")
        yield from ("", "", "KEYWORDS = {")
        for name, fields in keywords.items():
            yield from self.tuple_entry(name, " ".join(f'"{field}",' for field in fields))
        yield from ("}", "ENUMS: dict[tuple[str, str], type[IntEnum]] = {")
        yield from (f'    ("{struct}", "{field}"): enums.{enum},' for struct, field, enum in enum_fields)
        yield "}"


def files(api: Json) -> dict[str, str]:
    generator = Generator(api)
    modules = {
        "raw": generator.raw_module(),
        "enums": generator.enum_module(),
        "records": generator.record_module(),
        "_option_fields": generator.option_module(),
    }
    return {f"bindings/python/ingot/{name}.py": "\n".join(lines) + "\n" for name, lines in modules.items()}
