// Reads the morph sidecar: position and normal deltas for each target, and an optional trailer of tangent deltas.
// Deltas that are all zero are left out of the model.
#include "base/checked.h"
#include "formats/xna/cnj/reader.h"

// Adds the deltas to the target, unless they move nothing.
static bool take_deltas(cnj_sidecar *sidecar, const ingot_primitive *primitive, ingot_morph_target *target,
                        ingot_semantic semantic, uint32_t count, const char *what) {
    const float *values = ingot__cnj_take_floats(sidecar, 3 * (uint64_t)count, what);
    if (!values) return false;
    const ingot_attribute *base = ingot_primitive_attribute(primitive, semantic, 0);
    size_t first_move = 0;
    while (first_move < 3 * (size_t)count && values[first_move] == 0) first_move++;
    if (!base || first_move == 3 * (size_t)count) return true;
    WRITABLE(ingot_morph_delta, target->deltas)
    [target->delta_count++] =
        (ingot_morph_delta){base->name, NULL, values, semantic, .component_count = 3, .count = count};
    return true;
}

// `counts` has each target's number of entries.
static bool read_tangent_trailer(cnj_sidecar *sidecar, const ingot_primitive *primitive, const uint32_t *counts) {
    int64_t value = 0, target_count = primitive->target_count;
    if (sidecar->left < sizeof(uint32_t) || load_u32(sidecar->at) != CNJ_TANGENT_MAGIC) return true;
    if (!ingot__cnj_take(sidecar, sizeof(uint32_t), "the tangent trailer") ||
        !ingot__cnj_take_integer(sidecar, 1, 1, "the tangent trailer's version", &value) ||
        !ingot__cnj_take_integer(sidecar, target_count, target_count, "the tangent trailer's target count", &value)) {
        return false;
    }
    for (uint32_t t = 0; t < primitive->target_count; t++) {
        ingot_morph_target *target = WRITABLE(ingot_morph_target, &primitive->targets[t]);
        if (!ingot__cnj_take_integer(sidecar, 0, counts[t] > 0, "a target's hasTangents flag", &value) ||
            (value && !take_deltas(sidecar, primitive, target, INGOT_SEMANTIC_TANGENT, counts[t], "tangent deltas"))) {
            return false;
        }
    }
    return true;
}

static bool read_target(cnj_sidecar *sidecar, const ingot_primitive *primitive, ingot_morph_target *target,
                        uint32_t *count) {
    int64_t value = 0;
    if (!ingot__cnj_take_integer(sidecar, INT32_MIN, INT32_MAX, "a target's vertex count", &value)) return false;
    if (value != 0 && value != primitive->vertex_count) {
        return CNJ_BAD_SIDECAR(sidecar, "a target has %lld vertices, but the mesh has %u", (long long)value,
                               primitive->vertex_count);
    }
    *count = (uint32_t)value;
    return take_deltas(sidecar, primitive, target, INGOT_SEMANTIC_POSITION, *count, "position deltas") &&
           ingot__cnj_take_integer(sidecar, 0, 1, "a target's hasNormals flag", &value) &&
           (!value || take_deltas(sidecar, primitive, target, INGOT_SEMANTIC_NORMAL, *count, "normal deltas"));
}

bool ingot__cnj_read_targets(cnj_reader *reader, const cnj_field *entry, ingot_primitive *primitive) {
    cnj_field field = ingot__cnj_member(entry, "morphTargets");
    if (!cnj_present(&field) || ingot_json_string_equals(field.json, "")) return true;
    cnj_sidecar sidecar;
    int64_t count = 0;
    if (!ingot__cnj_open_sidecar(&sidecar, field) ||
        !ingot__cnj_take_integer(&sidecar, 0, CNJ_MAX_COUNT, "the target count", &count)) {
        return false;
    }
    ingot_morph_target *targets = NEW(&reader->work->result, ingot_morph_target, (uint64_t)count);
    uint32_t *entry_counts = NEW(&reader->work->scratch, uint32_t, (uint64_t)count);
    if (!targets || !entry_counts) return false;
    primitive->targets = targets;
    primitive->target_count = (uint32_t)count;
    for (uint32_t t = 0; t < primitive->target_count; t++) {
        targets[t] = (ingot_morph_target){.deltas = NEW(&reader->work->result, ingot_morph_delta, 3)};
        if (!targets[t].deltas || !read_target(&sidecar, primitive, &targets[t], &entry_counts[t])) return false;
    }
    return read_tangent_trailer(&sidecar, primitive, entry_counts) && ingot__cnj_take_end(&sidecar);
}
