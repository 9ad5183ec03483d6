// An ingot_gl from the inside: OpenGL's functions, memory, and the error of the call in progress.
#ifndef INGOT_GL_CONTEXT_H
#define INGOT_GL_CONTEXT_H

#define GL_GLEXT_PROTOTYPES  // For their types alone.
#include <GL/glcorearb.h>

#include "base/job.h"
#include "base/table.h"
#include "base/vector.h"
#include "ingot/gl.h"

// Buffers that are filled anew for each picture or draw.
typedef enum stream {
    STREAM_FRAME,
    STREAM_MATERIAL,
    STREAM_DEFORMATION,
    STREAM_LIGHTS,
    STREAM_DEFORMERS,
    STREAM_PALETTES,
    STREAM_VERTICES,
    STREAM_OCCLUSION,
    STREAM_COUNT
} stream;

// The reflection map, the irradiance map and the albedo table of lighting.glsl.
enum {
    ENVIRONMENT_TEXTURE_COUNT = 3
};

// A context of our own; all NULL for the caller's.
typedef struct headless_context {
    void *library, *display, *context;
} headless_context;

// What occlusion.c keeps from one picture to the next; all zero before the first.
typedef struct occlusion_targets {
    GLsizei width, height;
    GLuint framebuffer, textures[4];
} occlusion_targets;

struct ingot_gl {
#define FUNCTION(name) __typeof__(gl##name) *name;
#include "gl/functions.def"
#undef FUNCTION
    job_root lifetime;  // A job that lasts until ingot_gl_free.
    arena *memory;      // Its scratch memory, for the lists below.
    ingot_error error;
    headless_context headless;
    keyed_list programs;                             // Of GLuint, by kind and definitions.
    list lights, draws, matrices, deformers, lines;  // Emptied and filled again for each picture.
    GLuint streams[STREAM_COUNT];
    GLuint environment[ENVIRONMENT_TEXTURE_COUNT];
    occlusion_targets occlusion;
};

// Every public call that can fail runs between these two. The first failure is the one that is reported.
void ingot__gl_begin(ingot_gl *gl);
bool ingot__gl_end(ingot_gl *gl, ingot_error *error);

// For a call that allocates: ingot__gl_begin, with a job on the context's allocator and error.
job *ingot__gl_begin_job(ingot_gl *gl, job_root *root);
// Gives a copy of an object that owns the job's result, for ingot__result_free; NULL if the call has failed.
void *ingot__gl_keep(ingot_gl *gl, job *work, const void *object, size_t size);

// Returns false. Does nothing more if `error` is NULL or already holds a failure.
PRINTF_LIKE(3) bool ingot__gl_fail(ingot_error *error, ingot_error_code code, const char *format, ...);

static inline bool has_failed(const ingot_gl *gl) {
    return gl->error.code != INGOT_OK;
}

uint64_t ingot__gl_limit(ingot_gl *gl, GLenum name);
// Fails the call if the device's limit `name` is below `needed`. `what` is in the plural: "bytes of morph targets".
bool ingot__gl_fits(ingot_gl *gl, GLenum name, uint64_t needed, const char *what);

// Replaces a buffer's contents. `data` may be NULL.
void ingot__gl_fill(ingot_gl *gl, GLuint buffer, const void *data, size_t size, GLenum usage);
// Fills a stream and binds it as a uniform or storage block.
void ingot__gl_stream(ingot_gl *gl, stream which, GLenum target, GLuint binding, const void *data, size_t size);
void ingot__gl_enable(ingot_gl *gl, GLenum capability, bool enabled);
// Premultiplied blending with neither depth nor culling.
void ingot__gl_begin_overlay(ingot_gl *gl);

void ingot__gl_close_headless(const headless_context *headless);

#endif
