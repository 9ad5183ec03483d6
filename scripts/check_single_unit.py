#!/usr/bin/env python3
"""Fails if two files of src/, apart from src/gl, give one name to different things.

The C files of a configured build are included into one translation unit, which the build's compiler then checks. So a
function, type, enumerator or macro that is defined twice is an error, as it would be in a unity build.
"""

import argparse
import json
import shlex
import subprocess
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent / "src"
# These must come before the first system header, and the files that need them are not the first.
FEATURE_MACROS = "#define _GNU_SOURCE\n#define _FILE_OFFSET_BITS 64\n"


def is_checked(source: Path) -> bool:
    return source.suffix == ".c" and source.is_relative_to(SOURCES) and not source.is_relative_to(SOURCES / "gl")


def preprocessor_flags(command: list[str]) -> list[str]:
    """The definitions and include folders of a command, each as one word."""
    joined = [word + after if word == "-isystem" else word for word, after in zip(command, [*command[1:], ""])]
    return [word for word in joined if word.startswith(("-D", "-I", "-isystem"))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder with compile_commands.json")
    entries = json.loads((parser.parse_args().build / "compile_commands.json").read_text(encoding="utf-8"))
    commands: dict[str, list[str]] = {}
    for entry in entries:
        if is_checked(Path(entry["file"])):
            commands.setdefault(entry["file"], shlex.split(entry["command"]))
    if not commands:
        sys.exit(f"the build compiles nothing in {SOURCES}")
    compiler = next(iter(commands.values()))[0]
    flags = dict.fromkeys(flag for command in commands.values() for flag in preprocessor_flags(command))
    unit = FEATURE_MACROS + "".join(f'#include "{source}"\n' for source in sorted(commands))
    check = [compiler, *flags, "-std=c11", "-Wpedantic", "-Werror", "-fsyntax-only", "-x", "c", "-"]
    sys.exit(subprocess.run(check, input=unit, encoding="utf-8", check=False).returncode)


if __name__ == "__main__":
    main()
