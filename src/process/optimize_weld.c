// Welds and renumbers the vertices of an index list.
//
// Equal vertices are found by partition refinement. They start in one class, which each delta, and then the attributes,
// split further. A sparse delta touches only its own entries, so the time does not grow as targets times vertices.
#include "process/optimize.h"

#include "base/checked.h"
#include "base/table.h"
#include "model/derive.h"

enum {
    HASH_BATCH = 64
};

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

static uint64_t hash_with(uint64_t hash, uint64_t word) {
    return ((hash << 29 | hash >> 35) ^ word) * 0x9e3779b97f4a7c15U;
}

// Takes a word of every entry before the next, so that the multiplications do not wait for each other.
static void hash_entries(uint64_t *hashes, const weld_values *arrays, size_t array_count, size_t first, size_t count) {
    for (const weld_values *each = arrays; each < arrays + array_count; each++) {
        const uint8_t *bytes = each->bytes + first * each->size;
        for (size_t k = 0, size = each->size; k < size; k += sizeof(uint32_t)) {
            for (size_t i = 0; i < count; i++) hashes[i] = hash_with(hashes[i], load_u32(bytes + i * size + k));
        }
    }
}

// Splits the classes of `count` vertices by the values that each has. `vertices` is NULL where there are some for all.
static bool split_classes(job *work, partition *parts, const uint32_t *vertices, const weld_values *arrays,
                          size_t array_count, uint32_t count) {
    unsigned bits = 1;
    while ((uint64_t)1 << bits < (uint64_t)count + count / 2) bits++;
    uint32_t *first_equal = ingot__job_workspace(work, (count + ((uint64_t)1 << bits)) * sizeof(uint32_t));
    if (!first_equal) return false;
    // An open-addressing table of the first entry with each class and value. Its address is the seed of the hash, which
    // a file cannot know. The bits above the entry hold enough of its hash to spare most comparisons.
    uint32_t *slots = memset(first_equal + count, 0xff, sizeof(uint32_t) << bits);
    uint32_t entry_mask = UINT32_MAX >> LEADING_ZEROS_32(count | 1);
    uint64_t hashes[HASH_BATCH];
    for (size_t first = 0, mask = ((size_t)1 << bits) - 1; first < count; first += HASH_BATCH) {
        size_t length = MIN(count - first, (size_t)HASH_BATCH), steps = 0;
        for (size_t i = 0; i < length; i++)
            hashes[i] = parts->classes[vertices ? vertices[first + i] : first + i] ^ (uintptr_t)slots;
        hash_entries(hashes, arrays, array_count, first, length);
        for (size_t i = 0; i < length; i++) PREFETCH(&slots[hashes[i] >> (64 - bits)]);
        for (size_t i = first; i < first + length; i++) {
            uint64_t own = parts->classes[vertices ? vertices[i] : i], hash = hashes[i - first];
            uint32_t tag = (uint32_t)hash & ~entry_mask;
            size_t slot = (size_t)(hash >> (64 - bits)), probes = 1;
            for (; slots[slot] != INGOT_NONE; slot = (slot + probes++) & mask) {
                size_t other = slots[slot] & entry_mask;
                if ((slots[slot] & ~entry_mask) == tag && parts->classes[vertices ? vertices[other] : other] == own &&
                    entries_are_equal(arrays, array_count, other, i))
                    break;
            }
            if (slots[slot] == INGOT_NONE) slots[slot] = tag | (uint32_t)i;
            first_equal[i] = slots[slot] & entry_mask;
            steps += probes + array_count;
        }
        if (!job_pace(work, 5 * steps)) return false;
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

// For a primitive that uses a few vertices of an array that thousands share.
static bool renumber_few_vertices(job *work, renumbering *map, uint32_t *indices, uint32_t index_count) {
    unsigned bits = 1;
    while (1ULL << bits < 2ULL * index_count) bits++;
    // A hash table of new numbers.
    uint32_t *slots = ingot__job_workspace(work, (uint64_t)sizeof *slots << bits);
    if (!slots) return false;
    memset(slots, 0xff, sizeof *slots << bits);
    for (size_t i = 0; i < index_count; i++) {
        size_t at = first_slot_for(indices[i], slots, bits), probes = 1;
        for (; slots[at] != INGOT_NONE && map->sources[slots[at]] != indices[i]; probes++)
            at = (at + 1) & (((size_t)1 << bits) - 1);
        if (!job_pace(work, 5 * probes)) return false;
        if (slots[at] == INGOT_NONE) {
            map->sources[map->count] = indices[i];
            slots[at] = map->count++;
        }
        indices[i] = slots[at];
    }
    return true;
}

bool ingot__renumber_vertices(job *work, renumbering *map, uint32_t *indices, uint32_t index_count,
                              uint32_t vertex_count) {
    map->count = 0;
    if (vertex_count / 4 > index_count) return renumber_few_vertices(work, map, indices, index_count);
    uint32_t *numbers = ingot__job_workspace(work, (uint64_t)vertex_count * sizeof *numbers), count = 0;
    if (!numbers) return false;
    memset(numbers, 0xff, vertex_count * sizeof *numbers);
    for (size_t i = 0; i < index_count; i++) {
        if (numbers[indices[i]] == INGOT_NONE) {
            map->sources[count] = indices[i];
            numbers[indices[i]] = count++;
        }
        indices[i] = numbers[indices[i]];
    }
    map->count = count;
    return true;
}
