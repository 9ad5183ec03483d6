#include "compiler/material_stem.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/checked.h"
#include "base/text.h"
#include "compiler/sha256.h"

enum {
    LONGEST_STEM = 160
};

static bool is_device_on_windows(const char *name) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "com0", "lpt0"};
    char start[5] = "";
    size_t length = strcspn(name, ". ");
    if (length >= sizeof start) return false;
    memcpy(start, name, length);
    if (start[3] >= '0' && start[3] <= '9') start[3] = '0';
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        if (ingot__equal_ignoring_case(start, devices[i])) return true;
    }
    return false;
}

bool ingot__material_stem(job *work, char stem[NAME_CAPACITY], const char *name, size_t length) {
    size_t used = 0, at = 0;
    while (at < length && used < LONGEST_STEM) {
        uint8_t first = (uint8_t)name[at];
        size_t size = ingot__utf8_sequence(name + at, name + length);
        bool is_word = (first >= '0' && first <= '9') || ((first | 32) >= 'a' && (first | 32) <= 'z') || first == '_';
        bool is_plain = is_word || (at > 0 && strchr(" .-+,()", first)) ||
                        (size > 1 && !(first == 0xc2 && (uint8_t)name[at + 1] < 0xa0));
        if (is_plain && !(at == 0 && is_device_on_windows(name))) {
            memcpy(stem + used, name + at, size);
            used += size;
            at += size;
        } else {
            used += (size_t)snprintf(stem + used, NAME_CAPACITY - used, "%%%02X", first);
            at++;
        }
    }
    stem[used] = '\0';
    if (at == length) return true;
    uint8_t digest[DIGEST_SIZE];
    if (!ingot__sha256(work, digest, name, length)) return false;
    (void)snprintf(stem + used, NAME_CAPACITY - used, "~%016" PRIx64, load_u64(digest));
    return true;
}
