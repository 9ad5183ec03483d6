// Sinks for tests of writers.
#ifndef INGOT_TESTS_SINKS_H
#define INGOT_TESTS_SINKS_H

#include "support/document.h"

static inline bool append_to_bytes(void *user, const void *data, size_t size) {
    append_bytes(user, data, size);
    return true;
}

static inline ingot_sink sink_into(test_bytes *bytes) {
    return (ingot_sink){append_to_bytes, bytes};
}

static inline bool count_and_refuse(void *user, const void *data, size_t size) {
    (void)data;
    (void)size;
    ++*(int *)user;
    return false;
}

static inline ingot_sink refusing_sink(int *call_count) {
    return (ingot_sink){count_and_refuse, call_count};
}

#endif
