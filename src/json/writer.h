// What the library's own writers need beyond the public ones: the pieces of plain-text formats.
#ifndef INGOT_JSON_WRITER_H
#define INGOT_JSON_WRITER_H

#include <string.h>

#include "ingot/writer.h"
#include "json/decimal.h"

static inline void put_text(ingot_writer *writer, const char *text) {
    ingot_write_bytes(writer, text, strlen(text));
}

static inline void put_unsigned(ingot_writer *writer, uint64_t value) {
    char text[DECIMAL_CAPACITY];
    ingot_write_bytes(writer, text, ingot__format_unsigned(text, value));
}

static inline void put_rounded(ingot_writer *writer, double value, uint32_t digits) {
    char text[DECIMAL_CAPACITY];
    ingot_write_bytes(writer, text, ingot__format_rounded(text, value, digits));
}

// Begins an array whose members stay on one line at any level. Pass the result to ingot__write_end_row.
uint32_t ingot__write_begin_row(ingot_writer *writer, const char *key);
void ingot__write_end_row(ingot_writer *writer, uint32_t indented_levels);

#endif
