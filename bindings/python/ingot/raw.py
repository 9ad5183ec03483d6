"""The C API as ctypes declarations, which the headers document. Made by ./dev bindings: do not edit."""

import ctypes as c
from typing import Any

INGOT_VERSION = "1.1.0"
INGOT_ABI_VERSION = 2
INGOT_NONE = 4294967295
INGOT_MAX_VERTEX_STRIDE = 2048
INGOT_MAX_VERTEX_ELEMENTS = 64
INGOT_MAX_LODS = 16
INGOT_KTX2_MAX_LEVELS = 32
INGOT_OBJ_LONGEST_NAME = 1024
ingot_task = c.CFUNCTYPE(None, c.c_void_p, c.c_uint32)
ingot_gl_function = c.CFUNCTYPE(None)


class ingot_vec2(c.Structure):
    _fields_ = [
        ("x", c.c_float),
        ("y", c.c_float),
    ]


class ingot_vec3(c.Structure):
    _fields_ = [
        ("x", c.c_float),
        ("y", c.c_float),
        ("z", c.c_float),
    ]


class ingot_vec4(c.Structure):
    _fields_ = [
        ("x", c.c_float),
        ("y", c.c_float),
        ("z", c.c_float),
        ("w", c.c_float),
    ]


class ingot_quat(c.Structure):
    _fields_ = [
        ("x", c.c_float),
        ("y", c.c_float),
        ("z", c.c_float),
        ("w", c.c_float),
    ]


class ingot_mat4(c.Structure):
    _fields_ = [
        ("m", c.c_float * 16),
    ]


class ingot_transform(c.Structure):
    _fields_ = [
        ("translation", ingot_vec3),
        ("rotation", ingot_quat),
        ("scale", ingot_vec3),
    ]


class ingot_box(c.Structure):
    _fields_ = [
        ("min", ingot_vec3),
        ("max", ingot_vec3),
    ]


class ingot_sphere(c.Structure):
    _fields_ = [
        ("center", ingot_vec3),
        ("radius", c.c_float),
    ]


class ingot_error(c.Structure):
    _fields_ = [
        ("code", c.c_int32),
        ("line", c.c_uint32),
        ("column", c.c_uint32),
        ("offset", c.c_uint64),
        ("location", c.c_char * 256),
        ("message", c.c_char * 768),
    ]


ingot_allocator_allocate = c.CFUNCTYPE(c.c_void_p, c.c_void_p, c.c_size_t)


ingot_allocator_release = c.CFUNCTYPE(None, c.c_void_p, c.c_void_p, c.c_size_t)


class ingot_allocator(c.Structure):
    _fields_ = [
        ("allocate", ingot_allocator_allocate),
        ("release", ingot_allocator_release),
        ("user", c.c_void_p),
    ]


ingot_scheduler_parallel_for = c.CFUNCTYPE(None, c.c_void_p, c.c_void_p, c.c_void_p, c.c_uint32)


class ingot_scheduler(c.Structure):
    _fields_ = [
        ("parallel_for", ingot_scheduler_parallel_for),
        ("user", c.c_void_p),
    ]


ingot_progress_update = c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_char_p, c.c_float)


class ingot_progress(c.Structure):
    _fields_ = [
        ("update", ingot_progress_update),
        ("user", c.c_void_p),
    ]


class ingot_host(c.Structure):
    _fields_ = [
        ("allocator", ingot_allocator),
        ("scheduler", ingot_scheduler),
        ("progress", ingot_progress),
        ("thread_count", c.c_uint32),
        ("portable", c.c_bool),
    ]


ingot_sink_write = c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_void_p, c.c_size_t)


class ingot_sink(c.Structure):
    _fields_ = [
        ("write", ingot_sink_write),
        ("user", c.c_void_p),
    ]


class ingot_image(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("extras", c.c_char_p),
        ("extensions", c.c_char_p),
        ("uri", c.c_char_p),
        ("data", c.c_void_p),
        ("size", c.c_size_t),
        ("status", c.c_int32),
        ("format", c.c_int32),
        ("width", c.c_uint32),
        ("height", c.c_uint32),
        ("bit_depth", c.c_uint32),
        ("has_alpha", c.c_bool),
    ]


class ingot_sampler(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("extras", c.c_char_p),
        ("extensions", c.c_char_p),
        ("mag_filter", c.c_int32),
        ("min_filter", c.c_int32),
        ("wrap_s", c.c_int32),
        ("wrap_t", c.c_int32),
    ]


class ingot_texture(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("extras", c.c_char_p),
        ("extensions", c.c_char_p),
        ("sampler", c.c_uint32),
        ("image", c.c_uint32),
        ("fallback_image", c.c_uint32),
        ("webp_image", c.c_uint32),
        ("ktx2_image", c.c_uint32),
        ("avif_image", c.c_uint32),
    ]


class ingot_texture_slot(c.Structure):
    _fields_ = [
        ("role", c.c_int32),
        ("color_space", c.c_int32),
        ("status", c.c_int32),
        ("texture", c.c_uint32),
        ("image", c.c_uint32),
        ("sampler", c.c_uint32),
        ("uv_set", c.c_uint32),
        ("offset", ingot_vec2),
        ("scale", ingot_vec2),
        ("rotation", c.c_float),
    ]


class ingot_material(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("extras", c.c_char_p),
        ("extensions", c.c_char_p),
        ("slots", c.c_void_p),
        ("slot_count", c.c_uint32),
        ("features", c.c_uint32),
        ("alpha_mode", c.c_int32),
        ("double_sided", c.c_bool),
        ("base_color", ingot_vec4),
        ("metallic", c.c_float),
        ("roughness", c.c_float),
        ("normal_scale", c.c_float),
        ("occlusion_strength", c.c_float),
        ("emissive", ingot_vec3),
        ("emissive_strength", c.c_float),
        ("alpha_cutoff", c.c_float),
        ("anisotropy_strength", c.c_float),
        ("anisotropy_rotation", c.c_float),
        ("clearcoat", c.c_float),
        ("clearcoat_roughness", c.c_float),
        ("clearcoat_normal_scale", c.c_float),
        ("diffuse_transmission", c.c_float),
        ("diffuse_transmission_color", ingot_vec3),
        ("dispersion", c.c_float),
        ("ior", c.c_float),
        ("iridescence", c.c_float),
        ("iridescence_ior", c.c_float),
        ("iridescence_thickness_min", c.c_float),
        ("iridescence_thickness_max", c.c_float),
        ("sheen_color", ingot_vec3),
        ("sheen_roughness", c.c_float),
        ("specular", c.c_float),
        ("specular_color", ingot_vec3),
        ("transmission", c.c_float),
        ("thickness", c.c_float),
        ("attenuation_distance", c.c_float),
        ("attenuation_color", ingot_vec3),
        ("gloss_diffuse", ingot_vec4),
        ("gloss_specular", ingot_vec3),
        ("glossiness", c.c_float),
    ]


class ingot_material_parameter_info(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("pointer", c.c_char_p),
        ("feature", c.c_uint32),
        ("offset", c.c_uint32),
        ("component_count", c.c_uint32),
        ("default_value", c.c_float),
        ("min", c.c_float),
        ("max", c.c_float),
        ("is_length", c.c_bool),
    ]


class ingot_texture_role_info(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("pointer", c.c_char_p),
        ("feature", c.c_uint32),
        ("color_space", c.c_int32),
        ("is_normal_map", c.c_bool),
    ]


class ingot_attribute(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("data", c.c_void_p),
        ("semantic", c.c_int32),
        ("set", c.c_uint32),
        ("component_type", c.c_int32),
        ("component_count", c.c_uint32),
        ("normalized", c.c_bool),
    ]


class ingot_influence_set(c.Structure):
    _fields_ = [
        ("joints", c.c_void_p),
        ("weights", c.c_void_p),
    ]


class ingot_morph_delta(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("vertices", c.c_void_p),
        ("values", c.c_void_p),
        ("semantic", c.c_int32),
        ("set", c.c_uint32),
        ("component_count", c.c_uint32),
        ("count", c.c_uint32),
    ]


class ingot_morph_target(c.Structure):
    _fields_ = [
        ("deltas", c.c_void_p),
        ("delta_count", c.c_uint32),
        ("bounds", ingot_box),
    ]


class ingot_variant_mapping(c.Structure):
    _fields_ = [
        ("variant", c.c_uint32),
        ("material", c.c_uint32),
    ]


class ingot_lod(c.Structure):
    _fields_ = [
        ("indices", c.c_void_p),
        ("index_count", c.c_uint32),
        ("error", c.c_float),
    ]


class ingot_primitive(c.Structure):
    _fields_ = [
        ("extras", c.c_char_p),
        ("extensions", c.c_char_p),
        ("indices", c.c_void_p),
        ("index_count", c.c_uint32),
        ("vertex_count", c.c_uint32),
        ("topology", c.c_int32),
        ("source_mode", c.c_int32),
        ("source_index", c.c_uint32),
        ("material", c.c_uint32),
        ("positions", c.c_void_p),
        ("normals", c.c_void_p),
        ("tangents", c.c_void_p),
        ("uvs", c.c_void_p),
        ("colors", c.c_void_p),
        ("influence_sets", c.c_void_p),
        ("attributes", c.c_void_p),
        ("targets", c.c_void_p),
        ("variant_mappings", c.c_void_p),
        ("lods", c.c_void_p),
        ("joint_map", c.c_void_p),
        ("source_vertices", c.c_void_p),
        ("influence_set_count", c.c_uint32),
        ("attribute_count", c.c_uint32),
        ("target_count", c.c_uint32),
        ("variant_mapping_count", c.c_uint32),
        ("lod_count", c.c_uint32),
        ("joint_map_count", c.c_uint32),
        ("skin_joint_count", c.c_uint32),
        ("generated", c.c_uint32),
        ("bounds", ingot_box),
    ]


