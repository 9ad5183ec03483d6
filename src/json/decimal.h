// Numbers as decimal text, correctly rounded and the same in every locale.
#ifndef INGOT_JSON_DECIMAL_H
#define INGOT_JSON_DECIMAL_H

#include <stddef.h>
#include <stdint.h>

enum {
    DECIMAL_CAPACITY = 32
};

// Each writes terminated text and returns its length.
size_t ingot__format_unsigned(char text[DECIMAL_CAPACITY], uint64_t value);
size_t ingot__format_signed(char text[DECIMAL_CAPACITY], int64_t value);

// The shortest text that reads back as the same value, laid out as JavaScript does: "0.1", "100", "1e-7", "1.5e+21".
// Either zero is "0". What is not finite is "nan", "inf" or "-inf", which JSON does not allow.
size_t ingot__format_float(char text[DECIMAL_CAPACITY], float value);
size_t ingot__format_double(char text[DECIMAL_CAPACITY], double value);

// The same layout, rounded to 1 to 17 significant digits, without trailing zeros.
size_t ingot__format_rounded(char text[DECIMAL_CAPACITY], double value, uint32_t digits);

#endif
