// Checks vertex layouts, and packs vertices and indices for the GPU. Vertices are put together in blocks on the stack,
// element by element, and copied out whole, which suits write-combined GPU memory.
#include "base/error.h"
#include "base/vector.h"
#include "pack/vertex_formats.h"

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
    ingot_error *error;
    uint32_t stride;
    uint32_t first, count;  // The vertices of the block.
    const ingot_attribute *attributes[INGOT_MAX_VERTEX_ELEMENTS];
    const ingot_vertex_element *weight_elements[INGOT_MAX_VERTEX_ELEMENTS];  // Those of the primitive's own sets.
    uint32_t weight_element_count;
    bool has_weights;  // Both the layout and the primitive have some.
    uint8_t block[BLOCK_BYTES];
} packer;

static vertex_value default_value(const ingot_vertex_element *element) {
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

static double component_at(const ingot_attribute *attribute, size_t index) {
    switch (attribute->component_type) {
    case INGOT_UINT16: return ((const uint16_t *)attribute->data)[index];
    case INGOT_UINT32: return ((const uint32_t *)attribute->data)[index];
    default: return ((const float *)attribute->data)[index];
    }
}

static void copy_floats(packer *state, const ingot_vertex_element *element, const ingot_attribute *attribute) {
    size_t width = attribute->component_count, size = ingot_vertex_element_size(element);
    const float *from = (const float *)attribute->data + state->first * width;
    uint8_t *to = state->block + element->offset;
    // Copies of a constant size need no call.
    for (uint32_t i = 0; i < state->count; i++, from += width, to += state->stride) {
        switch (size) {
        case 4: memcpy(to, from, 4); break;
        case 8: memcpy(to, from, 8); break;
        case 12: memcpy(to, from, 12); break;
        default: memcpy(to, from, 16); break;
        }
    }
}

static bool pack_element(packer *state, uint32_t index) {
    const ingot_vertex_element *element = &state->layout->elements[index];
    const ingot_attribute *attribute = state->attributes[index];
    bool are_floats = attribute && attribute->component_type == INGOT_FLOAT;
    if (are_floats && element->format == INGOT_FORMAT_FLOAT &&
        ingot__element_components(element) <= attribute->component_count) {
        copy_floats(state, element, attribute);
        return true;
    }
    vertex_value values[BLOCK_VERTICES], fill = default_value(element);
    size_t width = attribute ? attribute->component_count : 0;
    for (size_t i = 0; i < state->count; i++) {
        values[i] = fill;
        for (size_t c = 0; c < MIN(width, 4); c++) {
            values[i].components[c] = component_at(attribute, (state->first + i) * width + c);
        }
    }
    uint32_t done = (uint32_t)ingot__encode_values(state->block + element->offset, state->stride, element, values,
                                                   state->count, attribute && !are_floats);
    return done == state->count ||
           REFUSE_LAYOUT(state->error,
                         "%s of vertex %u does not fit element %u's format, %s; use a wider one, or set `clamp`",
                         attribute ? attribute->name : "the default", state->first + done, index,
                         ingot__format_info(element->format)->name);
}

// Makes each a whole number of steps, and their sum exactly 1: the steps that are left after rounding down go to the
// weights that lost most.
static void round_weights(double *weights, size_t count, double steps) {
    assert(count <= MAX_WEIGHTS);
    double lost[MAX_WEIGHTS], sum = 0;
    for (size_t i = 0; i < count; i++) sum += weights[i];
    if (sum <= 0) return;
    uint32_t left = (uint32_t)steps;
    for (size_t i = 0; i < count; i++) {
        double exact = weights[i] / sum * steps;
        weights[i] = (uint32_t)exact;
        lost[i] = exact - weights[i];
        left -= (uint32_t)exact;
    }
    for (; left > 0; left--) {
        size_t most = 0;
        for (size_t i = 1; i < count; i++) most = lost[i] > lost[most] ? i : most;
        weights[most]++;
        lost[most] = -1;
    }
    for (size_t i = 0; i < count; i++) weights[i] /= steps;
}

static uint32_t count_influences(const ingot_primitive *primitive, uint32_t vertex) {
    uint32_t count = 0;
    for (uint32_t set = 0; set < primitive->influence_set_count; set++) {
        ingot_vec4 w = primitive->influence_sets[set].weights[vertex];
        count += (uint32_t)((w.x != 0) + (w.y != 0) + (w.z != 0) + (w.w != 0));
    }
    return count;
}

// All sets at once, because they share one sum.
static bool pack_weights(packer *state, uint32_t vertex) {
    double weights[MAX_WEIGHTS] = {0};
    uint32_t stored = 0;
    for (size_t i = 0; i < state->weight_element_count; i++) {
        const ingot_vertex_element *element = state->weight_elements[i];
        const ingot_attribute *attribute = state->attributes[element - state->layout->elements];
        for (size_t c = 0, count = ingot__element_components(element); c < count; c++) {
            weights[4 * i + c] = component_at(attribute, (size_t)vertex * 4 + c);
            stored += weights[4 * i + c] != 0;
        }
    }
    uint32_t influences = count_influences(state->primitive, vertex);
    if (stored < influences) {
        return REFUSE_LAYOUT(
            state->error,
            "the layout holds only %u of the %u weights of vertex %u; add room, or load with max_influences", stored,
            influences, vertex);
    }
    if (stored == 0) return true;
    ingot_vertex_format format = state->weight_elements[0]->format;
    if (format != INGOT_FORMAT_FLOAT) {
        round_weights(weights, 4 * (size_t)state->weight_element_count, ingot__format_info(format)->steps);
    }
    uint8_t *destination = state->block + (size_t)(vertex - state->first) * state->stride;
    for (size_t i = 0; i < state->weight_element_count; i++) {
        vertex_value value;
        memcpy(&value, &weights[4 * i], sizeof value);
        ingot__encode_values(destination + state->weight_elements[i]->offset, 0, state->weight_elements[i], &value, 1,
                             false);
    }
    return true;
}

static bool pack_block(packer *state) {
    for (uint32_t i = 0; i < state->layout->element_count; i++) {
        if (state->has_weights && is_weights(&state->layout->elements[i])) continue;
        if (!pack_element(state, i)) return false;
    }
    for (uint32_t i = 0; state->has_weights && i < state->count; i++) {
        if (!pack_weights(state, state->first + i)) return false;
    }
    return true;
}

static void find_attributes(packer *state) {
    for (uint32_t i = 0; i < state->layout->element_count; i++) {
        const ingot_vertex_element *element = &state->layout->elements[i];
        state->attributes[i] = element->semantic == INGOT_SEMANTIC_CUSTOM
                                   ? ingot_primitive_named_attribute(state->primitive, element->name)
                                   : ingot_primitive_attribute(state->primitive, element->semantic, element->set);
        if (!is_weights(element)) continue;
        state->has_weights = state->primitive->influence_set_count > 0;
        if (state->attributes[i]) state->weight_elements[state->weight_element_count++] = element;
    }
}

static bool check_room(const void *destination, size_t size, uint64_t needed, ingot_error *error) {
    return (destination ? size : 0) >= needed ||
           REFUSE_LAYOUT(error, "the destination has room for %llu bytes, but %llu are needed",
                         (unsigned long long)(destination ? size : 0), (unsigned long long)needed);
}

bool ingot_pack_vertices(void *destination, size_t size, const ingot_primitive *primitive,
                         const ingot_vertex_layout *layout, ingot_error *error) {
    ingot__error_clear(error);
    packer state = {.primitive = primitive, .layout = layout, .error = error};
    if (!check_layout(&state.stride, layout, error)) return false;
    if (!check_room(destination, size, (uint64_t)primitive->vertex_count * state.stride, error)) return false;
    find_attributes(&state);
    uint32_t most = MIN(BLOCK_BYTES / state.stride, (uint32_t)BLOCK_VERTICES);
    for (; state.first < primitive->vertex_count; state.first += state.count) {
        state.count = MIN(most, primitive->vertex_count - state.first);
        if (!pack_block(&state)) return false;
        memcpy((uint8_t *)destination + (size_t)state.first * state.stride, state.block,
               (size_t)state.count * state.stride);
    }
    return true;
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
