// Buffered JSON and plain text, the same in every locale. ingot's own writers and its program use it.
//
//     ingot_writer writer;
//     ingot_writer_start(&writer, sink, 1);
//     ingot_write_begin_object(&writer, NULL);
//     ingot_write_string(&writer, "name", node->name);
//     ingot_write_end_object(&writer);
//     if (!ingot_writer_finish(&writer, &error)) ...
#ifndef INGOT_WRITER_H
#define INGOT_WRITER_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

// Owned by the caller and used by one thread at a time. It allocates nothing. The fields are private.
typedef struct ingot_writer {
    ingot_sink sink;
    uint32_t used, depth, indented_levels;
    bool has_members, failed;
    char buffer[16384];
} ingot_writer;

// In the outermost `indented_levels` of arrays and objects, each member gets a line of its own. With 0, each
// top-level value is one line. Every top-level value ends with a line break.
INGOT_API void ingot_writer_start(ingot_writer *writer, ingot_sink sink, uint32_t indented_levels);

// Sends what is buffered; writing may go on afterwards. False if the sink has ever failed: no other call tells.
INGOT_API bool ingot_writer_finish(ingot_writer *writer, ingot_error *error);

// Bytes as they are, outside JSON's structure.
INGOT_API void ingot_write_bytes(ingot_writer *writer, const void *data, size_t size);

// JSON values. `key` is the member's name within an object, and NULL elsewhere. Commas are added as needed.
INGOT_API void ingot_write_begin_object(ingot_writer *writer, const char *key);
INGOT_API void ingot_write_end_object(ingot_writer *writer);
INGOT_API void ingot_write_begin_array(ingot_writer *writer, const char *key);
INGOT_API void ingot_write_end_array(ingot_writer *writer);
// Control characters are escaped, so the text is harmless on a terminal. A byte that is not UTF-8 becomes U+FFFD.
INGOT_API void ingot_write_string(ingot_writer *writer, const char *key, const char *text);
// A string of two lower-case digits for each byte.
INGOT_API void ingot_write_hex(ingot_writer *writer, const char *key, const void *data, size_t size);
INGOT_API void ingot_write_bool(ingot_writer *writer, const char *key, bool value);
INGOT_API void ingot_write_null(ingot_writer *writer, const char *key);
INGOT_API void ingot_write_unsigned(ingot_writer *writer, const char *key, uint64_t value);
INGOT_API void ingot_write_signed(ingot_writer *writer, const char *key, int64_t value);
// The shortest text that reads back as the same value; null for one that is not finite.
INGOT_API void ingot_write_float(ingot_writer *writer, const char *key, float value);
INGOT_API void ingot_write_double(ingot_writer *writer, const char *key, double value);
// An array on one line.
INGOT_API void ingot_write_floats(ingot_writer *writer, const char *key, const float *values, size_t count);
// A value that is JSON already. It is not checked.
INGOT_API void ingot_write_json(ingot_writer *writer, const char *key, const char *json);

#ifdef __cplusplus
}
#endif
#endif
