// Fits positions and UVs to the range of a normalised format. UVs are fitted for each group. Positions have one scale
// and offset for a whole mesh, so that its primitives round alike and no cracks open; and so have meshes that share
// vertices.
#include "base/vector.h"
#include "model/kernels/kernels.h"
#include "pack/buffers/plan.h"

// FITTED_KIND_COUNT for an element that is none of them.
static fitted_kind fitted_kind_of(const ingot_vertex_element *element) {
    if (element->semantic == INGOT_SEMANTIC_POSITION) return FITTED_POSITIONS;
    if (element->semantic != INGOT_SEMANTIC_TEXCOORD) return FITTED_KIND_COUNT;
    return element->set == 0 ? FITTED_FIRST_UVS : FITTED_OTHER_UVS;
}

static const format_info *fitted_format_of(const ingot_vertex_element *element) {
    const format_info *format = ingot__format_info(element->format);
    bool is_normalized = format->family == FAMILY_NORMALIZED || format->family == FAMILY_PACKED;
    return is_normalized && fitted_kind_of(element) != FITTED_KIND_COUNT ? format : NULL;
}

bool ingot__take_layout(buffer_plan *plan) {
    const ingot_vertex_layout *given = &plan->options->layout;
    uint32_t stride = ingot_vertex_layout_stride(given, plan->work->error);
    ingot_vertex_element *elements =
        stride ? NEW_COPY(&plan->work->scratch, ingot_vertex_element, given->elements, given->element_count) : NULL;
    if (!elements) return false;
    plan->layout = (ingot_vertex_layout){elements, given->element_count, stride};
    plan->packed.stride = stride;
    bool is_known[FITTED_KIND_COUNT] = {false};
    for (uint32_t i = 0; i < given->element_count; i++) {
        fitted_kind kind = fitted_kind_of(&elements[i]);
        if (kind == FITTED_KIND_COUNT) continue;
        const format_info *format = fitted_format_of(&elements[i]), *earlier = plan->fitted_formats[kind];
        if (is_known[kind] && (format && earlier ? format->min != earlier->min : format != earlier)) {
            return FAIL(plan->work, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
                        "element %u shares a draw's scale and offset with an earlier one, so both must be UNORM, both "
                        "SNORM, or neither",
                        i);
        }
        is_known[kind] = true;
        plan->fitted_formats[kind] = format;
        // The scale and the offset are rounded to floats, which may leave a value just outside.
        elements[i].clamp |= format != NULL;
    }
    return true;
}

static void find_baked_map(value_map *map, const buffer_plan *plan, const vertex_group *group, uint32_t element) {
    *map = IDENTITY_MAP;
    const ingot_texture_slot *slot = group->baked_slots ? group->baked_slots[element] : NULL;
    if (slot) {
        double sine, cosine, x = slot->scale.x, y = slot->scale.y;
        ingot__sine_and_cosine(&sine, &cosine, slot->rotation);
        *map = (value_map){
            {cosine * x, cosine * y, 1, 1}, {slot->offset.x, slot->offset.y}, sine * y, -sine * x, .is_set = true};
    } else if (group->flips_tangents && plan->layout.elements[element].semantic == INGOT_SEMANTIC_TANGENT) {
        map->scale[3] = -1;
        map->is_set = true;
    }
}

void ingot__element_map(value_map *map, const buffer_plan *plan, const vertex_group *group, uint32_t element) {
    find_baked_map(map, plan, group, element);
    if (!fitted_format_of(&plan->layout.elements[element])) return;
    fitted_kind kind = fitted_kind_of(&plan->layout.elements[element]);
    const value_fit *fit = &group->fits[kind];
    for (size_t c = 0; c < (kind == FITTED_POSITIONS ? 3U : 2U); c++) {
        double factor = fit->scale[c] > 0 ? 1 / (double)fit->scale[c] : 0;
        map->scale[c] *= factor;
        map->offset[c] = (map->offset[c] - (double)fit->offset[c]) * factor;
        if (c < 2) *(c == 0 ? &map->x_from_y : &map->y_from_x) *= factor;
    }
    map->is_plain_fit = !map->is_set;
    map->is_set = true;
}

typedef struct value_extent {
    double min[3], max[3];
} value_extent;

typedef struct group_extents {
    value_extent of[FITTED_KIND_COUNT];
    uint32_t leader;  // Towards the group whose positions' fit it shares, as in a union-find forest.
} group_extents;

static inline void widen_extent(value_extent *extent, const double *min, const double *max) {
    UNROLLED for (size_t c = 0; c < 3; c++) {
        extent->min[c] = MIN(extent->min[c], min[c]);
        extent->max[c] = MAX(extent->max[c], max[c]);
    }
}

// `width` is a constant: 2 or 3.
FOLDED ingot_box box_of_window(const job *work, const vertex_window *window, const float *values, size_t width) {
    if (!window->sources) {
        float_range range;
        (void)kernels_of(work)->measure_floats(&range, values, width * window->vertex_count, width);
        // Adding zero takes the sign from a zero, in which the kernels may differ.
        return (ingot_box){{range.min[0] + 0.0F, range.min[1] + 0.0F, width == 3 ? range.min[2] + 0.0F : 0},
                           {range.max[0] + 0.0F, range.max[1] + 0.0F, width == 3 ? range.max[2] + 0.0F : 0}};
    }
    float4 min = float4_all(FLT_MAX), max = float4_all(-FLT_MAX);
    for (size_t i = 0; i < window->vertex_count; i++) {
        const float *at = values + width * window->sources[i];
        float4 value = float4_of(at[0], at[1], width == 3 ? at[2] : 0, 0);
        min = float4_min(min, value);
        max = float4_max(max, value);
    }
    return (ingot_box){vec3_from_lanes(min), vec3_from_lanes(max)};
}

