#!/usr/bin/env python3
"""Writes the core library as two files, ingot.c and ingot.h, which need no flag, macro or package.

No list of files is kept: the sources are those that cmake/Library.cmake would find, the optional parts are read from
the CMake files, and each #include of a file of the project is replaced by that file.
"""

import argparse
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "src"
PUBLIC = ROOT / "include"
XXHASH = Path("/usr/include/xxhash.h")
# The folders and public headers of ingot_gl and ingot_compiler, which are libraries of their own.
OTHER_LIBRARIES = {"gl": "gl.h", "compiler": "compile.h"}
SYSTEM_CONDITIONS = {"posix": "!defined(_WIN32)", "windows": "defined(_WIN32)"}

INCLUDE = re.compile(r'\s*#\s*include\s*(["<])(.+?)[">]')
GUARD = re.compile(r"^#ifndef (\w+_H)\n#define \1$", re.M)
# These choose what the system's headers declare, so they must come before the first of them.
FEATURE_MACRO = re.compile(r"^#define (_\w+_SOURCE|_FILE_OFFSET_BITS|_WIN32_WINNT)\b.*", re.M)

SOURCE_PREFACE = """\
Compile this file as C11, with ingot.h beside it:

    cc -O2 -c ingot.c              and link with -lm -pthread
    cl /O2 /std:c11 /c ingot.c

Define any of these as 1 or 0 while you compile it:

{options}
    INGOT_ASSERTS          0  Check ingot's own assumptions, at some cost in speed"""

# CMake tells meshoptimizer's version by the colour filter, which came with 0.25. clang warns of an unused inline
# function unless it stands in a header, and gcc, once it inlines across files, doubts values that a failed call left.
LAST_SETTINGS = """\
#ifdef __clang__
#pragma clang diagnostic ignored "-Wunused-function"
#elif defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#if INGOT_HAVE_MESHOPT
#include <meshoptimizer.h>
#define INGOT_HAVE_MESHOPT_V1 (MESHOPTIMIZER_VERSION >= 250)
#else
#define INGOT_HAVE_MESHOPT_V1 0
#endif
"""
TCC_GUARDS = """\
// tcc 0.9.27 stores whole registers into its temporary for a returned struct, so one of 12 bytes can overwrite the
// local before it. A call just ahead of each such call puts a temporary there that nothing reads.
#ifdef __TINYC__
static struct spare_room {{ long long bytes; }} spare_room(void) {{ return (struct spare_room){{0}}; }}
{macros}
#endif
"""


@dataclass
class Option:
    name: str
    description: str
    libraries: list[str]  # What a program must then link. An option that needs none is on by default.


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def options() -> list[Option]:
    cmake = "".join(read(path) for path in sorted((ROOT / "cmake").glob("*.cmake")))
    libraries = dict(re.findall(r"^ingot_codec\((\w+)\s[^)]*?\bLIBRARIES((?: [a-z]\w*)+)", cmake, re.M))
    return [
        Option(name, re.sub(", if .* found$", "", description), libraries.get(name, "").split())
        for name, description in re.findall(r'^option\(INGOT_WITH_(\w+)\s+"(.*?)"', cmake, re.M)
    ]


def system_of(source: Path) -> str:
    return next((system for system in SYSTEM_CONDITIONS if source.stem.endswith(f"_{system}")), "")


def sources(with_compiler: bool) -> list[Path]:
    """Those for one system come last, so that the many names of <windows.h> cannot change the others."""
    left_out = set(OTHER_LIBRARIES) - ({"compiler"} if with_compiler else set())
    found = [path for path in SOURCES.rglob("*.c") if path.relative_to(SOURCES).parts[0] not in left_out]
    return sorted(found, key=lambda path: (system_of(path), path.as_posix()))


def condition_of(source: Path) -> str | None:
    if source.parent == SOURCES / "compiler":
        return SYSTEM_CONDITIONS["posix"]
    if SOURCES / "formats" / "xna" in source.parent.parents:
        return "INGOT_HAVE_XNA"
    return SYSTEM_CONDITIONS.get(system_of(source))


