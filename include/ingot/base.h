// What every part of ingot shares: small value types, errors, and the services that a host program can supply.
#ifndef INGOT_BASE_H
#define INGOT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define INGOT_VERSION "1.1.0"
// Raised whenever a public struct grows. Bindings compare it with ingot_abi_version().
#define INGOT_ABI_VERSION 2

// In place of an index: there is no such object.
#define INGOT_NONE 0xffffffffU

#if defined(_WIN32) && defined(INGOT_BUILDING_SHARED)
#define INGOT_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define INGOT_API __attribute__((visibility("default")))
#else
#define INGOT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// The version and the ABI number of the library that is running. Safe on any thread.
INGOT_API const char *ingot_version(void);
INGOT_API uint32_t ingot_abi_version(void);

typedef struct ingot_vec2 {
    float x, y;
} ingot_vec2;

typedef struct ingot_vec3 {
    float x, y, z;
} ingot_vec3;

typedef struct ingot_vec4 {
    float x, y, z, w;
} ingot_vec4;

// A rotation, of length 1.
typedef struct ingot_quat {
    float x, y, z, w;
} ingot_quat;

// Column-major, for column vectors, as in glTF: the translation is m[12], m[13], m[14].
typedef struct ingot_mat4 {
    float m[16];
} ingot_mat4;

// Scales, then rotates, then translates.
typedef struct ingot_transform {
    ingot_vec3 translation;
    ingot_quat rotation;
    ingot_vec3 scale;
} ingot_transform;

// Axis-aligned. A box around nothing has min.x > max.x.
typedef struct ingot_box {
    ingot_vec3 min, max;
} ingot_box;

typedef struct ingot_sphere {
    ingot_vec3 center;
    float radius;
} ingot_sphere;

// The transform that applies `b` and then `a`. Safe on any thread, like the two below.
INGOT_API ingot_mat4 ingot_matrix_multiply(const ingot_mat4 *a, const ingot_mat4 *b);
INGOT_API ingot_mat4 ingot_matrix_from_transform(const ingot_transform *transform);
// Inverts an affine matrix. Returns false, and writes the identity, if it has no finite inverse.
INGOT_API bool ingot_matrix_invert_affine(ingot_mat4 *inverse, const ingot_mat4 *matrix);

typedef enum ingot_error_code {
    INGOT_OK = 0,
    INGOT_ERROR_ARGUMENT = 1,     // The call or its options make no sense.
    INGOT_ERROR_FILE = 2,         // A file could not be opened, read or written.
    INGOT_ERROR_FORMAT = 3,       // The bytes are no format that ingot reads.
    INGOT_ERROR_TRUNCATED = 4,    // The file ends early.
    INGOT_ERROR_SYNTAX = 5,       // Malformed JSON.
    INGOT_ERROR_INVALID = 6,      // The file breaks its specification, and its meaning is not clear.
    INGOT_ERROR_STRICT = 7,       // It would load, but `strict` refuses every breach of the specification.
    INGOT_ERROR_VERSION = 8,      // An older or newer version of the format than ingot reads.
    INGOT_ERROR_UNSUPPORTED = 9,  // It needs an extension or a library that this build lacks.
    INGOT_ERROR_PATH = 10,        // A URI leads outside the root, or to something that is no regular file.
    INGOT_ERROR_LIMIT = 11,       // One of ingot_limits was exceeded.
    INGOT_ERROR_MEMORY = 12,      // The allocator failed.
    INGOT_ERROR_CANCELLED = 13,   // The progress callback asked to stop.
    INGOT_ERROR_ALTERED = 14,     // A checksum does not match.
    INGOT_ERROR_WORKER = 15       // A worker process of the compiler died.
} ingot_error_code;

// Owned by the caller. Every function that takes one accepts NULL, and sets `code` to INGOT_OK on success.
typedef struct ingot_error {
    ingot_error_code code;
    uint32_t line, column;  // From 1, in the JSON text; 0 where the fault is not in the text.
    uint64_t offset;        // In bytes from the start of that text.
    char location[256];     // A JSON pointer such as "/accessors/3/count"; empty for the file as a whole.
    char message[768];      // What was found and what to do about it, in UTF-8.
} ingot_error;

// A stable lower-case name such as "truncated". Static; safe on any thread.
INGOT_API const char *ingot_error_code_name(ingot_error_code code);

// Set both functions or neither. One call into ingot never runs them on two threads at once. ingot asks for huge pages
// only for memory of its own; large models load faster if yours has them.
typedef struct ingot_allocator {
    void *(*allocate)(void *user, size_t size);  // Aligned as by malloc; NULL on failure.
    void (*release)(void *user, void *memory, size_t size);
    void *user;
} ingot_allocator;

typedef void (*ingot_task)(void *context, uint32_t index);

// Your job system in place of ingot's own threads.
typedef struct ingot_scheduler {
    // Runs task(context, i) once for each i below `count`, in any order and on any threads, and returns when all have
    // finished. No task waits for another, so running them one by one is correct.
    void (*parallel_for)(void *user, ingot_task task, void *context, uint32_t count);
    void *user;
} ingot_scheduler;

typedef struct ingot_progress {
    // `stage` is a static lower-case word such as "parse"; `fraction`, at most 1, is how far its current step has
    // got. Return false to cancel. Runs on the calling thread or in your scheduler's tasks, never twice at once.
    bool (*update)(void *user, const char *stage, float fraction);
    void *user;
} ingot_progress;

// The services that a call may use. All zero: malloc, and for large inputs ingot's own threads, which are joined
// before the call returns. None of these changes a result.
typedef struct ingot_host {
    ingot_allocator allocator;
    ingot_scheduler scheduler;
    ingot_progress progress;
    uint32_t thread_count;  // At most this many at once. 0: one for each processor. 1: the calling thread alone.
    bool portable;          // Use the plain kernels even where the processor has vector instructions.
} ingot_host;

// Where a writer sends its bytes, in order and from the calling thread.
typedef struct ingot_sink {
    bool (*write)(void *user, const void *data, size_t size);  // False fails the call with INGOT_ERROR_FILE.
    void *user;
} ingot_sink;

#ifdef __cplusplus
}
#endif
#endif
