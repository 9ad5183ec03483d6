// Chooses the vertices to store, and cuts index lists to fit 16 bits.
//
// A group that uses all its vertices, and whose indices fit, is stored as it is. Otherwise its lists fill one window
// after another, in the order of their triangles, so that a vertex on a cut is stored on both sides. A level of detail
// would so store all its vertices again. Instead each of its triangles goes to the window that already has its corners,
// and only those that cross a cut add vertices.
#include "pack/buffers/plan.h"

enum {
    FEW_VERTICES = 2048  // A level of detail that needs no more gets copies of them, so as to stay one draw.
};

// Windows count from 1 here, so that zeroed memory is in none.
typedef struct window_slot {
    uint32_t window, index;
} window_slot;

// The arrays have an element for each vertex of the largest group, and are never cleared: stamps, places and
// window numbers only grow.
typedef struct windowing {
    buffer_plan *plan;
    uint32_t most_vertices;
    uint32_t *stamps, stamp;
    // Where in the buffer a vertex was last put, from 1. NULL until a group needs it, as is the next.
    uint32_t *latest;
    window_slot *homes;  // Where a full level last used it.
    uint32_t group, first_window;
    uint32_t capacity;  // Of a window of this group.
    corner_list *list;
} windowing;

typedef struct corner_span {
    const uint32_t *indices;
    uint32_t count;
} corner_span;

static uint32_t count_units(const corner_list *of) {
    return of->meshlets ? of->meshlets->meshlet_count : of->index_count / of->topology;
}

static inline corner_span corners_of_unit(const corner_list *of, uint32_t unit) {
    if (!of->meshlets) return (corner_span){of->indices + (size_t)unit * of->topology, of->topology};
    const ingot_meshlet *meshlet = &of->meshlets->meshlets[unit];
    return (corner_span){of->indices + meshlet->first_index, 3 * meshlet->triangle_count};
}

static uint32_t fresh_stamp(windowing *state) {
    if (state->stamp == UINT32_MAX) {
        memset(state->stamps, 0, state->most_vertices * sizeof *state->stamps);
        state->stamp = 0;
    }
    return ++state->stamp;
}

static bool uses_every_vertex(windowing *state, const vertex_group *group) {
    uint32_t stamp = fresh_stamp(state), *stamps = state->stamps, count = group->primitive->vertex_count, used = 0;
    uint64_t index_count = 0;
    for (uint32_t l = group->first_list; l != INGOT_NONE; l = corner_list_at(state->plan, l)->next) {
        const corner_list *each = corner_list_at(state->plan, l);
        if (each->is_coarse) continue;
        for (const uint32_t *at = each->indices, *end = at + each->index_count; at < end; at++) stamps[*at] = stamp;
        index_count += each->index_count;
    }
    // A few indices into a vast array must not cost its size.
    if (index_count < count) return false;
    for (size_t i = 0; i < count; i++) used += stamps[i] == stamp;
    return used == count;
}

static vertex_window *last_window(const windowing *state) {
    return window_at(state->plan, state->plan->windows.count - 1);
}

// Whether the vertices that the last window lacks are no more than `most`, and it has room for them.
static bool fits_last_window(windowing *state, corner_span corners, uint32_t most) {
    uint32_t room = MIN(most, state->capacity - last_window(state)->vertex_count);
    uint32_t base = last_window(state)->base_vertex;
    if (corners.count <= room || state->capacity == group_at(state->plan, state->group)->primitive->vertex_count)
        return true;
    uint32_t stamp = fresh_stamp(state);
    for (const uint32_t *at = corners.indices; at < corners.indices + corners.count; at++) {
        if (state->stamps[*at] == stamp || state->latest[*at] > base) continue;
        if (room-- == 0) return false;
        state->stamps[*at] = stamp;
    }
    return true;
}

// Ends the last window. Every graphics API takes a signed base vertex, which limits their sum.
static bool count_packed_vertices(const windowing *state) {
    buffer_plan *plan = state->plan;
    if (plan->windows.count > 0)
        plan->packed.vertex_count = last_window(state)->base_vertex + last_window(state)->vertex_count;
    return MAX(plan->packed.vertex_count, state->most_vertices) <= INT32_MAX ||
           FAIL(plan->work, INGOT_ERROR_LIMIT, AT_POINTER("/meshes"), "one buffer holds under 2^31 vertices");
}

