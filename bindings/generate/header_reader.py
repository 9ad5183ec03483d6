"""Reads the public headers into plain records. The bindings and the tests of compatibility both start from these.

The headers hold only plain declarations, so patterns can read them; anything else is refused with its file and line.
Sizes, offsets and values come from a program that is generated and run, with the compiler that CC names.
"""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

SCALARS = {"void", "bool", "char", "float", "double", "size_t", "intptr_t"}
SCALARS |= {f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)}
LIBRARIES = {"compile.h": "ingot_compiler", "gl.h": "ingot_gl"}


class NotUnderstood(Exception):
    """Something in a header that no binding could be generated from. The message says where, and what to do."""


@dataclass(frozen=True)
class Type:
    base: str  # A scalar of C, or the name of an enumeration, a struct or a callback.
    pointers: int = 0
    const: bool = False  # Of the base.


@dataclass
class Parameter:
    name: str
    type: Type


@dataclass
class Signature:
    result: Type
    parameters: list[Parameter]


@dataclass
class Function:
    name: str
    header: str
    comment: str
    declaration: str
    signature: Signature


@dataclass
class Constant:
    name: str
    header: str
    comment: str
    value: int = 0


@dataclass
class Enum:
    name: str
    header: str
    comment: str
    flags: bool = False  # Its values are bits, which the headers write in hexadecimal.
    values: list[Constant] = field(default_factory=list)


@dataclass
class Field:
    name: str
    comment: str
    declaration: str  # As if it stood alone.
    type: Type
    signature: Signature | None = None  # Of a function pointer, whose `type` is that of `void *`.
    elements: int = 0  # Of an array that is stored in place.
    offset: int = 0
    size: int = 0


@dataclass
class Struct:
    name: str
    header: str
    comment: str
    fields: list[Field] = field(default_factory=list)  # None if it is opaque.
    size: int = 0


@dataclass
class Header:
    name: str
    comment: str
    library: str


@dataclass
class Headers:
    version: str = ""
    abi: int = 0
    headers: list[Header] = field(default_factory=list)
    constants: list[Constant] = field(default_factory=list)
    enums: list[Enum] = field(default_factory=list)
    structs: list[Struct] = field(default_factory=list)  # Each after those that it contains.
    callbacks: list[Function] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)


def statements(source: str) -> Iterator[tuple[int, str, str]]:
    """Each declaration, member, brace and #define on one line, with its line number and its comments."""
    code, comment, in_enum = "", [], False
    for number, line in enumerate(source.splitlines(), 1):
        text, slashes, remark = (part.strip() for part in line.partition("//"))
        if slashes:
            comment.append(remark)
        if slashes and not text:
            continue
        code = f"{code} {text}".strip()
        if in_enum or not code or code.startswith("#") or code.endswith((";", "{", "}")):
            if code:
                yield number, code, "\n".join(comment).strip()
                in_enum = code.startswith("typedef enum") or (in_enum and not code.startswith("}"))
            code, comment = "", []


def read_declarator(text: str) -> tuple[str, Type, str]:
    """The name, the type and any array length of such as "const char *const *names" or "float m[16]"."""
    parts = re.fullmatch(r"(const )?(?:struct )?(\w+) ((?:\*(?:const )?)*)(\w+)(?:\[(\w+)\])?", text)
    if not parts:
        raise NotUnderstood(f"'{text}' is no plain declaration of one name")
    return parts[4], Type(parts[2], parts[3].count("*"), bool(parts[1])), parts[5] or ""


def read_function(text: str) -> tuple[str, Signature]:
    """A function or a pointer to one."""
    parts = re.fullmatch(r"([^()]*?)(?:\(\*(\w+)\)|(\w+))\(([^()]*)\)", text)
    if not parts:
        raise NotUnderstood(f"'{text}' is no plain function; give a callback among its parameters a typedef")
    listed = [] if parts[4] == "void" else [read_declarator(each.strip()) for each in parts[4].split(",")]
    # An array as a parameter is a pointer.
    parameters = [Parameter(name, Type(of.base, of.pointers + bool(length), of.const)) for name, of, length in listed]
    return parts[2] or parts[3], Signature(read_declarator(parts[1] + "result")[1], parameters)


def read_fields(code: str, comment: str) -> Iterator[Field]:
    if "(" in code:
        name, signature = read_function(code)
        yield Field(name, comment, code, Type("void", 1), signature)
        return
    parts = re.fullmatch(r"((?:const |struct )*\w+) (.*)", code)
    for declaration in [f"{parts[1]} {each}" for each in parts[2].split(", ")] if parts else [code]:
        name, of, length = read_declarator(declaration)
        yield Field(name, comment, declaration, of, elements=bool(length))


