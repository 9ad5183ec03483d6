// Uploads a model: its vertex arrays into one buffer, its morph and skin data into another, its samplers, and a texture
// with mips for each image that is drawn.
#include "gl/upload.h"

#include <string.h>

#include "gl/material.h"

static bool is_drawn(ingot_semantic semantic, uint32_t set) {
    return semantic <= INGOT_SEMANTIC_TEXCOORD || (semantic == INGOT_SEMANTIC_COLOR && set == 0);
}

static void add_deformation(job *work, array_buffer *buffer, const ingot_primitive *primitive) {
    size_t vertex_count = primitive->vertex_count;
    ingot__gl_add_array(work, buffer, primitive->joint_map, primitive->joint_map_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < primitive->influence_set_count; i++) {
        ingot__gl_add_array(work, buffer, primitive->influence_sets[i].joints, vertex_count * 4 * sizeof(uint16_t));
        ingot__gl_add_array(work, buffer, primitive->influence_sets[i].weights, vertex_count * sizeof(ingot_vec4));
    }
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        for (uint32_t j = 0; j < primitive->targets[i].delta_count; j++) {
            const ingot_morph_delta *delta = &primitive->targets[i].deltas[j];
            if (!is_drawn(delta->semantic, delta->set)) continue;
            ingot__gl_add_array(work, buffer, delta->vertices, delta->count * sizeof(uint32_t));
            ingot__gl_add_array(work, buffer, delta->values, sizeof(float) * delta->count * delta->component_count);
        }
    }
}

static void add_geometry(job *work, array_buffer *buffer, const ingot_primitive *primitive) {
    ingot__gl_add_array(work, buffer, primitive->indices, primitive->index_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        const ingot_attribute *attribute = &primitive->attributes[i];
        size_t size = sizeof(float) * primitive->vertex_count * attribute->component_count;
        if (is_drawn(attribute->semantic, attribute->set)) ingot__gl_add_array(work, buffer, attribute->data, size);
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

static bool upload_meshes(ingot_gl *gl, job *work, ingot_gl_model *model) {
    for (uint32_t i = 0; i < model->source->primitive_count; i++) {
        add_geometry(work, &model->geometry, &model->source->primitives[i]);
        add_deformation(work, &model->deformation, &model->source->primitives[i]);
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

static bool upload_samplers(ingot_gl *gl, job *work, ingot_gl_model *model) {
    model->samplers = NEW_ZEROED(&work->result, GLuint, model->source->sampler_count);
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

static void upload_images(ingot_gl *gl, job *work, ingot_gl_model *model, const ingot_decode_options *options) {
    ingot_decode_options decode = options ? *options : (ingot_decode_options){0};
    decode.bit_depth = 8;
    decode.mips = true;
    model->images = NEW_ZEROED(&work->result, uploaded_image, model->source->image_count);
    const ingot_pixel_set *set = model->images ? ingot_decode_images(model->source, &decode, &gl->error) : NULL;
    if (!set) return;
    upload_slots(gl, model, set, false);
    upload_slots(gl, model, set, true);
    for (uint32_t i = 0; i < set->image_count; i++) {
        const char *message = set->images[i].message;
        if (set->images[i].failure)
            model->images[i].failure = ingot__arena_string(&work->result, message, strlen(message));
    }
    ingot_pixel_set_free(set);
}

static void delete_model(ingot_gl_model *model) {
    ingot_gl *gl = model->gl;
    for (uint32_t i = 0; model->images && i < model->source->image_count; i++)
        gl->DeleteTextures(CONTENT_COUNT, model->images[i].textures);
    if (model->samplers) gl->DeleteSamplers((GLsizei)model->source->sampler_count, model->samplers);
    gl->DeleteVertexArrays(1, &model->vertex_array);
    gl->DeleteBuffers(2, (GLuint[]){model->geometry.name, model->deformation.name});
}

ingot_gl_model *ingot_gl_upload(ingot_gl *gl, const ingot_model *model, const ingot_decode_options *options,
                                ingot_error *error) {
    job_root root;
    job *work = ingot__gl_begin_job(gl, &root);
    ingot_gl_model made = {.gl = gl, .source = model};
    if (upload_meshes(gl, work, &made) && upload_samplers(gl, work, &made)) upload_images(gl, work, &made, options);
    ingot_gl_model *kept = ingot__gl_keep(gl, work, &made, sizeof made);
    if (!kept) delete_model(&made);
    ingot__job_finish(work);
    if (error) *error = gl->error;
    return kept;
}

void ingot_gl_model_free(ingot_gl_model *model) {
    if (model) delete_model(model);
    ingot__result_free(model);
}

const char *ingot_gl_image_failure(const ingot_gl_model *model, uint32_t image) {
    return image < model->source->image_count ? model->images[image].failure : NULL;
}
