"""The commands that only read: info, check, extensions and bench."""

import json
import unittest

from program import IS_WINDOWS, SAMPLE, ProgramTest

SQUASHED = [{"mesh": 0, "rotation": [0, 0, 0, 2]}]
BROKEN = [{"mesh": 7}]


class Info(ProgramTest):
    def test_sample(self) -> None:
        info = self.info(SAMPLE, "--strict")
        counts = {"nodes": 12, "meshes": 3, "primitives": 7, "materials": 8, "images": 3, "joints": 9, "samplers": 0}
        self.assertEqual({key: info["counts"][key] for key in counts}, counts)
        self.assertEqual([(clip["name"], clip["end"]) for clip in info["clips"]], [("Wave", 2), ("Dance", 1.6)])
        self.assertEqual(info["variants"], ["Teal", "Ember"])
        self.assertEqual([(c["name"], c["shape"]) for c in info["colliders"]], [("Plinth", "box")])
        self.assertEqual([(e["code"], e["severity"]) for e in info["report"]], [("tangents-generated", "info")])
        text = self.ingot("info", SAMPLE).stdout
        for expected in (info["hash"], "Plinth  box 1.36 x 0.08 x 1.36", "Panel  PNG, 256 x 256", "No warnings."):
            self.assertIn(expected, text)

    def test_counts_leave_out_defaults_and_shared_vertices(self) -> None:
        primitives = [{"attributes": {"POSITION": 0}, "mode": mode} for mode in (0, 2)]
        counts = self.info(self.write_model(meshes=[{"primitives": primitives}]))["counts"]
        self.assertEqual([counts[key] for key in ("materials", "vertices", "points", "lines")], [0, 3, 3, 3])

    def test_empty_model(self) -> None:
        (self.folder / "empty.gltf").write_text('{"asset": {"version": "2.0"}}')
        self.assertIsNone(self.info("empty.gltf")["bounds"])
        self.assertNotIn("Bounds", self.ingot("info", "empty.gltf").stdout)

    def test_check_names_unsupported_extensions(self) -> None:
        model = self.write_model(extensionsUsed=["ACME_fur", "ACME_wind"],
                                 extensions={"ACME_fur": {"length": 1}, "ACME_wind": {"speed": 2}})
        self.assertEqual(self.ingot("check", model).stdout,
                         "warning  model.gltf: extension-unsupported (ACME_fur, ACME_wind)\n")

    def test_the_exact_size_of_a_skinned_model(self) -> None:
        self.ingot("export", SAMPLE, "-o", "a.obj")
        lines = (self.folder / "a.obj").read_text(encoding="utf-8").splitlines()
        axes = list(zip(*(map(float, line.split()[1:]) for line in lines if line.startswith("v "))))
        info = self.info(SAMPLE)
        for axis, low, high in zip(axes, *info["exact_bounds"].values(), strict=True):
            self.assertAlmostEqual(low, min(axis), 5)
            self.assertAlmostEqual(high, max(axis), 5)
        self.assertRegex(self.ingot("info", SAMPLE).stdout, "(?s)\n  Exact size .*\nReport\n.*\nScene ")
        self.assertNotIn("exact_bounds", self.info(self.write_model()))
        turned = self.info(self.write_model(nodes=[{"mesh": 0, "rotation": [0, 0, 0.6, 0.8]}], meshes=[
            {"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}]}]}]))
        self.assertAlmostEqual(turned["exact_bounds"]["max"][1], 0.96, 5)
        self.assertGreater(turned["bounds"]["max"][1], 1.5)

    def test_a_failure_is_json_too(self) -> None:
        model = self.write_model(nodes=[{"mesh": 7}])
        expected = json.loads(self.ingot("check", "--json", model, status=1).stdout)
        for command in "info", "bench":
            self.assertEqual(json.loads(self.ingot(command, "--json", model, status=1).stdout), expected)

    def test_report(self) -> None:
        model = self.write_model(nodes=SQUASHED)
        entry = self.info(model)["report"][0]
        self.assertEqual((entry["code"], entry["kind"], entry["count"]), ("rotation-normalized", "invalid-source", 1))
        self.assertRegex(entry["subject"], "^/nodes/0")
        self.assertRegex(self.ingot("info", model).stdout, r"(?s)warning  rotation-normalized  /nodes/0.*1 warning\.")

    def test_tree(self) -> None:
        nodes = [{"name": "a", "children": [2, 1]}, {"name": "c"}, {"name": "b", "children": [3]}, {"mesh": 0}, {}]
        text = self.ingot("info", self.write_model(nodes=nodes, scenes=[{"nodes": [0, 4]}])).stdout
        self.assertIn("  ├─ a\n  │  ├─ b\n  │  │  └─ #3  mesh #0\n  │  └─ c\n  └─ #4\n", text)

    def test_large_trees_are_cut_unless_all_is_asked_for(self) -> None:
        wide = self.write_model("wide.gltf", nodes=[{"children": list(range(1, 2001))}] + [{}] * 2000)
        self.assertIn("└─ 1,992 more nodes\n", self.ingot("info", wide).stdout)
        self.assertIn("└─ #2000\n", self.ingot("info", wide, "--all").stdout)
        deep = self.write_model("deep.gltf", nodes=[{"children": [i + 1]} for i in range(99)] + [{}])
        self.assertIn("└─ 60 more nodes\n", self.ingot("info", deep).stdout)
        self.assertIn("[99] └─ #99\n", self.ingot("info", deep, "--all").stdout)

    def test_a_required_extension_names_the_flag(self) -> None:
        model = self.write_model(extensionsUsed=["ACME_x"], extensionsRequired=["ACME_x"])
        self.assertIn("--claim", self.ingot("info", model, status=1).stderr)

    def test_refusal_names_file_and_place(self) -> None:
        done = self.ingot("info", self.write_model(nodes=BROKEN), status=1)
        self.assertRegex(done.stderr, r"^model.gltf: /nodes/0/mesh: .*7")
        self.assertEqual(done.stdout, "")
        self.assertRegex(self.ingot("info", "absent.glb", status=1).stderr, "^absent.glb: ")


class Check(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write_model("all/z.gltf")
        self.write_model("all/inner/warned.GLTF", nodes=SQUASHED)
        self.write_model("all/broken.vrm", nodes=BROKEN)
        self.write_model("all/.hidden/passed-over.gltf", nodes=BROKEN)
        self.write_model("all/notes.json", nodes=BROKEN)
        if not IS_WINDOWS:  # Wine shows a link as a plain folder.
            (self.folder / "all/inner/loop").symlink_to("..")

    def test_folder(self) -> None:
        done = self.ingot("check", "all/", status=1)
        lines = done.stdout.splitlines()
        self.assertRegex(lines[0], "^refused  all/broken.vrm: /nodes/0/mesh: ")
        self.assertEqual(lines[1:], ["warning  all/inner/warned.GLTF: rotation-normalized", "ok       all/z.gltf"])
        self.assertEqual(done.stderr, "3 files: 1 ok, 1 with warnings, 1 refused\n")
        self.assertEqual(self.ingot("check", "-q", "all", status=1).stdout.splitlines(), lines[:2])

    def test_json(self) -> None:
        broken, warned, sound = map(json.loads, self.ingot("check", "--json", "all", status=1).stdout.splitlines())
        error = broken["error"]
        self.assertEqual((broken["ok"], error["code"], error["location"]), (False, "invalid", "/nodes/0/mesh"))
        self.assertEqual((warned["ok"], warned["warnings"]), (True, 1))
        self.assertEqual(sound["hash"], self.info("all/z.gltf")["hash"])

    def test_warnings_fail_only_when_strict(self) -> None:
        self.ingot("check", "all/inner", "all/z.gltf")
        self.ingot("check", "all/inner", "--strict", status=1)

    def test_warnings_can_be_denied(self) -> None:
        done = self.ingot("check", "all/inner", "all/z.gltf", "--deny-warnings", status=1)
        self.assertRegex(done.stdout, "^refused  all/inner/warned.GLTF: /nodes/0.*rotation-normalized")
        self.assertEqual(done.stderr, "2 files: 1 ok, 0 with warnings, 1 refused\n")
        line = json.loads(self.ingot("check", "all/inner", "--deny-warnings", "--json", status=1).stdout)
        self.assertEqual((line["ok"], line["error"]["code"], line["warning_codes"]),
                         (False, "strict", ["rotation-normalized"]))

    def test_export_shows_them_too(self) -> None:
        done = self.ingot("export", "all/inner/warned.GLTF", "-o", "a.obj")
        self.assertRegex(done.stderr, "^all/inner/warned.GLTF: rotation-normalized: /nodes/0")

    def test_nothing_to_check_is_a_failure(self) -> None:
        (self.folder / "empty").mkdir()
        self.assertIn("has no .gltf", self.ingot("check", "empty", status=1).stderr)
        self.assertIn("refused  absent", self.ingot("check", "absent", status=1).stdout)


class Others(ProgramTest):
    def test_extensions(self) -> None:
        rows = {row["name"]: row for row in json.loads(self.ingot("extensions", "--json").stdout)}
        self.assertTrue(rows["KHR_materials_variants"]["claimed"])
        self.assertEqual([line.split()[0] for line in self.ingot("extensions").stdout.splitlines()[1:]], list(rows))

    def test_bench(self) -> None:
        result = json.loads(self.ingot("bench", SAMPLE, "--runs", "3", "--json").stdout)
        self.assertEqual(result["runs"], 3)
        self.assertTrue(0 < result["min_ms"] <= min(result["median_ms"], result["first_ms"]))
        self.assertIn("parse", [stage["name"] for stage in result["stages"]])
        self.assertLessEqual(sum(stage["min_ms"] for stage in result["stages"]), result["min_ms"] * 1.001)
        self.assertRegex(self.ingot("bench", SAMPLE, "--runs", "1").stdout, r"\n  total +\d")
        self.ingot("bench", self.write_model(nodes=BROKEN), status=1)

    def test_bench_decodes_images(self) -> None:
        if "INGOT_WITH_PNG" in self.ingot("check", "--json", "--decode-images", SAMPLE).stdout:
            self.skipTest("this build cannot decode PNG")
        result = json.loads(self.ingot("bench", SAMPLE, "--runs", "1", "--decode-images", "--json").stdout)
        self.assertEqual(result["stages"][-1]["name"], "decode")
        self.assertNotIn("decode", self.ingot("bench", SAMPLE, "--runs", "1").stdout)
        failed = self.ingot("bench", SAMPLE, "--decode-images", "--skip-images", status=1)
        self.assertIn("/images/0", failed.stderr)


if __name__ == "__main__":
    unittest.main()
