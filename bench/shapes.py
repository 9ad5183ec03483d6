"""Files of awkward shapes, on which careless code takes quadratic time."""

from collections.abc import Callable
from pathlib import Path

from make_workloads import INDICES, VERTICES, Document, bounds, surface


def triangle(doc: Document) -> int:
    positions = [0, 0, 0, 1, 0, 0, 0, 1, 0]
    return doc.accessor("f", "VEC3", positions, VERTICES, **bounds(positions, 3))


def chain(doc: Document, count: int) -> None:
    doc.json["nodes"] = [{"children": [i + 1], "translation": [0, 1, 0]} for i in range(count - 1)]
    doc.add("nodes", mesh=doc.add("meshes", primitives=[{"attributes": {"POSITION": triangle(doc)}}]))
    doc.roots.append(0)


def siblings(doc: Document, count: int) -> None:
    mesh = doc.add("meshes", primitives=[{"attributes": {"POSITION": triangle(doc)}}])
    doc.json["nodes"] = [{"mesh": mesh, "translation": [i % 1000, 0, 0]} for i in range(count)]
    doc.place("Parent", children=list(range(count)))


def shared_accessor(doc: Document, count: int) -> None:
    """Each primitive draws two triangles of one large surface, half of them without normals."""
    shape = surface(doc.rng, 100, count // 10)
    position = {"POSITION": doc.accessor("f", "VEC3", shape.positions, VERTICES, **bounds(shape.positions, 3))}
    normal = {"NORMAL": doc.accessor("f", "VEC3", shape.normals, VERTICES)}
    primitives = []
    for i in range(count):
        indices = doc.accessor("I", "SCALAR", shape.indices[48 * i : 48 * i + 6], INDICES)
        primitives.append({"attributes": position | normal if i % 2 else position, "indices": indices})
    doc.place("Shared", mesh=doc.add("meshes", primitives=primitives))


def morph_targets(doc: Document, count: int) -> None:
    attributes = {"POSITION": triangle(doc), "NORMAL": doc.accessor("f", "VEC3", [0, 0, 1] * 3, VERTICES)}
    primitive = {"attributes": attributes, "targets": [{"POSITION": triangle(doc)} for _ in range(count)]}
    names = {"targetNames": [f"Shape_{i}" for i in range(count)]}
    doc.place("Morphed", mesh=doc.add("meshes", primitives=[primitive], extras=names))


def channels(doc: Document, count: int) -> None:
    times = doc.accessor("f", "SCALAR", [0, 1], min=[0], max=[1])
    samplers = [{"input": times, "output": doc.accessor("f", "VEC3", [0, 0, 0, i, 1, 0])} for i in range(count)]
    for i in range(count):
        doc.place(f"Node_{i}")
    targets = [{"sampler": i, "target": {"node": i, "path": "translation"}} for i in range(count)]
    doc.add("animations", channels=targets, samplers=samplers)


def warnings(doc: Document, count: int) -> None:
    """Each node uses another unknown extension, which gets a report entry of its own."""
    triangle(doc)
    doc.json["extensionsUsed"] = [f"VENDOR_unknown_{i}" for i in range(count)]
    for name in doc.json["extensionsUsed"]:
        doc.place("Node", extensions={name: {}})


SHAPES: dict[str, tuple[Callable[[Document, int], None], int]] = {
    "chain": (chain, 1_000_000),
    "siblings": (siblings, 1_000_000),
    "shared-accessor": (shared_accessor, 10_000),
    "morph-targets": (morph_targets, 10_000),
    "channels": (channels, 100_000),
    "warnings": (warnings, 100_000),
}


def shape_files(folder: Path, name: str) -> list[Path]:
    """The shape at a tenth of its size and at its full size, written if they are absent."""
    fill, full_count = SHAPES[name]
    paths = {count: folder / f"{name}-{count}.glb" for count in (full_count // 10, full_count)}
    folder.mkdir(parents=True, exist_ok=True)
    for count, path in paths.items():
        if not path.exists():
            doc = Document(name)
            fill(doc, count)
            doc.write_glb(path)
    return list(paths.values())
