// A source's copies are counted in the order of their vertices. A corner's choice is 0 for the next copy that no corner
// has taken, 1 for the one before that, and so on. Where each such new copy is also the next vertex, as it is after
// optimising, the choices tell every vertex's source, and those are not stored.
#include "artifact/split_vertices.h"

#include "artifact/format.h"
#include "base/carver.h"
#include "codec/triangle_lists.h"
#include "geometry/sorting.h"
#include "process/optimize.h"

// Laid out as on disk.
typedef struct split_head {
    uint32_t vertex_count, source_count, lists_sources;
} split_head;

// In the workspace.
typedef struct copy_tables {
    uint32_t *starts, *copies;  // From ingot__list_by_key.
    uint32_t *taken;            // For each source: one past the last of its copies that a corner has taken.
    uint32_t *choices;          // For each corner.
} copy_tables;

static void carve_copy_tables(copy_tables *lists, carver *from, const vertex_split *split, uint32_t index_count) {
    lists->starts = CARVE(from, uint32_t, (uint64_t)split->source_count + 2);
    lists->copies = CARVE(from, uint32_t, split->vertex_count);
    lists->taken = CARVE(from, uint32_t, split->source_count);
    lists->choices = CARVE(from, uint32_t, index_count);
}

// Returns `spare` further bytes; NULL on failure.
static void *make_copy_tables(job *work, copy_tables *lists, const vertex_split *split, uint32_t index_count,
                              uint64_t spare) {
    carver from = {0};
    carve_copy_tables(lists, &from, split, index_count);
    from = (carver){.block = ingot__job_workspace(work, from.size + spare)};
    if (!from.block) return NULL;
    carve_copy_tables(lists, &from, split, index_count);
    memset(lists->taken, 0, split->source_count * sizeof *lists->taken);
    return from.block + from.size;
}

bool ingot__find_vertex_split(job *work, vertex_split *split, const ingot_primitive *primitive) {
    ingot_primitive each_once = *primitive;
    uint32_t count = each_once.index_count = primitive->vertex_count;
    uint32_t *sources = NEW(&work->scratch, uint32_t, count);
    for (uint32_t i = 0; sources && i < count; i++) sources[i] = i;
    if (!sources || !ingot__weld_indices(work, sources, &each_once)) return false;
    *split = (vertex_split){sources, count, 0};
    for (uint32_t i = 0; i < count; i++) sources[i] = sources[i] == i ? split->source_count++ : sources[sources[i]];
    return true;
}

const void *ingot__elements_of_sources(job *work, const vertex_split *split, const void *elements, size_t size) {
    uint8_t *kept = arena_allocate(&work->scratch, split->source_count, size);
    for (size_t i = 0, next = 0; kept && i < split->vertex_count; i++) {
        if (split->sources[i] == next) memcpy(kept + next++ * size, (const uint8_t *)elements + i * size, size);
    }
    return kept;
}

// Backwards, so that no source is overwritten before its last use.
ALWAYS_INLINE void copy_sized_elements(uint8_t *elements, size_t size, const uint32_t *sources, size_t count) {
    while (count-- > 0) memmove(elements + count * size, elements + sources[count] * size, size);
}

void ingot__copy_from_sources(void *elements, size_t size, const vertex_split *split) {
    switch (size) {
    case 8: copy_sized_elements(elements, 8, split->sources, split->vertex_count); break;
    case 12: copy_sized_elements(elements, 12, split->sources, split->vertex_count); break;
    case 16: copy_sized_elements(elements, 16, split->sources, split->vertex_count); break;
    default: copy_sized_elements(elements, size, split->sources, split->vertex_count);
    }
}

// Returns whether the choices tell every vertex's source. `ranks` is working memory for each vertex.
static bool choose_copies(const copy_tables *lists, const vertex_split *split, const uint32_t *indices, uint32_t count,
                          uint32_t *ranks) {
    ingot__list_by_key(lists->starts, lists->copies, split->sources, split->vertex_count, split->source_count);
    for (uint32_t i = 0; i < split->vertex_count; i++)
        ranks[lists->copies[i]] = i - lists->starts[split->sources[lists->copies[i]]];
    uint32_t new_count = 0;
    bool is_in_order = true;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *taken = &lists->taken[split->sources[indices[i]]], rank = ranks[indices[i]];
        lists->choices[i] = *taken - rank;
        if (*taken == rank) is_in_order &= indices[i] == new_count++;
        *taken = MAX(*taken, rank + 1);
    }
    return is_in_order && new_count == split->vertex_count;
}

