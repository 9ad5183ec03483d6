"""api.py INCLUDE_FOLDER: lists the public API of the headers there, as release_1/api.txt has it.

The headers hold only plain declarations, so patterns can read them. Sizes, offsets and values come from a program that
is generated and run, with the compiler that CC names.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

STRUCT = re.compile(r"(typedef struct (\w+) \{)(.*?)(\})", re.DOTALL)
# Not part of the promise, since they change with each release.
VERSIONS = ("INGOT_VERSION", "INGOT_ABI_VERSION")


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


def without_comments(source: str) -> str:
    return re.sub(r"//.*", "", source)


def unnamed(declaration: str) -> str:
    """On one line, and without the names of parameters, which are free to change."""
    text = re.sub(r"(?<=[\w*]) ?(?<=[ *])\w+(?=(\[\w*\])?(,|\)$))", "", " ".join(declaration.split()))
    return text.strip()


def declarators(body: str) -> Iterator[tuple[str, str, str]]:
    """The name and type of each field of a struct, and a declaration of it alone."""
    for declaration in filter(None, (" ".join(text.split()) for text in body.split(";"))):
        if callback := re.search(r"\(\*(\w+)\)", declaration):
            yield callback[1], unnamed(declaration.replace(callback[0], "(*)")), declaration
            continue
        parts = re.fullmatch(r"((?:const |struct )*\w+) (.*)", declaration)
        assert parts, declaration
        for declarator in parts[2].split(", "):
            name = re.search(r"(\w+)((?:\[\w+\])*)$", declarator)
            assert name, declaration
            yield name[1], f"{parts[1]} {declarator[: name.start()]}".strip() + name[2], f"{parts[1]} {declarator}"


def evaluate(include: Path, expressions: list[str]) -> dict[str, int]:
    lines = ["#include <stdio.h>", *(f"#include <ingot/{path.name}>" for path in include.glob("ingot/*.h"))]
    lines += ["int main(void) {", *(f'printf("%lld\\n", (long long)({text}));' for text in expressions), "}"]
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "values.c"), Path(folder, "values")
        source.write_text("\n".join(lines))
        subprocess.run([os.environ.get("CC", "cc"), "-I", include, source, "-o", program], check=True)
        return dict(zip(expressions, map(int, subprocess.check_output(program).split()), strict=True))


def read_headers(include: Path) -> Api:
    text = without_comments("\n".join(path.read_text() for path in sorted(include.glob("ingot/*.h"))))
    api = Api()
    for result, name, parameters in re.findall(r"^INGOT_API ([^(]*?)(\w+)(\([^;]*);", text, re.MULTILINE):
        api.functions[name] = unnamed(result + parameters)
    for result, name, parameters in re.findall(r"^typedef ([^({;]*)\(\*(\w+)\)([^;]*);", text, re.MULTILINE):
        api.functions[name] = unnamed(f"{result}(*){parameters}")
    constants = re.findall(r"^(?:    |#define )(INGOT_\w+) (?:= |\d)", text, re.MULTILINE)
    structs = {match[2]: list(declarators(match[3])) for match in STRUCT.finditer(text)}
    offsets = [f"offsetof({struct}, {name})" for struct, members in structs.items() for name, _, _ in members]
    values = evaluate(include, constants + [f"sizeof({struct})" for struct in structs] + offsets)
    api.abi = values["INGOT_ABI_VERSION"]
    api.constants = {name: values[name] for name in constants if name not in VERSIONS}
    for struct, members in structs.items():
        api.sizes[struct] = values[f"sizeof({struct})"]
        api.fields[struct] = [Field(name, values[f"offsetof({struct}, {name})"], kind) for name, kind, _ in members]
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
    print_listing(read_headers(Path(sys.argv[1])))