class ingot_meshlet(c.Structure):
    _fields_ = [
        ("first_vertex", c.c_uint32),
        ("first_index", c.c_uint32),
        ("vertex_count", c.c_uint32),
        ("triangle_count", c.c_uint32),
    ]


class ingot_meshlet_bounds(c.Structure):
    _fields_ = [
        ("center", ingot_vec3),
        ("radius", c.c_float),
        ("cone_axis", ingot_vec3),
        ("cone_cutoff", c.c_float),
    ]


class ingot_meshlet_set(c.Structure):
    _fields_ = [
        ("meshlets", c.c_void_p),
        ("bounds", c.c_void_p),
        ("vertices", c.c_void_p),
        ("indices", c.c_void_p),
        ("meshlet_count", c.c_uint32),
        ("vertex_count", c.c_uint32),
        ("index_count", c.c_uint32),
        ("primitive", c.c_uint32),
        ("level", c.c_uint32),
        ("max_vertices", c.c_uint32),
        ("max_triangles", c.c_uint32),
    ]


class ingot_mesh(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("extras", c.c_char_p),
        ("extensions", c.c_char_p),
        ("primitives", c.c_void_p),
        ("target_names", c.c_void_p),
        ("weights", c.c_void_p),
        ("primitive_count", c.c_uint32),
        ("target_count", c.c_uint32),
        ("bounds", ingot_box),
        ("sphere", ingot_sphere),
    ]


class ingot_report_entry(c.Structure):
    _fields_ = [
        ("code", c.c_char_p),
        ("severity", c.c_int32),
        ("kind", c.c_int32),
        ("subject", c.c_char_p),
        ("message", c.c_char_p),
        ("count", c.c_uint64),
        ("worst", c.c_float),
        ("subject_count", c.c_uint32),
        ("subjects", c.c_void_p),
        ("details", c.c_void_p),
        ("detail_count", c.c_uint32),
    ]


class ingot_report(c.Structure):
    _fields_ = [
        ("entries", c.c_void_p),
        ("entry_count", c.c_uint32),
        ("warning_count", c.c_uint32),
    ]


class ingot_losses(c.Structure):
    _fields_ = [
        ("dropped", c.c_uint64),
        ("approximated", c.c_uint64),
    ]


class ingot_report_code_info(c.Structure):
    _fields_ = [
        ("code", c.c_char_p),
        ("severity", c.c_int32),
        ("kind", c.c_int32),
        ("meaning", c.c_char_p),
    ]


class ingot_node(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("extras", c.c_char_p),
        ("extensions", c.c_char_p),
        ("weights", c.c_void_p),
        ("local", ingot_mat4),
        ("world", ingot_mat4),
        ("transform", ingot_transform),
        ("parent", c.c_uint32),
        ("subtree_end", c.c_uint32),
        ("source_index", c.c_uint32),
        ("mesh", c.c_uint32),
        ("skin", c.c_uint32),
        ("camera", c.c_uint32),
        ("light", c.c_uint32),
        ("sheared", c.c_bool),
        ("visible", c.c_bool),
        ("in_scene", c.c_bool),
        ("collision_only", c.c_bool),
    ]


class ingot_scene(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("extras", c.c_char_p),
        ("extensions", c.c_char_p),
        ("roots", c.c_void_p),
        ("root_count", c.c_uint32),
    ]


class ingot_instancing(c.Structure):
    _fields_ = [
        ("matrices", c.c_void_p),
        ("attributes", c.c_void_p),
        ("node", c.c_uint32),
        ("count", c.c_uint32),
        ("attribute_count", c.c_uint32),
    ]


class ingot_instance(c.Structure):
    _fields_ = [
        ("world", ingot_mat4),
        ("bounds", ingot_box),
        ("node", c.c_uint32),
        ("mesh", c.c_uint32),
        ("skin", c.c_uint32),
        ("instancing", c.c_uint32),
        ("copy", c.c_uint32),
        ("mirrored", c.c_bool),
        ("visible", c.c_bool),
    ]


class ingot_group(c.Structure):
    _fields_ = [
        ("skin", c.c_uint32),
        ("first_instance", c.c_uint32),
        ("instance_count", c.c_uint32),
    ]


class ingot_skin(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("extras", c.c_char_p),
        ("extensions", c.c_char_p),
        ("joints", c.c_void_p),
        ("inverse_binds", c.c_void_p),
        ("joint_count", c.c_uint32),
        ("skeleton", c.c_uint32),
    ]


class ingot_channel(c.Structure):
    _fields_ = [
        ("times", c.c_void_p),
        ("values", c.c_void_p),
        ("key_count", c.c_uint32),
        ("component_count", c.c_uint32),
        ("interpolation", c.c_int32),
        ("property", c.c_int32),
        ("object", c.c_uint32),
        ("element", c.c_uint32),
        ("source_index", c.c_uint32),
    ]


class ingot_clip(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("extras", c.c_char_p),
        ("extensions", c.c_char_p),
        ("channels", c.c_void_p),
        ("channel_count", c.c_uint32),
        ("start", c.c_float),
        ("end", c.c_float),
    ]


class ingot_camera(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("extras", c.c_char_p),
        ("extensions", c.c_char_p),
        ("projection", c.c_int32),
        ("yfov", c.c_float),
        ("aspect_ratio", c.c_float),
        ("xmag", c.c_float),
        ("ymag", c.c_float),
        ("znear", c.c_float),
        ("zfar", c.c_float),
        ("forward", ingot_vec3),
        ("up", ingot_vec3),
    ]


class ingot_light(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("extras", c.c_char_p),
        ("extensions", c.c_char_p),
        ("type", c.c_int32),
        ("color", ingot_vec3),
        ("intensity", c.c_float),
        ("range", c.c_float),
        ("inner_cone_angle", c.c_float),
        ("outer_cone_angle", c.c_float),
        ("forward", ingot_vec3),
        ("up", ingot_vec3),
    ]


class ingot_variant(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("extras", c.c_char_p),
        ("extensions", c.c_char_p),
    ]


class ingot_collider(c.Structure):
    _fields_ = [
        ("node", c.c_uint32),
        ("shape", c.c_int32),
        ("center", ingot_vec3),
        ("half_extents", ingot_vec3),
        ("radius", c.c_float),
        ("half_height", c.c_float),
        ("axis", c.c_uint32),
        ("navmesh", c.c_bool),
        ("trigger", c.c_bool),
        ("type", c.c_int32),
        ("taper", c.c_float),
        ("mesh", c.c_uint32),
        ("mesh_matrix", ingot_mat4),
    ]


class ingot_annotation(c.Structure):
    _fields_ = [
        ("pointer", c.c_char_p),
        ("extras", c.c_char_p),
        ("extensions", c.c_char_p),
    ]


class ingot_buffer_view(c.Structure):
    _fields_ = [
        ("data", c.c_void_p),
        ("size", c.c_size_t),
        ("stride", c.c_uint32),
    ]


class ingot_accessor(c.Structure):
    _fields_ = [
        ("data", c.c_void_p),
        ("count", c.c_uint32),
        ("component_count", c.c_uint32),
        ("component_type", c.c_int32),
        ("normalized", c.c_bool),
    ]


class ingot_space(c.Structure):
    _fields_ = [
        ("x", c.c_int32),
        ("y", c.c_int32),
        ("z", c.c_int32),
        ("unit_scale", c.c_float),
        ("origin", c.c_double * 3),
        ("uv_origin_bottom_left", c.c_bool),
        ("reverse_winding", c.c_bool),
    ]


class ingot_asset(c.Structure):
    _fields_ = [
        ("version", c.c_char_p),
        ("generator", c.c_char_p),
        ("copyright", c.c_char_p),
        ("extras", c.c_char_p),
        ("extensions", c.c_char_p),
    ]


class ingot_identity(c.Structure):
    _fields_ = [
        ("digest", c.c_uint8 * 32),
        ("sources", c.c_uint8 * 32),
        ("settings", c.c_uint8 * 32),
        ("output", c.c_uint8 * 32),
        ("format_version", c.c_uint32),
    ]


