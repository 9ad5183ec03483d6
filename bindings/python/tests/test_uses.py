"""What is done with a model: meshes, points, images, processing, saving, pictures and trimesh."""

import io
import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import ingot
from support import SAMPLE, Case, run_program, textured, triangle

TEXELS = np.array([[[255, 0, 0, 255], [0, 255, 0, 255], [10, 20, 30, 40]]], np.uint8)


def png(pixels):
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "png")
    return stream.getvalue()


def signed_volume(vertices, faces):
    return np.linalg.det(np.asarray(vertices, np.float64)[faces]).sum() / 6


class Geometry(Case):
    def test_a_world_mesh_is_what_the_program_exports(self):
        model = ingot.load(SAMPLE)
        mesh = pickle.loads(pickle.dumps(model.world_mesh(model.clips[1].name, 0.3)))
        run_program("export", SAMPLE, "-o", self.folder / "a.obj", "--clip", 1, "--time", 0.3)
        lines = [line.split()[1:] for line in (self.folder / "a.obj").read_text().splitlines() if line[:2] == "v "]
        assert_array_equal(mesh.vertices[np.unique(mesh.faces)], np.array(lines, np.float32))
        self.assertEqual(mesh.parts["index_count"].sum(), mesh.faces.size)
        self.assertFalse(np.array_equal(mesh.vertices, model.world_mesh().vertices))
        self.assertIsNone(mesh.normals)

    def test_poses(self):
        model = ingot.load(SAMPLE)
        assert_array_equal(model.world_matrices(), [node.world for node in model.nodes])
        self.assertFalse(np.array_equal(model.world_matrices(0, 0.3), model.world_matrices()))
        self.assertRaisesRegex(ValueError, "needs a clip", model.world_mesh, time=1)
        self.assertRaisesRegex(ValueError, "nan", model.world_mesh, 0, float("nan"))
        self.assertRaisesRegex(KeyError, model.clips[0].name, model.world_mesh, "Fly")

    def test_an_empty_scene(self):
        model = ingot.load(b'{"asset": {"version": "2.0"}}')
        self.assertEqual((model.world_mesh().vertices.shape, model.world_mesh().faces.shape), ((0, 3), (0, 3)))
        self.assertEqual(model.decode_images(), [])
        self.refusal("argument", model.sample_points, 1)

    def test_points(self):
        model = ingot.load(triangle(**textured(png(TEXELS[:, 2:])))[0])
        points = model.sample_points(500, seed=2**63)
        assert_array_equal(points.positions[:9], model.sample_points(9, 2**63, thread_count=1).positions)
        assert_array_equal(points.srgb, [[10, 20, 30, 255]] * 500)
        assert_array_equal(points.normals, [[0, 0, 1]] * 500)
        assert_array_equal(model.sample_points(1, textures=False).colors, [[1, 1, 1, 1]])
        self.assertEqual((points.area, model.sample_points(0).positions.shape), (0.5, (0, 3)))
        self.assertRaises(ValueError, model.sample_points, -1)


class Images(Case):
    def test_decoding(self):
        model = ingot.load(triangle(**textured(png(TEXELS)))[0])
        for pixels in (model.decode_image(0), model.decode_images()[0], model.texture("paint")):
            assert_array_equal(pixels, TEXELS)
        assert_array_equal(model.decode_image(0, bit_depth=16), TEXELS.astype(np.uint16) * 257)
        self.assertIsNone(model.texture(0, "normal"))

    def test_a_missing_image_is_never_silent(self):
        model = ingot.load(triangle(**textured("absent.png"))[0])
        self.assertEqual(self.refusal("file", model.texture, 0).location, "/images/0")
        for call in (model.decode_images, lambda: model.sample_points(1), model.to_trimesh, lambda: model.render(8)):
            with self.assertWarnsRegex(ingot.IngotWarning, "/images/0") as caught:
                call()
            self.assertEqual(caught.filename, __file__)


