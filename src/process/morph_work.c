// Targets may all share one accessor, so a small file can ask for their number times the size of the mesh. A target
// counts as its deltas, and when it is shaded also as the corners that it reaches, so that sparse ones stay cheap.
#include "process/morph_work.h"

#include <string.h>

#include "base/limits.h"

// Gives, for each vertex, the vertices whose vectors change with it: those of each group that its triangles are in.
static const uint64_t *measure_reaches(job *work, const ingot_primitive *primitive, const shaded_surface *shaded) {
    uint32_t corner_count = primitive->index_count;
    uint64_t size = (uint64_t)primitive->vertex_count * sizeof(uint64_t) + (uint64_t)corner_count * sizeof(uint32_t);
    uint64_t *reaches = ingot__job_workspace(work, size);
    if (!reaches) return NULL;
    memset(reaches, 0, (size_t)size);
    uint32_t *group_sizes = (uint32_t *)(reaches + primitive->vertex_count);
    for (uint32_t vertex = 0; vertex < shaded->vertex_count; vertex++) {
        if (shaded->vertex_groups[vertex] != INGOT_NONE) group_sizes[shaded->vertex_groups[vertex]]++;
    }
    for (uint32_t first = 0; first < corner_count; first += 3) {
        uint64_t reach = 0;
        for (uint32_t corner = first; corner < first + 3; corner++) {
            uint32_t group = shaded->corner_groups[corner];
            reach += group == INGOT_NONE ? 1 : MAX(group_sizes[group], 1U);
        }
        for (uint32_t corner = first; corner < first + 3; corner++) reaches[primitive->indices[corner]] += reach;
    }
    return reaches;
}

// Stops once it has come to `most`.
static uint64_t reach_of_delta(const ingot_morph_delta *delta, const uint64_t *reaches, uint64_t most) {
    uint64_t total = 0;
    for (size_t entry = 0; entry < delta->count && total < most; entry++) {
        bool moves = false;
        for (size_t i = 0; i < delta->component_count; i++)
            moves |= delta->values[entry * delta->component_count + i] != 0;
        if (moves) total += reaches[delta->vertices ? delta->vertices[entry] : entry];
    }
    return total;
}

bool ingot__spend_on_shading_targets(job *work, const ingot_primitive *primitive, const shaded_surface *shaded) {
    const uint64_t *reaches = measure_reaches(work, primitive, shaded);
    for (uint32_t t = 0; reaches && t < primitive->target_count; t++) {
        const ingot_morph_target *target = &primitive->targets[t];
        uint64_t entries = 0, corners = 0;
        for (const ingot_morph_delta *delta = target->deltas; delta && delta < target->deltas + target->delta_count;
             delta++) {
            entries += delta->vertices ? delta->count : shaded->vertex_count;
            if (delta->semantic > INGOT_SEMANTIC_TEXCOORD) continue;
            corners += reach_of_delta(delta, reaches, primitive->index_count - corners);
            corners = MIN(corners, (uint64_t)primitive->index_count);
        }
        if (!ingot__spend_morph_work(work, entries + corners) || !job_pace(work, 2 * entries)) return false;
    }
    return reaches != NULL;
}

bool ingot__spend_on_deltas(job *work, const ingot_primitive *primitive) {
    uint64_t entries = 0;
    for (uint32_t t = 0; t < primitive->target_count; t++) {
        for (uint32_t d = 0; d < primitive->targets[t].delta_count; d++) {
            entries += MIN(primitive->targets[t].deltas[d].count, primitive->index_count);
        }
    }
    return entries == 0 || ingot__spend_morph_work(work, entries);
}
