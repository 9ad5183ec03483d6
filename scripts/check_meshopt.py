#!/usr/bin/env python3
"""Tests ingot against meshoptimizer 1.x, which Debian 12 lacks and KHR_meshopt_compression needs.

Builds ingot against conda-forge's meshoptimizer and runs the tests of the decoder and the optimiser. Then compresses
the sample model with gltfpack, and compares what ingot makes of that with the original. Needs micromamba and npm, and
leaves everything in build-meshopt/.
"""

import itertools
import json
import math
import shutil
import struct
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build-meshopt"
PROGRAM = WORK / "build" / "ingot"
MESHOPTIMIZER = "meshoptimizer>=1.0,<2"
TESTS = ["test_meshopt", "test_optimize"]
GLTFPACK = "gltfpack@1.3.0"
POSES: list[list[str]] = [[], ["--clip", "Wave", "--time", "0.4"], ["--clip", "Dance", "--time", "0.7"]]
# What gltfpack's quantisation may cost: metres on a model 1.3 m tall, and parts of a unit vector or of a colour.
DISTANCE, UNIT = 0.004, 0.03

Vector = tuple[float, ...]


def run(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def require(condition: bool, claim: str) -> None:
    if not condition:
        sys.exit(f"check_meshopt: not so: {claim}")


def build() -> None:
    prefix = WORK / "conda"
    if not (prefix / "include" / "meshoptimizer.h").exists():
        run("micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", MESHOPTIMIZER)
    run("npm", "install", "--silent", "--no-save", "--prefix", WORK / "npm", GLTFPACK)
    settings = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_BUILD_TYPE=Debug", "-DINGOT_BUILD_TESTS=ON"]
    settings += [f"-DINGOT_{name}=OFF" for name in ("WITH_DRACO", "BUILD_GL", "BUILD_SHARED")]
    settings += ["-DINGOT_BUILD_COMPILER=ON", "-DINGOT_WARNINGS_AS_ERRORS=ON"]
    run("cmake", "-S", ROOT, "-B", PROGRAM.parent, "-G", "Ninja", *settings)
    subprocess.run(["cmake", "--build", PROGRAM.parent, "--target", "ingot_cli", *TESTS], check=True)


def run_tests() -> str:
    """Returns their output, which is shown if one fails or is not there."""
    output = ""
    for name in TESTS:
        command = ["ctest", "--test-dir", str(PROGRAM.parent), "--verbose", "--no-tests=error", "-R", f"^{name}$"]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
        require(done.returncode == 0, f"{name} passes\n{done.stdout}")
        output += done.stdout
    return output


def split_glb(path: Path) -> tuple[Any, bytes]:
    data = path.read_bytes()
    (size,) = struct.unpack_from("<I", data, 12)
    return json.loads(data[20 : 20 + size]), data[28 + size :]


def paint(path: Path) -> None:
    """Colours each vertex after its normal, so that the colour filter has something to do."""
    document, binary = split_glb(path)
    accessors, views = document["accessors"], document["bufferViews"]
    for attributes in (primitive["attributes"] for mesh in document["meshes"] for primitive in mesh["primitives"]):
        normals = accessors[attributes["NORMAL"]]
        count, start = 3 * normals["count"], views[normals["bufferView"]].get("byteOffset", 0)
        values = struct.unpack_from(f"<{count}f", binary, start + normals.get("byteOffset", 0))
        attributes["COLOR_0"] = len(accessors)
        accessors.append({"bufferView": len(views), "componentType": 5126, "type": "VEC3", "count": count // 3})
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": 4 * count})
        binary += struct.pack(f"<{count}f", *((value + 1) / 2 for value in values))
    document["buffers"][0]["byteLength"] = len(binary)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
    path.write_bytes(header + text + struct.pack("<I4s", len(binary), b"BIN") + binary)


def filters_in(path: Path) -> set[str]:
    """Also makes sure that the file is one that only the KHR extension can hold."""
    document, binary = split_glb(path)
    require("KHR_meshopt_compression" in document["extensionsRequired"], "gltfpack wrote the KHR extension")
    extensions = (view.get("extensions", {}).get("KHR_meshopt_compression") for view in document["bufferViews"])
    streams = [stream for stream in extensions if stream and stream["mode"] == "ATTRIBUTES"]
    require({binary[stream.get("byteOffset", 0)] for stream in streams} == {0xA1}, "gltfpack used vertex codec 1")
    return {stream["filter"] for stream in streams if "filter" in stream}


def triangle_centres(model: Path, pose: list[str]) -> list[Vector]:
    output = WORK / "pose.obj"
    output.unlink(missing_ok=True)
    run(PROGRAM, "export", model, "-o", output, *pose)
    lines = [line.split() for line in output.read_text().splitlines()]
    points = [tuple(map(float, line[1:4])) for line in lines if line[:1] == ["v"]]
    faces = [[points[int(corner.split("/")[0]) - 1] for corner in line[1:]] for line in lines if line[:1] == ["f"]]
    # gltfpack drops triangles that have no area.
    proper = (face for face in faces if min(math.dist(a, b) for a, b in itertools.combinations(face, 2)) > 1e-4)
    return [tuple(sum(axis) / 3 for axis in zip(*face)) for face in proper]


def all_near(points: list[Vector], others: list[Vector]) -> bool:
    cells = defaultdict(list)
    for other in others:
        cells[tuple(int(value // DISTANCE) for value in other)].append(other)

    def is_near(point: Vector) -> bool:
        around = itertools.product(*([int(value // DISTANCE) + step for step in (0, -1, 1)] for value in point))
        return any(math.dist(point, other) <= DISTANCE for cell in around for other in cells.get(cell, ()))

    return len(points) > 0 and all(map(is_near, points))


def colours_follow_normals(model: Path) -> bool:
    errors: list[float] = []
    meshes = json.loads(run(PROGRAM, "dump", model))["meshes"]
    for primitive in (primitive for mesh in meshes for primitive in mesh["primitives"]):
        data = {attribute["name"]: attribute["data"] for attribute in primitive["attributes"]}
        rgb = (value for i, value in enumerate(data["COLOR_0"]) if i % 4 < 3)
        errors += (abs(colour - (normal + 1) / 2) for colour, normal in zip(rgb, data["NORMAL"], strict=True))
    return max(errors) <= UNIT


def main() -> None:
    for tool in ("micromamba", "npm", "cmake", "ninja"):
        require(shutil.which(tool) is not None, f"{tool} is installed")
    build()
    require("OK ] the_color_filter_gives_rgba" in run_tests(), "the build has the colour filter")
    sample, packed = WORK / "sample.glb", WORK / "packed.glb"
    run(sys.executable, ROOT / "scripts" / "make_sample.py", sample)
    paint(sample)
    filters: set[str] = set()
    for options in (["-cz"], ["-cz", "-vpf", "-vc", "12", "-vn", "12"]):
        run(WORK / "npm" / "node_modules" / ".bin" / "gltfpack", "-i", sample, "-o", packed, "-af", "0", *options)
        filters |= filters_in(packed)
        require(colours_follow_normals(packed), f"with {options} each vertex has its colour and normal")
        for pose in POSES:
            before, after = triangle_centres(sample, pose), triangle_centres(packed, pose)
            require(all_near(before, after) and all_near(after, before), f"with {options} {pose} the shape is kept")
    require(filters == {"COLOR", "EXPONENTIAL", "OCTAHEDRAL", "QUATERNION"}, f"{filters} is every filter")
    print(f"KHR_meshopt_compression: 2 files in {len(POSES)} poses match the sample, through all four filters")


if __name__ == "__main__":
    main()
