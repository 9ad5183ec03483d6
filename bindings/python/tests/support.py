"""What the tests share: where the files are, and small models. INGOT_NATIVE_DIR names the build folder."""

import base64
import json
import os
import socket
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy as np

import ingot

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ["INGOT_NATIVE_DIR"]).resolve()
SAMPLE = BUILD / "sample.glb"
MODELS = ROOT / "tests/compatibility/models"
CORPUS = ROOT.parent / "shared/corpus"

needs_corpus = unittest.skipUnless(CORPUS.is_dir(), "the corpus is not in ../shared")


class Case(unittest.TestCase):
    """Has a scratch folder, and fails on a warning that it does not expect."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(warnings.catch_warnings(action="error", category=ingot.IngotWarning))

    def refusal(self, code, call, *arguments, **options):
        with self.assertRaises(ingot.Error) as caught:
            call(*arguments, **options)
        self.assertEqual(caught.exception.code.name.lower(), code, caught.exception)
        return caught.exception


def run_program(*arguments):
    return subprocess.run([BUILD / "ingot", *map(str, arguments)], capture_output=True, check=True).stdout


def require_only_loopback():
    """Dask looks for the machine's public address, so it runs only where there is none."""
    names = [name for _, name in socket.if_nameindex()]
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    if names != ["lo"] or routes:
        raise RuntimeError(f"this needs a network namespace with only loopback, as ./dev test python makes: {names}")


def triangle(buffer_uri=None, **members):
    """The text of a glTF file with a right triangle, with UVs equal to x and y; and its buffer."""
    corners = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]], np.float32)
    data = corners.tobytes() + corners[:, :2].tobytes()
    accessor = {"bufferView": 0, "componentType": 5126, "count": 3}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(data), "uri": buffer_uri or data_uri(data, "application/octet-stream")}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 24}],
        "accessors": [
            accessor | {"type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
            accessor | {"type": "VEC2", "bufferView": 1},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}}]}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
    }
    return json.dumps(document | members).encode(), data


def textured(image, **slot):
    """The members for `triangle` that give it a base colour texture."""
    return {
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"name": "paint", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, **slot}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": image if isinstance(image, str) else data_uri(image, "image/png")}],
    }


def data_uri(data, kind):
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"
