#!/usr/bin/env python3
"""Compiles the drop-in in several ways, and holds each to the pinned hashes. docs/testing.md describes the suites.

Each build sees only ingot.c and ingot.h, and must give no warning. It then runs the test of the pinned hashes, and
hashes every model of the tests and of the corpus, which must come out the same in all builds.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from amalgamate import PUBLIC, ROOT, SOURCES, XXHASH, amalgamate, options, read

DROPIN = ROOT / "build" / "dropin"
WORK = ROOT / "build" / "dropin-checks"
TESTS = ROOT / "tests"
CORPUS = ROOT.parent / "shared" / "corpus"
WARNINGS = ("-Wall", "-Wextra", "-Werror")
# As in cmake/toolchains/clang-cl.cmake.
CLANG_CL = (
    "clang-cl-14", "/std:c11", "/GS-", "/clang:-fgnuc-version=12", "-D_UCRT",
    "/imsvc/usr/x86_64-w64-mingw32/include", f"/FI{ROOT}/cmake/toolchains/clang-cl.h",
)  # fmt: skip


@dataclass(frozen=True)
class Build:
    name: str
    compiler: tuple[str, ...]
    flags: tuple[str, ...] = ()  # For ingot.c alone.
    runner: tuple[str, ...] = ()
    with_libraries: bool = False

    @property
    def folder(self) -> Path:
        return WORK / re.sub(r"\W+", "-", self.name)


def native(compiler: str, flags: str) -> Build:
    return Build(f"{compiler} {flags}", (compiler,), (*flags.split(), *WARNINGS))


TCC = Build("tcc", ("tcc",), ("-Wall", "-Werror"))
FLAG_SETS = ["-O0", "-O1", "-O3", "-O3 -march=native -flto"]
SUITES = {
    "compilers": [native("gcc", "-O2"), native("clang", "-O2"), TCC,
                  Build("tcc with every library", TCC.compiler, TCC.flags, with_libraries=True)],
    "flags": [TCC, *(native(compiler, flags) for flags in FLAG_SETS for compiler in ("gcc", "clang"))],
    "platforms": [
        TCC,
        Build("clang-cl", CLANG_CL, ("/O2", "/W3", "/WX"), runner=("wine",)),
        Build("mingw-w64", ("x86_64-w64-mingw32-gcc",), ("-O2", *WARNINGS), runner=("wine",)),
        Build("aarch64", ("aarch64-linux-gnu-gcc", "-static"), ("-O2", *WARNINGS), runner=("qemu-aarch64",)),
    ],
}  # fmt: skip


def run(*command: str | Path, cwd: Path) -> str:
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        raise SystemExit(f"in {cwd}, this failed:\n{' '.join(map(str, command))}\n{done.stdout}")
    return done.stdout


def parts_of(build: Build) -> dict[str, int]:
    """Which optional parts the build must have."""
    return {option.name: int(build.with_libraries or not option.libraries) for option in options()}


def compile_object(build: Build, source: Path, *flags: str) -> Path:
    output = build.folder / f"{source.stem}.o"
    # The source comes last, since clang-cl could take its path for an option.
    run(*build.compiler, *flags, "-c", "-o", output, os.path.relpath(source, build.folder), cwd=build.folder)
    return output


def compile_dropin(build: Build) -> None:
    shutil.rmtree(build.folder, ignore_errors=True)
    shutil.copytree(DROPIN, build.folder)
    macros = [f"-DINGOT_WITH_{option.name}" for option in options() if build.with_libraries and option.libraries]
    compile_object(build, build.folder / "ingot.c", *build.flags, *macros)


def link(build: Build, name: str, sources: list[Path], *flags: str) -> list[str | Path]:
    """Makes a program of the drop-in, and gives the command that runs it. Its public headers are all ingot.h."""
    objects = [compile_object(build, source, f"-I{WORK}/include", "-I.", *flags) for source in sources]
    libraries = [f"-l{name}" for option in options() if build.with_libraries for name in option.libraries]
    program = build.folder / (f"{name}.exe" if build.runner == ("wine",) else name)
    if build.compiler == CLANG_CL:
        run(ROOT / "cmake/toolchains/clang-cl-link", f"/out:{program}", *objects, "ingot.o", cwd=build.folder)
    else:
        inputs: list[str | Path] = [*objects, "ingot.o", *libraries, "-lm", "-pthread"]
        run(*build.compiler, *build.flags, "-o", program, *inputs, cwd=build.folder)
    return [*build.runner, program]


def check_pinned_hashes(build: Build) -> None:
    support = [TESTS / "support" / f"{name}.c" for name in ("testing", "loading", "bytes", "document", "seeds")]
    sources = [TESTS / "compatibility/test_pinned_hashes.c", TESTS / "cross/runner.c", *support]
    flags = [f"-I{TESTS}", f"-I{TESTS}/cross", f"-I{SOURCES}", f'-DSOURCE_DIR="{ROOT}"']
    flags += [f"-DINGOT_HAVE_{name}={value}" for name, value in parts_of(build).items()]
    run(*link(build, "test_pinned_hashes", sources, *flags), cwd=build.folder)


def check_frozen_programs(build: Build) -> None:
    """The programs that use every public name of release 1, but those of the other two libraries."""
    folder = TESTS / "compatibility/programs"
    flags = [f'-DDATA="{folder}/data/"', *(f"-DHAVE_{name}={value}" for name, value in parts_of(build).items())]
    for source in sorted(folder.glob("*.c")):
        if source.stem not in ("gl", "compile"):
            copy = Path(shutil.copy(source, build.folder / f"frozen_{source.name}"))
            run(*link(build, copy.stem, [copy], f"-I{folder}", *flags), cwd=build.folder)


def check_instructions(build: Build) -> None:
    """Hashes show a fused multiply-add only where the models reach it, and never a missing kernel."""
    if build.compiler not in (("gcc",), ("clang",)):
        return
    code = run("objdump", "-d", "print_hashes" if "-flto" in build.flags else "ingot.o", cwd=build.folder)
    for fused in re.finditer(r"\bvfn?m(add|sub)\w+", code):
        # gcc converts unsigned integers as high half * 65536 + low half. That product is exact.
        if not re.search(r"vpsrld +\$0x10,", code[max(fused.start() - 600, 0) : fused.start()]):
            raise SystemExit(f"{build.name}: the code has a fused multiply-add, {fused[0]}")
    if os.uname().machine == "x86_64" and not re.search(r"vpmuludq.*%[yz]mm", code):
        raise SystemExit(f"{build.name}: the code lacks the AVX2 form of xxHash")


def hashes_of(build: Build) -> list[str]:
    run(*link(build, "print_hashes", [TESTS / "cross/print_hashes.c"]), "../models.txt", "hashes.txt", cwd=build.folder)
    hashes = read(build.folder / "hashes.txt")
    # The test of the pinned hashes passes over what a build does not support.
    if not re.search(r"^[0-9a-f]{16} .*/models/draco\.glb$", hashes, re.M):
        raise SystemExit(f"{build.name}: Draco is missing")
    return hashes.splitlines()


def check(build: Build) -> list[str]:
    start = time.monotonic()
    compile_dropin(build)
    seconds = time.monotonic() - start
    check_pinned_hashes(build)
    if build in SUITES["compilers"]:
        check_frozen_programs(build)
    hashes = hashes_of(build)
    check_instructions(build)
    print(f"{build.name}: compiled in {seconds:.0f} s, and gives the pinned hashes.", flush=True)
    return hashes


def may_differ(line: str, build: Build) -> bool:
    """Whether a line from the first build, which has no library, need not be the same in `build`."""
    outcome, path = line.split(" ", 1)
    if outcome == "letter-case":  # Reported only where the file system minds.
        return True
    # Libraries load more, find a file under another Unicode form, and make a texture prefer its WebP or AVIF image.
    return build.with_libraries and (
        outcome in ("unsupported", "file") or bool(re.search(rb"EXT_texture_(webp|avif)", Path(path).read_bytes()))
    )


def compare(builds: list[Build], hashes: list[list[str]]) -> None:
    for build, own in zip(builds[1:], hashes[1:]):
        pairs = [pair for pair in zip(hashes[0], own, strict=True) if not may_differ(pair[0], build)]
        if differences := [f"{first}\n{second}" for first, second in pairs if first != second]:
            raise SystemExit("\n".join([f"{builds[0].name} and {build.name} differ:", *differences[:10]]))
    count = sum(bool(re.match("[0-9a-f]{16} ", line)) for line in hashes[0])
    print(f"All {len(builds)} builds agree on {count} further hashes.")


def prepare() -> None:
    amalgamate(DROPIN, XXHASH)
    (WORK / "include/ingot").mkdir(parents=True, exist_ok=True)
    for header in (PUBLIC / "ingot").iterdir():
        (WORK / "include/ingot" / header.name).write_text(f'#include "{DROPIN}/ingot.h"\n', encoding="utf-8")
    folders = (TESTS, CORPUS)
    models = [path for folder in folders for path in folder.rglob("*") if path.suffix in (".gltf", ".glb", ".ingot")]
    (WORK / "models.txt").write_text("".join(f"{path}\n" for path in sorted(models)), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", nargs="?", choices=SUITES, default="compilers")
    parser.add_argument("--only", default="", metavar="PATTERN", help="the builds whose names match")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    builds = [build for build in SUITES[arguments.suite] if re.search(arguments.only, build.name)]
    if not builds:
        sys.exit(f"no build matches {arguments.only}")
    prepare()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        compare(builds, list(pool.map(check, builds)))


if __name__ == "__main__":
    main()
