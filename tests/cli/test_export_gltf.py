"""ingot export to glTF: one file, a set of files and a folder."""

import json
import unittest
from pathlib import Path
from typing import Any

from fault_testing import FaultTest
from program import ProgramTest


class ExportGltf(ProgramTest):
    def test_both_forms_are_strictly_valid(self) -> None:
        model = self.write_model(nodes=[{"mesh": 0, "rotation": [0, 0, 0, 2]}])
        for name in "out/a.glb", "out/a.gltf":
            self.assertIn("rotation-normalized", self.ingot("export", model, "-o", name).stderr)
            self.assertEqual(self.info(name, "--strict")["counts"]["triangles"], 1)
        self.assertEqual(sorted(path.name for path in self.folder.glob("out/*")), ["a.bin", "a.glb", "a.gltf"])

    def test_an_artifact_gives_the_same_file(self) -> None:
        if "compile" not in self.ingot("--help").stdout.split():
            self.skipTest("this build cannot compile")
        self.ingot("compile", self.write_model(), "-o", "a.ingot")
        self.ingot("export", "model.gltf", "-o", "a.glb")
        self.ingot("export", "a.ingot", "-o", "b.glb")
        self.assertEqual((self.folder / "a.glb").read_bytes(), (self.folder / "b.glb").read_bytes())

    def test_an_artifact_keeps_its_gpu_copies(self) -> None:
        artifact = Path(__file__).parent.parent / "artifact/fixtures/terrain-flat.ingot"
        self.ingot("export", artifact, "-o", "a.gltf")
        self.assertIn("EXT_mesh_gpu_instancing", (self.folder / "a.gltf").read_text())
        self.assertEqual(self.info("a.gltf")["counts"]["instances"], self.info(artifact)["counts"]["instances"])

    def test_an_extension_keeps_its_view(self) -> None:
        model = self.write_model(extensionsUsed=["X_a"], extensions={"X_a": {"bufferView": 0}})
        self.assertNotIn("not-written", self.ingot("export", model, "-o", "a.gltf").stderr)
        written = json.loads((self.folder / "a.gltf").read_text())
        self.assertEqual(written["bufferViews"][written["extensions"]["X_a"]["bufferView"]]["byteLength"], 36)

    def test_compression_drops_a_hint_about_corners(self) -> None:
        primitive = {"attributes": {"POSITION": 0}, "extensions": {"FB_ngon_encoding": {}}}
        model = self.write_model(extensionsUsed=["FB_ngon_encoding"], meshes=[{"primitives": [primitive]}])
        for options in "", "--compress":
            done = self.ingot("export", model, "-o", "a.gltf", *options.split())
            self.assertEqual("extension-not-written" in done.stderr, bool(options))
            self.assertEqual("FB_ngon_encoding" in (self.folder / "a.gltf").read_text(), not options)

    def exported_json(self, model: str, *options: str) -> tuple[Any, str]:
        done = self.ingot("export", model, "-o", "a.gltf", *options)
        return json.loads((self.folder / "a.gltf").read_text()), done.stderr

    def test_a_new_order_drops_a_hint_about_corners(self) -> None:
        extensions = {"X_before": {"a": 1}, "FB_ngon_encoding": {}, "X_after": {"b": [2]}}
        primitive = {"attributes": {"POSITION": 0}, "extensions": extensions}
        model = self.write_model(extensionsUsed=list(extensions), meshes=[{"primitives": [primitive]}])
        del extensions["FB_ngon_encoding"]
        claimed = {row["name"]: row["claimed"] for row in json.loads(self.ingot("extensions", "--json").stdout)}
        for options in ["--lod 1"] + ["--optimize", "--optimize --quantize"] * claimed["EXT_meshopt_compression"]:
            written, complaints = self.exported_json(model, *options.split())
            self.assertIn("extension-dropped: FB_ngon_encoding", complaints)
            self.assertEqual(written["meshes"][0]["primitives"][0]["extensions"], extensions)
            self.assertCountEqual(written["extensionsUsed"], extensions)

    def test_dropping_clips_drops_what_refers_to_them(self) -> None:
        stale = {"X_key": {"idleAnimation": 0}, "X_path": {"of": "/animations/0"}, "X_call": {"op": "animation/start"}}
        sound = {"X_title": {"text": "An \"animation\": walk"}}
        model = self.write_model(extensionsUsed=[*stale, *sound], extensions=stale | sound, animations=[{}],
                                 nodes=[{"mesh": 0, "extensions": {"X_key": {"animation": 0}}}])
        self.assertEqual(self.exported_json(model)[0]["extensions"], stale | sound)
        written, complaints = self.exported_json(model, "--drop-clips")
        self.assertEqual((written["extensions"], written["extensionsUsed"]), (sound, list(sound)))
        self.assertEqual((written["nodes"], "animations" in written), ([{"mesh": 0}], False))
        for name in stale:
            self.assertIn(f"extension-dropped: {name}", complaints)
        self.assertIn("clips-dropped", self.ingot("info", "--json", model, "--drop-clips").stdout)

    def test_no_input_is_replaced(self) -> None:
        self.ingot("export", self.write_model(), "-o", "a.gltf")
        (self.folder / "a.gltf").rename(self.folder / "b.gltf")
        self.assertIn("a.bin", self.ingot("export", "b.gltf", "-o", "a.gltf", status=1).stderr)

    def test_compress_prints_sizes(self) -> None:
        done = self.ingot("export", self.write_model(), "-o", "a.glb", "--compress")
        rows = [line.split()[0] for line in done.stdout.splitlines()]
        self.assertEqual(rows, ["before", "geometry", "json", "files"])

    def test_ship_runs_the_steps(self) -> None:
        claimed = {row["name"]: row["claimed"] for row in json.loads(self.ingot("extensions", "--json").stdout)}
        if not claimed["EXT_meshopt_compression"]:
            self.skipTest("this build cannot optimise")
        model = self.write_model(materials=[{"name": "unused"}])
        self.assertIn("files", self.ingot("export", model, "-o", "a.glb", "--ship").stdout)
        steps = "--prune --optimize --quantize --reduce-keys --compress"
        self.ingot("export", model, "-o", "b.glb", *steps.split())
        self.assertEqual((self.folder / "a.glb").read_bytes(), (self.folder / "b.glb").read_bytes())
        self.assertEqual(self.info("a.glb", "--strict")["counts"]["materials"], 0)

    def test_a_folder_goes_on_past_bad_files(self) -> None:
        (self.folder / "art/sub").mkdir(parents=True)
        for name in "sub/a.gltf", "b.gltf", "B.vrm":
            self.write_model("art/" + name)
        (self.folder / "art/bad.glb").write_text("no model")
        done = self.ingot("export", "art", "-o", "out", "--format", "glb", status=1)
        self.assertIn("1 exported (0 with warnings), 3 failed", done.stdout)
        self.assertIn("would both become", done.stderr)
        self.assertEqual(list(self.folder.glob("out/**/*.glb")), [self.folder / "out/sub/a.glb"])
        self.assertIn("would be replaced", self.ingot("export", "out", "-o", "out", "--format", "glb", status=1).stderr)

    def test_options_of_other_formats(self) -> None:
        model = self.write_model()
        for words in "a.glb --clip 0", "a.glb --textures bc", "a.obj --compress", "a.glb --format gltf":
            self.ingot("export", model, "-o", *words.split(), status=2)


class SetOfFiles(FaultTest):
    def test_a_fault_at_each_step(self) -> None:
        export = ("export", self.write_model(), "-o", "out/a.gltf")
        self.check_all_or_nothing(export, (*export, "--unit-scale", "2"), "a.gltf")


if __name__ == "__main__":
    unittest.main()
