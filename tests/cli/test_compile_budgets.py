"""Each budget passes at its value and refuses one more."""

import base64
import json
import re
import struct
import unittest

from compile_testing import CompileTest, png, quad

COMPILE = ('compile', 'a.gltf', '-o', 'a.ingot', '--force')


class Budgets(CompileTest):
    def test_each_by_one(self) -> None:
        model = quad(nodes=[{'mesh': 0, 'children': [1]}, {'mesh': 0}, {'mesh': 0}], materials=[{}, {}],
                     scenes=[{'nodes': [0, 2]}, {'nodes': [2]}])
        model['meshes'][0]['primitives'].append({'attributes': {'POSITION': 0}, 'mode': 0})
        size = len(self.put('a.gltf', model).read_bytes())
        self.says(*COMPILE)
        # Flat normals make six vertices of the quad's four, which the points keep.
        exact = {'input_bytes': size, 'json_bytes': size, 'accessors': 2, 'buffer_views': 2, 'decoded_values': 18,
                 'vertices': 10, 'indices': 10, 'primitives': 2, 'nodes': 3, 'materials': 2, 'scenes': 2,
                 'node_depth': 2, 'primitive_instances': 6, 'instanced_triangles': 6,
                 'output_bytes': len(self.get('a.ingot'))}
        self.put('budget.json', exact)
        self.says(*COMPILE, '--budget', 'budget.json')
        for name, value in exact.items():
            with self.subTest(name):
                self.put('budget.json', {**exact, name: value - 1})
                self.assertIn(f'limit on {name}: found {value} and the limit is {value - 1}',
                              self.says(*COMPILE, '--budget', 'budget.json', status=1))
        self.says(*COMPILE, '--budget', 'budget.json', '--max-output-bytes', '1M')

    def test_memory_by_one(self) -> None:
        self.put('a.gltf', quad(extras='x' * 1000000))
        complaint = self.says(*COMPILE, '--max-memory', '500000', '--threads', '1', status=1)
        needed = re.findall(r'limit on memory: at least (\d+) bytes are needed and the limit is 500000', complaint)[0]
        self.assertIn(f'at least {needed} bytes',
                      self.says(*COMPILE, '--max-memory', str(int(needed) - 1), '--threads', '1', status=1))

    def test_upload(self) -> None:
        for count, status in (256, 0), (257, 1):
            self.put('a.gltf', quad(nodes=[{'mesh': 0}] * count))
            complaint = self.says(*COMPILE, '--budget', 'upload', status=status)
        self.assertIn('nodes: found 257 and the limit is 256', complaint)
        for size, limit in ((8 << 20) + 1, 'input_bytes'), ((1 << 20) + 1, 'json_bytes'):
            self.put('a.gltf', json.dumps(quad()).encode().ljust(size))
            self.assertIn(f'{limit}: found {size}', self.says(*COMPILE, '--budget', 'upload', status=1))
        self.put('a.png', png(0))
        self.put('a.gltf', quad(images=[{'uri': 'a.png'}]))
        self.assertIn('self-contained', self.says(*COMPILE, '--budget', 'upload', status=1))

    def test_upload_bounds_pixels(self) -> None:
        for width, count, flag in (4096, 4, ''), (4097, 1, '--max-image-pixels'), (4096, 5, '--max-total-image-pixels'):
            header = png(0)[:16] + struct.pack('>II', width, 4096) + png(0)[24:]
            image = {'uri': 'data:image/png;base64,' + base64.b64encode(header).decode()}
            self.put('a.gltf', quad(images=[image] * count))
            self.assertIn(flag, self.says(*COMPILE, '--budget', 'upload', '--deny-warnings', status=int(bool(flag))))

    def test_spellings(self) -> None:
        self.put('a.gltf', quad())
        self.put('budget.json', {'input-bytes': 100})
        self.assertIn('limit on input_bytes', self.says(*COMPILE, '--budget', 'budget.json', status=1))
        self.put('budget.json', {'bytes': 100})
        self.assertIn('memory, input_bytes, ', self.says(*COMPILE, '--budget', 'budget.json', status=1))
        self.put('budget.json', {'seconds': 1e-9})
        self.says('compile', 'a.gltf', '-ob=c.ingot', '-j2', '--budget', 'budget.json', '--max-seconds', 'none')
        self.assertIn('b=c.ingot', self.listing())
        self.assertIn("not '0'", self.says(*COMPILE, '-j0', status=2))
        self.assertIn('Did you mean --json?', self.says(*COMPILE, '-json', status=2))

    def test_one_file_serves_audit_too(self) -> None:
        self.put('a.gltf', quad(nodes=[{'mesh': 0}] * 2))
        self.put('budget.json', {'triangles': 1, 'nodes': 2, 'draw-calls': 0})
        done = self.ingot(*COMPILE, '--budget', 'budget.json')
        self.assertEqual(done.returncode, 0)
        self.assertIn('does not check triangles, draw_calls;', done.stderr)
        self.says('audit', 'a.ingot', '--budget', 'budget.json', status=1)
        for budget, complaint in ({'triangles': 9, 'nodes': 1}, 'limit on nodes'), ({'clips': '1'}, 'whole number'):
            self.put('budget.json', budget)
            self.assertIn(complaint, self.says(*COMPILE, '--budget', 'budget.json', status=1))

    def test_the_budget_is_never_replaced(self) -> None:
        self.put('a.gltf', quad())
        self.put('budget.json', b'{}')
        for words in ('-o', './budget.json'), ('-o', 'a.ingot', '--depfile', './budget.json'):
            self.assertIn('the budget file',
                          self.says('compile', 'a.gltf', '-f', '--budget', 'budget.json', *words, status=1))
        self.assertEqual(self.get('budget.json'), b'{}')

    def test_bad_budgets(self) -> None:
        self.put('a.gltf', quad())
        for text, complaint in [(b'{"vertex": 1}', '"vertex" is no budget'), (b'{"nodes": 0}', 'above 0'),
                                (b'{"seconds": "1"}', 'above 0'), (b'[]', 'object'), (b'{', 'budget.json')]:
            self.put('budget.json', text)
            self.assertIn(complaint, self.says(*COMPILE, '--budget', 'budget.json', status=1))
        for encoding in 'utf-16', 'utf-16-le', 'utf-16-be':
            self.put('budget.json', '{"nodes": 1}'.encode(encoding))
            self.assertIn('save it again as UTF-8', self.says(*COMPILE, '--budget', 'budget.json', status=1))
        self.assertIn('neither', self.says(*COMPILE, '--budget', 'uplaod', status=1))
        self.assertNotIn('a.ingot', self.listing())


if __name__ == '__main__':
    unittest.main()
