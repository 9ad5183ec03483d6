// Growing runs of bytes, and their way to and from files and sinks.
#ifndef INGOT_TESTS_BYTES_H
#define INGOT_TESTS_BYTES_H

#include "base/compiler.h"
#include "ingot/ingot.h"

typedef struct test_bytes {
    char *data;  // Terminated. Free it with free().
    size_t size;
} test_bytes;

void append_bytes(test_bytes *bytes, const void *data, size_t size);
// As printf, but ' stands for ".
PRINTF_LIKE(2) void append_json(test_bytes *bytes, const char *format, ...);

// `data` is NULL if there is no such file.
test_bytes read_whole_file(const char *path);
// Fails the test if it cannot. The folder must exist.
void write_whole_file(const char *path, const void *data, size_t size);

// A sink that appends to `bytes`, and one that counts its calls and fails each.
ingot_sink sink_into(test_bytes *bytes);
ingot_sink refusing_sink(int *call_count);

#endif
