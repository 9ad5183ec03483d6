#include "gl/upload.h"

#include <string.h>

#include "gl/material.h"

char *ingot__gl_copy_text(ingot_gl *gl, const char *text) {
    char *copy = ingot__gl_allocate(gl, strlen(text) + 1, 1);
    return copy ? memcpy(copy, text, strlen(text)) : NULL;
}

static bool is_drawn(ingot_semantic semantic, uint32_t set) {
    return semantic <= INGOT_SEMANTIC_TEXCOORD || (semantic == INGOT_SEMANTIC_COLOR && set == 0);
}

static void add_deformation(ingot_gl *gl, array_buffer *buffer, const ingot_primitive *primitive) {
    size_t vertex_count = primitive->vertex_count;
    ingot__gl_add_array(gl, buffer, primitive->joint_map, primitive->joint_map_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < primitive->influence_set_count; i++) {
        ingot__gl_add_array(gl, buffer, primitive->influence_sets[i].joints, vertex_count * 4 * sizeof(uint16_t));
        ingot__gl_add_array(gl, buffer, primitive->influence_sets[i].weights, vertex_count * sizeof(ingot_vec4));
    }
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        for (uint32_t j = 0; j < primitive->targets[i].delta_count; j++) {
            const ingot_morph_delta *delta = &primitive->targets[i].deltas[j];
            if (!is_drawn(delta->semantic, delta->set)) continue;
            ingot__gl_add_array(gl, buffer, delta->vertices, delta->count * sizeof(uint32_t));
            ingot__gl_add_array(gl, buffer, delta->values, sizeof(float) * delta->count * delta->component_count);
        }
    }
}

static void add_geometry(ingot_gl *gl, array_buffer *buffer, const ingot_primitive *primitive) {
    ingot__gl_add_array(gl, buffer, primitive->indices, primitive->index_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        const ingot_attribute *attribute = &primitive->attributes[i];
        size_t size = sizeof(float) * primitive->vertex_count * attribute->component_count;
        if (is_drawn(attribute->semantic, attribute->set)) ingot__gl_add_array(gl, buffer, attribute->data, size);
    }
}

// Each location has the binding of its own number; a draw only points those at its arrays.
static void create_vertex_array(ingot_gl *gl, ingot_gl_model *model) {
    gl->CreateVertexArrays(1, &model->vertex_array);
    gl->VertexArrayElementBuffer(model->vertex_array, model->geometry.name);
    for (GLuint location = 0; location < LOCATION_COUNT; location++) {
        GLint size = location <= LOCATION_NORMAL ? 3 : location < LOCATION_UVS ? 4 : 2;
        gl->VertexArrayAttribFormat(model->vertex_array, location, size, GL_FLOAT, GL_FALSE, 0);
    }
    for (GLuint i = 0; i < 4; i++) {
        gl->VertexArrayVertexBuffer(model->vertex_array, LOCATION_WORLD + i, gl->streams[STREAM_VERTICES],
                                    (GLintptr)(i * sizeof(ingot_vec4)), sizeof(ingot_mat4));
        gl->VertexArrayBindingDivisor(model->vertex_array, LOCATION_WORLD + i, 1);
        gl->EnableVertexArrayAttrib(model->vertex_array, LOCATION_WORLD + i);
    }
}

static bool upload_meshes(ingot_gl *gl, ingot_gl_model *model) {
    for (uint32_t i = 0; i < model->source->primitive_count; i++) {
        add_geometry(gl, &model->geometry, &model->source->primitives[i]);
        add_deformation(gl, &model->deformation, &model->source->primitives[i]);
        if (has_failed(gl)) return false;
    }
    ingot__gl_place_arrays(&model->geometry);
    ingot__gl_place_arrays(&model->deformation);
    if (!ingot__gl_fits(gl, GL_MAX_SHADER_STORAGE_BLOCK_SIZE, model->deformation.size,
                        "bytes of morph targets and influences")) {
        return false;
    }
    ingot__gl_upload_arrays(gl, &model->geometry);
    ingot__gl_upload_arrays(gl, &model->deformation);
    create_vertex_array(gl, model);
    return true;
}

static bool upload_samplers(ingot_gl *gl, ingot_gl_model *model) {
    model->samplers = ingot__gl_allocate(gl, model->source->sampler_count, sizeof(GLuint));
    if (!model->samplers) return false;
    gl->CreateSamplers((GLsizei)model->source->sampler_count, model->samplers);
    for (uint32_t i = 0; i < model->source->sampler_count; i++) {
        const ingot_sampler *sampler = &model->source->samplers[i];
        GLuint name = model->samplers[i];
        gl->SamplerParameteri(name, GL_TEXTURE_MAG_FILTER,
                              sampler->mag_filter ? (GLint)sampler->mag_filter : GL_LINEAR);
        gl->SamplerParameteri(name, GL_TEXTURE_MIN_FILTER,
                              sampler->min_filter ? (GLint)sampler->min_filter : GL_LINEAR_MIPMAP_LINEAR);
        gl->SamplerParameteri(name, GL_TEXTURE_WRAP_S, (GLint)sampler->wrap_s);
        gl->SamplerParameteri(name, GL_TEXTURE_WRAP_T, (GLint)sampler->wrap_t);
    }
    return true;
}

