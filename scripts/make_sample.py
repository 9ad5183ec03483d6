#!/usr/bin/env python3
"""Writes the sample model: a skinned, textured robot with two clips, a morph target and two material variants."""

import argparse
import json
import math
import struct
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Vector = Sequence[float]
Surface = Callable[[float, float], Vector]  # From texture coordinates to a point.
Weights = Callable[[Vector], dict[str, float]]  # From a point to the joints that move it.

# Each joint's parent and its place at rest. Metres; the robot looks along +Z.
JOINTS: dict[str, tuple[str, Vector]] = {
    "Hips": ("", (0, 0.36, 0)),
    "Head": ("Hips", (0, 0.80, 0)),
    "Antenna": ("Head", (0, 1.22, 0)),
    "Shoulder.L": ("Hips", (0.22, 0.68, 0)),
    "Elbow.L": ("Shoulder.L", (0.37, 0.53, 0.04)),
    "Shoulder.R": ("Hips", (-0.22, 0.68, 0)),
    "Elbow.R": ("Shoulder.R", (-0.44, 0.66, 0.04)),
    "Foot.L": ("Hips", (0.13, 0.08, 0)),
    "Foot.R": ("Hips", (-0.13, 0.08, 0)),
}
HANDS: dict[str, Vector] = {"L": (0.36, 0.50, 0.25), "R": (-0.50, 0.88, 0.08)}
PAINTS = {"Teal": (0.03, 0.46, 0.50), "Ember": (0.85, 0.17, 0.03)}


def add(a: Vector, b: Vector, scale: float = 1) -> Vector:
    return [x + y * scale for x, y in zip(a, b)]


def cross(a: Vector, b: Vector) -> Vector:
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def unit(a: Vector) -> Vector:
    return [x / math.hypot(*a) for x in a]


def ramp(value: float, low: float, high: float) -> float:
    t = min(1.0, max(0.0, (value - low) / (high - low)))
    return t * t * (3 - 2 * t)


def pebble(center: Vector, radii: Vector, sharpness: float = 2, taper: float = 0) -> Surface:
    """An ellipsoid that turns into a rounded box as `sharpness` grows."""

    def point(u: float, v: float) -> Vector:
        ring = math.sin(math.pi * v)
        ray = (-ring * math.sin(math.tau * u), math.cos(math.pi * v), -ring * math.cos(math.tau * u))
        x, y, z = (c / sum(abs(d) ** sharpness for d in ray) ** (1 / sharpness) for c in ray)
        return add(center, (x * radii[0] * (1 - taper * y), y * radii[1], z * radii[2] * (1 - taper * y)))

    return point


def hose(start: Vector, bend: Vector, end: Vector, radius: float, ribs: int) -> Surface:
    """A ribbed tube along a quadratic curve."""

    def point(u: float, v: float) -> Vector:
        first, second = add(start, add(bend, start, -1), v), add(bend, add(end, bend, -1), v)
        along = add(second, first, -1)
        side = unit(cross(along, (0.5, 0, 1) if end[0] < 0 else (1, 0, 0.1)))
        around = add([c * math.cos(math.tau * u) for c in side], unit(cross(side, along)), math.sin(math.tau * u))
        return add(add(first, along, v), around, radius * (1 + 0.12 * math.cos(math.tau * ribs * v)))

    return point


def plinth(u: float, v: float) -> Vector:
    """A disc with a rounded edge, whose top is at height 0."""
    angle = math.pi * v
    radius = 0.64 * min(1.0, 6 * v, 6 * (1 - v)) + 0.04 * math.sin(angle)
    height = 0.04 * math.cos(math.pi * ramp(v, 1 / 6, 5 / 6)) - 0.04
    return (-radius * math.sin(math.tau * u), height, -radius * math.cos(math.tau * u))


@dataclass
class Part:
    """Everything that has one material."""

    points: list[Vector] = field(default_factory=list)
    normals: list[Vector] = field(default_factory=list)
    uvs: list[Vector] = field(default_factory=list)
    weights: list[dict[str, float]] = field(default_factory=list)
    indices: list[int] = field(default_factory=list)

    def add(self, surface: Surface, moved_by: str | Weights, columns: int = 24, rows: int = 16) -> None:
        first, step = len(self.points), 1e-3
        for v, u in ((row / rows, column / columns) for row in range(rows + 1) for column in range(columns + 1)):
            inside = min(1 - 2 * step, max(2 * step, v))  # A pole has no slope of its own.
            down = add(surface(u, inside + step), surface(u, inside - step), -1)
            across = add(surface(u + step, inside), surface(u - step, inside), -1)
            self.points.append(surface(u, v))
            self.normals.append(unit(cross(down, across)))
            self.uvs.append((u, v))
            self.weights.append({moved_by: 1} if isinstance(moved_by, str) else moved_by(self.points[-1]))
        for i in (first + row * (columns + 1) + column for row in range(rows) for column in range(columns)):
            for triangle in ((i, i + columns + 1, i + 1), (i + 1, i + columns + 1, i + columns + 2)):
                a, b, c = (self.points[corner] for corner in triangle)
                if math.hypot(*cross(add(b, a, -1), add(c, a, -1))) > 1e-10:
                    self.indices += triangle


