// Checks vertex layouts, and packs vertices and indices for the GPU. Vertices are put together in blocks on the stack,
// element by element, and copied out whole, which suits write-combined GPU memory.
#include "pack/vertices.h"

#include "base/error.h"
#include "base/vector.h"
#include "pack/direct_elements.h"

#define REFUSE_LAYOUT(error, ...) (ingot__error_set(error, INGOT_ERROR_ARGUMENT, WHOLE_FILE, __VA_ARGS__), false)

enum {
    BLOCK_BYTES = 4 * INGOT_MAX_VERTEX_STRIDE,
    BLOCK_VERTICES = THRESHOLD(128, 3),
    MAX_WEIGHTS = 4 * INGOT_MAX_VERTEX_ELEMENTS
};

static bool is_weights(const ingot_vertex_element *element) {
    return element->semantic == INGOT_SEMANTIC_WEIGHTS;
}

static uint64_t element_end(const ingot_vertex_element *element) {
    return (uint64_t)element->offset + ingot_vertex_element_size(element);
}

static bool check_element(const ingot_vertex_layout *layout, uint32_t index, ingot_error *error) {
    const ingot_vertex_element *element = &layout->elements[index];
    if (ingot_vertex_element_size(element) == 0) {
        return REFUSE_LAYOUT(error, "element %u has a semantic, a format and a component count that do not go together",
                             index);
    }
    if (element->semantic == INGOT_SEMANTIC_CUSTOM && !element->name) {
        return REFUSE_LAYOUT(error, "element %u is a custom attribute, and needs a name", index);
    }
    ingot_vec4 fill = element->default_value;
    if (element->default_is_set && !(vec3_is_finite((ingot_vec3){fill.x, fill.y, fill.z}) && is_finite(fill.w))) {
        return REFUSE_LAYOUT(error, "the default of element %u is not finite", index);
    }
    for (uint32_t i = 0; i < index; i++) {
        const ingot_vertex_element *other = &layout->elements[i];
        if (other->offset < element_end(element) && element->offset < element_end(other)) {
            return REFUSE_LAYOUT(error, "elements %u and %u overlap; check their offsets", i, index);
        }
        if (is_weights(element) && is_weights(other) &&
            (other->format != element->format || other->set == element->set)) {
            return REFUSE_LAYOUT(error, "elements %u and %u hold weights, so they need one format and different sets",
                                 i, index);
        }
    }
    return true;
}

static bool check_layout(uint32_t *stride, const ingot_vertex_layout *layout, ingot_error *error) {
    if (!layout || !layout->elements || layout->element_count == 0 ||
        layout->element_count > INGOT_MAX_VERTEX_ELEMENTS) {
        return REFUSE_LAYOUT(error, "a layout needs from 1 to %d elements", INGOT_MAX_VERTEX_ELEMENTS);
    }
    uint64_t size = layout->stride;
    for (uint32_t i = 0; i < layout->element_count; i++) {
        if (!check_element(layout, i, error)) return false;
        size = MAX(size, element_end(&layout->elements[i]));
        if (layout->stride != 0 && size > layout->stride) {
            return REFUSE_LAYOUT(error, "element %u ends beyond the stride of %u bytes", i, layout->stride);
        }
    }
    if (size > INGOT_MAX_VERTEX_STRIDE) {
        return REFUSE_LAYOUT(error, "a vertex may have at most %d bytes", INGOT_MAX_VERTEX_STRIDE);
    }
    *stride = (uint32_t)size;
    return true;
}

uint32_t ingot_vertex_layout_stride(const ingot_vertex_layout *layout, ingot_error *error) {
    ingot__error_clear(error);
    uint32_t stride = 0;
    return check_layout(&stride, layout, error) ? stride : 0;
}

typedef struct packer {
    const ingot_primitive *primitive;
    const ingot_vertex_layout *layout;
    const value_map *maps;
    ingot_error *error;
    uint32_t stride;
    uint32_t count, vertices[BLOCK_VERTICES];  // Those of the block.
    const ingot_attribute *attributes[INGOT_MAX_VERTEX_ELEMENTS];
    const ingot_vertex_element *weight_elements[INGOT_MAX_VERTEX_ELEMENTS];  // Those of the primitive's own sets.
    uint32_t weight_element_count;
    bool has_weights;  // Both the layout and the primitive have some.
    vertex_value values[MAX(BLOCK_VERTICES, INGOT_MAX_VERTEX_ELEMENTS)];
    uint8_t block[BLOCK_BYTES];
} packer;

