// Writes the morph sidecar: dense position and normal deltas for each target, then a trailer of tangent deltas if there
// are any. One function runs twice, to measure the file and to fill it.
#include <string.h>

#include "formats/xna/cnj/converter.h"

// Measures the file while `bytes` is NULL, and then fills it in.
typedef struct morph_file {
    const ingot_primitive *primitive;
    const cnj_layout *layout;
    uint8_t *bytes;  // Zeroed.
    uint64_t size;
} morph_file;

static void put_integer(morph_file *file, uint32_t value) {
    if (file->bytes) memcpy(file->bytes + file->size, &value, sizeof value);
    file->size += sizeof value;
}

// An entry for every vertex. `delta` may be sparse or NULL.
static void put_deltas(morph_file *file, const ingot_morph_delta *delta) {
    for (size_t i = 0; file->bytes && delta && i < delta->count; i++) {
        size_t vertex = delta->vertices ? delta->vertices[i] : i;
        memcpy(file->bytes + file->size + vertex * sizeof(ingot_vec3), delta->values + 3 * i, sizeof(ingot_vec3));
    }
    file->size += (uint64_t)file->primitive->vertex_count * sizeof(ingot_vec3);
}

static void put_optional_deltas(morph_file *file, const ingot_morph_delta *delta) {
    put_integer(file, delta != NULL);
    if (delta) put_deltas(file, delta);
}

// Flat normals are recomputed after blending, so neither they nor their tangents have deltas.
static const ingot_morph_delta *stored_delta(const morph_file *file, uint32_t target, ingot_semantic semantic) {
    uint32_t field = semantic == INGOT_SEMANTIC_NORMAL ? file->layout->normal : file->layout->tangent;
    if (semantic != INGOT_SEMANTIC_POSITION && (!field || cnj_has_flat_morphs(file->primitive))) return NULL;
    return ingot_target_delta(&file->primitive->targets[target], semantic, 0);
}

static bool any_target_moves(const morph_file *file, ingot_semantic semantic) {
    for (uint32_t t = 0; t < file->primitive->target_count; t++) {
        if (stored_delta(file, t, semantic)) return true;
    }
    return false;
}

static void put_targets(morph_file *file) {
    uint32_t count = file->primitive->target_count;
    file->size = 0;
    put_integer(file, count);
    for (uint32_t t = 0; t < count; t++) {
        const ingot_morph_delta *positions = stored_delta(file, t, INGOT_SEMANTIC_POSITION);
        const ingot_morph_delta *normals = stored_delta(file, t, INGOT_SEMANTIC_NORMAL);
        bool moves = positions || normals || stored_delta(file, t, INGOT_SEMANTIC_TANGENT);
        put_integer(file, moves ? file->primitive->vertex_count : 0);
        if (moves) put_deltas(file, positions);
        put_optional_deltas(file, normals);
    }
    if (!any_target_moves(file, INGOT_SEMANTIC_TANGENT)) return;
    put_integer(file, CNJ_TANGENT_MAGIC);
    put_integer(file, 1);
    put_integer(file, count);
    for (uint32_t t = 0; t < count; t++) put_optional_deltas(file, stored_delta(file, t, INGOT_SEMANTIC_TANGENT));
}

bool ingot__cnj_pack_morphs(job *work, cnj_packing *packing, const ingot_primitive *primitive,
                            const cnj_layout *layout) {
    morph_file file = {primitive, .layout = layout};
    put_targets(&file);
    file.bytes = NEW_ZEROED(&work->result, uint8_t, file.size);
    if (!file.bytes) return false;
    put_targets(&file);
    packing->morphs = (cnj_bytes){file.bytes, (size_t)file.size};
    packing->lacks_morph_tangents = layout->tangent && any_target_moves(&file, INGOT_SEMANTIC_POSITION) &&
                                    !any_target_moves(&file, INGOT_SEMANTIC_TANGENT);
    return true;
}
