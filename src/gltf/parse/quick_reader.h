// An object reader for the compiler to specialise. Given a constant schema, read_quickly becomes straight code that
// knows the keys and takes the usual spelling of each value. Any other member goes to the general reader, so this file
// decides only speed, never meaning.
#ifndef INGOT_GLTF_PARSE_QUICK_READER_H
#define INGOT_GLTF_PARSE_QUICK_READER_H

#include "gltf/parse/reader.h"
#include "json/number.h"

// These return NULL for whatever they do not take.

FOLDED const char *quick_floats(gltf_reader *state, const char *at, float *values, size_t most, size_t *count) {
    if (*at != '[') return NULL;
    at = skip_space(state, at + 1);
    size_t read = 0;
    do {
        if (read == most) return NULL;
        const char *after = json_quick_float(at, &values[read]);
        if (UNLIKELY(!after)) {
            after = ingot__json_float(at, state->scanner.end, &values[read]);
            if (!after || values[read] - values[read] != 0) return NULL;
        }
        at = after;
        read++;
    } while (next_item(state, &at));
    *count = read;
    return *at == ']' ? at + 1 : NULL;
}

FOLDED const char *quick_vector(gltf_reader *state, const char *at, float *vector, size_t length) {
    float values[4];
    assert(length <= COUNT_OF(values));
    size_t count = 0;
    at = quick_floats(state, at, values, length, &count);
    if (!at || count != length) return NULL;
    memcpy(vector, values, length * sizeof(float));
    return at;
}

FOLDED const char *quick_bounds(gltf_reader *state, const char *at, const float_list **bounds) {
    float_list *read = arena_allocate(state->memory, 1, sizeof(float_list) + 4 * sizeof(float));
    size_t count = 0;
    at = read ? quick_floats(state, at, read->values, 4, &count) : NULL;
    if (!at) return NULL;
    read->count = (uint32_t)count;
    *bounds = read;
    return at;
}

FOLDED const char *quick_keyword(const char *at, const keyword *words, uint32_t *value) {
    UNROLLED for (uint32_t i = 0; words[i].length > 0; i++) {
        if (!keyword_is_at(&words[i], at)) continue;
        *value = i;
        return at + words[i].length;
    }
    return NULL;
}

// A short string with nothing to decode, copied in one piece.
FOLDED const char *quick_string(gltf_reader *state, const char *at, const char **value) {
    if (*at++ != '"') return NULL;
    size_t length = bytes_plain_length(at);
    length += bytes_plain_length(at + BYTES_WIDTH) & -(length / BYTES_WIDTH);
    if (at[length] != '"' || length == (size_t)2 * BYTES_WIDTH) return NULL;
    if (!value) return at + length + 1;
    char *copy = NEW(&state->work->result, char, (size_t)2 * BYTES_WIDTH);
    if (!copy) return NULL;
    memcpy(copy, at, (size_t)2 * BYTES_WIDTH);
    copy[length] = 0;
    *value = copy;
    return at + length + 1;
}

FOLDED const char *quick_value(gltf_reader *state, const char *at, const schema_field *row, void *value) {
    uint32_t number;
    switch (row->kind) {
    case VALUE_INTEGER:
    case VALUE_SIZE:
        at = json_quick_integer(at, &number);
        if (!at) return NULL;
        if (row->kind == VALUE_INTEGER && row->detail != IN_NOTHING && !take_reference(state, row->detail, number))
            return NULL;
        if (row->kind == VALUE_SIZE) *(uint64_t *)value = number;
        if (row->kind == VALUE_INTEGER) *(uint32_t *)value = number;
        return at;
    case VALUE_KEYWORD: return quick_keyword(at, row->keywords, value);
    case VALUE_FLOATS: return quick_vector(state, at, value, row->detail);
    case VALUE_BOUNDS: return quick_bounds(state, at, value);
    case VALUE_STRING: return quick_string(state, at, value);
    case VALUE_UNUSED_NAME: return quick_string(state, at, NULL);
    default: return NULL;
    }
}

// If the member at `*at` is this row's and new, reads it and returns true. `*at` is then NULL on failure.
FOLDED bool try_row(gltf_reader *state, const char **at, const schema *shape, uint32_t index, void *object,
                    uint32_t *present) {
    if (index >= shape->field_count) return false;
    const schema_field *row = &shape->fields[index];
    if (!keyword_is_at(&row->key, *at)) return false;
    const char *colon = *at + row->key.length;
    if (UNLIKELY(*colon != ':')) colon = skip_space(state, colon);
    if (UNLIKELY(*colon != ':' || (*present >> index & 1))) return false;

    const char *value = skip_space(state, colon + 1);
    const char *after = quick_value(state, value, row, (uint8_t *)object + row->offset);
    if (!after && is_null(value)) return false;
    *at = after ? after : ingot__read_field(state, value, shape, row, object);
    *present |= 1U << index;
    return true;
}

FOLDED const char *read_quickly(gltf_reader *state, const char *at, const schema *shape, void *object) {
    if (shape->defaults) memcpy(object, shape->defaults, shape->size);
    uint32_t present = 0;
    at = skip_space(state, at + 1);
    for (bool has_more = *at != '}'; has_more; has_more = next_item(state, &at)) {
        // Spelled out, because a loop would share one copy of the code that follows a match.
#define TRY(index) try_row(state, &at, shape, index, object, &present)
        if (!(TRY(0) || TRY(1) || TRY(2) || TRY(3) || TRY(4) || TRY(5) || TRY(6) || TRY(7) || TRY(8) || TRY(9))) {
            uint32_t updated = present;
            at = ingot__read_member(state, at, shape, object, &updated);
            present = updated;
        }
#undef TRY
        if (!at) return NULL;
    }
    uint32_t needed = 0;
    UNROLLED for (uint32_t i = 0; i < shape->field_count; i++) needed |=
        shape->fields[i].flags & (REQUIRED | EXPECTED) ? 1U << i : 0;
    if (shape->present_offset) memcpy((uint8_t *)object + shape->present_offset, &present, sizeof present);
    return LIKELY(*at == '}' && (present & needed) == needed) ? at + 1 : ingot__close_object(state, at, shape, present);
}

#endif