class ingot_model(c.Structure):
    _fields_ = [
        ("asset", ingot_asset),
        ("extras", c.c_char_p),
        ("extensions", c.c_char_p),
        ("report", ingot_report),
        ("space", ingot_space),
        ("bounds", ingot_box),
        ("scene", c.c_uint32),
        ("default_material", c.c_uint32),
        ("default_sampler", c.c_uint32),
        ("nodes", c.c_void_p),
        ("node_from_source", c.c_void_p),
        ("scenes", c.c_void_p),
        ("instances", c.c_void_p),
        ("instancings", c.c_void_p),
        ("groups", c.c_void_p),
        ("meshes", c.c_void_p),
        ("primitives", c.c_void_p),
        ("materials", c.c_void_p),
        ("variants", c.c_void_p),
        ("textures", c.c_void_p),
        ("samplers", c.c_void_p),
        ("images", c.c_void_p),
        ("skins", c.c_void_p),
        ("clips", c.c_void_p),
        ("cameras", c.c_void_p),
        ("lights", c.c_void_p),
        ("colliders", c.c_void_p),
        ("annotations", c.c_void_p),
        ("extensions_used", c.c_void_p),
        ("buffer_views", c.c_void_p),
        ("accessors", c.c_void_p),
        ("node_count", c.c_uint32),
        ("scene_count", c.c_uint32),
        ("instance_count", c.c_uint32),
        ("instancing_count", c.c_uint32),
        ("group_count", c.c_uint32),
        ("mesh_count", c.c_uint32),
        ("primitive_count", c.c_uint32),
        ("material_count", c.c_uint32),
        ("variant_count", c.c_uint32),
        ("texture_count", c.c_uint32),
        ("sampler_count", c.c_uint32),
        ("image_count", c.c_uint32),
        ("skin_count", c.c_uint32),
        ("clip_count", c.c_uint32),
        ("camera_count", c.c_uint32),
        ("light_count", c.c_uint32),
        ("collider_count", c.c_uint32),
        ("annotation_count", c.c_uint32),
        ("extension_used_count", c.c_uint32),
        ("buffer_view_count", c.c_uint32),
        ("accessor_count", c.c_uint32),
        ("identity", c.c_void_p),
        ("limits", c.c_void_p),
        ("meshlet_sets", c.c_void_p),
        ("meshlet_set_count", c.c_uint32),
    ]


class ingot_artifact_options(c.Structure):
    _fields_ = [
        ("host", ingot_host),
        ("output_bytes", c.c_uint64),
        ("compress", c.c_bool),
    ]


class ingot_artifact_sizes(c.Structure):
    _fields_ = [
        ("geometry_bytes", c.c_uint64),
        ("key_bytes", c.c_uint64),
        ("image_bytes", c.c_uint64),
        ("file_bytes", c.c_uint64),
    ]


class ingot_vertex_element(c.Structure):
    _fields_ = [
        ("semantic", c.c_int32),
        ("set", c.c_uint32),
        ("name", c.c_char_p),
        ("format", c.c_int32),
        ("component_count", c.c_uint32),
        ("offset", c.c_uint32),
        ("clamp", c.c_bool),
        ("default_is_set", c.c_bool),
        ("default_value", ingot_vec4),
    ]


class ingot_vertex_layout(c.Structure):
    _fields_ = [
        ("elements", c.c_void_p),
        ("element_count", c.c_uint32),
        ("stride", c.c_uint32),
    ]


ingot_buffer_memory_reserve = c.CFUNCTYPE(c.c_void_p, c.c_void_p, c.c_size_t)


class ingot_buffer_memory(c.Structure):
    _fields_ = [
        ("reserve", ingot_buffer_memory_reserve),
        ("user", c.c_void_p),
    ]


class ingot_pack_options(c.Structure):
    _fields_ = [
        ("host", ingot_host),
        ("layout", ingot_vertex_layout),
        ("index_format", c.c_int32),
        ("bake_texture_transforms", c.c_bool),
        ("bake_mirrors", c.c_bool),
        ("vertex_memory", ingot_buffer_memory),
        ("index_memory", ingot_buffer_memory),
    ]


class ingot_draw(c.Structure):
    _fields_ = [
        ("first_index", c.c_uint32),
        ("index_count", c.c_uint32),
        ("base_vertex", c.c_uint32),
        ("vertex_count", c.c_uint32),
        ("position_scale", ingot_vec3),
        ("primitive", c.c_uint32),
        ("position_offset", ingot_vec3),
        ("material", c.c_uint32),
        ("uv_scales", ingot_vec2 * 2),
        ("uv_offsets", ingot_vec2 * 2),
        ("bounds_min", ingot_vec3),
        ("level", c.c_uint32),
        ("bounds_max", ingot_vec3),
        ("error", c.c_float),
        ("first_meshlet", c.c_uint32),
        ("meshlet_count", c.c_uint32),
        ("topology", c.c_uint32),
        ("flags", c.c_uint32),
    ]


class ingot_packed_model(c.Structure):
    _fields_ = [
        ("vertices", c.c_void_p),
        ("indices", c.c_void_p),
        ("vertices_size", c.c_size_t),
        ("indices_size", c.c_size_t),
        ("draws", c.c_void_p),
        ("source_vertices", c.c_void_p),
        ("meshlets", c.c_void_p),
        ("meshlet_bounds", c.c_void_p),
        ("meshlet_vertices", c.c_void_p),
        ("meshlet_indices", c.c_void_p),
        ("vertex_count", c.c_uint32),
        ("index_count", c.c_uint32),
        ("draw_count", c.c_uint32),
        ("meshlet_count", c.c_uint32),
        ("meshlet_vertex_count", c.c_uint32),
        ("meshlet_index_count", c.c_uint32),
        ("stride", c.c_uint32),
        ("index_format", c.c_int32),
        ("report", ingot_report),
    ]


class ingot_draw_range(c.Structure):
    _fields_ = [
        ("first_draw", c.c_uint32),
        ("draw_count", c.c_uint32),
    ]


class ingot_pose(c.Structure):
    _fields_ = [
        ("model", c.c_void_p),
        ("transforms", c.c_void_p),
        ("weights", c.c_void_p),
        ("visible", c.c_void_p),
        ("materials", c.c_void_p),
        ("cameras", c.c_void_p),
        ("lights", c.c_void_p),
        ("root", ingot_mat4),
        ("world", c.c_void_p),
        ("shown", c.c_void_p),
        ("palettes", c.c_void_p),
        ("portable", c.c_bool),
    ]


class ingot_placement(c.Structure):
    _fields_ = [
        ("world", ingot_mat4),
        ("palette", c.c_void_p),
        ("weights", c.c_void_p),
        ("mirrored", c.c_bool),
        ("visible", c.c_bool),
        ("portable", c.c_bool),
        ("reverse_winding", c.c_bool),
    ]


class ingot_vertices(c.Structure):
    _fields_ = [
        ("positions", c.c_void_p),
        ("normals", c.c_void_p),
        ("tangents", c.c_void_p),
    ]


class ingot_bake_options(c.Structure):
    _fields_ = [
        ("host", ingot_host),
        ("translation_error", c.c_float),
        ("rotation_error", c.c_float),
        ("value_error", c.c_float),
    ]


class ingot_node_pair(c.Structure):
    _fields_ = [
        ("library", c.c_char_p),
        ("model", c.c_char_p),
    ]


class ingot_clip_library(c.Structure):
    _fields_ = [
        ("model", c.c_void_p),
        ("path", c.c_char_p),
        ("pairs", c.c_void_p),
        ("pair_count", c.c_uint32),
        ("retarget", c.c_bool),
        ("hips", c.c_char_p),
    ]


class ingot_bound_clips(c.Structure):
    _fields_ = [
        ("clips", c.c_void_p),
        ("node_from_library", c.c_void_p),
        ("clip_count", c.c_uint32),
        ("library_node_count", c.c_uint32),
        ("report", ingot_report),
    ]


class ingot_motion_root(c.Structure):
    _fields_ = [
        ("node", c.c_uint32),
        ("vertical", c.c_bool),
        ("no_turn", c.c_bool),
    ]


class ingot_packed_clips(c.Structure):
    _fields_ = [
        ("float_clips", c.c_void_p),
        ("clip_count", c.c_uint32),
    ]


class ingot_joint(c.Structure):
    _fields_ = [
        ("node", c.c_uint32),
        ("parent", c.c_uint32),
        ("bind", ingot_mat4),
        ("rest", ingot_mat4),
        ("between", ingot_mat4),
    ]


class ingot_cnj_options(c.Structure):
    _fields_ = [
        ("host", ingot_host),
        ("memory_limit", c.c_uint64),
        ("output_bytes", c.c_uint64),
    ]


class ingot_cnj_file(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("data", c.c_void_p),
        ("size", c.c_size_t),
        ("kind", c.c_int32),
        ("report", ingot_report),
    ]


class ingot_cnj(c.Structure):
    _fields_ = [
        ("files", c.c_void_p),
        ("file_count", c.c_uint32),
    ]


ingot_file_access_open = c.CFUNCTYPE(c.c_void_p, c.c_void_p, c.c_char_p, c.c_void_p)


ingot_file_access_read = c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_void_p, c.c_uint64, c.c_void_p, c.c_size_t)


ingot_file_access_close = c.CFUNCTYPE(None, c.c_void_p, c.c_void_p)


class ingot_file_access(c.Structure):
    _fields_ = [
        ("open", ingot_file_access_open),
        ("read", ingot_file_access_read),
        ("close", ingot_file_access_close),
        ("user", c.c_void_p),
    ]


ingot_file_observer_seen = c.CFUNCTYPE(None, c.c_void_p, c.c_char_p, c.c_void_p, c.c_size_t)


class ingot_file_observer(c.Structure):
    _fields_ = [
        ("seen", ingot_file_observer_seen),
        ("user", c.c_void_p),
    ]