def blend(first: str, second: str, start: Vector, end: Vector) -> Weights:
    def weights(point: Vector) -> dict[str, float]:
        share = ramp(math.dist(point, start) / (math.dist(point, start) + math.dist(point, end)), 0.2, 0.7)
        return {first: 1 - share, second: share}

    return weights


def robot_parts() -> dict[str, Part]:
    parts = {name: Part() for name in ("Teal", "Shell", "Rubber", "Visor", "Glow")}
    paint, shell, rubber, visor, glow = parts.values()
    paint.add(pebble((0, 0.54, 0), (0.235, 0.22, 0.18), 3.2, -0.08), "Hips", 48, 32)
    shell.add(pebble((0, 1.01, 0), (0.31, 0.225, 0.24), 3.6), "Head", 48, 32)
    visor.add(pebble((0, 1.01, 0.135), (0.255, 0.155, 0.12), 4.5), "Head", 48, 32)
    rubber.add(pebble((0, 0.77, 0), (0.09, 0.05, 0.09)), "Hips")
    rubber.add(hose((0, 1.22, 0), (0, 1.29, 0), (0.02, 1.36, 0), 0.011, 0), "Antenna", 10, 4)
    paint.add(pebble((0.02, 1.38, 0), (0.04, 0.04, 0.04)), "Antenna")
    for side, sign in (("L", 1), ("R", -1)):
        (_, shoulder), (_, elbow), hand = JOINTS[f"Shoulder.{side}"], JOINTS[f"Elbow.{side}"], HANDS[side]
        arm = blend(f"Shoulder.{side}", f"Elbow.{side}", shoulder, hand)
        rubber.add(hose(shoulder, elbow, hand, 0.034, 9), arm, 12, 54)
        shell.add(pebble(shoulder, (0.07, 0.07, 0.07)), "Hips")
        shell.add(pebble(hand, (0.07, 0.075, 0.04) if side == "R" else (0.07, 0.04, 0.075), 2.4), f"Elbow.{side}")
        shell.add(pebble(add(hand, (-sign * 0.07, -0.005, 0.01)), (0.035, 0.026, 0.026)), f"Elbow.{side}", 12, 8)
        hip, foot = (sign * 0.11, 0.37, 0), JOINTS[f"Foot.{side}"][1]
        leg = blend("Hips", f"Foot.{side}", hip, foot)
        rubber.add(hose(hip, (sign * 0.14, 0.22, 0.03), foot, 0.042, 6), leg, 12, 36)
        shell.add(pebble((sign * 0.14, 0.06, 0.04), (0.09, 0.06, 0.13), 3, 0.15), f"Foot.{side}")
        paint.add(pebble((sign * 0.31, 1.01, 0), (0.04, 0.085, 0.085), 2.3), "Head")
        glow.add(pebble((sign * 0.105, 1.02, 0.25), (0.036, 0.058, 0.012), 2.5), "Head")
    return parts


def png(size: int, pixel: Callable[[float, float], Vector]) -> bytes:
    def row(y: int) -> bytes:
        return bytes([0, *(round(255 * c) for x in range(size) for c in pixel((x + 0.5) / size, (y + 0.5) / size))])

    header = b"IHDR" + struct.pack(">IIBBBBB", size, size, 8, 2, 0, 0, 0)
    chunks = (header, b"IDAT" + zlib.compress(b"".join(map(row, range(size))), 9), b"IEND")
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def panel_pixel(u: float, v: float) -> Vector:
    """White, for the paint to tint, with a belt and a speaker grille."""
    belt = 1 - ramp(abs(v - 0.69), 0.018, 0.024)
    slots = ramp(math.cos(math.tau * (v - 0.47) * 22), -0.2, 0.3) * (1 - ramp(abs(v - 0.47), 0.064, 0.07))
    return [1 - 0.7 * max(belt, slots * (1 - ramp(abs(u - 0.5), 0.06, 0.066)))] * 3


