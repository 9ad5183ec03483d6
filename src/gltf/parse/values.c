// Reads numbers, strings and lists of them, however they are spelled. A value of the wrong type is refused, or reported
// and skipped if its field is lenient. A list is collected on the reader's stack, and then moved to memory of its exact
// size.
#include "base/text.h"
#include "base/vector.h"
#include "gltf/parse/reader.h"
#include "json/number.h"

// The decoded text of the string at `at`: in place, or in scratch memory if it has escapes.
static const char *read_string_text(gltf_reader *state, const char *at, text_span *text) {
    state->scanner.seen = 0;
    const char *after = json_skip_string(&state->scanner, at);
    if (!after || after > state->give_up_at) return NULL;
    *text = (text_span){at + 1, (size_t)(after - at) - 2};
    if (LIKELY(state->scanner.seen == 0)) return after;
    if ((state->scanner.seen & JSON_SAW_CONTROL) && !ingot__reader_note(state, REPORT_TEXT_CONTROL)) return NULL;
    if ((state->scanner.seen & JSON_SAW_NOT_UTF8) && !ingot__reader_note(state, REPORT_TEXT_REPAIRED)) return NULL;
    char *decoded = NEW(state->memory, char, text->length);
    if (!decoded) return NULL;
    *text = (text_span){decoded, ingot__json_unescape(decoded, text->text, text->length)};
    return after;
}

const char *ingot__read_key(gltf_reader *state, const char *at, text_span *key) {
    if (*at != '"') return ingot__json_fault(&state->scanner, at, "a key in quotes");
    at = read_string_text(state, at, key);
    if (!at) return NULL;
    at = skip_space(state, at);
    return *at == ':' ? skip_space(state, at + 1) : ingot__json_fault(&state->scanner, at, "':'");
}

const char *ingot__keep_text(gltf_reader *state, const char *text, size_t length) {
    bool has_zero = memchr(text, 0, length) != NULL;
    if (has_zero && !ingot__reader_note(state, REPORT_TEXT_ZERO)) return NULL;
    if (has_zero || !ingot__utf8_is_valid(text, length)) return ingot__utf8_repair(&state->work->result, text, length);
    return ingot__arena_string(&state->work->result, text, length);
}

static const char *read_string(gltf_reader *state, const char *at, const char **value) {
    text_span text;
    at = read_string_text(state, at, &text);
    if (!at || !value) return at;
    *value = state->scanner.seen ? ingot__keep_text(state, text.text, text.length)
                                 : ingot__arena_string(&state->work->result, text.text, text.length);
    return *value ? at : NULL;
}

static const char *read_keyword(gltf_reader *state, const char *at, const keyword *words, uint32_t *value) {
    text_span text;
    at = read_string_text(state, at, &text);
    *value = UNKNOWN_KEYWORD;
    for (uint32_t i = 0; at && words[i].length > 0; i++) {
        if (text.length + 2 == words[i].length && memcmp(text.text, words[i].text + 1, text.length) == 0) *value = i;
    }
    return at;
}

// The next quote, found without searching the stretch that reading ahead has shown to hold none.
static const char *find_quote(const gltf_reader *state, const char *at) {
    if (state->quoteless_begin && at < state->quoteless_begin) {
        const char *quote = memchr(at, '"', (size_t)(state->quoteless_begin - at));
        if (quote) return quote;
        at = state->quoteless_end;
    }
    return memchr(at, '"', (size_t)(state->scanner.end - at));
}

static const char *read_uri(gltf_reader *state, const char *at, text_span *value) {
    // A data URI can be most of the file, and its decoder checks every byte, so here only its end is looked for.
    const char *quote = memcmp(at + 1, "data:", 5) == 0 ? find_quote(state, at + 1) : NULL;
    const char *after = quote && quote[-1] != '\\' ? quote + 1 : json_skip_string(&state->scanner, at);
    if (after) *value = (text_span){at + 1, (size_t)(after - at) - 2};
    return after;
}

