// Gives each run its place in the index buffer, makes the draws, and finds them again.
#include "model/derive.h"
#include "pack/buffers/plan.h"

_Static_assert(sizeof(ingot_draw) == 128, "Shaders rely on this size.");

// Lists that are stored as they are may be shared by groups too, since only their base vertices differ.
static const stored_run *store_run(buffer_plan *plan, const corner_list *from, const index_run *run, bool is_reversed) {
    ingot_packed_model *packed = &plan->packed;
    const uint64_t key[] = {(uintptr_t)run->indices, 2ULL * run->index_count + is_reversed};
    bool is_new;
    stored_run *stored = KEYED_ITEM(&plan->work->scratch, &plan->stored_runs, stored_run, key, sizeof key, &is_new);
    if (!stored || !is_new) return stored;
    *stored = (stored_run){
        run, from->meshlets, is_reversed, packed->index_count, packed->meshlet_count, packed->meshlet_vertex_count};
    // Some graphics APIs take only offsets and sizes that are multiples of four bytes.
    uint64_t end = (uint64_t)packed->index_count + run->index_count;
    end += packed->index_format == INGOT_INDEX_UINT16 && end % 2;
    if (end > UINT32_MAX) {
        ingot__error_set(plan->work->error, INGOT_ERROR_LIMIT, AT_POINTER("/meshes"),
                         "one buffer holds under 2^32 indices");
        return NULL;
    }
    packed->index_count = (uint32_t)end;
    for (uint32_t i = 0; from->meshlets && i < run->unit_count; i++) {
        packed->meshlet_count++;
        packed->meshlet_vertex_count += from->meshlets->meshlets[unit_of_run(run, i)].vertex_count;
    }
    return stored;
}

static ingot_draw draw_of_run(const buffer_plan *plan, const drawn_level *level, const stored_run *stored) {
    const ingot_primitive *primitive = &plan->model->primitives[level->primitive];
    const value_fit *fits = group_at(plan, level->group)->fits;
    const corner_list *from = corner_list_at(plan, level->list);
    ingot_draw draw = {.first_index = stored->first_index,
                       .index_count = stored->run->index_count,
                       .primitive = level->primitive,
                       .material = primitive->material,
                       .level = level->level,
                       .error = primitive_level(primitive, level->level).error,
                       .first_meshlet = stored->first_meshlet,
                       .meshlet_count = from->meshlets ? stored->run->unit_count : 0,
                       .topology = primitive->topology,
                       .flags = level->flags};
    memcpy(&draw.position_scale, fits[FITTED_POSITIONS].scale, sizeof(ingot_vec3));
    memcpy(&draw.position_offset, fits[FITTED_POSITIONS].offset, sizeof(ingot_vec3));
    for (size_t i = 0; i < COUNT_OF(draw.uv_scales); i++) {
        memcpy(&draw.uv_scales[i], fits[FITTED_FIRST_UVS + i].scale, sizeof(ingot_vec2));
        memcpy(&draw.uv_offsets[i], fits[FITTED_FIRST_UVS + i].offset, sizeof(ingot_vec2));
    }
    return draw;
}

bool ingot__make_draws(buffer_plan *plan) {
    const drawn_level *levels = plan->levels.items;
    uint64_t count = 0;
    for (size_t i = 0; i < plan->levels.count; i++) count += corner_list_at(plan, levels[i].list)->run_count;
    if (count > UINT32_MAX)
        return FAIL(plan->work, INGOT_ERROR_LIMIT, AT_POINTER("/meshes"), "there are too many draws");
    ingot_draw *draw = NEW(&plan->work->result, ingot_draw, count);
    if (!draw) return false;
    plan->packed.draws = draw;
    plan->packed.draw_count = (uint32_t)count;
    for (size_t i = 0; i < plan->levels.count; i++) {
        const corner_list *from = corner_list_at(plan, levels[i].list);
        const index_run *first = (const index_run *)plan->runs.items + from->first_run;
        for (const index_run *run = first; run < first + from->run_count; run++, draw++) {
            const stored_run *stored = store_run(plan, from, run, levels[i].flags & INGOT_DRAW_MIRRORED);
            if (!stored || !job_pace(plan->work, 100)) return false;
            const vertex_window *window = window_at(plan, run->window);
            ingot_box bounds =
                from->run_count > 1 ? window->bounds : plan->model->primitives[levels[i].primitive].bounds;
            *draw = draw_of_run(plan, &levels[i], stored);
            draw->base_vertex = window->base_vertex;
            draw->vertex_count = window->vertex_count;
            draw->bounds_min = bounds.min;
            draw->bounds_max = bounds.max;
        }
    }
    return true;
}

// The draws ascend by this.
static uint64_t draw_rank(uint32_t primitive, bool is_mirrored, uint32_t level) {
    return (uint64_t)primitive << 32 | (uint64_t)is_mirrored << 31 | MIN(level, (uint32_t)INT32_MAX - 1);
}

static uint32_t count_draws_below(const ingot_packed_model *packed, uint64_t rank) {
    uint32_t low = 0, high = packed->draw_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const ingot_draw *draw = &packed->draws[middle];
        if (draw_rank(draw->primitive, draw->flags & INGOT_DRAW_MIRRORED, draw->level) < rank) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

ingot_draw_range ingot_find_draws(const ingot_packed_model *packed, uint32_t primitive, uint32_t level, bool mirrored) {
    uint32_t end = count_draws_below(packed, draw_rank(primitive, mirrored, level) + 1);
    if (end == 0 || packed->draws[end - 1].primitive != primitive) return (ingot_draw_range){0, 0};
    if (mirrored && !(packed->draws[end - 1].flags & INGOT_DRAW_MIRRORED)) {
        mirrored = false;
        end = count_draws_below(packed, draw_rank(primitive, false, level) + 1);
    }
    uint32_t first = count_draws_below(packed, draw_rank(primitive, mirrored, packed->draws[end - 1].level));
    return (ingot_draw_range){first, end - first};
}
