"""api.py INCLUDE_FOLDER: lists the public API of the headers there, as release_1/api.txt has it."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "bindings/generate"))
from header_reader import Headers, read_headers  # noqa: E402


@dataclass(frozen=True)
class Field:
    name: str
    offset: int
    type: str


@dataclass
class Api:
    abi: int = 0
    functions: dict[str, str] = field(default_factory=dict)  # The type of each; also of callbacks' typedefs.
    constants: dict[str, int] = field(default_factory=dict)  # Enumeration values and macros.
    sizes: dict[str, int] = field(default_factory=dict)
    fields: dict[str, list[Field]] = field(default_factory=dict)


def type_of(declaration: str, name: str) -> str:
    """A declaration without its name, and without the names of its parameters, which are free to change."""
    text = re.sub(rf" ?\b{name}(?=\[|$)|\b{name}(?=\)?\()", "", declaration, count=1)
    return re.sub(r"(?<=[\w*]) ?(?<=[ *])\w+(?=(\[\w*\])?(,|\)$))", "", text)


def promises(headers: Headers) -> Api:
    api = Api(headers.abi)
    api.functions = {each.name: type_of(each.declaration, each.name) for each in headers.functions + headers.callbacks}
    constants = headers.constants + [value for enum in headers.enums for value in enum.values]
    api.constants = {each.name: each.value for each in constants if each.name != "INGOT_ABI_VERSION"}
    for struct in headers.structs:
        if struct.fields:
            api.sizes[struct.name] = struct.size
            api.fields[struct.name] = [
                Field(each.name, each.offset, type_of(each.declaration, each.name)) for each in struct.fields
            ]
    return api


def read_listing(path: Path) -> Api:
    api = Api()
    for line in path.read_text().splitlines():
        match line.split(maxsplit=2):
            case ["abi", number]:
                api.abi = int(number)
            case ["function", name, kind]:
                api.functions[name] = kind
            case ["constant", name, value]:
                api.constants[name] = int(value)
            case ["struct", struct, size]:
                api.sizes[struct] = int(size)
                members = api.fields[struct] = []
            case [offset, name, kind]:
                members.append(Field(name, int(offset), kind))
    return api


def print_listing(api: Api) -> None:
    print("abi", api.abi)
    for name, kind in api.functions.items():
        print("function", name, kind)
    for name, value in api.constants.items():
        print("constant", name, value)
    for struct, members in api.fields.items():
        print("struct", struct, api.sizes[struct])
        for member in members:
            print(f"{member.offset:8}", member.name, member.type)


if __name__ == "__main__":
    print_listing(promises(read_headers(Path(sys.argv[1]))))
