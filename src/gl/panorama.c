// Takes a panorama from the caller's pixels or from a file, averages it down, and hands it to environment.c.
#include "gl/environment.h"
#include "gl/radiance.h"

// As fine as the cube map that it becomes.
enum {
    LARGEST_WIDTH = 1024,
    LARGEST_HEIGHT = 512
};

// The maps hold halfs, which a sun would overflow. So the brightest texel is scaled to this.
#define BRIGHTEST_TEXEL 32768.0F

typedef struct panorama {
    uint32_t source_width, source_height, width, height;
    ingot_vec3 *texels;
} panorama;

static bool begin_panorama(job *work, panorama *made, uint32_t width, uint32_t height) {
    *made = (panorama){width, height, MIN(width, LARGEST_WIDTH), MIN(height, LARGEST_HEIGHT), NULL};
    made->texels = NEW_ZEROED(&work->scratch, ingot_vec3, (size_t)made->width * made->height);
    return made->texels;
}

// The texel that a source pixel begins in, and how much of that one and of the next it covers.
typedef struct overlap {
    size_t first;
    float shares[2];
} overlap;

static overlap overlap_of(uint32_t pixel, uint32_t source_side, uint32_t side) {
    uint64_t start = (uint64_t)pixel * side, within = MIN(side, source_side - start % source_side);
    return (overlap){(size_t)(start / source_side),
                     {(float)within / (float)source_side, (float)(side - within) / (float)source_side}};
}

static void add_row(panorama *made, const ingot_vec3 *row, uint32_t y) {
    overlap down = overlap_of(y, made->source_height, made->height);
    for (uint32_t x = 0; x < made->source_width; x++) {
        overlap across = overlap_of(x, made->source_width, made->width);
        for (size_t i = 0; i < 4; i++) {
            float share = down.shares[i / 2] * across.shares[i % 2];
            if (share == 0) continue;
            ingot_vec3 *texel = &made->texels[(down.first + i / 2) * made->width + across.first + i % 2];
            *texel = vec3_add(*texel, vec3_scale(row[x], share));
        }
    }
}

static void finish_panorama(ingot_gl *gl, const panorama *made) {
    size_t count = (size_t)made->width * made->height;
    ingot_vec3 peak = {1e-20F, 1e-20F, 1e-20F};
    for (size_t i = 0; i < count; i++) peak = vec3_max(peak, made->texels[i]);
    float gain = fmaxf(peak.x, fmaxf(peak.y, peak.z)) / BRIGHTEST_TEXEL;
    if (!is_finite(gain)) {
        ingot__gl_fail(&gl->error, INGOT_ERROR_INVALID, "the panorama is brighter than a float can hold");
        return;
    }
    for (size_t i = 0; i < count; i++) made->texels[i] = vec3_scale(made->texels[i], 1 / gain);
    GLuint texture;
    GLsizei width = (GLsizei)made->width, height = (GLsizei)made->height;
    gl->CreateTextures(GL_TEXTURE_2D, 1, &texture);
    gl->TextureStorage2D(texture, 1, GL_RGBA32F, width, height);
    gl->TextureSubImage2D(texture, 0, 0, 0, width, height, GL_RGB, GL_FLOAT, made->texels);
    gl->TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    ingot__gl_prefilter_panorama(gl, texture, gain);
    gl->DeleteTextures(1, &texture);
}

static bool check_pixels(ingot_gl *gl, const ingot_vec3 *pixels, uint32_t width, uint32_t height) {
    if (!pixels || !width || !height)
        return ingot__gl_fail(&gl->error, INGOT_ERROR_ARGUMENT, "a panorama needs pixels, a width and a height");
    for (size_t i = 0; i < (size_t)width * height; i++) {
        ingot_vec3 pixel = pixels[i];
        if (vec3_is_finite(pixel) && pixel.x >= 0 && pixel.y >= 0 && pixel.z >= 0) continue;
        return ingot__gl_fail(&gl->error, INGOT_ERROR_ARGUMENT, "pixel %u of row %u is negative or not finite",
                              (uint32_t)(i % width), (uint32_t)(i / width));
    }
    return true;
}

bool ingot_gl_set_panorama(ingot_gl *gl, const ingot_vec3 *pixels, uint32_t width, uint32_t height,
                           ingot_error *error) {
    job_root root;
    job *work = ingot__gl_begin_job(gl, &root);
    panorama made;
    if (check_pixels(gl, pixels, width, height) && begin_panorama(work, &made, width, height)) {
        for (uint32_t y = 0; y < height; y++) add_row(&made, pixels + (size_t)y * width, y);
        finish_panorama(gl, &made);
    }
    ingot__job_finish(work);
    return ingot__gl_end(gl, error);
}

static bool read_panorama(job *work, panorama *made, const void *data, size_t size) {
    if (!data) return ingot__gl_fail(work->error, INGOT_ERROR_ARGUMENT, "a panorama needs the bytes of a file");
    radiance_file file;
    if (!ingot__gl_open_radiance(work, &file, data, size) || !begin_panorama(work, made, file.width, file.height))
        return false;
    while (file.rows_read < file.height) {
        uint32_t y;
        if (!ingot__gl_read_radiance_row(work, &file, &y)) return false;
        add_row(made, file.row, y);
    }
    return true;
}

bool ingot_gl_load_panorama(ingot_gl *gl, const void *data, size_t size, ingot_error *error) {
    job_root root;
    job *work = ingot__gl_begin_job(gl, &root);
    panorama made = {0};
    if (read_panorama(work, &made, data, size)) finish_panorama(gl, &made);
    ingot__job_finish(work);
    return ingot__gl_end(gl, error);
}
