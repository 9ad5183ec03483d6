// The general reader of objects and lists of objects. It looks each key up in the object's schema, and reads the value
// as its row says. In a list it takes over the elements that other threads have read ahead.
#include "gltf/parse/reader.h"

#include "base/limits.h"

static bool key_is(text_span key, const char *text, size_t length) {
    return key.length == length && key.text[0] == text[0] && memcmp(key.text, text, length) == 0;
}

const char *ingot__close_object(gltf_reader *state, const char *at, const schema *shape, uint32_t present) {
    const char *after = close_with(state, at, '}');
    for (uint32_t i = 0; after && i < shape->field_count; i++) {
        const schema_field *row = &shape->fields[i];
        if (!(row->flags & (REQUIRED | EXPECTED)) || (present >> i & 1)) continue;
        enter(state, row->key.text + 1, row->key.length - 2U);
        if (row->flags & REQUIRED) return ingot__reader_refuse(state, at, "%s is required, but absent", row->key.text);
        after = leave(state, ingot__reader_note(state, REPORT_PROPERTY_MISSING) ? after : NULL);
    }
    return after;
}

// A value of another type stands where an object should.
static COLD const char *read_non_object(gltf_reader *state, const char *at, const schema *shape, void *object) {
    if (shape->is_lenient && shape->defaults) memcpy(object, shape->defaults, shape->size);
    return ingot__reader_mismatch(state, at, &(schema_field){.flags = shape->is_lenient ? LENIENT : 0}, "an object");
}

ALWAYS_INLINE const char *read_object(gltf_reader *state, const char *at, const schema *shape, void *object) {
    if (UNLIKELY(*at != '{')) return read_non_object(state, at, shape, object);
    if (shape->read) return shape->read(state, at, object);
    if (shape->defaults) memcpy(object, shape->defaults, shape->size);
    uint32_t present = 0;
    at = skip_space(state, at + 1);
    for (bool has_more = *at != '}'; has_more; has_more = next_item(state, &at)) {
        at = ingot__read_member(state, at, shape, object, &present);
        if (!at) return NULL;
    }
    if (shape->present_offset) memcpy((uint8_t *)object + shape->present_offset, &present, sizeof present);
    return ingot__close_object(state, at, shape, present);
}

const char *ingot__read_object(gltf_reader *state, const char *at, const schema *shape, void *object) {
    return read_object(state, at, shape, object);
}

// Picks up the run that another thread has read from exactly here, if there is one.
static const element_run *run_at(gltf_reader *state, const char *at, const schema *shape) {
    while (state->next_run < state->runs_end && state->next_run->begin < at) state->next_run++;
    const element_run *run = state->next_run;
    if (run == state->runs_end || run->begin != at || run->schema != shape) return NULL;
    for (size_t i = 0; i < COLLECTION_COUNT; i++) {
        state->summary.reference_end[i] = MAX(state->summary.reference_end[i], run->summary.reference_end[i]);
    }
    state->summary.extensions_found |= run->summary.extensions_found;
    return run;
}

const char *ingot__read_elements(gltf_reader *state, const char *at, const schema *shape, const char *stop,
                                 const char **read_until) {
    assert(state->depth > 0 && shape->size > 0);
    path_step *step = &state->path[state->depth - 1];
    do {
        const element_run *run = state->next_run != state->runs_end ? run_at(state, at, shape) : NULL;
        if (run) {
            if (!push_bytes(state, run->objects.at, run->objects.count * sizeof(void *))) return NULL;
            step->value += run->objects.count;
            at = run->end;
        } else {
            size_t mark = state->stack.count;
            const char *begin = at;
            void *object = arena_allocate(state->memory, 1, shape->size);
            at = object && at < state->give_up_at ? read_object(state, at, shape, object) : NULL;
            state->stack.count = mark;
            if (!at || !push_bytes(state, &object, sizeof object)) return NULL;
            if (!job_pace(state->work, 2 * (uint64_t)(at - begin))) return NULL;
            step->value++;
        }
        *read_until = at;
    } while (next_item(state, &at) && at < stop);
    return *read_until;
}

// A material takes hundreds of bytes for the three of "{},". So if the rest of the text has room for more than the
// limit, they are counted before any is read. The real reading finds whatever fault stops the count.
static bool check_material_count(const gltf_reader *state, const char *at) {
    if ((uint64_t)(state->scanner.end - at) / 3 < state->limits->materials) return true;
    gltf_reader ahead = {.scanner = state->scanner};
    uint64_t count = 0;
    for (bool has_more = true; has_more; has_more = next_item(&ahead, &at)) {
        at = ingot__json_skip_value(&ahead.scanner, at, state->depth + 1);
        if (!at) break;
        count++;
    }
    return CHECK_LIMIT(state->work, state->limits, materials, count, AT_POINTER("/materials"));
}

static const char *read_object_list(gltf_reader *state, const char *at, const schema_field *row, void *value) {
    if (*at != '[') return ingot__reader_mismatch(state, at, row, "an array");
    object_list objects = {0};
    at = skip_space(state, at + 1);
    if (*at == ']') {
        if (!ingot__reader_note(state, REPORT_EMPTY_COLLECTION)) return NULL;
    } else {
        size_t mark = state->stack.count;
        const char *read_until;
        if (row->schema->is_of_material && !check_material_count(state, at)) return NULL;
        enter(state, NULL, 0);
        at = leave(state, ingot__read_elements(state, at, row->schema, state->scanner.end + 1, &read_until));
        if (!at) return NULL;
        at = skip_space(state, at);
        size_t count = (state->stack.count - mark) / sizeof(void *);
        if (count >= INGOT_NONE) return ingot__reader_refuse(state, at, "more elements than 32 bits can count");
        objects = (object_list){pop_bytes(state, state->memory, mark, 0), (uint32_t)count};
        if (!objects.at) return NULL;
    }
    memcpy(value, &objects, sizeof objects);
    return close_with(state, at, ']');
}

