"""Times loading to world-space arrays from Python: ingot against trimesh, and two threads against one."""

import argparse
import json
import logging
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import trimesh

import ingot

SMALLEST = 100_000
# trimesh has no decoder for these, and gives zeros or fails.
COMPRESSED = ("KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression")


def with_ingot(path: Path) -> Any:
    return ingot.load(path, thread_count=1).world_mesh().faces


def with_trimesh(path: Path) -> Any:
    mesh = trimesh.load_mesh(path)
    return mesh.vertices, mesh.faces


def geometry_with_ingot(path: Path) -> Any:
    return ingot.load(path, thread_count=1, skip_images=True, tangents="never").world_mesh().faces


def geometry_with_trimesh(path: Path) -> Any:
    """Its quickest way: no materials, no processing, and no joining of anything but the two arrays."""
    scene = trimesh.load_scene(path, process=False, skip_materials=True)
    vertices, faces, count = [np.empty((0, 3))], [np.empty((0, 3), np.int64)], 0
    for node in scene.graph.nodes_geometry:
        matrix, name = scene.graph[node]
        if isinstance(mesh := scene.geometry[name], trimesh.Trimesh):
            vertices.append(trimesh.transform_points(mesh.vertices, matrix))
            faces.append(mesh.faces + count)
            count += len(mesh.vertices)
    return np.concatenate(vertices), np.concatenate(faces)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def find_models(folders: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """Those above SMALLEST bytes with their buffers; and of them, those in which trimesh finds as many triangles."""
    large, shared = [], []
    for path in sorted(path for folder in folders for path in folder.rglob("*") if path.suffix in (".glb", ".gltf")):
        try:
            model = ingot.load(path)
        except ingot.Error:
            continue
        buffers = json.loads(path.read_bytes()).get("buffers", []) if path.suffix == ".gltf" else []
        files = {path, *(path.parent / uri for buffer in buffers if (uri := buffer.get("uri", ""))[:5] != "data:")}
        if sum(file.stat().st_size for file in files if file.is_file()) <= SMALLEST:
            continue
        large.append(path)
        triangles, is_plain = len(model.world_mesh().faces), set(model.extensions_used).isdisjoint(COMPRESSED)
        try:
            if is_plain and len(geometry_with_trimesh(path)[1]) == triangles > 0:
                shared.append(path)
        except Exception as fault:
            print(f"trimesh cannot read {path.name}: {fault!r}")
    return large, shared


def compare(paths: Sequence[Path], rounds: int) -> None:
    """Each contender goes through all the files in turn, as a user's loop would, and the rounds alternate them."""
    contenders = (with_ingot, with_trimesh, geometry_with_ingot, geometry_with_trimesh)
    print(f"{'Best of ' + str(rounds) + ', in ms':42}{'Defaults':>20}{'Geometry only':>20}")
    print(f"{'':42}" + f"{'ingot':>10}{'trimesh':>10}" * 2)
    times = [[[seconds(contender, path) for path in paths] for contender in contenders] for _ in range(rounds)]
    rows = np.min(times, axis=0).T
    for path, row in zip(paths, rows):
        print(f"{path.name[:42]:42}" + "".join(f"{1000 * value:10.2f}" for value in row))
    for title, column in (("defaults", 0), ("geometry only", 2)):
        ratio = statistics.geometric_mean(row[column + 1] / row[column] for row in rows)
        print(f"{title}: {ratio:.1f} times as fast as trimesh, as the geometric mean of {len(rows)} files")


def scale(paths: Sequence[Path], rounds: int) -> None:
    def load_all(threads: int) -> None:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(lambda path: len(with_ingot(path)), 5 * list(paths)))

    times = [[seconds(load_all, threads) for threads in (1, 2)] for _ in range(rounds)]
    one, two = (5 * len(paths) / min(column) for column in zip(*times))
    print(f"{len(paths)} files: {one:.0f} a second on one thread, and {two:.0f} on two: {two / one:.2f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    logging.getLogger("trimesh").setLevel(logging.ERROR)
    large, shared = find_models(arguments.folders)
    scale(large, arguments.rounds)
    compare(shared, arguments.rounds)


if __name__ == "__main__":
    main()
