// What the frozen programs share. There is one for each header of release 1, written as a user would write it: against
// the public headers alone. Together they use every public name of that release, and check what comes back. Each must
// build and pass for good, so never edit one to suit a change in ingot.
//
// They read the folder DATA, write below the working folder, and exit with 1 at the first check that fails.
#ifndef FROZEN_CHECK_H
#define FROZEN_CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ingot/extras.h>
#include <ingot/ingot.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define CHECK(condition) ((condition) ? (void)0 : give_up(#condition, __FILE__, __LINE__))
// CHECK_FLOATS(&node->transform.scale, 1, 2, 3)
#define CHECK_FLOATS(floats, ...) \
    CHECK(are_near(floats, (const double[]){__VA_ARGS__}, COUNT(((const double[]){__VA_ARGS__}))))
// In scene.gltf, the first object of most kinds names its kind in its extras and in an unknown extension.
#define CHECK_MARKED(object, kind) \
    CHECK(has_text((object)->extras, "/is", kind) && has_text((object)->extensions, "/ACME_mark/on", kind))

// scene.gltf has a little of everything. Each mesh is the triangle (0, 0, 0), (1, 0, 0), (0, 2, 0).
#define SCENE DATA "scene.gltf"
// hill.gltf is a grid of 9 x 9 points without normals, in hill.bin.
#define HILL DATA "hill.gltf"

// The scene's nodes, its materials, and the instance of its skinned mesh.
enum {
    HIP,
    HAND,
    BODY,
    SIGN,
    COPIES,
    EYE,
    LAMP,
    HIDDEN,
    MODES
};
enum {
    RED,
    EVERYTHING,
    GLOSSY,
    UNLIT
};
enum {
    BODY_INSTANCE = 4
};

static inline _Noreturn void give_up(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    exit(1);
}

static inline bool is_near(double value, double expected) {
    return fabs(value - expected) <= 1e-4;
}

static inline bool are_near(const void *floats, const double *expected, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, (const char *)floats + i * sizeof value, sizeof value);
        if (is_near(value, expected[i])) continue;
        fprintf(stderr, "float %zu is %g\n", i, (double)value);
        return false;
    }
    return true;
}

static inline bool same(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static inline bool has_text(const char *json, const char *pointer, const char *text) {
    return ingot_json_string_equals(ingot_extras_find(json, pointer), text);
}

static inline const ingot_model *load(const char *path, const ingot_load_options *options) {
    ingot_error error;
    const ingot_model *model = ingot_load_file(path, options, &error);
    if (!model) give_up(error.message, path, 0);
    return model;
}

// Collects what a writer writes, and keeps it terminated. It is large: make it static.
typedef struct buffer {
    char data[1 << 18];
    size_t size;
} buffer;

static inline bool append(void *user, const void *data, size_t size) {
    buffer *into = user;
    if (size >= sizeof into->data - into->size) return false;
    memcpy(into->data + into->size, data, size);
    into->size += size;
    into->data[into->size] = '\0';
    return true;
}

// Empties the buffer first.
static inline ingot_sink sink_into(buffer *into) {
    into->size = 0;
    return (ingot_sink){.write = append, .user = into};
}

static inline bool read_file(buffer *into, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    into->size = fread(into->data, 1, sizeof into->data - 1, file);
    into->data[into->size] = '\0';
    return fclose(file) == 0;
}

static inline void write_file(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

typedef struct heap {
    size_t allocations, bytes_held;
} heap;

static inline void *allocate(void *user, size_t size) {
    heap *counted = user;
    counted->allocations++;
    counted->bytes_held += size;
    return malloc(size);
}

static inline void release(void *user, void *memory, size_t size) {
    ((heap *)user)->bytes_held -= size;
    free(memory);
}

static inline ingot_allocator allocator_of(heap *counted) {
    return (ingot_allocator){.allocate = allocate, .release = release, .user = counted};
}

// It was used, and has got everything back.
static inline bool is_settled(const heap *counted) {
    return counted->allocations > 0 && counted->bytes_held == 0;
}

#endif
