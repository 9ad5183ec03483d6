// Checks, repairs and encodes UTF-8, and compares ASCII letters, without the C library's locale.
#include "base/text.h"

#include "base/checked.h"

// Follows table 3-7 of the Unicode standard: no overlong forms, no surrogates, nothing above U+10FFFF.
size_t ingot__utf8_sequence(const char *text, const char *end) {
    const uint8_t *bytes = (const uint8_t *)text;
    uint8_t lead = bytes[0];
    if (lead < 0x80) return 1;
    if (lead < 0xc2 || lead > 0xf4) return 0;
    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if ((size_t)(end - text) < length) return 0;
    uint8_t low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (bytes[1] < low || bytes[1] > high) return 0;
    for (size_t i = 2; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
    }
    return length;
}

bool ingot__utf8_is_valid(const char *text, size_t length) {
    const char *end = text + length;
    while (text < end) {
        bool eight_ascii = end - text >= 8 && (load_u64(text) & 0x8080808080808080U) == 0;
        size_t step = eight_ascii ? 8 : ingot__utf8_sequence(text, end);
        if (step == 0) return false;
        text += step;
    }
    return true;
}

size_t ingot__utf8_encode(char *destination, uint32_t code_point) {
    static const uint8_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--) {
        destination[i] = (char)(0x80 | (code_point & 0x3f));
        code_point >>= 6;
    }
    destination[0] = (char)(leads[length] | code_point);
    return length;
}

char *ingot__utf8_repair(arena *from, const char *text, size_t length) {
    char *copy = NEW(from, char, 3 * (uint64_t)length + 1);
    if (!copy) return NULL;
    char *next = copy;
    for (const char *end = text + length; text < end;) {
        size_t step = *text ? ingot__utf8_sequence(text, end) : 0;
        memcpy(next, text, step);
        next += step ? step : ingot__utf8_encode(next, 0xfffd);
        text += MAX(step, 1U);
    }
    *next = 0;
    return copy;
}

static int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool ingot__equal_ignoring_case(const char *a, const char *b) {
    while (*a && lower_case(*a) == lower_case(*b)) {
        a++;
        b++;
    }
    return *a == *b;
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

size_t ingot__utf8_prefix(const char *text, size_t most) {
    size_t length = 0;
    while (length < most && text[length]) length++;
    while (length > 0 && ((unsigned char)text[length] & 0xc0) == 0x80) length--;
    return length;
}
