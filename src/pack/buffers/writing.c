// Writes what the plan says. Windows and runs are cut into pieces, so that threads can share even one large primitive.
#include "model/builder.h"
#include "pack/buffers/plan.h"

enum {
    PIECE_VERTICES = THRESHOLD(16384, 1000),
    PIECE_INDICES = 6 * PIECE_VERTICES,  // Whole triangles.
    NANOSECONDS_PER_VERTEX = 10
};

// A range of a window's vertices, or else of a run's indices.
typedef struct buffer_piece {
    const vertex_window *window;
    const stored_run *stored;
    uint32_t first, count;
} buffer_piece;

typedef struct buffer_writer {
    const buffer_plan *plan;
    uint8_t *vertices, *indices;
    list pieces;
} buffer_writer;

static bool write_vertex_piece(job *work, const buffer_writer *out, const buffer_piece *piece) {
    const buffer_plan *plan = out->plan;
    const vertex_window *window = piece->window;
    const vertex_group *group = group_at(plan, window->group);
    size_t first = (size_t)window->base_vertex + piece->first;
    uint32_t *sources = WRITABLE(uint32_t, plan->packed.source_vertices) + first;
    if (window->sources) memcpy(sources, window->sources + piece->first, piece->count * sizeof *sources);
    for (uint32_t i = 0, count = piece->count, vertex = piece->first; !window->sources && i < count; i++)
        sources[i] = vertex + i;
    value_map maps[INGOT_MAX_VERTEX_ELEMENTS];
    for (uint32_t i = 0; i < plan->layout.element_count; i++) ingot__element_map(&maps[i], plan, group, i);
    vertex_selection selection = {group->primitive, window->sources, piece->first, piece->count, maps};
    if (ingot__pack_some_vertices(out->vertices + first * plan->layout.stride, &selection, &plan->layout, work->error))
        return job_pace(work, (uint64_t)NANOSECONDS_PER_VERTEX * piece->count);
    ingot__place_format(work->error->location, group->where);
    return false;
}

// Reversing a triangle swaps its last two corners.
static inline size_t corner_to_store(size_t index, bool is_reversed) {
    return is_reversed ? index - index % 3 + (3 - index % 3) % 3 : index;
}

static void write_index_piece(const buffer_writer *out, const buffer_piece *piece) {
    const stored_run *stored = piece->stored;
    size_t size = out->plan->packed.index_format, count = piece->count;
    uint8_t *restrict to = out->indices + ((size_t)stored->first_index + piece->first) * size;
    const uint32_t *restrict from = stored->run->indices + piece->first;
    if (size == 2 && stored->is_reversed) {
        for (size_t i = 0; i < count; i++) memcpy(to + 2 * i, &(uint16_t){(uint16_t)from[corner_to_store(i, true)]}, 2);
    } else if (size == 2) {
        for (size_t i = 0; i < count; i++) memcpy(to + 2 * i, &(uint16_t){(uint16_t)from[i]}, 2);
    } else if (stored->is_reversed) {
        for (size_t i = 0; i < count; i++) memcpy(to + 4 * i, &from[corner_to_store(i, true)], 4);
    } else {
        memcpy(to, from, 4 * count);
    }
    if (size == 2 && count % 2) memset(to + 2 * count, 0, 2);
}

static void write_meshlets_of_run(const ingot_packed_model *packed, const stored_run *stored) {
    const ingot_meshlet_set *set = stored->meshlets;
    const uint32_t *in_window = stored->run->indices;
    uint32_t first_vertex = stored->first_meshlet_vertex, first_index = stored->first_index;
    for (uint32_t m = 0; m < stored->run->unit_count; m++) {
        uint32_t unit = unit_of_run(stored->run, m);
        ingot_meshlet own = set->meshlets[unit];
        WRITABLE(ingot_meshlet, packed->meshlets)
        [stored->first_meshlet + m] = (ingot_meshlet){first_vertex, first_index, own.vertex_count, own.triangle_count};
        WRITABLE(ingot_meshlet_bounds, packed->meshlet_bounds)[stored->first_meshlet + m] = set->bounds[unit];
        uint32_t *vertices = WRITABLE(uint32_t, packed->meshlet_vertices) + first_vertex;
        uint8_t *indices = WRITABLE(uint8_t, packed->meshlet_indices) + first_index;
        const uint8_t *corners = set->indices + own.first_index;
        for (size_t i = 0; i < 3 * (size_t)own.triangle_count; i++) {
            indices[i] = corners[corner_to_store(i, stored->is_reversed)];
            vertices[corners[i]] = *in_window++;
        }
        first_vertex += own.vertex_count;
        first_index += 3 * own.triangle_count;
    }
}

