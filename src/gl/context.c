// Creates an ingot_gl: checks the OpenGL version and looks up its functions. Also holds what every call uses: the
// error, the device's limits and the stream buffers.
#include "gl/context.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "gl/backdrop.h"
#include "gl/environment.h"
#include "gl/occlusion.h"
#include "gl/programs.h"

bool ingot__gl_fail(ingot_error *error, ingot_error_code code, const char *format, ...) {
    if (!error || error->code != INGOT_OK) return false;
    error->code = code;
    va_list arguments;
    va_start(arguments, format);
    ingot__message_format(error->message, format, arguments);
    va_end(arguments);
    return false;
}

void ingot__gl_begin(ingot_gl *gl) {
    gl->error = (ingot_error){0};
    // Bounded, because a lost context reports itself for ever.
    for (int i = 0; i < 16 && gl->GetError() != GL_NO_ERROR; i++) continue;
}

bool ingot__gl_end(ingot_gl *gl, ingot_error *error) {
    GLenum code = gl->GetError();
    if (code == GL_OUT_OF_MEMORY) ingot__gl_fail(&gl->error, INGOT_ERROR_MEMORY, "the GPU is out of memory");
    if (code != GL_NO_ERROR) {
        ingot__gl_fail(&gl->error, INGOT_ERROR_UNSUPPORTED, "OpenGL failed with error 0x%04x on %s", code,
                       ingot_gl_renderer(gl));
    }
    if (error) *error = gl->error;
    return !has_failed(gl);
}

job *ingot__gl_begin_job(ingot_gl *gl, job_root *root) {
    ingot__gl_begin(gl);
    return ingot__job_start(root, &gl->lifetime.host, &gl->error);
}

void *ingot__gl_keep(ingot_gl *gl, job *work, const void *object, size_t size) {
    return ingot__gl_end(gl, NULL) ? (void *)(uintptr_t)ingot__job_return(work, object, size) : NULL;
}

uint64_t ingot__gl_limit(ingot_gl *gl, GLenum name) {
    GLint64 value = 0;
    gl->GetInteger64v(name, &value);
    return (uint64_t)value;
}

bool ingot__gl_fits(ingot_gl *gl, GLenum name, uint64_t needed, const char *what) {
    uint64_t limit = ingot__gl_limit(gl, name);
    return needed <= limit ||
           ingot__gl_fail(&gl->error, INGOT_ERROR_LIMIT, "%" PRIu64 " %s are more than the %" PRIu64 " that %s allows",
                          needed, what, limit, ingot_gl_renderer(gl));
}

void ingot__gl_fill(ingot_gl *gl, GLuint buffer, const void *data, size_t size, GLenum usage) {
    // An empty buffer could not be bound.
    gl->NamedBufferData(buffer, size ? (GLsizeiptr)size : 256, size ? data : NULL, usage);
}

void ingot__gl_create_buffer_texture(ingot_gl *gl, buffer_texture *made, GLenum format, const void *data, size_t count,
                                     const char *what) {
    if (!ingot__gl_fits(gl, GL_MAX_TEXTURE_BUFFER_SIZE, count, what)) return;
    gl->CreateBuffers(1, &made->buffer);
    gl->CreateTextures(GL_TEXTURE_BUFFER, 1, &made->texture);
    // The buffer's size is never a power of two, or llvmpipe would compile each shader again for that case.
    size_t size = count * (format == GL_R32F ? 4 : 16);
    ingot__gl_fill(gl, made->buffer, NULL, (size / 48 + 1) * 48, GL_STATIC_DRAW);
    if (size) gl->NamedBufferSubData(made->buffer, 0, (GLsizeiptr)size, data);
    gl->TextureBuffer(made->texture, format, made->buffer);
}

void ingot__gl_delete_buffer_texture(ingot_gl *gl, buffer_texture *made) {
    gl->DeleteTextures(1, &made->texture);
    gl->DeleteBuffers(1, &made->buffer);
    *made = (buffer_texture){0};
}

void ingot__gl_bind_texture(ingot_gl *gl, GLuint unit, GLuint texture) {
    gl->BindTextureUnit(unit, texture);
    gl->BindSampler(unit, 0);
}

