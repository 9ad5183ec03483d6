#include "gltf/storage/uri.h"

#include "base/path.h"
#include "base/text.h"
#include "json/scan.h"

bool ingot__keep_absence(job *work, fetched *result, const char *cause) {
    result->data = NULL;
    result->cause = cause;
    result->absence = NEW_COPY(&work->scratch, ingot_error, work->error, 1);
    if (result->absence) ingot__error_clear(work->error);
    return result->absence != NULL;
}

static int hex_digit(char c) {
    if (c >= '0' && c <= '9') return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

size_t ingot__percent_decode(char *text, size_t length) {
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        bool is_encoded = text[i] == '%' && hex_digit(text[i + 1]) >= 0 && hex_digit(text[i + 2]) >= 0;
        text[kept++] = (char)(is_encoded ? 16 * hex_digit(text[i + 1]) + hex_digit(text[i + 2]) : text[i]);
        if (is_encoded) i += 2;
    }
    text[kept] = 0;
    return kept;
}

char *ingot__unescape_uri(job *work, text_span uri, size_t *length, place where) {
    json_scanner scanner = {.end = uri.text + uri.length};
    if (!ingot__json_finish_string(&scanner, uri.text)) {
        ingot__error_set(work->error, INGOT_ERROR_SYNTAX, where, "malformed JSON: expected %s", scanner.expected);
        return NULL;
    }
    char *text = NEW(&work->scratch, char, (uint64_t)uri.length + 1);
    if (!text) return NULL;
    *length = ingot__json_unescape(text, uri.text, uri.length);
    text[*length] = 0;
    return text;
}

typedef struct known_file {
    const uint8_t *data;
    uint64_t size;
    bool is_in_other_case;
} known_file;

static bool remember(fetcher *state, const char *path, known_file file) {
    job *work = state->report->work;
    uint32_t *index = ingot__table_entry(&work->scratch, &state->file_by_path, path, strlen(path));
    known_file *added = index ? APPEND(&work->scratch, &state->files, known_file) : NULL;
    if (!added) return false;
    *index = (uint32_t)state->files.count - 1;
    *added = file;
    return true;
}

static const known_file *recall(const fetcher *state, const char *path) {
    uint32_t index = ingot__table_find(&state->file_by_path, path, strlen(path));
    return index == INGOT_NONE ? NULL : (const known_file *)state->files.items + index;
}

static lookup read_file(fetcher *state, known_file *contents, input *file, const char *relative, uint32_t buffer,
                        place where) {
    job *work = state->report->work;
    const char *key = ingot__path_join(&work->scratch, relative, "");
    if (!key) return LOOKUP_FAILED;
    if (recall(state, key)) {
        *contents = *recall(state, key);
        return LOOKUP_FOUND;
    }
    lookup outcome = ingot__input_open_related(work, file, state->from, relative, where);
    if (outcome != LOOKUP_FOUND && outcome != LOOKUP_FOUND_IN_OTHER_CASE) return outcome;
    *contents = (known_file){state->read_buffer(work, state->read_context, buffer, file, 0, file->size), file->size,
                             outcome != LOOKUP_FOUND};
    ingot__input_close(file);
    return contents->data && remember(state, key, *contents) ? LOOKUP_FOUND : LOOKUP_FAILED;
}

static bool has_scheme(const char *uri) {
    size_t length = strspn(uri, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.");
    return length > 1 && uri[length] == ':';
}

static bool replace_backslashes(char *path) {
    bool has_any = false;
    for (char *slash = strchr(path, '\\'); slash; slash = strchr(slash, '\\')) {
        *slash = '/';
        has_any = true;
    }
    return has_any;
}

static bool fetch_file(fetcher *state, fetched *result, size_t length, uint32_t buffer, place where) {
    job *work = state->report->work;
    char *decoded = ingot__arena_string(&work->scratch, result->uri, length);
    char *literal = ingot__arena_string(&work->scratch, result->uri, length);
    if (!decoded || !literal) return false;
    bool has_zero = ingot__percent_decode(decoded, length) != strlen(decoded);
    bool is_local = !has_scheme(literal) || strncmp(literal, "file:", 5) == 0;
    bool is_absolute = has_scheme(literal) || ingot__path_is_absolute(decoded);
    if (has_zero || !is_local || (is_absolute && buffer != INGOT_NONE)) {
        const char *cause = has_zero ? "holds a zero byte, as no file name does"
                                     : "is not a relative path; put the file beside the model and refer to it by name";
        ingot__error_set(work->error, INGOT_ERROR_PATH, where, "\"%.200s\" %s", result->uri, cause);
        result->is_forbidden = !has_zero;
        return ingot__keep_absence(work, result, cause);
    }
    if (replace_backslashes(decoded) && !is_absolute)
        NOTE(state->report, REPORT_URI_BACKSLASH, where, .detail = result->uri);
    replace_backslashes(literal);
    const char *relative = is_absolute && strrchr(decoded, '/') ? strrchr(decoded, '/') + 1 : decoded;

    known_file contents = {0};
    input file, literal_file;
    lookup outcome = read_file(state, &contents, &file, relative, buffer, where);
    if (outcome == LOOKUP_MISSING && !is_absolute && strcmp(literal, decoded) != 0) {
        lookup second = read_file(state, &contents, &literal_file, literal, buffer, where);
        if (second == LOOKUP_FOUND) NOTE(state->report, REPORT_URI_NOT_ENCODED, where, .detail = result->uri);
        if (second == LOOKUP_FOUND || second == LOOKUP_FAILED) outcome = second;
    }
    if (outcome == LOOKUP_FAILED) return false;
    if (outcome != LOOKUP_FOUND) {
        ingot__input_refuse(work, &file, outcome, result->uri, where);
        result->is_forbidden = outcome == LOOKUP_OUTSIDE_ROOT || outcome == LOOKUP_NO_FOLDER;
        return ingot__keep_absence(work, result, ingot__lookup_cause(outcome));
    }
    if (is_absolute) NOTE(state->report, REPORT_URI_ABSOLUTE, where, .detail = result->uri);
    if (contents.is_in_other_case) NOTE(state->report, REPORT_URI_LETTER_CASE, where, .detail = result->uri);
    result->data = contents.data;
    result->size = contents.size;
    return true;
}

bool ingot__fetch(fetcher *state, fetched *result, text_span uri, uint32_t buffer, place where) {
    job *work = state->report->work;
    *result = (fetched){.uri = ""};
    if (ingot__is_data_uri(uri) && uri.text[strcspn(uri.text, ",\\\"")] == ',')
        return ingot__fetch_data(state, result, uri, true, where);
    size_t length = 0;
    char *text = ingot__unescape_uri(work, uri, &length, where);
    if (!text) return false;
    if (ingot__is_data_uri((text_span){text, length}))
        return ingot__fetch_data(state, result, (text_span){text, length}, false, where);
    if (!ingot__utf8_is_valid(text, length)) NOTE(state->report, REPORT_TEXT_REPAIRED, where);
    result->uri = text;
    return fetch_file(state, result, length, buffer, where);
}

const char *ingot__file_uri(job *work, text_span uri, place where) {
    size_t length = 0;
    const char *text = ingot__is_data_uri(uri) ? "" : ingot__unescape_uri(work, uri, &length, where);
    return text ? ingot__utf8_repair(&work->result, text, length) : NULL;
}