class Unit:
    """Text with its includes expanded. A guarded header is repeated only where an #if may have skipped it before."""

    def __init__(self, xxhash: Path, marks_lines: bool) -> None:
        self.xxhash = xxhash
        self.marks_lines = marks_lines
        self.lines: list[str] = []
        self.open_branches: list[int] = []  # Where each #if, #elif or #else that is still open stands in `lines`.
        self.branches_of_header: dict[Path, list[set[int]]] = {}

    def find(self, includer: Path, bracket: str, name: str) -> Path | None:
        if bracket == "<":
            return self.xxhash if name == "xxhash.h" else None
        for folder in (includer.parent, SOURCES, PUBLIC):
            if (folder / name).is_file():
                return (folder / name).resolve()
        raise SystemExit(f"{includer}: there is no {name}")

    def is_first_inclusion(self, header: Path) -> bool:
        earlier = self.branches_of_header.setdefault(header, [])
        if any(branches <= set(self.open_branches) for branches in earlier):
            return False
        earlier.append(set(self.open_branches))
        return True

    def add_line(self, line: str) -> None:
        if re.match(r"\s*#\s*(elif|else|endif)", line):
            self.open_branches.pop()
        if re.match(r"\s*#\s*(if|elif|else)", line):
            self.open_branches.append(len(self.lines))
        self.lines.append(line)

    def mark_line(self, path: Path, number: int) -> None:
        if self.marks_lines:
            self.lines.append(f'#line {number} "{path}"')

    def add_file(self, path: Path) -> None:
        if path == self.xxhash:
            if self.is_first_inclusion(path):
                self.lines += ["", "// ---- xxhash.h, under its own licence", read(path)]
            return
        text = read(path)
        guard = GUARD.search(text)
        if guard and not self.is_first_inclusion(path):
            return
        self.lines += ["", f"// ---- {path.relative_to(ROOT).as_posix()}"]
        if "#define XXH_VECTOR" in text:
            self.add_with_own_xxhash(path, text)
        else:
            self.add_text(path, text, guard[1] if guard else None)

    def add_text(self, path: Path, text: str, guard: str | None = None) -> None:
        lines = text.splitlines()
        self.mark_line(path, 1)
        for number, line in enumerate(lines, 1):
            included = INCLUDE.match(line)
            if included and (header := self.find(path, included[1], included[2])):
                self.add_file(header)
                self.mark_line(path, number + 1)
            elif FEATURE_MACRO.match(line):
                self.mark_line(path, number + 1)
            elif guard and (line == f"#ifndef {guard}" or number == len(lines)):
                self.lines.append(line)
            else:
                self.add_line(line)

    def add_with_own_xxhash(self, path: Path, text: str) -> None:
        """xxHash fixes its instructions when it is included, so a source that chooses others gets a renamed copy."""

        def rename(code: str) -> str:
            return re.sub(r"\b(?=XXH|xxh)", f"{path.stem}_", code)

        before, after = text.split("#include <xxhash.h>\n")
        self.add_text(path, rename(before))
        self.lines.append(rename(re.sub(r"\n\s*/\*.*?\*/", "", read(self.xxhash), flags=re.S)))
        self.add_text(path, rename(after))

    def add_source(self, source: Path) -> None:
        condition = condition_of(source)
        if condition:
            self.add_line(f"#if {condition}")
        self.add_file(source)
        if condition:
            self.add_line("#endif")

    def take_text(self) -> str:
        assert not self.open_branches
        text, self.lines = "\n".join(self.lines) + "\n", []
        return text


def heading(preface: str) -> str:
    (version,) = re.findall(r'#define INGOT_VERSION "(.*)"', read(PUBLIC / "ingot" / "base.h"))
    title = f"ingot {version}, a glTF 2.0 import library. Generated by ./dev amalgamate: change the sources instead."
    text = "\n\n".join([title, preface, read(ROOT / "LICENSE").strip()])
    return textwrap.indent(text, "// ", lambda line: True).replace("// \n", "//\n") + "\n"