def tile_height(u: float, v: float) -> float:
    return ramp(min(abs(u * 2 - round(u * 2)), abs(v * 2 - round(v * 2))), 0.01, 0.06)


def tile_pixel(u: float, v: float) -> Vector:
    color = (0.80, 0.77, 0.72) if (u < 0.5) == (v < 0.5) else (0.56, 0.58, 0.62)
    return [c * (0.55 + 0.45 * tile_height(u, v)) for c in color]


def tile_normal(u: float, v: float) -> Vector:
    step = 1 / 256
    slope = tile_height(u - step, v) - tile_height(u + step, v), tile_height(u, v + step) - tile_height(u, v - step)
    return [0.5 + 0.5 * c for c in unit((*slope, 0.8))]


class Glb:
    def __init__(self) -> None:
        self.data = bytearray()
        self.json: Json = {"asset": {"version": "2.0", "generator": "ingot's make_sample.py"}}

    def add(self, kind: str, /, **fields: Any) -> int:
        self.json.setdefault(kind, []).append(fields)
        return len(self.json[kind]) - 1

    def view(self, data: bytes) -> int:
        self.data += bytes(-len(self.data) % 4) + data
        return self.add("bufferViews", buffer=0, byteOffset=len(self.data) - len(data), byteLength=len(data))

    def accessor(self, elements: Iterable[Vector], code: str = "f") -> int:
        layout = struct.Struct(f"<{len((rows := list(elements))[0])}{code}")
        data = b"".join(layout.pack(*row) for row in rows)
        lanes = list(zip(*layout.iter_unpack(data)))
        shape = {1: "SCALAR", 16: "MAT4"}.get(len(lanes), f"VEC{len(lanes)}")
        fields = {"componentType": {"f": 5126, "H": 5123}[code], "type": shape, "count": len(rows)}
        bounds = {"min": list(map(min, lanes)), "max": list(map(max, lanes))}
        return self.add("accessors", bufferView=self.view(data), **fields, **bounds)

    def texture(self, name: str, size: int, pixel: Callable[[float, float], Vector]) -> Json:
        image = self.add("images", name=name, mimeType="image/png", bufferView=self.view(png(size, pixel)))
        return {"index": self.add("textures", source=image)}

    def primitive(self, part: Part, material: int) -> Json:
        arrays = {"POSITION": part.points, "NORMAL": part.normals, "TEXCOORD_0": part.uvs}
        attributes = {name: self.accessor(values) for name, values in arrays.items()}
        indices = self.accessor(([index] for index in part.indices), "H")
        return {"attributes": attributes, "indices": indices, "material": material}

    def to_bytes(self) -> bytes:
        data = bytes(self.data) + bytes(-len(self.data) % 4)
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def add_materials(glb: Glb) -> dict[str, int]:
    materials = {}

    def material(name: str, color: Vector, roughness: float, pbr: Json, **fields: Any) -> None:
        pbr = {"baseColorFactor": [*color, 1], "metallicFactor": 0, "roughnessFactor": roughness} | pbr
        materials[name] = glb.add("materials", name=name, pbrMetallicRoughness=pbr, **fields)

    panel = glb.texture("Panel", 256, panel_pixel)
    for name, color in PAINTS.items():
        material(name, color, 0.35, {"baseColorTexture": panel})
    material("Shell", (0.86, 0.84, 0.80), 0.3, {})
    material("Rubber", (0.05, 0.055, 0.065), 0.6, {})
    material("Visor", (0.008, 0.01, 0.016), 0.12, {})
    material("Glow", (0.1, 0.5, 0.6), 0.5, {}, emissiveFactor=[0.25, 0.9, 1])
    material("Gold", (1, 0.72, 0.25), 0.3, {"metallicFactor": 1})
    tiles, grooves = glb.texture("Tiles", 128, tile_pixel), glb.texture("Grooves", 128, tile_normal)
    material("Tiles", (1, 1, 1), 0.55, {"baseColorTexture": tiles}, normalTexture=grooves)
    return materials


