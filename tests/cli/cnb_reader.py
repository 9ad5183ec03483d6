"""Reads a CNB Model or Texture2D after CNA's cnb-format.md, and checks every checksum, count, offset and reference."""

import math
import struct
from bisect import bisect_right
from types import SimpleNamespace

from xna_reading import (IDENTITY, Cursor, Texture, absolute_matrices, cofactors, compose, level_sides, multiply,
                         place_vertex, require, unpack_indices, vertex_matrix)

NONE = 0xFFFFFFFF
TEXTURE_SLOTS = ["base", "second", "normal", "metallic_roughness", "emissive", "occlusion", "specular",
                 "specular_color"]
FIELDS = {"position": "3f", "normal": "3f", "tangent": "4f", "uv": "2f", "uv1": "2f", "weights": "4f", "joints": "4B",
          "color": "4B"}
# By stride: the effect, and what follows the position. CNB takes these over from CNJ.
LAYOUTS = {16: (0, "color"), 20: (2, "uv"), 24: (0, "color uv"), 32: (0, "normal uv"), 48: (3, "normal tangent uv"),
           52: (1, "normal uv weights joints"), 56: (1, "normal uv weights joints color"),
           60: (3, "normal tangent uv uv1 color"), 68: (4, "normal tangent uv weights joints"),
           76: (4, "normal tangent uv weights joints uv1"), 80: (4, "normal tangent uv weights joints uv1 color")}


def remainder(value):
    for _ in range(8):
        value = value >> 1 ^ 0x82F63B78 * (value & 1)
    return value


REMAINDERS = [remainder(byte) for byte in range(256)]


def crc32c(data):
    value = NONE
    for byte in data:
        value = REMAINDERS[value & 255 ^ byte] ^ value >> 8
    return value ^ NONE


class Chunk(Cursor):
    def string(self):
        return self.take(self.value("I")).decode()

    def rows(self, layout):
        return [self.values(layout) for _ in range(self.value("I"))]

    def floats(self):
        return self.values(f"{self.value('I')}f")


class Container:
    def __init__(self, data):
        header = Cursor(data)
        magic, major, _, flags, self.type, schema, count = header.values("4s2H4I")
        size, table, table_sum, header_sum = header.values("2Q2I")
        require((magic, major, flags, schema, size) == (b"CNB\x1a", 1, 0, 1, len(data)), "the header is wrong")
        require(header_sum == crc32c(data[:44]) and not any(header.take(16)), "the header is damaged")
        require(table == 64 and count <= 65536, "the table is misplaced")
        end = table + 48 * count
        require(table_sum == crc32c(data[table:end]), "the table is damaged")
        self.chunks = []
        for _ in range(count):
            name, flags, offset, stored, full, checksum, compression, alignment, reserved = header.values("4sI3Q4I")
            require(flags <= 1 and stored == full and compression == reserved == 0, f"{name} has a wrong entry")
            require(alignment in [1 << i for i in range(13)] and offset % alignment == 0, f"{name} is not aligned")
            require(end <= offset <= size - stored and not any(data[end:offset]), f"{name} is misplaced")
            end = offset + stored
            require(checksum == crc32c(data[offset:end]), f"{name} is damaged")
            self.chunks.append(SimpleNamespace(name=name.decode(), flags=flags, alignment=alignment, opened=None,
                                               data=data[offset:end]))
        require(not any(data[end:]), "junk follows the chunks")
        self.content_name, self.references = "", []
        if metadata := self.optional("CMET", mandatory=0):
            require(metadata.value("I") == 0 and metadata.string(), "the metadata is wrong")
            self.content_name = metadata.string()
        if references := self.optional("XREF"):
            for _ in range(references.value("I")):
                kind, name = references.values("2I"), references.string()
                require(kind == (0, 1), "a reference is not to a Texture2D")
                require(name and name[0] != "/" and name[1:2] != ":" and "\\" not in name, "a name is not relative")
                require(".." not in name.split("/"), "a name leaves the root")
                self.references.append(name)

    def all(self, name, alignment=4, mandatory=1):
        found = [chunk for chunk in self.chunks if chunk.name == name]
        for chunk in found:
            require((chunk.alignment, chunk.flags) == (alignment, mandatory), f"{name} is declared wrongly")
            chunk.opened = Chunk(chunk.data)
        return [chunk.opened for chunk in found]

    def optional(self, name, **declared):
        found = self.all(name, **declared)
        require(len(found) <= 1, f"{name} is there twice")
        return found[0] if found else None

    def single(self, name, **declared):
        found = self.optional(name, **declared)
        require(found, f"{name} is absent")
        return found

    def finish(self):
        for chunk in self.chunks:
            require(chunk.opened, f"{chunk.name} is unknown")
            chunk.opened.finish()


