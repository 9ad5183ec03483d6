// Writes the morph sidecar: dense position and normal deltas for each target, then a trailer of tangent deltas if there
// are any.
#include <string.h>

#include "formats/xna/cnj/converter.h"

void ingot__cnj_put_deltas(binary_file *file, const ingot_morph_delta *delta, uint32_t vertex_count) {
    uint8_t *bytes = binary_skip(file, (uint64_t)vertex_count * sizeof(ingot_vec3));
    for (size_t i = 0; bytes && delta && i < delta->count; i++) {
        size_t vertex = delta->vertices ? delta->vertices[i] : i;
        memcpy(bytes + vertex * sizeof(ingot_vec3), delta->values + 3 * i, sizeof(ingot_vec3));
    }
}

static void put_optional_deltas(binary_file *file, const ingot_morph_delta *delta, uint32_t vertex_count) {
    binary_put_u32(file, delta != NULL);
    if (delta) ingot__cnj_put_deltas(file, delta, vertex_count);
}

// Flat normals are recomputed after blending, so neither they nor their tangents have deltas.
const ingot_morph_delta *ingot__cnj_stored_delta(const ingot_primitive *primitive, const cnj_layout *layout,
                                                 uint32_t target, ingot_semantic semantic) {
    uint32_t field = semantic == INGOT_SEMANTIC_NORMAL ? layout->normal : layout->tangent;
    if (semantic != INGOT_SEMANTIC_POSITION && (!field || cnj_has_flat_morphs(primitive))) return NULL;
    return ingot_target_delta(&primitive->targets[target], semantic, 0);
}

static bool any_target_moves(const ingot_primitive *primitive, const cnj_layout *layout, ingot_semantic semantic) {
    for (uint32_t t = 0; t < primitive->target_count; t++) {
        if (ingot__cnj_stored_delta(primitive, layout, t, semantic)) return true;
    }
    return false;
}

static void put_targets(binary_file *file, const ingot_primitive *primitive, const cnj_layout *layout) {
    uint32_t count = primitive->target_count, vertex_count = primitive->vertex_count;
    binary_put_u32(file, count);
    for (uint32_t t = 0; t < count; t++) {
        const ingot_morph_delta *positions = ingot__cnj_stored_delta(primitive, layout, t, INGOT_SEMANTIC_POSITION);
        const ingot_morph_delta *normals = ingot__cnj_stored_delta(primitive, layout, t, INGOT_SEMANTIC_NORMAL);
        bool moves = positions || normals || ingot__cnj_stored_delta(primitive, layout, t, INGOT_SEMANTIC_TANGENT);
        binary_put_u32(file, moves ? vertex_count : 0);
        if (moves) ingot__cnj_put_deltas(file, positions, vertex_count);
        put_optional_deltas(file, normals, vertex_count);
    }
    if (!any_target_moves(primitive, layout, INGOT_SEMANTIC_TANGENT)) return;
    binary_put_u32(file, CNJ_TANGENT_MAGIC);
    binary_put_u32(file, 1);
    binary_put_u32(file, count);
    for (uint32_t t = 0; t < count; t++)
        put_optional_deltas(file, ingot__cnj_stored_delta(primitive, layout, t, INGOT_SEMANTIC_TANGENT), vertex_count);
}

bool ingot__cnj_pack_morphs(cnj_converter *converter, cnj_packing *packing, const ingot_primitive *primitive,
                            const cnj_layout *layout) {
    packing->lacks_morph_tangents = layout->tangent && any_target_moves(primitive, layout, INGOT_SEMANTIC_POSITION) &&
                                    !any_target_moves(primitive, layout, INGOT_SEMANTIC_TANGENT);
    if (converter->target->is_binary) return true;  // CNB lays the deltas out in its own way.
    binary_file file = {0};
    put_targets(&file, primitive, layout);
    if (!binary_start_filling(&file, &converter->work->result)) return false;
    put_targets(&file, primitive, layout);
    packing->morphs = (cnj_bytes){file.bytes, (size_t)file.size};
    return true;
}
