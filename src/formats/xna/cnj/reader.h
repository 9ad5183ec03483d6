// The state of reading one CNJ file, and the stages that fill it in. read.c runs them.
#ifndef INGOT_FORMATS_XNA_CNJ_READER_H
#define INGOT_FORMATS_XNA_CNJ_READER_H

#include "formats/xna/cnj/fields.h"
#include "formats/xna/cnj/format.h"
#include "image/survey.h"

typedef struct cnj_skeleton {
    const uint32_t *parents;
    const ingot_mat4 *binds, *inverse_binds;
    const ingot_mat4 *prefixes;  // NULL means identities.
    uint32_t joint_count;
} cnj_skeleton;

// Until ingot__cnj_order_nodes, a node is known by its place in `nodes`, where the bones come first.
typedef struct cnj_reader {
    model_builder *builder;
    job *work;
    ingot_model *model;
    uint32_t bone_count;  // At least 1: the root.
    bool has_skeleton;
    cnj_skeleton skeleton;
    list nodes;
    // These grow in the job's result, and become the model's arrays.
    list skins, meshes, primitives, materials, textures, samplers, images, clips, weight_channels;
    keyed_list geometries;  // Of ingot_primitive: each set of sidecars is decoded once.
    table skin_by_bone, material_by_value, texture_by_value, sampler_by_value, image_by_name;
    image_survey survey;
    uint64_t vertex_count, index_count;
} cnj_reader;

// read_nodes.c

// Gives the new node's place, or INGOT_NONE on failure. `local` may be NULL.
uint32_t ingot__cnj_add_node(cnj_reader *reader, const char *name, uint32_t parent, const ingot_mat4 *local);
// The same with a name such as "Joint3".
uint32_t ingot__cnj_add_numbered_node(cnj_reader *reader, const char *kind, uint32_t number, uint32_t parent,
                                      const ingot_mat4 *local);
bool ingot__cnj_read_bones(cnj_reader *reader, const cnj_field *root);
bool ingot__cnj_read_skeleton(cnj_reader *reader, const cnj_field *root);
// The skin for meshes on this bone, whose joints hang below it. INGOT_NONE on failure.
uint32_t ingot__cnj_skin_on(cnj_reader *reader, uint32_t bone);
// Gives the model its nodes in depth-first order and its scene, and renumbers its skins' and channels' nodes.
bool ingot__cnj_order_nodes(cnj_reader *reader);

static inline ingot_node *cnj_node(const cnj_reader *reader, uint32_t node) {
    return (ingot_node *)reader->nodes.items + node;
}

// read_geometry.c

// The members of a mesh entry that decide its geometry.
typedef struct cnj_geometry_format {
    const cnj_layout *layout;
    uint32_t topology;
    bool has_colors, has_flat_morph_normals;
} cnj_geometry_format;

// Everything but the material, the bounds and missing normals.
bool ingot__cnj_read_geometry(cnj_reader *reader, const cnj_field *entry, const cnj_geometry_format *format,
                              ingot_primitive *primitive);

// read_normals.c

// Gives triangles flat normals if they have none or are to keep them flat, and measures the primitive.
bool ingot__cnj_finish_geometry(cnj_reader *reader, ingot_primitive *primitive);

// read_morphs.c

bool ingot__cnj_read_targets(cnj_reader *reader, const cnj_field *entry, ingot_primitive *primitive);

// read_materials.c

// `uv_sets` has the primitive's UV set for each of the layout's channels.
bool ingot__cnj_read_material(cnj_reader *reader, const cnj_field *entry, const cnj_layout *layout,
                              const uint32_t *uv_sets, uint32_t *material);

// read_meshes.c

bool ingot__cnj_read_meshes(cnj_reader *reader, const cnj_field *root);

// read_clips.c

// Leaves channel->key_count at 0 if the entry has no track.
bool ingot__cnj_read_weight_track(const cnj_field *entry, uint32_t target_count, ingot_channel *channel);
bool ingot__cnj_read_animations(cnj_reader *reader, const cnj_field *root);
// A clip without its model: each track gets a node of its own.
bool ingot__cnj_read_lone_clip(cnj_reader *reader, const cnj_field *root);

#endif
