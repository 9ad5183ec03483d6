// Reads "extras" and "extensions": what the registry binds goes into the document, and the rest is kept as JSON text.
#include <stdio.h>

#include "base/text.h"
#include "gltf/extensions.h"
#include "gltf/parse/reader.h"
#include "json/number.h"

// Pushes checked text as strict JSON: control characters escaped, and null for the numbers that JSON lacks.
static bool push_repaired(gltf_reader *state, const char *at, const char *end) {
    bool succeeded = true;
    for (bool in_string = false; succeeded && at < end;) {
        const char *number_end = in_string ? NULL : ingot__json_float(at, state->scanner.end, &(float){0});
        size_t length = number_end ? (size_t)(number_end - at) : *at == '\\' ? 2 : ingot__utf8_sequence(at, end);
        if (number_end && number_end[-1] > '9') {
            succeeded = push_bytes(state, "null", 4);
        } else if (in_string && (length == 0 || (unsigned char)*at < ' ')) {
            char escape[8];
            succeeded = push_bytes(
                state, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", length ? (unsigned)*at : 0xfffdU));
        } else {
            succeeded = push_bytes(state, at, length);
        }
        in_string ^= *at == '"';
        at += MAX(length, 1U);
    }
    return succeeded;
}

// Pushes the text from `begin` to the end of the value at `at`, and returns that end.
static const char *push_json(gltf_reader *state, const char *begin, const char *at) {
    const char *after = ingot__json_skip_value(&state->scanner, at, state->depth);
    if (!after || after > state->give_up_at) return NULL;
    uint32_t seen = state->scanner.seen;
    if ((seen & ~(uint32_t)JSON_SAW_ESCAPE) == 0)
        return push_bytes(state, begin, (size_t)(after - begin)) ? after : NULL;
    bool succeeded = (!(seen & JSON_SAW_NOT_UTF8) || ingot__reader_note(state, REPORT_TEXT_REPAIRED)) &&
                     (!(seen & JSON_SAW_CONTROL) || ingot__reader_note(state, REPORT_TEXT_CONTROL)) &&
                     (!(seen & JSON_SAW_NOT_FINITE) || ingot__reader_note(state, REPORT_NUMBER_NOT_FINITE));
    return succeeded && push_repaired(state, begin, after) ? after : NULL;
}

// The annotation of the object whose member is being read.
static ingot_annotation *annotation_here(gltf_reader *state) {
    if (!state->report) return NULL;
    job *work = state->work;
    list *annotations = &state->doc->annotations;
    char pointer[POINTER_CAPACITY];
    ingot__reader_pointer(pointer, state, state->depth - 1);
    uint32_t *index = ingot__table_entry(&work->scratch, &state->annotation_by_pointer, pointer, strlen(pointer));
    if (!index) return NULL;
    if (*index != INGOT_NONE) return (ingot_annotation *)annotations->items + *index;
    *index = (uint32_t)annotations->count;
    ingot_annotation *added = APPEND(&work->scratch, annotations, ingot_annotation);
    if (added) *added = (ingot_annotation){ingot__arena_string(&work->result, pointer, strlen(pointer)), "", ""};
    return added && added->pointer ? added : NULL;
}

static bool pop_json(gltf_reader *state, size_t mark, const char **json) {
    *json = push_bytes(state, "", 1) ? pop_bytes(state, &state->work->result, mark, 0) : NULL;
    return *json != NULL;
}

const char *ingot__read_extras(gltf_reader *state, const char *at, const char **json) {
    size_t mark = state->stack.count;
    state->scanner.seen = 0;
    at = push_json(state, at, at);
    ingot_annotation *annotation = at && !json ? annotation_here(state) : NULL;
    if (annotation) json = &annotation->extras;
    return at && json && pop_json(state, mark, json) ? at : NULL;
}

static bool record_name(gltf_reader *state, extension_id id, text_span name) {
    if (id != EXTENSION_COUNT) {
        state->summary.extensions_found |= (uint64_t)1 << id;
        return true;
    }
    uint32_t *known =
        state->report ? ingot__table_entry(&state->work->scratch, &state->doc->unknown_by_name, name.text, name.length)
                      : NULL;
    if (!known || *known != INGOT_NONE) return known != NULL;
    *known = 1;
    const char **added = APPEND(&state->work->scratch, &state->doc->unknown_extensions, const char *);
    if (added) *added = ingot__keep_text(state, name.text, name.length);
    return added && *added;
}

// One member of "extensions". Its text is pushed if the model does not hold it in another form.
static const char *read_extension(gltf_reader *state, const char *at, const schema *parent, void *object, size_t mark) {
    const char *begin = at;
    text_span name;
    at = ingot__read_key(state, at, &name);
    if (!at) return NULL;
    uint32_t seen_in_key = state->scanner.seen;
    enter(state, name.text, name.length);
    if (is_null(at)) return leave(state, ingot__reader_note(state, REPORT_NULL_VALUE) ? at + 4 : NULL);

    extension_id id = ingot__extension_id(name.text, name.length);
    const ingot_extension_info *info = ingot_extension_at(id);
    const schema_field *row = info ? ingot__extension_field(id, parent) : NULL;
    bool is_misplaced = info && !row && info->support < INGOT_SUPPORT_PASSED_THROUGH;
    if (row && row->kind == VALUE_EXTRAS) row = NULL;  // It belongs here, and stays JSON.
    if (!record_name(state, id, name)) return NULL;
    if (is_misplaced && !ingot__reader_note(state, REPORT_EXTENSION_MISPLACED)) return NULL;
    if (!row && *at != '{' && !ingot__reader_note(state, REPORT_VALUE_MALFORMED)) return NULL;
    const char *after = row ? ingot__read_field(state, at, parent, row, object) : at;
    if (row && ingot__extension_feature(id)) ((doc_material *)object)->values.features |= ingot__extension_feature(id);
    if (after && (!row || !info->claimed || ingot__caller_claims(state->options, name.text, name.length))) {
        state->scanner.seen = seen_in_key;
        after = push_bytes(state, state->stack.count == mark ? "{" : ",", 1) ? push_json(state, begin, at) : NULL;
    }
    return leave(state, after);
}

const char *ingot__read_extensions(gltf_reader *state, const char *at, const schema *parent, void *object,
                                   const char **json) {
    // Writers in PHP and Lua cannot tell an empty object from an empty array.
    bool is_empty_array = *at == '[' && *skip_space(state, at + 1) == ']';
    if (is_empty_array)
        return ingot__reader_note(state, REPORT_EMPTY_COLLECTION) ? skip_space(state, at + 1) + 1 : NULL;
    if (*at != '{') return ingot__reader_refuse_type(state, at, "an object");
    size_t mark = state->stack.count;
    at = skip_space(state, at + 1);
    for (bool has_more = *at != '}'; has_more; has_more = next_item(state, &at)) {
        at = read_extension(state, at, parent, object, mark);
        if (!at) return NULL;
    }
    at = close_with(state, at, '}');
    if (!at || state->stack.count == mark) return at;
    ingot_annotation *annotation = json ? NULL : annotation_here(state);
    if (annotation) json = &annotation->extensions;
    return json && push_bytes(state, "}", 1) && pop_json(state, mark, json) ? at : NULL;
}
