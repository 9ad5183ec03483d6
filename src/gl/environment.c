// Prefilters the studio or a panorama into cube maps, and tabulates for the tracer where its light comes from.
#include "gl/environment.h"

#include "gl/distribution.h"
#include "gl/programs.h"

enum {
    STUDIO_SIZE = 128,
    PANORAMA_SIZE = 256,
    PANORAMA_LEVELS = 9,
    REFLECTION_LEVELS = 5,
    IRRADIANCE_SIZE = 16,
    ALBEDO_SIZE = 32,
    GROUP_SIZE = 8,
    FACES = 6,
    CELL_SIZE = 2  // A cell of the tracer's table is this many texels wide.
};

static GLuint create_map(ingot_gl *gl, GLenum target, GLsizei size, GLsizei levels) {
    GLuint texture;
    gl->CreateTextures(target, 1, &texture);
    gl->TextureStorage2D(texture, levels, GL_RGBA16F, size, size);
    gl->TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    gl->TextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

static void fill_level(ingot_gl *gl, GLuint cube, GLsizei size, GLint level) {
    GLuint groups = (GLuint)(size >> level) / GROUP_SIZE;
    gl->BindImageTexture(0, cube, level, GL_TRUE, 0, GL_WRITE_ONLY, GL_RGBA16F);
    gl->DispatchCompute(groups, groups, FACES);
    gl->MemoryBarrier(GL_ALL_BARRIER_BITS);
}

// With prefilter.comp in use.
static environment_maps prefilter(ingot_gl *gl, GLsizei size, GLuint diffuse_samples) {
    static const GLuint samples[REFLECTION_LEVELS] = {1, 32, 128, 256, 512};
    environment_maps maps = {.reflection = create_map(gl, GL_TEXTURE_CUBE_MAP, size, REFLECTION_LEVELS),
                             .irradiance = create_map(gl, GL_TEXTURE_CUBE_MAP, IRRADIANCE_SIZE, 1),
                             .size = size};
    for (GLint level = 0; level < REFLECTION_LEVELS; level++) {
        gl->Uniform1f(0, (float)level / (REFLECTION_LEVELS - 1));
        gl->Uniform1ui(1, samples[level]);
        fill_level(gl, maps.reflection, size, level);
    }
    gl->Uniform1f(0, -1);
    gl->Uniform1ui(1, diffuse_samples);
    fill_level(gl, maps.irradiance, IRRADIANCE_SIZE, 0);
    return maps;
}

static void delete_maps(ingot_gl *gl, environment_maps *maps) {
    gl->DeleteTextures(2, (GLuint[]){maps->reflection, maps->irradiance});
    ingot__gl_delete_buffer_texture(gl, &maps->table);
}

bool ingot__gl_prefilter_panorama(ingot_gl *gl, GLuint texture, float gain) {
    if (!ingot__gl_use_program(gl, PROGRAM_UNWRAP, "")) return false;
    GLuint cube = create_map(gl, GL_TEXTURE_CUBE_MAP, PANORAMA_SIZE, PANORAMA_LEVELS);
    ingot__gl_bind_texture(gl, UNIT_SPARE, texture);
    fill_level(gl, cube, PANORAMA_SIZE, 0);
    gl->GenerateTextureMipmap(cube);
    gl->Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    ingot__gl_bind_texture(gl, UNIT_SPARE, cube);
    environment_maps maps = {0};
    if (ingot__gl_use_program(gl, PROGRAM_PREFILTER, "#define PANORAMA\n")) maps = prefilter(gl, PANORAMA_SIZE, 1024);
    maps.gain = gain;
    gl->DeleteTextures(1, &cube);
    bool is_made = ingot__gl_end(gl, NULL);
    delete_maps(gl, is_made ? &gl->panorama : &maps);
    if (is_made) gl->panorama = maps;
    return is_made;
}

static bool compute_albedo_table(ingot_gl *gl) {
    if (!ingot__gl_use_program(gl, PROGRAM_ALBEDO, "")) return false;
    gl->albedo_table = create_map(gl, GL_TEXTURE_2D, ALBEDO_SIZE, 1);
    gl->BindImageTexture(0, gl->albedo_table, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16F);
    gl->DispatchCompute(ALBEDO_SIZE / GROUP_SIZE, ALBEDO_SIZE / GROUP_SIZE, 1);
    gl->MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    return true;
}

// White and none are the studio's maps at a gain of zero.
static environment_maps *maps_of(ingot_gl *gl, ingot_gl_environment environment) {
    return environment == INGOT_GL_ENVIRONMENT_PANORAMA ? &gl->panorama : &gl->studio;
}

bool ingot__gl_bind_environment(ingot_gl *gl, ingot_gl_environment environment) {
    environment_maps *maps = maps_of(gl, environment);
    if (!maps->reflection && maps == &gl->panorama) {
        return ingot__gl_fail(&gl->error, INGOT_ERROR_ARGUMENT,
                              "the view is lit by a panorama, and the context has none: call ingot_gl_set_panorama");
    }
    if (!maps->reflection) {
        if (!ingot__gl_use_program(gl, PROGRAM_PREFILTER, "")) return false;
        *maps = prefilter(gl, STUDIO_SIZE, 512);
    }
    if (!gl->albedo_table && !compute_albedo_table(gl)) return false;
    gl->Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    ingot__gl_bind_texture(gl, UNIT_REFLECTION_MAP, maps->reflection);
    ingot__gl_bind_texture(gl, UNIT_IRRADIANCE_MAP, maps->irradiance);
    ingot__gl_bind_texture(gl, UNIT_ALBEDO_TABLE, gl->albedo_table);
    return true;
}

// The solid angle of a place on a face, relative to that of its centre.
static float foreshortening(size_t x, size_t y, size_t side) {
    float u = (2 * (float)x + 1) / (float)side - 1, v = (2 * (float)y + 1) / (float)side - 1;
    float squared = 1 + u * u + v * v;
    return 1 / (squared * sqrtf(squared));
}

static float brightness_of(ingot_vec3 radiance) {
    return fmaxf(radiance.x, fmaxf(radiance.y, radiance.z));
}

static float mean_brightness(const ingot_vec3 *texels, size_t size) {
    double sum = 0, solid_angle = 0;
    for (size_t i = 0; i < FACES * size * size; i++) {
        double weight = foreshortening(i % size, i / size % size, size);
        sum += weight * brightness_of(texels[i]);
        solid_angle += weight;
    }
    return (float)(sum / solid_angle);
}

// The mean over a cell of the bilinear filter, which reaches one texel beyond it.
static float cell_brightness(const ingot_vec3 *face, size_t size, size_t cell_x, size_t cell_y) {
    static const float shares[CELL_SIZE + 2] = {1 / 16.0F, 7 / 16.0F, 7 / 16.0F, 1 / 16.0F};
    float sum = 0;
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        for (size_t j = 0; j < COUNT_OF(shares); j++) {
            size_t x = MIN(MAX(CELL_SIZE * cell_x + j, 1), size) - 1, y = MIN(MAX(CELL_SIZE * cell_y + i, 1), size) - 1;
            sum += shares[i] * shares[j] * brightness_of(face[y * size + x]);
        }
    }
    return sum;
}

