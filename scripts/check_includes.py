#!/usr/bin/env python3
"""Fails if a file includes a header of a layer that it may not use, by the table in docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ARCHITECTURE = ROOT / "docs" / "architecture.md"
# Public headers that declare a front end. The others hold types and calls that every layer may use.
LAYER_OF_HEADER = {
    "pose": "pose",
    "pack": "pack",
    "flat": "pack",
    "buffers": "pack",
    "process": "process",
    "artifact": "artifact",
    "compile": "compiler",
    "gltf": "gltf",
    "obj": "formats",
    "cnj": "formats",
    "xna": "formats",
    "dump": "formats",
    "gl": "gl",
}


def read_layers() -> dict[str, set[str]]:
    """For each folder of src/, the layers that its row names and all that those may use."""
    layers: dict[str, set[str]] = {}
    for folder, names in re.findall(r"^\| `src/(\w+)/` \|.*\|(.*)\|$", ARCHITECTURE.read_text(encoding="utf-8"), re.M):
        named = re.findall(r"`(\w+)`", names)
        layers[folder] = set(named).union(*(layers[name] for name in named))
    return layers


MAY_USE = read_layers()


def layer_of(header: Path) -> str | None:
    """The layer that a header belongs to; None if it is open to all."""
    if header.is_relative_to(ROOT / "src"):
        return header.relative_to(ROOT / "src").parts[0]
    return LAYER_OF_HEADER.get(header.stem) if header.is_relative_to(ROOT / "include") else None


def fault_in(source: Path, header: Path) -> str | None:
    top, folder = source.relative_to(ROOT).parts[:2]
    is_public = header.is_relative_to(ROOT / "include")
    is_base = header.is_relative_to(ROOT / "src" / "base")
    if top != "src":
        may_use = is_public or header.is_relative_to(ROOT / top) or (top == "cli" and is_base)
        return None if may_use else f"{top}/ may not use the library's insides"
    if folder not in MAY_USE:
        return f"src/{folder} is not in the table of layers"
    if folder == "gl" and not (is_public or is_base or header.is_relative_to(ROOT / "src" / "gl")):
        return "gl may use only base and the public API"
    if not is_public and not header.is_relative_to(ROOT / "src"):
        return "the library may use only its own headers"
    layer = layer_of(header)
    return None if layer in (None, folder, *MAY_USE[folder]) else f"{folder} may not use {layer}"


def faults(source: Path) -> Iterator[str]:
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
        if found := re.match(r'\s*#\s*include\s*["<](.+?)[">]', line):
            places = (folder / found[1] for folder in (source.parent, ROOT / "include", ROOT / "src"))
            header = next(filter(Path.is_file, places), None)
            if header and (fault := fault_in(source, header.resolve())):
                yield f"{source.relative_to(ROOT)}:{number}: {found[1]}: {fault}"


def main() -> None:
    files = [path for top in ("src", "include", "cli", "examples") for path in sorted((ROOT / top).rglob("*"))]
    found = [fault for path in files if path.suffix in (".c", ".h", ".cpp", ".def") for fault in faults(path)]
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