class ingot_limits(c.Structure):
    _fields_ = [
        ("memory", c.c_uint64),
        ("input_bytes", c.c_uint64),
        ("json_bytes", c.c_uint64),
        ("json_depth", c.c_uint64),
        ("accessors", c.c_uint64),
        ("buffer_views", c.c_uint64),
        ("decoded_values", c.c_uint64),
        ("vertices", c.c_uint64),
        ("indices", c.c_uint64),
        ("primitives", c.c_uint64),
        ("nodes", c.c_uint64),
        ("node_depth", c.c_uint64),
        ("materials", c.c_uint64),
        ("scenes", c.c_uint64),
        ("primitive_instances", c.c_uint64),
        ("instanced_triangles", c.c_uint64),
        ("image_pixels", c.c_uint64),
        ("total_image_pixels", c.c_uint64),
        ("morph_work", c.c_uint64),
    ]


class ingot_load_options(c.Structure):
    _fields_ = [
        ("host", ingot_host),
        ("files", ingot_file_access),
        ("observer", ingot_file_observer),
        ("limits", ingot_limits),
        ("root", c.c_char_p),
        ("base_folder", c.c_char_p),
        ("self_contained", c.c_bool),
        ("map_files", c.c_bool),
        ("strict", c.c_bool),
        ("scene_is_set", c.c_bool),
        ("scene", c.c_uint32),
        ("space", ingot_space),
        ("tangents", c.c_int32),
        ("smooth_normals", c.c_bool),
        ("crease_angle_is_set", c.c_bool),
        ("crease_angle", c.c_float),
        ("max_influences", c.c_uint32),
        ("max_joints_per_draw", c.c_uint32),
        ("skip_images", c.c_bool),
        ("keep_accessors", c.c_bool),
        ("claimed_extensions", c.c_void_p),
        ("claimed_extension_count", c.c_uint32),
    ]


class ingot_limit_info(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("meaning", c.c_char_p),
        ("default_value", c.c_uint64),
        ("offset", c.c_uint32),
    ]


class ingot_extension_info(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("note", c.c_char_p),
        ("build_option", c.c_char_p),
        ("support", c.c_int32),
        ("claimed", c.c_bool),
        ("in_model", c.c_bool),
        ("drawn", c.c_bool),
    ]


class ingot_process_options(c.Structure):
    _fields_ = [
        ("host", ingot_host),
        ("observer", ingot_file_observer),
        ("limits", ingot_limits),
        ("materials", c.c_char_p),
        ("shared_materials", c.c_char_p),
        ("source_path", c.c_char_p),
        ("write_materials", c.c_bool),
        ("materials_per_model", c.c_bool),
        ("clip_libraries", c.c_void_p),
        ("clip_library_count", c.c_uint32),
        ("prune", c.c_bool),
        ("tangents", c.c_bool),
        ("max_influences", c.c_uint32),
        ("max_joints_per_draw", c.c_uint32),
        ("space", c.c_void_p),
        ("quantize", c.c_bool),
        ("position_bits", c.c_uint32),
        ("uv_bits", c.c_uint32),
        ("normal_bits", c.c_uint32),
        ("drop_clips", c.c_bool),
        ("reduce_keys", c.c_bool),
        ("key_error", c.c_float),
        ("optimize", c.c_bool),
        ("lod_count", c.c_uint32),
        ("lod", c.c_uint32),
        ("convert_gloss", c.c_bool),
        ("texture_size", c.c_uint32),
        ("textures", c.c_int32),
        ("meshlets", c.c_bool),
        ("meshlet_vertices", c.c_uint32),
        ("meshlet_triangles", c.c_uint32),
    ]


ingot_report_observer_seen = c.CFUNCTYPE(None, c.c_void_p, c.c_void_p)


class ingot_report_observer(c.Structure):
    _fields_ = [
        ("seen", ingot_report_observer_seen),
        ("user", c.c_void_p),
    ]


ingot_size_observer_seen = c.CFUNCTYPE(None, c.c_void_p, c.c_void_p, c.c_void_p)


class ingot_size_observer(c.Structure):
    _fields_ = [
        ("seen", ingot_size_observer_seen),
        ("user", c.c_void_p),
    ]


class ingot_compile_options(c.Structure):
    _fields_ = [
        ("load", c.c_void_p),
        ("output_bytes", c.c_uint64),
        ("optimize", c.c_bool),
        ("lod_count", c.c_uint32),
        ("materials", c.c_char_p),
        ("shared_materials", c.c_char_p),
        ("deny_warnings", c.c_bool),
        ("report", ingot_report_observer),
        ("process", c.c_void_p),
        ("compress", c.c_bool),
        ("sizes", ingot_size_observer),
    ]


class ingot_json(c.Structure):
    _fields_ = [
        ("type", c.c_int32),
        ("text", c.c_char_p),
        ("size", c.c_size_t),
        ("limit", c.c_char_p),
    ]


class ingot_json_iterator(c.Structure):
    _fields_ = [
        ("container", ingot_json),
        ("key", ingot_json),
        ("value", ingot_json),
        ("index", c.c_size_t),
        ("next", c.c_char_p),
    ]


class ingot_flat_vertex(c.Structure):
    _fields_ = [
        ("normal", ingot_vec3),
        ("reserved", c.c_uint32),
        ("tangent", ingot_vec4),
        ("color", ingot_vec4),
        ("uvs", ingot_vec2 * 2),
    ]


class ingot_flat_shape(c.Structure):
    _fields_ = [
        ("bounds_min", ingot_vec3),
        ("first_index", c.c_uint32),
        ("bounds_max", ingot_vec3),
        ("index_count", c.c_uint32),
        ("first_vertex", c.c_uint32),
        ("vertex_count", c.c_uint32),
        ("material", c.c_uint32),
        ("deformed", c.c_uint32),
        ("part", c.c_uint32),
        ("source_primitive", c.c_uint32),
        ("reserved", c.c_uint32 * 2),
    ]


class ingot_flat_instance(c.Structure):
    _fields_ = [
        ("world", ingot_mat4),
        ("inverse_world", ingot_mat4),
        ("bounds_min", ingot_vec3),
        ("shape", c.c_uint32),
        ("bounds_max", ingot_vec3),
        ("material", c.c_uint32),
        ("flags", c.c_uint32),
        ("part", c.c_uint32),
        ("source_instance", c.c_uint32),
        ("source_node", c.c_uint32),
        ("reserved", c.c_uint32 * 4),
    ]


class ingot_flat_texture(c.Structure):
    _fields_ = [
        ("u_transform", ingot_vec3),
        ("image", c.c_uint32),
        ("v_transform", ingot_vec3),
        ("uv_set", c.c_uint32),
        ("wrap_s", c.c_uint32),
        ("wrap_t", c.c_uint32),
        ("mag_filter", c.c_uint32),
        ("min_filter", c.c_uint32),
        ("color_space", c.c_uint32),
        ("role", c.c_uint32),
        ("reserved", c.c_uint32 * 2),
    ]


class ingot_flat_material(c.Structure):
    _fields_ = [
        ("base_color", ingot_vec4),
        ("emissive", ingot_vec3),
        ("alpha_cutoff", c.c_float),
        ("attenuation_color", ingot_vec3),
        ("attenuation_distance", c.c_float),
        ("specular_color", ingot_vec3),
        ("specular", c.c_float),
        ("metallic", c.c_float),
        ("roughness", c.c_float),
        ("normal_scale", c.c_float),
        ("occlusion_strength", c.c_float),
        ("ior", c.c_float),
        ("transmission", c.c_float),
        ("thickness", c.c_float),
        ("clearcoat", c.c_float),
        ("clearcoat_roughness", c.c_float),
        ("alpha_mode", c.c_uint32),
        ("double_sided", c.c_uint32),
        ("features", c.c_uint32),
        ("base_color_texture", c.c_uint32),
        ("metallic_roughness_texture", c.c_uint32),
        ("normal_texture", c.c_uint32),
        ("occlusion_texture", c.c_uint32),
        ("emissive_texture", c.c_uint32),
        ("transmission_texture", c.c_uint32),
        ("first_texture", c.c_uint32),
        ("texture_count", c.c_uint32),
        ("sheen_color", ingot_vec3),
        ("sheen_roughness", c.c_float),
        ("reserved", c.c_uint32 * 8),
    ]


class ingot_flat_layers(c.Structure):
    _fields_ = [
        ("diffuse_transmission_color", ingot_vec3),
        ("diffuse_transmission", c.c_float),
        ("iridescence", c.c_float),
        ("iridescence_ior", c.c_float),
        ("iridescence_thickness_min", c.c_float),
        ("iridescence_thickness_max", c.c_float),
        ("anisotropy_strength", c.c_float),
        ("anisotropy_rotation", c.c_float),
        ("dispersion", c.c_float),
        ("clearcoat_normal_scale", c.c_float),
    ]


class ingot_flat_image(c.Structure):
    _fields_ = [
        ("part", c.c_uint32),
        ("source_image", c.c_uint32),
    ]


class ingot_flat_part(c.Structure):
    _fields_ = [
        ("index", c.c_uint32),
        ("first_instance", c.c_uint32),
        ("instance_count", c.c_uint32),
        ("first_shape", c.c_uint32),
        ("shape_count", c.c_uint32),
        ("first_material", c.c_uint32),
        ("material_count", c.c_uint32),
        ("skipped_primitives", c.c_uint32),
        ("approximated_textures", c.c_uint32),
        ("model", c.c_void_p),
        ("first_shared_shape", c.c_uint32),
        ("shared_shape_count", c.c_uint32),
    ]