vertex_value ingot__default_value(const ingot_vertex_element *element) {
    ingot_vec4 own = element->default_value;
    if (element->default_is_set) return (vertex_value){{own.x, own.y, own.z, own.w}};
    switch (element->semantic) {
    case INGOT_SEMANTIC_POSITION: return (vertex_value){{0, 0, 0, 1}};
    case INGOT_SEMANTIC_NORMAL: return (vertex_value){{0, 0, 1, 0}};
    case INGOT_SEMANTIC_TANGENT: return (vertex_value){{1, 0, 0, 1}};
    case INGOT_SEMANTIC_COLOR: return (vertex_value){{1, 1, 1, 1}};
    case INGOT_SEMANTIC_WEIGHTS: return (vertex_value){{element->set == 0 ? 1 : 0}};
    default: return (vertex_value){{0}};
    }
}

const ingot_attribute *ingot__element_attribute(const ingot_primitive *primitive, const ingot_vertex_element *element) {
    return element->semantic == INGOT_SEMANTIC_CUSTOM
               ? ingot_primitive_named_attribute(primitive, element->name)
               : ingot_primitive_attribute(primitive, element->semantic, element->set);
}

static inline double component_at(const void *data, ingot_component_type type, size_t index) {
    switch (type) {
    case INGOT_UINT16: return ((const uint16_t *)data)[index];
    case INGOT_UINT32: return ((const uint32_t *)data)[index];
    default: return ((const float *)data)[index];
    }
}

FOLDED void load_typed(packer *state, const void *data, ingot_component_type type, size_t width, vertex_value fill) {
    for (size_t i = 0, count = state->count; i < count; i++) {
        UNROLLED for (size_t c = 0; c < 4; c++) {
            state->values[i].components[c] =
                c < width ? component_at(data, type, state->vertices[i] * width + c) : fill.components[c];
        }
    }
}

// The standard attributes each have a loop of their own.
static void load_values(packer *state, const ingot_attribute *attribute, vertex_value fill) {
    size_t width = attribute ? attribute->component_count : 0;
    ingot_component_type type = attribute ? attribute->component_type : INGOT_FLOAT;
    if (width == 0) {
        for (size_t i = 0; i < state->count; i++) state->values[i] = fill;
    } else if (type == INGOT_FLOAT && width == 2) {
        load_typed(state, attribute->data, INGOT_FLOAT, 2, fill);
    } else if (type == INGOT_FLOAT && width == 3) {
        load_typed(state, attribute->data, INGOT_FLOAT, 3, fill);
    } else if (type == INGOT_FLOAT && width == 4) {
        load_typed(state, attribute->data, INGOT_FLOAT, 4, fill);
    } else if (type == INGOT_UINT16 && width == 4) {
        load_typed(state, attribute->data, INGOT_UINT16, 4, fill);
    } else {
        load_typed(state, attribute->data, type, width, fill);
    }
}

static void map_values(packer *state, value_map map) {
    for (size_t i = 0, count = state->count; i < count; i++) state->values[i] = mapped_value(&map, state->values[i]);
}

static bool pack_element(packer *state, uint32_t index) {
    const ingot_vertex_element *element = &state->layout->elements[index];
    const ingot_attribute *attribute = state->attributes[index];
    const value_map *map = state->maps ? &state->maps[index] : NULL;
    element_block block = {state->block + element->offset, state->stride, state->vertices, state->count};
    if (attribute && ingot__pack_directly(block, element, attribute, map)) return true;
    load_values(state, attribute, ingot__default_value(element));
    if (map && map->is_set) map_values(state, *map);
    size_t done = ingot__encode_values(block.destination, block.stride, element, state->values, block.count,
                                       attribute && attribute->component_type != INGOT_FLOAT);
    return done == state->count ||
           REFUSE_LAYOUT(state->error,
                         "%s of vertex %u does not fit element %u's format, %s; use a wider one, or set `clamp`",
                         attribute ? attribute->name : "the default", state->vertices[done], index,
                         ingot__format_info(element->format)->name);
}