// The path holds the key.
ALWAYS_INLINE const char *read_row(gltf_reader *state, const char *at, const schema *shape, const schema_field *row,
                                   void *object) {
    void *value = (uint8_t *)object + row->offset;
    switch (row->kind) {
    case VALUE_PART:
        if (row->offset) *(bool *)value = true;
        return read_object(state, at, row->schema, object);
    case VALUE_OBJECT: {
        void *child = arena_allocate(state->memory, 1, row->schema->size);
        memcpy(value, &child, sizeof child);
        return child ? ingot__read_object(state, at, row->schema, child) : NULL;
    }
    case VALUE_OBJECT_LIST: return read_object_list(state, at, row, value);
    case VALUE_ATTRIBUTES: return ingot__read_attributes(state, at, row, value, NULL);
    case VALUE_EXTRAS: return ingot__read_extras(state, at, value);
    case VALUE_EXTENSIONS: return ingot__read_extensions(state, at, shape, object, value);
    default: return ingot__read_value(state, at, row, value);
    }
}

const char *ingot__read_field(gltf_reader *state, const char *at, const schema *shape, const schema_field *row,
                              void *object) {
    if (row->key.length == 0) return read_row(state, at, shape, row, object);
    enter(state, row->key.text + 1, row->key.length - 2U);
    return leave(state, read_row(state, at, shape, row, object));
}

static const char *read_null(gltf_reader *state, const char *at, const schema_field *row) {
    if (row && (row->flags & REQUIRED))
        return ingot__reader_refuse(state, at, "%s is required, but null", row->key.text);
    return ingot__reader_note(state, REPORT_NULL_VALUE) ? at + 4 : NULL;
}

// Looks up the member that the path ends with. The first two steps lead to the material, and the later ones are known
// keys, so only the last could need escaping. No key in the tables does.
static bool find_material_row(schema_field *row, const gltf_reader *state, text_span key) {
    if (memchr(key.text, '/', key.length) || memchr(key.text, 0, key.length)) return false;
    char pointer[POINTER_CAPACITY];
    size_t length = 0;
    for (const path_step *step = state->path + 2; step < state->path + state->depth; step++) {
        assert(step->key);
        if (length + 1 + step->value >= sizeof pointer) return false;
        pointer[length] = '/';
        memcpy(pointer + length + 1, step->key, step->value);
        length += 1 + step->value;
    }
    pointer[length] = 0;
    return ingot__material_field(row, pointer);
}

// A member for which the schema has no row. The path holds the key.
static const char *read_other_member(gltf_reader *state, const char *at, text_span key, const schema *shape,
                                     void *object) {
    if (key_is(key, "extras", 6)) return ingot__read_extras(state, at, NULL);
    if (key_is(key, "extensions", 10)) {
        return is_null(at) ? read_null(state, at, NULL) : ingot__read_extensions(state, at, shape, object, NULL);
    }
    schema_field row;
    if (shape->is_of_material && find_material_row(&row, state, key))
        return is_null(at) ? read_null(state, at, NULL) : ingot__read_field(state, at, shape, &row, object);
    // When reading ahead, an unknown key most likely means that the schema was guessed wrongly.
    return state->report ? ingot__json_skip_value(&state->scanner, at, state->depth) : NULL;
}

// Reads a key and its colon, and returns the position of the value. `*index` is the key's row, or the number of rows.
ALWAYS_INLINE const char *find_row(gltf_reader *state, const char *at, const schema *shape, text_span *key,
                                   uint32_t *index) {
    // Nearly every key is spelled as in its row, and need not be scanned first.
    for (*index = 0; *index < shape->field_count; ++*index) {
        const keyword *word = &shape->fields[*index].key;
        if (word->text[1] != at[1] || !keyword_is_at(word, at) || at[word->length] != ':') continue;
        *key = (text_span){at + 1, word->length - 2U};
        return skip_space(state, at + word->length + 1);
    }
    at = ingot__read_key(state, at, key);
    for (*index = 0; at && *index < shape->field_count; ++*index) {
        const keyword *word = &shape->fields[*index].key;
        if (key_is(*key, word->text + 1, word->length - 2U)) break;
    }
    return at;
}

const char *ingot__read_member(gltf_reader *state, const char *at, const schema *shape, void *object,
                               uint32_t *present) {
    text_span key;
    uint32_t index;
    at = find_row(state, at, shape, &key, &index);
    if (!at) return NULL;
    enter(state, key.text, key.length);
    if (index == shape->field_count) return leave(state, read_other_member(state, at, key, shape, object));

    const schema_field *row = &shape->fields[index];
    if (is_null(at) && row->kind != VALUE_EXTRAS) return leave(state, read_null(state, at, row));
    if ((*present >> index & 1) && !ingot__reader_note(state, REPORT_DUPLICATE_KEY)) return NULL;
    *present |= 1U << index;
    state->depth--;
    return ingot__read_field(state, at, shape, row, object);
}
