"""Loading, the views and their lifetimes, options, errors and callbacks."""

import ctypes
import gc
import json
import pickle
import sys
import threading
import weakref
import zipfile

import fsspec
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import ingot
from ingot._views import Records, View
from support import MODELS, ROOT, SAMPLE, Case, run_program, triangle


class Raw(Case):
    def test_structs_have_the_layout_that_the_c_compiler_gives(self):
        for struct in json.loads((ROOT / "bindings/api.json").read_text())["structs"]:
            for field in struct["fields"]:
                declared = getattr(ingot.raw, struct["name"])
                member = getattr(declared, field["name"])
                found = (ctypes.sizeof(declared), member.offset, member.size)
                self.assertEqual(found, (struct["size"], field["offset"], field["size"]), field["declaration"])

    def test_every_function_is_there(self):
        for name in ingot.raw.FUNCTIONS:
            self.assertEqual(getattr(ingot.api, name).__name__, name)
        self.assertEqual(ingot.api.ingot_version().decode(), ingot.__version__)
        for code in ingot.enums.ErrorCode:
            self.assertEqual(ingot.api.ingot_error_code_name(code).decode(), code.name.lower())


class Views(Case):
    def compare(self, value, dumped, place):
        """Returns how many values it compared."""
        if isinstance(value, View):
            repr(value)
            names = [name for name in dumped if hasattr(value, name)]
            return sum(self.compare(getattr(value, name), dumped[name], f"{place}/{name}") for name in names)
        if isinstance(value, Records):
            self.assertEqual(len(value), len(dumped), place)
            return sum(self.compare(a, b, place) for a, b in zip(value, dumped))
        if isinstance(value, np.ndarray):
            self.assertFalse(value.flags.writeable or value.flags.owndata and value.size, place)
            if isinstance(dumped, str):
                dumped = list(bytes.fromhex(dumped))
            is_matrix = place.endswith(("local", "world", "inverse_binds", "matrices", "matrix"))
            flat = (value.swapaxes(-1, -2) if is_matrix else value).ravel()
            assert_array_equal(flat, np.array(dumped or [], value.dtype).ravel(), place)
        elif place.endswith(("/extras", "/extensions")):
            self.assertEqual(value, json.loads(dumped or "{}") if isinstance(dumped, str) else dumped or {}, place)
        elif type(value) is float:
            self.assertEqual(np.float32(value), np.float32(dumped), place)
        elif type(value) in (int, str, bool):
            self.assertEqual(value, ingot.NONE if dumped is None else dumped, place)
        else:
            return 0
        return 1

    def test_every_field_holds_what_the_program_dumps(self):
        for path in (SAMPLE, MODELS / "everything.gltf", MODELS / "rich.glb", MODELS / "level.glb"):
            model, dumped = ingot.load(path, keep_accessors=True), run_program("dump", path, "--keep-accessors")
            self.assertGreater(self.compare(model, json.loads(dumped), ""), 150)

    def test_shapes_and_names(self):
        nodes = [{"mesh": 0, "name": "é", "translation": [1, 2, 3], "extras": {"mass": [1.5]}}]
        model = ingot.load(triangle(nodes=nodes)[0])
        node, primitive = model.nodes["é"], model.primitives[-1]
        assert_array_equal(node.world[:3, 3], [1, 2, 3])
        assert_array_equal(primitive.positions, [[0, 0, 0], [1, 0, 0], [0, 1, 0]])
        self.assertEqual((node.extras, node.extensions, node.skin), ({"mass": [1.5]}, {}, ingot.NONE))
        self.assertIsNone(primitive.colors)
        self.assertEqual(primitive, model.meshes[0].primitives[0])
        self.assertTrue(np.shares_memory(primitive.positions, primitive.attributes["POSITION"].data))
        self.assertEqual([entry.code for entry in model.report], ["normals-generated"])
        self.assertEqual(repr(model), "<ingot.Model: 1 node, 1 primitive, 1 triangle, 1 material>")
        self.assertRaisesRegex(KeyError, "é", lambda: model.nodes["other"])
        self.assertRaisesRegex(IndexError, "no Skin NONE", lambda: model.skins[node.skin])
        self.assertRaises(ValueError, primitive.positions.setflags, write=True)
        self.assertRaises(AttributeError, setattr, node, "mesh", 1)

    def test_arrays_keep_their_model_alive_and_no_longer(self):
        model = ingot.load(SAMPLE)
        alive, positions = weakref.ref(model), model.meshes[0].primitives[0].positions[1:, ::2]
        expected = positions.copy()
        del model
        gc.collect()
        others = [ingot.load(MODELS / "rich.glb") for _ in range(8)]
        assert_array_equal(positions, expected)
        self.assertIsNotNone(alive())
        del positions, others
        self.assertIsNone(alive())

    def test_mapped_bytes_last_as_long_as_a_processed_model(self):
        data = bytearray(SAMPLE.read_bytes())
        processed = ingot.load(data, map_files=True).process(prune=True)
        self.assertRaises(BufferError, data.clear)
        del processed
        data.clear()

    def test_a_pickled_model_is_the_same(self):
        model = ingot.load(SAMPLE, space="unity", limits={"input_bytes": SAMPLE.stat().st_size, "nodes": 99})
        copy = pickle.loads(pickle.dumps(model))
        self.assertEqual((copy.hash, copy.limits.nodes), (model.hash, 99))
        self.assertRaisesRegex(TypeError, "pickle the model", pickle.dumps, model.nodes[0])


