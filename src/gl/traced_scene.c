// Prepares a flat scene for the path tracer: builds a hierarchy over each shape's triangles and one over the instances,
// puts both in the order of their leaves, and uploads them with the materials and the atlas.
#include "gl/traced_scene.h"

#include "gl/bvh.h"

enum {
    TRIANGLES_PER_LEAF = 2,
    FIRST_STORAGE_BINDING = 3,
    FIRST_ATLAS_UNIT = 4
};

typedef struct leaf_triangle {
    uint32_t corners[3];
    uint32_t ends_leaf;
} leaf_triangle;

// What is made here and dropped once it is uploaded.
typedef struct staging {
    bvh_nodes nodes;
    bvh_item *items;
    leaf_triangle *triangles;
    uint32_t *shape_roots;
    ingot_flat_instance *instances;  // In the order of the leaves, each with its shape's root in place of the shape.
    uint32_t instance_count;
    ingot_flat_texture *textures;
} staging;

static ingot_box triangle_box(const ingot_flat_scene *scene, const uint32_t *corners) {
    ingot_box box = EMPTY_BOX;
    for (size_t i = 0; i < 3; i++) {
        ingot_vec4 p = scene->positions[corners[i]];
        box = box_with_point(box, (ingot_vec3){p.x, p.y, p.z});
    }
    return box;
}

static uint32_t build_shape(staging *made, const ingot_flat_scene *scene, const ingot_flat_shape *shape) {
    uint32_t first = shape->first_index / 3, count = shape->index_count / 3;
    for (uint32_t i = 0; i < count; i++) {
        made->items[i] =
            (bvh_item){.box = triangle_box(scene, &scene->indices[3 * (size_t)(first + i)]), .id = first + i};
    }
    uint32_t root = ingot__gl_build_bvh(&made->nodes, made->items, count, first, TRIANGLES_PER_LEAF);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *corners = &scene->indices[3 * (size_t)made->items[i].id];
        made->triangles[first + i] = (leaf_triangle){{corners[0], corners[1], corners[2]}, made->items[i].ends_leaf};
    }
    return root;
}

static uint32_t build_instances(staging *made, const ingot_flat_scene *scene) {
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const ingot_flat_instance *instance = &scene->instances[i];
        if (instance->flags & (INGOT_FLAT_COLLAPSED | INGOT_FLAT_HIDDEN)) continue;
        made->items[made->instance_count++] = (bvh_item){.box = {instance->bounds_min, instance->bounds_max}, .id = i};
    }
    if (made->instance_count == 0) return INGOT_NONE;
    uint32_t root = ingot__gl_build_bvh(&made->nodes, made->items, made->instance_count, 0, 1);
    for (uint32_t i = 0; i < made->instance_count; i++) {
        made->instances[i] = scene->instances[made->items[i].id];
        made->instances[i].shape = made->shape_roots[made->instances[i].shape];
    }
    return root;
}

// The atlas holds images from their top row, whichever end a model counts from.
static void stage_textures(staging *made, const ingot_flat_scene *scene, const ingot_pose *const *poses) {
    for (uint32_t i = 0; i < scene->texture_count; i++) {
        ingot_flat_texture *texture = &made->textures[i];
        *texture = scene->textures[i];
        if (poses[scene->images[texture->image].part]->model->space.uv_origin_bottom_left) {
            texture->v_transform = vec3_subtract((ingot_vec3){0, 0, 1}, texture->v_transform);
        }
    }
}

static void upload_array(ingot_gl *gl, traced_scene *traced, scene_array array, const void *data, size_t size) {
    bool is_texture = array < ARRAY_INSTANCES;
    if (is_texture ? !ingot__gl_fits(gl, GL_MAX_TEXTURE_BUFFER_SIZE, size / 16, "vectors of geometry")
                   : !ingot__gl_fits(gl, GL_MAX_SHADER_STORAGE_BLOCK_SIZE, size, "bytes of instances or materials")) {
        return;
    }
    ingot__gl_fill(gl, traced->buffers[array], data, size, GL_STATIC_DRAW);
    if (!is_texture) return;
    gl->TextureBuffer(traced->buffer_textures[array], array < ARRAY_POSITIONS ? GL_RGBA32UI : GL_RGBA32F,
                      traced->buffers[array]);
}

