// Meshes: primitives, their vertex attributes and their morph targets.
#ifndef INGOT_MESH_H
#define INGOT_MESH_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

// The numbers are those of glTF and OpenGL.
typedef enum ingot_component_type {
    INGOT_INT8 = 5120,
    INGOT_UINT8 = 5121,
    INGOT_INT16 = 5122,
    INGOT_UINT16 = 5123,
    INGOT_UINT32 = 5125,
    INGOT_FLOAT = 5126
} ingot_component_type;

typedef enum ingot_semantic {
    INGOT_SEMANTIC_POSITION = 0,  // 3 floats.
    INGOT_SEMANTIC_NORMAL = 1,    // 3 floats, of length 1.
    INGOT_SEMANTIC_TANGENT = 2,   // 4 floats: a unit vector, then +1 or -1. bitangent = cross(normal, tangent) * w
    INGOT_SEMANTIC_TEXCOORD = 3,  // 2 floats.
    INGOT_SEMANTIC_COLOR = 4,     // 4 floats, linear.
    INGOT_SEMANTIC_JOINTS = 5,    // 4 of uint16_t.
    INGOT_SEMANTIC_WEIGHTS = 6,   // 4 floats. A vertex's weights sum to 1 over all sets.
    INGOT_SEMANTIC_CUSTOM = 7     // Floats; uint32_t where the file has those, so that identifiers stay exact.
} ingot_semantic;

// A tight array with an element for each vertex. Primitives that share data in the file share `data` here.
typedef struct ingot_attribute {
    const char *name;  // As in glTF: "POSITION", "TEXCOORD_1", "_TEMPERATURE".
    const void *data;
    ingot_semantic semantic;
    uint32_t set;  // The 1 of "TEXCOORD_1".
    ingot_component_type component_type;
    uint32_t component_count;
    bool normalized;  // Integers that stand for 0..1 or -1..1. False while every attribute is as described above.
} ingot_attribute;

// Four influences for each vertex: the attributes JOINTS_n and WEIGHTS_n.
typedef struct ingot_influence_set {
    const uint16_t *joints;
    const ingot_vec4 *weights;
} ingot_influence_set;

// What one morph target adds to one attribute.
typedef struct ingot_morph_delta {
    const char *name;          // The attribute's, as are `semantic` and `set`.
    const uint32_t *vertices;  // The vertex of each entry, ascending. NULL: there is an entry for every vertex.
    const float *values;       // component_count floats for each entry.
    ingot_semantic semantic;
    uint32_t set;
    uint32_t component_count;  // The attribute's, except that a tangent's delta has 3.
    uint32_t count;            // Entries; never 0.
} ingot_morph_delta;

typedef struct ingot_morph_target {
    const ingot_morph_delta *deltas;  // An attribute that has none is not moved.
    uint32_t delta_count;
    ingot_box bounds;  // Around the position deltas and zero, and any that the file has for vertices left out.
} ingot_morph_target;

// The value is the number of indices in one element.
typedef enum ingot_topology {
    INGOT_TOPOLOGY_POINTS = 1,
    INGOT_TOPOLOGY_LINES = 2,
    INGOT_TOPOLOGY_TRIANGLES = 3  // Counter-clockwise from the front.
} ingot_topology;

typedef enum ingot_mode {
    INGOT_MODE_POINTS = 0,
    INGOT_MODE_LINES = 1,
    INGOT_MODE_LINE_LOOP = 2,
    INGOT_MODE_LINE_STRIP = 3,
    INGOT_MODE_TRIANGLES = 4,
    INGOT_MODE_TRIANGLE_STRIP = 5,
    INGOT_MODE_TRIANGLE_FAN = 6
} ingot_mode;

// Bits of ingot_primitive.generated: what ingot made because the file had none.
typedef enum ingot_generated {
    INGOT_GENERATED_INDICES = 0x1,
    INGOT_GENERATED_FLAT_NORMALS = 0x2,  // With morph targets, no two triangles then share a vertex.
    INGOT_GENERATED_SMOOTH_NORMALS = 0x4,
    INGOT_GENERATED_TANGENTS = 0x8
} ingot_generated;

// KHR_materials_variants: the material to use while a variant is active.
typedef struct ingot_variant_mapping {
    uint32_t variant, material;
} ingot_variant_mapping;

// A simpler index list over the same vertices.
typedef struct ingot_lod {
    const uint32_t *indices;
    uint32_t index_count;
    float error;  // How far it strays from the full mesh, in the mesh's units.
} ingot_lod;

