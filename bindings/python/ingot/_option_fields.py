"""The fields of the option structs, as keyword arguments. Made by ./dev bindings: do not edit."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from os import PathLike
from typing import Literal, TypedDict

from . import enums


class LoadFields(TypedDict, total=False):
    limits: LimitsDict
    root: str | PathLike[str]
    """The folder that no URI may leave. Default: the model's own."""
    base_folder: str | PathLike[str]
    """For ingot_load_memory: the folder that URIs start from. Without it and `files`, nothing outside is opened."""
    self_contained: bool
    """Refuse a model that refers to another file."""
    map_files: bool
    """Point into the mapped files, or into the memory given to ingot_load_memory, instead of copying. They must then
    stay as they are until ingot_free."""
    strict: bool
    """Refuse every breach of the specification that ingot would repair or pass over."""
    scene: int
    space: SpaceDict | str
    tangents: enums.TangentMode | Literal["where_needed", "never", "always"]
    smooth_normals: bool
    """Where triangles have no normals, make smooth ones in place of flat ones."""
    crease_angle: float
    """Radians: faces that meet more sharply keep a hard edge. Default: 60 degrees."""
    max_influences: int
    """Keep only this many of each vertex's heaviest influences."""
    max_joints_per_draw: int
    """Split primitives that use more: see ingot_primitive.joint_map."""
    skip_images: bool
    """Neither open nor keep any image."""
    keep_accessors: bool
    """Fill in the model's buffer_views and accessors."""
    claimed_extensions: Sequence[str]
    """Extensions that you handle yourself, from their JSON. A file may then require them. Implies keep_accessors."""


class ProcessFields(TypedDict, total=False):
    limits: LimitsDict
    """Zero means the limit that the source was made under."""
    materials: str | PathLike[str]
    """A folder with a JSON file for each material, whose values win over the model's."""
    shared_materials: str | PathLike[str]
    """The folder of materials whose names start with "/". Those are never written."""
    source_path: str | PathLike[str]
    """The model's own file. Without it, materials that have no name have no file."""
    write_materials: bool
    """Write the files that are absent from `materials`. Otherwise they are reported."""
    materials_per_model: bool
    """Keep this model's files in a folder of its own there. It needs source_path."""
    prune: bool
    """Drop what no scene, skin, clip or variant uses, and merge what is equal. Objects are numbered anew."""
    tangents: bool
    """Make them for all triangles that have UVs and no tangents."""
    max_influences: int
    """As for a load, like the next."""
    max_joints_per_draw: int
    space: SpaceDict | str
    """Convert from the source's space to this one. It is relative to glTF's, so all zeros undo a conversion."""
    quantize: bool
    """Round vertex attributes and keys to values that compress well. They stay floats."""
    position_bits: int
    """From 4 to 16. Zero means 14, 12 and 8."""
    uv_bits: int
    """From 4 to 16. Zero means 14, 12 and 8."""
    normal_bits: int
    """From 4 to 16. Zero means 14, 12 and 8."""
    drop_clips: bool
    """Leave all clips out. Nothing else differs from what it would be with them."""
    reduce_keys: bool
    """Drop the keys and the constant channels without which no limb moves by more than `key_error`."""
    key_error: float
    """A distance in the world, for both steps together. Zero means a millimetre, or a like part of a rig that is far
    from the size of a person."""
    optimize: bool
    """Weld equal vertices, and order triangles for the vertex cache and vertices for fetching. With `quantize` the
    order is that of long strips, which compress better. Needs meshoptimizer."""
    lod_count: int
    """Up to this many levels of detail for each triangle primitive, each about half the one before. Likewise. With 0,
    the source's levels stay."""
    lod: int
    """Make this level, from 1, the mesh itself, and drop the others. A primitive that has fewer gives its coarsest."""
    convert_gloss: bool
    """Convert specular-glossiness materials that have textures to metallic-roughness, texel by texel. An import
    converts only their factors. The two block encodings below do this too."""
    texture_size: int
    """Shrink images to at most this many texels a side."""
    textures: enums.TextureEncoding | Literal["keep", "png", "jpeg", "webp", "bc", "astc"]
    """Encode images so. One that is already right is left alone."""
    meshlets: bool
    """Cut the triangles of every primitive and level into meshlets. Needs meshoptimizer. Without this, the source's
    meshlets stay, and are made again where a step has changed their triangles."""
    meshlet_vertices: int
    """The most in one meshlet: from 3 to 255. Zero means 64."""
    meshlet_triangles: int
    """Likewise: a multiple of 4, up to 512. Zero means 124."""


