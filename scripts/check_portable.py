#!/usr/bin/env python3
"""Fails on code that would stop the core from compiling as one unit, or with MSVC or a plain C11 compiler.

The text is searched for what only src/base may use, and for what MSVC's C lacks. Then the amalgamation is compiled,
without making code, in three ways: by gcc with vector types as opaque as MSVC's, by clang-cl for Windows, and by tcc.
A name that two files give to different things is an error in each. The header is also compiled as C99 and as C++.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from amalgamate import ROOT, SOURCES, XXHASH, amalgamate, options, read
from check_dropin import CLANG_CL

ONLY_IN_BASE = {
    r"\b__(?!m\d+[id]?\b|VA_ARGS__|FILE__|LINE__|func__|cplusplus|APPLE__)[A-Za-z]\w*|\b_MSC_VER|#\s*pragma|\b_Pragma":
    "depends on the compiler; give it a name in base/compiler.h",
    r"\b_Atomic|\batomic_\w+|\bATOMIC_\w+|<stdatomic\.h>": "is not in MSVC or tcc; use base/atomic.h",
}
NOWHERE = {
    r"\[\s*(static|restrict|const)\b": "in an array parameter is not in MSVC",
    r"\b(max_align_t|aligned_alloc|_Complex|_Thread_local|thread_local)\b|<(threads|complex|tgmath)\.h>":
    "is not in every MSVC",
    r"\b(min|max)(?=\s*\()|\bcomplex\b": "is a macro in Microsoft's headers",
    r"\blong double\b": "has another size in MSVC",
}
STRICT = ["-Werror", "-Wpedantic", "-Wvla"]
COMMENTS_AND_LITERALS = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")


def faults_in_text(path: Path) -> Iterator[str]:
    text = read(path)
    code = COMMENTS_AND_LITERALS.sub(lambda found: "\n" * found[0].count("\n"), text)
    rules = NOWHERE if path.is_relative_to(SOURCES / "base") else NOWHERE | ONLY_IN_BASE
    searches = [(code, pattern, fault) for pattern, fault in rules.items()]
    searches.append((text, r"[^\x00-\x7f]", "is not ASCII, and MSVC reads sources in the local code page"))
    for searched, pattern, fault in searches:
        for found in re.finditer(pattern, searched):
            line = searched.count("\n", 0, found.start()) + 1
            yield f"{path.relative_to(ROOT)}:{line}: {found[0]} {fault}"


def write_opaque_intrinsics(folder: Path) -> None:
    """Headers with gcc's intrinsics on types that are structs, so that no operator, index or cast applies to them."""
    gcc = ["gcc", "-O1", "-x", "c", "-include", "immintrin.h", "/dev/null"]
    subprocess.run([*gcc, "-fsyntax-only", "-aux-info", folder / "functions"], check=True)
    macros = subprocess.run([*gcc, "-E", "-dM"], check=True, capture_output=True, text=True).stdout
    types = [f"__m{bits}{kind}" for bits in (128, 256) for kind in ("", "i", "d")]
    lines = ["#pragma once", "enum _mm_hint { _MM_HINT_T0 };"]
    lines += [f"typedef struct {{ char bytes[{int(name[3:6]) // 8}]; }} {name};" for name in types]
    lines += [f"#define {name}_u {name}" for name in types]
    lines += re.findall(r"^#define (?:_CMP_|_MM_SHUFFLE|_MM_FROUND_|_mm(?:256)?_).*", macros, re.M)
    functions = read(folder / "functions")
    for declaration in re.findall(r"\*/ (extern [^;]*\b_(?:mm|mm256|[a-z]+_u\d\d)[_ ][^;]*;)", functions):
        if not re.search(r"__m(64|512|mask|\d+b?h)|__v\d|loat16|_ENUM", declaration):
            lines.append(declaration)
    (folder / "immintrin.h").write_text("\n".join(lines) + "\n", encoding="utf-8")
    (folder / "emmintrin.h").write_text("#include <immintrin.h>\n", encoding="utf-8")


def compiles_everywhere(folder: Path) -> bool:
    amalgamate(folder, XXHASH, for_lint=True)
    (folder / "opaque").mkdir()
    write_opaque_intrinsics(folder / "opaque")
    everything = [*(f"-DINGOT_WITH_{option.name}" for option in options()), "-DINGOT_ASSERTS"]
    commands = [
        ["gcc", "-std=c11", *STRICT, *everything, "-isystem", "opaque", "-fsyntax-only", "ingot.c"],
        ["tcc", "-Wall", "-Werror", *everything, "-c", "ingot.c"],
        [*CLANG_CL, *STRICT, "-Wno-language-extension-token", "-DINGOT_ASSERTS", "/Zs", "ingot.c"],
        ["clang", "-std=c99", *STRICT, "-fsyntax-only", "-x", "c", "ingot.h"],
        ["clang", "-std=c++11", *STRICT, "-fsyntax-only", "-x", "c++", "ingot.h"],
    ]
    failed = [command[0] for command in commands if subprocess.run(command, cwd=folder).returncode]
    for compiler in failed:
        print(f"{compiler} cannot compile the amalgamation", file=sys.stderr)
    return not failed


def main() -> None:
    files = [path for path in sorted(SOURCES.rglob("*")) if path.suffix in (".c", ".h", ".def")]
    faults = [fault for path in files if not path.is_relative_to(SOURCES / "gl") for fault in faults_in_text(path)]
    for fault in faults:
        print(fault, file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not compiles_everywhere(Path(folder)) or bool(faults))


if __name__ == "__main__":
    main()
