// The model: plain, immutable data that any number of threads may read.
//
// If it loaded, every index is in range or INGOT_NONE, every number is finite and every string is UTF-8 and not NULL.
// An array with a count of 0 may be NULL, here and in every other result of ingot.
// `extras` is the JSON text of an object's extras, and `extensions` a JSON object of those of its extensions that did
// not become fields; both are empty where there are none. extras.h reads them.
#ifndef INGOT_MODEL_H
#define INGOT_MODEL_H

#include "base.h"
#include "material.h"
#include "mesh.h"
#include "report.h"

#ifdef __cplusplus
extern "C" {
#endif

// Nodes are in depth-first order, so a parent comes before its children and a subtree is a range:
//     for (uint32_t child = i + 1; child < nodes[i].subtree_end; child = nodes[child].subtree_end)
typedef struct ingot_node {
    const char *name, *extras, *extensions;
    const float *weights;  // One for each morph target of its mesh: the node's own, else the mesh's.
    ingot_mat4 local;      // Exact.
    ingot_mat4 world;
    ingot_transform transform;  // `local` in parts, which animation replaces.
    uint32_t parent;
    uint32_t subtree_end;
    uint32_t source_index;  // In the file's nodes.
    uint32_t mesh, skin, camera, light;
    bool sheared;   // `local` has no exact parts: `transform` only approximates it.
    bool visible;   // Its own KHR_node_visibility flag. A hidden node hides its subtree.
    bool in_scene;  // Part of the chosen scene.
    // Its mesh is only there for a collider, and has no instance. This says nothing of its children.
    bool collision_only;
} ingot_node;

typedef struct ingot_scene {
    const char *name, *extras, *extensions;
    const uint32_t *roots;
    uint32_t root_count;
} ingot_scene;

// EXT_mesh_gpu_instancing: the copies of one node's mesh.
typedef struct ingot_instancing {
    const ingot_mat4 *matrices;         // One for each copy, relative to the node.
    const ingot_attribute *attributes;  // The custom ones, with an element for each copy.
    uint32_t node, count, attribute_count;
} ingot_instancing;

// One placement of a mesh in the chosen scene, at rest.
typedef struct ingot_instance {
    ingot_mat4 world;  // The identity if it is skinned: the joints alone place it.
    ingot_box bounds;  // In world space; conservative where it is skinned or morphed.
    uint32_t node;     // INGOT_NONE if the scene places no mesh, and all of them stand at the origin.
    uint32_t mesh;
    uint32_t skin;              // A primitive of the mesh that has no influences follows the node instead.
    uint32_t instancing, copy;  // Into the model's instancings and their arrays, or INGOT_NONE.
    // Its triangles appear clockwise: swap the front face. Under a skin, this is so for its largest skinned primitive;
    // ingot_pose_placement tells for each.
    bool mirrored;
    bool visible;  // Neither its node nor any ancestor is hidden.
} ingot_instance;

// A range of instances with one skin. The group without a skin comes first. None is empty.
typedef struct ingot_group {
    uint32_t skin;
    uint32_t first_instance, instance_count;
} ingot_group;

// A skinned vertex's world position is the sum of weight * nodes[joints[j]].world * inverse_binds[j] * vertex.
typedef struct ingot_skin {
    const char *name, *extras, *extensions;
    const uint32_t *joints;  // Nodes.
    const ingot_mat4 *inverse_binds;
    uint32_t joint_count;
    uint32_t skeleton;  // The node that the file names as their root, if any. Posing does not need it.
} ingot_skin;

typedef enum ingot_interpolation {
    INGOT_INTERPOLATION_LINEAR = 0,
    INGOT_INTERPOLATION_STEP = 1,
    INGOT_INTERPOLATION_CUBIC_SPLINE = 2  // Each key holds an in-tangent, a value and an out-tangent.
} ingot_interpolation;

// What a channel moves. Its `object` is the node, material, camera or light that the name begins with.
typedef enum ingot_property {
    INGOT_PROPERTY_NODE_TRANSLATION = 0,
    INGOT_PROPERTY_NODE_ROTATION = 1,
    INGOT_PROPERTY_NODE_SCALE = 2,
    INGOT_PROPERTY_NODE_WEIGHTS = 3,
    // The rest come from KHR_animation_pointer.
    INGOT_PROPERTY_NODE_WEIGHT = 4,           // `element` is the morph target.
    INGOT_PROPERTY_NODE_VISIBLE = 5,          // 0 or 1, in steps.
    INGOT_PROPERTY_MATERIAL_PARAMETER = 6,    // `element` is an index for ingot_material_parameter_at.
    INGOT_PROPERTY_MATERIAL_UV_OFFSET = 7,    // For these three, `element` is the ingot_texture_role of a slot that
    INGOT_PROPERTY_MATERIAL_UV_ROTATION = 8,  // the material has.
    INGOT_PROPERTY_MATERIAL_UV_SCALE = 9,
    INGOT_PROPERTY_CAMERA_YFOV = 10,
    INGOT_PROPERTY_CAMERA_ASPECT_RATIO = 11,
    INGOT_PROPERTY_CAMERA_XMAG = 12,
    INGOT_PROPERTY_CAMERA_YMAG = 13,
    INGOT_PROPERTY_CAMERA_ZNEAR = 14,
    INGOT_PROPERTY_CAMERA_ZFAR = 15,
    INGOT_PROPERTY_LIGHT_COLOR = 16,
    INGOT_PROPERTY_LIGHT_INTENSITY = 17,
    INGOT_PROPERTY_LIGHT_RANGE = 18,
    INGOT_PROPERTY_LIGHT_INNER_CONE_ANGLE = 19,
    INGOT_PROPERTY_LIGHT_OUTER_CONE_ANGLE = 20
} ingot_property;

typedef struct ingot_channel {
    const float *times;   // Seconds, never decreasing. Where two are equal the later key wins.
    const float *values;  // component_count floats for each key; three times as many for a cubic spline.
    uint32_t key_count;   // At least 1; at least 2 for a cubic spline.
    uint32_t component_count;
    ingot_interpolation interpolation;
    ingot_property property;
    uint32_t object, element;  // `element` is 0 where the property has none.
    uint32_t source_index;     // Among its clip's channels in the file.
} ingot_channel;

typedef struct ingot_clip {
    const char *name, *extras, *extensions;
    const ingot_channel *channels;  // No two have the same target.
    uint32_t channel_count;
    float start, end;  // The first and the last key's time, as authored.
} ingot_clip;

typedef enum ingot_projection {
    INGOT_PROJECTION_PERSPECTIVE = 0,
    INGOT_PROJECTION_ORTHOGRAPHIC = 1
} ingot_projection;

typedef struct ingot_camera {
    const char *name, *extras, *extensions;
    ingot_projection projection;
    float yfov;              // Perspective. Radians.
    float aspect_ratio;      // Perspective. Zero means the viewport's.
    float xmag, ymag;        // Orthographic: half the width and half the height.
    float znear, zfar;       // A zfar of zero means no far plane.
    ingot_vec3 forward, up;  // In its node's space: -Z and +Y, unless the axes were converted.
} ingot_camera;

typedef enum ingot_light_type {
    INGOT_LIGHT_DIRECTIONAL = 0,
    INGOT_LIGHT_POINT = 1,
    INGOT_LIGHT_SPOT = 2
} ingot_light_type;

typedef struct ingot_light {
    const char *name, *extras, *extensions;
    ingot_light_type type;
    ingot_vec3 color;                          // Linear.
    float intensity;                           // Lux if directional, else candela.
    float range;                               // Model units. Zero means no cut-off.
    float inner_cone_angle, outer_cone_angle;  // Radians, measured from the axis.
    ingot_vec3 forward, up;                    // As for a camera. The light travels along `forward`.
} ingot_light;

// KHR_materials_variants
typedef struct ingot_variant {
    const char *name, *extras, *extensions;
} ingot_variant;

typedef enum ingot_shape_type {
    INGOT_SHAPE_NONE = 0,  // The node only has the `navmesh` mark.
    INGOT_SHAPE_BOX = 1,
    INGOT_SHAPE_SPHERE = 2,
    INGOT_SHAPE_CAPSULE = 3,
    INGOT_SHAPE_MESH = 4,  // The triangles of `mesh`.
    INGOT_SHAPE_CYLINDER = 5,
    INGOT_SHAPE_CONVEX = 6  // The hull of the vertices that `mesh` uses. Your physics engine builds it.
} ingot_shape_type;

// A collider's type for programs that know only these five. A cylinder is the capsule around it, and a hull of the
// node's own mesh is that mesh. A shape from any other mesh is none.
typedef enum ingot_collider_shape {
    INGOT_COLLIDER_NONE = 0,
    INGOT_COLLIDER_BOX = 1,
    INGOT_COLLIDER_SPHERE = 2,
    INGOT_COLLIDER_CAPSULE = 3,
    INGOT_COLLIDER_MESH = 4  // The node's own mesh.
} ingot_collider_shape;

// A shape in its node's space: from the OMI or KHR physics extensions, or fitted as the node's extras ask.
typedef struct ingot_collider {
    uint32_t node;
    ingot_collider_shape shape;  // Follows from `type`, which tells more.
    ingot_vec3 center;
    ingot_vec3 half_extents;  // Box.
    float radius;             // Sphere, capsule and cylinder; of the wider end, if those differ.
    float half_height;        // Capsule and cylinder: from the centre to the centre of either cap.
    uint32_t axis;            // Capsule and cylinder: 0, 1 or 2 for x, y or z.
    bool navmesh;
    bool trigger;  // It reports overlaps, and stops nothing.
    ingot_shape_type type;
    float taper;    // Capsule and cylinder: the radius at the axis's positive end, less that at the other. Mostly 0.
    uint32_t mesh;  // Mesh and convex; else INGOT_NONE. It need not be the node's own, nor be on any node.
    // With a mesh: from there into the node's space. The identity, unless the mesh comes from a group of nodes.
    ingot_mat4 mesh_matrix;
} ingot_collider;

// The extras and extensions of an object that has no such fields in the model, such as an accessor or a channel.
typedef struct ingot_annotation {
    const char *pointer;  // To that object in the file.
    const char *extras, *extensions;
} ingot_annotation;

// A buffer view of the file, decompressed.
typedef struct ingot_buffer_view {
    const uint8_t *data;
    size_t size;
    uint32_t stride;  // 0 where the file gives none.
} ingot_buffer_view;

// An accessor of the file as a tight array of its own component type: no stride, no padding, sparse values applied.
// Neither it nor a buffer view is repaired or converted.
typedef struct ingot_accessor {
    const void *data;
    uint32_t count, component_count;
    ingot_component_type component_type;
    bool normalized;
} ingot_accessor;

typedef enum ingot_axis {
    INGOT_AXIS_SAME = 0,
    INGOT_AXIS_POSITIVE_X = 1,
    INGOT_AXIS_NEGATIVE_X = 2,
    INGOT_AXIS_POSITIVE_Y = 3,
    INGOT_AXIS_NEGATIVE_Y = 4,
    INGOT_AXIS_POSITIVE_Z = 5,
    INGOT_AXIS_NEGATIVE_Z = 6
} ingot_axis;

// The engine's conventions. All zero means glTF's: right-handed, +Y up, metres, UV origin at the top left.
typedef struct ingot_space {
    ingot_axis x, y, z;  // The glTF axis that each new axis comes from.
    float unit_scale;    // Every length is multiplied by it.
    double origin[3];    // In the file's axes and units: subtracted from root translations before they are rounded.
    bool uv_origin_bottom_left;
    // cross(b - a, c - a) points out of a triangle's back, as in Unreal and Godot, and not out of its front. Whatever
    // these headers call clockwise or counter-clockwise in a model is then the opposite.
    bool reverse_winding;
} ingot_space;

typedef struct ingot_asset {
    const char *version, *generator, *copyright, *extras, *extensions;
} ingot_asset;

// What an artifact was made from, as SHA-256 digests. It is no part of the model's hash.
typedef struct ingot_identity {
    uint8_t digest[32];    // Of all that follows.
    uint8_t sources[32];   // The source file and every file that it refers to.
    uint8_t settings[32];  // The processing version and the options.
    uint8_t output[32];
    uint32_t format_version;
} ingot_identity;

// Everything but the nodes keeps the index that it has in the file.
typedef struct ingot_model {
    ingot_asset asset;
    const char *extras, *extensions;  // The document's own.
    ingot_report report;
    ingot_space space;  // What it was converted to, with the defaults filled in.
    ingot_box bounds;   // Of the visible instances.
    // The chosen scene. Where the file has no scenes, there is a made-up one with all root nodes.
    uint32_t scene;
    // Each follows the file's own where something needs it; else INGOT_NONE.
    uint32_t default_material, default_sampler;

    const ingot_node *nodes;
    const uint32_t *node_from_source;  // From the file's node indices to the model's; node_count of them.
    const ingot_scene *scenes;
    const ingot_instance *instances;
    const ingot_instancing *instancings;  // By ascending node.
    const ingot_group *groups;
    const ingot_mesh *meshes;
    const ingot_primitive *primitives;  // Of all meshes, in order.
    const ingot_material *materials;
    const ingot_variant *variants;
    const ingot_texture *textures;
    const ingot_sampler *samplers;
    const ingot_image *images;
    const ingot_skin *skins;
    const ingot_clip *clips;
    const ingot_camera *cameras;
    const ingot_light *lights;
    const ingot_collider *colliders;  // By ascending node. A node may have several.
    const ingot_annotation *annotations;
    const char *const *extensions_used;
    const ingot_buffer_view *buffer_views;  // These two only with `keep_accessors` or `claimed_extensions`.
    const ingot_accessor *accessors;
    uint32_t node_count, scene_count, instance_count, instancing_count, group_count, mesh_count, primitive_count;
    uint32_t material_count, variant_count, texture_count, sampler_count, image_count, skin_count, clip_count;
    uint32_t camera_count, light_count, collider_count, annotation_count, extension_used_count;
    uint32_t buffer_view_count, accessor_count;

    const ingot_identity *identity;  // NULL unless the model came from an artifact.
    // Those that it was made under, none of them zero. Its poses, flat scenes and exports keep to them too.
    const struct ingot_limits *limits;

    const ingot_meshlet_set *meshlet_sets;  // By primitive and then by level. ingot_process makes them.
    uint32_t meshlet_set_count;
} ingot_model;

// Frees a model and everything that it points to, once no thread is reading it. NULL is fine.
INGOT_API void ingot_free(const ingot_model *model);

// The calls below allocate nothing and are safe on any thread.

// The same for the same input and options, at any thread count and on any processor and platform.
INGOT_API uint64_t ingot_model_hash(const ingot_model *model);

// The first with that name, or INGOT_NONE. Each call looks through them all, so keep the index.
INGOT_API uint32_t ingot_find_node(const ingot_model *model, const char *name);
INGOT_API uint32_t ingot_find_clip(const ingot_model *model, const char *name);
INGOT_API uint32_t ingot_find_material(const ingot_model *model, const char *name);
INGOT_API uint32_t ingot_find_variant(const ingot_model *model, const char *name);

// The meshlets of one level of a primitive, or NULL. They belong to the model.
INGOT_API const ingot_meshlet_set *ingot_find_meshlets(const ingot_model *model, uint32_t primitive, uint32_t level);

// The world box, at rest, of the instances that `node` and its descendants place, hidden ones too.
INGOT_API ingot_box ingot_subtree_bounds(const ingot_model *model, uint32_t node);

// Converts an accessor to floats, honouring `normalized`. `values` needs room for count * component_count.
INGOT_API void ingot_accessor_read_floats(float *values, const ingot_accessor *accessor);

#ifdef __cplusplus
}
#endif
#endif
