#!/usr/bin/env python3
"""Fails if a file includes a header of a layer that it may not use. docs/architecture.md explains the layers."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BELOW_MODEL = ["base", "json", "codec", "geometry", "model"]
FRONT_ENDS = ["pose", "pack", "artifact", "formats", "gl"]
MAY_USE: dict[str, list[str]] = {
    "base": [],
    "json": ["base"],
    "codec": ["base"],
    "geometry": ["base"],
    "model": ["base"],
    "gltf": BELOW_MODEL,
    "import": [*BELOW_MODEL, "gltf"],
    **{name: BELOW_MODEL + FRONT_ENDS[:i] for i, name in enumerate(FRONT_ENDS)},
    "load": [*BELOW_MODEL, "gltf", "import", "pose", "pack", "artifact", "formats"],
}
# Public headers that declare a front end. The others hold types and calls that every layer may use.
LAYER_OF_HEADER = {
    "pose": "pose",
    "pack": "pack",
    "flat": "pack",
    "artifact": "artifact",
    "compile": "artifact",
    "obj": "formats",
    "cnj": "formats",
    "dump": "formats",
    "gl": "gl",
}


def layer_of(header: Path) -> str | None:
    """The layer that a header belongs to; None if it is open to all."""
    if header.is_relative_to(ROOT / "src"):
        return header.relative_to(ROOT / "src").parts[0]
    return LAYER_OF_HEADER.get(header.stem) if header.is_relative_to(ROOT / "include") else None


def fault_in(source: Path, header: Path) -> str | None:
    top, folder = source.relative_to(ROOT).parts[:2]
    is_public = header.is_relative_to(ROOT / "include")
    if top != "src":
        return None if is_public or header.is_relative_to(ROOT / top) else f"{top}/ may use only the public API"
    if folder not in MAY_USE:
        return f"src/{folder} is not in the table of layers"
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
