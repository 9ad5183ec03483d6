"""ingot view, driven by xdotool on an Xvfb of its own. Usage: test_view_command.py INGOT"""
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path

from pictures import BACKGROUND, BLUE, GREEN, INGOT, RED, SKELETON, SKIPPED, Picture, square

SIZE = 96
PATIENCE_SECONDS = 60
# GLFW unloads GLX and the driver as it ends, and what they kept then looks leaked.
os.environ['LSAN_OPTIONS'] = 'detect_leaks=0'


class View(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.model, self.log = self.folder / 'model.gltf', self.folder / 'log'
        self.model.write_text(square(RED))
        server = self.start(['Xvfb', '-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', f'{SIZE}x{SIZE}x24',
                             '-nocursor', '-fbdir', str(self.folder)], {}, subprocess.DEVNULL)
        assert server.stdout
        self.display = {'DISPLAY': ':' + server.stdout.readline().strip()}

    def start(self, command: list[str], environment: dict[str, str], errors: int) -> 'subprocess.Popen[str]':
        process = self.enterContext(subprocess.Popen(command, env={**os.environ, **environment}, text=True,
                                                     stdout=subprocess.PIPE, stderr=errors))
        self.addCleanup(process.terminate)
        return process

    def open_view(self, options: str) -> None:
        with self.log.open('w') as log:
            self.view = self.start([INGOT, 'view', str(self.model), '--size', str(SIZE), *options.split()],
                                   self.display, log.fileno())
        self.expect('the model', lambda screen: screen.share(RED) > 0)
        self.act('mousemove 48 48')

    def act(self, line: str) -> None:
        subprocess.run(['xdotool', *line.split()], env={**os.environ, **self.display}, check=True)

    def screen(self) -> Picture:
        """Xvfb keeps it in an XWD file, whose last bytes are the pixels as BGRX."""
        data = (self.folder / 'Xvfb_screen0').read_bytes()[-4 * SIZE * SIZE:]
        return Picture(SIZE, SIZE, [(r, g, b) for b, g, r in struct.iter_unpack('BBBx', data)])

    def expect(self, what: str, holds: Callable[[Picture], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds(self.screen()):
            self.assertIsNone(self.view.poll(), self.log.read_text())
            self.assertLess(time.monotonic(), deadline, f'{what} never showed: {self.log.read_text()}')
            time.sleep(.03)

    def test_mouse_and_keys(self) -> None:
        self.open_view('--clip 0 --time 0 --eye 0,0,2 --fov 90')
        self.expect('a sixteenth', lambda screen: abs(screen.share(RED) - 1 / 16) < .01)
        self.act('click --repeat 5 --delay 10 4')
        self.expect('the zoom', lambda screen: screen.share(RED) > .2)
        self.act('key s')
        self.expect('the skeleton', lambda screen: screen.share(SKELETON) > 0)
        self.act('key s v')
        self.expect('the variant', lambda screen: screen.share(BLUE) > .2 and screen.share(SKELETON) == 0)
        self.act('key space')
        self.expect('the clip', lambda screen: screen.at(.4, .5) == BACKGROUND and screen.at(.8, .5) == BLUE)
        self.act('key Right mousemove 8 48 mousedown 1 mousemove 84 48 mouseup 1')
        self.expect('the unseen back', lambda screen: screen.share(BACKGROUND) == 1)
        self.act('keydown q')
        self.assertEqual(self.view.wait(PATIENCE_SECONDS), 0, self.log.read_text())

    def test_a_broken_save_keeps_the_last_good_model(self) -> None:
        self.open_view('--clip 0 --time 0')
        self.model.write_text(square(GREEN)[:200])
        self.expect('the error', lambda _: 'keeping the last good model' in self.log.read_text())
        self.assertIn('line 1', self.log.read_text())
        self.act('key s')
        self.expect('the old model, drawn anew', lambda screen: screen.share(SKELETON) > 0 and screen.share(RED) > .2)
        (self.folder / 'next').write_text(square(GREEN))
        (self.folder / 'next').replace(self.model)
        self.expect('the new model', lambda screen: screen.share(GREEN) > .2)

    def test_without_a_display_it_points_to_render(self) -> None:
        done = subprocess.run([INGOT, 'view', str(self.model)], text=True, capture_output=True,
                              env={**os.environ, 'DISPLAY': '', 'WAYLAND_DISPLAY': ''})
        self.assertEqual(done.returncode, 1)
        self.assertIn('ingot render', done.stderr)


def has_window() -> bool:
    done = subprocess.run([INGOT, 'view', 'absent.glb'], text=True, capture_output=True)
    return 'this build' not in done.stderr and all(map(shutil.which, ['Xvfb', 'xdotool']))


if __name__ == '__main__':
    if not has_window():
        sys.exit(SKIPPED)
    unittest.main()
