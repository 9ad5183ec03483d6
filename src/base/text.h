// UTF-8 and letter case, the same in every locale.
#ifndef INGOT_BASE_TEXT_H
#define INGOT_BASE_TEXT_H

#include "base/memory.h"

// The length of the well-formed sequence that starts at `text`, or 0. `text` is below `end`.
size_t ingot__utf8_sequence(const char *text, const char *end);
bool ingot__utf8_is_valid(const char *text, size_t length);
// A terminated copy with U+FFFD for each byte that is not UTF-8, and for each zero byte.
char *ingot__utf8_repair(arena *from, const char *text, size_t length);
// Returns the length, at most 4.
size_t ingot__utf8_encode(char *destination, uint32_t code_point);

// Compares ASCII letters without their case, in any locale.
bool ingot__equal_ignoring_case(const char *a, const char *b);

// Undoes the %XX escapes of a URI in place, and returns the new length. The text is terminated. A malformed escape
// stays as it is.
size_t ingot__percent_decode(char *text, size_t length);

// The length of the longest start of valid UTF-8 that has whole characters and at most `most` bytes. It reads no
// further.
size_t ingot__utf8_prefix(const char *text, size_t most);

#endif