// Finishes a number that stands in quotes, given its end or NULL.
static const char *close_quoted_number(gltf_reader *state, const char *end) {
    if (end) end = skip_space(state, end);
    return end && *end == '"' && ingot__reader_note(state, REPORT_NUMBER_AS_STRING) ? end + 1 : NULL;
}

// These two read a number, or a string that spells one. They return NULL for anything else, without a fault.
static const char *scan_double(gltf_reader *state, const char *at, double *value) {
    if (*at != '"') return ingot__json_double(at, state->scanner.end, value);
    return close_quoted_number(state, ingot__json_double(skip_space(state, at + 1), state->scanner.end, value));
}

static const char *scan_float(gltf_reader *state, const char *at, float *value) {
    if (*at != '"') return ingot__json_float(at, state->scanner.end, value);
    return close_quoted_number(state, ingot__json_float(skip_space(state, at + 1), state->scanner.end, value));
}

// A whole number from 0 to `most`. `*is_read` stays false if the value was passed over with a note.
static const char *read_unsigned(gltf_reader *state, const char *at, const schema_field *row, uint64_t most,
                                 uint64_t *value, bool *is_read) {
    uint32_t small;
    const char *after = json_quick_integer(at, &small);
    double number = after ? small : 0;
    if (!after) after = scan_double(state, at, &number);
    if (after && number >= 0 && number <= (double)most && number == floor(number)) {
        *value = (uint64_t)number;
        *is_read = true;
        return after;
    }
    bool is_optional_reference = row->kind == VALUE_INTEGER && row->detail != IN_NOTHING && !(row->flags & REQUIRED);
    if (after && number == -1 && is_optional_reference)
        return ingot__reader_note(state, REPORT_NEGATIVE_REFERENCE) ? after : NULL;
    const char *expected =
        row->kind == VALUE_SIZE ? "a whole number of bytes, below 2^53" : "a whole number from 0 to 4294967294";
    return ingot__reader_mismatch(state, at, row, expected);
}

const char *ingot__read_index(gltf_reader *state, const char *at, const schema_field *row, uint32_t *value) {
    uint64_t number = 0;
    bool is_read = false;
    const char *after = read_unsigned(state, at, row, INGOT_NONE - 1, &number, &is_read);
    if (!is_read) return after;
    if (row->detail == IN_NOTHING || take_reference(state, row->detail, (uint32_t)number)) {
        memcpy(value, &(uint32_t){(uint32_t)number}, sizeof *value);
        return after;
    }
    if (row->flags & MAY_DANGLE) {
        char pointer[POINTER_CAPACITY];
        ingot__reader_pointer(pointer, state, state->depth);
        NOTE(state->dangling, REPORT_DANGLING_REFERENCE, AT_POINTER(pointer));
        return after;
    }
    static const char *const names[COLLECTION_COUNT] = {"accessors", "buffers",   "bufferViews", "cameras", "images",
                                                        "lights",    "materials", "meshes",      "nodes",   "samplers",
                                                        "scenes",    "skins",     "textures",    "variants"};
    return ingot__reader_refuse(state, at, "index %u is out of range: \"%s\" has %u entries", (unsigned)number,
                                names[row->detail], (unsigned)state->collection_sizes[row->detail]);
}

// Pushes the numbers of an array onto the stack, with NaN for null.
static const char *push_floats(gltf_reader *state, const char *at, const schema_field *row, bool *is_valid) {
    at = skip_space(state, at + 1);
    enter(state, NULL, 0);
    for (bool has_more = *at != ']'; has_more; has_more = next_item(state, &at)) {
        float value = NAN;
        const char *after = json_quick_float(at, &value);
        if (!after) after = scan_float(state, at, &value);
        if (!after) {
            value = NAN;
            after = is_null(at) ? at + 4 : ingot__reader_mismatch(state, at, row, "a number");
        }
        if (!after || after > state->give_up_at || !push_bytes(state, &value, sizeof value)) return NULL;
        *is_valid &= is_finite(value);
        state->path[state->depth - 1].value++;
        at = after;
    }
    state->depth--;
    return close_with(state, at, ']');
}