class Saving(Case):
    def test_each_format_has_the_program_s_bytes(self):
        model = ingot.load(SAMPLE).process(optimize=True, lod_count=1, texture_size=32, textures="png")
        flags = "--optimize --lods 1 --texture-size 32 --textures png".split()
        for extension, options, more in [
            ("glb", {"compress": True}, ["--compress"]),
            ("gltf", {}, []),
            ("obj", {"clip": 0, "time": 0.2, "mtl_name": "robot.mtl"}, ["--clip", 0, "--time", 0.2, "--mtl"]),
            ("cnj", {}, []),
            ("xnb", {}, []),
            ("cnb", {}, []),
        ]:
            ours, theirs = self.folder / "ours" / extension, self.folder / "theirs" / extension
            theirs.mkdir(parents=True)
            with warnings.catch_warnings(record=True, action="always") as given:
                report = model.save(ours / f"robot.{extension}", **options)
            self.assertEqual(len(given), sum(entry.severity.name == "WARNING" for entry in report))
            run_program("export", SAMPLE, "-o", theirs / f"robot.{extension}", *flags, *more)
            files = [{file.name: file.read_bytes() for file in folder.iterdir()} for folder in (ours, theirs)]
            self.assertTrue(files[0] == files[1], f"{extension}: {[sorted(each) for each in files]}")
            if extension == "xnb":
                self.assertTrue(given)

    def test_bytes_and_artifacts(self):
        model = ingot.load(SAMPLE)
        model.save(self.folder / "a.ingot", compress=True)
        self.assertEqual(ingot.load(self.folder / "a.ingot").hash, model.hash)
        self.assertLess((self.folder / "a.ingot").stat().st_size, len(model.to_bytes("ingot")))
        assert_array_equal(ingot.load(model.to_bytes()).bounds.max, model.bounds.max)

    def test_a_failure_leaves_the_old_file(self):
        model, path = ingot.load(SAMPLE), self.folder / "a.obj"
        path.write_text("old")
        self.refusal("limit", model.save, path, output_bytes=100)
        self.assertRaises(ZeroDivisionError, model.save, path, progress=lambda *_: 1 / 0)
        self.assertRaisesRegex(TypeError, "no option 'compress'", model.save, path, compress=True)
        self.assertRaisesRegex(ValueError, "only OBJ", model.save, self.folder / "a.glb", clip=0)
        self.assertRaisesRegex(ValueError, "must end in", model.save, self.folder / "a.fbx")
        self.assertEqual([(file.name, file.read_text()) for file in self.folder.iterdir()], [("a.obj", "old")])

    def test_an_obj_and_its_materials_are_replaced_together(self):
        model, names = ingot.load(triangle(**textured(png(TEXELS)))[0]), ["a.mtl", "a.obj"]
        (self.folder / "a.mtl").write_text("old")
        (self.folder / "a.obj").mkdir()
        self.refusal("file", model.save, self.folder / "a.obj", mtl_name="a.mtl")
        self.assertEqual(sorted(file.name for file in self.folder.iterdir()), names)
        self.assertEqual((self.folder / "a.mtl").read_text(), "old")
        self.refusal("argument", model.save, self.folder / "b.obj", mtl_name="B.obj")

    def test_a_url_gets_all_the_files(self):
        model = ingot.load(SAMPLE)
        model.save(f"file://{self.folder}/a.gltf")
        model.save("memory://saved/deep/a.gltf", storage_options={})
        local, remote = ingot.load(self.folder / "a.gltf"), ingot.load("memory://saved/deep/a.gltf")
        self.assertEqual(remote.hash, local.hash)
        self.assertEqual([image.status.name for image in remote.images], ["OK"] * 3)

    def test_clips_from_a_library_and_another_space(self):
        model = ingot.load(SAMPLE)
        longer = model.process(clip_libraries=map(ingot.load, [SAMPLE]), space={"unit_scale": 100})
        self.assertEqual(longer.clip_count, 2 * model.clip_count)
        assert_allclose(longer.world_mesh(-1, 0.3).vertices, 100 * model.world_mesh(-1, 0.3).vertices, atol=1e-3)