def option_table() -> str:
    rows = []
    for option in options():
        linking = " ".join(f"-l{library}" for library in option.libraries)
        description = f"{option.description} ({linking})" if linking else option.description
        rows.append(f"    INGOT_WITH_{option.name:<11} {int(not linking)}  {description}")
    return "\n".join(rows)


def settings(files: list[Path]) -> str:
    """The macros that CMake and the first lines of single sources would otherwise define."""
    lines = ["", "#if !defined(NDEBUG) && !(defined(INGOT_ASSERTS) && INGOT_ASSERTS)", "#define NDEBUG", "#endif"]
    for option in options():
        lines += [f"#ifndef INGOT_WITH_{option.name}", f"#define INGOT_WITH_{option.name} {int(not option.libraries)}"]
        lines += ["#endif", f"#define INGOT_HAVE_{option.name} INGOT_WITH_{option.name}"]
    features = {found[1]: found[0] for path in files for found in FEATURE_MACRO.finditer(read(path))}
    for name, definition in features.items():
        lines += [f"#ifndef {name}", definition, "#endif"]
    return "\n".join([*lines, LAST_SETTINGS])


def guarded_for_tcc(code: str, header: str) -> str:
    """Puts a macro around each function that returns a struct. Parentheses keep it from the declarations."""
    structs = set(re.findall(r"^typedef (?:struct|union) (\w+)", header + code, re.M))
    called_members = set(re.findall(r"(?:\.|->)(\w+)\(", code))  # A macro would take these for the function.
    names: set[str] = set()

    def protect(declaration: re.Match[str]) -> str:
        qualifiers, result, name = declaration.groups()
        if result not in structs or name in called_members:
            return declaration[0]
        names.add(name)
        return f"{qualifiers}{result} ({name})("

    code = re.sub(r"^((?:\w+ )*)(\w+) (\w+)\(", protect, code, flags=re.M)
    macros = [f"#define {name}(...) (spare_room(), {name}(__VA_ARGS__))" for name in sorted(names)]
    return TCC_GUARDS.format(macros="\n".join(macros)) + code


def write(path: Path, text: str) -> None:
    """Leaves a file that would not change alone, so that nothing is rebuilt."""
    if not path.exists() or read(path) != text:
        path.write_text(text, encoding="utf-8", newline="\n")


def amalgamate(folder: Path, xxhash: Path, for_lint: bool = False) -> None:
    """For lint, ingot_compiler goes in too, and a compiler's messages name the places in the sources."""
    folder.mkdir(parents=True, exist_ok=True)
    unit = Unit(xxhash, marks_lines=for_lint)
    for header in [PUBLIC / "ingot" / "ingot.h", *sorted((PUBLIC / "ingot").glob("*.h"))]:
        if header.name not in OTHER_LIBRARIES.values():
            unit.add_file(header)
    declarations = unit.take_text()
    write(folder / "ingot.h", heading("This declares all that ingot.c defines, for C99 and C++.") + declarations)

    files = sources(with_compiler=for_lint)
    unit.add_file(SOURCES / "base" / "compiler.h")  # Its rules for floating point must come before any function.
    for source in files:
        unit.add_source(source)
    preface = SOURCE_PREFACE.format(options=option_table())
    code = guarded_for_tcc(unit.take_text(), declarations)
    write(folder / "ingot.c", f'{heading(preface)}{settings(files)}\n#include "ingot.h"\n\n{code}')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=ROOT / "build" / "dropin")
    parser.add_argument("--xxhash", type=Path, default=XXHASH, help="default: %(default)s")
    arguments = parser.parse_args()
    if not arguments.xxhash.is_file():
        parser.error(f"there is no {arguments.xxhash}; name xxHash's header with --xxhash")
    amalgamate(arguments.folder, arguments.xxhash)


if __name__ == "__main__":
    main()
