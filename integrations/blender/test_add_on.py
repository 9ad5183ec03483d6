"""Checks what the panel's properties and its export button put into a file. Run it as

    blender -b --factory-startup -noaudio --python-exit-code 1 -P integrations/blender/test_add_on.py

With `-- PROGRAM` at the end, it also checks what that ingot program makes of the file.
"""

import json
import subprocess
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


def check_proxy_and_empty(add_on: Any, path: Path) -> None:
    proxy = bpy.data.objects["Cube"]
    proxy.ingot_collider = "convex"
    proxy.ingot_collision_only = True
    bpy.ops.object.empty_add()
    zone = bpy.context.object
    zone.ingot_collider = "box"
    zone.ingot_trigger = True
    assert zone.empty_display_type == "CUBE" and not add_on.find_problem(zone) and not add_on.find_problem(proxy)
    zone.empty_display_size = 3
    assert "size" in add_on.find_problem(zone)

    press_button(add_on, path)
    extras = {node["name"]: node.get("extras") for node in json.loads(path.read_text())["nodes"]}
    assert extras["Cube"] == {"collider": "convex", "collision_only": True}
    assert extras["Empty"] == {"collider": "box", "trigger": True, "collider_size": 3}
    if "--" in sys.argv:
        info = json.loads(subprocess.check_output([sys.argv[-1], "info", "--json", path]))
        colliders = {each["name"]: each for each in info["colliders"]}
        assert colliders["Cube"]["shape"] == "convex" and info["counts"]["instances"] == 0
        assert colliders["Empty"]["trigger"] and colliders["Empty"]["half_extents"] == [3, 3, 3]

    # Once it has something to fit, the stored size must not stand in the way.
    proxy.parent = zone
    proxy.ingot_collider = "none"
    press_button(add_on, path)
    assert "collider_size" not in zone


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
    with tempfile.TemporaryDirectory() as folder:
        check_proxy_and_empty(ingot_colliders, Path(folder, "a.gltf"))
    ingot_colliders.unregister()


main()
