"""Reads an XNB Model or Texture2D as XNA's stock type readers do, and checks every count, offset and reference."""

import struct
from types import SimpleNamespace

from xna_reading import (IDENTITY, Cursor, Texture, absolute_matrices, invert, level_sides, multiply, place_vertex,
                         require, unpack_indices, vertex_matrix)

PREFIX = "Microsoft.Xna.Framework.Content."
ASSEMBLY = ", Microsoft.Xna.Framework.Graphics, Version=4.0.0.0, Culture=neutral, PublicKeyToken=842cf8be1de50553"
# By VertexElementUsage: the name here, the VertexElementFormat that the stock effects expect, and its layout.
USAGES = {0: ("position", 2, "<3f"), 1: ("color", 4, "<4B"), 2: ("uv", 1, "<2f"), 3: ("normal", 2, "<3f"),
          6: ("joints", 5, "<4B"), 7: ("weights", 3, "<4f")}
SURFACES = {0: ("Color", 1, 4), 4: ("Dxt1", 4, 8), 6: ("Dxt5", 4, 16)}


class Reader(Cursor):
    def __init__(self, data):
        super().__init__(data)
        require(self.values("4sBBI") == (b"XNBw", 5, 0, len(data)), "the header is wrong")
        self.readers = [self.reader_name() for _ in range(self.varint())]
        require(len(set(self.readers)) == len(self.readers), "a reader is listed twice")

    def varint(self):
        byte = self.value("B")
        return byte if byte < 128 else byte - 128 + (self.varint() << 7)

    def string(self):
        return self.take(self.varint()).decode()

    def reader_name(self):
        full = self.string()
        name = full.removeprefix(PREFIX).split("Reader")[0]
        require(full == f"{PREFIX}{name}Reader{'' if name == 'String' else ASSEMBLY}", f"unknown reader {full}")
        require(self.value("i") == 0, "a reader's version is not 0")
        return name

    def object(self, *allowed):
        number = self.varint()
        require(number <= len(self.readers), "no such reader")
        name = self.readers[number - 1] if number else None
        require(name in allowed, f"found {name} in place of {allowed}")
        return name and {"String": self.string, "Model": self.model, "Texture2D": self.texture,
                         "VertexBuffer": self.vertex_buffer, "IndexBuffer": self.index_buffer,
                         "BasicEffect": lambda: self.effect(False), "SkinnedEffect": lambda: self.effect(True)}[name]()

    def bone_reference(self, count):
        number = self.value("B" if count < 255 else "I")
        require(number <= count, "no such bone")
        return number - 1

    def model(self):
        count = self.value("I")
        bones = [SimpleNamespace(name=self.object("String"), transform=self.values("16f")) for _ in range(count)]
        children = [[] for _ in bones]
        for i, bone in enumerate(bones):
            bone.parent = self.bone_reference(count)
            bone.children = [self.bone_reference(count) for _ in range(self.value("I"))]
            require(bone.parent < i, "a bone comes before its parent")
            if bone.parent >= 0:
                children[bone.parent].append(i)
        require([bone.children for bone in bones] == children, "parents and children disagree")
        meshes = [self.mesh(count) for _ in range(self.value("I"))]
        root = self.bone_reference(count)
        require(root >= 0 and bones[root].parent < 0, "the root is wrong")
        return SimpleNamespace(bones=bones, meshes=meshes, root=root, tag=self.object(None))

    def mesh(self, bone_count):
        mesh = SimpleNamespace(name=self.object("String"), bone=self.bone_reference(bone_count),
                               sphere=self.values("4f"), tag=self.object(None))
        require(mesh.bone >= 0, "a mesh has no bone")
        mesh.parts = [SimpleNamespace(window=self.values("4i"), tag=self.object(None),
                                      shared=[self.varint() for _ in range(3)]) for _ in range(self.value("I"))]
        return mesh

    def vertex_buffer(self):
        require("VertexDeclaration" in self.readers, "the reader of declarations is not listed")
        stride, element_count = self.values("2i")
        fields, end = [], 0
        for offset, element_format, usage, index in sorted(self.values("4i") for _ in range(element_count)):
            name, expected, layout = USAGES[usage]
            require((offset, element_format, index) == (end, expected, 0), f"the element {name} is wrong")
            fields.append((name, layout, offset))
            end += struct.calcsize(layout)
        require(end == stride, "the elements do not fill the stride")
        data = self.take(stride * self.value("I"))
        return [{name: struct.unpack_from(layout, data, start + offset) for name, layout, offset in fields}
                for start in range(0, len(data), stride)]

    def index_buffer(self):
        size = 2 if self.value("?") else 4
        return unpack_indices(self.take(self.value("i")), size)

    def effect(self, is_skinned):
        effect = SimpleNamespace(is_skinned=is_skinned, texture=self.string())
        effect.weight_count = self.value("i") if is_skinned else 0
        effect.diffuse, effect.emissive, effect.specular = (self.values("3f") for _ in range(3))
        effect.power, effect.alpha = self.values("2f")
        effect.has_colors = not is_skinned and self.value("?")
        require(not is_skinned or effect.weight_count in (1, 2, 4) and effect.texture, "a SkinnedEffect cannot draw")
        return effect

    def texture(self):
        surface, width, height, count = self.values("4i")
        name, side, block_size = SURFACES[surface]
        require(width % side == height % side == 0, "the first level has part of a block")
        require(count in (1, max(width, height).bit_length()), "the mip chain is not whole")
        levels = [self.take(self.value("i")) for _ in range(count)]
        for i, level in enumerate(levels):
            across, down = ((length + side - 1) // side for length in level_sides(width, height, i))
            require(len(level) == across * down * block_size, "a level's size is wrong")
        return Texture(name, width, height, levels)


def resolve_part(model, mesh, part, shared):
    require(all(1 <= number <= len(shared) for number in part.shared), "no such shared object")
    vertices, indices, part.effect = (shared[number - 1] for number in part.shared)
    require((type(vertices), type(indices), type(part.effect)) == (list, tuple, SimpleNamespace), "wrong shared object")
    first_vertex, vertex_count, first_index, triangle_count = part.window
    part.vertices = vertices[first_vertex : first_vertex + vertex_count]
    part.indices = indices[first_index : first_index + 3 * triangle_count]
    require(min(part.window) >= 0 and len(part.vertices) == vertex_count, "the vertices leave their buffer")
    require(0 < len(part.indices) == 3 * triangle_count, "the indices leave their buffer")
    require(max(part.indices) < vertex_count, "an index leaves its part")
    needed = {"position", "normal", "uv", *["color"] * part.effect.has_colors,
              *["joints", "weights"] * part.effect.is_skinned}
    require(needed <= part.vertices[0].keys(), "the effect needs more than the vertices have")
    for vertex in (part.vertices[i] for i in set(part.indices)):
        require(max(vertex.get("joints", [0])) < min(72, len(model.bones)), "no such joint")
        distance = sum((a - b) ** 2 for a, b in zip(vertex["position"], mesh.sphere)) ** 0.5
        require(distance <= mesh.sphere[3] * 1.0001, "a vertex is outside the bounding sphere")


def read_xnb(data):
    reader = Reader(data)
    shared_count = reader.varint()
    asset = reader.object("Model", "Texture2D")
    shared = [reader.object("VertexBuffer", "IndexBuffer", "BasicEffect", "SkinnedEffect") for _ in range(shared_count)]
    reader.finish()
    for mesh in getattr(asset, "meshes", []):
        for part in mesh.parts:
            resolve_part(asset, mesh, part, shared)
    return asset


def xnb_triangles(model, moved=None):
    """In the world, counter-clockwise. `moved` replaces the transforms of bones, by their names, as a game would."""
    parents = [bone.parent for bone in model.bones]
    world = absolute_matrices(parents, [(moved or {}).get(bone.name, bone.transform) for bone in model.bones])
    palette = [IDENTITY] * 72
    if moved:
        rest = absolute_matrices(parents, [bone.transform for bone in model.bones])
        palette = [multiply(invert(before), after) for before, after in zip(rest[:72], world)]
    triangles = []
    for mesh in model.meshes:
        for part in mesh.parts:
            placed = [place_vertex(v, vertex_matrix(v, palette, world[mesh.bone])) for v in part.vertices]
            triangles += [[placed[i] for i in part.indices[t : t + 3][::-1]] for t in range(0, len(part.indices), 3)]
    return triangles


def decode_dxt(texture):
    """The first level as RGBA."""
    rgba = bytearray(4 * texture.width * texture.height)
    blocks = Cursor(texture.levels[0])
    for top in range(0, texture.height, 4):
        for left in range(0, texture.width, 4):
            alphas, alpha_codes = [255], 0
            if texture.format == "Dxt5":
                a, b = blocks.values("2B")
                steps = 7 if a > b else 5
                alphas = [a, b, *(((steps - i) * a + i * b) // steps for i in range(1, steps)), 0, 255]
                alpha_codes = int.from_bytes(blocks.take(6), "little")
            first, second, codes = blocks.values("HHI")
            require(first > second or codes == 0, "a block has three colours and a hole")
            ends = [[(end >> 11) * 255 / 31, (end >> 5 & 63) * 255 / 63, (end & 31) * 255 / 31]
                    for end in (first, second)]
            colors = [[round(a + (b - a) * third / 3) for a, b in zip(*ends)] for third in (0, 3, 1, 2)]
            for i in range(16):
                at = 4 * ((top + i // 4) * texture.width + left + i % 4)
                rgba[at : at + 4] = [*colors[codes >> 2 * i & 3], alphas[alpha_codes >> 3 * i & 7]]
    return rgba
