// Decodes base64 (RFC 4648, the standard alphabet).
#ifndef INGOT_JSON_BASE64_H
#define INGOT_JSON_BASE64_H

#include "base/compiler.h"
#include "ingot/base.h"

// Decodes text without its padding into length * 3 / 4 bytes, and writes no more. Returns `length`, or else the place
// of the first character that is not of the alphabet.
size_t ingot__base64_decode(uint8_t *bytes, const char *text, size_t length, bool vectors);

// The vector kernel takes whole blocks for as long as they are valid and many characters remain, and returns how far
// it came.
size_t ingot__base64_decode_blocks(uint8_t *bytes, const char *text, size_t length);

#endif
