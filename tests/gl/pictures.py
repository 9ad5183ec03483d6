"""What the tests of render and view share: a small model, and pictures to look into."""
import base64
import json
import struct
import sys
import zlib
from itertools import accumulate, product
from pathlib import Path
from typing import Any, NamedTuple

INGOT = sys.argv.pop(1)
SKIPPED = 77
Color = tuple[int, ...]
Point = tuple[float, float, float]
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
BACKGROUND, SKELETON = (104, 110, 120), (255, 0, 255)


def square(color: Color, **members: Any) -> str:
    """An unlit unit square on two joints. Clip 'Slide' moves it 1 along x in a second; variant 'Night' is blue."""
    corners = (-.5, -.5, 0, .5, -.5, 0, -.5, .5, 0, .5, .5, 0)
    data = struct.pack('<12f2f6f16f16B', *corners, 0, 1, 0, 0, 0, 1, 0, 0, *(1, 0, 0, 0) * 4, *[0] * 16)
    accessors: list[tuple[int, int, str, int, dict[str, Any]]]
    accessors = [(0, 4, 'VEC3', 5126, {'min': corners[:3], 'max': corners[9:]}),
                 (48, 2, 'SCALAR', 5126, {'min': [0], 'max': [1]}), (56, 2, 'VEC3', 5126, {}),
                 (80, 4, 'VEC4', 5126, {}), (144, 4, 'VEC4', 5121, {})]
    ends = [row[0] for row in accessors[1:]] + [len(data)]
    mapping = {'KHR_materials_variants': {'mappings': [{'material': 1, 'variants': [0]}]}}
    return json.dumps({
        'asset': {'version': '2.0'},
        'extensionsUsed': ['KHR_materials_unlit', 'KHR_materials_variants'],
        'extensions': {'KHR_materials_variants': {'variants': [{'name': 'Night'}]}},
        'buffers': [{'byteLength': len(data),
                     'uri': 'data:application/octet-stream;base64,' + base64.b64encode(data).decode()}],
        'bufferViews': [{'buffer': 0, 'byteOffset': row[0], 'byteLength': end - row[0]}
                        for row, end in zip(accessors, ends)],
        'accessors': [{'bufferView': i, 'count': count, 'type': shape, 'componentType': kind, **rest}
                      for i, (_, count, shape, kind, rest) in enumerate(accessors)],
        'materials': [{'pbrMetallicRoughness': {'baseColorFactor': [c / 255 for c in each] + [1]},
                       'extensions': {'KHR_materials_unlit': {}}} for each in (color, BLUE)],
        'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'WEIGHTS_0': 3, 'JOINTS_0': 4}, 'mode': 5,
                                    'material': 0, 'extensions': mapping}]}],
        'skins': [{'joints': [1, 2]}],
        'cameras': [{'type': 'orthographic', 'orthographic': {'xmag': 2, 'ymag': 1, 'znear': 0, 'zfar': 9}}],
        'nodes': [{'mesh': 0, 'skin': 0}, {'children': [2]}, {'translation': [0, .4, 0]},
                  {'camera': 0, 'translation': [0, 0, 2]}],
        'animations': [{'name': 'Slide', 'samplers': [{'input': 1, 'output': 2}],
                        'channels': [{'sampler': 0, 'target': {'node': 1, 'path': 'translation'}}]}],
        **members})


def shapes(*parts: tuple[Color, list[Point]], mode: int = 4, **members: Any) -> str:
    """One mesh with an unlit primitive for each list of corners."""
    data = b''.join(struct.pack('<3f', *point) for _, points in parts for point in points)
    starts = accumulate((12 * len(points) for _, points in parts), initial=0)
    return json.dumps({
        'asset': {'version': '2.0'},
        'extensionsUsed': ['KHR_materials_unlit'],
        'buffers': [{'byteLength': len(data),
                     'uri': 'data:application/octet-stream;base64,' + base64.b64encode(data).decode()}],
        'bufferViews': [{'buffer': 0, 'byteLength': len(data), 'byteStride': 12}],
        'accessors': [{'bufferView': 0, 'byteOffset': start, 'count': len(points), 'type': 'VEC3',
                       'componentType': 5126, 'min': [min(axis) for axis in zip(*points)],
                       'max': [max(axis) for axis in zip(*points)]} for start, (_, points) in zip(starts, parts)],
        'materials': [{'pbrMetallicRoughness': {'baseColorFactor': [c / 255 for c in color] + [1]},
                       'extensions': {'KHR_materials_unlit': {}}} for color, _ in parts],
        'meshes': [{'primitives': [{'attributes': {'POSITION': i}, 'material': i, 'mode': mode}
                                   for i in range(len(parts))]}],
        'nodes': [{'mesh': 0}],
        **members})


def octahedron(radius: float, faces_inward: bool = False) -> list[Point]:
    corners: list[Point] = []
    for x, y, z in product((radius, -radius), repeat=3):
        face: list[Point] = [(x, 0, 0), (0, y, 0), (0, 0, z)]
        corners += face[::-1] if (x * y * z > 0) == faces_inward else face
    return corners


class Picture(NamedTuple):
    width: int
    height: int
    pixels: list[Color]

    def at(self, x: float, y: float) -> Color:
        """By fractions of the width and the height, from the top left."""
        return self.pixels[int(y * self.height) * self.width + int(x * self.width)]

    def share(self, color: Color) -> float:
        return sum(pixel[:3] == color for pixel in self.pixels) / len(self.pixels)

    def margins(self, color: Color) -> tuple[int, int, int, int]:
        """How many pixels part all of that colour from the left, right, top and bottom."""
        rows, columns = zip(*(divmod(i, self.width) for i, pixel in enumerate(self.pixels) if pixel[:3] == color))
        return min(columns), self.width - 1 - max(columns), min(rows), self.height - 1 - max(rows)


def predict(kind: int, left: int, up: int, corner: int) -> int:
    paeth = min((left, up, corner), key=lambda value: abs(left + up - corner - value))
    return (0, left, up, (left + up) // 2, paeth)[kind]


def read_png(path: Path) -> Picture:
    """Reads what render writes: 8-bit RGBA, or the 16-bit grey of depths."""
    data, at, stream = path.read_bytes(), 8, b''
    width, height, depth, color_type = struct.unpack_from('>IIBB', data, 16)
    layout = struct.Struct({(8, 6): '4B', (16, 0): '>H'}[depth, color_type])
    while at < len(data):
        size, name = struct.unpack_from('>I4s', data, at)
        stream += data[at + 8:at + 8 + size] if name == b'IDAT' else b''
        at += size + 12
    raw, step = zlib.decompress(stream), layout.size
    stride = step * width + 1
    above = [0] * (stride + step)
    pixels: list[Color] = []
    for y in range(height):
        row = [0] * step
        for i, value in enumerate(raw[y * stride + 1:(y + 1) * stride]):
            row.append((value + predict(raw[y * stride], row[i], above[i + step], above[i])) % 256)
        pixels += layout.iter_unpack(bytes(row[step:]))
        above = row
    return Picture(width, height, pixels)
