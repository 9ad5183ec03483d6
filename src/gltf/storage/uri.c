// Resolves a URI to a file beside the model, and reads each file once. Common mistakes of exporters are tolerated and
// reported: backslashes, missing percent-encoding, the wrong letter case, and an image's absolute path.
#include "gltf/storage/uri.h"

#include "base/path.h"
#include "base/text.h"
#include "json/scan.h"

bool ingot__defer_error(job *work, const ingot_error **deferred) {
    assert(work->error->code != INGOT_OK);
    *deferred = NEW_COPY(&work->scratch, ingot_error, work->error, 1);
    if (*deferred) ingot__error_clear(work->error);
    return *deferred != NULL;
}

bool ingot__defer_fetch_error(job *work, fetched *result, const char *cause) {
    result->data = NULL;
    result->cause = cause;
    return ingot__defer_error(work, &result->read_error);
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

typedef struct cached_file {
    const uint8_t *data;
    uint64_t size;
    bool is_in_other_case;
} cached_file;

// Takes the file from those already read, or else reads it and adds it to them.
static lookup read_related_file(fetcher *state, cached_file *contents, input *file, const char *relative,
                                uint32_t buffer, place where) {
    job *work = state->report->work;
    const char *key = ingot__path_join(&work->scratch, relative, "");
    uint32_t *index = key ? ingot__table_entry(&work->scratch, &state->file_by_path, key, strlen(key)) : NULL;
    if (!index) return LOOKUP_FAILED;
    if (*index != INGOT_NONE) {
        *contents = ((const cached_file *)state->files.items)[*index];
        return LOOKUP_FOUND;
    }
    lookup outcome = ingot__input_open_related(work, file, state->from, relative, where);
    if (outcome != LOOKUP_FOUND && outcome != LOOKUP_FOUND_IN_OTHER_CASE) return outcome;
    *contents = (cached_file){state->read_buffer(work, state->read_context, buffer, file, 0, file->size), file->size,
                              outcome != LOOKUP_FOUND};
    ingot__input_close(file);
    cached_file *added = contents->data ? APPEND(&work->scratch, &state->files, cached_file) : NULL;
    if (!added) return LOOKUP_FAILED;
    *added = *contents;
    *index = (uint32_t)state->files.count - 1;
    return LOOKUP_FOUND;
}

static bool has_scheme(const char *uri) {
    size_t length = strspn(uri, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.");
    return length > 1 && uri[length] == ':';
}

static bool replace_backslashes(char *path) {
    bool has_any = strchr(path, '\\') != NULL;
    while ((path = strchr(path, '\\'))) *path = '/';
    return has_any;
}

// Tries the percent-decoded path first, and then the URI as it stands, which many exporters write without encoding it.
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
        return ingot__defer_fetch_error(work, result, cause);
    }
    if (replace_backslashes(decoded) && !is_absolute)
        NOTE(state->report, REPORT_URI_BACKSLASH, where, .detail = result->uri);
    replace_backslashes(literal);
    const char *relative = is_absolute && strrchr(decoded, '/') ? strrchr(decoded, '/') + 1 : decoded;

    cached_file contents = {0};
    input file, literal_file;
    lookup outcome = read_related_file(state, &contents, &file, relative, buffer, where);
    if (outcome == LOOKUP_MISSING && !is_absolute && strcmp(literal, decoded) != 0) {
        lookup second = read_related_file(state, &contents, &literal_file, literal, buffer, where);
        if (second == LOOKUP_FOUND) NOTE(state->report, REPORT_URI_NOT_ENCODED, where, .detail = result->uri);
        if (second == LOOKUP_FOUND || second == LOOKUP_FAILED) outcome = second;
    }
    if (outcome == LOOKUP_FAILED) return false;
    if (outcome != LOOKUP_FOUND) {
        ingot__input_refuse(work, &file, outcome, result->uri, where);
        result->is_forbidden = outcome == LOOKUP_OUTSIDE_ROOT || outcome == LOOKUP_NO_FOLDER;
        return ingot__defer_fetch_error(work, result, ingot__lookup_cause(outcome));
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