// `room` is the most vertices that it will get; 0 for one that has all of the group's as they are.
static bool open_window(windowing *state, uint32_t room) {
    arena *scratch = &state->plan->work->scratch;
    if (!count_packed_vertices(state)) return false;
    uint32_t *sources = room ? NEW(scratch, uint32_t, room) : NULL;
    vertex_window *added = sources || !room ? APPEND(scratch, &state->plan->windows, vertex_window) : NULL;
    if (added) *added = (vertex_window){state->group, state->plan->packed.vertex_count, .sources = sources};
    return added != NULL;
}

static bool add_run(windowing *state, index_run run) {
    if (run.unit_count == 0) return true;
    index_run *added = APPEND(&state->plan->work->scratch, &state->plan->runs, index_run);
    if (!added) return false;
    *added = run;
    state->list->run_count++;
    return job_pace(state->plan->work, 3 * (uint64_t)run.index_count);
}

// Writes the corners' indices in the last window, which has room for those that it lacks.
static inline void place_corners(windowing *state, uint32_t *indices, corner_span corners) {
    vertex_window *window = last_window(state);
    uint32_t *latest = state->latest, *sources = window->sources;
    uint32_t base = window->base_vertex, count = window->vertex_count;
    for (size_t i = 0; i < corners.count; i++) {
        uint32_t vertex = corners.indices[i];
        if (latest[vertex] <= base) {
            sources[count++] = vertex;
            latest[vertex] = base + count;
        }
        indices[i] = latest[vertex] - base - 1;
    }
    window->vertex_count = count;
    for (size_t i = 0; state->homes && !state->list->is_coarse && i < corners.count; i++)
        state->homes[corners.indices[i]] = (window_slot){(uint32_t)state->plan->windows.count, indices[i]};
}

// Places the units that `all` names, in that order, and opens a window whenever one is full.
static bool place_in_order(windowing *state, uint32_t *indices, index_run all) {
    const corner_list *from = state->list;
    index_run run = {(uint32_t)state->plan->windows.count - 1, indices, 0, all.units, all.first_unit, 0};
    for (uint32_t done = 0, taken; done < all.unit_count; done += taken) {
        corner_span corners = corners_of_unit(from, unit_of_run(&all, done));
        // As many neighbouring triangles as surely fit can go at once.
        uint32_t surely_fit = (state->capacity - last_window(state)->vertex_count) / corners.count;
        taken = all.units || from->meshlets ? 1 : MAX(MIN(surely_fit, all.unit_count - done), 1);
        corners.count *= taken;
        if (!fits_last_window(state, corners, UINT32_MAX)) {
            if (!add_run(state, run) || !open_window(state, state->capacity)) return false;
            run = (index_run){run.window + 1, indices, 0, all.units, all.first_unit + done, 0};
        }
        place_corners(state, indices, corners);
        indices += corners.count;
        run.index_count += corners.count;
        run.unit_count += taken;
    }
    return add_run(state, run);
}

// Which of the group's windows is home to all the corners; `none` if there is no such one.
static uint32_t common_home(const windowing *state, corner_span corners, uint32_t none) {
    uint32_t home = state->homes[corners.indices[0]].window;
    for (size_t i = 1; i < corners.count; i++) {
        if (state->homes[corners.indices[i]].window != home) return none;
    }
    return home > state->first_window ? home - 1 - state->first_window : none;
}

// Sorts the units by their homes, and gives where each home's end in `units`. Those without one come last.
static const uint32_t *sort_by_home(const windowing *state, uint32_t *units, uint32_t home_count) {
    uint32_t count = count_units(state->list);
    uint32_t *homes = ingot__job_workspace(state->plan->work, ((uint64_t)count + home_count + 2) * sizeof *homes);
    if (!homes) return NULL;
    uint32_t *ends = memset(homes + count, 0, ((size_t)home_count + 2) * sizeof *ends);
    for (uint32_t i = 0; i < count; i++) {
        homes[i] = common_home(state, corners_of_unit(state->list, i), home_count);
        ends[homes[i] + 1]++;
    }
    for (uint32_t home = 0; home < home_count; home++) ends[home + 1] += ends[home];
    for (uint32_t i = 0; i < count; i++) units[ends[homes[i]]++] = i;
    return ends;
}

