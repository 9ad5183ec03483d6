// Checks and skips JSON values without recursion: the open containers are a stack of bits. Strings are passed over
// sixteen bytes at a time, and examined only at escapes, control characters and non-ASCII bytes.
#include "json/scan.h"

#include "base/error.h"
#include "base/text.h"
#include "json/number.h"

const char *ingot__json_fault(json_scanner *scanner, const char *at, const char *expected) {
    scanner->fault_at = at;
    scanner->expected = expected;
    return NULL;
}

// The value of four hexadecimal digits, or -1. It stops at the first other byte, so it cannot pass the end.
static int32_t hex_value(const char *at) {
    int32_t value = 0;
    for (size_t i = 0; i < 4; i++) {
        int letter = at[i] | 0x20;
        if (at[i] >= '0' && at[i] <= '9') {
            value = 16 * value + at[i] - '0';
        } else if (letter >= 'a' && letter <= 'f') {
            value = 16 * value + letter - 'a' + 10;
        } else {
            return -1;
        }
    }
    return value;
}

static const char ESCAPES[] = "\"\\/bfnrt", ESCAPED[] = "\"\\/\b\f\n\r\t";

static const char *skip_plain(const json_scanner *scanner, const char *at) {
    while (scanner->end - at >= BYTES_WIDTH) {
        // Adding a constant, not `length`, lets the processor start the next load before this one is examined.
        size_t length = bytes_plain_length(at);
        if (length < BYTES_WIDTH) return at + length;
        at += BYTES_WIDTH;
    }
    return at;
}

const char *ingot__json_finish_string(json_scanner *scanner, const char *at) {
    for (at = skip_plain(scanner, at); *at != '"'; at = skip_plain(scanner, at)) {
        size_t step = 1;
        if (*at == 0) return ingot__json_fault(scanner, at, "the closing quote of a string");
        if (*at == '\\') {
            scanner->seen |= JSON_SAW_ESCAPE;
            bool is_valid = at[1] == 'u' ? hex_value(at + 2) >= 0 : at[1] != 0 && strchr(ESCAPES, at[1]);
            if (!is_valid) return ingot__json_fault(scanner, at, "an escape such as \\\\ or \\u00e9");
            step = 2;
        } else if ((unsigned char)*at < ' ') {
            scanner->seen |= JSON_SAW_CONTROL;
        } else {
            step = ingot__utf8_sequence(at, scanner->end);
            if (step == 0) scanner->seen |= JSON_SAW_NOT_UTF8;
        }
        at += MAX(step, 1U);
    }
    return at + 1;
}

// `*text` is at "\u". Joins a surrogate pair.
static uint32_t read_code_point(const char **text, const char *end) {
    int32_t unit = hex_value(*text + 2);
    *text += 6;
    if (unit < 0xd800 || unit > 0xdfff) return (uint32_t)unit;
    int32_t low =
        unit < 0xdc00 && end - *text >= 6 && (*text)[0] == '\\' && (*text)[1] == 'u' ? hex_value(*text + 2) : 0;
    if (low < 0xdc00 || low > 0xdfff) return 0xfffd;
    *text += 6;
    return (uint32_t)(0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00));
}

size_t ingot__json_unescape_one(char *destination, const char **text, const char *end) {
    assert(**text == '\\');
    if ((*text)[1] == 'u') return ingot__utf8_encode(destination, read_code_point(text, end));
    *destination = ESCAPED[strchr(ESCAPES, (*text)[1]) - ESCAPES];
    *text += 2;
    return 1;
}

size_t ingot__json_unescape(char *destination, const char *text, size_t length) {
    char *next = destination;
    for (const char *end = text + length; text < end;) {
        if (*text == '\\') {
            next += ingot__json_unescape_one(next, &text, end);
        } else {
            *next++ = *text++;
        }
    }
    return (size_t)(next - destination);
}

static const char *skip_digits(const char *at) {
    const char *first = at;
    while (*at >= '0' && *at <= '9') at++;
    return at > first ? at : NULL;
}

// Checks the grammar without working out the value. NULL also for the words that stand for numbers.
static const char *skip_number(const char *at) {
    at += *at == '-';
    at = *at == '0' && !skip_digits(at + 1) ? at + 1 : *at == '0' ? NULL : skip_digits(at);
    if (at && *at == '.') at = skip_digits(at + 1);
    if (at && (*at | 0x20) == 'e') at = skip_digits(at + 1 + (at[1] == '-' || at[1] == '+'));
    return at;
}

