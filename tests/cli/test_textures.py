"""--textures, --texture-size and --decode-images, and the other commands on a cooked artifact."""

import json
import struct
import unittest
import zlib
from pathlib import Path
from typing import Any

from program import ProgramTest

MATERIAL = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "normalTexture": {"index": 1}}


def flat_png(side: int, color: bytes, rows: int | None = None) -> bytes:
    """With fewer `rows`, the file's framing is sound and its pixels are not."""

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">2I5B", side, side, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT" + zlib.compress((b"\0" + color * side) * (rows or side)))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND")


class Textures(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "color.png").write_bytes(flat_png(16, b"\xc8\x64\x32"))
        (self.folder / "normal.png").write_bytes(flat_png(16, b"\x80\x80\xff"))
        images = [{"uri": "color.png"}, {"uri": "normal.png"}]
        mesh = {"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}
        position = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
        accessors = [position | {"min": [0, 0, 0], "max": [1, 2, 0]}, position | {"type": "VEC2"}]
        textures = [{"source": 0}, {"source": 1}]
        self.write_model(images=images, textures=textures, materials=[MATERIAL], meshes=[mesh], accessors=accessors)
        self.commands = self.ingot("--help").stdout.split()
        if "INGOT_WITH_PNG" in self.ingot("check", "--json", "--decode-images", "model.gltf").stdout:
            self.skipTest("this build cannot decode PNG")

    def images(self, *arguments: str) -> list[tuple[str, int]]:
        model = json.loads(self.ingot("dump", *arguments).stdout)
        return [(image["format"], image["width"]) for image in model["images"]]

    def verdict(self, *arguments: str, status: int = 0) -> Any:
        return json.loads(self.ingot("check", "--json", "model.gltf", *arguments, status=status).stdout)

    def test_the_options_shrink_and_encode(self) -> None:
        self.assertEqual(self.images("model.gltf", "--texture-size", "8"), [("png", 8)] * 2)
        self.assertEqual(self.images("model.gltf", "--textures", "bc"), [("ktx2", 16)] * 2)
        self.ingot("info", "model.gltf", "--textures", "dds", status=2)
        self.ingot("info", "model.gltf", "--texture-size", "0", status=2)

    def test_libavif_is_found_when_it_is_first_needed(self) -> None:
        avif = Path(__file__).parents[2] / "fuzz/cases/ktx2/rgba-6x4.avif"
        (self.folder / "color.png").write_bytes(avif.read_bytes())
        if "INGOT_WITH_AVIF" in self.ingot("check", "--json", "--decode-images", "model.gltf").stdout:
            self.skipTest("this build cannot decode AVIF")
        self.assertEqual(self.images("model.gltf", "--textures", "png"), [("png", 6), ("png", 16)])

    def test_every_command_reads_a_cooked_artifact(self) -> None:
        if "compile" not in self.commands:
            self.skipTest("this build cannot compile")
        self.ingot("compile", "model.gltf", "-o", "model.ingot", "--textures", "bc", "--texture-size", "8")
        self.assertEqual(self.images("model.ingot"), [("ktx2", 8)] * 2)
        self.ingot("compile", "model.gltf", "-o", "model.ingot", "--textures", "bc", "--force")
        self.assertEqual(self.images("model.ingot"), [("ktx2", 16)] * 2)
        self.assertEqual(self.images("model.ingot", "--textures", "png"), [("png", 16)] * 2)
        self.assertIn("KTX2", self.ingot("info", "model.ingot").stdout)
        self.ingot("check", "model.ingot", "--decode-images", "--deny-warnings")
        self.ingot("export", "model.ingot", "-o", "model.obj")
        self.assertIn("decode", self.ingot("bench", "model.ingot", "--runs=1", "--decode-images").stdout)

    def test_damaged_pixels_are_found_only_by_decoding(self) -> None:
        self.assertEqual(self.verdict("--decode-images"), self.verdict())
        (self.folder / "normal.png").write_bytes(flat_png(16, b"\x80\x80\xff", rows=3))
        self.assertEqual(self.verdict()["warnings"], 0)
        verdict = self.verdict("--decode-images")
        self.assertEqual((verdict["ok"], verdict["warning_codes"]), (True, ["image-undecodable"]))
        self.assertEqual(verdict["report"][0]["subject"], "/images/1")
        self.assertIn("damaged", verdict["report"][0]["message"])
        self.assertFalse(self.verdict("--decode-images", "--deny-warnings", status=1)["ok"])
        self.assertIn("image-undecodable", self.ingot("check", "model.gltf", "--decode-images", "-q").stdout)

    def test_a_missing_image_is_one_warning(self) -> None:
        (self.folder / "color.png").unlink()
        self.assertEqual(self.verdict("--decode-images")["warning_codes"], ["image-missing"])
        self.ingot("check", "model.gltf", "--decode-images", "--skip-images", status=2)


if __name__ == "__main__":
    unittest.main()