class Loading(Case):
    def test_options_match_the_program_s(self):
        for options, flags in [
            ({"space": "unreal"}, "--engine unreal"),
            ({"space": "z,-x,y", "scene": 0, "tangents": "always"}, "--axes z,-x,y --scene 0 --tangents always"),
            ({"space": {"unit_scale": 100, "origin": (1, 2, 3)}, "root": None}, "--unit-scale 100 --origin 1,2,3"),
            ({"claimed_extensions": ["EXT_mine"], "max_influences": 1}, "--claim EXT_mine --max-influences 1"),
        ]:
            row = json.loads(run_program("check", SAMPLE, "--json", *flags.split()))
            self.assertEqual(f"{ingot.load(SAMPLE, **options).hash:016x}", row["hash"], flags)

    def test_an_open_file_and_a_limit_with_an_exponent(self):
        with open(SAMPLE, "rb") as file:
            model = ingot.load(file, limits={"memory": 1e9})
        self.assertEqual((model.hash, model.limits.memory), (ingot.load(SAMPLE).hash, 10**9))

    def test_wrong_options_are_refused(self):
        for options, kind, words in [
            ({"stritc": True}, TypeError, "did you mean 'strict'"),
            ({"strict": "no"}, TypeError, "True or False"),
            ({"limits": {"vertexes": 1}}, TypeError, "'vertices'"),
            ({"scene": -1}, ValueError, "from 0"),
            ({"scene": 2**32}, ValueError, "from 0"),
            ({"tangents": "often"}, ValueError, "where_needed, never, always"),
            ({"tangents": True}, ValueError, "where_needed, never, always"),
            ({"limits": {"memory": "1G"}}, TypeError, "memory is '1G'"),
            ({"space": "up"}, ValueError, "engine"),
            ({"space": {"origin": (1, 2)}}, ValueError, "3 numbers"),
            ({"claimed_extensions": "EXT_mine"}, TypeError, "list"),
            ({"root": "a\0b"}, ValueError, "null"),
        ]:
            self.assertRaisesRegex(kind, words, ingot.load, SAMPLE, **options)

    def test_errors_have_code_and_place(self):
        path = self.folder / "bad.gltf"
        path.write_bytes(triangle(nodes=[{"mesh": 7}])[0])
        error = pickle.loads(pickle.dumps(self.refusal("invalid", ingot.load, path)))
        self.assertEqual((error.location, error.file), ("/nodes/0/mesh", str(path)))
        self.assertRegex(str(error), "bad.gltf: .*/nodes/0/mesh: ")
        self.assertEqual(self.refusal("syntax", ingot.load, b'{\n"asset" 1}').line, 2)
        self.refusal("file", ingot.load, self.folder / "absent.glb")
        self.refusal("limit", ingot.load, SAMPLE, limits={"vertices": 10})
        self.assertRaises(ingot.Error, ingot.load, b"")

    def test_progress_cancels(self):
        self.refusal("cancelled", ingot.load, SAMPLE, progress=lambda stage, fraction: False)
        self.assertRaises(ZeroDivisionError, ingot.load, SAMPLE, progress=lambda stage, fraction: 1 / 0)
        self.assertIn("seconds", self.refusal("limit", ingot.load, SAMPLE, seconds=0).message)
        stages = set()
        ingot.load(SAMPLE, progress=lambda stage, fraction: stages.add(stage), seconds=600)
        self.assertIn("parse", stages)

    def test_other_threads_run_during_a_call(self):
        model, done = ingot.load(SAMPLE), []
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)  # Only a thread that lets go of the lock now lets another run.
        model.sample_points(1)
        thread = threading.Thread(target=lambda: done.append(model.sample_points(1000000, textures=False)))
        thread.start()
        self.assertEqual(len(done), 0)
        thread.join()
        self.assertEqual(len(done), 1)

    def test_urls(self):
        text, data = triangle("parts/a b.bin")
        memory = fsspec.filesystem("memory")
        memory.pipe({"/set/one/t.gltf": text, "/set/one/parts/a b.bin": data, "/set/shared.bin": data})
        memory.pipe("/set/one/outside.gltf", triangle("../shared.bin")[0])
        self.addCleanup(memory.rm, "/set", recursive=True)
        with zipfile.ZipFile(self.folder / "all.zip", "w") as archive:
            archive.writestr("one/t.gltf", text)
            archive.writestr("one/parts/a b.bin", data)
        for url in ("memory://set/one/t.gltf", f"zip://one/t.gltf::{self.folder}/all.zip"):
            assert_allclose(ingot.load(url).bounds.max, [1, 1, 0])
        self.assertEqual(ingot.load(SAMPLE.as_uri()).hash, ingot.load(SAMPLE).hash)
        self.refusal("file", ingot.load, "memory://set/absent.glb")
        self.refusal("path", ingot.load, "memory://set/one/outside.gltf")
        self.assertEqual(ingot.load("memory://set/one/outside.gltf", root="memory://set").primitive_count, 1)
