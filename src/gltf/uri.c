#include "gltf/uri.h"

#include "base/path.h"
#include "base/text.h"
#include "json/base64.h"
#include "json/scan.h"

// Characters, in whole groups of four, that decode to about one huge page.
enum {
    BASE64_PIECE = THRESHOLD(HUGE_PAGE_SIZE / 3 * 4, 64)
};

// Moves the job's error into the result, so that the load can go on.
static bool keep_absence(job *work, fetched *result, const char *cause) {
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

// In place, on terminated text. A malformed sequence stays as it is.
static size_t percent_decode(char *text, size_t length) {
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        bool is_encoded = text[i] == '%' && hex_digit(text[i + 1]) >= 0 && hex_digit(text[i + 2]) >= 0;
        text[kept++] = (char)(is_encoded ? 16 * hex_digit(text[i + 1]) + hex_digit(text[i + 2]) : text[i]);
        if (is_encoded) i += 2;
    }
    text[kept] = 0;
    return kept;
}

// A terminated copy without JSON escapes. A data URI's were not checked when it was parsed.
static char *unescape(job *work, text_span uri, size_t *length, place where) {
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

typedef struct base64_work {
    uint8_t *bytes;
    const char *text;
    size_t length;
    atomic_bool is_malformed;
} base64_work;

static bool decode_piece(job *work, void *context, size_t index) {
    base64_work *whole = context;
    size_t begin = index * BASE64_PIECE, length = MIN(whole->length - begin, (size_t)BASE64_PIECE);
    if (ingot__base64_decode(whole->bytes + begin / 4 * 3, whole->text + begin, length, work->vectors) != length) {
        atomic_store(&whole->is_malformed, true);
    }
    return true;
}

// Leaves the data NULL if the text is not plain base64.
static bool decode_base64(job *work, fetched *result, const char *text, size_t length) {
    for (int i = 0; i < 2 && length > 0 && text[length - 1] == '='; i++) length--;
    result->size = (uint64_t)length * 3 / 4;
    base64_work whole = {NEW(&work->result, uint8_t, result->size), text, length, length % 4 == 1};
    if (!whole.bytes || !ingot__parallel(work, (length + BASE64_PIECE - 1) / BASE64_PIECE, decode_piece, &whole))
        return false;
    result->data = whole.is_malformed ? NULL : whole.bytes;
    return true;
}

// Reads "data:type;base64," and returns the position after it, or NULL.
static const char *read_data_header(fetched *result, const char *text, size_t length, bool *is_base64) {
    const char *comma = memchr(text, ',', length);
    if (!comma) return NULL;
    char ending[8] = {0};
    if (comma - text >= 12) memcpy(ending, comma - 7, 7);
    *is_base64 = ingot__equal_ignoring_case(ending, ";base64");
    size_t type_length = strcspn(text + 5, ";,");
    memset(result->media_type, 0, sizeof result->media_type);
    memcpy(result->media_type, text + 5, MIN(type_length, sizeof result->media_type - 1));
    return comma + 1;
}

// With escapes, percent signs or line breaks, or not in base64 at all.
static bool decode_any_data(job *work, fetched *result, char *text, size_t length, place where) {
    bool is_base64 = false;
    const char *header_end = read_data_header(result, text, length, &is_base64);
    if (header_end) {
        char *payload = text + (header_end - text);
        size_t size = percent_decode(payload, length - (size_t)(payload - text)), kept = 0;
        if (!is_base64) {
            result->size = size;
            result->data = NEW_COPY(&work->result, uint8_t, payload, size);
            return result->data != NULL;
        }
        for (size_t i = 0; i < size; i++) {
            if (!json_is_space(payload[i])) payload[kept++] = payload[i];
        }
        if (!decode_base64(work, result, payload, kept)) return false;
        if (result->data) return true;
    }
    const char *cause = header_end ? "is not valid base64" : "has no comma before its data";
    ingot__error_set(work->error, INGOT_ERROR_INVALID, where, "the data URI %s", cause);
    return keep_absence(work, result, cause);
}

typedef struct known_file {
    const uint8_t *data;
    uint64_t size;
    bool is_in_other_case;
} known_file;

static bool remember(fetcher *state, const char *path, known_file file) {
    job *work = state->found->work;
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

static lookup read_file(fetcher *state, known_file *contents, input *file, const char *relative, place where) {
    job *work = state->found->work;
    const char *key = ingot__path_join(&work->scratch, relative, "");
    if (!key) return LOOKUP_FAILED;
    if (recall(state, key)) {
        *contents = *recall(state, key);
        return LOOKUP_FOUND;
    }
    lookup outcome = ingot__input_open_related(work, file, state->from, relative, where);
    if (outcome != LOOKUP_FOUND && outcome != LOOKUP_FOUND_IN_OTHER_CASE) return outcome;
    *contents = (known_file){ingot__input_keep(work, file, 0, file->size), file->size, outcome != LOOKUP_FOUND};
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

static bool fetch_file(fetcher *state, fetched *result, size_t length, bool is_image, place where) {
    job *work = state->found->work;
    char *decoded = ingot__arena_string(&work->scratch, result->uri, length);
    char *literal = ingot__arena_string(&work->scratch, result->uri, length);
    if (!decoded || !literal) return false;
    bool has_zero = percent_decode(decoded, length) != strlen(decoded);
    bool is_local = !has_scheme(literal) || strncmp(literal, "file:", 5) == 0;
    bool is_absolute = has_scheme(literal) || ingot__path_is_absolute(decoded);
    if (has_zero || !is_local || (is_absolute && !is_image)) {
        const char *cause = has_zero ? "holds a zero byte, as no file name does"
                                     : "is not a relative path; put the file beside the model and refer to it by name";
        ingot__error_set(work->error, INGOT_ERROR_PATH, where, "\"%.200s\" %s", result->uri, cause);
        result->is_forbidden = !has_zero;
        return keep_absence(work, result, cause);
    }
    if (replace_backslashes(decoded) && !is_absolute)
        NOTE(state->found, REPORT_URI_BACKSLASH, where, .detail = result->uri);
    replace_backslashes(literal);
    const char *relative = is_absolute && strrchr(decoded, '/') ? strrchr(decoded, '/') + 1 : decoded;

    known_file contents = {0};
    input file, literal_file;
    lookup outcome = read_file(state, &contents, &file, relative, where);
    if (outcome == LOOKUP_MISSING && !is_absolute && strcmp(literal, decoded) != 0) {
        lookup second = read_file(state, &contents, &literal_file, literal, where);
        if (second == LOOKUP_FOUND) NOTE(state->found, REPORT_URI_NOT_ENCODED, where, .detail = result->uri);
        if (second == LOOKUP_FOUND || second == LOOKUP_FAILED) outcome = second;
    }
    if (outcome == LOOKUP_FAILED) return false;
    if (outcome != LOOKUP_FOUND) {
        ingot__input_refuse(work, &file, outcome, result->uri, where);
        result->is_forbidden = outcome == LOOKUP_OUTSIDE_ROOT || outcome == LOOKUP_NO_FOLDER;
        return keep_absence(work, result, ingot__lookup_cause(outcome));
    }
    if (is_absolute) NOTE(state->found, REPORT_URI_ABSOLUTE, where, .detail = result->uri);
    if (contents.is_in_other_case) NOTE(state->found, REPORT_URI_LETTER_CASE, where, .detail = result->uri);
    result->data = contents.data;
    result->size = contents.size;
    return true;
}

static bool is_data_uri(const char *text, size_t length) {
    char scheme[6] = {0};
    memcpy(scheme, text, MIN(length, sizeof scheme - 1));
    return ingot__equal_ignoring_case(scheme, "data:");
}

bool ingot__fetch(fetcher *state, fetched *result, text_span uri, bool is_image, place where) {
    job *work = state->found->work;
    *result = (fetched){.uri = ""};
    bool is_base64 = false;
    const char *payload =
        is_data_uri(uri.text, uri.length) ? read_data_header(result, uri.text, uri.length, &is_base64) : NULL;
    if (payload && is_base64 && !memchr(uri.text, '\\', (size_t)(payload - uri.text))) {
        if (!decode_base64(work, result, payload, uri.length - (size_t)(payload - uri.text))) return false;
        if (result->data) return true;
    }
    size_t length = 0;
    char *text = unescape(work, uri, &length, where);
    if (!text) return false;
    if (is_data_uri(text, length)) return decode_any_data(work, result, text, length, where);
    if (!ingot__utf8_is_valid(text, length)) NOTE(state->found, REPORT_TEXT_REPAIRED, where);
    result->uri = text;
    return fetch_file(state, result, length, is_image, where);
}

const char *ingot__file_uri(job *work, text_span uri, place where) {
    size_t length = 0;
    const char *text = is_data_uri(uri.text, uri.length) ? "" : unescape(work, uri, &length, where);
    return text ? ingot__utf8_repair(&work->result, text, length) : NULL;
}