def pick(items, index):
    require(0 <= index < len(items), "an index is out of range")
    return items[index]


def pick_range(items, first, count):
    require(first + count <= len(items), "a range is out of range")
    return items[first : first + count]


def check_parents(parents):
    require(all(-1 <= parent < i for i, parent in enumerate(parents)), "a child comes before its parent")


def read_material(chunk, references):
    material = SimpleNamespace(textures={slot: pick(references, index)
                                         for slot, index in zip(TEXTURE_SLOTS, chunk.values("8I")) if index != NONE})
    material.base_color, material.emissive, material.specular_color = (chunk.values(f"{n}f") for n in (4, 3, 3))
    (material.metallic, material.roughness, material.ior, material.specular, material.normal_scale,
     material.occlusion_strength, material.alpha_cutoff, material.alpha_mode, material.flags) = chunk.values("7f2I")
    material.uv_sets = chunk.values("7B")
    require(chunk.value("B") == 0 and max(material.uv_sets) <= 1, "a UV set is wrong")
    require(material.alpha_mode <= 2 and material.flags <= 1, "a material's state is wrong")
    material.transforms = [chunk.values("5f") for _ in range(7)]
    material.samplers = [chunk.values("4I") for _ in range(7)]
    require(all(f <= 8 and u <= 2 and v <= 2 and d <= 1 for f, u, v, d in material.samplers), "a sampler is wrong")
    return material


def read_morphs(chunk, vertex_count):
    count, flags = chunk.values("2I")
    presences = [row[0] for row in chunk.rows("I")]
    require(count in (0, vertex_count) and flags <= 1 and all(bits < 8 for bits in presences), "the morphs are wrong")
    morphs = SimpleNamespace(targets=[{name: [chunk.values("3f") for _ in range(count)]
                                       for bit, name in enumerate(["position", "normal", "tangent"]) if bits >> bit & 1}
                                      for bits in presences], weights=chunk.floats(), track_flags=chunk.value("I"))
    morphs.keys = [(chunk.value("d"), chunk.floats(), chunk.floats(), chunk.floats()) for _ in range(chunk.value("I"))]
    width = len(presences)
    require(len(morphs.weights) == width and morphs.track_flags <= 2, "the weights are wrong")
    lengths = [width, *[width if morphs.track_flags == 2 else 0] * 2]
    require(all([len(values) for values in key[1:]] == lengths for key in morphs.keys), "a key of weights is wrong")
    return morphs


