// The streaming JSON writer of ingot/writer.h. It buffers text for a sink, and keeps only the depth and whether the
// open container has members yet. After a failed write it drops the rest, and ingot_writer_finish reports it.
#include "json/writer.h"

#include <math.h>

#include "base/error.h"
#include "base/text.h"

static const char hex_digits[] = "0123456789abcdef";

void ingot_writer_start(ingot_writer *writer, ingot_sink sink, uint32_t indented_levels) {
    writer->sink = sink;
    writer->used = writer->depth = 0;
    writer->indented_levels = indented_levels;
    writer->has_members = writer->failed = false;
}

static void send(ingot_writer *writer, const void *data, size_t size) {
    if (size && !writer->failed) writer->failed = !writer->sink.write(writer->sink.user, data, size);
}

static void flush(ingot_writer *writer) {
    send(writer, writer->buffer, writer->used);
    writer->used = 0;
}

bool ingot_writer_finish(ingot_writer *writer, ingot_error *error) {
    flush(writer);
    ingot__error_clear(error);
    return !writer->failed || ingot__error_set(error, INGOT_ERROR_FILE, WHOLE_FILE, "the output could not be written");
}

void ingot_write_bytes(ingot_writer *writer, const void *data, size_t size) {
    if (UNLIKELY(size > sizeof writer->buffer - writer->used)) flush(writer);
    if (UNLIKELY(size > sizeof writer->buffer)) {
        send(writer, data, size);
    } else if (size) {
        memcpy(writer->buffer + writer->used, data, size);
        writer->used += (uint32_t)size;
    }
}

static void put_escape(ingot_writer *writer, uint8_t code) {
    static const char special[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    const char *found = strchr(special, code);
    if (found) {
        ingot_write_bytes(writer, (char[]){'\\', letters[found - special]}, 2);
    } else {
        ingot_write_bytes(writer, (char[]){'\\', 'u', '0', '0', hex_digits[code >> 4], hex_digits[code & 15]}, 6);
    }
}

static void put_quoted(ingot_writer *writer, const char *text) {
    const char *end = text + strlen(text), *plain = text;
    put_text(writer, "\"");
    while (text < end) {
        uint8_t first = (uint8_t)*text;
        size_t length = first < 0x80 ? 1 : ingot__utf8_sequence(text, end);
        bool is_c1_control = length == 2 && first == 0xc2 && (uint8_t)text[1] < 0xa0;
        if (length && !is_c1_control && first >= ' ' && first != '"' && first != '\\' && first != 0x7f) {
            text += length;
            continue;
        }
        ingot_write_bytes(writer, plain, (size_t)(text - plain));
        if (length) {
            put_escape(writer, (uint8_t)text[length - 1]);
        } else {
            put_text(writer, "\xef\xbf\xbd");
        }
        plain = text += MAX(length, 1);
    }
    ingot_write_bytes(writer, plain, (size_t)(end - plain));
    put_text(writer, "\"");
}

static void break_line(ingot_writer *writer, uint32_t depth) {
    put_text(writer, "\n");
    for (uint32_t i = 0; i < depth; i++) put_text(writer, "  ");
}

static void begin_value(ingot_writer *writer, const char *key) {
    if (writer->depth == 0) return;
    if (writer->has_members) put_text(writer, ",");
    if (writer->depth <= writer->indented_levels) {
        break_line(writer, writer->depth);
    } else if (writer->has_members && writer->indented_levels) {
        put_text(writer, " ");
    }
    if (!key) return;
    put_quoted(writer, key);
    put_text(writer, writer->indented_levels ? ": " : ":");
}

static void end_value(ingot_writer *writer) {
    writer->has_members = true;
    if (writer->depth == 0) put_text(writer, "\n");
}

static void begin_container(ingot_writer *writer, const char *key, const char *bracket) {
    begin_value(writer, key);
    put_text(writer, bracket);
    writer->depth++;
    writer->has_members = false;
}

static void end_container(ingot_writer *writer, const char *bracket) {
    if (writer->depth == 0) return;
    if (writer->has_members && writer->depth <= writer->indented_levels) break_line(writer, writer->depth - 1);
    writer->depth--;
    put_text(writer, bracket);
    end_value(writer);
}

void ingot_write_begin_object(ingot_writer *writer, const char *key) {
    begin_container(writer, key, "{");
}

void ingot_write_end_object(ingot_writer *writer) {
    end_container(writer, "}");
}

void ingot_write_begin_array(ingot_writer *writer, const char *key) {
    begin_container(writer, key, "[");
}

void ingot_write_end_array(ingot_writer *writer) {
    end_container(writer, "]");
}

uint32_t ingot__write_begin_row(ingot_writer *writer, const char *key) {
    uint32_t indented_levels = writer->indented_levels;
    ingot_write_begin_array(writer, key);
    writer->indented_levels = MIN(indented_levels, writer->depth - 1);
    return indented_levels;
}

void ingot__write_end_row(ingot_writer *writer, uint32_t indented_levels) {
    ingot_write_end_array(writer);
    writer->indented_levels = indented_levels;
}

void ingot_write_json(ingot_writer *writer, const char *key, const char *json) {
    begin_value(writer, key);
    put_text(writer, json);
    end_value(writer);
}

void ingot_write_string(ingot_writer *writer, const char *key, const char *text) {
    begin_value(writer, key);
    put_quoted(writer, text);
    end_value(writer);
}

void ingot_write_hex(ingot_writer *writer, const char *key, const void *data, size_t size) {
    const uint8_t *bytes = data;
    begin_value(writer, key);
    put_text(writer, "\"");
    for (size_t i = 0; i < size; i++) {
        ingot_write_bytes(writer, (char[]){hex_digits[bytes[i] >> 4], hex_digits[bytes[i] & 15]}, 2);
    }
    put_text(writer, "\"");
    end_value(writer);
}

void ingot_write_bool(ingot_writer *writer, const char *key, bool value) {
    ingot_write_json(writer, key, value ? "true" : "false");
}

void ingot_write_null(ingot_writer *writer, const char *key) {
    ingot_write_json(writer, key, "null");
}

void ingot_write_unsigned(ingot_writer *writer, const char *key, uint64_t value) {
    char text[DECIMAL_CAPACITY];
    ingot__format_unsigned(text, value);
    ingot_write_json(writer, key, text);
}

void ingot_write_signed(ingot_writer *writer, const char *key, int64_t value) {
    char text[DECIMAL_CAPACITY];
    ingot__format_signed(text, value);
    ingot_write_json(writer, key, text);
}

void ingot_write_float(ingot_writer *writer, const char *key, float value) {
    char text[DECIMAL_CAPACITY] = "null";
    if (fabsf(value) < INFINITY) ingot__format_float(text, value);
    ingot_write_json(writer, key, text);
}

void ingot_write_double(ingot_writer *writer, const char *key, double value) {
    char text[DECIMAL_CAPACITY] = "null";
    if (fabs(value) < HUGE_VAL) ingot__format_double(text, value);
    ingot_write_json(writer, key, text);
}

void ingot_write_floats(ingot_writer *writer, const char *key, const float *values, size_t count) {
    uint32_t indented_levels = ingot__write_begin_row(writer, key);
    for (size_t i = 0; i < count; i++) ingot_write_float(writer, NULL, values[i]);
    ingot__write_end_row(writer, indented_levels);
}
