"""Runs the ingot program of the build in INGOT_BUILD, on models that a test writes."""

import base64
import json
import os
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

BUILD = Path(os.environ["INGOT_BUILD"]).resolve()
INGOT = BUILD / "ingot"
IS_WINDOWS = (BUILD / "ingot.exe").exists()  # INGOT then runs it under Wine.
SAMPLE = BUILD / "sample.glb"
TRIANGLE = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 2, 0)
# By default a sanitizer exits with 1, which would pass for a refusal.
ENVIRONMENT = os.environ | {f"{name}SAN_OPTIONS": "exitcode=99" for name in ("A", "UB", "L", "T")}


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def write_model(self, name: str = "model.gltf", **members: Any) -> str:
        """A triangle from (0, 0, 0) to (1, 2, 0), with some top-level members replaced."""
        accessor = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
        uri = "data:application/octet-stream;base64," + base64.b64encode(TRIANGLE).decode()
        document = {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [accessor | {"min": [0, 0, 0], "max": [1, 2, 0]}],
            "bufferViews": [{"buffer": 0, "byteLength": len(TRIANGLE)}],
            "buffers": [{"byteLength": len(TRIANGLE), "uri": uri}],
        }
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(json.dumps(document | members))
        return name

    def ingot(self, *arguments: str | Path, status: int = 0) -> "subprocess.CompletedProcess[str]":
        command = [INGOT, *arguments]
        done = subprocess.run(command, cwd=self.folder, env=ENVIRONMENT, capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, status, f"{arguments}: {done.stderr}")
        return done

    def info(self, *arguments: str | Path) -> Any:
        return json.loads(self.ingot("info", "--json", *arguments).stdout)