static GLuint upload_pixels(ingot_gl *gl, const ingot_pixels *pixels) {
    uint64_t largest = ingot__gl_limit(gl, GL_MAX_TEXTURE_SIZE);
    const ingot_pixel_level *levels = pixels->levels;
    GLsizei count = (GLsizei)pixels->level_count;
    for (; levels->width > largest || levels->height > largest; levels++) count--;

    GLuint texture;
    gl->CreateTextures(GL_TEXTURE_2D, 1, &texture);
    gl->TextureStorage2D(texture, count, pixels->content == INGOT_CONTENT_COLOR ? GL_SRGB8_ALPHA8 : GL_RGBA8,
                         (GLsizei)levels->width, (GLsizei)levels->height);
    for (GLsizei i = 0; i < count; i++) {
        gl->TextureSubImage2D(texture, i, 0, 0, (GLsizei)levels[i].width, (GLsizei)levels[i].height, GL_RGBA,
                              GL_UNSIGNED_BYTE, levels[i].data);
    }
    return texture;
}

// These read only alpha, which is the same in every texture of an image.
static bool reads_only_alpha(const ingot_texture_slot *slot) {
    return slot->role == INGOT_ROLE_SHEEN_ROUGHNESS || slot->role == INGOT_ROLE_SPECULAR;
}

GLuint ingot__gl_slot_texture(const ingot_gl_model *model, const ingot_texture_slot *slot) {
    if (!slot || slot->image == INGOT_NONE) return 0;
    const GLuint *textures = model->images[slot->image].textures;
    for (size_t i = 0; reads_only_alpha(slot) && i < CONTENT_COUNT; i++) {
        if (textures[i]) return textures[i];
    }
    return textures[ingot_slot_content(slot)];
}

static void upload_slots(ingot_gl *gl, ingot_gl_model *model, const ingot_pixel_set *set, bool only_alpha) {
    for (uint32_t i = 0; i < model->source->material_count; i++) {
        for (uint32_t map = 0; map < MAP_COUNT; map++) {
            const ingot_texture_slot *slot = ingot_material_slot(&model->source->materials[i], ingot__gl_map_role(map));
            const ingot_pixels *pixels = ingot_slot_pixels(set, slot);
            if (!pixels || reads_only_alpha(slot) != only_alpha || ingot__gl_slot_texture(model, slot)) continue;
            model->images[slot->image].textures[pixels->content] = upload_pixels(gl, pixels);
        }
    }
}

static void upload_images(ingot_gl *gl, ingot_gl_model *model, const ingot_decode_options *options) {
    ingot_decode_options decode = options ? *options : (ingot_decode_options){0};
    decode.bit_depth = 8;
    decode.mips = true;
    model->images = ingot__gl_allocate(gl, model->source->image_count, sizeof *model->images);
    const ingot_pixel_set *set = model->images ? ingot_decode_images(model->source, &decode, &gl->error) : NULL;
    if (!set) return;
    upload_slots(gl, model, set, false);
    upload_slots(gl, model, set, true);
    for (uint32_t i = 0; i < set->image_count; i++) {
        if (set->images[i].failure) model->images[i].failure = ingot__gl_copy_text(gl, set->images[i].message);
    }
    ingot_pixel_set_free(set);
}

ingot_gl_model *ingot_gl_upload(ingot_gl *gl, const ingot_model *model, const ingot_decode_options *options,
                                ingot_error *error) {
    ingot__gl_begin(gl);
    ingot_gl_model *uploaded = ingot__gl_allocate(gl, 1, sizeof *uploaded);
    if (uploaded) {
        uploaded->gl = gl;
        uploaded->source = model;
        if (upload_meshes(gl, uploaded) && upload_samplers(gl, uploaded)) upload_images(gl, uploaded, options);
    }
    if (ingot__gl_end(gl, error)) return uploaded;
    ingot_gl_model_free(uploaded);
    return NULL;
}

void ingot_gl_model_free(ingot_gl_model *model) {
    if (!model) return;
    ingot_gl *gl = model->gl;
    for (uint32_t i = 0; model->images && i < model->source->image_count; i++) {
        gl->DeleteTextures(CONTENT_COUNT, model->images[i].textures);
        ingot__gl_release(gl, model->images[i].failure);
    }
    if (model->samplers) gl->DeleteSamplers((GLsizei)model->source->sampler_count, model->samplers);
    gl->DeleteVertexArrays(1, &model->vertex_array);
    ingot__gl_delete_arrays(gl, &model->geometry);
    ingot__gl_delete_arrays(gl, &model->deformation);
    ingot__gl_release(gl, model->images);
    ingot__gl_release(gl, model->samplers);
    ingot__gl_release(gl, model);
}

const char *ingot_gl_image_failure(const ingot_gl_model *model, uint32_t image) {
    return image < model->source->image_count ? model->images[image].failure : NULL;
}
