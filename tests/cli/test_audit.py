"""ingot audit: its figures, credits, budgets and forms. test_audit_page.py has the page in a browser."""

import base64
import csv
import json
import math
import struct
import unittest
import zlib
from typing import Any

from program import SAMPLE, ProgramTest

# Three positions, three generated normals and three generated indices.
TRIANGLE_BYTES = 3 * (12 + 12 + 4)


def png(width: int, height: int) -> bytes:
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0),
              b"IDAT" + zlib.compress(bytes((width + 1) * height)), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)


class Audit(ProgramTest):
    def rows(self, *arguments: Any, status: int = 0) -> Any:
        lines = self.ingot("audit", "--json", *arguments, status=status).stdout.splitlines()
        return [json.loads(line) for line in lines]

    def breaches(self, model: Any, budget: dict[str, Any], *options: str) -> Any:
        (self.folder / "budget.json").write_text(json.dumps(budget))
        row, = self.rows(model, "--budget", "budget.json", *options, status=1)
        self.assertEqual((row["ok"], row["verdict"]), (False, "over-budget"))
        return {breach["budget"]: breach for breach in row["breaches"]}

    def write_textured(self, width: int, height: int) -> str:
        """Two materials use one image, and a larger one is unused."""
        (self.folder / "used.png").write_bytes(png(width, height))
        spare = "data:image/png;base64," + base64.b64encode(png(2 * width, height)).decode()
        return self.write_model(images=[{"uri": "used.png"}, {"uri": spare}], textures=[{"source": 0}] * 2,
                                materials=[{"emissiveTexture": {"index": i}} for i in range(2)])

    def test_placements_count_as_draws_and_shared_arrays_once(self) -> None:
        copies = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}
        name = self.write_model(nodes=[{"mesh": 0}, {"mesh": 0}, {"mesh": 0, "extensions": copies}],
                                scenes=[{"nodes": [0, 1, 2]}], extensionsUsed=list(copies))
        row, = self.rows(name)
        expected = {"file": name, "ok": True, "verdict": "ok", "triangles": 1, "instanced_triangles": 5, "vertices": 3,
                    "draw_calls": 3, "materials": 0, "gpu_bytes": TRIANGLE_BYTES + 3 * 64, "size": [2, 4, 0],
                    "file_bytes": (self.folder / name).stat().st_size}
        self.assertEqual({key: row[key] for key in expected}, expected)

    def test_textures_in_use_count_once_with_their_mips(self) -> None:
        row, = self.rows(self.write_textured(8, 4))
        self.assertEqual((row["texture_width"], row["texture_height"]), (8, 4))
        self.assertEqual(row["texture_bytes"], 4 * (32 + 8 + 2 + 1))
        self.assertEqual(row["file_bytes"], sum(path.stat().st_size for path in self.folder.iterdir()))

    def test_skipped_images_are_not_passed_in_silence(self) -> None:
        self.assertIn("no texture counts", self.ingot("audit", self.write_textured(8, 8), "--skip-images").stderr)

    def test_cooked_textures_count_as_blocks(self) -> None:
        if "\n  compile " not in self.ingot("--help").stdout:
            self.skipTest("no compiler")
        self.ingot("compile", self.write_textured(8, 8), "-o", "a.ingot", "--textures", "bc")
        self.assertEqual(self.rows("a.ingot")[0]["texture_bytes"], 16 * (4 + 1 + 1 + 1))

    def test_size_is_of_the_vertices_and_in_metres(self) -> None:
        turn = [0, 0, -math.sin(math.pi / 8), math.cos(math.pi / 8)]
        name = self.write_model(nodes=[{"mesh": 0, "rotation": turn}])
        for options in "--unit-scale=1", "--unit-scale=100":
            size = self.rows(name, options)[0]["size"]
            # The box of the turned box would be 3 by 3, in these units.
            self.assertEqual([round(side * math.sqrt(2), 4) for side in size], [2, 3, 0])

    def test_info_has_the_same_figures(self) -> None:
        row, info = self.rows(SAMPLE)[0], self.info(SAMPLE)
        self.assertEqual({key: row[key] for key in info["weight"]}, info["weight"])
        self.assertTrue(row["joints"] and row["clips"] and row["texture_bytes"])
        for side, low, high in zip(row["size"], *info["exact_bounds"].values()):
            self.assertAlmostEqual(side, high - low, 5)
        self.assertIn(f'Draws      {row["draw_calls"]} call', self.ingot("info", SAMPLE).stdout)

    def test_credits(self) -> None:
        packets = [{"dc:creator": "Not the file's"},
                   {"dc:creator": {"@list": ["A", "B"]},
                    "dc:rights": {"@type": "rdf:Alt", "rdf:_1": {"@language": "en", "@value": "CC0"}}}]
        cases: list[tuple[Any, Any, tuple[str, str]]] = [
            ({"extras": {"author": "A \u00e9", "license": "CC-BY-4.0"}}, {}, ("A \u00e9", "CC-BY-4.0")),
            ({"extras": {"author": 5, "authors": [{"name": "A"}, "", "B"], "license": {}}}, {}, ("A, B", "")),
            ({"extras": {"authors": ["A"] * 40}}, {}, ("A, " * 31 + "A and 8 more", "")),
            ({"extensions": {"KHR_xmp_json_ld": {"packet": 1}}}, {"KHR_xmp_json_ld": {"packets": packets}},
             ("A, B", "CC0")),
            ({}, {"KHR_xmp_json_ld": {"packets": packets}}, ("", "")),
            ({}, {"VRM": {"meta": {"author": "A", "licenseName": "CC_BY"}}}, ("A", "CC_BY")),
            ({}, {"VRM": {"meta": {"licenseName": "Other", "otherLicenseUrl": "terms.txt"}}}, ("", "terms.txt")),
            ({}, {"VRMC_vrm": {"meta": {"authors": ["A", "B"], "licenseUrl": "terms"}}}, ("A, B", "terms")),
        ]
        names = [self.write_model(f"{i}.gltf", asset={"version": "2.0"} | asset, extensions=extensions,
                                  extensionsUsed=["KHR_xmp_json_ld", "VRM", "VRMC_vrm"])
                 for i, (asset, extensions, _) in enumerate(cases)]
        self.assertEqual([(row["author"], row["license"]) for row in self.rows(*names)], [case[2] for case in cases])
        self.assertEqual(self.info(names[0])["license"], "CC-BY-4.0")

    def test_every_breach_at_once(self) -> None:
        figures = ["file_bytes", "triangles", "vertices", "draw_calls", "materials", "joints", "clips", "gpu_bytes"]
        others = ["accessors", "buffer_views", "json_bytes", "json_depth", "indices", "nodes", "image_pixels",
                  "output_bytes", "memory"]
        found = self.breaches(SAMPLE, dict.fromkeys(others, 1) | dict.fromkeys(figures, 0) | {"seconds": 1e-9})
        self.assertEqual(set(found), {*figures, *others, "seconds"})
        row, = self.rows(SAMPLE)
        self.assertEqual([found[key]["found"] for key in figures], [row[key] for key in figures])
        size, = struct.unpack_from("<I", SAMPLE.read_bytes(), 12)
        self.assertEqual((found["json_bytes"]["found"], found["json_bytes"]["limit"]), (size, 1))
        (self.folder / "exact.json").write_text(json.dumps({key: row[key] for key in figures}))
        self.assertEqual(self.rows(SAMPLE, "--budget", "exact.json")[0]["breaches"], [])

    def test_the_suggested_options(self) -> None:
        name = self.write_textured(96, 48)
        found = self.breaches(name, {"texture_size": 95, "gpu_bytes": 8000, "self_contained": True})
        self.assertEqual({key: breach["option"] for key, breach in found.items()},
                         {"texture_size": "--texture-size 64", "gpu_bytes": "--texture-size 32",
                          "self_contained": "-o OUT.glb"})
        triangles = self.rows(SAMPLE)[0]["triangles"]
        self.assertEqual(self.breaches(SAMPLE, {"triangles": triangles // 3})["triangles"]["option"],
                         "--optimize --lods 2 --lod 2")

    def test_limits_still_refuse_and_a_bad_budget_stops_all(self) -> None:
        (self.folder / "budget.json").write_text('{"accessors": 1}')
        row, = self.rows(SAMPLE, "--budget", "budget.json", "--max-accessors", "2", status=1)
        self.assertEqual((row["verdict"], row["error"]["code"], row["triangles"]), ("refused", "limit", None))
        self.assertEqual(row["file_bytes"], SAMPLE.stat().st_size)
        for text, complaint in ('{"polygons": 1}', "is no budget"), ('{"triangles": -1}', "whole number"):
            (self.folder / "budget.json").write_text(text)
            done = self.ingot("audit", SAMPLE, "--budget", "budget.json", status=1)
            self.assertEqual((done.stdout, complaint in done.stderr), ("", True))
        self.assertTrue(self.rows(SAMPLE, "--budget", "upload")[0]["ok"])

    def test_rows_keep_their_order_across_batches_and_threads(self) -> None:
        names = [self.write_model(f"art/{i:03}.gltf") for i in range(200)]
        (self.folder / names[150]).write_text("{")
        rows = self.rows("art", "--jobs", "3", status=1)
        self.assertEqual([(row["file"], row["ok"]) for row in rows], [(name, name != names[150]) for name in names])
        self.assertEqual(rows, self.rows("art", "--threads", "1", status=1))

    def test_the_table_is_sorted_and_escaped(self) -> None:
        self.write_model("a.gltf", asset={"version": "2.0", "generator": "\x1b[2J", "extras": {"license": "MIT"}})
        self.write_model("b.gltf", nodes=[{"mesh": 0}] * 2, scenes=[{"nodes": [0, 1]}])
        for key, first, second in ("draws", "b.gltf", "a.gltf"), ("file", "a.gltf", "b.gltf"):
            table = self.ingot("audit", ".", "--sort", key).stdout
            self.assertLess(table.index(first), table.index(second))
        self.assertIn("a.gltf  (\\u001b[2J)\n", table)
        self.assertIn("Licence: MIT\n", table)

    def test_a_spreadsheet_gets_text(self) -> None:
        cases = {'=HYPERLINK("x")': '\'=HYPERLINK("x")', " @a": "' @a", "-1+a": "'-1+a", "\uff1d1+a": "'\uff1d1+a",
                 "007": "'007", "a;=1": "a;'=1", "a,\nb": "a,\\u000ab", "\t=1": "\\u0009=1", "Maya 4": "Maya 4"}
        names = [self.write_model(f"={i}.gltf", asset={"version": "2.0", "generator": text})
                 for i, text in enumerate(cases)]
        rows = list(csv.DictReader(self.ingot("audit", "--csv", *names, "gone.glb", status=1).stdout.splitlines()))
        self.assertEqual([row["generator"] for row in rows], [*cases.values(), ""])
        self.assertEqual((rows[0]["file"], rows[0]["gpu_bytes"], rows[0]["size_y"]),
                         ("'=0.gltf", str(TRIANGLE_BYTES), "2"))
        self.assertEqual((rows[-1]["verdict"], rows[-1]["triangles"], rows[-1]["breaches"]), ("refused", "", ""))

    def test_a_page_replaces_only_an_audit_page(self) -> None:
        arguments = "audit", self.write_model(), "--no-pictures", "--html"
        for _ in range(2):
            self.ingot(*arguments, "out")
        self.assertEqual([path.name for path in (self.folder / "out").iterdir()], ["index.html"])
        (self.folder / "index.html").write_text("mine")
        self.assertIn("is not an audit page", self.ingot(*arguments, ".", status=1).stderr)
        self.assertEqual((self.folder / "index.html").read_text(), "mine")

    def test_wrong_usage(self) -> None:
        for options in "--json --csv", "--csv --sort gpu", "--sort mass", "--no-pictures", "--html=":
            self.ingot("audit", SAMPLE, *options.split(), status=2)


if __name__ == "__main__":
    unittest.main()
