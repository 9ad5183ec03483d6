// Prepares a flat scene for the path tracer: builds a hierarchy over each shape's triangles and one over the instances,
// puts both in the order of their leaves, and uploads them with the materials and the atlas.
#include "gl/traced_scene.h"

#include "gl/emitters.h"
#include "gl/factors.h"

enum {
    TRIANGLES_PER_LEAF = 2,
    FIRST_STORAGE_BINDING = 3
};

typedef struct traced_material {
    material_factors given;
    uint32_t alpha_mode, double_sided, features, first_texture, texture_count, padding[3];
} traced_material;

static ingot_box triangle_box(const ingot_flat_scene *scene, const uint32_t *corners) {
    ingot_box box = EMPTY_BOX;
    for (size_t i = 0; i < 3; i++) {
        ingot_vec4 p = scene->positions[corners[i]];
        box = box_with_point(box, (ingot_vec3){p.x, p.y, p.z});
    }
    return box;
}

static uint32_t build_shape(staged_scene *made, const ingot_flat_scene *scene, const ingot_flat_shape *shape) {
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

static traced_instance stage_instance(const staged_scene *made, const ingot_flat_scene *scene,
                                      const ingot_flat_instance *instance) {
    const ingot_flat_shape *shape = &scene->shapes[instance->shape];
    const ingot_flat_material *material = &scene->materials[instance->material];
    uint32_t flags = instance->flags & INGOT_FLAT_MIRRORED ? INSTANCE_IS_MIRRORED : 0;
    if (material->alpha_mode != INGOT_ALPHA_OPAQUE) flags |= INSTANCE_HAS_HOLES;
    if (material->transmission > 0) flags |= INSTANCE_IS_GLASS;
    bool is_uneven =
        material->emissive_texture != INGOT_NONE || material->clearcoat > 0 || (flags & INSTANCE_HAS_HOLES);
    if (is_uneven && vec3_length(material->emissive) > 0) flags |= INSTANCE_HAS_UNEVEN_EMISSION;
    return (traced_instance){.world = instance->world,
                             .inverse_world = instance->inverse_world,
                             .root = made->shape_roots[instance->shape],
                             .shape = instance->shape,
                             .material = instance->material,
                             .flags = flags,
                             .first_triangle = shape->first_index / 3,
                             .triangle_count = shape->index_count / 3};
}

static uint32_t build_instances(staged_scene *made, const ingot_flat_scene *scene) {
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const ingot_flat_instance *instance = &scene->instances[i];
        if (instance->flags & (INGOT_FLAT_COLLAPSED | INGOT_FLAT_HIDDEN)) continue;
        made->items[made->instance_count++] = (bvh_item){.box = {instance->bounds_min, instance->bounds_max}, .id = i};
    }
    if (made->instance_count == 0) return INGOT_NONE;
    uint32_t root = ingot__gl_build_bvh(&made->nodes, made->items, made->instance_count, 0, 1);
    for (uint32_t i = 0; i < made->instance_count; i++) {
        made->instances[i] = stage_instance(made, scene, &scene->instances[made->items[i].id]);
    }
    return root;
}

// The atlas holds images from their top row, whichever end a model counts from.
static void stage_textures(staged_scene *made, const ingot_flat_scene *scene, const ingot_pose *const *poses) {
    for (uint32_t i = 0; i < scene->texture_count; i++) {
        ingot_flat_texture *texture = &made->textures[i];
        *texture = scene->textures[i];
        if (poses[scene->images[texture->image].part]->model->space.uv_origin_bottom_left) {
            texture->v_transform = vec3_subtract((ingot_vec3){0, 0, 1}, texture->v_transform);
        }
    }
}

static material_factors factors_of(const ingot_flat_material *material, const ingot_flat_layers *layers) {
    return (material_factors){
        .base_color = material->base_color,
        .emission = material->emissive,
        .alpha_cutoff = material->alpha_cutoff,
        .specular_color = material->specular_color,
        .specular = material->specular,
        .sheen_color = material->sheen_color,
        .sheen_roughness = material->sheen_roughness,
        .metallic = material->metallic,
        .roughness = material->roughness,
        .normal_scale = material->normal_scale,
        .occlusion_strength = material->occlusion_strength,
        .coat = material->clearcoat,
        .coat_roughness = material->clearcoat_roughness,
        .coat_normal_scale = layers->clearcoat_normal_scale,
        .ior = material->ior,
        .attenuation_color = material->attenuation_color,
        .attenuation_distance = material->attenuation_distance,
        .diffuse_transmission_color = layers->diffuse_transmission_color,
        .diffuse_transmission = layers->diffuse_transmission,
        .iridescence = layers->iridescence,
        .film_ior = layers->iridescence_ior,
        .thinnest_film = layers->iridescence_thickness_min,
        .film_thickness = layers->iridescence_thickness_max,
        .transmission = material->transmission,
        .thickness = material->thickness,
        .dispersion = layers->dispersion,
        .anisotropy = layers->anisotropy_strength,
        .anisotropy_direction = {cosf(layers->anisotropy_rotation), sinf(layers->anisotropy_rotation)},
    };
}

static void stage_materials(traced_scene *traced, staged_scene *made, const ingot_flat_scene *scene) {
    for (uint32_t i = 0; i < scene->material_count; i++) {
        const ingot_flat_material *material = &scene->materials[i];
        const ingot_flat_layers *layers = &scene->layers[i];
        made->materials[i] = (traced_material){.given = factors_of(material, layers),
                                               .alpha_mode = material->alpha_mode,
                                               .double_sided = material->double_sided,
                                               .features = material->features,
                                               .first_texture = material->first_texture,
                                               .texture_count = material->texture_count};
        traced->has_rare_layers |= layers->anisotropy_strength > 0 || layers->iridescence > 0;
    }
}