class SaveFields(TypedDict, total=False):
    output_bytes: int
    """The most that all files may have together. Default: no limit."""
    keep_generated: bool
    """Also write the flat normals and the tangents that ingot made."""
    compress: bool
    """With EXT_meshopt_compression and KHR_mesh_quantization. No value changes."""
    indices: enums.ObjIndices | Literal["by_size", "absolute", "relative"]
    mtl_name: str | PathLike[str]
    """The file of ingot_mtl_convert, such as "fox.mtl". The OBJ then refers to it, and tells materials of one name
    apart. Default: none."""
    vertex_colors: bool
    """If any primitive has COLOR_0, end every `v` with a colour in sRGB. Not all readers know that."""
    memory_limit: int
    """Bytes allocated at once. Default: 4 GiB."""
    dxt: bool
    """Textures are DXT1, or DXT5 where they have alpha, in place of RGBA8."""


class LimitsDict(TypedDict, total=False):
    memory: int
    """Bytes allocated at once. Default: 1 GiB and 16 times the input's size."""
    input_bytes: int
    """Of all files read."""
    json_bytes: int
    json_depth: int
    accessors: int
    buffer_views: int
    decoded_values: int
    """Components of all accessors in use, compressed ones too."""
    vertices: int
    """After normals and tangents have split them. Shared ones count once, as do indices."""
    indices: int
    primitives: int
    nodes: int
    node_depth: int
    materials: int
    scenes: int
    primitive_instances: int
    """Primitives, counted once for each instance of their mesh."""
    instanced_triangles: int
    """Likewise."""
    image_pixels: int
    """Of one image. A larger one is marked and reported, and the model still loads."""
    total_image_pixels: int
    """Of all images. One that would exceed it is marked and reported likewise."""
    morph_work: int
    """Deltas and corners visited for morph targets. Default: 16M, and 16 for each input byte."""


class SpaceDict(TypedDict, total=False):
    x: enums.Axis | Literal["same", "positive_x", "negative_x", "positive_y", "negative_y", "positive_z", "negative_z"]
    """The glTF axis that each new axis comes from."""
    y: enums.Axis | Literal["same", "positive_x", "negative_x", "positive_y", "negative_y", "positive_z", "negative_z"]
    """The glTF axis that each new axis comes from."""
    z: enums.Axis | Literal["same", "positive_x", "negative_x", "positive_y", "negative_y", "positive_z", "negative_z"]
    """The glTF axis that each new axis comes from."""
    unit_scale: float
    """Every length is multiplied by it."""
    origin: Sequence[float]
    """In the file's axes and units: subtracted from root translations before they are rounded."""
    uv_origin_bottom_left: bool
    reverse_winding: bool
    """cross(b - a, c - a) points out of a triangle's back, as in Unreal and Godot, and not out of its front. Whatever
    these headers call clockwise or counter-clockwise in a model is then the opposite."""


KEYWORDS = {
    "ingot_load_options": (
        "limits", "root", "base_folder", "self_contained", "map_files", "strict", "scene", "space", "tangents",
        "smooth_normals", "crease_angle", "max_influences", "max_joints_per_draw", "skip_images", "keep_accessors",
        "claimed_extensions",),
    "ingot_process_options": (
        "limits", "materials", "shared_materials", "source_path", "write_materials", "materials_per_model", "prune",
        "tangents", "max_influences", "max_joints_per_draw", "space", "quantize", "position_bits", "uv_bits",
        "normal_bits", "drop_clips", "reduce_keys", "key_error", "optimize", "lod_count", "lod", "convert_gloss",
        "texture_size", "textures", "meshlets", "meshlet_vertices", "meshlet_triangles",),
    "ingot_gltf_options": ("output_bytes", "keep_generated", "compress",),
    "ingot_artifact_options": ("output_bytes", "compress",),
    "ingot_obj_options": ("indices", "output_bytes", "mtl_name", "vertex_colors",),
    "ingot_cnj_options": ("memory_limit", "output_bytes",),
    "ingot_xnb_options": ("memory_limit", "output_bytes", "dxt",),
    "ingot_limits": (
        "memory", "input_bytes", "json_bytes", "json_depth", "accessors", "buffer_views", "decoded_values", "vertices",
        "indices", "primitives", "nodes", "node_depth", "materials", "scenes", "primitive_instances",
        "instanced_triangles", "image_pixels", "total_image_pixels", "morph_work",),
    "ingot_space": ("x", "y", "z", "unit_scale", "origin", "uv_origin_bottom_left", "reverse_winding",),
}
ENUMS: dict[tuple[str, str], type[IntEnum]] = {
    ("ingot_load_options", "tangents"): enums.TangentMode,
    ("ingot_process_options", "textures"): enums.TextureEncoding,
    ("ingot_obj_options", "indices"): enums.ObjIndices,
    ("ingot_space", "x"): enums.Axis,
    ("ingot_space", "y"): enums.Axis,
    ("ingot_space", "z"): enums.Axis,
}
