"""Exporting XNB and CNB. The readers beside this file share nothing with the writers."""

import base64
import json
import math
import struct
import unittest
import zlib
from bisect import bisect_left
from pathlib import Path

from cnb_reader import cnb_triangles, crc32c, read_cnb
from program import SAMPLE, ProgramTest
from xna_reading import IDENTITY, Malformed, compose
from xnb_reader import decode_dxt, read_xnb, xnb_triangles

MODELS = Path(__file__).resolve().parents[1] / "compatibility/models"
FORMATS = {"xnb": (read_xnb, xnb_triangles), "cnb": (read_cnb, cnb_triangles)}
TURN = [0, 0, 0.6, 0.8]


def obj_triangles(text):
    """Each corner as a position, a normal and a UV."""
    lists, triangles = {"v": [], "vn": [], "vt": []}, []
    for keyword, *words in (line.split() for line in text.splitlines() if line):
        if keyword in lists:
            lists[keyword].append([float(word) for word in words])
        elif keyword == "f":
            triangles.append([])
            for position, uv, normal in (word.split("/") for word in words):
                u, v = lists["vt"][int(uv) - 1] if uv else (0, 1)
                triangles[-1].append([*lists["v"][int(position) - 1], *lists["vn"][int(normal) - 1], u, 1 - v])
    return triangles


def unmatched(found, expected, lanes, tolerance):
    """How many triangles have no twin of the same winding on the other side, in the first `lanes` of each corner."""
    def key(triangle):
        return sum(0.5 * corner[0] + 0.31 * corner[1] + 0.19 * corner[2] for corner in triangle) / 3

    def is_twin(a, b):
        return any(all(abs(a[i][lane] - b[i - turn][lane]) <= tolerance for i in range(3) for lane in range(lanes))
                   for turn in range(3))

    left = sorted(expected, key=key)
    keys, missing = [key(triangle) for triangle in left], 0
    for triangle in found:
        near = range(bisect_left(keys, key(triangle) - tolerance), bisect_left(keys, key(triangle) + tolerance))
        twin = next((i for i in near if left[i] and is_twin(triangle, left[i])), None)
        missing += twin is None
        if twin is not None:
            left[twin] = None
    return missing + sum(triangle is not None for triangle in left)


def data_uri(data):
    return "data:;base64," + base64.b64encode(data).decode()


