// A framebuffer off the screen, and a second one that its samples are averaged into.
#include "gl/context.h"

struct ingot_gl_target {
    ingot_gl *gl;
    GLsizei width, height;
    GLuint drawn, resolved;
    GLuint renderbuffers[3];
    bool is_multisampled;
};

static void attach(ingot_gl_target *target, size_t index, GLuint framebuffer, GLenum format, GLsizei samples) {
    ingot_gl *gl = target->gl;
    GLuint renderbuffer = target->renderbuffers[index];
    GLenum attachment = format == GL_RGBA8 ? GL_COLOR_ATTACHMENT0 : GL_DEPTH_ATTACHMENT;
    gl->NamedRenderbufferStorageMultisample(renderbuffer, samples, format, target->width, target->height);
    gl->NamedFramebufferRenderbuffer(framebuffer, attachment, GL_RENDERBUFFER, renderbuffer);
}

static void create_framebuffers(ingot_gl *gl, ingot_gl_target *target, uint32_t wanted_samples) {
    uint64_t most = ingot__gl_limit(gl, GL_MAX_SAMPLES);
    GLsizei samples = wanted_samples <= 1 ? 0 : (GLsizei)MIN(wanted_samples, most);
    gl->CreateFramebuffers(1, &target->drawn);
    gl->CreateFramebuffers(1, &target->resolved);
    gl->CreateRenderbuffers(COUNT_OF(target->renderbuffers), target->renderbuffers);
    attach(target, 0, target->drawn, GL_RGBA8, samples);
    attach(target, 1, target->drawn, GL_DEPTH_COMPONENT32F, samples);
    attach(target, 2, target->resolved, GL_RGBA8, 0);
    if (gl->CheckNamedFramebufferStatus(target->drawn, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE ||
        gl->CheckNamedFramebufferStatus(target->resolved, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        ingot__gl_fail(&gl->error, INGOT_ERROR_LIMIT, "%s has no room for a picture of %d x %d; make it smaller",
                       ingot_gl_renderer(gl), target->width, target->height);
    }
}

static void delete_framebuffers(ingot_gl_target *target) {
    target->gl->DeleteFramebuffers(2, (GLuint[]){target->drawn, target->resolved});
    target->gl->DeleteRenderbuffers(COUNT_OF(target->renderbuffers), target->renderbuffers);
}

ingot_gl_target *ingot_gl_target_create(ingot_gl *gl, uint32_t width, uint32_t height, uint32_t samples,
                                        ingot_error *error) {
    job_root root;
    job *work = ingot__gl_begin_job(gl, &root);
    ingot_gl_target made = {
        .gl = gl, .width = (GLsizei)width, .height = (GLsizei)height, .is_multisampled = samples > 1};
    if (!width || !height) {
        ingot__gl_fail(&gl->error, INGOT_ERROR_ARGUMENT, "a picture needs a width and a height");
    } else if (ingot__gl_fits(gl, GL_MAX_RENDERBUFFER_SIZE, MAX(width, height), "pixels on a side")) {
        create_framebuffers(gl, &made, samples);
    }
    ingot_gl_target *kept = ingot__gl_keep(gl, work, &made, sizeof made);
    if (!kept) delete_framebuffers(&made);
    ingot__job_finish(work);
    if (error) *error = gl->error;
    return kept;
}

void ingot_gl_target_free(ingot_gl_target *target) {
    if (target) delete_framebuffers(target);
    ingot__result_free(target);
}

void ingot_gl_target_begin(ingot_gl_target *target, ingot_vec4 background) {
    ingot_gl *gl = target->gl;
    float alpha = background.w;
    const float color[] = {background.x * alpha, background.y * alpha, background.z * alpha, alpha}, depth = 1;
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->drawn);
    gl->Viewport(0, 0, target->width, target->height);
    gl->ClearNamedFramebufferfv(target->drawn, GL_COLOR, 0, color);
    gl->ClearNamedFramebufferfv(target->drawn, GL_DEPTH, 0, &depth);
}

static void blit(ingot_gl_target *target, GLuint from, GLuint to) {
    GLsizei width = target->width, height = target->height;
    target->gl->BlitNamedFramebuffer(from, to, 0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                                     GL_NEAREST);
}

static void flip_rows(uint8_t *rgba, size_t row_size, size_t height) {
    for (size_t y = 0; y < height / 2; y++) {
        uint8_t *top = rgba + y * row_size, *bottom = rgba + (height - 1 - y) * row_size;
        for (size_t i = 0; i < row_size; i++) {
            uint8_t kept = top[i];
            top[i] = bottom[i];
            bottom[i] = kept;
        }
    }
}

static void unpremultiply_alpha(uint8_t *rgba, size_t count) {
    for (uint8_t *pixel = rgba; pixel < rgba + 4 * count; pixel += 4) {
        uint32_t alpha = pixel[3];
        for (size_t i = 0; alpha > 0 && alpha < 255 && i < 3; i++) {
            pixel[i] = (uint8_t)(pixel[i] >= alpha ? 255 : (pixel[i] * 255U + alpha / 2) / alpha);
        }
    }
}

bool ingot_gl_target_read(ingot_gl_target *target, uint8_t *rgba, ingot_error *error) {
    ingot_gl *gl = target->gl;
    ingot__gl_begin(gl);
    blit(target, target->drawn, target->resolved);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->resolved);
    gl->ReadPixels(0, 0, target->width, target->height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    if (!ingot__gl_end(gl, error)) return false;
    flip_rows(rgba, 4 * (size_t)target->width, (size_t)target->height);
    unpremultiply_alpha(rgba, (size_t)target->width * (size_t)target->height);
    return true;
}

bool ingot_gl_target_read_depth(ingot_gl_target *target, float *depths, ingot_error *error) {
    ingot_gl *gl = target->gl;
    ingot__gl_begin(gl);
    if (target->is_multisampled) {
        ingot__gl_fail(&gl->error, INGOT_ERROR_ARGUMENT, "depths can be read only from a target with one sample");
    } else {
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->drawn);
        gl->ReadPixels(0, 0, target->width, target->height, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
        flip_rows((uint8_t *)depths, sizeof *depths * (size_t)target->width, (size_t)target->height);
    }
    return ingot__gl_end(gl, error);
}

// In two steps, because samples can be averaged only into a framebuffer of their own format.
void ingot_gl_target_present(ingot_gl_target *target) {
    blit(target, target->drawn, target->resolved);
    blit(target, target->resolved, 0);
    target->gl->BindFramebuffer(GL_FRAMEBUFFER, 0);
}
