"""Identity, folders, depfiles and ingot_add_models."""

import hashlib
import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path
from typing import Iterator
from urllib.parse import quote

from compile_testing import CompileTest, png, quad
from program import INGOT, IS_WINDOWS, SAMPLE

SOURCE = Path(__file__).resolve().parents[2]
AWKWARD = 'old wood (2).png'
with_build_tools = unittest.skipIf(IS_WINDOWS, "this system's tools do not know Windows' paths")


class Builds(CompileTest):
    def setUp(self) -> None:
        super().setUp()
        self.put('art/a.gltf', quad(images=[{'uri': 'old%20wood%20(2).png'}]))
        self.put('art/' + AWKWARD, png(1))
        self.put('art/props/b.gltf', quad(images=[{'uri': 'b.png'}]))
        self.put('art/props/b.png', png(2))

    def rebuilt(self, *words: str) -> list[str]:
        return sorted(name for name, status in self.compile_folder(*words).items() if status != 'up-to-date')

    def test_same_bytes_from_anywhere(self) -> None:
        self.put('art/c.gltf', quad(images=[{'uri': 'absent.png'}, {'uri': '../outside.png'}, {'uri': 'props/B.PNG'}]))
        shutil.copytree(self.folder / 'art', self.folder / 'far/away')
        self.says('compile', 'art/c.gltf', '-o', 'x.ingot', '--threads', '1')
        self.says('compile', str(self.folder / 'far/away/c.gltf'), '-o', 'y.ingot', '--threads', '3', '--map')
        artifact = self.get('x.ingot')
        self.assertEqual(artifact, self.get('y.ingot'))
        self.assertEqual(artifact[128:160], hashlib.sha256(artifact[160:]).digest())
        self.assertIn(hashlib.sha256(artifact[64:160]).hexdigest(), self.says('info', 'x.ingot'))
        self.assertEqual(self.says('dump', 'x.ingot'), self.says('dump', 'art/c.gltf'))

    def test_only_what_changed_is_compiled(self) -> None:
        both = ['a.gltf', 'props/b.gltf']
        self.assertEqual(self.rebuilt(), both)
        self.assertEqual(self.listing('out'), ['a.ingot', 'props/b.ingot'])
        (self.folder / 'art/a.gltf').touch()
        self.assertEqual(self.rebuilt(), [])
        self.put('art/props/b.png', png(3))
        self.assertEqual(self.rebuilt(), ['props/b.gltf'])
        (self.folder / 'art/props/b.png').unlink()
        self.assertEqual(self.rebuilt(), ['props/b.gltf'])
        self.assertEqual(self.rebuilt(), [])
        self.put('art/props/b.png', png(3))
        self.put('out/a.ingot', self.get('out/a.ingot')[:-1])
        self.assertEqual(self.rebuilt(), both)
        self.assertEqual(self.rebuilt('--force'), both)
        self.assertEqual(self.rebuilt('--unit-scale', '100'), both)
        self.assertIn('0 compiled (0 with warnings), 2 up to date',
                      self.says('compile', 'art', '-o', 'out', '--unit-scale', '100'))

    def test_goes_on_past_bad_files(self) -> None:
        self.put('art/bad.glb', b'not a model')
        self.put('art/twin.gltf', quad())
        self.put('art/Twin.vrm', quad())
        self.put('out/a.ingot', b'not ours')
        results = self.compile_folder()
        self.assertEqual([name for name, status in results.items() if status == 'compiled'], ['props/b.gltf'])
        self.assertIn('already exists', results['a.gltf'])
        self.assertIn('art/Twin.vrm', results['twin.gltf'])
        self.assertIn('art/twin.gltf', results['Twin.vrm'])
        self.assertEqual(self.listing('out'), ['a.ingot', 'props/b.ingot'])
        self.assertEqual(self.get('out/a.ingot'), b'not ours')

    def test_a_folder_without_models_is_a_failure(self) -> None:
        self.put('empty/notes.txt', b'')
        self.assertIn('empty has no .gltf', self.says('compile', 'empty', '-o', 'out', status=1))

    def test_info_shows_levels_of_detail(self) -> None:
        self.assertEqual(self.info(SAMPLE)['lods'], [])
        done = subprocess.run([INGOT, 'compile', SAMPLE, '-o', self.folder / 'a.ingot', '--lods', '2'],
                              capture_output=True)
        if b'need meshoptimizer' in done.stderr:
            self.skipTest('built without it')
        meshes = json.loads(self.says('dump', 'a.ingot'))['meshes']
        primitives = [each for mesh in meshes for each in mesh['primitives']]
        levels = [[each, *each['lods']][:3][-1] for each in primitives]
        expected = {'primitives': sum(len(each['lods']) == 2 for each in primitives),
                    'triangles': sum(len(level['indices']) for level in levels) // 3,
                    'error': max(level.get('error', 0) for level in levels)}
        self.assertEqual(self.info('a.ingot')['lods'][1:], [expected])
        self.assertIn(f'\n  2  {expected["triangles"]:,} triangles, error ', self.says('info', 'a.ingot'))

    def test_warnings_are_shown(self) -> None:
        (self.folder / 'art/props/b.png').unlink()
        done = self.ingot('compile', 'art', '-o', 'out', '--json', '-j', '1')
        self.assertEqual(done.stderr, 'warning  art/props/b.gltf: image-missing\n')
        *lines, last = map(json.loads, done.stdout.splitlines())
        self.assertEqual([(line['warnings'], line['warning_codes']) for line in lines],
                         [(0, []), (1, ['image-missing'])])
        self.assertEqual(last['summary'], {'compiled': 2, 'with_warnings': 1, 'up_to_date': 0, 'failed': 0})
        self.assertEqual(self.says('compile', 'art', '-o', 'other'),
                         '2 compiled (1 with warnings), 0 up to date, 0 failed\n')

    def test_warnings_can_be_denied(self) -> None:
        (self.folder / 'art/props/b.png').unlink()
        self.compile_folder()
        for status in 'compiled', 'up-to-date':
            results = self.compile_folder('--deny-warnings')
            self.assertEqual(results['a.gltf'], status)
            self.assertIn('refused by --deny-warnings. image-missing', results['props/b.gltf'])
        self.says('compile', 'art/props/b.gltf', '-o', 'new/b.ingot', '--deny-warnings', status=1)
        self.assertEqual(self.listing('new'), [])

    def test_a_misleading_name_is_a_warning(self) -> None:
        self.assertRegex(self.ingot('compile', 'art/a.gltf', '-o', 'x.GLB').stderr, "^warning  x.GLB .*'ingot export'")
        self.assertEqual(self.ingot('compile', 'art/a.gltf', '-o', 'x.model').stderr, '')

    def test_no_input_is_replaced(self) -> None:
        command = ('compile', 'art/props/b.gltf', '--force')
        self.assertIn('the model reads', self.says(*command, '-o', 'art/props/b.png', status=1))
        self.assertIn('another depfile', self.says(*command, '-o', 'b.ingot', '--depfile', 'art/props/b.png', status=1))
        self.assertEqual(self.get('art/props/b.png'), png(2))

    @with_build_tools
    def test_names_stay_text_in_a_depfile(self) -> None:
        self.put('art/x;y.png', png(1))
        self.put('art/c.gltf', quad(images=[{'uri': 'x;y.png'}, {'uri': 'props/absent/z.png'}]))
        self.says('compile', 'art/c.gltf', '-o', 'c #$d.ingot', '--depfile', 'c.d')
        art = self.folder.resolve() / 'art'
        rule = f'c\\ \\#$$d.ingot: {art}/c.gltf c.d.link0 {art}/props'
        self.assertEqual(self.get('c.d').decode().replace('\\\n  ', '').splitlines()[0], rule)
        self.assertEqual((self.folder / 'c.d.link0').readlink(), art / 'x;y.png')
        self.says('compile', 'art/c.gltf', '-o', 'c.ingot', '--depfile', 'c;.d')
        self.assertIn(b'ingot-dependency-with-an-unsafe-name', self.get('c;.d'))

    def run_tool(self, *words: str) -> list[str]:
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return sorted(line.split()[-1] for line in done.stdout.splitlines() if 'Compiling model' in line)

    def make_newest(self, name: str) -> None:
        newest = max(path.stat().st_mtime_ns for path in self.folder.rglob('*'))
        while (self.folder / name).stat().st_mtime_ns <= newest:
            os.utime(self.folder / name)

    def write_builds(self, *names: str) -> list[str]:
        """Both tools compile NAME.gltf into the model's own folder. Returns those that are installed."""
        command = f"echo Compiling model {{0}}; '{INGOT}' compile {{0}}.gltf -o {{0}}.ingot -f --depfile {{0}}.d"
        self.put('Makefile', (f'all: {" ".join(name + ".ingot" for name in names)}\n' + ''.join(
            f'{name}.ingot:\n\t@{command.format(name)}\n-include {name}.d\n' for name in names)).encode())
        self.put('build.ninja', ''.join(
            f'rule {name}\n command = {command.format(name)}\n description = Running\n depfile = {name}.d\n'
            f'build {name}.ingot: {name}\n' for name in names).encode())
        return [tool for tool in ('make', 'ninja') if shutil.which(tool)]

    @with_build_tools
    def test_a_build_into_a_watched_folder_settles(self) -> None:
        for name in 'ab':
            self.put(f'{name}.gltf', quad(images=[{'uri': f'{name}.png'}]))
        for tool in self.write_builds('a', 'b'):
            with self.subTest(tool):
                self.assertEqual(self.run_tool(tool, '-j1'), ['a', 'b'])
                self.run_tool(tool, '-j1')
                self.assertEqual(self.run_tool(tool, '-j1'), [])
                self.put('a.png', png(1))
                newest = max(path.stat().st_mtime_ns for path in self.folder.iterdir())
                while self.folder.stat().st_mtime_ns <= newest:
                    os.utime(self.folder)
                self.run_tool(tool, '-j1')
                self.assertEqual(self.info('a.ingot')['hash'], self.info('a.gltf')['hash'])
                for name in 'a.png', 'a.ingot', 'b.ingot':
                    (self.folder / name).unlink()

    @with_build_tools
    def test_awkward_paths_are_watched(self) -> None:
        names = [f'art/a{character}b.png' for character in '\'"&;=|<>^`*?[%#$:'] + ['art/c ', 'art/c:', 'art/d: /e']
        for name in names:
            self.put(name, png(1))
        self.put('a.gltf', quad(images=[{'uri': quote(name)} for name in names]))
        for tool in self.write_builds('a'):
            self.assertEqual(self.run_tool(tool), ['a'])
            for name in names:
                with self.subTest(tool=tool, name=name):
                    self.assertEqual(self.run_tool(tool), [])
                    self.make_newest(name)
                    self.assertEqual(self.run_tool(tool), ['a'])
            (self.folder / 'a.ingot').unlink()

    @with_build_tools
    def test_awkward_paths_are_watched_through_cmake(self) -> None:
        names = ['at 12:30.png', 'z.png ']
        for name in names:
            self.put('art/props/' + name, png(1))
        self.put('art/props/b.gltf', quad(images=[{'uri': quote(name)} for name in names]))
        for tool in self.configure_example():
            self.run_tool(tool, '-C', tool)
            for name in names:
                self.assertEqual(self.run_tool(tool, '-C', tool), [], tool)
                self.make_newest('art/props/' + name)
                self.assertEqual(self.run_tool(tool, '-C', tool), ['props/b.ingot'], (tool, name))

    def configure_example(self) -> Iterator[str]:
        for generator, tool in ('Ninja', 'ninja'), ('Unix Makefiles', 'make'):
            if shutil.which(tool):
                self.run_tool('cmake', '-S', str(SOURCE / 'examples/assets'), '-B', tool, '-G', generator,
                              f'-DINGOT_PROGRAM={INGOT}', f'-DCMAKE_PROJECT_INCLUDE={SOURCE}/cmake/IngotModels.cmake',
                              f'-DART={self.folder}/art')
                yield tool

    @with_build_tools
    def test_a_texture_rebuilds_its_model_alone(self) -> None:
        for tool in self.configure_example():
            with self.subTest(tool):
                self.assertEqual(self.run_tool(tool, '-C', tool), ['a.ingot', 'props/b.ingot'])
                self.assertEqual(self.run_tool(tool, '-C', tool), [])
                for texture, model in ('props/b.png', 'props/b.ingot'), (AWKWARD, 'a.ingot'):
                    self.make_newest('art/' + texture)
                    self.assertEqual(self.run_tool(tool, '-C', tool), [model])


