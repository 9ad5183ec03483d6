"""ingot render, as a user runs it. Usage: test_render_command.py INGOT"""
import json
import math
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from pictures import (BACKGROUND, BLUE, GREEN, INGOT, RED, SKELETON, SKIPPED, Picture, Point, octahedron, read_png,
                      shapes, square)


class Render(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / 'red.gltf').write_text(square(RED))

    def run_render(self, line: str, status: int = 0, **environment: str) -> str:
        done = subprocess.run([INGOT, 'render', *line.split()], cwd=self.folder, text=True, capture_output=True,
                              env={**os.environ, 'DISPLAY': '', **environment})
        self.assertEqual(done.returncode, status, done.stderr)
        self.printed = done.stdout
        return done.stderr

    def picture(self, line: str) -> Picture:
        self.assertEqual(self.run_render(line + ' -o out.png'), '')
        return read_png(self.folder / 'out.png')

    def thumbnails(self, options: str = '', **models: str) -> dict[str, Picture]:
        """In one run, which is much faster than a run for each."""
        (self.folder / 'in').mkdir(exist_ok=True)
        for name, text in models.items():
            (self.folder / f'in/{name}.gltf').write_text(text)
        self.run_render(f'in -o out --size 48 --samples 1 --pass color {options}')
        return {path.stem: read_png(path) for path in (self.folder / 'out').iterdir()}

    def cameras(self, line: str) -> list[Any]:
        self.run_render(line + ' -o out.png --json')
        return [json.loads(each) for each in self.printed.splitlines()]

    def test_the_subject_fills_the_picture(self) -> None:
        gem = RED, octahedron(1)
        ground: list[Point] = [(-900, -1, 500), (900, -1, 500), (0, -1, -900)]
        made = self.thumbnails(alone=shapes(gem), ground=shapes((GREEN, ground), gem),
                               sky=shapes((BLUE, octahedron(1e5, True)), gem),
                               both=shapes(gem, (BLUE, octahedron(2000, True)), (GREEN, ground)),
                               house=shapes((BLUE, octahedron(50)), gem))
        margins = made['alone'].margins(RED)
        self.assertTrue(1 <= min(margins) and max(margins[2:]) <= 3, margins)
        self.assertEqual([made[name].margins(RED) for name in ('ground', 'sky', 'both')], [margins] * 3)
        self.assertEqual((made['both'].at(0, .99)[:3], made['sky'].at(0, 0)[:3]), (GREEN, BLUE))
        self.assertEqual(made['house'].margins(BLUE), margins)
        plain = self.thumbnails('--plain')
        self.assertEqual((min(plain['alone'].margins(RED)) > 6, plain['ground'].share(RED) < .01), (True, True))
        for options in '--axes blender', '--axes unity --unit-scale 100':
            self.assertEqual(self.thumbnails(options)['both'].margins(RED), margins)

    def test_avatars_points_and_skeletons_can_be_seen(self) -> None:
        face: list[Point] = [(0, 0, 0), (0, 1, 0), (1, 0, 0)]  # Towards -Z.
        bones = [{'children': [1]}, {'translation': [0, 90, 0]}]
        made = self.thumbnails(
            vrm0=shapes((RED, face), extensionsUsed=['KHR_materials_unlit', 'VRM']),
            vrm1=shapes((RED, face[::-1]), extensionsUsed=['KHR_materials_unlit', 'VRMC_vrm']),
            point=shapes((RED, face[:1]), mode=0),
            tree=json.dumps({'asset': {'version': '2.0'}, 'nodes': bones}),
            skin=json.dumps({'asset': {'version': '2.0'}, 'nodes': [*bones, {'translation': [900, 0, 0]}],
                             'skins': [{'joints': [0, 1]}]}))
        self.assertGreater(min(made['vrm0'].share(RED), made['vrm1'].share(RED)), .2)
        self.assertEqual(round(made['point'].share(RED) * 48 * 48), 25)
        for name in 'tree', 'skin':
            self.assertLessEqual(max(made[name].margins(SKELETON)[2:]), 2)
        plain = self.thumbnails('--plain')
        self.assertEqual((plain['vrm0'].share(RED), plain['tree'].share(SKELETON)), (0, 0))
        self.assertEqual(round(plain['point'].share(RED) * 48 * 48), 4)

    def test_a_turntable_keeps_its_subject_in_every_picture(self) -> None:
        (self.folder / 'long.gltf').write_text(shapes((RED, [(x + 5, y, 3 * z) for x, y, z in octahedron(1)])))
        cameras = self.cameras('long.gltf --views 6 --size 40x30 --pass color --samples 1')
        self.assertEqual([camera['output'] for camera in cameras], [f'out-0{i}.png' for i in range(6)])
        margins = [min(read_png(self.folder / camera['output']).margins(RED)) for camera in cameras]
        self.assertIn(min(margins), range(1, 5))
        eyes = [camera['camera_matrix'][12:15] for camera in cameras]
        for eye, following in zip(eyes, eyes[1:] + eyes[:1]):
            # The side of a hexagon is its radius.
            self.assertAlmostEqual(math.dist(eye, following), math.dist(eye, (5, eyes[0][1], 0)), 3)

    def test_depths_and_matrices_lead_back_to_the_surface(self) -> None:
        lens = [{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1e-4}}]
        (self.folder / 'endless.gltf').write_text(square(RED, cameras=lens))
        halves: list[Point] = [(-.5, -.5, 0), (.5, -.5, 0), (0, .5, 0)]
        (self.folder / 'sky.gltf').write_text(shapes((RED, halves), (BLUE, octahedron(1e8, True))))
        for line in 'red.gltf --views 1', 'red.gltf --camera 0', 'endless.gltf --camera 0', 'sky.gltf':
            camera, = self.cameras(line + ' --pass depth --size 24x16')
            picture, lens_matrix = read_png(self.folder / camera['output']), camera['projection_matrix']
            seen = [(divmod(i, 24), step * camera['depth_scale']) for i, (step,) in enumerate(picture.pixels) if step]
            self.assertTrue(40 < len(seen) < 24 * 16, line)
            for (row, column), distance in seen:
                spread = distance if lens_matrix[11] else 1
                point = (((column + .5) / 12 - 1) * spread / lens_matrix[0],
                         (1 - (row + .5) / 8) * spread / lens_matrix[5], -distance, 1)
                x, y, z = (sum(a * b for a, b in zip(camera['camera_matrix'][i::4], point)) for i in range(3))
                self.assertTrue(abs(z) < 1e-3 and max(abs(x), abs(y)) < .501, (line, x, y, z))

    def test_frames_the_model_with_smooth_edges(self) -> None:
        picture = self.picture('red.gltf --size 48x32')
        self.assertEqual((picture.width, picture.height), (48, 32))
        self.assertEqual((picture.at(.5, .5), picture.at(0, 0)), (RED + (255,), BACKGROUND + (255,)))
        self.assertGreater(picture.share(RED), .25)
        self.assertGreater(len(set(picture.pixels)), 2)

    def test_transparent_edges_keep_their_colour(self) -> None:
        picture = self.picture('red.gltf --size 32 --transparent')
        self.assertEqual({pixel[:3] for pixel in picture.pixels if pixel[3]}, {RED})
        self.assertLess({0, 255}, {pixel[3] for pixel in picture.pixels})

    def test_own_camera_clip_and_variant(self) -> None:
        picture = self.picture('red.gltf --size 64x32 --camera 0 --clip Slide --time 1 --variant Night')
        self.assertEqual((picture.at(.75, .5)[:3], picture.at(.5, .5)[:3]), (BLUE, BACKGROUND))
        self.assertEqual(picture.share(BLUE), 1 / 8)

    def test_eye_and_target(self) -> None:
        picture = self.picture('red.gltf --size 32 --eye 0.5,0.5,1 --target 0.5,0.5,0 --fov 90 --background 0,0,255')
        self.assertEqual((picture.at(.25, .75)[:3], picture.share(RED), picture.share(BLUE)), (RED, .25, .75))

    def test_several_files_are_traced_as_one_scene(self) -> None:
        (self.folder / 'green.gltf').write_text(square(GREEN, nodes=[{'mesh': 0, 'translation': [-1, 0, 0]}],
                                                       skins=[], animations=[]))
        picture = self.picture('red.gltf green.gltf --trace --samples 2 --size 32x16 --camera 0 --transparent')
        brightest = [max(range(3), key=picture.at(x, .5).__getitem__) for x in (.5, .25)]
        self.assertEqual((brightest, picture.at(.25, .5)[3], picture.at(.75, .5)[3]), ([0, 1], 255, 0))

    def test_thumbnails_go_on_past_a_bad_file(self) -> None:
        (self.folder / 'in/deep').mkdir(parents=True)
        for name, text in {'bad.gltf': '{', 'deep/a.gltf': square(GREEN), 'b.gltf': square(RED),
                           'b.vrm': square(BLUE)}.items():
            (self.folder / 'in' / name).write_text(text)
        self.assertIn('bad.gltf', self.run_render('in -o out --size 16', 1))
        made = {str(path.relative_to(self.folder / 'out')): read_png(path).at(.5, .5)[:3]
                for path in (self.folder / 'out').rglob('*.png')}
        self.assertEqual(made, {'deep/a.png': GREEN, 'b.gltf.png': RED, 'b.vrm.png': BLUE})

    def test_no_texture_is_replaced(self) -> None:
        self.run_render('red.gltf -o picture.png --size 4')
        texture = (self.folder / 'picture.png').read_bytes()
        (self.folder / 'in').mkdir()
        for name, uri in ('a', 'own%201.png'), ('b', 'c.png'), ('c', 'a.png'):
            (self.folder / f'in/{name}.gltf').write_text(square(RED, images=[{'uri': uri}]))
        textures = [self.folder / 'in' / name for name in ('own 1.png', 'a.png', 'c.png')]
        for path in textures:
            path.write_bytes(texture)
        for line in 'in/b.gltf -o in/../in/c.png', 'red.gltf in/b.gltf -o in/c.png --skip-images', 'in -o in':
            self.assertIn('c.png is one of the files of in/b.gltf', self.run_render(line + ' --size 8', 1))
        self.assertEqual([path.read_bytes() for path in textures], [texture] * 3)
        self.assertEqual(read_png(self.folder / 'in/b.png').width, 8)

    def test_says_what_it_did_not_draw(self) -> None:
        (self.folder / 'odd.gltf').write_text(square(
            RED, extensionsUsed=['KHR_materials_variants', 'TEST_materials_fur'], images=[{'uri': 'gone.png'}],
            textures=[{'source': 0}],
            materials=[{'emissiveTexture': {'index': 0}, 'extensions': {'TEST_materials_fur': {}}}, {}]))
        lines = self.run_render('odd.gltf -o out.png --size 8').splitlines()
        lines = [line for line in lines if 'not drawn' in line or 'TEST_' not in line]
        self.assertRegex(lines.pop(0), '^odd.gltf: image-missing: /images/0')
        self.assertRegex(lines.pop(0), '^odd.gltf: uv-set-missing: /meshes/0')
        self.assertEqual(len(lines), 2, lines)
        self.assertIn('not drawn: TEST_materials_fur', lines[0])
        self.assertIn('gone.png', lines[1])

    def test_a_panorama_gives_the_light(self) -> None:
        (self.folder / 'metal.gltf').write_text(square(RED, materials=[{}, {}]))
        header = b'#?RADIANCE\n\n-Y 1 +X 1\n'
        (self.folder / 'green.hdr').write_bytes(header + bytes([0, 128, 0, 128]))
        (self.folder / 'short.hdr').write_bytes(header)
        red, green, blue, _ = self.picture('metal.gltf --size 8 --plain --environment green.hdr').at(.5, .5)
        self.assertAlmostEqual(green, 188, delta=2)
        self.assertLess(max(red, blue), 4)
        for name, status, words in [('short.hdr', 1, 'short.hdr: row 1 of 1'), ('gone.hdr', 1, 'gone.hdr: there is no'),
                                    ('sky.exr', 2, 'FILE.hdr')]:
            self.assertIn(words, self.run_render(f'metal.gltf -o bad.png --environment {name}', status))

    def test_mistakes_are_named_and_write_nothing(self) -> None:
        for line, status, words in [('--variant Day', 1, 'Night'), ('--clip Run', 1, 'Slide'),
                                    ('--camera 1', 1, 'camera 1'), ('--size 0x9', 2, '--size'),
                                    ('--target 0,0,0', 2, '--eye'), ('--eye 1,1,1 --target 1,1,1', 2, 'same'),
                                    ('--trace --pass uv', 2, 'shaded'), ('--fov 180', 2, '--fov'),
                                    ('--camera 0 --views 2', 2, '--views')]:
            self.assertIn(words, self.run_render('red.gltf -o out.png ' + line, status))
        self.assertFalse((self.folder / 'out.png').exists())

    def test_images_keep_to_the_limit_on_memory(self) -> None:
        self.run_render('red.gltf -o large.png --size 1024 --samples 1')
        (self.folder / 'textured.gltf').write_text(json.dumps(json.loads(square(RED)) | {
            'images': [{'uri': 'large.png'}], 'textures': [{'source': 0}],
            'materials': [{'emissiveTexture': {'index': 0}}] * 2}))
        for mode in '', '--trace':
            line = f'textured.gltf -o out.png --size 8 --max-memory 3M {mode}'
            self.assertIn('--max-memory', self.run_render(line, 1))

    def test_without_a_driver_it_says_what_to_install(self) -> None:
        absent = {'__EGL_VENDOR_LIBRARY_FILENAMES': str(self.folder / 'absent.json')}
        self.assertIn('libgl1-mesa-dri', self.run_render('red.gltf -o out.png', 1, **absent))

    def test_other_commands_load_no_graphics_library(self) -> None:
        done = subprocess.run([INGOT, 'info', 'red.gltf'], cwd=self.folder, text=True, capture_output=True, check=True,
                              env={**os.environ, 'LD_DEBUG': 'files'})
        if 'libc.so' not in done.stderr:
            self.skipTest('the dynamic loader does not list what it loads')
        self.assertNotRegex(done.stderr, 'libE?GL|libglfw|libX11')


def can_draw() -> bool:
    done = subprocess.run([INGOT, 'render', 'absent.glb', '-o', 'absent.png'], text=True, capture_output=True)
    return 'EGL' not in done.stderr


if __name__ == '__main__':
    if not can_draw():
        sys.exit(SKIPPED)
    unittest.main()