// One draw call: an indexed list that is never empty.
typedef struct ingot_primitive {
    const char *extras, *extensions;
    const uint32_t *indices;
    uint32_t index_count, vertex_count;
    ingot_topology topology;
    ingot_mode source_mode;
    uint32_t source_index;  // Among its mesh's primitives in the file.
    uint32_t material;      // Never INGOT_NONE.

    // Short cuts into `attributes`; NULL where absent. There are always positions, and triangles have normals.
    const ingot_vec3 *positions;
    const ingot_vec3 *normals;
    const ingot_vec4 *tangents;
    const ingot_vec2 *uvs;     // TEXCOORD_0
    const ingot_vec4 *colors;  // COLOR_0
    const ingot_influence_set *influence_sets;

    const ingot_attribute *attributes;              // All of them, by semantic and then by set or name.
    const ingot_morph_target *targets;              // As many as the mesh has.
    const ingot_variant_mapping *variant_mappings;  // By ascending variant.
    const ingot_lod *lods;                          // Ever coarser. ingot_process makes them.
    // Only under `max_joints_per_draw`: joint values are then places in this list, whose entries are places in the
    // skin's joints. Without it, joint values are places in the skin's joints themselves.
    const uint32_t *joint_map;
    // Only where the model keeps its accessors, else NULL: the element of the file's attributes that each vertex came
    // from. Generating normals or tangents, splitting and optimising all number the vertices anew.
    const uint32_t *source_vertices;
    uint32_t influence_set_count, attribute_count, target_count, variant_mapping_count, lod_count, joint_map_count;

    uint32_t skin_joint_count;  // A skin needs this many joints to move this primitive; 0 if it has no influences.
    uint32_t generated;
    ingot_box bounds;  // Around the vertices that it uses, unmorphed.
} ingot_primitive;

// A small cluster of triangles, by its ranges in two arrays.
typedef struct ingot_meshlet {
    uint32_t first_vertex, first_index;
    uint32_t vertex_count, triangle_count;
} ingot_meshlet;

// For culling a meshlet, in the mesh's space and unmorphed. With v = center - eye, all its triangles face away if
//     dot(v, cone_axis) > cone_cutoff * length(v) + radius
typedef struct ingot_meshlet_bounds {
    ingot_vec3 center;
    float radius;
    ingot_vec3 cone_axis;
    float cone_cutoff;  // 1 where they face too many ways.
} ingot_meshlet_bounds;

// The triangles of a primitive, or of one of its levels of detail, as meshlets. Corner k of a meshlet is the vertex
//     vertices[meshlet.first_vertex + indices[meshlet.first_index + k]]
typedef struct ingot_meshlet_set {
    const ingot_meshlet *meshlets;       // Each one's ranges start where those of the one before end.
    const ingot_meshlet_bounds *bounds;  // One for each meshlet.
    const uint32_t *vertices;            // Into the primitive's vertices.
    const uint8_t *indices;              // Three for each triangle.
    uint32_t meshlet_count, vertex_count, index_count;
    uint32_t primitive;                    // Into the model's primitives.
    uint32_t level;                        // 0 is the primitive itself, and 1 its first level of detail.
    uint32_t max_vertices, max_triangles;  // Of any one meshlet, as they were asked for.
} ingot_meshlet_set;

typedef struct ingot_mesh {
    const char *name, *extras, *extensions;
    const ingot_primitive *primitives;  // A range of the model's primitives; it may be empty.
    const char *const *target_names;    // One for each morph target; empty where the file gives none.
    const float *weights;               // The default weight of each morph target.
    uint32_t primitive_count, target_count;
    ingot_box bounds;  // Unmorphed, as is the sphere.
    ingot_sphere sphere;
} ingot_mesh;

// These return NULL for what is absent. Results belong to the model. Safe on any thread.
INGOT_API const ingot_attribute *ingot_primitive_attribute(const ingot_primitive *primitive, ingot_semantic semantic,
                                                           uint32_t set);
INGOT_API const ingot_attribute *ingot_primitive_named_attribute(const ingot_primitive *primitive, const char *name);
INGOT_API const ingot_morph_delta *ingot_target_delta(const ingot_morph_target *target, ingot_semantic semantic,
                                                      uint32_t set);

// The primitive's material while `variant` is active; its own for INGOT_NONE or a variant that it does not map.
INGOT_API uint32_t ingot_primitive_material(const ingot_primitive *primitive, uint32_t variant);

#ifdef __cplusplus
}
#endif
#endif
