"""What the readers of XNB and CNB have in common: a cursor over bytes, and XNA's matrices for row vectors."""

import struct
from dataclasses import dataclass

IDENTITY = (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)


class Malformed(Exception):
    pass


def require(condition, complaint):
    if not condition:
        raise Malformed(complaint)


class Cursor:
    def __init__(self, data):
        self.data, self.at = data, 0

    def take(self, size):
        require(0 <= size <= len(self.data) - self.at, "the data ends early")
        self.at += size
        return self.data[self.at - size : self.at]

    def values(self, layout):
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def value(self, layout):
        return self.values(layout)[0]

    def finish(self):
        require(self.at == len(self.data), "bytes are left over")


@dataclass
class Texture:
    format: str
    width: int
    height: int
    levels: list


def level_sides(width, height, level):
    return max(width >> level, 1), max(height >> level, 1)


def unpack_indices(data, size):
    require(len(data) % size == 0, "part of an index")
    return struct.unpack(f"<{len(data) // size}{'H' if size == 2 else 'I'}", data)


def multiply(a, b):
    return [sum(a[row + k] * b[4 * k + column] for k in range(4)) for row in (0, 4, 8, 12) for column in range(4)]


def transform(point, m):
    return [point[0] * m[i] + point[1] * m[4 + i] + point[2] * m[8 + i] + m[12 + i] for i in range(3)]


def cofactors(m):
    """The inverse transpose of the upper 3 x 3 times its determinant, and that determinant."""
    rows = [m[0:3], m[4:7], m[8:11]]
    crosses = [[a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]
               for a, b in ((rows[r - 2], rows[r - 1]) for r in range(3))]
    determinant = sum(a * b for a, b in zip(rows[0], crosses[0]))
    return [*crosses[0], 0, *crosses[1], 0, *crosses[2], 0, 0, 0, 0, 1], determinant


def invert(m):
    turned, determinant = cofactors(m)
    inverse = [turned[4 * (i % 4) + i // 4] / determinant for i in range(12)] + [0, 0, 0, 1]
    return inverse[:12] + [-value for value in transform(m[12:15], inverse)] + [1]


def compose(translation, rotation, scale):
    x, y, z, w = rotation
    rows = [(1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0),
            (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0),
            (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0)]
    return [value * factor for row, factor in zip(rows, scale) for value in row] + [*translation, 1]


def absolute_matrices(parents, local_matrices, prefixes=None):
    result = []
    for i, (parent, local) in enumerate(zip(parents, local_matrices)):
        result.append(multiply(local, result[parent] if parent >= 0 else prefixes[i] if prefixes else IDENTITY))
    return result


def vertex_matrix(vertex, palette, world):
    if "weights" not in vertex:
        return world
    pairs = [(weight, palette[joint]) for weight, joint in zip(vertex["weights"], vertex["joints"])]
    return multiply([sum(weight * matrix[i] for weight, matrix in pairs) for i in range(16)], world)


def place_vertex(vertex, matrix):
    """Its position, unit normal and UV in the world, as one list."""
    turned, determinant = cofactors(matrix)
    normal = transform(vertex.get("normal", (0, 0, 0)), turned)
    length = sum(value * value for value in normal) ** 0.5 * (-1 if determinant < 0 else 1) or 1
    return [*transform(vertex["position"], matrix), *(value / length for value in normal), *vertex.get("uv", (0, 0))]