// Makes each a whole number of steps, and their sum exactly 1: the steps that are left after rounding down go to the
// weights that lost most.
FOLDED void round_weights(double *weights, size_t count, double steps) {
    assert(count <= MAX_WEIGHTS);
    double lost[MAX_WEIGHTS], sum = 0, step = 1 / steps;
    for (size_t i = 0; i < count; i++) sum += weights[i];
    if (sum <= 0) return;
    int32_t left = (int32_t)steps, codes[MAX_WEIGHTS];
    for (size_t i = 0; i < count; i++) {
        double exact = weights[i] / sum * steps;
        left -= codes[i] = (int32_t)exact;
        lost[i] = exact - codes[i];
    }
    for (size_t i = 0; i < count; i++) {
        int32_t rank = 0;
        for (size_t k = 0; k < count; k++) rank += k < i ? lost[k] >= lost[i] : lost[k] > lost[i];
        weights[i] = (codes[i] + (rank < left)) * step;
    }
}

static uint32_t count_influences(const ingot_primitive *primitive, uint32_t vertex) {
    uint32_t count = 0;
    for (uint32_t set = 0; set < primitive->influence_set_count; set++) {
        ingot_vec4 w = primitive->influence_sets[set].weights[vertex];
        count += (uint32_t)((w.x != 0) + (w.y != 0) + (w.z != 0) + (w.w != 0));
    }
    return count;
}

static bool check_room_for_weights(const packer *state, uint32_t vertex, const double *weights) {
    uint32_t stored = 0, influences = count_influences(state->primitive, vertex);
    for (size_t i = 0; i < 4 * (size_t)state->weight_element_count; i++) stored += weights[i] != 0;
    return stored >= influences ||
           REFUSE_LAYOUT(
               state->error,
               "the layout holds only %u of the %u weights of vertex %u; add room, or load with max_influences", stored,
               influences, vertex);
}

// All sets at once, because they share one sum. `values` gets the block's first set, then its second, and so on.
// `set_count` is that of the weight elements, and a constant for the usual one.
FOLDED bool pack_weight_sets(packer *state, size_t set_count) {
    const float *sets[INGOT_MAX_VERTEX_ELEMENTS];
    size_t widths[INGOT_MAX_VERTEX_ELEMENTS], room = 0;
    const format_info *format = ingot__format_info(set_count ? state->weight_elements[0]->format : INGOT_FORMAT_FLOAT);
    bool rounds = format != ingot__format_info(INGOT_FORMAT_FLOAT);
    for (size_t s = 0; s < set_count; s++) {
        sets[s] = state->attributes[state->weight_elements[s] - state->layout->elements]->data;
        room += widths[s] = ingot__element_components(state->weight_elements[s]);
    }
    bool may_lack_room = room < 4 * (size_t)state->primitive->influence_set_count;
    for (size_t i = 0; i < state->count; i++) {
        double weights[MAX_WEIGHTS];
        for (size_t k = 0; k < 4 * set_count; k++)
            weights[k] = k % 4 < widths[k / 4] ? sets[k / 4][4 * (size_t)state->vertices[i] + k % 4] : 0;
        if (may_lack_room && !check_room_for_weights(state, state->vertices[i], weights)) return false;
        // Rigid parts, which are common, have nothing to round.
        bool is_rigid = set_count == 1 && weights[0] == 1 && weights[1] + weights[2] + weights[3] == 0;
        if (rounds && !is_rigid) round_weights(weights, 4 * set_count, format->steps);
        for (size_t k = 0; k < 4 * set_count; k++)
            state->values[k / 4 * state->count + i].components[k % 4] = weights[k];
    }
    for (size_t s = 0; s < set_count; s++) {
        const ingot_vertex_element *element = state->weight_elements[s];
        ingot__encode_values(state->block + element->offset, state->stride, element, state->values + s * state->count,
                             state->count, false);
    }
    return true;
}

// Defaults stay in the block from the first time on.
static bool pack_block(packer *state, bool is_first) {
    for (uint32_t i = 0; i < state->layout->element_count; i++) {
        if (!is_first && !state->attributes[i]) continue;
        if (state->has_weights && is_weights(&state->layout->elements[i])) continue;
        if (!pack_element(state, i)) return false;
    }
    if (!state->has_weights) return true;
    return state->weight_element_count == 1 ? pack_weight_sets(state, 1)
                                            : pack_weight_sets(state, state->weight_element_count);
}