class Pictures(Case):
    def test_a_pass_is_the_program_s(self):
        flags = ["--size", "64x48", "--pass", "normal", "--transparent", "--clip", 0, "--time", 0.3]
        run_program("render", SAMPLE, "-o", self.folder / "a.png", *flags, "--eye", "1,1,3", "--target", "0,1,0")
        with ThreadPoolExecutor() as pool:
            model = ingot.load(SAMPLE)
            drawing = pool.submit(model.render, (64, 48), "normal", clip=0, time=0.3, eye=(1, 1, 3), target=(0, 1, 0))
        picture, expected = drawing.result(), np.asarray(Image.open(self.folder / "a.png"))
        covered = expected[..., 3] > 0
        self.assertGreater(covered.sum(), 100)
        assert_array_equal(picture.pixels[covered], expected[covered])
        assert_array_equal(picture.pixels[..., 3], expected[..., 3])
        assert_array_equal(Image.open(io.BytesIO(picture.to_png())), picture)

    def test_the_matrices_say_where_points_land(self):
        cameras = [{"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 0.1, "zfar": 9}}]
        nodes = [{"mesh": 0, "children": [1]}, {"camera": 0, "translation": [0, 0, 3]}]
        model = ingot.load(triangle(nodes=nodes, cameras=cameras)[0])
        points = np.array([[0.2, 0.6, 0], [0.6, 0.2, 0]])
        for camera in (None, 0):
            picture = model.render((300, 200), "uv", camera=camera, samples=1)
            x, y = picture.project(points).astype(int).T
            assert_allclose(picture.pixels[y, x, :2] / 255, points[:, :2], atol=0.03)
            depths = model.render((300, 200), "depth", camera=camera).depths
            assert_allclose(depths[y, x], -(points @ picture.view[2, :3] + picture.view[2, 3]), atol=0.01)
            self.assertEqual(depths[0, 0], np.inf)
        assert_allclose(picture.project(points[0]), [160, 70], atol=1e-4)
        self.assertRaises(ValueError, model.render, camera=0, eye=(1, 1, 1))
        for wrong in {"size": 10**5}, {"background": (255, 255, 255, 255)}, {"exposure": np.nan}:
            self.assertRaises(ValueError, model.render, **wrong)

    def test_shading_is_the_program_s(self):
        gloss = {"specularGlossinessTexture": {"index": 0}, "diffuseFactor": [0.5, 0.5, 0.5, 1]}
        material = {"extensions": {"KHR_materials_pbrSpecularGlossiness": gloss}}
        members = textured(png(TEXELS)) | {"materials": [material], "extensionsUsed": [*material["extensions"]]}
        path = self.folder / "gloss.gltf"
        path.write_bytes(triangle(**members)[0])
        run_program("render", path, "-o", self.folder / "a.png", "--size", 32, "--transparent", "--plain")
        assert_array_equal(ingot.load(path).render(32, plain=True), Image.open(self.folder / "a.png"))

    def test_framing_and_look_are_the_program_s(self):
        level = [-(0.5**0.5), 0, 0, 0.5**0.5]
        ground = {"mesh": 0, "rotation": level, "scale": [900] * 3, "translation": [-300, 0, 300]}
        cases = {
            "ground": {"nodes": [{"mesh": 0}, ground], "scenes": [{"nodes": [0, 1]}]},
            "points": {"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}]},
            "skeleton": {"nodes": [{"children": [1]}, {"translation": [0, 1, 0]}]},
        }
        (self.folder / "in").mkdir()
        (self.folder / "in/sample.glb").write_bytes(SAMPLE.read_bytes())
        for name, members in cases.items():
            (self.folder / f"in/{name}.gltf").write_bytes(triangle(**members)[0])
        run_program("render", self.folder / "in", "-o", self.folder / "out", "--size", 48, "--background", "0,0,0")
        for path in (self.folder / "in").iterdir():
            model, expected = ingot.load(path), np.asarray(Image.open(self.folder / f"out/{path.stem}.png"))[..., :3]
            framed, plain = (model.render(48, background=(0, 0, 0, 1), plain=plain) for plain in (False, True))
            assert_array_equal(framed.pixels[..., :3], expected, path.name)
            self.assertTrue((plain.pixels[..., :3] != expected).any(), path.name)

    def test_a_panorama_lights_the_model(self):
        model, header = ingot.load(triangle()[0]), b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n"
        path = self.folder / "sky.hdr"
        for channel, texel in (0, [128, 0, 0, 129]), (2, [0, 0, 128, 129]):
            path.write_bytes(header + bytes(texel) * 8)
            pixels = model.render(16, environment=str(path)).pixels
            self.assertEqual(pixels[..., :3].sum((0, 1)).argmax(), channel)
        path.write_bytes(header)
        self.assertRaises(ingot.Error, model.render, 16, environment=path)
        self.assertRaises(ValueError, model.render, 16, environment="panorama")

    def test_a_notebook_gets_a_thumbnail(self):
        thumbnail = np.asarray(Image.open(io.BytesIO(ingot.load(SAMPLE)._repr_png_())))
        self.assertEqual(thumbnail.shape, (256, 256, 4))
        self.assertTrue(0.05 < (thumbnail[..., 3] > 0).mean() < 0.9)


class Trimesh(Case):
    def test_the_scene_has_the_world_mesh_s_shape(self):
        for path, clip, space in [(SAMPLE, 0, {}), (SAMPLE, None, "unity"), (SAMPLE, 0, "godot")]:
            model = ingot.load(path, space=space)
            mesh, joined = model.world_mesh(clip), model.to_trimesh(clip).to_mesh()
            assert_allclose(joined.volume, signed_volume(mesh.vertices, mesh.faces), rtol=0.02)
            assert_allclose(joined.area, model.sample_points(0, clip=clip).area, rtol=1e-5)
            self.assertGreater(joined.volume, 0)

    def test_instances_share_geometry_and_keep_their_texture(self):
        nodes = [{"mesh": 0, "children": [1]}, {"mesh": 0, "translation": [5, 0, 0]}]
        moved = {"extensions": {"KHR_texture_transform": {"offset": [0.25, 0], "rotation": np.pi / 2}}}
        members = textured(png(TEXELS), **moved) | {"extensionsUsed": ["KHR_texture_transform"]}
        scene = ingot.load(triangle(nodes=nodes, **members)[0]).to_trimesh()
        (geometry,) = scene.geometry.values()
        assert_allclose(scene.bounds, [[0, 0, 0], [6, 1, 0]])
        assert_allclose(geometry.visual.uv, [[0.25, 1], [0.25, 2], [1.25, 1]], atol=1e-6)
        assert_array_equal(geometry.visual.material.baseColorTexture, TEXELS)

    def test_points_and_lines(self):
        primitives = [{"attributes": {"POSITION": 0}, "mode": mode} for mode in (0, 3)]
        cloud, path = ingot.load(triangle(meshes=[{"primitives": primitives}])[0]).to_trimesh().geometry.values()
        self.assertEqual(len(cloud.vertices), 3)
        self.assertAlmostEqual(path.length, 1 + 2**0.5)
