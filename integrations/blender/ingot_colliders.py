"""A Blender add-on: a panel for the custom properties from which ingot makes colliders.

The panel holds no state of its own. It shows and edits those properties, so a file needs no add-on to export.
"""

from typing import Any

import bpy

bl_info = {
    "name": "ingot colliders",
    "description": "Marks objects as colliders and navigation meshes for glTF export",
    "version": (1, 1, 0),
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
    ("convex", "Convex", "The hull of the object's vertices. On an Empty, a hull for each mesh below"),
)
SHAPE_NAMES = [name for name, _, _ in SHAPES]
# The properties that are true or absent, each with its label and its tooltip.
MARKS = {
    "trigger": ("Trigger", "The shape reports overlaps, and stops nothing"),
    "collision_only": ("Collision Only", "The geometry that the shape or the navmesh is made from is not drawn"),
    "navmesh": ("Navmesh", "Characters may walk on it"),
}
EMPTY_DISPLAYS = {"box": "CUBE", "sphere": "SPHERE"}


def get_shape(target: Any) -> int:
    value = target.get("collider")
    return SHAPE_NAMES.index(value) if value in SHAPE_NAMES else 0


def set_shape(target: Any, index: int) -> None:
    if index:
        target["collider"] = SHAPE_NAMES[index]
    else:
        target.pop("collider", None)
    if is_own_shape(target):
        target.empty_display_type = EMPTY_DISPLAYS[target["collider"]]
    store_size(target)


def get_mark(target: Any, name: str) -> bool:
    return bool(target.get(name) == 1)


def set_mark(target: Any, name: str, marked: bool) -> None:
    if marked:
        target[name] = True
    else:
        target.pop(name, None)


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


def is_own_shape(target: Any) -> bool:
    """Whether this is an Empty whose box or sphere is the one that Blender displays, since it has nothing to fit."""
    return target.type == "EMPTY" and SHAPE_NAMES[get_shape(target)] in EMPTY_DISPLAYS and not covers_geometry(target)


def store_size(target: Any) -> None:
    """glTF has no display size, so an Empty's travels as a property, unless it is the one that ingot assumes."""
    if target.type == "EMPTY":
        target.pop("collider_size", None)
        if has_stale_size(target):
            target["collider_size"] = target.empty_display_size


def has_stale_size(target: Any) -> bool:
    if is_own_shape(target):
        return bool(target.get("collider_size", None if target.children else 1) != target.empty_display_size)
    return target.type == "EMPTY" and "collider_size" in target


def find_problem(target: Any) -> str:
    """What ingot would report about this object, or an empty string."""
    if "collider" in target and not get_shape(target):
        return f"Unknown collider {target['collider']!r}: pick a shape"
    for name in MARKS if get_shape(target) or get_mark(target, "navmesh") else ["navmesh"]:
        if name in target and target[name] not in (0, 1):
            return f"Unknown {name} value {target[name]!r}"
    if has_stale_size(target):
        return "The size has changed: export with the button below"
    if target.ingot_collider == "mesh" and not has_geometry(target):
        return "A mesh collider needs a mesh"
    if get_shape(target) and not covers_geometry(target) and not is_own_shape(target):
        return "There is no geometry here to fit"
    return ""


class INGOT_OT_copy_to_selected(bpy.types.Operator):
    """Give all selected objects the active object's collider and marks"""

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
                for name in MARKS:
                    set_mark(each, name, get_mark(context.object, name))
        return {"FINISHED"}


def open_exporter(scene: Any, exporter: Any) -> None:
    for each in scene.objects:
        if not each.library and has_stale_size(each):
            store_size(each)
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
        has_shape = bool(get_shape(context.object))
        counts = {"trigger": has_shape, "collision_only": has_shape or context.object.ingot_navmesh, "navmesh": True}
        for name in MARKS:
            row = layout.row()
            row.active = counts[name]
            row.prop(context.object, f"ingot_{name}")
        if is_own_shape(context.object):
            layout.prop(context.object, "empty_display_size", text="Size")
        if problem := find_problem(context.object):
            layout.label(text=problem, icon="ERROR")
        layout.operator(INGOT_OT_copy_to_selected.bl_idname)
        if "io_scene_gltf2" in context.preferences.addons:
            layout.operator(INGOT_OT_export.bl_idname)


CLASSES = (INGOT_OT_copy_to_selected, INGOT_OT_export, INGOT_PT_object)


def mark_property(name: str) -> Any:
    label, tooltip = MARKS[name]
    return bpy.props.BoolProperty(
        name=label,
        description=tooltip,
        get=lambda target: get_mark(target, name),
        set=lambda target, marked: set_mark(target, name, marked),
        options=set(),
    )


def register() -> None:
    bpy.types.Object.ingot_collider = bpy.props.EnumProperty(
        name="Collider", items=SHAPES, get=get_shape, set=set_shape, options=set()
    )
    for name in MARKS:
        setattr(bpy.types.Object, f"ingot_{name}", mark_property(name))
    for each in CLASSES:
        bpy.utils.register_class(each)


def unregister() -> None:
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
    del bpy.types.Object.ingot_collider
    for name in MARKS:
        delattr(bpy.types.Object, f"ingot_{name}")