static bool place_at_homes(windowing *state, uint32_t *indices) {
    uint32_t count = count_units(state->list), *units = NEW(&state->plan->work->scratch, uint32_t, count), done = 0;
    uint32_t home_count = (uint32_t)state->plan->windows.count - state->first_window;
    const uint32_t *ends = units ? sort_by_home(state, units, home_count) : NULL;
    if (!ends) return false;
    for (uint32_t home = 0; home < home_count; home++) {
        index_run run = {state->first_window + home, indices, 0, units, done, ends[home] - done};
        for (; done < ends[home]; done++) {
            corner_span corners = corners_of_unit(state->list, units[done]);
            for (size_t i = 0; i < corners.count; i++) *indices++ = state->homes[corners.indices[i]].index;
        }
        run.index_count = (uint32_t)(indices - run.indices);
        if (!add_run(state, run)) return false;
    }
    return place_in_order(state, indices, (index_run){.units = units, .first_unit = done, .unit_count = count - done});
}

// A full level that fits one window is never cut.
static bool place_list(windowing *state) {
    const corner_list *from = state->list;
    index_run run = {
        (uint32_t)state->plan->windows.count - 1, from->indices, from->index_count, NULL, 0, count_units(from)};
    if (!last_window(state)->sources) return add_run(state, run);
    uint32_t *indices = NEW(&state->plan->work->scratch, uint32_t, from->index_count);
    if (!indices) return false;
    if (last_window(state)->vertex_count == 0) return place_in_order(state, indices, run);
    corner_span all = {from->indices, from->index_count};
    if (fits_last_window(state, all, from->is_coarse ? FEW_VERTICES : UINT32_MAX)) {
        place_corners(state, indices, all);
        run.indices = indices;
        return add_run(state, run);
    }
    if (from->is_coarse) return place_at_homes(state, indices);
    return open_window(state, state->capacity) && place_in_order(state, indices, run);
}

// Opens the first window of a group that must be numbered anew.
static bool start_renumbered_group(windowing *state, const vertex_group *group) {
    arena *scratch = &state->plan->work->scratch;
    uint64_t index_count = 0;
    bool needs_homes = false;
    for (uint32_t l = group->first_list; l != INGOT_NONE; l = corner_list_at(state->plan, l)->next) {
        index_count += corner_list_at(state->plan, l)->index_count;
        needs_homes |= corner_list_at(state->plan, l)->is_coarse && state->capacity < group->primitive->vertex_count;
    }
    if (!state->latest && !(state->latest = NEW_ZEROED(scratch, uint32_t, state->most_vertices))) return false;
    if (needs_homes && !state->homes && !(state->homes = NEW_ZEROED(scratch, window_slot, state->most_vertices)))
        return false;
    return open_window(state, (uint32_t)MIN(index_count, state->capacity));
}

static bool place_group(windowing *state) {
    buffer_plan *plan = state->plan;
    const vertex_group *group = group_at(plan, state->group);
    uint32_t count = group->primitive->vertex_count;
    state->first_window = (uint32_t)plan->windows.count;
    state->capacity = plan->packed.index_format == INGOT_INDEX_UINT16 ? MIN(count, UINT16_MAX) : count;
    bool is_whole = state->capacity == count && uses_every_vertex(state, group);
    if (!(is_whole ? open_window(state, 0) : start_renumbered_group(state, group))) return false;
    if (is_whole) last_window(state)->vertex_count = count;
    for (uint32_t l = group->first_list; l != INGOT_NONE; l = state->list->next) {
        state->list = corner_list_at(plan, l);
        state->list->first_run = (uint32_t)plan->runs.count;
        if (!place_list(state)) return false;
    }
    return true;
}

bool ingot__choose_windows(buffer_plan *plan) {
    windowing state = {.plan = plan};
    for (size_t i = 0; i < plan->groups.list.count; i++)
        state.most_vertices = MAX(state.most_vertices, group_at(plan, i)->primitive->vertex_count);
    if (!plan->packed.index_format) plan->packed.index_format = ingot_index_format_for(state.most_vertices);
    state.stamps = NEW_ZEROED(&plan->work->scratch, uint32_t, state.most_vertices);
    if (!state.stamps) return false;
    for (; state.group < plan->groups.list.count; state.group++) {
        if (!place_group(&state)) return false;
    }
    return count_packed_vertices(&state);
}
