// One group as an XNB Model, and the stages that fill it in. write.c runs them.
#ifndef INGOT_FORMATS_XNA_XNB_MODEL_H
#define INGOT_FORMATS_XNA_XNB_MODEL_H

#include "formats/xna/cnj/converter.h"

enum {
    XNB_MAX_BONES = 72  // That a SkinnedEffect takes.
};

typedef struct xnb_bone {
    const char *name;
    ingot_mat4 local;
    uint32_t parent, first_child, next_sibling, child_count;
} xnb_bone;

// A vertex buffer or an index buffer. A Model has one for each layout and each size of index that it uses.
typedef struct xnb_buffer {
    const cnj_layout *layout;  // NULL for indices.
    uint32_t element_size;
    uint64_t size;
    list pieces;  // Of cnj_bytes.
} xnb_buffer;

// Some vertices or indices of a buffer.
typedef struct xnb_range {
    uint32_t buffer, first, count;
    ingot_box bounds;  // Of vertices.
} xnb_range;

// A BasicEffect or a SkinnedEffect, as the layout says. Its colours are sRGB, since the stock effects convert nothing.
typedef struct xnb_effect {
    cnj_effect maps;
    const char *texture;  // Empty for none.
    ingot_vec3 diffuse, emissive, specular;
    float specular_power, alpha;
} xnb_effect;

typedef struct xnb_part {
    xnb_range vertices, indices;
    uint32_t effect;
} xnb_part;

typedef struct xnb_mesh {
    const char *name;
    ingot_sphere sphere;
    uint32_t bone, first_part, part_count;
} xnb_mesh;

typedef struct xnb_model {
    cnj_group *group;
    xnb_bone *bones;
    uint32_t bone_count;
    uint32_t *bone_places;  // For each of the converter's bones, its index here.
    list meshes, parts;
    keyed_list buffers, effects;
    keyed_list vertex_ranges, index_ranges;  // Placements that would have equal ones share them.
} xnb_model;

static inline bool xnb_is_skinned(const ingot_instance *instance, const ingot_primitive *primitive) {
    return instance->skin != INGOT_NONE && primitive->influence_set_count > 0;
}

// bones.c

// Gives the joints outside the scene bones too, and decides whether all skins fit into one Model.
bool ingot__xnb_plan_bones(cnj_converter *converter);
bool ingot__xnb_add_bones(xnb_model *model);

// effects.c

// The index of the effect for a primitive, which is added on first use; INGOT_NONE on failure.
uint32_t ingot__xnb_add_effect(xnb_model *model, const ingot_primitive *primitive, bool is_skinned);
// A linear colour as the effects take it: clamped, and sRGB.
ingot_vec3 ingot__xnb_color(const cnj_converter *converter, ingot_vec3 linear);

// meshes.c

bool ingot__xnb_add_meshes(xnb_model *model);

// file.c

bool ingot__xnb_write_model(const xnb_model *model, cnj_bytes *bytes);
bool ingot__xnb_write_texture(cnj_group *group, cnj_bytes *bytes, const ingot_pixels *pixels);

#endif
