// Resolves a URI to a file beside the model, and reads each file once. Common mistakes of exporters are tolerated and
// reported: backslashes, missing percent-encoding, a query, another letter case or Unicode form, and an image's
// absolute path.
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
    bool is_respelled, is_in_other_form;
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
                              outcome != LOOKUP_FOUND, file->is_in_other_form};
    ingot__input_remember(file, contents->data);
    ingot__input_close(file);
    cached_file *added = contents->data ? APPEND(&work->scratch, &state->files, cached_file) : NULL;
    if (!added) return LOOKUP_FAILED;
    *added = *contents;
    *index = (uint32_t)state->files.count - 1;
    return LOOKUP_FOUND;
}

static bool has_scheme(const char *uri) {
    if (!strchr(uri, ':')) return false;
    size_t length = strspn(uri, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.");
    return length > 1 && uri[length] == ':';
}

static bool replace_backslashes(char *path) {
    bool has_any = strchr(path, '\\') != NULL;
    while ((path = strchr(path, '\\'))) *path = '/';
    return has_any;
}

// Whether a reference holds a character that RFC 3987 does not allow in a path. Backslashes have a report of their own.
// Spaces pass, since the Khronos samples have them and the Khronos validator accepts them.
static bool breaks_syntax(const char *uri) {
    const char *hex = "0123456789ABCDEFabcdef";
    if (strpbrk(uri, "\"<>[]^`{|}\x7f")) return true;
    for (const char *at = uri; *at; at++) {
        if ((unsigned char)*at < ' ') return true;
        if (*at == '%' && !(at[1] && at[2] && strchr(hex, at[1]) && strchr(hex, at[2]))) return true;
    }
    return false;
}

// For a relative URI whose decoded path does not exist. Many exporters write a file's name without encoding it, and web
// tools leave a query or a fragment on it. `literal` is the URI, and is changed.
static lookup read_other_spelling(fetcher *state, fetched *result, cached_file *contents, char *literal,
                                  uint32_t buffer, place where) {
    input file;
    lookup outcome =
        strchr(literal, '%') ? read_related_file(state, contents, &file, literal, buffer, where) : LOOKUP_MISSING;
    if (outcome == LOOKUP_FOUND) {
        NOTE(state->report, REPORT_URI_NOT_ENCODED, where, .detail = result->uri);
        result->is_malformed = false;
    }
    size_t path_length = strcspn(literal, "?#");
    if (outcome != LOOKUP_MISSING || path_length == 0 || !literal[path_length]) return outcome;
    literal[path_length] = 0;
    result->is_malformed = breaks_syntax(literal);
    ingot__percent_decode(literal, path_length);
    replace_backslashes(literal);
    outcome = read_related_file(state, contents, &file, literal, buffer, where);
    if (outcome == LOOKUP_FOUND) NOTE(state->report, REPORT_URI_QUERY, where, .detail = result->uri);
    return outcome;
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
        return ingot__defer_fetch_error(work, result, cause);
    }
    if (replace_backslashes(decoded) && !is_absolute)
        NOTE(state->report, REPORT_URI_BACKSLASH, where, .detail = result->uri);
    replace_backslashes(literal);
    const char *relative = is_absolute && strrchr(decoded, '/') ? strrchr(decoded, '/') + 1 : decoded;
    // If the whole URI names a file, then a question mark or a number sign in it should have been encoded.
    result->is_malformed = !is_absolute && (breaks_syntax(literal) || strpbrk(literal, "?#"));

    cached_file contents = {0};
    input file;
    lookup outcome = read_related_file(state, &contents, &file, relative, buffer, where);
    if (outcome == LOOKUP_MISSING && !is_absolute) {
        lookup second = read_other_spelling(state, result, &contents, literal, buffer, where);
        if (second == LOOKUP_FOUND || second == LOOKUP_FAILED) outcome = second;
    }
    if (outcome == LOOKUP_FAILED) return false;
    if (outcome != LOOKUP_FOUND) {
        ingot__input_refuse(work, &file, outcome, result->uri, where);
        result->is_forbidden = outcome == LOOKUP_OUTSIDE_ROOT || outcome == LOOKUP_NO_FOLDER;
        return ingot__defer_fetch_error(work, result, ingot__lookup_cause(outcome));
    }
    if (is_absolute) NOTE(state->report, REPORT_URI_ABSOLUTE, where, .detail = result->uri);
    if (contents.is_respelled)
        NOTE(state->report, contents.is_in_other_form ? REPORT_URI_UNICODE_FORM : REPORT_URI_LETTER_CASE, where,
             .detail = result->uri);
    result->data = contents.data;
    result->size = contents.size;
    return true;
}

static bool fetch_any(fetcher *state, fetched *result, text_span uri, uint32_t buffer, place where) {
    job *work = state->report->work;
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

bool ingot__fetch(fetcher *state, fetched *result, text_span uri, uint32_t buffer, place where) {
    *result = (fetched){.uri = ""};
    if (!fetch_any(state, result, uri, buffer, where)) return false;
    if (result->data && result->is_malformed)
        NOTE(state->report, REPORT_URI_SYNTAX, where, .detail = *result->uri ? result->uri : NULL);
    return true;
}

const char *ingot__file_uri(job *work, text_span uri, place where) {
    size_t length = 0;
    const char *text = ingot__is_data_uri(uri) ? "" : ingot__unescape_uri(work, uri, &length, where);
    return text ? ingot__utf8_repair(&work->result, text, length) : NULL;
}
