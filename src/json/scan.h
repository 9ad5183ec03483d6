// Scanning JSON text, with no tree and no allocation.
//
// Each function takes the position of a token and returns the position after it, or NULL with the scanner's fault set.
#ifndef INGOT_JSON_SCAN_H
#define INGOT_JSON_SCAN_H

#include "base/memory.h"
#include "json/bytes.h"

// The most that limits.json_depth can be raised to.
enum {
    JSON_MAX_DEPTH = 65536
};

// Bits of json_scanner.seen.
enum {
    JSON_SAW_ESCAPE = 1,
    JSON_SAW_NOT_UTF8 = 2,
    JSON_SAW_NOT_FINITE = 4,  // A bare NaN, inf or Infinity.
    JSON_SAW_CONTROL = 8      // A raw control character in a string.
};

typedef struct json_scanner {
    const char *end;  // The end of the text, where there must be a zero byte.
    uint32_t depth_limit;
    uint32_t seen;  // The scanner only sets these bits. To ask about one token, clear them first.
    bool vectors;
    bool too_deep;
    const char *fault_at;
    const char *expected;  // What should have stood there, such as "':'".
} json_scanner;

// Sets the fault and returns NULL.
COLD const char *ingot__json_fault(json_scanner *scanner, const char *at, const char *expected);

static inline bool json_is_space(char c) {
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

// Never fails.
ALWAYS_INLINE const char *json_skip_space(const char *at, const char *end) {
    if (LIKELY((unsigned char)*at > ' ')) return at;
    if (*at == ' ' && (unsigned char)at[1] > ' ') return at + 1;
    for (; end - at >= BYTES_WIDTH; at += BYTES_WIDTH) {
        size_t length = bytes_space_length(at);
        if (length < BYTES_WIDTH) return at + length;
    }
    while (json_is_space(*at)) at++;
    return at;
}

// Skips the rest of a string. `at` may be anywhere in it, except inside an escape or a UTF-8 sequence.
const char *ingot__json_finish_string(json_scanner *scanner, const char *at);

// `at` is the opening quote.
ALWAYS_INLINE const char *json_skip_string(json_scanner *scanner, const char *at) {
    at++;
    for (int round = 0; round < 2 && scanner->end - at >= BYTES_WIDTH; round++) {
        size_t length = bytes_plain_length(at);
        at += length;
        if (LIKELY(*at == '"')) return at + 1;
    }
    return ingot__json_finish_string(scanner, at);
}

// Checks any value, however nested, without recursion. `depth` containers are open around it.
const char *ingot__json_skip_value(json_scanner *scanner, const char *at, uint32_t depth);

// Decodes the checked text between a string's quotes, and returns the new length, which is never greater. Half a
// surrogate pair becomes U+FFFD. Bytes that are not UTF-8 stay, and \u0000 gives a zero byte.
size_t ingot__json_unescape(char *destination, const char *text, size_t length);
// Decodes the one escape at `*text` in the same way, into at most 4 bytes, and moves `*text` past it.
size_t ingot__json_unescape_one(char *destination, const char **text, const char *end);

// Lines and columns count from 1, columns in characters.
void ingot__json_set_position(ingot_error *error, const char *text, const char *at);

// Fills in `error` for the scanner's fault, with its position in `text`. Returns false.
bool ingot__json_describe_fault(ingot_error *error, const json_scanner *scanner, const char *text, const char *pointer);

#endif