def add_robot_mesh(glb: Glb, materials: dict[str, int]) -> int:
    primitives = {}
    for name, part in robot_parts().items():
        primitive = primitives[name] = glb.primitive(part, materials[name])
        used = [[(list(JOINTS).index(joint), w) for joint, w in row.items() if w > 1e-9] for row in part.weights]
        slots = [(row + [(0, 0.0)] * 3)[:4] for row in used]
        primitive["attributes"]["JOINTS_0"] = glb.accessor(([joint for joint, _ in row] for row in slots), "H")
        primitive["attributes"]["WEIGHTS_0"] = glb.accessor([weight for _, weight in row] for row in slots)
        closing = 0.88 if name == "Glow" else 0
        primitive["targets"] = [{"POSITION": glb.accessor((0, (1.02 - y) * closing, 0) for _, y, _ in part.points)}]
    mappings = [{"material": materials[name], "variants": [i]} for i, name in enumerate(PAINTS)]
    primitives["Teal"]["extensions"] = {"KHR_materials_variants": {"mappings": mappings}}
    glb.json["extensionsUsed"] = ["KHR_materials_variants"]
    glb.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": name} for name in PAINTS]}}
    return glb.add("meshes", name="Robot", primitives=list(primitives.values()), extras={"targetNames": ["Blink"]})


def add_skeleton(glb: Glb) -> int:
    """The joints become the first nodes, in the order of JOINTS."""
    for name, (parent, place) in JOINTS.items():
        node = glb.add("nodes", name=name, translation=add(place, JOINTS[parent][1], -1) if parent else place)
        if parent:
            adopt(glb, parent, node)
    binds = glb.accessor((1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1) for _, (x, y, z) in JOINTS.values())
    return glb.add("skins", name="Skeleton", joints=list(range(len(JOINTS))), inverseBindMatrices=binds)


def adopt(glb: Glb, joint: str, child: int) -> None:
    glb.json["nodes"][list(JOINTS).index(joint)].setdefault("children", []).append(child)


def add_props(glb: Glb, materials: dict[str, int]) -> int:
    """A bar of gold in the left hand, and the floor, whose node is returned."""
    bar, floor = Part(), Part()
    bar.add(pebble((0, 0, 0), (0.125, 0.04, 0.06), 12, 0.14), "", 48, 32)
    mesh = glb.add("meshes", name="Ingot", primitives=[glb.primitive(bar, materials["Gold"])])
    place = add(add(HANDS["L"], JOINTS["Elbow.L"][1], -1), (0, 0.078, 0.01))
    adopt(glb, "Elbow.L", glb.add("nodes", name="Ingot", mesh=mesh, translation=place))
    floor.add(plinth, "", 64, 18)
    floor.uvs = [(2 * x, 2 * z + y) for x, y, z in floor.points]
    mesh = glb.add("meshes", name="Plinth", primitives=[glb.primitive(floor, materials["Tiles"])])
    return glb.add("nodes", name="Plinth", mesh=mesh, extras={"collider": "box"})


def add_clip(glb: Glb, name: str, seconds: float, swings: Mapping[str, tuple[Vector, float, int]], robot: int) -> None:
    """Each joint swings about an axis, by an angle, some number of times. The robot blinks once."""
    phases = [key / 48 for key in range(49)]
    times = glb.accessor([phase * seconds] for phase in phases)
    tracks = [(robot, "weights", glb.accessor([1 - ramp(abs(phase - 0.75), 0, 0.07)] for phase in phases))]
    for joint, (axis, angle, cycles) in swings.items():
        halves = [angle / 2 * math.sin(math.tau * cycles * phase) for phase in phases]
        turns = glb.accessor([*(c * math.sin(half) for c in axis), math.cos(half)] for half in halves)
        tracks.append((list(JOINTS).index(joint), "rotation", turns))
    channels = [{"sampler": i, "target": {"node": node, "path": path}} for i, (node, path, _) in enumerate(tracks)]
    glb.add("animations", name=name, channels=channels, samplers=[{"input": times, "output": t[2]} for t in tracks])


def sample() -> bytes:
    glb = Glb()
    materials = add_materials(glb)
    robot = glb.add("nodes", skin=add_skeleton(glb), mesh=add_robot_mesh(glb, materials), name="Robot")
    glb.json["scene"] = glb.add("scenes", name="Sample", nodes=[0, robot, add_props(glb, materials)])
    x, y, z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
    wave = {"Shoulder.R": (z, 0.15, 2), "Elbow.R": (z, 0.55, 2), "Head": (z, 0.12, 1), "Antenna": (z, -0.3, 2)}
    add_clip(glb, "Wave", 2, wave, robot)
    dance = {"Hips": (y, 0.5, 1), "Head": (x, 0.16, 2), "Antenna": (x, -0.5, 2), "Shoulder.L": (x, 0.4, 2)}
    dance |= {"Shoulder.R": (x, 0.7, 1), "Foot.L": (y, 0.5, 2), "Foot.R": (y, -0.5, 2)}
    add_clip(glb, "Dance", 1.6, dance, robot)
    return glb.to_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", metavar="OUT.glb", type=Path)
    parser.parse_args().output.write_bytes(sample())


if __name__ == "__main__":
    main()
