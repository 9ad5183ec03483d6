"""The processing options, on the commands that do not compile."""

import json
import unittest
from pathlib import Path
from typing import Any

from program import SAMPLE, ProgramTest


class Processing(ProgramTest):
    def needs(self, *arguments: str) -> None:
        """Skips the test in a build that lacks the compiler or meshoptimizer."""
        claimed = {row["name"]: row["claimed"] for row in json.loads(self.ingot("extensions", "--json").stdout)}
        if "compile" not in self.ingot("--help").stdout.split() or not claimed["EXT_meshopt_compression"]:
            self.skipTest("this build cannot compile and optimise")
        self.ingot("compile", *arguments)

    def material(self, *arguments: str) -> Any:
        return json.loads(self.ingot("dump", "model.gltf", *arguments).stdout)["materials"][0]

    def write_oak(self, values: str) -> None:
        self.write_model(materials=[{"name": "Oak"}])
        (self.folder / "mats").mkdir(exist_ok=True)
        (self.folder / "mats/Oak.json").write_text(values)

    def test_every_command_gives_what_compile_gives(self) -> None:
        steps = ("--optimize", "--lods", "2")
        self.needs(str(SAMPLE), "-o", "sample.ingot", *steps)
        self.assertEqual(self.info(SAMPLE, *steps)["hash"], self.info("sample.ingot")["hash"])
        self.assertNotEqual(self.info(SAMPLE)["hash"], self.info("sample.ingot")["hash"])
        self.assertEqual(self.ingot("dump", SAMPLE, *steps).stdout, self.ingot("dump", "sample.ingot").stdout)
        self.ingot("export", SAMPLE, "-o", "a.obj", *steps)
        self.ingot("export", "sample.ingot", "-o", "b.obj")
        self.assertEqual((self.folder / "a.obj").read_bytes(), (self.folder / "b.obj").read_bytes())

    def test_steps_that_lose_precision(self) -> None:
        steps = ("--prune", "--quantize-bits", "6,6,6", "--key-error", "0.01")
        self.needs(str(SAMPLE), "-o", "sample.ingot", *steps)
        info = self.info(SAMPLE, *steps)
        self.assertEqual(info["hash"], self.info("sample.ingot")["hash"])
        self.assertNotEqual(info["hash"], self.info(SAMPLE, "--prune", "--quantize", "--reduce-keys")["hash"])
        self.assertIn("attributes-quantized", [entry["code"] for entry in info["report"]])
        for bad in ("--quantize-bits", "14,12,3"), ("--quantize-bits", "14"), ("--key-error", "0"):
            self.assertIn(bad[0], self.ingot("info", SAMPLE, *bad, status=2).stderr)

    def test_artifacts_are_compressed_on_request(self) -> None:
        self.needs(str(SAMPLE), "-o", "plain.ingot")
        steps = ("--prune", "--optimize", "--quantize", "--reduce-keys")
        for flag, same in ("--compress", ()), ("--ship", steps):
            table = self.ingot("compile", SAMPLE, "-o", "small.ingot", "--force", flag).stdout
            self.assertRegex(table, r"(?s)geometry .*keys .*records .*files ")
            self.assertEqual("largest error" in table, flag == "--ship")
            self.assertEqual(self.info("small.ingot")["hash"], self.info(SAMPLE, *same)["hash"])
        plain, small = ((self.folder / name).read_bytes() for name in ("plain.ingot", "small.ingot"))
        self.assertEqual((plain[8], small[8]), (1, 2))
        self.assertLess(len(small), len(plain) / 2)

        (self.folder / "art").mkdir()
        (self.folder / "art/a.glb").write_bytes(SAMPLE.read_bytes())
        self.ingot("compile", "art", "-o", "out")
        line = json.loads(self.ingot("compile", "art", "-o", "out", "--compress", "--json").stdout.splitlines()[0])
        self.assertEqual((line["status"], line["source_bytes"], line["output_bytes"]),
                         ("compiled", SAMPLE.stat().st_size, (self.folder / "out/a.ingot").stat().st_size))
        self.assertIn("1 up to date", self.ingot("compile", "art", "-o", "out", "--compress").stdout)

    def test_only_artifacts_hold_meshlets(self) -> None:
        self.needs(str(SAMPLE), "-o", "sample.ingot", "--meshlets")
        self.assertEqual(self.info(SAMPLE, "--meshlets")["hash"], self.info("sample.ingot")["hash"])
        self.ingot("compile", SAMPLE, "-o", "small.ingot", "--meshlets", "--compress")
        self.assertEqual(self.info("small.ingot")["hash"], self.info("sample.ingot")["hash"])
        steps = (), ("--meshlets",), ("--meshlet-size", "8,8")
        none, large, small = (self.info(SAMPLE, *step)["counts"]["meshlets"] for step in steps)
        self.assertTrue(0 == none < large < small)
        for name in "a.glb", "a.obj":
            self.assertIn("meshlets", self.ingot("export", SAMPLE, "-o", name, "--meshlets").stderr)
        self.assertIn("multiple of 4", self.ingot("info", SAMPLE, "--meshlet-size", "64,126", status=2).stderr)

    def test_missing_levels_are_a_warning(self) -> None:
        self.needs(self.write_model(), "-o", "a.ingot")
        done = self.ingot("compile", "model.gltf", "-o", "b.ingot", "--lods", "2")
        self.assertIn("lods-incomplete\nmodel.gltf: Only 0 of 2 levels", done.stderr)
        hill = str(Path(__file__).parents[1] / "compatibility/programs/data/hill.gltf")
        empty = self.write_model("empty.gltf", meshes=[], nodes=[{}])
        for model, levels, is_short in (hill, "2", False), (hill, "16", True), (empty, "1", True):
            report = self.info(model, "--smooth-normals", "--lods", levels)["report"]
            self.assertEqual("lods-incomplete" in [entry["code"] for entry in report], is_short)

    def test_clips_are_added_from_each_file(self) -> None:
        own = [clip["name"] for clip in json.loads(self.ingot("dump", SAMPLE).stdout)["clips"]]
        dump = self.ingot("dump", SAMPLE, "--add-clips", SAMPLE, "--add-clips", SAMPLE, "--retarget", "--axes", "unity")
        self.assertEqual([clip["name"] for clip in json.loads(dump.stdout)["clips"]], 3 * own)
        self.assertIn("clips-retargeted", dump.stdout)
        self.assertIn("none.glb", self.ingot("info", SAMPLE, "--add-clips", "none.glb", status=1).stderr)
        self.ingot("info", SAMPLE, "--retarget", status=2)

    def test_a_clip_library_is_an_input(self) -> None:
        pack = self.folder / "pack.glb"
        pack.write_bytes(SAMPLE.read_bytes())
        (self.folder / "pack.obj").hardlink_to(pack)
        self.ingot("export", SAMPLE, "-o", "pack.obj", "--add-clips", pack, status=1)
        self.write_model("in/model.gltf")
        arguments = ("in", "-o", "out", "--add-clips", "pack.glb", "--depfile", "deps")
        self.needs(*arguments)
        self.assertIn("pack.glb", (self.folder / "deps").read_text())
        self.assertIn("1 up to date", self.ingot("compile", *arguments).stdout)
        pack.write_bytes(SAMPLE.read_bytes().replace(b"Dance", b"Twist"))
        self.assertIn("0 up to date", self.ingot("compile", *arguments).stdout)
        self.assertIn("Twist", self.ingot("dump", "out/model.ingot").stdout)
        self.ingot("compile", SAMPLE, "-o", "pack.glb", "--add-clips", "pack.glb", "--force", status=1)
        self.assertIn(b"glTF", pack.read_bytes()[:4])

    def test_material_files_are_read(self) -> None:
        self.write_oak('{"roughness": 0.25}')
        self.assertEqual(self.material("--materials", "mats")["roughness"], 0.25)
        self.assertEqual(self.material()["roughness"], 1)

    def test_an_absent_file_is_reported_and_not_written(self) -> None:
        self.write_model(materials=[{"name": "Oak"}])
        arguments = ("export", "model.gltf", "-o", "a.obj", "--materials", "mats")
        self.assertIn('"mats" cannot be opened', self.ingot(*arguments, status=1).stderr)
        (self.folder / "mats").mkdir()
        output = self.ingot(*arguments)
        self.assertIn("material-file-missing", output.stderr)
        self.assertEqual(list((self.folder / "mats").iterdir()), [])

    def test_an_unnamed_material_finds_the_file_that_compile_wrote(self) -> None:
        self.needs(self.write_model(materials=[{}]), "-o", "model.ingot", "--materials", "mats")
        (file,) = (self.folder / "mats").iterdir()
        file.write_text('{"metallic": 0.5}')
        self.assertEqual(self.material("--materials", "mats")["metallic"], 0.5)

    def test_a_file_is_held_to_the_ranges_of_an_import(self) -> None:
        for value in (0, 1, 2.5):
            self.write_oak(json.dumps({"ior": value}))
            self.assertEqual(self.material("--materials", "mats")["ior"], value)
        self.write_oak('{\n"ior": 0.5}')
        error = self.ingot("info", "model.gltf", "--materials", "mats", status=1).stderr
        self.assertIn('"mats/Oak.json", line 2: "ior" must be', error)

    def test_a_file_in_utf_16_is_told_so(self) -> None:
        self.write_oak("")
        (self.folder / "mats/Oak.json").write_text('{"roughness": 0.25}', encoding="utf-16")
        self.assertIn("is UTF-16 text", self.ingot("info", "model.gltf", "--materials", "mats", status=1).stderr)

    def test_an_output_does_not_replace_a_material_file(self) -> None:
        self.write_oak("{}")
        (self.folder / "oak.obj").hardlink_to(self.folder / "mats/Oak.json")
        self.ingot("export", "model.gltf", "-o", "oak.obj", "--materials", "mats", status=1)


if __name__ == "__main__":
    unittest.main()
