// Finds equal vertices by partition refinement. They start in one class, which each attribute and delta splits further.
// A sparse delta touches only its own entries, so the time does not grow as targets times vertices.
#include "process/optimize.h"

#if INGOT_HAVE_MESHOPT

#include <meshoptimizer.h>

#include "base/checked.h"
#include "model/derive.h"

typedef struct partition {
    uint64_t *classes;  // One for each vertex.
    uint64_t next_class;
} partition;

// `vertices` is NULL where there is a value for each.
static bool split(job *work, partition *parts, const uint32_t *vertices, const void *values, size_t value_size,
                  uint32_t count) {
    size_t row_size = sizeof *parts->classes + value_size;
    uint32_t *remap = ingot__job_workspace(work, (uint64_t)count * (sizeof *remap + row_size));
    // For meshoptimizer's own hash table.
    if (!remap || !ingot__arena_expect(&work->scratch, 10ULL * count)) return false;
    uint8_t *rows = (uint8_t *)(remap + count);
    for (size_t i = 0; i < count; i++) {
        memcpy(rows + i * row_size, &parts->classes[vertices ? vertices[i] : i], sizeof *parts->classes);
        memcpy(rows + i * row_size + sizeof *parts->classes, (const uint8_t *)values + i * value_size, value_size);
    }
    size_t class_count = meshopt_generateVertexRemap(remap, NULL, count, rows, count, row_size);
    for (size_t i = 0; i < count; i++) parts->classes[vertices ? vertices[i] : i] = parts->next_class + remap[i];
    parts->next_class += class_count;
    return job_pace(work, 50 * (uint64_t)count);
}

bool ingot__weld_indices(job *work, uint32_t *indices, const ingot_primitive *primitive) {
    uint32_t count = primitive->vertex_count;
    partition parts = {NEW_ZEROED(&work->scratch, uint64_t, count), 1};
    if (!parts.classes) return false;
    for (uint32_t t = 0; t < primitive->target_count; t++) {
        for (uint32_t d = 0; d < primitive->targets[t].delta_count; d++) {
            const ingot_morph_delta *delta = &primitive->targets[t].deltas[d];
            size_t size = delta->component_count * sizeof(float);
            if (!split(work, &parts, delta->vertices, delta->values, size, delta->count)) return false;
        }
    }
    // The last split covers every vertex, so its classes are the only ones left.
    uint64_t first_class = 0;
    for (uint32_t a = 0; a < primitive->attribute_count; a++) {
        const ingot_attribute *attribute = &primitive->attributes[a];
        size_t size = attribute->component_count * ingot__component_size(attribute->component_type);
        first_class = parts.next_class;
        if (!split(work, &parts, NULL, attribute->data, size, count)) return false;
    }
    uint32_t *first_vertices = ingot__job_workspace(work, (uint64_t)count * sizeof *first_vertices);
    if (!first_vertices) return false;
    for (uint32_t v = count; v-- > 0;) first_vertices[parts.classes[v] - first_class] = v;
    for (size_t i = 0; i < primitive->index_count; i++) {
        indices[i] = first_vertices[parts.classes[indices[i]] - first_class];
    }
    return true;
}

#endif
