// Decodes base64. The vector kernel takes what it can, a loop takes groups of four characters, and the last few go one
// by one, which also finds the place of a bad character.
#include "json/base64.h"

#define LETTERS(first, value)                                                             \
    FIVE(first, value), FIVE((first) + 5, (value) + 5), FIVE((first) + 10, (value) + 10), \
        FIVE((first) + 15, (value) + 15), FIVE((first) + 20, (value) + 20), ONE((first) + 25, (value) + 25)
#define FIVE(first, value)                                                                                          \
    ONE(first, value), ONE((first) + 1, (value) + 1), ONE((first) + 2, (value) + 2), ONE((first) + 3, (value) + 3), \
        ONE((first) + 4, (value) + 4)
#define ONE(character, value) [character] = ((value) + 1)

// One more than each character's value, so that 0 is left for those outside the alphabet.
static const uint8_t VALUES[256] = {LETTERS('A', 0), LETTERS('a', 26), FIVE('0', 52),
                                    FIVE('5', 57),   ONE('+', 62),     ONE('/', 63)};

static uint32_t value_of(char character) {
    return VALUES[(unsigned char)character] - 1U;
}

size_t ingot__base64_decode(uint8_t *bytes, const char *text, size_t length, bool vectors) {
    size_t done = vectors ? ingot__base64_decode_blocks(bytes, text, length) : 0;
    bytes += done / 4 * 3;
    for (; length - done >= 4; done += 4) {
        const char *four = text + done;
        uint32_t group = value_of(four[0]) << 18 | value_of(four[1]) << 12 | value_of(four[2]) << 6 | value_of(four[3]);
        if (group >> 24) break;
        *bytes++ = (uint8_t)(group >> 16);
        *bytes++ = (uint8_t)(group >> 8);
        *bytes++ = (uint8_t)group;
    }
    for (uint32_t bits = 0, bit_count = 0; done < length && value_of(text[done]) < 64; done++) {
        bits = bits << 6 | value_of(text[done]);
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        *bytes++ = (uint8_t)(bits >> bit_count);
    }
    return done;
}
