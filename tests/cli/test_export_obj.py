"""ingot export to OBJ, at rest and with --clip and --time."""

import base64
import struct
import unittest

from program import SAMPLE, TRIANGLE, ProgramTest


class ExportObj(ProgramTest):
    def write_clips(self) -> str:
        """Clips that move the triangle from 0 to 1 along x, and scale it up from nothing, in seconds 1 to 3."""
        data = TRIANGLE + struct.pack("<2f", 1, 3)
        floats = {"bufferView": 0, "componentType": 5126}
        accessors = [
            floats | {"count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 2, 0]},
            floats | {"count": 2, "type": "SCALAR", "byteOffset": len(TRIANGLE), "min": [1], "max": [3]},
            floats | {"count": 2, "type": "VEC3"},
        ]
        clips = [
            {
                "name": name,
                "samplers": [{"input": 1, "output": 2}],
                "channels": [{"sampler": 0, "target": {"node": 0, "path": path}}],
            }
            for name, path in [("Slide", "translation"), ("7", "scale")]
        ]
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        views = [{"buffer": 0, "byteLength": len(data)}]
        buffers = [{"byteLength": len(data), "uri": uri}]
        return self.write_model(accessors=accessors, animations=clips, bufferViews=views, buffers=buffers)

    def test_output_limit(self) -> None:
        model = self.write_model()
        for name in "out/a.obj", "out/a.cnj":
            done = self.ingot("export", model, "-o", name, "--max-output-bytes", "20", status=1)
            self.assertRegex(done.stderr, "--max-output-bytes|INGOT_WITH_XNA")
            self.assertEqual(list(self.folder.glob("out/*")), [])

    def test_vertex_colors_on_request(self) -> None:
        model = self.write_model(meshes=[{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 0}}]}])
        for options, line in ("", "\nv 1 0 0\n"), ("--vertex-colors", "\nv 1 0 0 1 0 0\n"):
            self.ingot("export", model, "-o", "a.obj", *options.split())
            self.assertIn(line, (self.folder / "a.obj").read_text())

    def test_materials_on_request(self) -> None:
        self.ingot("export", SAMPLE, "-o", "plain/a.obj")
        self.assertEqual([path.name for path in self.folder.glob("plain/*")], ["a.obj"])
        self.ingot("export", SAMPLE, "-o", "out/a b.obj", "--mtl")
        obj = [line.split() for line in (self.folder / "out/a b.obj").read_text().splitlines()]
        self.assertEqual(obj[0], ["mtllib", "a_b.mtl"])
        mtl = [line.split() for line in (self.folder / "out/a_b.mtl").read_text().splitlines() if line]
        self.assertEqual({row[1] for row in obj if row[0] == "usemtl"}, {row[1] for row in mtl if row[0] == "newmtl"})
        images = {row[-1] for row in mtl if row[0].startswith("map_")}
        self.assertEqual(images, {path.name for path in self.folder.glob("out/a_b.mtl.*")})
        self.assertTrue(images)
        size = sum(path.stat().st_size for path in self.folder.glob("out/*"))
        self.ingot("export", SAMPLE, "-o", "out/a b.obj", "--mtl", "--max-output-bytes", str(size))
        self.ingot("export", SAMPLE, "-o", "out/a b.obj", "--mtl", "--max-output-bytes", str(size - 1), status=1)
        self.assertIn("--mtl", self.ingot("export", SAMPLE, "-o", "a.glb", "--mtl", status=2).stderr)

    def test_a_cut_name_is_a_warning(self) -> None:
        for length in 1024, 1025:
            model = self.write_model(nodes=[{"mesh": 0, "name": "n" * length}])
            self.assertEqual("are cut" in self.ingot("export", model, "-o", "a.obj").stderr, length > 1024)

    def test_poses(self) -> None:
        model = self.write_clips()
        for options, second_vertex in [
            ("", "v 1 0 0"),
            ("--clip Slide", "v 1 0 0"),
            ("--clip 0 --time 1.5", "v 1.25 0 0"),
            ("--clip Slide --time 9", "v 2 0 0"),
            ("--clip 7 --time 2", "v 0.5 0 0"),
            ("--clip 0 --time 2 --axes unity --unit-scale 10", "v -15 0 0"),
        ]:
            self.ingot("export", model, "-o", "out.obj", *options.split())
            self.assertEqual((self.folder / "out.obj").read_text().splitlines()[2], second_vertex, options)

    def test_an_unknown_clip_lists_those_there_are(self) -> None:
        model = self.write_clips()
        for clip in ("Run", "2", "99999999999999999999999"):
            message = self.ingot("export", model, "-o", "out.obj", "--clip", clip, status=1).stderr
            self.assertRegex(message, rf"no clip '{clip}'.*\n +0  Slide  1 to 3 s\n +1  7 ")
        self.assertFalse((self.folder / "out.obj").exists())

    def test_wrong_usage(self) -> None:
        for options in ("-o out.obj --time 1", "-o out.obj --clip 0 --time soon", "-o out.stl", ""):
            self.ingot("export", self.write_clips(), *options.split(), status=2)


if __name__ == "__main__":
    unittest.main()
