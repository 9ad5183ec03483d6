// Data URIs (RFC 2397). One that makes up most of the JSON is decoded over its own text, which spares fresh memory.
#include "base/checked.h"
#include "base/text.h"
#include "gltf/storage/uri.h"
#include "json/base64.h"
#include "json/scan.h"

// Characters, in whole groups of four.
enum {
    BASE64_PIECE = THRESHOLD(256 << 10, 16),
    FIRST_WAVE = THRESHOLD(64 << 10, 16)
};

typedef struct base64_work {
    uint8_t *bytes;
    const char *text;
    size_t length, piece;
    shared_number is_malformed;
} base64_work;

static bool decode_base64_piece(job *work, void *context, size_t index) {
    base64_work *whole = context;
    size_t begin = index * whole->piece, length = MIN(whole->length - begin, whole->piece);
    if (ingot__base64_decode(whole->bytes + begin / 4 * 3, whole->text + begin, length, work->vectors) != length) {
        shared_set(&whole->is_malformed, true);
    }
    return true;
}

// `piece` is how many characters a task takes.
static bool decode_plain(job *work, uint8_t *bytes, const char *text, size_t length, size_t piece, bool *is_plain) {
    assert(piece % 4 == 0);
    base64_work whole = {.text = text, .length = length, .piece = piece};
    whole.bytes = bytes;
    bool succeeded = ingot__parallel(work, (length + piece - 1) / piece, decode_base64_piece, &whole);
    *is_plain = length % 4 != 1 && !shared_peek(&whole.is_malformed);
    return succeeded;
}

// Each wave writes only over text that earlier waves have read, so its pieces can run at once, and the text from
// `*done` on is intact if it turns out not to be plain base64.
static bool decode_in_waves(job *work, uint8_t *bytes, const char *text, size_t length, size_t *done) {
    uint8_t *first = ingot__job_workspace(work, FIRST_WAVE);
    bool is_plain = false;
    if (!first || !decode_plain(work, first, text, FIRST_WAVE, BASE64_PIECE, &is_plain)) return false;
    if (is_plain) memcpy(bytes, first, (size_t)FIRST_WAVE / 4 * 3);
    for (size_t wave = FIRST_WAVE; is_plain;) {
        *done += wave;
        wave = MIN(*done / 12 * 4, length - *done);
        if (wave == 0) break;
        if (!decode_plain(work, bytes + *done / 4 * 3, text + *done, wave,
                          MAX(MIN(wave / 8 * 4, (size_t)BASE64_PIECE), (size_t)FIRST_WAVE), &is_plain))
            return false;
    }
    return true;
}

static size_t without_padding(const char *text, size_t length) {
    for (int i = 0; i < 2 && length > 0 && text[length - 1] == '='; i++) length--;
    return length;
}

// The slow path, for base64 with JSON escapes, percent signs or line breaks. It appends to the result's bytes.
static bool decode_escaped_base64(job *work, fetched *result, uint8_t *bytes, text_span rest, bool is_escaped,
                                  place where) {
    size_t length = rest.length, kept = 0;
    char *text = is_escaped ? ingot__unescape_uri(work, rest, &length, where)
                            : ingot__arena_string(&work->scratch, rest.text, length);
    if (!text) return false;
    length = ingot__percent_decode(text, length);
    for (size_t i = 0; i < length; i++) {
        if (!json_is_space(text[i])) text[kept++] = text[i];
    }
    result->is_malformed |= kept < length;
    kept = without_padding(text, kept);
    bool is_plain = false;
    if (!decode_plain(work, bytes + result->size, text, kept, BASE64_PIECE, &is_plain)) return false;
    result->size += (uint64_t)kept * 3 / 4;
    if (is_plain) return true;
    ingot__error_set(work->error, INGOT_ERROR_INVALID, where, "the data URI is not valid base64");
    return ingot__defer_fetch_error(work, result, "is not valid base64");
}

static bool decode_base64(fetcher *state, fetched *result, text_span payload, bool is_escaped, place where) {
    job *work = state->report->work;
    json_text *json = state->json;
    size_t length = without_padding(payload.text, payload.length), done = 0;
    uint8_t *bytes;
    if (is_escaped && json->block && !json->kept_end && length > FIRST_WAVE && length > json->size / 2) {
        // Rounding down only reaches into this URI's own header and key.
        size_t offset = (size_t)(payload.text - json->block) & ~(size_t)(MEMORY_ALIGNMENT - 1);
        bytes = (uint8_t *)json->block + offset;
        json->kept_end = offset + align_up((size_t)((uint64_t)payload.length * 3 / 4), MEMORY_ALIGNMENT);
        if (!decode_in_waves(work, bytes, payload.text, length, &done)) return false;
    } else {
        // Whole huge pages, so that no two threads fault in the same one.
        const size_t piece = THRESHOLD(HUGE_PAGE_SIZE / 3 * 4, BASE64_PIECE);
        bool is_plain = false;
        bytes = NEW(&work->result, uint8_t, (uint64_t)payload.length * 3 / 4);
        if (!bytes || !decode_plain(work, bytes, payload.text, length, piece, &is_plain)) return false;
        if (is_plain) done = length;
    }
    result->data = bytes;
    result->size = (uint64_t)done * 3 / 4;
    return done == length ||
           decode_escaped_base64(work, result, bytes, (text_span){payload.text + done, payload.length - done},
                                 is_escaped, where);
}

bool ingot__is_data_uri(text_span uri) {
    char scheme[6] = {0};
    memcpy(scheme, uri.text, MIN(uri.length, sizeof scheme - 1));
    return ingot__equal_ignoring_case(scheme, "data:");
}

// Whether each parameter after the media type is "base64" or has the form name=value, and nothing needs encoding.
static bool has_valid_header(const char *text, const char *comma) {
    for (const char *at = text; at < comma; at++) {
        if ((unsigned char)*at <= ' ') return false;
        size_t length = *at == ';' ? strcspn(at + 1, ";,=") : 0;
        if (*at == ';' && (length == 0 || (at[1 + length] != '=' && (length != 6 || at + 7 != comma)))) return false;
    }
    return true;
}

bool ingot__fetch_data(fetcher *state, fetched *result, text_span uri, bool is_escaped, place where) {
    job *work = state->report->work;
    const char *comma = memchr(uri.text, ',', uri.length);
    if (!comma) {
        ingot__error_set(work->error, INGOT_ERROR_INVALID, where, "the data URI has no comma before its data");
        return ingot__defer_fetch_error(work, result, "has no comma before its data");
    }
    result->is_malformed = !has_valid_header(uri.text, comma);
    char ending[8] = {0};
    if (comma - uri.text >= 12) memcpy(ending, comma - 7, 7);
    memcpy(result->media_type, uri.text + 5, MIN(strcspn(uri.text + 5, ";,"), sizeof result->media_type - 1));
    text_span payload = {comma + 1, uri.length - (size_t)(comma + 1 - uri.text)};
    if (ingot__equal_ignoring_case(ending, ";base64")) return decode_base64(state, result, payload, is_escaped, where);

    size_t length = payload.length;
    const char *text = is_escaped ? ingot__unescape_uri(work, payload, &length, where) : payload.text;
    char *bytes = text ? ingot__arena_string(&work->result, text, length) : NULL;
    if (!bytes) return false;
    result->size = ingot__percent_decode(bytes, length);
    result->data = (const uint8_t *)bytes;
    return true;
}
