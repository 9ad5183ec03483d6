"""Builds the examples' level through the add-on, as an artist would, and exports it.

    blender -b --factory-startup -noaudio --python-exit-code 1 -P integrations/blender/make_level.py \\
        -- examples/models/level.glb
"""

import math
import sys
from pathlib import Path
from typing import Any

import bpy


def enable_add_on() -> Any:
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(Path(__file__).parent))
    bpy.ops.preferences.addon_enable(module="ingot_colliders")
    return sys.modules["ingot_colliders"]


def material(name: str, color: tuple[float, float, float]) -> Any:
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    made.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (*color, 1)
    return made


def finish(name: str, surface: Any, collider: str = "none") -> Any:
    """Names the object that was just added."""
    added = bpy.context.object
    added.name = added.data.name = name
    added.data.materials.append(surface)
    added.ingot_collider = collider
    return added


def add_crates(wood: Any) -> None:
    """Two objects with one mesh. The second gets its collider from the panel's button."""
    bpy.ops.mesh.primitive_cube_add(size=1, location=(2, 1, 0.5))
    first = finish("Crate", wood)
    second = first.copy()
    second.location = (3.5, 1, 0.5)
    second.rotation_euler.z = math.radians(30)
    bpy.context.collection.objects.link(second)
    second.select_set(True)
    first.ingot_collider = "box"
    bpy.ops.ingot.copy_to_selected()


def add_table(wood: Any) -> None:
    """An empty, whose box covers its children."""
    bpy.ops.object.empty_add(location=(0, -3, 0))
    table = bpy.context.object
    table.name = "Table"
    table.ingot_collider = "box"
    for name, height, size in (("Top", 0.95, (2, 1, 0.1)), ("Leg", 0.45, (0.2, 0.2, 0.9))):
        bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, height))
        part = finish(name, wood)
        part.scale = size
        part.parent = table


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    add_on = enable_add_on()
    stone, wood = material("Stone", (0.5, 0.5, 0.55)), material("Wood", (0.45, 0.25, 0.1))
    bpy.ops.mesh.primitive_plane_add(size=10)
    finish("Floor", stone, "mesh").ingot_navmesh = True
    bpy.ops.mesh.primitive_uv_sphere_add(segments=12, ring_count=6, radius=0.5, location=(-2, 0, 0.5))
    finish("Ball", material("Rubber", (0.8, 0.05, 0.05)), "sphere")
    bpy.ops.object.shade_smooth()
    bpy.ops.mesh.primitive_cylinder_add(vertices=12, radius=0.25, depth=3, location=(0, 3, 1.5))
    finish("Pillar", stone, "capsule")
    add_crates(wood)
    add_table(wood)
    for each in bpy.data.objects:
        if problem := add_on.find_problem(each):
            raise ValueError(f"{each.name}: {problem}")
    bpy.ops.export_scene.gltf(filepath=sys.argv[sys.argv.index("--") + 1], export_extras=True)


if __name__ == "__main__":
    main()