static void widen_by_box(value_extent *extent, ingot_box box) {
    widen_extent(extent, (double[]){box.min.x, box.min.y, box.min.z}, (double[]){box.max.x, box.max.y, box.max.z});
}

static void measure_element(const buffer_plan *plan, value_extent *extent, const vertex_window *window,
                            uint32_t index) {
    const ingot_vertex_element *element = &plan->layout.elements[index];
    const vertex_group *group = group_at(plan, window->group);
    const ingot_attribute *attribute = ingot__element_attribute(group->primitive, element);
    value_map map;
    find_baked_map(&map, plan, group, index);
    if (!attribute) {
        vertex_value fill = ingot__default_value(element);
        widen_extent(extent, fill.components, fill.components);
    } else if (!map.is_set) {
        widen_by_box(extent, attribute->component_count == 3 ? window->bounds
                                                             : box_of_window(plan->work, window, attribute->data, 2));
    } else {
        for (size_t i = 0; i < window->vertex_count; i++) {
            ingot_vec2 uv = ((const ingot_vec2 *)attribute->data)[window->sources ? window->sources[i] : i];
            vertex_value baked = mapped_value(&map, (vertex_value){{uv.x, uv.y}});
            widen_extent(extent, baked.components, baked.components);
        }
    }
}

static bool measure_windows(const buffer_plan *plan, group_extents *extents) {
    for (size_t w = 0; w < plan->windows.count; w++) {
        vertex_window *window = window_at(plan, w);
        if (window->sources || plan->fitted_formats[FITTED_POSITIONS])
            window->bounds =
                box_of_window(plan->work, window, &group_at(plan, window->group)->primitive->positions->x, 3);
        for (uint32_t i = 0; i < plan->layout.element_count; i++) {
            const ingot_vertex_element *element = &plan->layout.elements[i];
            if (fitted_format_of(element))
                measure_element(plan, &extents[window->group].of[fitted_kind_of(element)], window, i);
        }
        if (!job_pace(plan->work, 50 + 3 * (uint64_t)window->vertex_count)) return false;
    }
    return true;
}

static uint32_t find_leader(group_extents *extents, uint32_t group) {
    for (; extents[group].leader != group; group = extents[group].leader)
        extents[group].leader = extents[extents[group].leader].leader;
    return group;
}

static void join_groups_of_meshes(const buffer_plan *plan, group_extents *extents) {
    const drawn_level *levels = plan->levels.items;
    for (size_t i = 1; i < plan->levels.count; i++) {
        if (levels[i].mesh != levels[i - 1].mesh) continue;
        uint32_t leader = find_leader(extents, levels[i - 1].group), joined = find_leader(extents, levels[i].group);
        const value_extent *other = &extents[joined].of[FITTED_POSITIONS];
        widen_extent(&extents[leader].of[FITTED_POSITIONS], other->min, other->max);
        extents[joined].leader = leader;
    }
}

// False if the scale or the offset would be no float.
static bool fit_extent(value_fit *fit, const value_extent *extent, const format_info *format) {
    *fit = (value_fit){.scale = {1, 1, 1}};
    for (size_t c = 0; format && c < 3; c++) {
        double min = extent->min[c], max = extent->max[c];
        if (min < -(double)FLT_MAX || max > (double)FLT_MAX) return false;
        fit->offset[c] = (float)(format->min < 0 ? (min + max) / 2 : min) + 0.0F;
        double reach = MAX(fabs(max - (double)fit->offset[c]), fabs(min - (double)fit->offset[c]));
        if (reach > (double)FLT_MAX) return false;
        fit->scale[c] = (float)reach;
    }
    return true;
}

bool ingot__fit_groups(buffer_plan *plan) {
    uint32_t count = (uint32_t)plan->groups.list.count;
    group_extents *extents = NEW(&plan->work->scratch, group_extents, count);
    if (!extents) return false;
    for (uint32_t g = 0; g < count; g++) {
        extents[g].leader = g;
        for (size_t kind = 0; kind < FITTED_KIND_COUNT; kind++)
            extents[g].of[kind] = (value_extent){{DBL_MAX, DBL_MAX, DBL_MAX}, {-DBL_MAX, -DBL_MAX, -DBL_MAX}};
    }
    if (!measure_windows(plan, extents)) return false;
    join_groups_of_meshes(plan, extents);
    for (uint32_t g = 0; g < count; g++) {
        vertex_group *group = group_at(plan, g);
        for (size_t kind = 0; kind < FITTED_KIND_COUNT; kind++) {
            const group_extents *measured = &extents[kind == FITTED_POSITIONS ? find_leader(extents, g) : g];
            if (fit_extent(&group->fits[kind], &measured->of[kind], plan->fitted_formats[kind])) continue;
            return FAIL(plan->work, INGOT_ERROR_ARGUMENT, group->where,
                        "its %s span more than a float holds, so they cannot be fitted to a normalised format",
                        kind == FITTED_POSITIONS ? "positions" : "UVs");
        }
    }
    return true;
}