bool ingot__encode_split_triangles(job *work, coded_elements *coded, const vertex_split *split, const uint32_t *indices,
                                   uint32_t count) {
    assert(split->vertex_count <= count);
    copy_tables lists;
    uint64_t bound = sizeof(split_head) + triangle_list_bound(count) + 2 * column_bound(count);
    uint32_t *welded = make_copy_tables(work, &lists, split, count, 2 * sizeof *welded * (uint64_t)count + bound);
    if (!welded) return false;
    uint32_t *room = welded + count;
    split_head head = {split->vertex_count, split->source_count, !choose_copies(&lists, split, indices, count, room)};
    for (uint32_t i = 0; i < count; i++) welded[i] = split->sources[indices[i]];
    uint8_t *start = memcpy(room + count, &head, sizeof head);
    uint8_t *end = ingot__encode_triangle_list(start + sizeof head, welded, count, room);
    end = ingot__encode_rows(end, lists.choices, count, sizeof(uint32_t));
    if (head.lists_sources) end = ingot__encode_rows(end, split->sources, split->vertex_count, sizeof(uint32_t));
    size_t size = (size_t)(end - start);
    *coded = (coded_elements){{ELEMENTS_OF_WORDS, 1, 0}, NEW_COPY(&work->scratch, uint8_t, start, size), size};
    return coded->bytes && job_pace(work, 20 * (uint64_t)count);
}

static bool find_sources(column_reader *in, uint32_t *sources, split_head head, const uint32_t *welded,
                         const uint32_t *choices, uint32_t count) {
    uint32_t found = head.lists_sources ? head.vertex_count : 0;
    if (head.lists_sources && !ingot__decode_rows(in, sources, head.vertex_count, sizeof *sources)) return false;
    for (uint32_t i = 0; i < count && found < head.vertex_count; i++) {
        sources[found] = welded[i];
        found += choices[i] == 0;
    }
    uint32_t is_sound = found == head.vertex_count;
    for (uint32_t i = 0; i < found; i++) is_sound &= sources[i] <= MIN(i, head.source_count - 1);
    return is_sound;
}

// Turns each index from a source into a vertex.
static bool take_copies(const copy_tables *lists, const vertex_split *split, uint32_t *indices, uint32_t count) {
    ingot__list_by_key(lists->starts, lists->copies, split->sources, split->vertex_count, split->source_count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t source = indices[i];
        if (source >= split->source_count) return false;
        uint32_t rank = lists->taken[source] - lists->choices[i], first = lists->starts[source];
        if (rank >= lists->starts[source + 1] - first) return false;
        lists->taken[source] = MAX(lists->taken[source], rank + 1);
        indices[i] = lists->copies[first + rank];
    }
    return true;
}

bool ingot__decode_split_triangles(job *work, column_reader *in, vertex_split *split, uint32_t *indices,
                                   uint32_t count) {
    split_head head;
    if (!take_bytes(in, &head, sizeof head) || head.vertex_count > count || head.source_count - 1 >= head.vertex_count)
        return ingot__refuse_malformed(work, "split vertices are of the wrong number");
    uint32_t *sources = NEW(&work->scratch, uint32_t, head.vertex_count);
    *split = (vertex_split){sources, head.vertex_count, head.source_count};
    copy_tables lists;
    if (!sources || !make_copy_tables(work, &lists, split, count, 0)) return false;
    bool is_sound = ingot__decode_triangle_list(in, indices, count, 0) &&
                    ingot__decode_rows(in, lists.choices, count, sizeof(uint32_t)) &&
                    find_sources(in, sources, head, indices, lists.choices, count) &&
                    take_copies(&lists, split, indices, count);
    return is_sound || ingot__refuse_malformed(work, "triangles do not fit their split vertices");
}
