"""Whatever happens to a worker, its parent or the disk, the output is the old file or the new one."""

import os
import resource
import signal
import subprocess
import time
import unittest

from compile_testing import CompileTest, quad
from program import BUILD, ENVIRONMENT, INGOT

LIBRARY = BUILD / 'tests/artifact/libfault_injection.so'
FORCE = ('compile', 'a.gltf', '-o', 'out/a.ingot', '--force')


def injecting(name: str, **settings: str) -> dict[str, str]:
    sanitizer = ENVIRONMENT['ASAN_OPTIONS'] + ':verify_asan_link_order=0'
    return {**ENVIRONMENT, 'LD_PRELOAD': str(LIBRARY), 'ASAN_OPTIONS': sanitizer, 'FAULT': name,
            **settings}


@unittest.skipUnless(LIBRARY.exists(), 'needs Linux')
class Publishing(CompileTest):
    def setUp(self) -> None:
        super().setUp()
        self.put('a.gltf', quad())
        self.put('out/a.ingot', b'old')

    def assert_untouched(self) -> None:
        self.assertEqual(self.listing('out'), ['a.ingot'])
        self.assertEqual(self.get('out/a.ingot'), b'old')

    def test_replaces_only_by_force(self) -> None:
        self.assertIn('--force', self.says(*FORCE[:-1], status=1))
        self.assert_untouched()
        self.assertIn('source itself', self.says('compile', 'a.gltf', '-o', './a.gltf', '--force', status=1))
        (self.folder / 'link').symlink_to('out/a.ingot')
        self.assertIn('never replaced', self.says('compile', 'a.gltf', '-o', 'link', '--force', status=1))
        self.says(*FORCE)
        self.says('check', 'out/a.ingot')

    def test_faults_in_mid_write(self) -> None:
        for name, words, complaint in [
                ('kill-worker', '', 'died of signal 9'),
                ('full-disk', '', 'the disk is full'),
                ('hang', '--max-seconds 0.5', 'limit on seconds'),
                ('stop', '--max-seconds 0.5', 'limit on seconds'),
                ('exhaust-memory', '--max-memory 256M', 'memory cap of 256'),
                ('corrupt', '', 'SHA-256'),
                ('edit-source', '', 'has changed')]:
            with self.subTest(name):
                env = injecting(name, FAULT_FILE='a.gltf')
                self.assertIn(complaint, self.says(*FORCE, *words.split(), status=1, env=env))
                self.assert_untouched()

    def test_the_system_refuses_the_size(self) -> None:
        done = subprocess.run([INGOT, *FORCE], cwd=self.folder, capture_output=True, text=True,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
        self.assertEqual(done.returncode, 1)
        self.assertIn('no file that large', done.stderr)
        self.assert_untouched()

    def test_killed_parent(self) -> None:
        # This returns only when the worker, which holds the same pipes, has died too.
        self.says(*FORCE, status=-signal.SIGKILL, env=injecting('kill-parent'))
        self.assertEqual(self.get('out/a.ingot'), b'old')
        self.assertEqual(len(self.listing('out')), 2)
        subprocess.run(['flock', self.listing('out')[0], 'true'], cwd=self.folder / 'out', check=True)
        self.says('compile', 'a.gltf', '-o', 'out/b.ingot')
        self.assertEqual(self.listing('out'), ['a.ingot', 'b.ingot'])

    def test_interrupted_parent(self) -> None:
        self.says(*FORCE, status=-signal.SIGTERM, env=injecting('interrupt'))
        self.assert_untouched()

    def test_a_crash_fails_one_file(self) -> None:
        self.put('art/big.gltf', quad(extras='x' * 9000))
        self.put('art/small.gltf', quad())
        results = self.compile_folder(env=injecting('kill-worker', FAULT_SIZE='9000'))
        self.assertIn('signal 9', results['big.gltf'])
        self.assertEqual(results['small.gltf'], 'compiled')

    def race(self, *words: str) -> list[int]:
        """Two compilers, which are both in mid-write before either goes on."""
        self.put('b.gltf', quad(extras='b'))
        os.mkfifo(self.folder / 'meeting')
        roles: dict[str, dict[str, str]] = {'a.gltf': {'FAULT_READS': '1'}, 'b.gltf': {}}
        racers = [subprocess.Popen([INGOT, 'compile', source, '-o', 'race/x.ingot', *words], cwd=self.folder,
                                   stderr=subprocess.DEVNULL, env=injecting('meet', FAULT_FILE='meeting', **role))
                  for source, role in roles.items()]
        statuses = [racer.wait(120) for racer in racers]
        self.assertEqual(self.listing('race'), ['x.ingot'])
        winners = [self.says('dump', source) for source, status in zip(roles, statuses) if status == 0]
        self.assertIn(self.says('dump', 'race/x.ingot'), winners)
        return sorted(statuses)

    def test_two_compiles_of_one_folder(self) -> None:
        """The first waits in mid-write of a.ingot, and finds both that and b.ingot taken when it goes on."""
        self.put('art/a.gltf', quad(extras='x' * 9000))
        self.put('art/b.gltf', quad())
        os.mkfifo(self.folder / 'meeting')
        command = ('compile', 'art', '-o', 'both', '-j1')
        first = subprocess.Popen([INGOT, *command], cwd=self.folder, stdout=subprocess.PIPE, text=True,
                                 env=injecting('meet', FAULT_FILE='meeting', FAULT_SIZE='9000'))
        while first.poll() is None and not self.listing('both'):
            time.sleep(0.01)
        self.assertIn('2 compiled', self.says(*command))
        meeting = os.open(self.folder / 'meeting', os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, meeting)
        self.assertIn('2 up to date, 0 failed', first.communicate(timeout=120)[0])
        self.assertEqual((first.returncode, self.listing('both')), (0, ['a.ingot', 'b.ingot']))

    def test_race(self) -> None:
        self.assertEqual(self.race(), [0, 1])

    def test_race_by_force(self) -> None:
        self.assertEqual(self.race('--force'), [0, 0])


if __name__ == '__main__':
    unittest.main()