static void upload_arrays(ingot_gl *gl, traced_scene *traced, const staging *made, const ingot_flat_scene *scene) {
    gl->CreateBuffers(ARRAY_COUNT, traced->buffers);
    gl->CreateTextures(GL_TEXTURE_BUFFER, COUNT_OF(traced->buffer_textures), traced->buffer_textures);
    upload_array(gl, traced, ARRAY_NODES, made->nodes.items, made->nodes.count * sizeof(bvh_node));
    upload_array(gl, traced, ARRAY_TRIANGLES, made->triangles, scene->index_count / 3 * sizeof *made->triangles);
    upload_array(gl, traced, ARRAY_POSITIONS, scene->positions, scene->vertex_count * sizeof *scene->positions);
    upload_array(gl, traced, ARRAY_VERTICES, scene->vertices, scene->vertex_count * sizeof *scene->vertices);
    upload_array(gl, traced, ARRAY_INSTANCES, made->instances, made->instance_count * sizeof *made->instances);
    upload_array(gl, traced, ARRAY_MATERIALS, scene->materials, scene->material_count * sizeof *scene->materials);
    upload_array(gl, traced, ARRAY_TEXTURES, made->textures, scene->texture_count * sizeof *made->textures);
    upload_array(gl, traced, ARRAY_TILES, traced->images.tiles, scene->image_count * sizeof(atlas_tile));
}

bool ingot__gl_upload_scene(ingot_gl *gl, job *work, traced_scene *traced, const ingot_flat_scene *scene,
                            const ingot_pose *const *poses, const ingot_decode_options *options) {
    if (!ingot__gl_build_atlas(gl, work, &traced->images, scene, poses, options)) return false;
    uint32_t most_items = scene->instance_count;
    staging made = {.nodes.capacity = scene->instance_count};
    for (uint32_t i = 0; i < scene->shape_count; i++) {
        most_items = MAX(most_items, scene->shapes[i].index_count / 3);
        made.nodes.capacity += scene->shapes[i].index_count / 3;
    }
    made.nodes.items = NEW(&work->scratch, bvh_node, made.nodes.capacity);
    made.items = NEW(&work->scratch, bvh_item, most_items);
    made.triangles = NEW_ZEROED(&work->scratch, leaf_triangle, scene->index_count / 3);
    made.shape_roots = NEW(&work->scratch, uint32_t, scene->shape_count);
    made.instances = NEW(&work->scratch, ingot_flat_instance, scene->instance_count);
    made.textures = NEW(&work->scratch, ingot_flat_texture, scene->texture_count);
    if (has_failed(gl)) return false;

    for (uint32_t i = 0; i < scene->shape_count; i++)
        made.shape_roots[i] = build_shape(&made, scene, &scene->shapes[i]);
    traced->root = build_instances(&made, scene);
    stage_textures(&made, scene, poses);
    upload_arrays(gl, traced, &made, scene);
    return !has_failed(gl);
}

void ingot__gl_bind_scene(ingot_gl *gl, const traced_scene *traced) {
    for (GLuint i = 0; i < ARRAY_INSTANCES; i++) gl->BindTextureUnit(i, traced->buffer_textures[i]);
    for (GLuint i = ARRAY_INSTANCES; i < ARRAY_COUNT; i++) {
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, FIRST_STORAGE_BINDING + i - ARRAY_INSTANCES, traced->buffers[i]);
    }
    gl->BindTextureUnit(FIRST_ATLAS_UNIT, traced->images.linear);
    gl->BindTextureUnit(FIRST_ATLAS_UNIT + 1, traced->images.srgb);
    for (GLuint i = 0; i <= FIRST_ATLAS_UNIT + 1; i++) gl->BindSampler(i, 0);
}

void ingot__gl_delete_scene(ingot_gl *gl, traced_scene *traced) {
    gl->DeleteTextures(COUNT_OF(traced->buffer_textures), traced->buffer_textures);
    gl->DeleteBuffers(ARRAY_COUNT, traced->buffers);
    gl->DeleteTextures(2, (GLuint[]){traced->images.linear, traced->images.srgb});
}