class Materials(CompileTest):
    def materials(self, *words: str) -> list[dict[str, object]]:
        self.says('compile', 'art/a.gltf', '-o', 'a.ingot', '--force', '--materials', 'mats', *words)
        return list(json.loads(self.says('dump', 'a.ingot'))['materials'])

    def test_the_file_wins(self) -> None:
        volume = {'KHR_materials_volume': {'thicknessFactor': 0.25}}
        self.put('art/a.gltf', quad(materials=[{'name': 'Oak', 'emissiveFactor': [0.1, 0, 0], 'extensions': volume}],
                                    extensionsUsed=list(volume)))
        scaled = ('--unit-scale', '100')
        self.assertEqual(self.materials(*scaled), json.loads(self.says('dump', 'art/a.gltf', *scaled))['materials'])
        written = json.loads(self.get('mats/Oak.json'))
        self.assertEqual((written['emissive'], written['thickness']), ([0.1, 0, 0], 0.25))
        self.assertEqual(self.compile_folder('--materials', 'mats'), {'a.gltf': 'compiled'})
        self.assertEqual(self.compile_folder('--materials', 'mats'), {'a.gltf': 'up-to-date'})

        edit = b'{"roughness": 0.5, "thickness": 2, "clearcoat": 1, "alpha_mode": "blend", "unlit": true}'
        self.put('mats/Oak.json', edit)
        self.assertEqual(self.compile_folder('--materials', 'mats'), {'a.gltf': 'compiled'})
        oak = self.materials(*scaled, '--depfile', 'a.d')[0]
        self.assertEqual([oak[key] for key in ('roughness', 'thickness', 'alpha_mode', 'emissive', 'features')],
                         [0.5, 200, 'blend', [0.1, 0, 0], 0x1802])
        self.assertEqual(self.get('mats/Oak.json'), edit)
        self.assertIn(b'/mats/Oak.json', self.get('a.d'))

    def test_unnamed_materials_belong_to_one_model(self) -> None:
        def put_model(name: str, red: float) -> None:
            self.put(name, quad(materials=[{'emissiveFactor': [red, 0, 0]}]))

        def compiled(source: str, folder: str) -> float:
            self.says('compile', source, '-o', 'x.ingot', '--force', '--materials', folder)
            return float(json.loads(self.says('dump', 'x.ingot'))['materials'][0]['emissive'][0])

        reds = {'art/a/scene.gltf': 0.25, 'art/b/scene.gltf': 0.5, 'art/b/scene.vrm': 0.75}
        for name, red in reds.items():
            put_model(name, red)
            self.assertEqual(compiled(name, 'new/mats'), red)
        artifact, files = self.get('x.ingot'), self.listing('new/mats')
        self.assertEqual(len(files), 3)
        compiled('art/b/scene.vrm', 'elsewhere')
        self.assertEqual(self.get('x.ingot'), artifact)

        for name in 'art', 'new':
            shutil.copytree(self.folder / name, self.folder / 'moved' / name)
        for name, red in reds.items():
            put_model('moved/' + name, 1)
            self.assertEqual(compiled('moved/' + name, str(self.folder / 'moved/new/mats')), red)
        self.assertEqual(self.listing('moved/new/mats'), files)
        (self.folder / 'art/b/scene.vrm').unlink()
        for status in 'compiled', 'up-to-date':
            self.assertEqual(set(self.compile_folder('--materials', 'new/mats').values()), {status})
        self.assertEqual(self.listing('new/mats'), files)

    def test_overridden_values_are_reported(self) -> None:
        for name, red in ('a', 0.25), ('b', 0.5):
            self.put(f'art/{name}.gltf', quad(materials=[{}, {'name': 'Material', 'emissiveFactor': [red, 0, 0]}]))
        self.compile_folder('--materials', 'mats')
        first = self.get('out/a.ingot'), self.get('out/b.ingot')
        entries = [[(entry['severity'], entry['subject'], entry['details'])
                    for entry in self.info(f'out/{name}.ingot')['report'] if entry['code'] == 'material-overridden']
                   for name in 'ab']
        self.assertEqual(entries, [[], [('info', '/materials/1', ['Material'])]])
        self.compile_folder('--materials', 'mats', '--force')
        self.assertEqual((self.get('out/a.ingot'), self.get('out/b.ingot')), first)

    def write_namesakes(self, **reds: float) -> None:
        for name, red in reds.items():
            self.put(f'art/{name}.gltf', quad(materials=[{'name': 'Material.001', 'emissiveFactor': [red, 0, 0]}]))

    def reds(self) -> list[float]:
        dumps = [json.loads(self.says('dump', 'out/' + name)) for name in self.listing('out')]
        return [dump['materials'][0]['emissive'][0] for dump in dumps]

    def test_a_shared_name_is_a_warning_that_names_both(self) -> None:
        self.write_namesakes(a=0.25, b=0.5, c=0.25)
        command = ('compile', 'art', '-o', 'out', '--materials', 'mats', '--force')
        complaint = self.ingot(*command).stderr
        self.assertRegex(complaint, '^warning  art/b.gltf: material-name-shared\n'
                         'art/b.gltf: "Material.001" .* ../art/a.gltf. .*--materials-per-model.\n$')
        # Neither an edit of the file nor a new export of its own model is a clash.
        values = json.loads(self.get('mats/Material.001.json')) | {'emissive': [1, 0, 0]}
        self.put('mats/Material.001.json', values)
        self.write_namesakes(a=0.75)
        self.assertEqual(self.ingot(*command).stderr, complaint)
        del values['written_from']
        self.put('mats/Material.001.json', values)
        self.assertEqual(self.ingot(*command).stderr, '')
        self.assertEqual(self.reds(), [1, 1, 1])

    def test_each_model_may_have_its_own_files(self) -> None:
        self.write_namesakes(a=0.25, b=0.5)
        options = ('--materials', 'mats', '--materials-per-model')
        self.assertEqual(self.ingot('compile', 'art', '-o', 'out', *options).stderr, '')
        self.assertEqual(self.reds(), [0.25, 0.5])
        self.assertRegex(self.listing('mats')[1], '^b~[0-9a-f]{16}/Material.001.json$')
        self.put('mats/' + self.listing('mats')[1], {'emissive': [1, 0, 0]})
        self.assertEqual(self.compile_folder(*options), {'a.gltf': 'up-to-date', 'b.gltf': 'compiled'})
        self.assertEqual(self.reds(), [0.25, 1])
        self.assertEqual(self.info('art/b.gltf', *options)['hash'], self.info('out/b.ingot')['hash'])
        self.assertEqual(set(self.compile_folder(*options[:2]).values()), {'compiled'})
        self.says('info', 'art/a.gltf', options[2], status=2)

    def test_mistakes_are_named(self) -> None:
        self.put('art/a.gltf', quad(materials=[{'name': 'Oak'}]))
        for text, complaint in [(b'{\n"rougness": 1}', 'line 2: "rougness"'), (b'{"metallic": 2}', 'from 0 to 1'),
                                (b'{"emissive": 1}', 'array of 3'), (b'{"unlit": 1}', 'true or false'),
                                (b'{"alpha_mode": "x"}', 'opaque'), (b'[]', 'object'), (b'{,', 'Oak.json", line 1')]:
            self.put('mats/Oak.json', text)
            self.assertIn(complaint, self.compile_folder('--materials', 'mats')['a.gltf'])

    def test_names_are_harmless(self) -> None:
        names = ['../up', 'a\\b\n', '.hidden', 'NUL', 'Oak', 'oak', '', 'Ébène 2.001', 'x' * 999]
        self.put('art/a.gltf', quad(materials=[{'name': name} for name in names]))
        self.materials()
        files = self.listing('mats')
        self.assertRegex(files.pop(-2), r'^x{160}~[0-9a-f]{16}\.json$')
        self.assertRegex(files.pop(-3), r'^a~[0-9a-f]{16}~material6\.json$')
        self.assertEqual(files, ['%2E.%2Fup.json', '%2Ehidden.json', '%4EUL.json', 'Oak.json', 'a%5Cb%0A.json',
                                 'oak~2.json', 'Ébène 2.001.json'])

    def test_shared(self) -> None:
        self.put('common/metal/steel.json', {'metallic': 0.75})
        self.put('secret.json', {})
        (self.folder / 'common/link.json').symlink_to('../secret.json')
        self.put('art/a.gltf', quad(materials=[{'name': '/metal/steel'}]))
        self.assertEqual(self.materials('--shared-materials', 'common')[0]['metallic'], 0.75)
        self.assertIn('--shared-materials', self.compile_folder('--materials', 'mats')['a.gltf'])
        for name, complaint in [('/absent', 'does not exist'), ('/../secret', 'outside'), ('/link', 'outside'),
                                (f'/{self.folder}/secret', 'outside')]:
            self.put('art/a.gltf', quad(materials=[{'name': name}]))
            self.assertIn(complaint, self.compile_folder('--shared-materials', 'common')['a.gltf'])
        self.assertEqual(self.listing('common'), ['link.json', 'metal/steel.json'])


if __name__ == '__main__':
    unittest.main()
