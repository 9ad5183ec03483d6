"""CNJ and material files as release 1 wrote them must open whole. tests/artifact/ does the same for artifacts.

Those in release_1/ are of programs/data/scene.gltf and release_1/plain.gltf. They are never written again.
"""

import json
import shutil
import unittest
from pathlib import Path
from typing import Any

from program import ProgramTest

HERE = Path(__file__).resolve().parent
# Of the models that release 1 read from them.
CNJ_HASHES = {
    "scene_Rig.cnj": "5c873513132712ef",
    "scene_Rig_Pointers.cnj": "e8850cb41f9db0b0",
    "scene_Rig_Wave.cnj": "64e22a347e322fdf",
    "scene_static.cnj": "ca6f36031c865c37",
    "scene_static_Wave.cnj": "1cbe3bb26d9bf7f0",
}
# The file of each material of plain.gltf, with each kind of name.
MATERIAL_FILES = ["Red", "Everything", "Glossy", "Unlit", "Red~2", "a%3Ab%3F", "plain~8a3d87125e1ddbb8~material6"]
UNLIT_FEATURE = 0x800


class OldFiles(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(HERE / "release_1", self.folder, dirs_exist_ok=True)

    def material_files(self) -> dict[str, bytes]:
        return {path.stem: path.read_bytes() for path in (self.folder / "materials").iterdir()}

    def compile(self, source: str | Path) -> Any:
        """Gives the artifact's dump. No material file may be added or changed."""
        before = self.material_files()
        self.ingot("compile", source, "-o", "out.ingot", "--materials", "materials")
        self.assertEqual(self.material_files(), before)
        return json.loads(self.ingot("dump", "out.ingot").stdout)

    def test_cnj_gives_the_same_models(self) -> None:
        models = {path.name: self.info(path) for path in self.folder.glob("cnj/*.cnj")}
        self.assertEqual({name: model["hash"] for name, model in models.items()}, CNJ_HASHES)

    def test_every_value_of_a_material_file_arrives(self) -> None:
        files = self.material_files()
        self.assertCountEqual(files, MATERIAL_FILES)
        for name, material in zip(MATERIAL_FILES, self.compile("plain.gltf")["materials"], strict=True):
            material["unlit"] = bool(material["features"] & UNLIT_FEATURE)
            written = json.loads(files[name])
            self.assertEqual({key: material[key] for key in written}, written, name)

    def test_unedited_material_files_change_nothing(self) -> None:
        scene = HERE / "programs/data/scene.gltf"
        self.assertEqual(self.compile(scene), json.loads(self.ingot("dump", scene).stdout))


if __name__ == "__main__":
    unittest.main()