def read_part(row, strings, materials, payloads):
    name, vertices, indices, morphs, stride, vertex_count, index_count, index_size, mode, count, effect = row[:11]
    require(row[11] == NONE and row[13] <= 3 and index_size in (2, 4) and mode <= 6, "a part's row is wrong")
    require(stride in LAYOUTS and LAYOUTS[stride][0] == effect, "the stride does not suit the effect")
    part = SimpleNamespace(name=pick(strings, name), mode=mode, effect=effect, material=pick(materials, row[12]),
                           has_colors=bool(row[13] & 1), is_unlit=bool(row[13] & 2))
    fields, source = ["position", *LAYOUTS[stride][1].split()], pick(payloads["MVTX"], vertices)
    part.vertices = [{field: source.values(FIELDS[field]) for field in fields} for _ in range(vertex_count)]
    part.indices = unpack_indices(pick(payloads["MIDX"], indices).take(index_count * index_size), index_size)
    require(all(index < vertex_count for index in part.indices), "an index leaves its part")
    n = index_count
    require(count == max([n, n // 2, n - 1, n - 1, n // 3, n - 2, n - 2][mode], 0), "the count of primitives is wrong")
    part.morphs = None if morphs == NONE else read_morphs(pick(payloads["MMRP"], morphs), vertex_count)
    return part


def read_skeleton(chunk):
    count, flags = chunk.values("2I")
    require(flags <= 1 and count <= 72, "the skeleton is wrong")
    skeleton = SimpleNamespace(parents=chunk.values(f"{count}i"))
    check_parents(skeleton.parents)
    skeleton.binds, skeleton.inverse_binds = ([chunk.values("16f") for _ in range(count)] for _ in range(2))
    skeleton.prefixes = [chunk.values("16f") if flags else IDENTITY for _ in range(count)]
    return skeleton


def read_clips(chunk, strings, model):
    count, reserved = chunk.values("2I")
    rows, tracks, keys = [chunk.values("4Id") for _ in range(count)], chunk.rows("i2I"), chunk.rows("d10f")
    require(reserved == 0, "a reserved field is set")
    for name, space, first, track_count, duration in rows:
        require(space == (0 if model.skeleton else 1) and 0 <= duration < 9.2e11, "a clip is wrong")
        clip = SimpleNamespace(name=pick(strings, name), duration=duration, tracks={})
        for bone, first_key, key_count in pick_range(tracks, first, track_count):
            pick(model.bones if space else model.skeleton.parents, bone)
            track = clip.tracks[bone] = pick_range(keys, first_key, key_count)
            require(track and all(a[0] <= b[0] <= duration for a, b in zip(track, track[1:]) if b[0] >= 0), "bad keys")
        yield clip


def read_cameras(chunk, bones):
    for _ in range(chunk.value("I")):
        camera = SimpleNamespace(name=chunk.string(), bone=chunk.value("i"), flags=chunk.value("I"),
                                 lens=chunk.values("6f"), world=chunk.values("16f"))
        require(-1 <= camera.bone < len(bones) and camera.flags <= 1, "a camera is wrong")
        yield camera


def read_model(file):
    flags, bone_count, part_count, mesh_count, light_count, clip_count = file.single("MDLH").values("6I")
    chunk = file.single("MSTR")
    strings = [chunk.string() for _ in range(chunk.value("I"))]
    require(flags <= 3 and len(set(strings)) == len(strings), "the flags or the strings are wrong")
    model = SimpleNamespace(flags=flags, name=file.content_name, references=file.references)
    chunk = file.single("MBON") if bone_count else None
    model.bones = [SimpleNamespace(name=pick(strings, chunk.value("I")), parent=chunk.value("i"),
                                   transform=chunk.values("16f")) for _ in range(bone_count)]
    check_parents([bone.parent for bone in model.bones])
    chunk = file.single("MMAT")
    model.materials = [read_material(chunk, file.references) for _ in range(chunk.value("I"))]
    payloads = {"MVTX": file.all("MVTX", 16), "MIDX": file.all("MIDX", 16), "MMRP": file.all("MMRP", 8)}
    require(len(payloads["MVTX"]) == len(payloads["MIDX"]) == part_count, "not a chunk for each part")
    chunk = file.single("MMSH")
    rows = [chunk.values("Ii2I") for _ in range(mesh_count)]
    model.parts = [read_part(chunk.values("14I"), strings, model.materials, payloads) for _ in range(part_count)]
    slots = [pick(model.parts, index) for index, in chunk.rows("I")]
    model.meshes = [SimpleNamespace(name=pick(strings, name), bone=bone, parts=pick_range(slots, first, count))
                    for name, bone, first, count in rows]
    require(all(-1 <= mesh.bone < bone_count for mesh in model.meshes), "a mesh's bone is wrong")
    model.skeleton = (chunk := file.optional("MSKL")) and read_skeleton(chunk)
    joints = (joint for part in model.parts for vertex in part.vertices for joint in vertex.get("joints", ()))
    require(all(model.skeleton and joint < len(model.skeleton.parents) for joint in joints), "no such joint")
    model.clips = list(read_clips(chunk, strings, model)) if (chunk := file.optional("MANM", alignment=8)) else []
    model.lights = chunk.rows("6f") if (chunk := file.optional("MLIT")) else []
    model.cameras = list(read_cameras(chunk, model.bones)) if (chunk := file.optional("MCAM", mandatory=0)) else []
    require((len(model.clips), len(model.lights)) == (clip_count, light_count), "the header's counts are wrong")
    return model


def read_texture(file):
    width, height, depth, faces, count, representations = file.single("TEXH").values("6I")
    require(width and height and 1 <= count <= 16 and depth == faces == representations == 1, "the texture is wrong")
    chunks = file.all("TEXD", 16)
    levels = [chunk.take(4 * math.prod(level_sides(width, height, i))) for i, chunk in enumerate(chunks)]
    require(len(levels) == count, "a level is absent")
    require(file.single("TEXR").values("4IQ") == (1, 0, count, 0, sum(map(len, levels))), "the levels are not RGBA8")
    return Texture("Color", width, height, levels)


def read_cnb(data):
    file = Container(data)
    require(file.type in (1, 5), "neither a Texture2D nor a Model")
    asset = read_model(file) if file.type == 5 else read_texture(file)
    file.finish()
    return asset


def keys_around(keys, time):
    after = bisect_right([key[0] for key in keys], struct.unpack("f", struct.pack("f", time))[0])
    a, b = keys[max(after - 1, 0)], keys[min(after, len(keys) - 1)]
    return a, b, (time - a[0]) / (b[0] - a[0]) if b[0] > a[0] else 0


def mix(a, b, share):
    return [x + (y - x) * share for x, y in zip(a, b)]


def sample_track(keys, time):
    a, b, share = keys_around(keys, time)
    cosine = sum(x * y for x, y in zip(a[4:8], b[4:8]))
    angle = math.acos(min(abs(cosine), 1))
    weights = [math.sin(part * angle) if angle > 1e-4 else part for part in (1 - share, share)]
    rotation = [weights[0] * x + math.copysign(weights[1], cosine) * y for x, y in zip(a[4:8], b[4:8])]
    return compose(mix(a[1:4], b[1:4], share), [x / math.hypot(*rotation) for x in rotation], mix(a[8:], b[8:], share))


def sample_weights(morphs, time):
    a, b, t = keys_around(morphs.keys, time)
    if morphs.track_flags != 2:
        return mix(a[1], b[1], 0 if morphs.track_flags else t)
    span = b[0] - a[0]
    return [value + span * t * (1 - t) * ((1 - t) * leaving - t * arriving)
            for value, leaving, arriving in zip(mix(a[1], b[1], t * t * (3 - 2 * t)), a[3], b[2])]


def morphed_vertices(part, time):
    vertices = [dict(vertex) for vertex in part.vertices]
    if part.morphs:
        weights = sample_weights(part.morphs, time) if time is not None and part.morphs.keys else part.morphs.weights
        for target, weight in zip(part.morphs.targets, weights):
            for name in target.keys() - {"tangent"}:
                for vertex, delta in zip(vertices, target[name]):
                    vertex[name] = [value + weight * step for value, step in zip(vertex[name], delta)]
    return vertices


def cnb_triangles(model, clip_name=None, time=None):
    """In the world, counter-clockwise. With a time, the named clip and the tracks of weights are played."""
    tracks = next((clip.tracks for clip in model.clips if clip.name == clip_name), {})

    def posed(rest):
        return [sample_track(tracks[i], time) if i in tracks else matrix for i, matrix in enumerate(rest)]

    bones, palette, triangles = [bone.transform for bone in model.bones], [], []
    world = absolute_matrices([bone.parent for bone in model.bones], bones if model.skeleton else posed(bones))
    if skeleton := model.skeleton:
        joints = absolute_matrices(skeleton.parents, posed(skeleton.binds), skeleton.prefixes)
        palette = [multiply(*pair) for pair in zip(skeleton.inverse_binds, joints)]
    for mesh in model.meshes:
        for part in (part for part in mesh.parts if part.mode == 4):
            vertices = morphed_vertices(part, time)
            matrices = [vertex_matrix(vertex, palette, world[mesh.bone]) for vertex in vertices]
            placed = [place_vertex(*pair) for pair in zip(vertices, matrices)]
            order = -1 if cofactors(matrices[part.indices[0]])[1] < 0 else 1
            triangles += [[placed[i] for i in part.indices[t : t + 3][::order]] for t in range(0, len(part.indices), 3)]
    return triangles