static const char *read_float(gltf_reader *state, const char *at, const schema_field *row, float *value) {
    float number;
    const char *after = scan_float(state, at, &number);
    if (!after) return ingot__reader_mismatch(state, at, row, "a number");
    // Exporters write the largest double for a far plane or a distance without a limit.
    double wide = 0;
    if (!is_finite(number) && ingot__json_double(at, state->scanner.end, &wide) && fabs(wide) <= DBL_MAX)
        number = copysignf(FLT_MAX, number);
    if (!is_finite(number)) return ingot__reader_note(state, REPORT_NUMBER_NOT_FINITE) ? after : NULL;
    *value = number;
    return after;
}

// Moves the floats from `mark` on off the stack and into the field.
static bool pop_floats(gltf_reader *state, size_t mark, const schema_field *row, void *value) {
    size_t count = (state->stack.count - mark) / sizeof(float);
    if (row->kind == VALUE_FLOATS) {
        memcpy(value, (uint8_t *)state->stack.items + mark, MIN(count, (size_t)row->detail) * sizeof(float));
        return true;
    }
    bool is_list = row->kind != VALUE_MATRIX;
    void *stored = pop_bytes(state, state->memory, mark, is_list ? sizeof(float_list) : 0);
    if (stored && is_list) ((float_list *)stored)->count = (uint32_t)MIN(count, (size_t)UINT32_MAX);
    memcpy(value, &stored, sizeof stored);
    return stored != NULL;
}

static const char *read_floats(gltf_reader *state, const char *at, const schema_field *row, void *value) {
    if (*at != '[') return ingot__reader_mismatch(state, at, row, "an array of numbers");
    size_t mark = state->stack.count;
    bool is_valid = true;
    const char *after = push_floats(state, at, row, &is_valid);
    if (!after) return NULL;
    size_t count = (state->stack.count - mark) / sizeof(float);
    bool has_fixed_length = row->kind == VALUE_FLOATS || row->kind == VALUE_MATRIX;
    bool succeeded = true;
    if (count == 0 || !is_valid) {
        report_code invalid = row->kind == VALUE_BOUNDS ? REPORT_BOUNDS_MISSING : REPORT_NUMBER_NOT_FINITE;
        succeeded = ingot__reader_note(state, count == 0 ? REPORT_EMPTY_COLLECTION : invalid);
    } else if (!has_fixed_length || count == row->detail) {
        succeeded = pop_floats(state, mark, row, value);
    } else if (row->flags & LENIENT) {
        succeeded = ingot__reader_note(state, REPORT_VALUE_MALFORMED) && pop_floats(state, mark, row, value);
    } else {
        return ingot__reader_refuse(state, at, "expected %u numbers, found %zu", (unsigned)row->detail, count);
    }
    state->stack.count = mark;
    return succeeded ? after : NULL;
}

// An accessor's min or max. The model's bounds are measured from the data, so a malformed value is only reported.
static const char *read_bounds(gltf_reader *state, const char *at, void *value) {
    static const schema_field lenient = {.kind = VALUE_BOUNDS, .flags = LENIENT};
    if (*at == '[') return read_floats(state, at, &lenient, value);
    return ingot__reader_note(state, REPORT_BOUNDS_MISSING) ? ingot__json_skip_value(&state->scanner, at, state->depth)
                                                            : NULL;
}

static const char *push_item(gltf_reader *state, const char *at, const schema_field *row) {
    if (row->kind == VALUE_INDEX_LIST) {
        uint32_t index = 0;
        const char *after = json_quick_integer(at, &index);
        if (!after || !take_reference(state, row->detail, index)) {
            index = INGOT_NONE;
            after = ingot__read_index(state, at, row, &index);
        }
        if (!after || after > state->give_up_at) return NULL;
        return index == INGOT_NONE || push_bytes(state, &index, sizeof index) ? after : NULL;
    }
    const char *text = NULL;
    at = *at == '"' ? read_string(state, at, &text) : ingot__reader_refuse_type(state, at, "a string");
    return at && push_bytes(state, &text, sizeof text) ? at : NULL;
}