static bool write_pieces(report_builder *report, void *context, size_t begin, size_t end) {
    const buffer_writer *out = context;
    for (size_t i = begin; i < end; i++) {
        const buffer_piece *piece = (const buffer_piece *)out->pieces.items + i;
        if (piece->window) {
            if (!write_vertex_piece(report->work, out, piece)) return false;
            continue;
        }
        write_index_piece(out, piece);
        if (piece->first == 0 && piece->stored->meshlets) write_meshlets_of_run(&out->plan->packed, piece->stored);
        if (!job_pace(report->work, piece->count)) return false;
    }
    return true;
}

static bool add_pieces(buffer_writer *out, buffer_piece whole, uint32_t most) {
    for (uint32_t first = 0, count; first < whole.count; first += count) {
        buffer_piece *added = APPEND(&out->plan->work->scratch, &out->pieces, buffer_piece);
        if (!added) return false;
        count = MIN(most, whole.count - first);
        *added = (buffer_piece){whole.window, whole.stored, first, count};
    }
    return true;
}

static bool make_side_arrays(buffer_plan *plan) {
    ingot_packed_model *packed = &plan->packed;
    arena *result = &plan->work->result;
    packed->source_vertices = NEW(result, uint32_t, packed->vertex_count);
    if (!packed->source_vertices || packed->meshlet_count == 0) return packed->source_vertices != NULL;
    packed->meshlet_index_count = packed->index_count;
    return (packed->meshlets = NEW(result, ingot_meshlet, packed->meshlet_count)) != NULL &&
           (packed->meshlet_bounds = NEW(result, ingot_meshlet_bounds, packed->meshlet_count)) != NULL &&
           (packed->meshlet_vertices = NEW_ZEROED(result, uint32_t, packed->meshlet_vertex_count)) != NULL &&
           (packed->meshlet_indices = NEW_ZEROED(result, uint8_t, packed->meshlet_index_count)) != NULL;
}

// NULL on failure. `owned` is set unless the memory is the caller's.
static uint8_t *reserve_buffer(job *work, const uint8_t **owned, ingot_buffer_memory memory, uint64_t size) {
    if (!memory.reserve) {
        uint8_t *bytes = NEW(&work->result, uint8_t, size);
        *owned = bytes;
        return bytes;
    }
    if (!ingot__arena_charge(&work->result, size)) return NULL;
    uint8_t *bytes = size <= SIZE_MAX ? memory.reserve(memory.user, (size_t)size) : NULL;
    if (!bytes) {
        ingot__error_set(work->error, INGOT_ERROR_MEMORY, WHOLE_FILE,
                         "the caller gave no memory for a buffer of %llu bytes", (unsigned long long)size);
    }
    return bytes;
}

bool ingot__write_buffers(buffer_plan *plan) {
    ingot_packed_model *packed = &plan->packed;
    if (packed->draw_count == 0) return true;
    buffer_writer out = {.plan = plan};
    for (size_t i = 0; i < plan->windows.count; i++) {
        const vertex_window *window = window_at(plan, i);
        if (!add_pieces(&out, (buffer_piece){window, .count = window->vertex_count}, PIECE_VERTICES)) return false;
    }
    for (size_t i = 0; i < plan->stored_runs.list.count; i++) {
        const stored_run *stored = (const stored_run *)plan->stored_runs.list.items + i;
        if (!add_pieces(&out, (buffer_piece){NULL, stored, 0, stored->run->index_count}, PIECE_INDICES)) return false;
    }
    uint64_t vertices_size = (uint64_t)packed->vertex_count * packed->stride;
    uint64_t indices_size = (uint64_t)packed->index_count * packed->index_format;
    if (!make_side_arrays(plan)) return false;
    out.vertices = reserve_buffer(plan->work, &packed->vertices, plan->options->vertex_memory, vertices_size);
    if (!out.vertices) return false;
    out.indices = reserve_buffer(plan->work, &packed->indices, plan->options->index_memory, indices_size);
    if (!out.indices) return false;
    packed->vertices_size = (size_t)vertices_size;
    packed->indices_size = (size_t)indices_size;
    uint64_t cost = (uint64_t)NANOSECONDS_PER_VERTEX * packed->vertex_count + packed->index_count / 2;
    return ingot__for_ranges(&plan->report, out.pieces.count, cost, write_pieces, &out);
}
