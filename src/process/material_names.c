// Unsafe bytes are percent-encoded, and a name that is too long ends in a digest of the whole of it.
#include "process/material_names.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/checked.h"
#include "base/path.h"
#include "base/real_path.h"
#include "base/sha256.h"
#include "base/text.h"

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

static void append_digest(char stem[NAME_CAPACITY], const char *text, size_t size) {
    uint8_t digest[32];
    ingot__sha256(digest, text, size);
    size_t used = strlen(stem);
    (void)snprintf(stem + used, NAME_CAPACITY - used, "~%016" PRIx64, load_u64(digest));
}

void ingot__material_stem(char stem[NAME_CAPACITY], const char *name, size_t length) {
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
    if (at < length) append_digest(stem, name, length);
}

bool ingot__name_model(arena *from, model_name *named, const char *source, const char *materials) {
    const char *folder = ingot__path_folder(from, source);
    if (!folder) return false;
    const char *name = source + strlen(folder), *dot = strrchr(name, '.');
    if (materials) folder = ingot__real_folder(from, folder);
    const char *way = folder ? ingot__path_join(from, folder, name) : NULL;
    if (way && materials) {
        materials = ingot__real_folder(from, materials);
        way = materials ? ingot__relative_path(from, materials, way) : NULL;
    }
    char *tag = way ? NEW(from, char, NAME_CAPACITY) : NULL;
    if (!tag) return false;
    ingot__material_stem(tag, name, dot ? (size_t)(dot - name) : strlen(name));
    append_digest(tag, way, strlen(way) + 1);
    *named = (model_name){ingot__utf8_repair(from, way, strlen(way)), tag};
    return named->way != NULL;
}
