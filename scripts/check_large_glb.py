#!/usr/bin/env python3
"""Writes a valid GLB of 3 GiB to a temporary folder, loads it copied and mapped, and deletes it.

Usage: scripts/check_large_glb.py [INGOT]. It needs 4 GiB each of memory and of disk, so CI does not run it.
"""

import json
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MESH_COUNT = 64
POINT_COUNT = 1 << 22
VIEW_SIZE = 12 * POINT_COUNT


def describe() -> bytes:
    """Each mesh is a cloud of points that ends with one of its own, so a wrong offset shows in the bounds."""
    meshes = range(MESH_COUNT)
    form = {"componentType": 5126, "type": "VEC3", "count": POINT_COUNT, "min": [0, 0, 0]}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(meshes)}],
        "nodes": [{"mesh": i} for i in meshes],
        "meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": i}}]} for i in meshes],
        "accessors": [{**form, "bufferView": i, "max": [i + 1, 1, 1]} for i in meshes],
        "bufferViews": [{"buffer": 0, "byteOffset": i * VIEW_SIZE, "byteLength": VIEW_SIZE} for i in meshes],
        "buffers": [{"byteLength": MESH_COUNT * VIEW_SIZE}],
    }
    text = json.dumps(document).encode()
    return text + b" " * (-len(text) % 4)


def write_glb(path: Path) -> None:
    text = describe()
    size = MESH_COUNT * VIEW_SIZE
    with path.open("wb") as file:
        file.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + size, len(text), b"JSON") + text)
        file.write(struct.pack("<I4s", size, b"BIN\0"))
        for i in range(MESH_COUNT):
            file.seek(VIEW_SIZE - 12, 1)
            file.write(struct.pack("<3f", i + 1, 1, 1))


def load(ingot: str, path: Path, flags: list[str]) -> str:
    """Returns the hash. --strict refuses the file if any accessor's data is not what its bounds say."""
    start = time.monotonic()
    info = json.loads(subprocess.check_output([ingot, "info", str(path), "--json", "--strict", *flags]))
    if info["bounds"]["max"] != [MESH_COUNT, 1, 1]:
        sys.exit(f"wrong bounds: {info['bounds']}")
    print(f"{' '.join(flags) or 'copied'}: {path.stat().st_size} bytes in {time.monotonic() - start:.1f} s")
    return str(info["hash"])


def main() -> None:
    ingot = sys.argv[1] if len(sys.argv) > 1 else str(Path(__file__).resolve().parent.parent / "build" / "ingot")
    with tempfile.TemporaryDirectory() as folder:
        if shutil.disk_usage(folder).free < 4 << 30:
            sys.exit(f"{folder} has less than 4 GiB free; set TMPDIR")
        path = Path(folder) / "large.glb"
        write_glb(path)
        if load(ingot, path, []) != load(ingot, path, ["--map"]):
            sys.exit("the hashes differ")


if __name__ == "__main__":
    main()
