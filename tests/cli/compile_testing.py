"""What the tests of `ingot compile` share: small models, and ways to run it."""

import base64
import json
import struct
import subprocess
import unittest
import zlib
from pathlib import Path
from typing import Any

from program import ENVIRONMENT, INGOT, ProgramTest

Document = dict[str, Any]


def png(shade: int) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack('>I', len(body) - 4) + body + struct.pack('>I', zlib.crc32(body))
    return (b'\x89PNG\r\n\x1a\n' + chunk(b'IHDR' + struct.pack('>IIBBBBB', 1, 1, 8, 0, 0, 0, 0)) +
            chunk(b'IDAT' + zlib.compress(bytes([0, shade]))) + chunk(b'IEND'))


def quad(**members: Any) -> Document:
    """Four vertices without normals and six indices."""
    data = struct.pack('<12f6H', 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 1, 0, 0, 1, 2, 0, 2, 3)
    uri = 'data:application/octet-stream;base64,' + base64.b64encode(data).decode()
    return {
        'asset': {'version': '2.0'},
        'buffers': [{'byteLength': len(data), 'uri': uri}],
        'bufferViews': [{'buffer': 0, 'byteLength': 48}, {'buffer': 0, 'byteOffset': 48, 'byteLength': 12}],
        'accessors': [
            {'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3', 'min': [0, 0, 0], 'max': [1, 1, 1]},
            {'bufferView': 1, 'componentType': 5123, 'count': 6, 'type': 'SCALAR'}],
        'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]}],
        'nodes': [{'mesh': 0}], 'scenes': [{'nodes': [0]}], **members}


@unittest.skipIf(subprocess.run([INGOT, 'help', 'compile'], capture_output=True).returncode, 'built without it')
class CompileTest(ProgramTest):
    def put(self, name: str, content: Document | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    def get(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def listing(self, name: str = '.') -> list[str]:
        base = self.folder / name
        return sorted(str(path.relative_to(base)) for path in base.rglob('*') if not path.is_dir())

    def says(self, *words: str, status: int = 0, env: dict[str, str] = ENVIRONMENT) -> str:
        """Returns standard output, or standard error if the program must fail."""
        done = subprocess.run([INGOT, *words], cwd=self.folder, env=env, capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout

    def compile_folder(self, *words: str, env: dict[str, str] = ENVIRONMENT) -> dict[str, str]:
        """Compiles art/ into out/. Returns each file's status, or the message of its error."""
        done = subprocess.run([INGOT, 'compile', 'art', '-o', 'out', '--json', *words], cwd=self.folder, env=env,
                              capture_output=True, text=True, timeout=120)
        *lines, last = map(json.loads, done.stdout.splitlines())
        statuses = [line['status'] for line in lines]
        self.assertEqual(last['summary'].pop('with_warnings'), sum(bool(line.get('warnings')) for line in lines))
        self.assertEqual(last['summary'], {name.replace('-', '_'): statuses.count(name)
                                           for name in ('compiled', 'up-to-date', 'failed')})
        self.assertEqual(done.returncode, 'failed' in statuses, done.stderr)
        return {line['file'][len('art/'):]: line['error']['message'] if 'error' in line else line['status']
                for line in lines}
