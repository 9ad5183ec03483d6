"""What only the program for Windows does. It runs under Wine, where each of its processes is one of this system's."""

import array
import os
import random
import signal
import subprocess
import time
import unittest
from contextlib import suppress
from pathlib import Path

from compile_testing import CompileTest, png, quad
from program import INGOT

SLOW = ('compile', 'slow.gltf', '-o', 'out/a.ingot', '-f', '--smooth-normals', '--optimize', '--lods', '16')


class Names(CompileTest):
    def test_arguments_are_not_bound_by_the_code_page(self) -> None:
        self.put('модели/ロボット 😀.gltf', quad(images=[{'uri': 'données.png'}]))
        self.put('модели/données.png', png(1))
        self.put('предел.json', {'nodes': 1})
        self.says('compile', 'модели', '-o', '出力', '--budget', 'предел.json', '--depfile', '出力/é.d')
        self.assertEqual(self.listing('出力'), ['é.d', 'ロボット 😀.ingot'])
        self.assertRegex(self.get('出力/é.d').decode(), r'\n  Z:/.*/модели/données\.png ')
        self.assertEqual(self.says('check', '出力'), 'ok       出力/ロボット 😀.ingot\n')

    def test_backslashes_drives_and_wildcards(self) -> None:
        self.put('art/a.gltf', quad())
        self.put('art/b.gltf', quad())
        self.says('compile', 'art\\a.gltf', '-o', 'Z:' + str(self.folder / 'out/deep').replace('/', '\\') + '\\')
        self.says('export', '.\\art\\b.gltf', '--output=out\\b.obj')
        self.assertEqual(self.listing('out'), ['b.obj', 'deep/a.ingot'])
        self.assertEqual(self.says('check', 'art\\*.gltf'), 'ok       art/a.gltf\nok       art/b.gltf\n')
        self.assertIn('source itself', self.says('compile', 'art/a.gltf', '-f', '-o', 'ART\\A.GLTF', status=1))

    def test_drawing_is_left_out(self) -> None:
        self.assertIn('not available on Windows', self.says('render', 'a.gltf', '-o', 'a.png', status=1))


class Workers(CompileTest):
    def setUp(self) -> None:
        super().setUp()
        count = 900000
        self.put('slow.bin', array.array('f', random.Random(1).choices(range(100), k=3 * count)).tobytes())
        self.put('slow.gltf', quad(
            buffers=[{'uri': 'slow.bin', 'byteLength': 12 * count}],
            bufferViews=[{'buffer': 0, 'byteLength': 12 * count}],
            accessors=[{'bufferView': 0, 'componentType': 5126, 'count': count, 'type': 'VEC3'}],
            meshes=[{'primitives': [{'attributes': {'POSITION': 0}}]}]))
        self.put('out/a.ingot', b'old')

    def assert_untouched(self) -> None:
        self.assertEqual((self.listing('out'), self.get('out/a.ingot')), (['a.ingot'], b'old'))

    def workers(self, parent: int) -> list[int]:
        """Only this test's processes work in its folder."""
        found = []
        for process in Path('/proc').glob('[0-9]*'):
            with suppress(OSError):
                if (process / 'cwd').samefile(self.folder) and b'ingot.exe' in (process / 'cmdline').read_bytes():
                    found.append(int(process.name))
        return [number for number in found if number != parent]

    def start(self) -> tuple['subprocess.Popen[str]', int]:
        parent = subprocess.Popen([INGOT, *SLOW], cwd=self.folder, stderr=subprocess.PIPE, text=True,
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(parent.kill)
        while parent.poll() is None:
            for worker in self.workers(parent.pid):
                with suppress(OSError):
                    if int(Path(f'/proc/{worker}/statm').read_text().split()[1]) * os.sysconf('SC_PAGE_SIZE') > 40e6:
                        return parent, worker
            time.sleep(0.01)
        self.fail('no worker was seen at work')

    def test_the_deadline(self) -> None:
        self.assertIn('limit on seconds', self.says(*SLOW, '--max-seconds', '0.1', status=1))
        self.assert_untouched()

    def test_a_killed_worker_fails_its_file(self) -> None:
        parent, worker = self.start()
        os.kill(worker, signal.SIGKILL)
        self.assertIn('and no result', parent.communicate(timeout=120)[1])
        self.assertEqual(parent.returncode, 1)
        self.assert_untouched()

    def test_a_killed_parent_takes_its_worker_along(self) -> None:
        parent, _ = self.start()
        parent.kill()
        parent.communicate(timeout=120)  # The worker holds the pipe too.
        self.assertEqual([len(self.get('out/' + name)) for name in self.listing('out')], [0, len(b'old')])
        self.put('b.gltf', quad())
        self.says('compile', 'b.gltf', '-o', 'out/b.ingot')
        self.assertEqual(self.listing('out'), ['a.ingot', 'b.ingot'])

    def test_ctrl_c_leaves_nothing(self) -> None:
        parent, _ = self.start()
        parent.send_signal(signal.SIGINT)
        parent.communicate(timeout=120)
        self.assertNotEqual(parent.returncode, 0)
        self.assert_untouched()


if __name__ == '__main__':
    unittest.main()