def png(width, rgba):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = [b"\0" + bytes(rgba[i : i + 4 * width]) for i in range(0, len(rgba), 4 * width)]
    header = chunk(b"IHDR", struct.pack(">2I5B", width, len(rows), 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(b"".join(rows))) + chunk(b"IEND", b"")


class ExportXna(ProgramTest):
    def setUp(self):
        super().setUp()
        self.arrays = {"accessors": [], "bufferViews": [], "buffers": []}
        self.shape = {"POSITION": self.array("VEC3", [0, 0, 0, 1, 0, 0, 0, 2, 0]),
                      "NORMAL": self.array("VEC3", [0, 0, 1] * 3), "TEXCOORD_0": self.array("VEC2", [0, 0, 1, 0, 0, 1])}

    def array(self, kind, values, code="f"):
        data, index = struct.pack(f"<{len(values)}{code}", *values), len(self.arrays["accessors"])
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[kind]
        self.arrays["buffers"].append({"byteLength": len(data), "uri": data_uri(data)})
        self.arrays["bufferViews"].append({"buffer": index, "byteLength": len(data)})
        self.arrays["accessors"].append({"bufferView": index, "componentType": {"f": 5126, "H": 5123}[code],
                                         "count": len(values) // width, "type": kind})
        return index

    def write(self, nodes=({"mesh": 0},), **members):
        children = {child for node in nodes for child in node.get("children", [])}
        members.setdefault("meshes", [{"primitives": [{"attributes": self.shape}]}])
        members.setdefault("scenes", [{"nodes": [i for i in range(len(nodes)) if i not in children]}])
        return self.write_model(nodes=nodes, **self.arrays, **members)

    def write_textured(self, materials, *images, attributes=None, **members):
        parts = [{"attributes": self.shape | (attributes or {}), "material": i} for i in range(len(materials))]
        members.setdefault("textures", [{"source": i} for i in range(len(images))])
        source = self.write(materials=materials, images=[{"uri": data_uri(image)} for image in images],
                            meshes=[{"primitives": parts}], **members)
        if "INGOT_WITH_PNG" in self.ingot("check", "--json", "--decode-images", source).stdout:
            self.skipTest("this build cannot decode PNG")
        return source

    def clip(self, name, node, path, kind, values, interpolation="LINEAR"):
        sampler = {"input": self.array("SCALAR", [0, 1]), "output": self.array(kind, values)}
        return {"name": name, "samplers": [sampler | {"interpolation": interpolation}],
                "channels": [{"sampler": 0, "target": {"node": node, "path": path}}]}

    def read(self, name):
        return FORMATS[name[-3:]][0]((self.folder / name).read_bytes())

    def export(self, source, extension, *options):
        """Reads every Model, and keeps their names and the codes of the warnings."""
        done = self.ingot("export", source, "-o", f"out/a.{extension}", *options)
        self.names, self.codes = done.stdout.split(), {line.split(": ")[1] for line in done.stderr.splitlines()}
        return [self.read(name) for name in self.names]

    def expect_geometry(self, found, source, *options, lanes=8):
        self.ingot("export", source, "-o", "direct.obj", *options)
        expected = obj_triangles((self.folder / "direct.obj").read_text(encoding="utf-8"))
        self.assertTrue(expected)
        self.assertEqual(unmatched(found, expected, lanes, 1e-4), 0, (source, options))

    def round_trip(self, source, extension, *options, lanes=8):
        models = self.export(source, extension, *options)
        found = [triangle for model in models for triangle in FORMATS[extension][1](model)]
        self.expect_geometry(found, source, *options, lanes=lanes)
        return models

    def expect_pose(self, models, source, clip, time):
        found = [triangle for model in models for triangle in cnb_triangles(model, clip, time)]
        self.expect_geometry(found, source, "--clip", clip, "--time", str(time))

    def refused(self, source, name, *options, status=1):
        complaint = self.ingot("export", source, "-o", f"refused/{name}", *options, status=status).stderr
        self.assertFalse((self.folder / "refused").exists())
        return complaint

    def test_the_fixtures_have_the_geometry_of_the_import(self):
        for extension in FORMATS:
            for name in "rich.glb", "everything.gltf", "level.glb":
                self.round_trip(MODELS / name, extension, "--unit-scale", "0.5", lanes=3)

    def write_arm(self, elbow_rotation=(0, 0, 0, 1)):
        """A skin of two joints, and a mirrored sword in the hand. The clip ends with the elbow at TURN."""
        skinned = self.shape | {"JOINTS_0": self.array("VEC4", [1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0], "H"),
                                "WEIGHTS_0": self.array("VEC4", [1, 0, 0, 0, 1, 0, 0, 0, 0.75, 0.25, 0, 0])}
        binds = self.array("MAT4", [*IDENTITY[:12], 0, -1, 0, 1, *IDENTITY])
        nodes = [{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"children": [2], "rotation": [0.6, 0, 0, 0.8]},
                 {"name": "Shoulder", "children": [3], "translation": [3, 0, 0]},
                 {"name": "Elbow", "children": [4], "translation": [0, 1, 0], "rotation": elbow_rotation},
                 {"name": "Sword", "mesh": 1, "scale": [-1, 1, 1]}]
        return self.write(nodes, skins=[{"name": "arm", "joints": [3, 2], "inverseBindMatrices": binds}],
                          meshes=[{"primitives": [{"attributes": part}]} for part in (skinned, self.shape)],
                          animations=[self.clip("Bend", 3, "rotation", "VEC4", [0, 0, 0, 1, *TURN])])

    def test_a_game_poses_an_xnb_by_its_bones_alone(self):
        source = self.write_arm()
        model, = self.round_trip(source, "xnb")
        self.assertIn("animations-dropped", self.codes)
        self.assertNotIn("skin-rebound", self.codes)
        bent = xnb_triangles(model, {"Elbow": compose((0, 1, 0), TURN, (1, 1, 1))})
        self.expect_geometry(bent, source, "--clip", "Bend", "--time", "1")
        self.assertEqual([(mesh.name, mesh.parts[0].effect.texture) for mesh in model.meshes],
                         [("Node1", "a_white"), ("Sword", "")])
        self.assertEqual(self.read("out/a_white.xnb").levels, [b"\xff" * 4])
        self.round_trip(self.write_arm(TURN), "xnb")
        self.assertIn("skin-rebound", self.codes)

    def test_cnb_plays_joints_and_bones(self):
        source = self.write_arm()
        models = self.round_trip(source, "cnb")
        self.assertEqual(self.names, ["out/a_arm.cnb", "out/a_static.cnb"])
        self.assertEqual([model.name for model in models], ["a_arm", "a_static"])
        for time in 0.3, 1:
            self.expect_pose(models, source, "Bend", time)

    def test_morph_targets(self):
        targets = [{"POSITION": self.array("VEC3", [0, 0, 1, 0, 0, 2, 0, 0, 3])},
                   {"NORMAL": self.array("VEC3", [1, 0, 0] * 3)}]
        mesh = {"primitives": [{"attributes": self.shape, "targets": targets}], "weights": [0.5, 1]}
        cubic = [0, 0, 0, 1, 3, -1, 2, 1, 1, 0, 0, 0]
        for interpolation, values in ("LINEAR", [0, 1, 1, 0]), ("STEP", [1, 1, 0, 0]), ("CUBICSPLINE", cubic):
            source = self.write([{"mesh": 0}, {"mesh": 0, "weights": [1, 0]}], meshes=[mesh],
                                animations=[self.clip("Smile", 0, "weights", "SCALAR", values, interpolation)])
            self.expect_pose(self.round_trip(source, "cnb"), source, "Smile", 0.3)
        self.round_trip(source, "xnb")
        self.assertIn("morph-targets-dropped", self.codes)

    def write_crowd(self, *joint_counts):
        """Skins in which each joint has a triangle of its own, all below one further node."""
        nodes, meshes, skins = [{"translation": [0, 0, 1], "children": []}], [], []
        for count in joint_counts:
            indices = [index for joint in range(count) for index in [joint, 0, 0, 0] * 3]
            attributes = {"POSITION": self.array("VEC3", [0, 0, 0, 1, 0, 0, 0, 1, 0] * count),
                          "JOINTS_0": self.array("VEC4", indices, "H"),
                          "WEIGHTS_0": self.array("VEC4", [1, 0, 0, 0] * 3 * count)}
            joints = list(range(len(nodes), len(nodes) + count))
            nodes[0]["children"] += joints
            nodes += [{"translation": [joint, 0, 0]} for joint in joints] + [{"mesh": len(meshes), "skin": len(skins)}]
            meshes.append({"primitives": [{"attributes": attributes}]})
            skins.append({"joints": joints})
        return self.write(nodes, meshes=meshes, skins=skins)

    def test_the_limit_of_72_joints(self):
        for counts, model_count, is_folded in ((35, 35), 1, False), ((72,), 1, True), ((40, 40), 2, False):
            source = self.write_crowd(*counts)
            models = self.round_trip(source, "xnb")
            self.assertEqual((len(models), "skin-hierarchy-approximated" in self.codes), (model_count, is_folded))
            # Node 5 is a joint. Where the node above it was folded into it, its transform has both translations.
            moved = {"Node6": compose((5, 7, is_folded), (0, 0, 0, 1), (1, 1, 1))}
            document = json.loads((self.folder / source).read_text())
            document["nodes"][5]["translation"][1] = 7
            (self.folder / source).write_text(json.dumps(document))
            self.expect_geometry([triangle for model in models for triangle in xnb_triangles(model, moved)], source)
        for extension in FORMATS:
            complaint = self.refused(self.write_crowd(73), f"a.{extension}")
            self.assertRegex(complaint, f"/skins/0: {extension.upper()}.* 72 joints")

    def test_placements_share_buffers_and_bone_references_widen(self):
        for count in 253, 254:
            nodes = [{"mesh": 0, "translation": [i, 0, 0], "scale": [1, 1 - i % 2 * 2, 1]} for i in range(count)]
            model, = self.round_trip(self.write(nodes), "xnb")
            self.assertEqual({mesh.parts[0].window for mesh in model.meshes}, {(0, 3, 0, 1), (0, 3, 3, 1)})

    def test_32_bit_indices(self):
        self.arrays["accessors"].append({"componentType": 5126, "count": 65538, "type": "VEC3"})
        source = self.write(meshes=[{"primitives": [{"attributes": {"POSITION": 3}}]}],
                            materials=[{"extensions": {"KHR_materials_unlit": {}}}])
        for extension, last in ("xnb", (65535, 65537, 65536)), ("cnb", (65535, 65536, 65537)):
            self.assertEqual(self.export(source, extension)[0].meshes[0].parts[0].indices[-3:], last)

    def test_points_and_lines(self):
        parts = [{"attributes": self.shape, "mode": mode} for mode in (0, 2, 4)]
        source = self.write(meshes=[{"primitives": parts}])
        mesh, = self.round_trip(source, "cnb")[0].meshes
        self.assertEqual([(part.mode, part.indices) for part in mesh.parts],
                         [(0, (0, 1, 2)), (3, (0, 1, 2, 0)), (4, (0, 1, 2))])
        self.round_trip(source, "xnb")
        self.assertIn("points-and-lines-dropped", self.codes)
        self.assertIn("only triangles", self.refused(self.write(meshes=[{"primitives": parts[:2]}]), "a.xnb"))

    def test_lights_cameras_variants_and_names(self):
        name = 'meshes {"歩"}\\'
        lamp = {"extensions": {"KHR_lights_punctual": {"light": 0}}}
        source = self.write(
            [{"mesh": 0, "name": name}, {"camera": 0, "translation": [0, 0, 8]}, lamp],
            cameras=[{"name": "Eye", "type": "perspective", "perspective": {"yfov": 0.5, "znear": 1, "zfar": 64}}],
            animations=[self.clip("Go", 0, "scale", "VEC3", [1] * 6)] * 2,
            extensionsUsed=["KHR_lights_punctual", "KHR_materials_variants"],
            extensions={"KHR_lights_punctual": {"lights": [{"type": "directional", "color": [1, 0.5, 0]}]},
                        "KHR_materials_variants": {"variants": [{"name": "Red"}]}})
        model, = self.export(source, "cnb", "--unit-scale", "0.5")
        self.assertEqual(self.codes - {"bounds-missing"}, {"variants-dropped", "names-changed"})
        self.assertEqual((model.bones[1].name, [clip.name for clip in model.clips]), (name, ["Go", "Go_1"]))
        self.assertEqual(model.lights, [(0, 0, -1, 1, 0.5, 0)])
        camera, = model.cameras
        self.assertEqual((camera.name, camera.bone, camera.flags, camera.lens, camera.world[12:]),
                         ("Eye", 2, 1, (0.5, 0, 0, 0, 0.5, 32), (0, 0, 4, 1)))
        self.assertEqual(self.export(source, "xnb")[0].bones[1].name, name)
        self.assertEqual(self.codes - {"bounds-missing"}, {"variants-dropped", "animations-dropped", "lights-dropped",
                                                           "cameras-dropped", "pbr-approximated"})

    def test_cnb_materials(self):
        moved = {"KHR_texture_transform": {"offset": [0.25, 0.5], "scale": [2, 3], "rotation": 1}}
        lit = {"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 0.75], "baseColorTexture": {"index": 0},
                                        "metallicFactor": 0.125, "roughnessFactor": 0.375},
               "emissiveFactor": [1, 0.5, 0], "emissiveTexture": {"index": 1, "texCoord": 1, "extensions": moved},
               "occlusionTexture": {"index": 0, "strength": 0.625},
               "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": True}
        dual = lit | {"extensions": {"KHR_materials_unlit": {}}}
        texels = [0, 0, 0, 0, 255, 255, 255, 255]
        source = self.write_textured([lit, lit, dual], png(2, texels), samplers=[{"wrapS": 33071}],
                                     attributes={"TEXCOORD_1": self.shape["TEXCOORD_0"]},
                                     textures=[{"source": 0}, {"source": 0, "sampler": 0}],
                                     extensionsUsed=["KHR_texture_transform", "KHR_materials_unlit"])
        model, = self.export(source, "cnb")
        self.assertEqual([(part.effect, part.is_unlit) for part in model.parts], [(3, False), (3, False), (2, True)])
        material, unlit = model.materials
        self.assertEqual(material.textures, {"base": "a_tex0", "emissive": "a_tex0", "occlusion": "a_tex1"})
        self.assertEqual(unlit.textures, {"base": "a_tex0", "second": "a_texocc0"})
        self.assertEqual((material.base_color, material.emissive), ((0.5, 0.25, 1, 0.75), (1, 0.5, 0)))
        self.assertEqual((material.metallic, material.roughness, material.occlusion_strength), (0.125, 0.375, 0.625))
        self.assertEqual((material.alpha_mode, material.alpha_cutoff, material.flags), (1, 0.25, 1))
        self.assertEqual((material.uv_sets, material.transforms[3], material.samplers[3]),
                         ((0, 0, 0, 1, 0, 0, 0), (0.25, 0.5, 2, 3, 1), (0, 1, 0, 1)))
        # Colour is averaged in linear light, and data is not.
        self.assertEqual(self.read("out/a_tex0.cnb").levels, [bytes(texels), bytes([188, 188, 188, 128])])
        self.assertEqual(self.read("out/a_tex1.cnb").levels[1], bytes([128] * 4))
        self.assertEqual(self.read("out/a_texocc0.cnb").levels[0][4:], bytes([127, 127, 127, 255]))

    def test_xnb_colours_are_srgb_and_premultiplied(self):
        pbr = {"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 1, 0.75], "baseColorTexture": {"index": 0}}}
        materials = [pbr | {"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}, pbr | {"alphaMode": "BLEND"},
                     pbr | {"alphaMode": "MASK"}, pbr | {"extensions": {"KHR_materials_unlit": {}}},
                     {"pbrMetallicRoughness": {"baseColorTexture": {"index": 1}}}]
        image = png(2, [200, 100, 50, 153, 200, 100, 50, 204])
        damaged = image[:45] + bytes(8) + image[53:]
        source = self.write_textured(materials, image, damaged, extensionsUsed=["KHR_materials_unlit"],
                                     attributes={"COLOR_0": self.array("VEC4", [0.5, 1, 0, 0.25] * 3)})
        parts = self.export(source, "xnb")[0].meshes[0].parts
        self.assertLessEqual({"maps-dropped", "render-state-dropped", "texture-source-unsupported"}, self.codes)
        effects = [part.effect for part in parts]
        self.assertEqual([(effect.texture, effect.alpha) for effect in effects],
                         [("a_tex0", 1), ("a_tex1", 0.75), ("a_tex2", 1), ("a_tex0", 1), ("", 1)])
        self.assertEqual([[round(255 * value) for value in effects[i].diffuse + effects[i].emissive] for i in (0, 3)],
                         [[188, 0, 255, 0, 0, 0], [0, 0, 0, 188, 0, 255]])
        self.assertEqual([part.vertices[0]["color"] for part in parts[:2] if part.effect.has_colors],
                         [(188, 255, 0, 255), (47, 64, 0, 64)])
        self.assertEqual([list(b"".join(self.read(f"out/a_tex{i}.xnb").levels)) for i in range(3)],
                         [[200, 100, 50, 255] * 3, [120, 60, 30, 153, 160, 80, 40, 204, 140, 70, 35, 179],
                          [0, 0, 0, 0, 200, 100, 50, 255, 100, 50, 25, 128]])

    def test_dxt(self):
        waves = [round(127.5 + 127 * math.sin((x + 2 * y) / period))
                 for y in range(48) for x in range(64) for period in (9, 14, 23, 5)]
        base = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": i}}} for i in range(2)]
        source = self.write_textured([base[0], base[0] | {"alphaMode": "BLEND"}, base[1]],
                                     png(64, waves), png(5, [200, 101, 53, 255] * 15))
        self.export(source, "xnb")
        plain = [self.read(f"out/a_tex{i}.xnb").levels[0] for i in range(2)]
        self.export(source, "xnb", "--textures", "bc")
        opaque, blended, flat = (self.read(f"out/a_tex{i}.xnb") for i in range(3))
        self.assertEqual([(each.format, each.width, each.height, len(each.levels)) for each in (opaque, blended, flat)],
                         [("Dxt1", 64, 48, 7), ("Dxt5", 64, 48, 7), ("Dxt1", 8, 4, 4)])
        for texture, expected in zip((opaque, blended), plain):
            error = sum((a - b) ** 2 for a, b in zip(decode_dxt(texture), expected)) / len(expected)
            self.assertGreater(10 * math.log10(255**2 / error), 30)
        self.assertLessEqual(max(abs(a - b) for a, b in zip(decode_dxt(flat), [200, 101, 53, 255] * 32)), 2)

    def test_any_number_of_threads_gives_the_same_files(self):
        for extension, options in ("xnb", ["--textures", "bc"]), ("cnb", []):
            sets = []
            for threads in "1", "4":
                self.ingot("export", SAMPLE, "-o", f"{threads}/a.{extension}", "--threads", threads, *options)
                sets.append({path.name: path.read_bytes() for path in (self.folder / threads).iterdir()})
            self.assertEqual(*sets)

    def test_a_refusal_writes_nothing(self):
        source = self.write()
        for name in "a.xnb", "a.cnb":
            self.assertIn("--max-output-bytes", self.refused(source, name, "--max-output-bytes", "100"))
            self.assertIn(name[2:].upper(), self.refused(source, name, "--uv-origin", "bottom-left"))
            self.refused(source, name, "--textures", "astc", status=2)
            self.refused(source, name, "--time", "1", status=2)
        self.assertIn("as a URI", self.refused(source, "a#1.xnb"))
        late = self.clip("Late", 0, "scale", "VEC3", [1] * 6)
        late["samplers"][0]["input"] = self.array("SCALAR", [0, 1e12])
        self.assertIn('"Late" has a key', self.refused(self.write(animations=[late]), "a.cnb"))

    def test_the_readers_notice_damage(self):
        self.assertEqual(crc32c(b"123456789"), 0xE3069283)
        for extension, (read, _) in FORMATS.items():
            self.export(self.write(), extension)
            data = (self.folder / self.names[0]).read_bytes()
            for at in range(0, len(data), 7):
                changed = data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]
                # XNB has no checksum, so it is cut instead, with its size put right.
                cut = data[:6] + struct.pack("<I", max(at, 10)) + data[10:at]
                self.assertRaises(Malformed, read, changed if extension == "cnb" else cut)


if __name__ == "__main__":
    unittest.main()