static void find_attributes(packer *state) {
    state->has_weights = false;
    state->weight_element_count = 0;
    for (uint32_t i = 0; i < state->layout->element_count; i++) {
        const ingot_vertex_element *element = &state->layout->elements[i];
        state->attributes[i] = ingot__element_attribute(state->primitive, element);
        if (!is_weights(element)) continue;
        state->has_weights = state->primitive->influence_set_count > 0;
        if (state->attributes[i]) state->weight_elements[state->weight_element_count++] = element;
    }
}

bool ingot__pack_some_vertices(uint8_t *destination, const vertex_selection *from, const ingot_vertex_layout *layout,
                               ingot_error *error) {
    assert(layout->stride > 0);
    packer state;  // Too large to clear for each small primitive.
    state.primitive = from->primitive;
    state.layout = layout;
    state.maps = from->maps;
    state.error = error;
    state.stride = layout->stride;
    find_attributes(&state);
    uint32_t most = MIN(BLOCK_BYTES / state.stride, (uint32_t)BLOCK_VERTICES);
    most = MIN(most, (uint32_t)COUNT_OF(state.values) / MAX(state.weight_element_count, 1));
    memset(state.block, 0, (size_t)MIN(most, from->count) * state.stride);
    for (uint32_t done = 0; done < from->count; done += state.count) {
        state.count = MIN(most, from->count - done);
        uint32_t first = from->first + done;
        if (from->vertices) memcpy(state.vertices, from->vertices + first, state.count * sizeof *state.vertices);
        for (uint32_t i = 0, count = from->vertices ? 0 : state.count; i < count; i++) state.vertices[i] = first + i;
        if (!pack_block(&state, done == 0)) return false;
        memcpy(destination + (size_t)done * state.stride, state.block, (size_t)state.count * state.stride);
    }
    return true;
}

static bool check_room(const void *destination, size_t size, uint64_t needed, ingot_error *error) {
    return (destination ? size : 0) >= needed ||
           REFUSE_LAYOUT(error, "the destination has room for %llu bytes, but %llu are needed",
                         (unsigned long long)(destination ? size : 0), (unsigned long long)needed);
}

bool ingot_pack_vertices(void *destination, size_t size, const ingot_primitive *primitive,
                         const ingot_vertex_layout *layout, ingot_error *error) {
    ingot__error_clear(error);
    uint32_t stride = 0;
    return check_layout(&stride, layout, error) &&
           check_room(destination, size, (uint64_t)primitive->vertex_count * stride, error) &&
           ingot__pack_some_vertices(destination, &(vertex_selection){primitive, .count = primitive->vertex_count},
                                     &(ingot_vertex_layout){layout->elements, layout->element_count, stride}, error);
}

ingot_index_format ingot_index_format_for(uint32_t vertex_count) {
    return vertex_count <= UINT16_MAX ? INGOT_INDEX_UINT16 : INGOT_INDEX_UINT32;
}

bool ingot_pack_indices(void *destination, size_t size, const uint32_t *indices, uint32_t count,
                        ingot_index_format format, uint32_t base_vertex, ingot_error *error) {
    ingot__error_clear(error);
    bool narrow = format == INGOT_INDEX_UINT16;
    if (!narrow && format != INGOT_INDEX_UINT32) return REFUSE_LAYOUT(error, "an index has 2 or 4 bytes");
    if (!check_room(destination, size, (uint64_t)count * format, error)) return false;
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) highest = MAX(highest, indices[i]);
    if (count > 0 && (uint64_t)highest + base_vertex >= (narrow ? UINT16_MAX : UINT32_MAX)) {
        return REFUSE_LAYOUT(error,
                             "index %u with a base vertex of %u does not fit %d bits, whose highest value is reserved",
                             highest, base_vertex, narrow ? 16 : 32);
    }
    uint8_t *bytes = destination;
    for (size_t i = 0; narrow && i < count; i++)
        memcpy(bytes + 2 * i, &(uint16_t){(uint16_t)(indices[i] + base_vertex)}, 2);
    for (size_t i = 0; !narrow && i < count; i++) memcpy(bytes + 4 * i, &(uint32_t){indices[i] + base_vertex}, 4);
    return true;
}
