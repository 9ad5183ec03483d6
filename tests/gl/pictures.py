"""What the tests of render and view share: a small model, and pictures to look into."""
import base64
import json
import struct
import sys
import zlib
from pathlib import Path
from typing import Any, NamedTuple

INGOT = sys.argv.pop(1)
SKIPPED = 77
Color = tuple[int, ...]
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
BACKGROUND = (104, 110, 120)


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


class Picture(NamedTuple):
    width: int
    height: int
    pixels: list[Color]

    def at(self, x: float, y: float) -> Color:
        """By fractions of the width and the height, from the top left."""
        return self.pixels[int(y * self.height) * self.width + int(x * self.width)]

    def share(self, color: Color) -> float:
        return sum(pixel[:3] == color for pixel in self.pixels) / len(self.pixels)


def predict(kind: int, left: int, up: int, corner: int) -> int:
    paeth = min((left, up, corner), key=lambda value: abs(left + up - corner - value))
    return (0, left, up, (left + up) // 2, paeth)[kind]


def read_png(path: Path) -> Picture:
    """Reads the 8-bit RGBA that render writes."""
    data, at, stream = path.read_bytes(), 8, b''
    width, height, depth, color_type = struct.unpack_from('>IIBB', data, 16)
    assert (depth, color_type) == (8, 6)
    while at < len(data):
        size, name = struct.unpack_from('>I4s', data, at)
        stream += data[at + 8:at + 8 + size] if name == b'IDAT' else b''
        at += size + 12
    raw, stride = zlib.decompress(stream), 4 * width + 1
    above = [0] * (stride + 3)
    pixels: list[Color] = []
    for y in range(height):
        row = [0] * 4
        for i, value in enumerate(raw[y * stride + 1:(y + 1) * stride]):
            row.append((value + predict(raw[y * stride], row[i], above[i + 4], above[i])) % 256)
        pixels += [tuple(row[i:i + 4]) for i in range(4, len(row), 4)]
        above = row
    return Picture(width, height, pixels)
