// Rebuilds a primitive on other vertices.
#include <stdlib.h>

#include "base/checked.h"
#include "model/derive.h"

ALWAYS_INLINE void gather_sized(uint8_t *to, const uint8_t *from, const uint32_t *sources, size_t count, size_t size) {
    for (size_t i = 0; i < count; i++) memcpy(to + i * size, from + sources[i] * size, size);
}

static const void *gather(job *work, const void *elements, size_t size, const uint32_t *sources, uint32_t count) {
    uint8_t *gathered = arena_allocate(&work->result, count, size);
    if (!gathered) return NULL;
    switch (size) {
    case 8: gather_sized(gathered, elements, sources, count, 8); break;
    case 12: gather_sized(gathered, elements, sources, count, 12); break;
    case 16: gather_sized(gathered, elements, sources, count, 16); break;
    default: gather_sized(gathered, elements, sources, count, size);
    }
    return job_pace(work, 3 * (uint64_t)count) ? gathered : NULL;
}

// Two numbers in one, which sorts by the first.
static uint64_t pair(uint32_t first, uint32_t second) {
    return (uint64_t)first << 32 | second;
}

static int compare_pairs(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void sort_pairs(uint64_t *pairs, size_t count) {
    size_t sorted = 1;
    while (sorted < count && pairs[sorted - 1] <= pairs[sorted]) sorted++;
    if (sorted < count) qsort(pairs, count, sizeof *pairs, compare_pairs);
}

// Each value with its place, by ascending value.
static uint64_t *sort_with_places(job *work, const uint32_t *values, uint32_t count) {
    uint64_t *pairs = NEW(&work->scratch, uint64_t, count);
    if (!pairs) return NULL;
    for (uint32_t i = 0; i < count; i++) pairs[i] = pair(values[i], i);
    sort_pairs(pairs, count);
    return job_pace(work, 50 * (uint64_t)count) ? pairs : NULL;
}

static size_t first_at_least(const uint64_t *pairs, size_t count, uint64_t wanted) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (pairs[middle] < wanted) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

static int compare_vertices(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

// Pairs each new vertex that the delta moves with its entry, walking the shorter list and searching the longer.
static bool match_entries(job *work, list *matches, const ingot_morph_delta *delta, const uint64_t *copies,
                          uint32_t count) {
    matches->count = 0;
    for (uint32_t entry = 0; delta->count <= count && entry < delta->count; entry++) {
        uint32_t source = delta->vertices[entry];
        for (size_t i = first_at_least(copies, count, pair(source, 0)); i < count && copies[i] >> 32 == source; i++) {
            uint64_t *match = APPEND(&work->scratch, matches, uint64_t);
            if (!match) return false;
            *match = pair((uint32_t)copies[i], entry);
        }
    }
    for (uint32_t i = 0; delta->count > count && i < count; i++) {
        uint32_t source = (uint32_t)(copies[i] >> 32);
        const uint32_t *entry = bsearch(&source, delta->vertices, delta->count, sizeof source, compare_vertices);
        if (!entry) continue;
        uint64_t *match = APPEND(&work->scratch, matches, uint64_t);
        if (!match) return false;
        *match = pair((uint32_t)copies[i], (uint32_t)(entry - delta->vertices));
    }
    sort_pairs(matches->items, matches->count);
    return job_pace(work, 50 * (uint64_t)MIN(delta->count, count));
}

typedef struct gathering {
    const uint32_t *sources;
    uint32_t count;
    uint64_t *copies;  // Source and new vertex, by source. Made for the first sparse delta.
    list matches;
} gathering;

static bool gather_delta(job *work, gathering *plan, ingot_morph_delta *delta) {
    size_t size = delta->component_count * sizeof(float);
    if (!delta->vertices) {
        delta->values = gather(work, delta->values, size, plan->sources, plan->count);
        delta->count = plan->count;
        return delta->values != NULL;
    }
    if (!plan->copies) plan->copies = sort_with_places(work, plan->sources, plan->count);
    if (!plan->copies || !match_entries(work, &plan->matches, delta, plan->copies, plan->count)) return false;
    const uint64_t *matches = plan->matches.items;
    uint32_t count = (uint32_t)plan->matches.count;
    uint32_t *vertices = NEW(&work->result, uint32_t, count);
    if (!vertices) return false;
    for (uint32_t i = 0; i < count; i++) vertices[i] = (uint32_t)matches[i];
    delta->values = gather(work, delta->values, size, vertices, count);
    for (uint32_t i = 0; i < count; i++) vertices[i] = (uint32_t)(matches[i] >> 32);
    delta->vertices = vertices;
    delta->count = count;
    return delta->values != NULL;
}

static bool gather_target(job *work, gathering *plan, ingot_morph_target *target) {
    ingot_morph_delta *deltas = NEW(&work->result, ingot_morph_delta, target->delta_count);
    if (!deltas) return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < target->delta_count; i++) {
        deltas[kept] = target->deltas[i];
        if (!gather_delta(work, plan, &deltas[kept])) return false;
        kept += deltas[kept].count > 0;
    }
    target->deltas = deltas;
    target->delta_count = kept;
    return true;
}

bool ingot__primitive_gather_vertices(job *work, ingot_primitive *primitive, const uint32_t *sources, uint32_t count) {
    ingot_attribute *attributes =
        NEW_COPY(&work->result, ingot_attribute, primitive->attributes, primitive->attribute_count);
    if (!attributes) return false;
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        size_t size = attributes[i].component_count * ingot__component_size(attributes[i].component_type);
        attributes[i].data = gather(work, attributes[i].data, size, sources, count);
        if (!attributes[i].data) return false;
    }
    if (primitive->source_vertices) {
        primitive->source_vertices = gather(work, primitive->source_vertices, sizeof(uint32_t), sources, count);
        if (!primitive->source_vertices) return false;
    }
    primitive->vertex_count = count;
    if (!ingot__primitive_set_attributes(work, primitive, attributes, primitive->attribute_count)) return false;
    if (primitive->target_count == 0) return true;

    ingot_morph_target *targets =
        NEW_COPY(&work->result, ingot_morph_target, primitive->targets, primitive->target_count);
    if (!targets) return false;
    primitive->targets = targets;
    gathering plan = {.sources = sources, .count = count};
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        if (!gather_target(work, &plan, &targets[i])) return false;
    }
    return true;
}

bool ingot__primitive_compact(job *work, ingot_primitive *primitive) {
    const uint64_t *corners = sort_with_places(work, primitive->indices, primitive->index_count);
    uint32_t *sources = NEW(&work->scratch, uint32_t, primitive->index_count);
    uint32_t *indices = NEW(&work->result, uint32_t, primitive->index_count);
    if (!corners || !sources || !indices) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < primitive->index_count; i++) {
        uint32_t source = (uint32_t)(corners[i] >> 32);
        if (count == 0 || sources[count - 1] != source) sources[count++] = source;
        indices[(uint32_t)corners[i]] = count - 1;
    }
    primitive->indices = indices;
    return ingot__primitive_gather_vertices(work, primitive, sources, count);
}
