// Finds equal vertices by partition refinement. They start in one class, which each delta, and then the attributes,
// split further. A sparse delta touches only its own entries, so the time does not grow as targets times vertices.
#include "process/optimize.h"

#include "base/checked.h"
#include "model/derive.h"

typedef struct partition {
    uint64_t *classes;  // One for each vertex.
    uint64_t next_class;
} partition;

// An array with a value for each entry.
typedef struct weld_values {
    const uint8_t *bytes;
    size_t size;  // Of one value: a multiple of four.
} weld_values;

static bool entries_are_equal(const weld_values *arrays, size_t array_count, size_t a, size_t b) {
    uint32_t difference = 0;
    for (const weld_values *each = arrays; each < arrays + array_count && !difference; each++) {
        for (size_t k = 0; k < each->size; k += sizeof(uint32_t))
            difference |= load_u32(each->bytes + a * each->size + k) ^ load_u32(each->bytes + b * each->size + k);
    }
    return !difference;
}

// Splits the classes of `count` vertices by the values that each has. `vertices` is NULL where there are some for all.
static bool split_classes(job *work, partition *parts, const uint32_t *vertices, const weld_values *arrays,
                          size_t array_count, uint32_t count) {
    unsigned bits = 1;
    while ((uint64_t)1 << bits < (uint64_t)count + count / 2) bits++;
    uint32_t *first_equal = ingot__job_workspace(work, (count + ((uint64_t)1 << bits)) * sizeof(uint32_t));
    if (!first_equal) return false;
    // An open-addressing table of the first entry with each class and value. Its address is the seed of the
    // hash, which a file cannot know.
    uint32_t *slots = memset(first_equal + count, 0xff, sizeof(uint32_t) << bits);
    for (size_t i = 0, mask = ((size_t)1 << bits) - 1; i < count; i++) {
        uint64_t own = parts->classes[vertices ? vertices[i] : i], hash = own ^ (uintptr_t)slots;
        for (const weld_values *each = arrays; each < arrays + array_count; each++) {
            for (size_t k = 0; k < each->size; k += sizeof(uint32_t))
                hash = ((hash << 29 | hash >> 35) ^ load_u32(each->bytes + i * each->size + k)) * 0x9e3779b97f4a7c15U;
        }
        size_t slot = (size_t)(hash >> (64 - bits)), probes = 1;
        for (; slots[slot] != INGOT_NONE; slot = (slot + probes++) & mask) {
            size_t other = slots[slot];
            if (parts->classes[vertices ? vertices[other] : other] == own &&
                entries_are_equal(arrays, array_count, other, i))
                break;
        }
        if (slots[slot] == INGOT_NONE) slots[slot] = (uint32_t)i;
        first_equal[i] = slots[slot];
        if (!job_pace(work, 10 * (probes + array_count))) return false;
    }
    for (size_t i = 0; i < count; i++) parts->classes[vertices ? vertices[i] : i] = parts->next_class + first_equal[i];
    parts->next_class += count;
    return true;
}

bool ingot__weld_indices(job *work, uint32_t *indices, const ingot_primitive *primitive) {
    uint32_t count = primitive->vertex_count;
    partition parts = {NEW_ZEROED(&work->scratch, uint64_t, count), 1};
    if (!parts.classes) return false;
    for (uint32_t t = 0; t < primitive->target_count; t++) {
        for (uint32_t d = 0; d < primitive->targets[t].delta_count; d++) {
            const ingot_morph_delta *delta = &primitive->targets[t].deltas[d];
            weld_values values = {(const uint8_t *)delta->values, delta->component_count * sizeof(float)};
            if (!split_classes(work, &parts, delta->vertices, &values, 1, delta->count)) return false;
        }
    }
    weld_values *arrays = NEW(&work->scratch, weld_values, primitive->attribute_count);
    if (!arrays) return false;
    for (uint32_t a = 0; a < primitive->attribute_count; a++) {
        const ingot_attribute *each = &primitive->attributes[a];
        arrays[a] = (weld_values){each->data, each->component_count * ingot__component_size(each->component_type)};
        assert(arrays[a].size % sizeof(uint32_t) == 0);
    }
    // This split covers every vertex, so each class is then named after its first vertex.
    uint64_t first_class = parts.next_class;
    if (!split_classes(work, &parts, NULL, arrays, primitive->attribute_count, count)) return false;
    for (size_t i = 0; i < primitive->index_count; i++)
        indices[i] = (uint32_t)(parts.classes[indices[i]] - first_class);
    return true;
}