class ingot_flat_scene(c.Structure):
    _fields_ = [
        ("allocator", ingot_allocator),
        ("positions", c.c_void_p),
        ("vertices", c.c_void_p),
        ("indices", c.c_void_p),
        ("shapes", c.c_void_p),
        ("instances", c.c_void_p),
        ("materials", c.c_void_p),
        ("textures", c.c_void_p),
        ("images", c.c_void_p),
        ("vertex_count", c.c_uint32),
        ("index_count", c.c_uint32),
        ("shape_count", c.c_uint32),
        ("instance_count", c.c_uint32),
        ("material_count", c.c_uint32),
        ("texture_count", c.c_uint32),
        ("image_count", c.c_uint32),
        ("part_count", c.c_uint32),
        ("bounds", ingot_box),
        ("capacities", c.c_uint32 * 8),
        ("layers", c.c_void_p),
        ("layer_capacity", c.c_uint32),
    ]


class ingot_flat_options(c.Structure):
    _fields_ = [
        ("root", c.c_void_p),
        ("pose", c.c_void_p),
        ("variant_is_set", c.c_bool),
        ("variant", c.c_uint32),
        ("include_hidden", c.c_bool),
        ("share_with", c.c_void_p),
    ]


class ingot_pixel_level(c.Structure):
    _fields_ = [
        ("data", c.c_void_p),
        ("size", c.c_size_t),
        ("width", c.c_uint32),
        ("height", c.c_uint32),
    ]


class ingot_pixels(c.Structure):
    _fields_ = [
        ("levels", c.c_void_p),
        ("level_count", c.c_uint32),
        ("bit_depth", c.c_uint32),
        ("content", c.c_int32),
        ("depth_reduced", c.c_bool),
        ("converted_from_cmyk", c.c_bool),
        ("failure", c.c_int32),
        ("message", c.c_char_p),
        ("other_use", c.c_void_p),
    ]


ingot_image_decoder_decode = c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_void_p, c.c_void_p)


class ingot_image_decoder(c.Structure):
    _fields_ = [
        ("decode", ingot_image_decoder_decode),
        ("user", c.c_void_p),
    ]


class ingot_decode_options(c.Structure):
    _fields_ = [
        ("host", ingot_host),
        ("decoder", ingot_image_decoder),
        ("memory_limit", c.c_uint64),
        ("bit_depth", c.c_uint32),
        ("mips", c.c_bool),
        ("content", c.c_int32),
    ]


class ingot_pixel_set(c.Structure):
    _fields_ = [
        ("images", c.c_void_p),
        ("image_count", c.c_uint32),
        ("failure_count", c.c_uint32),
    ]


class ingot_ktx2_level(c.Structure):
    _fields_ = [
        ("data", c.c_void_p),
        ("size", c.c_size_t),
        ("uncompressed_size", c.c_uint64),
        ("width", c.c_uint32),
        ("height", c.c_uint32),
    ]


class ingot_ktx2(c.Structure):
    _fields_ = [
        ("levels", ingot_ktx2_level * 32),
        ("level_count", c.c_uint32),
        ("depth", c.c_uint32),
        ("layer_count", c.c_uint32),
        ("face_count", c.c_uint32),
        ("vk_format", c.c_uint32),
        ("supercompression", c.c_int32),
        ("encoding", c.c_int32),
        ("color_space", c.c_int32),
        ("has_alpha", c.c_bool),
        ("premultiplied", c.c_bool),
        ("format_descriptor", c.c_void_p),
        ("key_values", c.c_void_p),
        ("global_data", c.c_void_p),
        ("format_descriptor_size", c.c_size_t),
        ("key_values_size", c.c_size_t),
        ("global_data_size", c.c_size_t),
    ]


class ingot_png_options(c.Structure):
    _fields_ = [
        ("host", ingot_host),
        ("channel_count", c.c_uint32),
        ("bit_depth", c.c_uint32),
        ("bottom_up", c.c_bool),
    ]


ingot_gl_loader_find = c.CFUNCTYPE(c.c_void_p, c.c_void_p, c.c_char_p)


class ingot_gl_loader(c.Structure):
    _fields_ = [
        ("find", ingot_gl_loader_find),
        ("user", c.c_void_p),
    ]


class ingot_gl_view(c.Structure):
    _fields_ = [
        ("view", ingot_mat4),
        ("projection", ingot_mat4),
        ("space", ingot_space),
        ("pass", c.c_int32),
        ("environment", c.c_int32),
        ("exposure", c.c_float),
    ]


class ingot_gl_item(c.Structure):
    _fields_ = [
        ("model", c.c_void_p),
        ("pose", c.c_void_p),
        ("variant_is_set", c.c_bool),
        ("variant", c.c_uint32),
    ]


class ingot_gl_look(c.Structure):
    _fields_ = [
        ("shadows", c.c_bool),
        ("ambient_occlusion", c.c_bool),
        ("point_size", c.c_float),
        ("focus", ingot_box),
    ]


class ingot_gl_camera(c.Structure):
    _fields_ = [
        ("eye", ingot_vec3),
        ("target", ingot_vec3),
        ("yfov", c.c_float),
        ("space", ingot_space),
    ]


class ingot_gl_framing(c.Structure):
    _fields_ = [
        ("camera", ingot_gl_camera),
        ("subject", ingot_box),
        ("scene", ingot_box),
        ("point_count", c.c_uint64),
        ("has_backdrop", c.c_bool),
    ]


class ingot_gl_framing_options(c.Structure):
    _fields_ = [
        ("allocator", ingot_allocator),
        ("yfov", c.c_float),
        ("aspect_ratio", c.c_float),
        ("heading", ingot_vec3),
        ("turntable", c.c_bool),
        ("plain", c.c_bool),
    ]


class ingot_gl_trace_options(c.Structure):
    _fields_ = [
        ("view", ingot_gl_view),
        ("width", c.c_uint32),
        ("height", c.c_uint32),
        ("decode", ingot_decode_options),
    ]


class ingot_gltf_options(c.Structure):
    _fields_ = [
        ("host", ingot_host),
        ("output_bytes", c.c_uint64),
        ("keep_generated", c.c_bool),
        ("compress", c.c_bool),
    ]


class ingot_gltf_file(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("size", c.c_uint64),
    ]


class ingot_gltf(c.Structure):
    _fields_ = [
        ("files", c.c_void_p),
        ("file_count", c.c_uint32),
        ("report", ingot_report),
        ("geometry_bytes", c.c_uint64),
        ("key_bytes", c.c_uint64),
        ("image_bytes", c.c_uint64),
    ]


class ingot_obj_options(c.Structure):
    _fields_ = [
        ("host", ingot_host),
        ("pose", c.c_void_p),
        ("indices", c.c_int32),
        ("output_bytes", c.c_uint64),
        ("mtl_name", c.c_char_p),
        ("vertex_colors", c.c_bool),
    ]


class ingot_mtl_file(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("data", c.c_void_p),
        ("size", c.c_size_t),
    ]


class ingot_mtl(c.Structure):
    _fields_ = [
        ("files", c.c_void_p),
        ("file_count", c.c_uint32),
        ("report", ingot_report),
    ]


class ingot_output(c.Structure):
    _fields_ = [
        ("handle", c.c_ssize_t),
        ("flags", c.c_uint32),
        ("failure", c.c_int32),
        ("path", c.c_char * 4096),
        ("temporary", c.c_char * 4096),
    ]


class ingot_repack_rule(c.Structure):
    _fields_ = [
        ("source", c.c_int32),
        ("role", c.c_int32),
        ("bake_factor", c.c_bool),
        ("invert", c.c_bool),
    ]


class ingot_world_mesh_options(c.Structure):
    _fields_ = [
        ("host", ingot_host),
        ("pose", c.c_void_p),
        ("normals", c.c_bool),
        ("uvs", c.c_bool),
        ("colors", c.c_bool),
    ]


class ingot_world_part(c.Structure):
    _fields_ = [
        ("instance", c.c_uint32),
        ("primitive", c.c_uint32),
        ("topology", c.c_int32),
        ("first_vertex", c.c_uint32),
        ("vertex_count", c.c_uint32),
        ("first_index", c.c_uint32),
        ("index_count", c.c_uint32),
    ]


class ingot_world_mesh(c.Structure):
    _fields_ = [
        ("positions", c.c_void_p),
        ("normals", c.c_void_p),
        ("uvs", c.c_void_p),
        ("colors", c.c_void_p),
        ("triangle_indices", c.c_void_p),
        ("line_indices", c.c_void_p),
        ("point_indices", c.c_void_p),
        ("parts", c.c_void_p),
        ("vertex_count", c.c_uint32),
        ("triangle_index_count", c.c_uint32),
        ("line_index_count", c.c_uint32),
        ("point_index_count", c.c_uint32),
        ("part_count", c.c_uint32),
    ]


class ingot_surface_options(c.Structure):
    _fields_ = [
        ("host", ingot_host),
        ("pose", c.c_void_p),
        ("skip_textures", c.c_bool),
    ]


class ingot_surface_points(c.Structure):
    _fields_ = [
        ("positions", c.c_void_p),
        ("normals", c.c_void_p),
        ("colors", c.c_void_p),
        ("instances", c.c_void_p),
        ("primitives", c.c_void_p),
        ("warnings", c.c_void_p),
        ("point_count", c.c_uint32),
        ("warning_count", c.c_uint32),
        ("area", c.c_double),
    ]


