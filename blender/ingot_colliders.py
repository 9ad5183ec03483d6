"""A Blender add-on: a panel for the two custom properties from which ingot fits colliders.

The panel holds no state of its own. It shows and edits "collider" and "navmesh", so a file needs no add-on to export.
"""

from typing import Any

import bpy

bl_info = {
    "name": "ingot colliders",
    "description": "Marks objects as colliders and navigation meshes for glTF export",
    "version": (1, 0, 0),
    "blender": (3, 4, 0),
    "location": "Properties > Object > ingot",
    "category": "Import-Export",
}

SHAPES = (
    ("none", "None", "No collider"),
    ("box", "Box", "A box along the object's own axes"),
    ("sphere", "Sphere", "A sphere around the object"),
    ("capsule", "Capsule", "A capsule along the object's longest axis"),
    ("mesh", "Mesh", "The object's own triangles"),
)
SHAPE_NAMES = [name for name, _, _ in SHAPES]


def get_shape(target: Any) -> int:
    value = target.get("collider")
    return SHAPE_NAMES.index(value) if value in SHAPE_NAMES else 0


def set_shape(target: Any, index: int) -> None:
    if index:
        target["collider"] = SHAPE_NAMES[index]
    else:
        target.pop("collider", None)


def get_navmesh(target: Any) -> bool:
    return bool(target.get("navmesh") == 1)


def set_navmesh(target: Any, marked: bool) -> None:
    if marked:
        target["navmesh"] = True
    else:
        target.pop("navmesh", None)


def has_geometry(target: Any) -> bool:
    return target.type in {"MESH", "CURVE", "SURFACE", "FONT", "META"}


def covers_geometry(target: Any) -> bool:
    """Whether a shape on this object has anything to fit. Children with a collider of their own do not count."""
    pending = [target]
    while pending:
        each = pending.pop()
        if has_geometry(each) or each.instance_collection:
            return True
        pending.extend(child for child in each.children if not get_shape(child))
    return False


def find_problem(target: Any) -> str:
    """What ingot would report about this object, or an empty string."""
    if "collider" in target and not get_shape(target):
        return f"Unknown collider {target['collider']!r}: pick a shape"
    if "navmesh" in target and target["navmesh"] not in (0, 1):
        return f"Unknown navmesh value {target['navmesh']!r}"
    if target.ingot_collider == "mesh" and not has_geometry(target):
        return "A mesh collider needs a mesh"
    if get_shape(target) and not covers_geometry(target):
        return "There is no geometry here to fit"
    return ""


class INGOT_OT_copy_to_selected(bpy.types.Operator):
    """Give all selected objects the active object's collider and navmesh mark"""

    bl_idname = "ingot.copy_to_selected"
    bl_label = "Copy to Selected"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None and any(each != context.object for each in context.selected_objects)

    def execute(self, context: Any) -> set[str]:
        for each in context.selected_objects:
            if each != context.object and not each.library:
                set_shape(each, get_shape(context.object))
                set_navmesh(each, get_navmesh(context.object))
        return {"FINISHED"}


def open_exporter(scene: Any, exporter: Any) -> None:
    # The exporter leaves custom properties out unless it is asked for them, and settings that the scene remembers win
    # over its arguments.
    if remembered := scene.get("glTF2ExportSettings"):
        remembered["export_extras"] = True
    exporter("INVOKE_DEFAULT", export_extras=True)


class INGOT_OT_export(bpy.types.Operator):
    """Open the glTF exporter with Custom Properties ticked"""

    bl_idname = "ingot.export_gltf"
    bl_label = "Export glTF with Colliders"

    def execute(self, context: Any) -> set[str]:
        open_exporter(context.scene, bpy.ops.export_scene.gltf)
        return {"FINISHED"}


class INGOT_PT_object(bpy.types.Panel):
    bl_label = "ingot"
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "object"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None

    def draw(self, context: Any) -> None:
        layout = self.layout
        layout.use_property_split = True
        layout.use_property_decorate = False
        layout.prop(context.object, "ingot_collider")
        layout.prop(context.object, "ingot_navmesh")
        if problem := find_problem(context.object):
            layout.label(text=problem, icon="ERROR")
        layout.operator(INGOT_OT_copy_to_selected.bl_idname)
        if "io_scene_gltf2" in context.preferences.addons:
            layout.operator(INGOT_OT_export.bl_idname)


CLASSES = (INGOT_OT_copy_to_selected, INGOT_OT_export, INGOT_PT_object)


def register() -> None:
    bpy.types.Object.ingot_collider = bpy.props.EnumProperty(
        name="Collider", items=SHAPES, get=get_shape, set=set_shape, options=set()
    )
    bpy.types.Object.ingot_navmesh = bpy.props.BoolProperty(
        name="Navmesh", description="Characters may walk on it", get=get_navmesh, set=set_navmesh, options=set()
    )
    for each in CLASSES:
        bpy.utils.register_class(each)


def unregister() -> None:
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
    del bpy.types.Object.ingot_collider
    del bpy.types.Object.ingot_navmesh
