// Uploads a model: its vertex arrays into one buffer, its morph and skin data into another, its samplers, and a texture
// with mips for each image that is drawn.
#include "gl/upload.h"

#include <string.h>

#include "gl/material.h"
#include "ingot/texture.h"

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

static void set_swizzle(ingot_gl *gl, GLuint name, const char *swizzle) {
    static const char letters[] = "rgba01";
    static const GLint sources[] = {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_ZERO, GL_ONE};
    for (GLenum c = 0; c < 4; c++) {
        gl->TextureParameteri(name, GL_TEXTURE_SWIZZLE_R + c, sources[strchr(letters, swizzle[c]) - letters]);
    }
}

static GLuint upload_texture(ingot_gl *gl, const ingot_gpu_texture *texture) {
    uint64_t largest = ingot__gl_limit(gl, GL_MAX_TEXTURE_SIZE);
    const ingot_pixel_level *levels = texture->levels;
    GLsizei count = (GLsizei)texture->level_count;
    for (; levels->width > largest || levels->height > largest; levels++) count--;

    GLuint name;
    gl->CreateTextures(GL_TEXTURE_2D, 1, &name);
    gl->TextureStorage2D(name, count, texture->gl_format, (GLsizei)levels->width, (GLsizei)levels->height);
    set_swizzle(gl, name, texture->swizzle);
    for (GLsizei i = 0; i < count; i++) {
        GLsizei width = (GLsizei)levels[i].width, height = (GLsizei)levels[i].height;
        if (texture->format == INGOT_GPU_RGBA8) {
            gl->TextureSubImage2D(name, i, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, levels[i].data);
        } else {
            gl->CompressedTextureSubImage2D(name, i, 0, 0, width, height, texture->gl_format, (GLsizei)levels[i].size,
                                            levels[i].data);
        }
    }
    return name;
}

// These read only alpha, which is the same in every texture of an image.
static bool reads_only_alpha(const ingot_texture_slot *slot) {
    return slot->role == INGOT_ROLE_SHEEN_ROUGHNESS || slot->role == INGOT_ROLE_SPECULAR;
}

GLuint ingot__gl_slot_texture(const ingot_gl_model *model, const ingot_texture_slot *slot) {
    if (!slot || slot->image == INGOT_NONE) return 0;
    const GLuint *textures = model->images[model->texture_images[slot->texture]].textures;
    for (size_t i = 0; reads_only_alpha(slot) && i < CONTENT_COUNT; i++) {
        if (textures[i]) return textures[i];
    }
    return textures[ingot_slot_content(slot)];
}

bool ingot__gl_slot_lacks_z(const ingot_gl_model *model, const ingot_texture_slot *slot) {
    return model->images[model->texture_images[slot->texture]].lacks_z;
}

// The slots that the shaders sample. Those that read only alpha come last, so that they can use another's texture.
static bool list_slots(job *work, list *slots, const ingot_model *model) {
    for (int only_alpha = 0; only_alpha < 2; only_alpha++) {
        for (size_t i = 0; i < (size_t)model->material_count * MAP_COUNT; i++) {
            ingot_texture_role role = ingot__gl_map_role((uint32_t)(i % MAP_COUNT));
            const ingot_texture_slot *slot = ingot_material_slot(&model->materials[i / MAP_COUNT], role);
            if (!slot || slot->image == INGOT_NONE || reads_only_alpha(slot) != only_alpha) continue;
            ingot_texture_slot *added = APPEND(&work->scratch, slots, ingot_texture_slot);
            if (!added) return false;
            *added = *slot;
        }
    }
    return true;
}

static void upload_slot(job *work, ingot_gl_model *model, const ingot_texture_slot *slot,
                        const ingot_gpu_texture *texture) {
    uploaded_image *image = &model->images[texture->image];
    model->texture_images[slot->texture] = texture->image;
    if (texture->failure) {
        if (!image->failure)
            image->failure = ingot__arena_string(&work->result, texture->message, strlen(texture->message));
    } else if (!ingot__gl_slot_texture(model, slot)) {
        image->textures[ingot_slot_content(slot)] = upload_texture(model->gl, texture);
        image->lacks_z |= texture->lacks_z;
    }
}

static void upload_images(ingot_gl *gl, job *work, ingot_gl_model *model, const ingot_decode_options *options) {
    // OpenGL 4.5 also has ETC2, but most desktop drivers unpack that to RGBA8.
    const uint32_t formats = INGOT_GPU_BC4 | INGOT_GPU_BC5 | INGOT_GPU_BC7;
    ingot_decode_options decode = options ? *options : (ingot_decode_options){0};
    decode.bit_depth = 8;
    decode.mips = true;
    list listed = {0};
    model->images = NEW_ZEROED(&work->result, uploaded_image, model->source->image_count);
    model->texture_images = NEW_ZEROED(&work->result, uint32_t, model->source->texture_count);
    if (!model->images || !model->texture_images || !list_slots(work, &listed, model->source)) return;
    const ingot_texture_slot *slots = listed.items;
    const ingot_texture_set *set =
        ingot_slot_textures(model->source, slots, (uint32_t)listed.count, formats, &decode, &gl->error);
    for (size_t i = 0; set && i < listed.count; i++) upload_slot(work, model, &slots[i], &set->textures[i]);
    ingot_texture_set_free(set);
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