def read_statement(api: Headers, header: str, inside: Enum | Struct | None, code: str, comment: str) -> None:
    """Any statement but the braces around an enumeration or a struct."""
    if isinstance(inside, Struct):
        inside.fields += read_fields(code.removesuffix(";"), comment)
    elif isinstance(inside, Enum) and (value := re.fullmatch(r"(INGOT_\w+) = ([^,]+),?", code)):
        inside.values.append(Constant(value[1], header, comment))
        inside.flags |= value[2].startswith("0x")
    elif version := re.fullmatch(r'#define INGOT_VERSION "(.*)"', code):
        api.version = version[1]
    elif macro := re.fullmatch(r"#define (INGOT_\w+) (?:0x[0-9a-f]+|\d+)U?", code):
        api.constants.append(Constant(macro[1], header, comment))
    elif declared := re.fullmatch(r"(INGOT_API|typedef) (.*\));", code):
        name, signature = read_function(declared[2])
        listing = api.callbacks if declared[1] == "typedef" else api.functions
        listing.append(Function(name, header, comment, declared[2], signature))
    elif opaque := re.fullmatch(r"typedef struct (\w+) \1;", code):
        api.structs.append(Struct(opaque[1], header, comment))
    elif not re.fullmatch(r'#(if|el|endif|include|define INGOT_(\w+_H$|API)).*|extern "C" \{|\}|struct \w+;', code):
        raise NotUnderstood(f"'{code}' is none of the declarations that the headers may hold")


def read_header(api: Headers, path: Path) -> None:
    inside: Enum | Struct | None = None
    for index, (line, code, comment) in enumerate(statements(path.read_text())):
        if index == 0:
            api.headers.append(Header(path.name, comment, LIBRARIES.get(path.name, "ingot")))
        try:
            if opening := re.fullmatch(r"typedef enum (\w+) \{", code):
                api.enums.append(inside := Enum(opening[1], path.name, comment))
            elif opening := re.fullmatch(r"typedef struct (\w+) \{", code):
                api.structs.append(inside := Struct(opening[1], path.name, comment))
            elif inside and code == f"}} {inside.name};":
                inside = None
            else:
                read_statement(api, path.name, inside, code, comment)
        except NotUnderstood as fault:
            raise NotUnderstood(f"{path}:{line}: {fault}") from None


def in_order_of_inclusion(paths: list[Path], done: list[Path]) -> list[Path]:
    for path in paths:
        if path not in done:
            included = re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE)
            in_order_of_inclusion([path.with_name(name) for name in included], done).append(path)
    return done


def check_types(api: Headers) -> None:
    known = SCALARS | {each.name for each in api.enums} | {each.name for each in api.structs}
    known |= {each.name for each in api.callbacks}
    fields = {f"{struct.name}.{member.name}": member for struct in api.structs for member in struct.fields}
    signatures = {each.name: each.signature for each in api.functions + api.callbacks}
    signatures |= {place: member.signature for place, member in fields.items() if member.signature}
    uses = [(place, member.type) for place, member in fields.items()]
    for place, signature in signatures.items():
        uses += [(place, signature.result), *((place, each.type) for each in signature.parameters)]
    for place, used in uses:
        if used.base not in known:
            raise NotUnderstood(f"{place}: '{used.base}' is neither a type of ingot's nor a scalar of exact size")


def evaluate(include: Path, headers: list[Header], expressions: list[str]) -> dict[str, int]:
    lines = ["#include <stdio.h>", *(f"#include <ingot/{header.name}>" for header in headers)]
    lines += ["static const long long values[] = {", *(f"(long long)({text})," for text in expressions), "};"]
    lines += [f'int main(void) {{ for (int i = 0; i < {len(expressions)}; i++) printf("%lld\\n", values[i]); }}']
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "values.c"), Path(folder, "values")
        source.write_text("\n".join(lines))
        subprocess.run([os.environ.get("CC", "cc"), "-I", include, source, "-o", program], check=True)
        return dict(zip(expressions, map(int, subprocess.check_output(program).split()), strict=True))


def measure(api: Headers, include: Path) -> None:
    """Fills in every number, as the C compiler has it."""
    wanted: list[tuple[object, str, str]] = [(api, "abi", "INGOT_ABI_VERSION")]
    constants = api.constants + [value for enum in api.enums for value in enum.values]
    wanted += [(constant, "value", constant.name) for constant in constants]
    for struct in api.structs:
        wanted += [(struct, "size", f"sizeof({struct.name})")] if struct.fields else []
        for member in struct.fields:
            place = f"(({struct.name} *)0)->{member.name}"
            wanted += [(member, "offset", f"offsetof({struct.name}, {member.name})")]
            wanted += [(member, "size", f"sizeof({place})")]
            wanted += [(member, "elements", f"sizeof({place}) / sizeof({place}[0])")] if member.elements else []
    values = evaluate(include, api.headers, [expression for _, _, expression in wanted])
    for record, attribute, expression in wanted:
        setattr(record, attribute, values[expression])


def read_headers(include: Path) -> Headers:
    api = Headers()
    for path in in_order_of_inclusion(sorted(include.glob("ingot/*.h")), []):
        read_header(api, path)
    check_types(api)
    measure(api, include)
    return api