class ingot_gpu_texture(c.Structure):
    _fields_ = [
        ("levels", ingot_pixel_level * 32),
        ("level_count", c.c_uint32),
        ("format", c.c_int32),
        ("vk_format", c.c_uint32),
        ("gl_format", c.c_uint32),
        ("swizzle", c.c_char * 8),
        ("lacks_z", c.c_bool),
        ("borrowed", c.c_bool),
        ("size", c.c_size_t),
        ("image", c.c_uint32),
        ("failure", c.c_int32),
        ("message", c.c_char_p),
    ]


class ingot_texture_set(c.Structure):
    _fields_ = [
        ("textures", c.c_void_p),
        ("texture_count", c.c_uint32),
        ("failure_count", c.c_uint32),
    ]


class ingot_writer(c.Structure):
    _fields_ = [
        ("sink", ingot_sink),
        ("used", c.c_uint32),
        ("depth", c.c_uint32),
        ("indented_levels", c.c_uint32),
        ("has_members", c.c_bool),
        ("failed", c.c_bool),
        ("buffer", c.c_char * 16384),
    ]


class ingot_xnb_options(c.Structure):
    _fields_ = [
        ("host", ingot_host),
        ("memory_limit", c.c_uint64),
        ("output_bytes", c.c_uint64),
        ("dxt", c.c_bool),
    ]