static void upload_block(ingot_gl *gl, GLuint buffer, const void *data, size_t size) {
    if (ingot__gl_fits(gl, GL_MAX_SHADER_STORAGE_BLOCK_SIZE, size, "bytes of instances or materials"))
        ingot__gl_fill(gl, buffer, data, size, GL_STATIC_DRAW);
}

static void upload_arrays(ingot_gl *gl, traced_scene *traced, const staged_scene *made, const ingot_flat_scene *scene,
                          const list *emitter_table) {
    const struct {
        GLenum format;
        const void *data;
        size_t count;
    } arrays[SCENE_TEXTURE_COUNT] = {
        [TEXTURE_NODES] = {GL_RGBA32UI, made->nodes.items, 4 * (size_t)made->nodes.count},
        [TEXTURE_TRIANGLES] = {GL_RGBA32UI, made->triangles, scene->index_count / 3},
        [TEXTURE_POSITIONS] = {GL_RGBA32F, scene->positions, scene->vertex_count},
        [TEXTURE_VERTICES] = {GL_RGBA32F, scene->vertices, 4 * (size_t)scene->vertex_count},
        [TEXTURE_EMITTERS] = {GL_R32F, emitter_table->items, emitter_table->count},
    };
    for (size_t i = 0; i < SCENE_TEXTURE_COUNT; i++) {
        ingot__gl_create_buffer_texture(gl, &traced->textures[i], arrays[i].format, arrays[i].data, arrays[i].count,
                                        "vectors of geometry");
    }
    GLuint *blocks = traced->blocks;
    gl->CreateBuffers(SCENE_BLOCK_COUNT, blocks);
    upload_block(gl, blocks[BLOCK_INSTANCES], made->instances, made->instance_count * sizeof *made->instances);
    upload_block(gl, blocks[BLOCK_MATERIALS], made->materials, scene->material_count * sizeof *made->materials);
    upload_block(gl, blocks[BLOCK_TEXTURES], made->textures, scene->texture_count * sizeof *made->textures);
    upload_block(gl, blocks[BLOCK_TILES], traced->images.tiles, scene->image_count * sizeof(atlas_tile));
}

static void stage_and_upload(ingot_gl *gl, job *work, traced_scene *traced, const ingot_flat_scene *scene,
                             const ingot_pose *const *poses) {
    uint32_t most_items = scene->instance_count;
    staged_scene made = {.nodes.capacity = scene->instance_count};
    for (uint32_t i = 0; i < scene->shape_count; i++) {
        most_items = MAX(most_items, scene->shapes[i].index_count / 3);
        made.nodes.capacity += scene->shapes[i].index_count / 3;
    }
    made.nodes.items = NEW(&work->scratch, bvh_node, made.nodes.capacity);
    made.items = NEW(&work->scratch, bvh_item, most_items);
    made.triangles = NEW_ZEROED(&work->scratch, leaf_triangle, scene->index_count / 3);
    made.shape_roots = NEW(&work->scratch, uint32_t, scene->shape_count);
    made.instances = NEW(&work->scratch, traced_instance, scene->instance_count);
    made.materials = NEW(&work->scratch, traced_material, scene->material_count);
    made.textures = NEW(&work->scratch, ingot_flat_texture, scene->texture_count);
    if (has_failed(gl)) return;

    for (uint32_t i = 0; i < scene->shape_count; i++)
        made.shape_roots[i] = build_shape(&made, scene, &scene->shapes[i]);
    traced->root = build_instances(&made, scene);
    for (uint32_t i = 0; i < made.instance_count; i++) traced->instance_flags |= made.instances[i].flags;
    stage_materials(traced, &made, scene);
    stage_textures(&made, scene, poses);
    emitters found = {0};
    if (!ingot__gl_find_emitters(work, &found, &made, scene, &traced->images)) return;
    traced->emitted_power = found.power;
    upload_arrays(gl, traced, &made, scene, &found.table);
}

bool ingot__gl_upload_scene(ingot_gl *gl, job *work, traced_scene *traced, const ingot_flat_scene *scene,
                            const ingot_pose *const *poses, const ingot_decode_options *options) {
    if (ingot__gl_build_atlas(gl, work, &traced->images, scene, poses, options))
        stage_and_upload(gl, work, traced, scene, poses);
    ingot__gl_release_pixels(&traced->images);
    return !has_failed(gl);
}

void ingot__gl_bind_scene(ingot_gl *gl, const traced_scene *traced) {
    GLuint unit = UNIT_FIRST_FREE;
    for (size_t i = 0; i < SCENE_TEXTURE_COUNT; i++) ingot__gl_bind_texture(gl, unit++, traced->textures[i].texture);
    ingot__gl_bind_texture(gl, unit, traced->images.linear);
    ingot__gl_bind_texture(gl, unit + 1, traced->images.srgb);
    for (GLuint i = 0; i < SCENE_BLOCK_COUNT; i++)
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, FIRST_STORAGE_BINDING + i, traced->blocks[i]);
}

void ingot__gl_delete_scene(ingot_gl *gl, traced_scene *traced) {
    for (size_t i = 0; i < SCENE_TEXTURE_COUNT; i++) ingot__gl_delete_buffer_texture(gl, &traced->textures[i]);
    gl->DeleteBuffers(SCENE_BLOCK_COUNT, traced->blocks);
    gl->DeleteTextures(2, (GLuint[]){traced->images.linear, traced->images.srgb});
}
