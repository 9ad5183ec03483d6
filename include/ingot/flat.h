// Flat scenes, for ray tracers and physics: any number of models as a few arrays, with no hierarchy and no pointers.
//
//     ingot_flat_scene scene = {0};
//     ingot_flat_append(&scene, room, NULL, NULL, &error);
//     ingot_flat_append(&scene, fox, &(ingot_flat_options){.root = &on_the_table, .pose = pose}, NULL, &error);
//     ...
//     ingot_flat_free(&scene);
//
// Every struct of an array is laid out as GLSL's std430 and WGSL would, so the arrays go into storage buffers as they
// are. Every index counts from the start of the scene's array. Bits in `reserved` fields are zero.
#ifndef INGOT_FLAT_H
#define INGOT_FLAT_H

#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ingot_pose;

// All of a vertex but its position. 64 bytes.
typedef struct ingot_flat_vertex {
    ingot_vec3 normal;
    uint32_t reserved;
    ingot_vec4 tangent;  // All zero where the primitive has none.
    ingot_vec4 color;    // White where it has none.
    ingot_vec2 uvs[2];   // Sets 0 and 1, unless its material samples higher ones, which then take a free place.
} ingot_flat_vertex;

// The triangles of one primitive. Instances share it, unless a skin or morph weights made it for one of them. 64 bytes.
typedef struct ingot_flat_shape {
    ingot_vec3 bounds_min;
    uint32_t first_index;
    ingot_vec3 bounds_max;
    uint32_t index_count;
    uint32_t first_vertex, vertex_count;  // The range that its indices, which are already rebased, point into.
    uint32_t material;
    uint32_t deformed;          // 1 if it was skinned or morphed, else 0.
    uint32_t part;              // The append that added it, from 0.
    uint32_t source_primitive;  // Into that model's primitives.
    uint32_t reserved[2];
} ingot_flat_shape;

// Bits of ingot_flat_instance.flags.
typedef enum ingot_flat_instance_flag {
    INGOT_FLAT_MIRRORED = 0x1,   // Its triangles appear clockwise from the front.
    INGOT_FLAT_COLLAPSED = 0x2,  // `world` has no inverse, as at a scale of zero. `inverse_world` is the identity.
    INGOT_FLAT_HIDDEN = 0x4      // Only with `include_hidden`.
} ingot_flat_instance_flag;

// One placement of one shape. 192 bytes.
typedef struct ingot_flat_instance {
    ingot_mat4 world, inverse_world;
    ingot_vec3 bounds_min;  // In world space.
    uint32_t shape;
    ingot_vec3 bounds_max;
    uint32_t material;  // Its shape's.
    uint32_t flags;
    uint32_t part;
    uint32_t source_instance, source_node;  // In that part's model. The node may be INGOT_NONE.
    uint32_t reserved[4];
} ingot_flat_instance;

// One use of an image by a material. 64 bytes.
typedef struct ingot_flat_texture {
    ingot_vec3 u_transform;  // It samples at dot(u_transform, (u, v, 1)), dot(v_transform, (u, v, 1)).
    uint32_t image;
    ingot_vec3 v_transform;
    uint32_t uv_set;                  // 0 or 1: into a vertex's uvs.
    uint32_t wrap_s, wrap_t;          // ingot_wrap
    uint32_t mag_filter, min_filter;  // ingot_filter
    uint32_t color_space;             // ingot_color_space
    uint32_t role;                    // ingot_texture_role
    uint32_t reserved[2];
} ingot_flat_texture;

// The fields mean what those of ingot_material do. 192 bytes.
typedef struct ingot_flat_material {
    ingot_vec4 base_color;
    ingot_vec3 emissive;  // Already multiplied by the emissive strength.
    float alpha_cutoff;
    ingot_vec3 attenuation_color;
    float attenuation_distance;
    ingot_vec3 specular_color;
    float specular;
    float metallic, roughness, normal_scale, occlusion_strength;
    float ior, transmission, thickness, clearcoat;
    float clearcoat_roughness;
    uint32_t alpha_mode;    // ingot_alpha_mode
    uint32_t double_sided;  // 0 or 1.
    uint32_t features;      // Bits of ingot_material_feature.
    // Into the scene's textures; INGOT_NONE where there is none, or its image is missing.
    uint32_t base_color_texture, metallic_roughness_texture, normal_texture, occlusion_texture;
    uint32_t emissive_texture, transmission_texture;
    uint32_t first_texture, texture_count;  // All of its textures, those above among them, by ascending role.
    ingot_vec3 sheen_color;
    float sheen_roughness;
    uint32_t reserved[8];
} ingot_flat_material;