static const char *skip_scalar(json_scanner *scanner, const char *at) {
    if (*at == '"') return json_skip_string(scanner, at);
    if ((*at == 't' && strncmp(at, "true", 4) == 0) || (*at == 'n' && strncmp(at, "null", 4) == 0)) return at + 4;
    if (*at == 'f' && strncmp(at, "false", 5) == 0) return at + 5;
    const char *after = skip_number(at);
    if (after) return after;
    after = ingot__json_float(at, scanner->end, &(float){0});
    if (!after) return ingot__json_fault(scanner, at, "a value");
    if (after[-1] > '9') scanner->seen |= JSON_SAW_NOT_FINITE;
    return after;
}

static const char *skip_key(json_scanner *scanner, const char *at) {
    if (*at != '"') return ingot__json_fault(scanner, at, "a key in quotes");
    at = json_skip_string(scanner, at);
    if (!at) return NULL;
    at = json_skip_space(at, scanner->end);
    return *at == ':' ? json_skip_space(at + 1, scanner->end) : ingot__json_fault(scanner, at, "':'");
}

// The open containers, a bit each: set for an object.
typedef struct nesting {
    uint32_t depth;
    uint8_t bits[JSON_MAX_DEPTH / 8];
} nesting;

static void push(nesting *open, bool is_object) {
    assert(open->depth < JSON_MAX_DEPTH);
    unsigned bit = 1U << open->depth % 8;
    unsigned below = bit == 1 ? 0 : open->bits[open->depth / 8] & (bit - 1);
    open->bits[open->depth++ / 8] = (uint8_t)(is_object ? below | bit : below);
}

static bool in_object(const nesting *open) {
    return open->bits[(open->depth - 1) / 8] >> (open->depth - 1) % 8 & 1;
}

// After a value: closes the containers that end there, and moves to the next member, if one is still open.
static const char *finish_value(json_scanner *scanner, const char *at, nesting *open) {
    for (; open->depth > 0; open->depth--) {
        at = json_skip_space(at, scanner->end);
        if (*at == ',') return json_skip_space(at + 1, scanner->end);
        if (*at != (in_object(open) ? '}' : ']')) {
            return ingot__json_fault(scanner, at, in_object(open) ? "',' or '}'" : "',' or ']'");
        }
        at++;
    }
    return at;
}

const char *ingot__json_skip_value(json_scanner *scanner, const char *at, uint32_t depth) {
    uint32_t depth_limit = MIN(scanner->depth_limit, (uint32_t)JSON_MAX_DEPTH);
    nesting open;
    open.depth = 0;
    do {
        if (open.depth > 0 && in_object(&open)) at = skip_key(scanner, at);
        if (!at) return NULL;
        if (*at != '{' && *at != '[') {
            at = skip_scalar(scanner, at);
            if (at) at = finish_value(scanner, at, &open);
            continue;
        }
        scanner->too_deep = depth + open.depth >= depth_limit;
        if (scanner->too_deep) return ingot__json_fault(scanner, at, "less nesting");
        push(&open, *at == '{');
        at = json_skip_space(at + 1, scanner->end);
        if (*at == '}' || *at == ']') at = finish_value(scanner, at, &open);
    } while (at && open.depth > 0);
    return at;
}

void ingot__json_set_position(ingot_error *error, const char *text, const char *at) {
    if (!error) return;
    error->offset = (uint64_t)(at - text);
    error->line = error->column = 1;
    for (; text < at; text++) {
        error->line += *text == '\n';
        error->column = *text == '\n' ? 1 : error->column + ((*text & 0xc0) != 0x80);
    }
}

bool ingot__json_describe_fault(ingot_error *error, const json_scanner *scanner, const char *text,
                                const char *pointer) {
    unsigned byte = (unsigned char)*scanner->fault_at;
    unsigned depth_limit = MIN(scanner->depth_limit, (uint32_t)JSON_MAX_DEPTH);
    if (scanner->too_deep) {
        ingot__error_set(
            error, INGOT_ERROR_LIMIT, AT_POINTER(pointer),
            "over the limit on json_depth: found %u and the limit is %u; raise it with --max-json-depth, or "
            "limits.json_depth in the options",
            depth_limit + 1, depth_limit);
    } else if (scanner->fault_at >= scanner->end) {
        ingot__error_set(error, INGOT_ERROR_TRUNCATED, AT_POINTER(pointer),
                         "the JSON is truncated: it ends where %s should follow", scanner->expected);
    } else if (byte > ' ' && byte < 0x7f) {
        ingot__error_set(error, INGOT_ERROR_SYNTAX, AT_POINTER(pointer), "malformed JSON: expected %s, found '%c'",
                         scanner->expected, (int)byte);
    } else {
        ingot__error_set(error, INGOT_ERROR_SYNTAX, AT_POINTER(pointer),
                         "malformed JSON: expected %s, found the byte 0x%02x", scanner->expected, byte);
    }
    ingot__json_set_position(error, text, scanner->fault_at);
    return false;
}
