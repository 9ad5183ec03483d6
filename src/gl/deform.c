// Lists the deformers of a draw, which are its active morph deltas and its influence sets, as offsets into the model's
// deformation buffer. mesh.vert walks that list for each vertex.
#include "gl/deform.h"

// One attribute's deltas in one target whose weight is not zero, or one influence set.
typedef struct deformer {
    uint32_t indices, values, count, location;
    float weight;
} deformer;

typedef struct deformation_block {
    uint32_t first_influence_set, end, joint_map, padding;
} deformation_block;

uint32_t ingot__gl_deformation_flags(const ingot_primitive *primitive, const ingot_placement *placement) {
    uint32_t flags = placement->palette ? SHADER_SKINNED : 0;
    for (uint32_t i = 0; placement->weights && i < primitive->target_count; i++) {
        if (placement->weights[i] != 0) return flags | SHADER_MORPHED;
    }
    return flags;
}

static uint32_t first_word(const ingot_gl_model *model, const void *array) {
    return array ? (uint32_t)(ingot__gl_array_offset(&model->deformation, array) / 4) : INGOT_NONE;
}

static void add_deformer(ingot_gl *gl, deformer added) {
    deformer *item = list_append(gl->memory, &gl->deformers, sizeof *item);
    if (item) *item = added;
}

static void add_target(const ingot_gl_model *model, const ingot_morph_target *target, float weight,
                       const shading *chosen) {
    for (uint32_t i = 0; i < target->delta_count; i++) {
        const ingot_morph_delta *delta = &target->deltas[i];
        uint32_t location = ingot__gl_attribute_location(chosen, delta->semantic, delta->set);
        if (location == INGOT_NONE) continue;
        add_deformer(model->gl, (deformer){first_word(model, delta->vertices), first_word(model, delta->values),
                                           delta->count, location, weight});
    }
}

bool ingot__gl_bind_deformation(const ingot_gl_model *model, const ingot_primitive *primitive,
                                const ingot_placement *placement, uint32_t joint_count, const shading *chosen,
                                const ingot_mat4 **bound_palette) {
    ingot_gl *gl = model->gl;
    gl->deformers.count = 0;
    for (uint32_t i = 0; placement->weights && i < primitive->target_count; i++) {
        if (placement->weights[i] != 0) add_target(model, &primitive->targets[i], placement->weights[i], chosen);
    }
    deformation_block uniforms = {.first_influence_set = (uint32_t)gl->deformers.count,
                                  .joint_map = first_word(model, primitive->joint_map)};
    for (uint32_t i = 0; placement->palette && i < primitive->influence_set_count; i++) {
        const ingot_influence_set *set = &primitive->influence_sets[i];
        add_deformer(gl,
                     (deformer){.indices = first_word(model, set->joints), .values = first_word(model, set->weights)});
    }
    uniforms.end = (uint32_t)gl->deformers.count;
    if (has_failed(gl)) return false;

    ingot__gl_stream(gl, STREAM_DEFORMATION, GL_UNIFORM_BUFFER, 2, &uniforms, sizeof uniforms);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, model->deformation.name);
    ingot__gl_stream(gl, STREAM_DEFORMERS, GL_SHADER_STORAGE_BUFFER, 2, gl->deformers.items,
                     uniforms.end * sizeof(deformer));
    if (placement->palette && placement->palette != *bound_palette) {
        ingot__gl_stream(gl, STREAM_PALETTES, GL_SHADER_STORAGE_BUFFER, 3, placement->palette,
                         joint_count * sizeof(ingot_mat4));
        *bound_palette = placement->palette;
    }
    return true;
}
