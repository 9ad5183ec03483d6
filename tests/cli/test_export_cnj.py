"""Exporting CNJ, and the other commands on what was exported."""

import json
import sys
import unittest

from program import SAMPLE, TRIANGLE, ProgramTest

CAMERA = {"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}


class ExportCnj(ProgramTest):
    def write_clips(self, name: str, *clips: str) -> str:
        model = json.loads((self.folder / self.write_model(name)).read_text())
        model["accessors"] += [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"},
                               {"bufferView": 0, "componentType": 5126, "count": 1, "type": "SCALAR",
                                "min": [0], "max": [0]}]
        channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
        animations = [{"name": clip, "samplers": [{"input": 2, "output": 1}], "channels": [channel]} for clip in clips]
        return self.write_model(name, accessors=model["accessors"], animations=animations)

    def contents(self, folder: str) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in (self.folder / folder).iterdir()}

    def test_a_descriptor_of_another_type_is_not_replaced(self) -> None:
        hero, other = (self.write_clips("hero.gltf", "walk"), "hero.cnj"), (self.write_model(), "hero_walk.cnj")
        for folder, first, second, kept in ("a", hero, other, "AnimationClip"), ("b", other, hero, "Model"):
            for _ in range(2):
                self.ingot("export", first[0], "-o", f"{folder}/{first[1]}")
            before = self.contents(folder)
            done = self.ingot("export", second[0], "-o", f"{folder}/{second[1]}", status=1)
            self.assertIn(f'"hero_walk.cnj" is a descriptor of type "{kept}"', done.stderr)
            self.assertEqual(self.contents(folder), before)

    def test_round_trip_with_a_unit_scale(self) -> None:
        source = self.write_model(nodes=[{"mesh": 0, "camera": 0, "translation": [4, 0, 0]}], cameras=[CAMERA])
        done = self.ingot("export", source, "-o", "out/a.b.cnj", "--unit-scale", "0.5")
        self.assertEqual(done.stdout, "out/a.b.cnj\n")
        self.assertIn("a.b.cnj: cameras-dropped", done.stderr)
        names = sorted(path.name for path in (self.folder / "out").iterdir())
        self.assertEqual(names, ["a.b.cnj", "a.b_mesh0_idx.bin", "a.b_mesh0_verts.bin"])
        self.assertEqual(self.info("out/a.b.cnj")["counts"]["triangles"], 1)
        self.ingot("export", "out/a.b.cnj", "-o", "back.obj")
        lines = (self.folder / "back.obj").read_text().splitlines()
        self.assertEqual([line for line in lines if line.startswith("v ")], ["v 2 0 0", "v 2.5 0 0", "v 2 1 0"])

    def test_names_outside_ascii_are_told_apart(self) -> None:
        names = ["歩", "走", "___", "跳 1"]
        self.ingot("export", self.write_clips("a.gltf", *names), "-o", "out/a.cnj")
        listed = json.loads((self.folder / "out/a.cnj").read_text(encoding="utf-8"))["animations"]
        self.assertEqual([clip["clip"] for clip in listed],
                         ["a____.cnj", "a_____1.cnj", "a_____2.cnj", "a_____1_3.cnj"])
        self.assertEqual([clip["name"] for clip in self.info("out/a.cnj")["clips"]], names)

    def test_no_input_is_changed(self) -> None:
        for uri, output in ("a_mesh0_verts.bin", "a.cnj"), ("a.obj", "a.obj"):
            source = self.write_model("in/a.gltf", buffers=[{"byteLength": len(TRIANGLE), "uri": uri}])
            (self.folder / "in" / uri).write_bytes(TRIANGLE)
            before = self.contents("in")
            done = self.ingot("export", source, "-o", f"in/{output}", status=1)
            self.assertIn(f"in/{uri} is one of the files of in/a.gltf", done.stderr)
            self.assertEqual(self.contents("in"), before)

    def test_an_input_may_be_written_with_its_own_bytes(self) -> None:
        self.ingot("export", self.write_model(), "-o", "a.cnj")
        indices = (self.folder / "a_mesh0_idx.bin").read_bytes()
        self.ingot("export", self.write_model(images=[{"uri": "a_mesh0_idx.bin"}]), "-o", "a.cnj")
        self.assertEqual((self.folder / "a_mesh0_idx.bin").read_bytes(), indices)

    def test_check_finds_models_and_clips(self) -> None:
        self.ingot("export", self.write_clips("a.gltf", "walk"), "-o", "out/a.cnj")
        self.assertEqual(self.ingot("check", "out").stdout, "ok       out/a.cnj\nok       out/a_walk.cnj\n")
        (self.folder / "out/a_mesh0_idx.bin").unlink()
        self.assertRegex(self.ingot("check", "out", "-q", status=1).stdout, "^refused  out/a.cnj: /meshes/0/indices")

    def test_a_cut_or_foreign_sidecar_is_refused(self) -> None:
        self.ingot("export", SAMPLE, "-o", "new/a.cnj", "--unit-scale", "2")
        models = self.ingot("export", SAMPLE, "-o", "old/a.cnj").stdout.split()
        model = next(name for name in models if "static" not in name)
        new, old = self.contents("new"), self.contents("old")
        descriptor = json.loads((self.folder / model).read_text(encoding="utf-8"))
        entry = descriptor["meshes"][0]
        for name, data in [(entry["vertices"], new[entry["vertices"]]), (entry["indices"], old[entry["indices"]][:-6]),
                           (descriptor["skeleton"], new[descriptor["skeleton"]])]:
            (self.folder / "old" / name).write_bytes(data)
            self.assertIn(f'"{name}" is cut short, changed or from another', self.ingot("info", model, status=1).stderr)
            (self.folder / "old" / name).write_bytes(old[name])
        (self.folder / "old" / descriptor["skeleton"]).write_bytes(new[descriptor["skeleton"]])
        del descriptor["sidecarChecksums"][descriptor["skeleton"]]
        (self.folder / model).write_text(json.dumps(descriptor))
        self.ingot("info", model)

    def test_many_files(self) -> None:
        source = self.write_model(nodes=[{"mesh": 0}] * 40, scenes=[{"nodes": list(range(40))}])
        self.ingot("export", source, "-o", "deep/er/a.cnj")
        self.assertEqual(len(list((self.folder / "deep/er").iterdir())), 81)
        self.assertEqual(self.info("deep/er/a.cnj")["counts"]["instances"], 40)

    def test_a_refusal_writes_nothing(self) -> None:
        self.ingot("export", self.write_model(meshes=[], nodes=[{}]), "-o", "out/a.cnj", status=1)
        self.ingot("export", self.write_model(), "-o", "out/a.cnj", "--clip", "0", status=2)
        self.assertFalse((self.folder / "out").exists())

    def test_flipped_uvs_are_refused(self) -> None:
        done = self.ingot("export", self.write_model(), "-o", "out/a.cnj", "--uv-origin", "bottom-left", status=1)
        self.assertIn("without --uv-origin", done.stderr)
        self.assertFalse((self.folder / "out").exists())

    def test_a_reversed_winding_is_refused(self) -> None:
        done = self.ingot("export", self.write_model(), "-o", "a.cnj", "--engine", "godot", status=1)
        self.assertIn("inside out", done.stderr)

    def test_options_that_the_reader_cannot_apply_are_refused(self) -> None:
        self.ingot("export", self.write_model(), "-o", "a.cnj")
        for option, name in [("--tangents=always", "tangents always"), ("--smooth-normals", "smooth normals"),
                             ("--crease-angle=10", "smooth normals")]:
            self.assertIn(f'"{name}" does not apply', self.ingot("info", "a.cnj", option, status=1).stderr)
        self.ingot("info", "a.cnj", "--tangents=never")

    def test_an_error_names_the_file_and_the_field(self) -> None:
        self.ingot("export", self.write_model(), "-o", "a.cnj")
        descriptor = json.loads((self.folder / "a.cnj").read_text())
        descriptor["meshes"][0]["alphaMode"] = "GLASS"
        (self.folder / "a.cnj").write_text(json.dumps(descriptor))
        self.assertIn("a.cnj: /meshes/0/alphaMode: ", self.ingot("info", "a.cnj", status=1).stderr)

    @unittest.skipIf(sys.platform == "win32", "links need a privilege")
    def test_a_link_cannot_leave_the_root(self) -> None:
        self.ingot("export", self.write_model(), "-o", "out/a.cnj")
        sidecar = self.folder / "out/a_mesh0_idx.bin"
        sidecar.symlink_to(sidecar.rename(self.folder / "indices.bin"))
        self.assertIn("/meshes/0/indices", self.ingot("info", "out/a.cnj", status=1).stderr)
        self.ingot("info", "out/a.cnj", "--root", ".")


if __name__ == "__main__":
    unittest.main()