// A distribution over the rows of all six faces, and then one over each row's cells. Only what is brighter than the
// mean counts, since paths find the rest well enough by themselves: Karlik and others, "MIS Compensation".
static void fill_table(float *values, const ingot_vec3 *texels, size_t size) {
    size_t side = size / CELL_SIZE, rows = FACES * side;
    float mean = mean_brightness(texels, size);
    for (size_t row = 0; row < rows; row++) {
        float *cells = values + rows + 1 + row * (side + 1);
        for (size_t x = 0; x < side; x++) {
            float brightness = cell_brightness(texels + row / side * size * size, size, x, row % side);
            cells[x] = fmaxf(brightness - mean, 0) * foreshortening(x, row % side, side);
        }
        values[row] = (float)accumulate_weights(cells, side);
    }
    accumulate_weights(values, rows);
}

static void create_table(ingot_gl *gl, environment_maps *maps) {
    job_root root;
    job *work = ingot__job_start(&root, &gl->lifetime.host, &gl->error);
    size_t size = (size_t)maps->size, side = size / CELL_SIZE, count = FACES * side * (side + 2) + 1;
    ingot_vec3 *texels = NEW_ZEROED(&work->scratch, ingot_vec3, FACES * size * size);
    float *values = NEW(&work->scratch, float, count);
    if (texels && values) {
        gl->GetTextureImage(maps->reflection, 0, GL_RGB, GL_FLOAT, (GLsizei)(FACES * size * size * sizeof *texels),
                            texels);
        fill_table(values, texels, size);
        ingot__gl_create_buffer_texture(gl, &maps->table, GL_R32F, values, count, "cells of the environment");
    }
    ingot__job_finish(work);
}

bool ingot__gl_bind_environment_table(ingot_gl *gl, ingot_gl_environment environment) {
    environment_maps *maps = maps_of(gl, environment);
    if (!maps->table.texture) create_table(gl, maps);
    ingot__gl_bind_texture(gl, UNIT_SPARE, maps->table.texture);
    return !has_failed(gl);
}

void ingot__gl_delete_environments(ingot_gl *gl) {
    delete_maps(gl, &gl->studio);
    delete_maps(gl, &gl->panorama);
    gl->DeleteTextures(1, &gl->albedo_table);
}
