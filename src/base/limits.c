// The table of limits, with their names, defaults and meanings, and the error for going over one.
#include "base/limits.h"

#include <inttypes.h>
#include <string.h>

#include "base/checked.h"
#include "base/platform.h"

#define LIMIT(field, default_value, meaning) \
    { #field, meaning, default_value, offsetof(ingot_limits, field) }
#define POWER_OF_2(exponent) ((uint64_t)1 << (exponent))

static const ingot_limit_info LIMITS[] = {
    LIMIT(memory, DEFAULT_MEMORY_LIMIT, "Bytes allocated at once. The default grows by 16 times the input's size."),
    LIMIT(input_bytes, DEFAULT_INPUT_LIMIT, "Bytes in all files read."),
    LIMIT(json_bytes, POWER_OF_2(33), "Bytes of JSON text, data URIs included."),
    LIMIT(json_depth, 512, "Arrays and objects open at once; at most 65536."),
    LIMIT(accessors, POWER_OF_2(26), "Accessors."),
    LIMIT(buffer_views, POWER_OF_2(26), "Buffer views."),
    LIMIT(decoded_values, POWER_OF_2(33), "Components of all accessors in use, compressed ones too."),
    LIMIT(vertices, POWER_OF_2(30), "Vertices, after normals and tangents have split them. Shared ones count once."),
    LIMIT(indices, POWER_OF_2(32), "Indices, as lists. Shared ones count once."),
    LIMIT(primitives, POWER_OF_2(24), "Primitives in all meshes."),
    LIMIT(nodes, POWER_OF_2(26), "Nodes."),
    LIMIT(node_depth, POWER_OF_2(26), "Levels of the node tree."),
    LIMIT(materials, POWER_OF_2(20), "Materials."),
    LIMIT(scenes, POWER_OF_2(20), "Scenes."),
    LIMIT(primitive_instances, POWER_OF_2(28), "Primitives, counted once for each instance of their mesh."),
    LIMIT(instanced_triangles, POWER_OF_2(38), "Triangles, counted once for each instance of their mesh."),
    LIMIT(image_pixels, POWER_OF_2(28), "Pixels in one image. A larger one is reported, and the model still loads."),
    LIMIT(total_image_pixels, POWER_OF_2(34), "Pixels in all images. One that would exceed it is reported likewise."),
    LIMIT(morph_work, DEFAULT_MORPH_WORK_LIMIT,
          "Deltas and corners visited for morph targets. The default grows by 16 times the input's size."),
};
static_assert(COUNT_OF(LIMITS) * sizeof(uint64_t) == sizeof(ingot_limits), "every limit needs a row");

const ingot_limit_info *ingot_limit_at(uint32_t index) {
    return index < COUNT_OF(LIMITS) ? &LIMITS[index] : NULL;
}

ingot_limits ingot__limits_or(const ingot_limits *limits, const ingot_limits *fallback) {
    ingot_limits filled = *limits;
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
        uint8_t *field = (uint8_t *)&filled + LIMITS[i].offset;
        uint64_t value = fallback ? load_u64((const uint8_t *)fallback + LIMITS[i].offset) : LIMITS[i].default_value;
        if (load_u64(field) == 0) memcpy(field, &value, sizeof value);
    }
    return filled;
}

bool ingot__refuse_over_limit(job *work, const char *name, uint64_t limit, uint64_t found, place where) {
    char flag[32] = {0};
    for (size_t i = 0; name[i] && i + 1 < sizeof flag; i++) flag[i] = (char)(name[i] == '_' ? '-' : name[i]);
    return FAIL(work, INGOT_ERROR_LIMIT, where,
                "over the limit on %s: found %" PRIu64 " and the limit is %" PRIu64
                "; raise it with --max-%s, or limits.%s in the options",
                name, found, limit, flag, name);
}

void ingot__job_limit(job *work, const ingot_limits *limits) {
    work->root->heap.limit = limits ? limits->memory : UINT64_MAX;
    work->root->morph_work.limit = limits ? limits->morph_work : UINT64_MAX;
}

bool ingot__spend_morph_work(job *work, uint64_t amount) {
    work_budget *budget = &work->root->morph_work;
    while (!shared_try_lock(&budget->lock)) ingot__os_yield();
    uint64_t used = budget->used = saturating_add(budget->used, amount);
    shared_unlock(&budget->lock);
    // The error leaves out the amount and the place, which depend on the order of the threads.
    return used <= budget->limit ||
           FAIL(work, INGOT_ERROR_LIMIT, AT_POINTER("/meshes"),
                "over the limit on morph_work: the morph targets need more, and the limit is %" PRIu64
                "; raise it with --max-morph-work, or limits.morph_work in the options",
                budget->limit);
}

bool ingot__check_output_size(job *work, uint64_t size, uint64_t limit) {
    return !limit || size <= limit ||
           FAIL(work, INGOT_ERROR_LIMIT, WHOLE_FILE,
                "over the limit on output_bytes: at least %" PRIu64 " are needed and the limit is %" PRIu64
                "; raise it with --max-output-bytes, or output_bytes in the options",
                size, limit);
}
