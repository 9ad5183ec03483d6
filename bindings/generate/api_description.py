"""Makes api.json: the headers' records, and for each pointer in a struct what it points to. README.md has the format.

Most pointers explain themselves by name: `nodes` has `node_count` elements, and `data` has `size` bytes. The others
have a row in POINTERS.
"""

import json
import re
from dataclasses import asdict
from typing import Any

from header_reader import SCALARS, Field, Headers, NotUnderstood, Struct

# "text", "one" or "opaque"; "array" if no product gives the length; or else that product. A factor is a number, a path
# from the struct, or a path from `owner`, which is the struct whose array holds this one.
POINTERS = {
    "ingot_accessor.data": "count * component_count",
    "ingot_attribute.data": "owner.vertex_count * component_count",
    "ingot_bound_clips.node_from_library": "library_node_count",
    "ingot_packed_clips.float_clips": "clip_count",
    "ingot_channel.times": "key_count",
    "ingot_channel.values": "array",
    "ingot_flat_scene.layers": "material_count",
    "ingot_flat_scene.positions": "vertex_count",
    "ingot_influence_set.joints": "owner.vertex_count * 4",
    "ingot_influence_set.weights": "owner.vertex_count",
    "ingot_instancing.matrices": "count",
    "ingot_json.limit": "opaque",
    "ingot_json.text": "size",
    "ingot_json_iterator.next": "opaque",
    "ingot_mesh.target_names": "target_count",
    "ingot_mesh.weights": "target_count",
    "ingot_meshlet_set.bounds": "meshlet_count",
    "ingot_model.extensions_used": "extension_used_count",
    "ingot_model.limits": "one",
    "ingot_model.node_from_source": "node_count",
    "ingot_morph_delta.values": "count * component_count",
    "ingot_morph_delta.vertices": "count",
    "ingot_node.weights": "array",
    "ingot_packed_model.meshlet_bounds": "meshlet_count",
    "ingot_packed_model.source_vertices": "vertex_count",
    "ingot_placement.palette": "array",
    "ingot_placement.weights": "array",
    "ingot_pose.cameras": "model.camera_count",
    "ingot_pose.lights": "model.light_count",
    "ingot_pose.materials": "model.material_count",
    "ingot_pose.palettes": "model.skin_count",
    "ingot_pose.shown": "model.node_count",
    "ingot_pose.transforms": "model.node_count",
    "ingot_pose.visible": "model.node_count",
    "ingot_pose.weights": "model.node_count",
    "ingot_pose.world": "model.node_count",
    "ingot_primitive.colors": "vertex_count",
    "ingot_primitive.normals": "vertex_count",
    "ingot_primitive.positions": "vertex_count",
    "ingot_primitive.source_vertices": "vertex_count",
    "ingot_primitive.tangents": "vertex_count",
    "ingot_primitive.uvs": "vertex_count",
    "ingot_skin.inverse_binds": "joint_count",
    "ingot_surface_points.colors": "point_count",
    "ingot_surface_points.instances": "point_count",
    "ingot_surface_points.normals": "point_count",
    "ingot_surface_points.positions": "point_count",
    "ingot_surface_points.primitives": "point_count",
    "ingot_vertices.normals": "array",
    "ingot_vertices.positions": "array",
    "ingot_vertices.tangents": "array",
    "ingot_world_mesh.colors": "vertex_count",
    "ingot_world_mesh.normals": "vertex_count",
    "ingot_world_mesh.positions": "vertex_count",
    "ingot_world_mesh.uvs": "vertex_count",
}
SINGULARS = [("ices$", "ex"), ("ices$", "ix"), ("ies$", "y"), ("es$", ""), ("s$", ""), ("$", "")]


def by_convention(struct: Struct, member: Field) -> str:
    if member.type.base == "char" and member.type.pointers == 1:
        return "text"
    if member.type.base == "void" and member.name == "user":
        return "opaque"
    names = [re.sub(ending, singular, member.name) + "_count" for ending, singular in SINGULARS]
    if member.type.base in ("void", "uint8_t"):
        names = ["size" if member.name == "data" else f"{member.name}_size", *names]
    for name in names:
        if any(other.name == name for other in struct.fields):
            return name
    if member.type.base not in SCALARS and member.type.pointers == 1 and not re.search("[^s]s$", member.name):
        return "one"
    raise NotUnderstood(
        f"{struct.header}: nothing says how many elements {struct.name}.{member.name} points to. "
        "Name a count after it, or give it a row in POINTERS, in bindings/generate/api_description.py."
    )


def check_factor(api: Headers, struct: Struct, member: Field, factor: str) -> None:
    if factor.startswith("owner."):
        starts = [each for each in api.structs if any(held.type.base == struct.name for held in each.fields)]
    else:
        starts = [struct]
    for name in factor.removeprefix("owner.").split("."):
        reached = {each.type.base for start in starts for each in start.fields if each.name == name}
        starts = [each for each in api.structs if each.name in reached]
    if not reached & {"uint32_t", "uint64_t", "size_t"}:
        raise NotUnderstood(f"POINTERS: '{factor}', in the length of {struct.name}.{member.name}, is no count")


def describe_pointer(api: Headers, struct: Struct, member: Field) -> dict[str, Any]:
    meaning = POINTERS.get(f"{struct.name}.{member.name}") or by_convention(struct, member)
    if meaning in ("text", "one", "opaque", "array"):
        return {"points_to": meaning}
    factors = meaning.split(" * ")
    for factor in factors:
        if not factor.isdigit():
            check_factor(api, struct, member, factor)
    return {"points_to": "array", "length": [int(factor) if factor.isdigit() else factor for factor in factors]}


def describe(api: Headers) -> dict[str, Any]:
    description = asdict(api)
    for struct, record in zip(api.structs, description["structs"]):
        for member, entry in zip(struct.fields, record["fields"]):
            if member.type.pointers and not member.signature:
                entry |= describe_pointer(api, struct, member)
            for key in ("signature", "elements"):
                if not entry[key]:
                    del entry[key]
    for enum in description["enums"]:
        for value in enum["values"]:
            del value["header"]
    return description


def as_text(value: Any, indent: str = "") -> str:
    """JSON with a line for each field, value and function, so that a change to a header is a small change here."""
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(f"{indent} {as_text(each, indent + ' ')}" for each in value) + f"\n{indent}]"
    if isinstance(value, dict) and value.keys() & {"structs", "fields", "values"}:
        return "{" + ", ".join(f'"{key}": {as_text(each, indent)}' for key, each in value.items()) + "}"
    return json.dumps(value)
