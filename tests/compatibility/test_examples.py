"""Runs the examples of release 1, from ../install/frozen. Each must print what it printed then."""

import os
import re
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = Path(os.environ["INGOT_BUILD"]) / "tests/compatibility"


def run(name: str, *arguments: str | Path) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([PROGRAMS / f"frozen_{name}", *arguments], cwd=HERE, capture_output=True, text=True)


class Examples(unittest.TestCase):
    def test_print_the_same(self) -> None:
        runs = re.findall(r"^\$ (.*)\n([^$]*)", (HERE / "release_1/examples.txt").read_text(), re.MULTILINE)
        self.assertEqual(len(runs), 4)
        for command, output in runs:
            with self.subTest(command):
                done = run(*command.split())
                self.assertEqual((done.returncode, done.stdout), (0, output), done.stderr)

    @unittest.skipUnless((PROGRAMS / "frozen_gl_picture").exists(), "built without ingot_gl")
    def test_draws_a_picture(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            picture = Path(folder, "hill.png")
            done = run("gl_picture", "programs/data/hill.gltf", picture)
            if done.returncode and re.search("EGL|OpenGL|INGOT_WITH_PNG", done.stderr):
                self.skipTest(done.stderr)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual(struct.unpack_from(">4s12xII", picture.read_bytes()), (b"\x89PNG", 256, 256))


if __name__ == "__main__":
    unittest.main()
