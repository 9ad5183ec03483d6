"""Checks the panel's export button. Run it as

    blender -b --factory-startup -noaudio --python-exit-code 1 -P blender/test_add_on.py
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))


def press_button(add_on: Any, path: Path) -> None:
    """Without a window Blender never calls invoke(), so this does what the exporter's own invoke() and dialog would."""
    def export(mode: str, **given: Any) -> Any:
        assert mode == "INVOKE_DEFAULT"
        remembered = dict(bpy.context.scene.get("glTF2ExportSettings", {}))
        return bpy.ops.export_scene.gltf(**given | remembered, filepath=str(path), export_format="GLTF_SEPARATE")

    add_on.open_exporter(bpy.context.scene, export)


def main() -> None:
    import ingot_colliders
    ingot_colliders.register()
    bpy.data.objects["Cube"].ingot_collider = "box"
    for remembered in None, {"export_extras": False, "export_cameras": True}:
        if remembered:
            bpy.context.scene["glTF2ExportSettings"] = remembered
        with tempfile.TemporaryDirectory() as folder:
            press_button(ingot_colliders, Path(folder, "a.gltf"))
            document = json.loads(Path(folder, "a.gltf").read_text())
        cube = next(node for node in document["nodes"] if node["name"] == "Cube")
        assert cube["extras"] == {"collider": "box"}
        assert ("cameras" in document) == bool(remembered)


main()