// A list of indices or of strings.
static const char *read_list(gltf_reader *state, const char *at, const schema_field *row, void *value) {
    if (*at != '[') return ingot__reader_mismatch(state, at, row, "an array");
    at = skip_space(state, at + 1);
    if (*at == ']') return ingot__reader_note(state, REPORT_EMPTY_COLLECTION) ? at + 1 : NULL;
    size_t mark = state->stack.count;
    enter(state, NULL, 0);
    size_t *index = &state->path[state->depth - 1].value;
    do {
        at = *index < INGOT_NONE ? push_item(state, at, row)
                                 : ingot__reader_refuse(state, at, "more elements than 32 bits can count");
        if (!at) return NULL;
        ++*index;
    } while (next_item(state, &at));
    size_t item_size = row->kind == VALUE_INDEX_LIST ? sizeof(uint32_t) : sizeof(const char *);
    uint32_t count = (uint32_t)((state->stack.count - mark) / item_size);
    state->depth--;

    void *items = pop_bytes(state, state->memory, mark, row->kind == VALUE_INDEX_LIST ? sizeof(index_list) : 0);
    if (!items) return NULL;
    if (row->kind == VALUE_INDEX_LIST) {
        ((index_list *)items)->count = count;
        *(const index_list **)value = items;
    } else {
        *(string_list *)value = (string_list){items, count};
    }
    return close_with(state, at, ']');
}

static const char *read_bool(gltf_reader *state, const char *at, const schema_field *row, bool *value) {
    bool is_true = memcmp(at, "true", 4) == 0;
    if (!is_true && memcmp(at, "false", 5) != 0) return ingot__reader_mismatch(state, at, row, "true or false");
    *value = is_true;
    return at + (is_true ? 4 : 5);
}

// A version that is a number becomes the string that it stands for: 2 gives "2.0".
static const char *read_version_number(gltf_reader *state, const char *at, const schema_field *row,
                                       const char **value) {
    const char *after = ingot__json_double(at, state->scanner.end, &(double){0});
    if (!after) return ingot__reader_mismatch(state, at, row, "a string");
    *value = after - at == 1 && *at == '2' ? "2.0" : ingot__keep_text(state, at, (size_t)(after - at));
    return *value && ingot__reader_note(state, REPORT_VALUE_MALFORMED) ? after : NULL;
}

const char *ingot__read_value(gltf_reader *state, const char *at, const schema_field *row, void *value) {
    switch (row->kind) {
    case VALUE_INTEGER: return ingot__read_index(state, at, row, value);
    case VALUE_SIZE: return read_unsigned(state, at, row, ((uint64_t)1 << 53) - 1, value, &(bool){false});
    case VALUE_BOOL: return read_bool(state, at, row, value);
    case VALUE_FLOATS: return row->detail == 1 ? read_float(state, at, row, value) : read_floats(state, at, row, value);
    case VALUE_MATRIX:
    case VALUE_FLOAT_LIST: return read_floats(state, at, row, value);
    case VALUE_BOUNDS: return read_bounds(state, at, value);
    case VALUE_INDEX_LIST:
    case VALUE_STRING_LIST: return read_list(state, at, row, value);
    case VALUE_VERSION: return *at == '"' ? read_string(state, at, value) : read_version_number(state, at, row, value);
    default: break;
    }
    if (*at != '"') return ingot__reader_mismatch(state, at, row, "a string");
    if (row->kind == VALUE_KEYWORD) return read_keyword(state, at, row->keywords, value);
    if (row->kind == VALUE_URI) return read_uri(state, at, value);
    return read_string(state, at, row->kind == VALUE_STRING ? value : NULL);
}