# Each function's library, then the types of its result and its arguments.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "ingot_version": ("ingot", c.c_char_p),
    "ingot_abi_version": ("ingot", c.c_uint32),
    "ingot_matrix_multiply": ("ingot", ingot_mat4, c.POINTER(ingot_mat4), c.POINTER(ingot_mat4)),
    "ingot_matrix_from_transform": ("ingot", ingot_mat4, c.POINTER(ingot_transform)),
    "ingot_matrix_invert_affine": ("ingot", c.c_bool, c.POINTER(ingot_mat4), c.POINTER(ingot_mat4)),
    "ingot_error_code_name": ("ingot", c.c_char_p, c.c_int32),
    "ingot_material_slot": ("ingot", c.c_void_p, c.POINTER(ingot_material), c.c_int32),
    "ingot_material_parameter_at": ("ingot", c.c_void_p, c.c_uint32),
    "ingot_texture_role_at": ("ingot", c.c_void_p, c.c_uint32),
    "ingot_primitive_attribute": ("ingot", c.c_void_p, c.POINTER(ingot_primitive), c.c_int32, c.c_uint32),
    "ingot_primitive_named_attribute": ("ingot", c.c_void_p, c.POINTER(ingot_primitive), c.c_char_p),
    "ingot_target_delta": ("ingot", c.c_void_p, c.POINTER(ingot_morph_target), c.c_int32, c.c_uint32),
    "ingot_primitive_material": ("ingot", c.c_uint32, c.POINTER(ingot_primitive), c.c_uint32),
    "ingot_report_has_losses": ("ingot", c.c_bool, c.POINTER(ingot_report), c.POINTER(ingot_losses)),
    "ingot_report_find": ("ingot", c.c_void_p, c.POINTER(ingot_report), c.c_char_p),
    "ingot_severity_name": ("ingot", c.c_char_p, c.c_int32),
    "ingot_report_kind_name": ("ingot", c.c_char_p, c.c_int32),
    "ingot_report_code_at": ("ingot", c.c_void_p, c.c_uint32),
    "ingot_free": ("ingot", None, c.POINTER(ingot_model)),
    "ingot_model_hash": ("ingot", c.c_uint64, c.POINTER(ingot_model)),
    "ingot_find_node": ("ingot", c.c_uint32, c.POINTER(ingot_model), c.c_char_p),
    "ingot_find_clip": ("ingot", c.c_uint32, c.POINTER(ingot_model), c.c_char_p),
    "ingot_find_material": ("ingot", c.c_uint32, c.POINTER(ingot_model), c.c_char_p),
    "ingot_find_variant": ("ingot", c.c_uint32, c.POINTER(ingot_model), c.c_char_p),
    "ingot_find_meshlets": ("ingot", c.c_void_p, c.POINTER(ingot_model), c.c_uint32, c.c_uint32),
    "ingot_subtree_bounds": ("ingot", ingot_box, c.POINTER(ingot_model), c.c_uint32),
    "ingot_accessor_read_floats": ("ingot", None, c.c_void_p, c.POINTER(ingot_accessor)),
    "ingot_write_artifact": (
        "ingot", c.c_bool, c.POINTER(ingot_model), c.POINTER(ingot_artifact_options), ingot_sink,
        c.POINTER(ingot_error)),
    "ingot_vertex_element_size": ("ingot", c.c_uint32, c.POINTER(ingot_vertex_element)),
    "ingot_vertex_layout_stride": ("ingot", c.c_uint32, c.POINTER(ingot_vertex_layout), c.POINTER(ingot_error)),
    "ingot_pack_vertices": (
        "ingot", c.c_bool, c.c_void_p, c.c_size_t, c.POINTER(ingot_primitive), c.POINTER(ingot_vertex_layout),
        c.POINTER(ingot_error)),
    "ingot_index_format_for": ("ingot", c.c_int32, c.c_uint32),
    "ingot_pack_indices": (
        "ingot", c.c_bool, c.c_void_p, c.c_size_t, c.c_void_p, c.c_uint32, c.c_int32, c.c_uint32,
        c.POINTER(ingot_error)),
    "ingot_pack_model": (
        "ingot", c.c_void_p, c.POINTER(ingot_model), c.POINTER(ingot_pack_options), c.POINTER(ingot_error)),
    "ingot_packed_model_free": ("ingot", None, c.POINTER(ingot_packed_model)),
    "ingot_find_draws": ("ingot", ingot_draw_range, c.POINTER(ingot_packed_model), c.c_uint32, c.c_uint32, c.c_bool),
    "ingot_pose_create": (
        "ingot", c.c_void_p, c.POINTER(ingot_model), c.POINTER(ingot_allocator), c.POINTER(ingot_error)),
    "ingot_pose_free": ("ingot", None, c.POINTER(ingot_pose)),
    "ingot_pose_reset": ("ingot", None, c.POINTER(ingot_pose)),
    "ingot_pose_copy": ("ingot", None, c.POINTER(ingot_pose), c.POINTER(ingot_pose)),
    "ingot_pose_sample": ("ingot", None, c.POINTER(ingot_pose), c.POINTER(ingot_clip), c.c_double, c.c_int32),
    "ingot_pose_overlay": ("ingot", None, c.POINTER(ingot_pose), c.POINTER(ingot_clip), c.c_double, c.c_int32),
    "ingot_pose_blend": ("ingot", None, c.POINTER(ingot_pose), c.POINTER(ingot_pose), c.c_float, c.c_void_p),
    "ingot_pose_add": (
        "ingot", None, c.POINTER(ingot_pose), c.POINTER(ingot_pose), c.POINTER(ingot_pose), c.c_float, c.c_void_p),
    "ingot_pose_update": ("ingot", None, c.POINTER(ingot_pose), c.POINTER(ingot_mat4)),
    "ingot_channel_sample": ("ingot", None, c.c_void_p, c.POINTER(ingot_channel), c.c_float),
    "ingot_pose_placement": ("ingot", ingot_placement, c.POINTER(ingot_pose), c.c_uint32, c.POINTER(ingot_primitive)),
    "ingot_gather_palette": ("ingot", None, c.POINTER(ingot_mat4), c.POINTER(ingot_primitive), c.POINTER(ingot_mat4)),
    "ingot_deform": ("ingot", None, c.POINTER(ingot_vertices), c.POINTER(ingot_primitive), c.POINTER(ingot_placement)),
    "ingot_morph_attribute": (
        "ingot", None, c.c_void_p, c.POINTER(ingot_primitive), c.POINTER(ingot_attribute), c.c_void_p),
    "ingot_pose_instance_bounds": ("ingot", ingot_box, c.POINTER(ingot_pose), c.c_uint32),
    "ingot_pose_bounds": ("ingot", ingot_box, c.POINTER(ingot_pose)),
    "ingot_clip_bounds": (
        "ingot", c.c_bool, c.POINTER(ingot_box), c.POINTER(ingot_model), c.POINTER(ingot_clip), c.POINTER(ingot_host),
        c.POINTER(ingot_error)),
    "ingot_pose_view_matrix": ("ingot", ingot_mat4, c.POINTER(ingot_pose), c.c_uint32),
    "ingot_camera_projection": ("ingot", ingot_mat4, c.POINTER(ingot_camera), c.c_float, c.c_int32),
    "ingot_clip_bake": (
        "ingot", c.c_void_p, c.POINTER(ingot_clip), c.POINTER(ingot_bake_options), c.POINTER(ingot_error)),
    "ingot_baked_clip_free": ("ingot", None, c.POINTER(ingot_clip)),
    "ingot_bind_clips": (
        "ingot", c.c_void_p, c.POINTER(ingot_model), c.POINTER(ingot_clip_library), c.POINTER(ingot_host),
        c.POINTER(ingot_error)),
    "ingot_bound_clips_free": ("ingot", None, c.POINTER(ingot_bound_clips)),
    "ingot_root_motion": (
        "ingot", ingot_transform, c.POINTER(ingot_model), c.POINTER(ingot_clip), c.POINTER(ingot_motion_root),
        c.c_double, c.c_double, c.c_int32),
    "ingot_pose_remove_root_motion": (
        "ingot", None, c.POINTER(ingot_pose), c.POINTER(ingot_clip), c.POINTER(ingot_motion_root)),
    "ingot_pack_clips": (
        "ingot", c.c_void_p, c.POINTER(ingot_clip), c.c_uint32, c.POINTER(ingot_motion_root), c.POINTER(ingot_host),
        c.POINTER(ingot_error)),
    "ingot_packed_clips_free": ("ingot", None, c.POINTER(ingot_packed_clips)),
    "ingot_pose_sample_packed": (
        "ingot", None, c.POINTER(ingot_pose), c.POINTER(ingot_packed_clips), c.c_uint32, c.c_double, c.c_int32),
    "ingot_pose_overlay_packed": (
        "ingot", None, c.POINTER(ingot_pose), c.POINTER(ingot_packed_clips), c.c_uint32, c.c_double, c.c_int32),
    "ingot_skin_skeleton": (
        "ingot", c.c_bool, c.POINTER(ingot_joint), c.POINTER(ingot_model), c.c_uint32, c.POINTER(ingot_host),
        c.POINTER(ingot_error)),
    "ingot_transform_from_matrix": ("ingot", c.c_bool, c.POINTER(ingot_transform), c.POINTER(ingot_mat4)),
    "ingot_cnj_convert": (
        "ingot", c.c_void_p, c.POINTER(ingot_model), c.c_char_p, c.POINTER(ingot_cnj_options), c.POINTER(ingot_error)),
    "ingot_cnj_save": (
        "ingot", c.c_bool, c.POINTER(ingot_cnj), c.c_char_p, c.POINTER(ingot_host), c.POINTER(ingot_error)),
    "ingot_cnj_free": ("ingot", None, c.POINTER(ingot_cnj)),
    "ingot_cnj_code_at": ("ingot", c.c_void_p, c.c_uint32),
    "ingot_load_file": ("ingot", c.c_void_p, c.c_char_p, c.POINTER(ingot_load_options), c.POINTER(ingot_error)),
    "ingot_load_memory": (
        "ingot", c.c_void_p, c.c_void_p, c.c_size_t, c.POINTER(ingot_load_options), c.POINTER(ingot_error)),
    "ingot_space_parse_axes": ("ingot", c.c_bool, c.POINTER(ingot_space), c.c_char_p),
    "ingot_space_parse_engine": ("ingot", c.c_bool, c.POINTER(ingot_space), c.c_char_p),
    "ingot_limit_at": ("ingot", c.c_void_p, c.c_uint32),
    "ingot_extension_at": ("ingot", c.c_void_p, c.c_uint32),
    "ingot_find_extension": ("ingot", c.c_void_p, c.c_char_p),
    "ingot_support_name": ("ingot", c.c_char_p, c.c_int32),
    "ingot_process": (
        "ingot", c.c_void_p, c.POINTER(ingot_model), c.POINTER(ingot_process_options), c.POINTER(ingot_error)),
    "ingot_compile_file": (
        "ingot_compiler", c.c_bool, c.c_char_p, c.POINTER(ingot_compile_options), ingot_sink, c.POINTER(ingot_identity),
        c.POINTER(ingot_error)),
    "ingot_check_artifact": (
        "ingot_compiler", c.c_int32, c.c_char_p, c.c_char_p, c.POINTER(ingot_compile_options),
        c.POINTER(ingot_identity), c.POINTER(ingot_error)),
    "ingot_dump_model": ("ingot", c.c_bool, c.POINTER(ingot_model), ingot_sink, c.POINTER(ingot_error)),
    "ingot_extras_find": ("ingot", ingot_json, c.c_char_p, c.c_char_p),
    "ingot_extras_bool": ("ingot", c.c_bool, c.c_char_p, c.c_char_p, c.c_bool),
    "ingot_extras_number": ("ingot", c.c_double, c.c_char_p, c.c_char_p, c.c_double),
    "ingot_extras_string": ("ingot", c.c_bool, c.c_char_p, c.c_char_p, c.c_char_p, c.c_size_t),
    "ingot_extras_vector": ("ingot", c.c_bool, c.c_char_p, c.c_char_p, c.c_void_p, c.c_uint32),
    "ingot_json_parse": ("ingot", c.c_bool, c.POINTER(ingot_json), c.c_char_p, c.c_size_t, c.POINTER(ingot_error)),
    "ingot_json_locate": ("ingot", None, c.POINTER(ingot_error), c.c_char_p, ingot_json),
    "ingot_json_find": ("ingot", ingot_json, ingot_json, c.c_char_p),
    "ingot_json_member": ("ingot", ingot_json, ingot_json, c.c_char_p),
    "ingot_json_element": ("ingot", ingot_json, ingot_json, c.c_size_t),
    "ingot_json_count": ("ingot", c.c_size_t, ingot_json),
    "ingot_json_read_bool": ("ingot", c.c_bool, ingot_json, c.c_void_p),
    "ingot_json_read_double": ("ingot", c.c_bool, ingot_json, c.c_void_p),
    "ingot_json_read_float": ("ingot", c.c_bool, ingot_json, c.c_void_p),
    "ingot_json_read_integer": ("ingot", c.c_bool, ingot_json, c.c_void_p),
    "ingot_json_read_floats": ("ingot", c.c_bool, ingot_json, c.c_void_p, c.c_uint32),
    "ingot_json_read_string": ("ingot", c.c_bool, ingot_json, c.c_char_p, c.c_size_t),
    "ingot_json_string_equals": ("ingot", c.c_bool, ingot_json, c.c_char_p),
    "ingot_json_iterate": ("ingot", ingot_json_iterator, ingot_json),
    "ingot_json_next": ("ingot", c.c_bool, c.POINTER(ingot_json_iterator)),
    "ingot_flat_append": (
        "ingot", c.c_bool, c.POINTER(ingot_flat_scene), c.POINTER(ingot_model), c.POINTER(ingot_flat_options),
        c.POINTER(ingot_flat_part), c.POINTER(ingot_error)),
    "ingot_flat_clear": ("ingot", None, c.POINTER(ingot_flat_scene)),
    "ingot_flat_free": ("ingot", None, c.POINTER(ingot_flat_scene)),
    "ingot_can_decode": ("ingot", c.c_bool, c.c_int32),
    "ingot_image_from_memory": (
        "ingot", c.c_bool, c.POINTER(ingot_image), c.c_void_p, c.c_size_t, c.POINTER(ingot_error)),
    "ingot_decode_image": (
        "ingot", c.c_void_p, c.POINTER(ingot_image), c.POINTER(ingot_decode_options), c.POINTER(ingot_error)),
    "ingot_pixels_free": ("ingot", None, c.POINTER(ingot_pixels)),
    "ingot_decode_images": (
        "ingot", c.c_void_p, c.POINTER(ingot_model), c.POINTER(ingot_decode_options), c.POINTER(ingot_error)),
    "ingot_pixel_set_free": ("ingot", None, c.POINTER(ingot_pixel_set)),
    "ingot_slot_pixels": ("ingot", c.c_void_p, c.POINTER(ingot_pixel_set), c.POINTER(ingot_texture_slot)),
    "ingot_slot_content": ("ingot", c.c_int32, c.POINTER(ingot_texture_slot)),
    "ingot_read_ktx2": ("ingot", c.c_bool, c.POINTER(ingot_ktx2), c.POINTER(ingot_image), c.POINTER(ingot_error)),
    "ingot_encode_png": (
        "ingot", c.c_bool, c.c_void_p, c.c_uint32, c.c_uint32, c.POINTER(ingot_png_options), ingot_sink,
        c.POINTER(ingot_error)),
    "ingot_gl_create": (
        "ingot_gl", c.c_void_p, c.POINTER(ingot_gl_loader), c.POINTER(ingot_allocator), c.POINTER(ingot_error)),
    "ingot_gl_create_headless": ("ingot_gl", c.c_void_p, c.POINTER(ingot_allocator), c.POINTER(ingot_error)),
    "ingot_gl_free": ("ingot_gl", None, c.c_void_p),
    "ingot_gl_renderer": ("ingot_gl", c.c_char_p, c.c_void_p),
    "ingot_gl_upload": (
        "ingot_gl", c.c_void_p, c.c_void_p, c.POINTER(ingot_model), c.POINTER(ingot_decode_options),
        c.POINTER(ingot_error)),
    "ingot_gl_model_free": ("ingot_gl", None, c.c_void_p),
    "ingot_gl_image_failure": ("ingot_gl", c.c_char_p, c.c_void_p, c.c_uint32),
    "ingot_gl_set_panorama": (
        "ingot_gl", c.c_bool, c.c_void_p, c.POINTER(ingot_vec3), c.c_uint32, c.c_uint32, c.POINTER(ingot_error)),
    "ingot_gl_load_panorama": ("ingot_gl", c.c_bool, c.c_void_p, c.c_void_p, c.c_size_t, c.POINTER(ingot_error)),
    "ingot_gl_draw": (
        "ingot_gl", c.c_bool, c.c_void_p, c.POINTER(ingot_gl_item), c.c_uint32, c.POINTER(ingot_gl_view),
        c.POINTER(ingot_error)),
    "ingot_gl_draw_with_look": (
        "ingot_gl", c.c_bool, c.c_void_p, c.POINTER(ingot_gl_item), c.c_uint32, c.POINTER(ingot_gl_view),
        c.POINTER(ingot_gl_look), c.POINTER(ingot_error)),
    "ingot_gl_draw_skeleton": (
        "ingot_gl", c.c_bool, c.c_void_p, c.POINTER(ingot_pose), c.POINTER(ingot_gl_view), c.POINTER(ingot_error)),
    "ingot_gl_camera_frame": ("ingot_gl", None, c.POINTER(ingot_gl_camera), ingot_box, c.c_float),
    "ingot_gl_camera_orbit": ("ingot_gl", None, c.POINTER(ingot_gl_camera), c.c_float, c.c_float, c.c_float),
    "ingot_gl_camera_pan": ("ingot_gl", None, c.POINTER(ingot_gl_camera), c.c_float, c.c_float),
    "ingot_gl_view_from_camera": (
        "ingot_gl", None, c.POINTER(ingot_gl_view), c.POINTER(ingot_gl_camera), ingot_box, c.c_float),
    "ingot_gl_frame_subject": (
        "ingot_gl", c.c_bool, c.POINTER(ingot_gl_framing), c.c_void_p, c.c_uint32, c.POINTER(ingot_gl_framing_options),
        c.POINTER(ingot_error)),
    "ingot_gl_view_from_framing": ("ingot_gl", None, c.POINTER(ingot_gl_view), c.POINTER(ingot_gl_framing), c.c_float),
    "ingot_gl_look_from_framing": ("ingot_gl", ingot_gl_look, c.POINTER(ingot_gl_framing), c.c_uint32, c.c_uint32),
    "ingot_gl_is_bare_skeleton": ("ingot_gl", c.c_bool, c.POINTER(ingot_model)),
    "ingot_gl_target_create": (
        "ingot_gl", c.c_void_p, c.c_void_p, c.c_uint32, c.c_uint32, c.c_uint32, c.POINTER(ingot_error)),
    "ingot_gl_target_free": ("ingot_gl", None, c.c_void_p),
    "ingot_gl_target_begin": ("ingot_gl", None, c.c_void_p, ingot_vec4),
    "ingot_gl_target_read": ("ingot_gl", c.c_bool, c.c_void_p, c.c_void_p, c.POINTER(ingot_error)),
    "ingot_gl_target_read_depth": ("ingot_gl", c.c_bool, c.c_void_p, c.c_void_p, c.POINTER(ingot_error)),
    "ingot_gl_target_present": ("ingot_gl", None, c.c_void_p),
    "ingot_gl_tracer_create": (
        "ingot_gl", c.c_void_p, c.c_void_p, c.POINTER(ingot_flat_scene), c.c_void_p, c.POINTER(ingot_gl_trace_options),
        c.POINTER(ingot_error)),
    "ingot_gl_tracer_free": ("ingot_gl", None, c.c_void_p),
    "ingot_gl_tracer_image_failure": ("ingot_gl", c.c_char_p, c.c_void_p, c.c_uint32),
    "ingot_gl_trace": ("ingot_gl", c.c_bool, c.c_void_p, c.c_uint32, c.POINTER(ingot_progress), c.POINTER(ingot_error)),
    "ingot_gl_tracer_draw": ("ingot_gl", c.c_bool, c.c_void_p, c.POINTER(ingot_error)),
    "ingot_gl_tracer_read": ("ingot_gl", c.c_bool, c.c_void_p, c.POINTER(ingot_vec4), c.POINTER(ingot_error)),
    "ingot_gltf_convert": (
        "ingot", c.c_void_p, c.POINTER(ingot_model), c.c_char_p, c.POINTER(ingot_gltf_options), c.POINTER(ingot_error)),
    "ingot_gltf_write": ("ingot", c.c_bool, c.POINTER(ingot_gltf), c.c_uint32, ingot_sink, c.POINTER(ingot_error)),
    "ingot_gltf_save": (
        "ingot", c.c_bool, c.POINTER(ingot_gltf), c.c_char_p, c.POINTER(ingot_host), c.POINTER(ingot_error)),
    "ingot_gltf_free": ("ingot", None, c.POINTER(ingot_gltf)),
    "ingot_export_obj": (
        "ingot", c.c_bool, c.POINTER(ingot_model), c.POINTER(ingot_obj_options), ingot_sink, c.POINTER(ingot_error)),
    "ingot_mtl_convert": (
        "ingot", c.c_void_p, c.POINTER(ingot_model), c.POINTER(ingot_obj_options), c.POINTER(ingot_error)),
    "ingot_obj_save": (
        "ingot", c.c_bool, c.POINTER(ingot_model), c.POINTER(ingot_obj_options), c.POINTER(ingot_mtl), c.c_char_p,
        c.POINTER(ingot_error)),
    "ingot_mtl_free": ("ingot", None, c.POINTER(ingot_mtl)),
    "ingot_output_open": ("ingot", c.c_bool, c.POINTER(ingot_output), c.c_char_p, c.c_uint32, c.POINTER(ingot_error)),
    "ingot_output_sink": ("ingot", ingot_sink, c.POINTER(ingot_output)),
    "ingot_output_close": ("ingot", c.c_bool, c.POINTER(ingot_output), c.c_bool, c.POINTER(ingot_error)),
    "ingot_output_clear_litter": ("ingot", None, c.c_char_p),
    "ingot_repack_channels": (
        "ingot", c.c_void_p, c.POINTER(ingot_model), c.POINTER(ingot_material), c.POINTER(ingot_repack_rule),
        c.POINTER(ingot_decode_options), c.POINTER(ingot_error)),
    "ingot_world_mesh_create": (
        "ingot", c.c_void_p, c.POINTER(ingot_model), c.POINTER(ingot_world_mesh_options), c.POINTER(ingot_error)),
    "ingot_world_mesh_free": ("ingot", None, c.POINTER(ingot_world_mesh)),
    "ingot_sample_surface": (
        "ingot", c.c_void_p, c.POINTER(ingot_model), c.c_uint32, c.c_uint64, c.POINTER(ingot_surface_options),
        c.POINTER(ingot_error)),
    "ingot_surface_points_free": ("ingot", None, c.POINTER(ingot_surface_points)),
    "ingot_slot_textures": (
        "ingot", c.c_void_p, c.POINTER(ingot_model), c.POINTER(ingot_texture_slot), c.c_uint32, c.c_uint32,
        c.POINTER(ingot_decode_options), c.POINTER(ingot_error)),
    "ingot_texture_set_free": ("ingot", None, c.POINTER(ingot_texture_set)),
    "ingot_transcode_image": (
        "ingot", c.c_bool, c.POINTER(ingot_gpu_texture), c.c_void_p, c.c_size_t, c.POINTER(ingot_image), c.c_uint32,
        c.POINTER(ingot_decode_options), c.POINTER(ingot_error)),
    "ingot_writer_start": ("ingot", None, c.POINTER(ingot_writer), ingot_sink, c.c_uint32),
    "ingot_writer_finish": ("ingot", c.c_bool, c.POINTER(ingot_writer), c.POINTER(ingot_error)),
    "ingot_write_bytes": ("ingot", None, c.POINTER(ingot_writer), c.c_void_p, c.c_size_t),
    "ingot_write_begin_object": ("ingot", None, c.POINTER(ingot_writer), c.c_char_p),
    "ingot_write_end_object": ("ingot", None, c.POINTER(ingot_writer)),
    "ingot_write_begin_array": ("ingot", None, c.POINTER(ingot_writer), c.c_char_p),
    "ingot_write_end_array": ("ingot", None, c.POINTER(ingot_writer)),
    "ingot_write_string": ("ingot", None, c.POINTER(ingot_writer), c.c_char_p, c.c_char_p),
    "ingot_write_hex": ("ingot", None, c.POINTER(ingot_writer), c.c_char_p, c.c_void_p, c.c_size_t),
    "ingot_write_bool": ("ingot", None, c.POINTER(ingot_writer), c.c_char_p, c.c_bool),
    "ingot_write_null": ("ingot", None, c.POINTER(ingot_writer), c.c_char_p),
    "ingot_write_unsigned": ("ingot", None, c.POINTER(ingot_writer), c.c_char_p, c.c_uint64),
    "ingot_write_signed": ("ingot", None, c.POINTER(ingot_writer), c.c_char_p, c.c_int64),
    "ingot_write_float": ("ingot", None, c.POINTER(ingot_writer), c.c_char_p, c.c_float),
    "ingot_write_double": ("ingot", None, c.POINTER(ingot_writer), c.c_char_p, c.c_double),
    "ingot_write_floats": ("ingot", None, c.POINTER(ingot_writer), c.c_char_p, c.c_void_p, c.c_size_t),
    "ingot_write_json": ("ingot", None, c.POINTER(ingot_writer), c.c_char_p, c.c_char_p),
    "ingot_xnb_convert": (
        "ingot", c.c_void_p, c.POINTER(ingot_model), c.c_char_p, c.POINTER(ingot_xnb_options), c.POINTER(ingot_error)),
    "ingot_cnb_convert": (
        "ingot", c.c_void_p, c.POINTER(ingot_model), c.c_char_p, c.POINTER(ingot_cnj_options), c.POINTER(ingot_error)),
}
