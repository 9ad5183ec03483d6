// What ingot_pack_model works out before it writes a byte.
//
// Primitives whose packed vertices would be equal form a *group*, which has their index *lists*. A group's vertices are
// stored in *windows*: ranges of the vertex buffer that one base vertex reaches. Mostly there is one. The part of a
// list that lies in one window is a *run*, and becomes a draw of each primitive that has the list.
#ifndef INGOT_PACK_BUFFERS_PLAN_H
#define INGOT_PACK_BUFFERS_PLAN_H

#include "ingot/buffers.h"
#include "model/report/report_builder.h"
#include "pack/vertices.h"

// The values that have a scale and an offset in a draw.
typedef enum fitted_kind {
    FITTED_POSITIONS,
    FITTED_FIRST_UVS,
    FITTED_OTHER_UVS,
    FITTED_KIND_COUNT
} fitted_kind;

// value = stored * scale + offset
typedef struct value_fit {
    float scale[3], offset[3];
} value_fit;

typedef struct vertex_group {
    const ingot_primitive *primitive;  // The first of them.
    place where;
    // For each element, the slot whose transform is baked into it, or NULL. NULL as a whole if none is.
    const ingot_texture_slot *const *baked_slots;
    bool flips_tangents;
    uint32_t first_list, last_list;  // A chain, by corner_list.next.
    value_fit fits[FITTED_KIND_COUNT];
} vertex_group;

typedef struct corner_list {
    const uint32_t *indices;  // Into the primitive's vertices. With meshlets, in their order.
    uint32_t index_count;
    ingot_topology topology;
    const ingot_meshlet_set *meshlets;  // May be NULL.
    bool is_coarse;                     // It is a level of detail, whose triangles may come in any order.
    uint32_t next;
    uint32_t first_run, run_count;
} corner_list;

typedef struct vertex_window {
    uint32_t group;
    uint32_t base_vertex, vertex_count;
    uint32_t *sources;  // The primitive's vertex for each of these; NULL if they are all of them, in order.
    ingot_box bounds;   // Only where there are `sources`, or positions are fitted.
} vertex_window;

// Lists are cut between *units*: meshlets if there are any, else triangles, lines or points.
typedef struct index_run {
    uint32_t window;
    const uint32_t *indices;  // Into the window.
    uint32_t index_count;
    const uint32_t *units;  // The list's units in a new order; NULL stands for their own.
    uint32_t first_unit, unit_count;
} index_run;

// One level of one primitive, plain or mirrored.
typedef struct drawn_level {
    uint32_t primitive, level, flags;
    uint32_t mesh, group, list;
} drawn_level;

// A run's place in the index buffer, which several draws may share.
typedef struct stored_run {
    const index_run *run;
    const ingot_meshlet_set *meshlets;
    bool is_reversed;
    uint32_t first_index, first_meshlet, first_meshlet_vertex;
} stored_run;

typedef struct buffer_plan {
    job *work;
    report_builder report;
    const ingot_model *model;
    const ingot_pack_options *options;
    ingot_vertex_layout layout;  // With its stride.
    // The format that each kind is fitted to; NULL where it is stored as it is.
    const format_info *fitted_formats[FITTED_KIND_COUNT];
    keyed_list groups, lists, stored_runs;
    list levels, windows, runs;
    ingot_packed_model packed;
} buffer_plan;

static inline vertex_group *group_at(const buffer_plan *plan, size_t index) {
    return (vertex_group *)plan->groups.list.items + index;
}

static inline corner_list *corner_list_at(const buffer_plan *plan, size_t index) {
    return (corner_list *)plan->lists.list.items + index;
}

static inline vertex_window *window_at(const buffer_plan *plan, size_t index) {
    return (vertex_window *)plan->windows.items + index;
}

static inline uint32_t unit_of_run(const index_run *run, uint32_t index) {
    return run->units ? run->units[run->first_unit + index] : run->first_unit + index;
}

// The stages, in order.

// Sets the layout and the fitted formats, or says why the layout will not do.
bool ingot__take_layout(buffer_plan *plan);
// Makes the groups, the lists and the levels.
bool ingot__find_shared_arrays(buffer_plan *plan);
// Makes the windows and the runs, and counts the vertices.
bool ingot__choose_windows(buffer_plan *plan);
// Gives each group its fits, and the windows their bounds.
bool ingot__fit_groups(buffer_plan *plan);
// Makes the draws and the stored runs, and counts the indices and meshlets.
bool ingot__make_draws(buffer_plan *plan);
bool ingot__write_buffers(buffer_plan *plan);

// From a group's values to those that an element stores.
void ingot__element_map(value_map *map, const buffer_plan *plan, const vertex_group *group, uint32_t element);

#endif
