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

// Where the shaders expect their textures.
enum {
    UNIT_REFLECTION_MAP,
    UNIT_IRRADIANCE_MAP,
    UNIT_ALBEDO_TABLE,
    UNIT_SPARE,      // The rasteriser's backdrop, the tracer's table of the environment, or a prefilter's source.
    UNIT_FIRST_FREE  // A material's maps, or a traced scene.
};

// An array in a buffer, which shaders read as a texture.
typedef struct buffer_texture {
    GLuint buffer, texture;
} buffer_texture;

// What environment.c makes of the studio or of a panorama; all zero before that.
typedef struct environment_maps {
    GLuint reflection, irradiance;
    GLsizei size;          // Of a face of the reflection map.
    float gain;            // Times a texel, this is the radiance.
    buffer_texture table;  // Made when a tracer first needs it.
} environment_maps;

// What backdrop.c keeps from one picture to the next; all zero before the first.
typedef struct backdrop_copy {
    GLsizei width, height;
    GLuint framebuffer, encoded, decoded;  // Two views of the same texels.
} backdrop_copy;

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
    GLuint albedo_table;
    environment_maps studio, panorama;
    backdrop_copy backdrop;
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
// Makes one of `count` texels, of GL_R32F or of a format of 16 bytes, or fails the call. `what` is as above.
void ingot__gl_create_buffer_texture(ingot_gl *gl, buffer_texture *made, GLenum format, const void *data, size_t count,
                                     const char *what);
void ingot__gl_delete_buffer_texture(ingot_gl *gl, buffer_texture *made);
// Binds a texture, to be sampled by its own parameters.
void ingot__gl_bind_texture(ingot_gl *gl, GLuint unit, GLuint texture);
// Fills a stream and binds it as a uniform or storage block.
void ingot__gl_stream(ingot_gl *gl, stream which, GLenum target, GLuint binding, const void *data, size_t size);
void ingot__gl_enable(ingot_gl *gl, GLenum capability, bool enabled);
// Premultiplied blending with neither depth nor culling.
void ingot__gl_begin_overlay(ingot_gl *gl);

void ingot__gl_close_headless(const headless_context *headless);

#endif