// A material's rarer factors, likewise. 48 bytes.
typedef struct ingot_flat_layers {
    ingot_vec3 diffuse_transmission_color;
    float diffuse_transmission;
    float iridescence, iridescence_ior, iridescence_thickness_min, iridescence_thickness_max;
    float anisotropy_strength, anisotropy_rotation;
    float dispersion;
    float clearcoat_normal_scale;
} ingot_flat_layers;

// Where to find an image's bytes. The scene does not copy them.
typedef struct ingot_flat_image {
    uint32_t part;
    uint32_t source_image;  // Into that model's images.
} ingot_flat_image;

// What one append added.
typedef struct ingot_flat_part {
    uint32_t index;  // How many appends came before it.
    uint32_t first_instance, instance_count;
    uint32_t first_shape, shape_count;
    uint32_t first_material, material_count;  // All of the model's, in its order.
    uint32_t skipped_primitives;              // Placements of points and lines, which have no surface.
    uint32_t approximated_textures;           // Those that need a third UV set, and sample the first instead.
    // For `share_with`: the model, which is only ever compared, and the shapes that a later part may share.
    const ingot_model *model;
    uint32_t first_shared_shape, shared_shape_count;
} ingot_flat_part;

// Start with all zero, and set the allocator if you wish. The scene owns its arrays, which move when it grows. You may
// change their elements, but leave the pointers and the counts alone.
typedef struct ingot_flat_scene {
    ingot_allocator allocator;
    ingot_vec4 *positions;        // With w = 1. Apart from the rest, because intersection reads nothing else.
    ingot_flat_vertex *vertices;  // As many as positions.
    uint32_t *indices;            // Three for each triangle, in glTF's winding whatever a model's space says.
    ingot_flat_shape *shapes;
    ingot_flat_instance *instances;
    ingot_flat_material *materials;
    ingot_flat_texture *textures;
    ingot_flat_image *images;
    uint32_t vertex_count, index_count, shape_count, instance_count, material_count, texture_count, image_count;
    uint32_t part_count;
    ingot_box bounds;           // Of all instances; meaningful after the first append.
    uint32_t capacities[8];     // Private.
    ingot_flat_layers *layers;  // As many as materials.
    uint32_t layer_capacity;    // Private.
} ingot_flat_scene;

// Zero, or a NULL pointer to the whole, means the default.
typedef struct ingot_flat_options {
    const ingot_mat4 *root;         // Affine. Places the whole model, on top of the pose's own root.
    const struct ingot_pose *pose;  // Of this model, and up to date. Default: at rest, skinned and morphed.
    bool variant_is_set;
    uint32_t variant;
    bool include_hidden;
    // An earlier append of this same model to this scene. The new instances then share its materials and its shapes
    // that are not deformed. The new part's range of materials is the earlier one's.
    const ingot_flat_part *share_with;
} ingot_flat_options;

// Adds the triangles that the model's chosen scene shows. The scene keeps no pointer into the model. `part` may be
// NULL. What one call adds must fit the model's limit on memory. On failure the scene holds what it held before. Only
// one thread may use a scene while it grows.
INGOT_API bool ingot_flat_append(ingot_flat_scene *scene, const ingot_model *model, const ingot_flat_options *options,
                                 ingot_flat_part *part, ingot_error *error);

// Empties the scene but keeps its memory, for filling it again in the next frame.
INGOT_API void ingot_flat_clear(ingot_flat_scene *scene);
// Empties the scene and frees its memory. It keeps its allocator, and may be used again.
INGOT_API void ingot_flat_free(ingot_flat_scene *scene);

#ifdef __cplusplus
}
#endif
#endif