void ingot__gl_stream(ingot_gl *gl, stream which, GLenum target, GLuint binding, const void *data, size_t size) {
    ingot__gl_fill(gl, gl->streams[which], data, size, GL_STREAM_DRAW);
    gl->BindBufferBase(target, binding, gl->streams[which]);
}

void ingot__gl_enable(ingot_gl *gl, GLenum capability, bool enabled) {
    (enabled ? gl->Enable : gl->Disable)(capability);
}

void ingot__gl_begin_overlay(ingot_gl *gl) {
    gl->Disable(GL_DEPTH_TEST);
    gl->Disable(GL_CULL_FACE);
    gl->Enable(GL_BLEND);
    gl->BlendEquation(GL_FUNC_ADD);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

static bool check_version(const ingot_gl_loader *loader, ingot_error *error) {
    PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)loader->find(loader->user, "glGetString");
    const char *version = get_string ? (const char *)get_string(GL_VERSION) : NULL;
    if (!version) return ingot__gl_fail(error, INGOT_ERROR_ARGUMENT, "no OpenGL context is current on this thread");
    char *end;
    unsigned long major = strtoul(version, &end, 10), minor = *end == '.' ? strtoul(end + 1, NULL, 10) : 0;
    return major > 4 || (major == 4 && minor >= 5) ||
           ingot__gl_fail(error, INGOT_ERROR_UNSUPPORTED,
                          "drawing needs OpenGL 4.5, and this context has %s. Update the GPU's driver, or install Mesa "
                          "20.2 or later (on Debian: libgl1-mesa-dri) and set LIBGL_ALWAYS_SOFTWARE=1",
                          version);
}

static bool load_functions(ingot_gl *gl, const ingot_gl_loader *loader, ingot_error *error) {
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
#define FUNCTION(name) {"gl" #name, offsetof(ingot_gl, name)},
#include "gl/functions.def"
#undef FUNCTION
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        ingot_gl_function function = loader->find(loader->user, functions[i].name);
        if (!function) return ingot__gl_fail(error, INGOT_ERROR_UNSUPPORTED, "the driver lacks %s", functions[i].name);
        memcpy((char *)gl + functions[i].offset, &function, sizeof function);
    }
    return true;
}

ingot_gl *ingot_gl_create(const ingot_gl_loader *loader, const ingot_allocator *allocator, ingot_error *error) {
    if (error) *error = (ingot_error){0};
    ingot_host host = {.allocator = allocator ? *allocator : (ingot_allocator){0}};
    if (!loader || !loader->find || !host.allocator.allocate != !host.allocator.release) {
        ingot__gl_fail(error, INGOT_ERROR_ARGUMENT, "give a loader, and both of an allocator's functions or neither");
        return NULL;
    }
    ingot_gl loaded = {0};
    if (!check_version(loader, error) || !load_functions(&loaded, loader, error)) return NULL;
    job_root root;
    job *work = ingot__job_start(&root, &host, error);
    ingot_gl *gl = (ingot_gl *)(uintptr_t)ingot__job_return(work, &loaded, sizeof loaded);
    ingot__job_finish(work);
    if (!gl) return NULL;
    gl->memory = &ingot__job_start(&gl->lifetime, &host, &gl->error)->scratch;
    gl->CreateBuffers(STREAM_COUNT, gl->streams);
    return gl;
}

void ingot_gl_free(ingot_gl *gl) {
    if (!gl) return;
    ingot__gl_delete_programs(gl);
    gl->DeleteBuffers(STREAM_COUNT, gl->streams);
    ingot__gl_delete_environments(gl);
    ingot__gl_delete_backdrop(gl);
    ingot__gl_delete_occlusion(gl);
    if (gl->headless.context) ingot__gl_close_headless(&gl->headless);
    ingot__job_finish(&gl->lifetime.main);
    ingot__result_free(gl);
}

const char *ingot_gl_renderer(const ingot_gl *gl) {
    const char *name = (const char *)gl->GetString(GL_RENDERER);
    return name ? name : "";
}
