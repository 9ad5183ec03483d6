// Reports and errors at the reader's position. The reader keeps its path as a stack of keys and indices, which is
// spelled out as a JSON pointer only when there is something to say.
#include <stdio.h>

#include "gltf/parse/reader.h"

void ingot__reader_pointer(char pointer[POINTER_CAPACITY], const gltf_reader *state, uint32_t end) {
    // Room is kept for one more step of the longest kind: a slash and twenty digits.
    const size_t last = POINTER_CAPACITY - 24;
    size_t length = 0;
    for (const path_step *step = state->path; step < state->path + end && length < last; step++) {
        pointer[length++] = '/';
        if (!step->key) length += (size_t)snprintf(pointer + length, POINTER_CAPACITY - length, "%zu", step->value);
        for (size_t i = 0; step->key && i < step->value && length < last; i++) {
            char c = step->key[i];
            if (c == '~' || c == '/') pointer[length++] = '~';
            pointer[length++] = (char)(c == '~' ? '0' : c == '/' ? '1' : c == 0 ? '?' : c);
        }
    }
    pointer[length] = 0;
}

bool ingot__reader_note(gltf_reader *state, report_code code) {
    if (!state->report) return false;
    char pointer[POINTER_CAPACITY];
    ingot__reader_pointer(pointer, state, state->depth);
    NOTE(state->report, code, AT_POINTER(pointer));
    return true;
}

const char *ingot__reader_refuse(gltf_reader *state, const char *at, const char *format, ...) {
    if (!state->report) return NULL;
    char pointer[POINTER_CAPACITY], message[MESSAGE_CAPACITY];
    ingot__reader_pointer(pointer, state, state->depth);
    va_list arguments;
    va_start(arguments, format);
    ingot__message_format(message, format, arguments);
    va_end(arguments);
    ingot__error_set(state->work->error, INGOT_ERROR_INVALID, AT_POINTER(pointer), "%s", message);
    ingot__json_set_position(state->work->error, state->text, at);
    return NULL;
}

const char *ingot__reader_refuse_type(gltf_reader *state, const char *at, const char *expected) {
    const char *after = state->report ? ingot__json_skip_value(&state->scanner, at, state->depth) : NULL;
    if (!after) return NULL;
    if (*at == '{' || *at == '[') {
        return ingot__reader_refuse(state, at, "expected %s, found an %s", expected, *at == '{' ? "object" : "array");
    }
    return ingot__reader_refuse(state, at, "expected %s, found %.*s", expected, (int)MIN(after - at, 40), at);
}

const char *ingot__reader_mismatch(gltf_reader *state, const char *at, const schema_field *row, const char *expected) {
    if (!(row->flags & LENIENT)) return ingot__reader_refuse_type(state, at, expected);
    if (!ingot__reader_note(state, REPORT_VALUE_MALFORMED)) return NULL;
    return ingot__json_skip_value(&state->scanner, at, state->depth);
}
