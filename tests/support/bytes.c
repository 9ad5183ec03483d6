#include "support/testing.h"

void append_bytes(test_bytes *bytes, const void *data, size_t size) {
    // The capacity is the next power of two, so that long documents are built in linear time.
    size_t capacity = 1;
    while (capacity < bytes->size + 1) capacity *= 2;
    if (!bytes->data || bytes->size + size + 1 > capacity) {
        while (capacity < bytes->size + size + 1) capacity *= 2;
        char *grown = realloc(bytes->data, capacity);
        if (!grown) abort();
        bytes->data = grown;
    }
    if (size > 0) memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
    bytes->data[bytes->size] = 0;
}

void append_json(test_bytes *bytes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = malloc(length + 1);
    if (!text) abort();
    va_start(arguments, format);
    (void)vsnprintf(text, length + 1, format, arguments);
    va_end(arguments);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) *quote = '"';
    append_bytes(bytes, text, length);
    free(text);
}

test_bytes read_whole_file(const char *path) {
    test_bytes bytes = {0};
    FILE *file = fopen(path, "rb");
    if (!file) return bytes;
    char piece[1 << 14] = "";
    append_bytes(&bytes, piece, 0);
    for (size_t size; (size = fread(piece, 1, sizeof piece, file)) > 0;) append_bytes(&bytes, piece, size);
    (void)fclose(file);
    return bytes;
}

void write_whole_file(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static bool append_written(void *user, const void *data, size_t size) {
    append_bytes(user, data, size);
    return true;
}

ingot_sink sink_into(test_bytes *bytes) {
    return (ingot_sink){append_written, bytes};
}

static bool count_and_refuse(void *user, const void *data, size_t size) {
    (void)data, (void)size;
    ++*(int *)user;
    return false;
}

ingot_sink refusing_sink(int *call_count) {
    return (ingot_sink){count_and_refuse, call_count};
}
