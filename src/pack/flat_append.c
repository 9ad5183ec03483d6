// Appends a posed model to a flat scene: first its materials, then an instance for each primitive of each of the
// model's instances. Instances share a shape unless they are skinned or morphed differently. On failure the scene's
// counts are put back, which undoes the append.
#include "base/checked.h"
#include "base/limits.h"
#include "base/vector.h"
#include "ingot/pose.h"
#include "model/derive.h"
#include "pack/flat_scene.h"
#include "pose/morph.h"

#define REFUSE(work, ...) FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, __VA_ARGS__)

// What is known of one of the model's primitives.
typedef struct shape_cache {
    const ingot_primitive *compacted;  // Without most unused vertices; NULL until needed.
    uint32_t rigid_shape;
    // Its latest deformed shape, which the next instance shares if it is deformed alike.
    uint32_t deformed_shape;
    const ingot_mat4 *palette;
    const float *weights;
} shape_cache;

typedef struct appender {
    job *work;
    ingot_flat_scene *scene;
    const ingot_model *model;
    const ingot_pose *pose;
    ingot_flat_options options;
    ingot_flat_part part;
    ingot_mat4 root;
    bool root_mirrors;
    shape_cache *caches;
} appender;

static uint32_t material_of(const appender *state, const ingot_primitive *primitive) {
    return ingot_primitive_material(primitive, state->options.variant_is_set ? state->options.variant : INGOT_NONE);
}

// A primitive's attribute with its morph deltas, which go to `room`; NULL if it has none.
static const void *morphed(float *room, const ingot_primitive *primitive, ingot_semantic semantic, uint32_t set,
                           const float *weights) {
    const ingot_attribute *attribute = ingot_primitive_attribute(primitive, semantic, set);
    if (!attribute || !weights) return attribute ? attribute->data : NULL;
    ingot_morph_attribute(room, primitive, attribute, weights);
    return room;
}

// The arrays that a shape's vertices come from. The last three may be NULL.
typedef struct flat_vertex_arrays {
    const ingot_vec3 *positions, *normals;
    const ingot_vec4 *tangents, *colors;
    const ingot_vec2 *uvs[2];
} flat_vertex_arrays;

static bool find_arrays(const appender *state, flat_vertex_arrays *arrays, const ingot_primitive *primitive,
                        const ingot_placement *deformation) {
    *arrays =
        (flat_vertex_arrays){primitive->positions, primitive->normals, primitive->tangents, primitive->colors, {NULL}};
    size_t count = primitive->vertex_count;
    float *room = NULL;
    if (deformation->palette || deformation->weights) {
        room = ingot__job_workspace(state->work, (uint64_t)count * (4 + 4 + 3 + 3 + 2 + 2) * sizeof(float));
        if (!room) return false;
        ingot_vec3 *positions = (ingot_vec3 *)(room + 12 * count);
        ingot_vertices deformed = {positions, positions + count, (ingot_vec4 *)(room + 8 * count)};
        ingot_deform(&deformed, primitive, deformation);
        arrays->positions = deformed.positions;
        arrays->normals = deformed.normals;
        if (arrays->tangents) arrays->tangents = deformed.tangents;
        arrays->colors = morphed(room + 4 * count, primitive, INGOT_SEMANTIC_COLOR, 0, deformation->weights);
    }
    uint32_t sets[2];
    ingot__flat_uv_sets(sets, &state->pose->materials[material_of(state, primitive)]);
    for (size_t i = 0; i < 2; i++) {
        arrays->uvs[i] = morphed(room ? room + 2 * i * count : NULL, primitive, INGOT_SEMANTIC_TEXCOORD, sets[i],
                                 deformation->weights);
    }
    return true;
}

// False if a position is not finite.
static bool write_flat_vertices(ingot_flat_scene *scene, const flat_vertex_arrays *from, uint32_t count) {
    bool finite = true;
    for (uint32_t i = 0; i < count; i++) {
        ingot_vec3 position = from->positions[i];
        finite &= vec3_is_finite(position);
        scene->positions[scene->vertex_count + i] = (ingot_vec4){position.x, position.y, position.z, 1};
        scene->vertices[scene->vertex_count + i] = (ingot_flat_vertex){
            .normal = from->normals[i],
            .tangent = from->tangents ? from->tangents[i] : (ingot_vec4){0, 0, 0, 0},
            .color = from->colors ? from->colors[i] : (ingot_vec4){1, 1, 1, 1},
            .uvs = {from->uvs[0] ? from->uvs[0][i] : (ingot_vec2){0, 0},
                    from->uvs[1] ? from->uvs[1][i] : (ingot_vec2){0, 0}},
        };
    }
    return finite;
}

// Thousands of primitives may each use a little of one vast vertex array.
static const ingot_primitive *compacted(job *work, const ingot_primitive *primitive) {
    if (primitive->vertex_count <= primitive->index_count) return primitive;
    ingot_primitive *copy = NEW_COPY(&work->scratch, ingot_primitive, primitive, 1);
    return copy && ingot__primitive_compact(work, copy) ? copy : NULL;
}

// A scene has one winding, whatever its models have.
static void restore_winding(uint32_t *indices, size_t count) {
    for (size_t i = 0; i < count; i += 3) {
        uint32_t second = indices[i + 1];
        indices[i + 1] = indices[i + 2];
        indices[i + 2] = second;
    }
}

// Returns the new shape, or INGOT_NONE on failure.
static uint32_t add_shape(appender *state, uint32_t source, const ingot_placement *deformation) {
    job *work = state->work;
    ingot_flat_scene *scene = state->scene;
    shape_cache *cache = &state->caches[source];
    if (!cache->compacted) cache->compacted = compacted(work, &state->model->primitives[source]);
    const ingot_primitive *primitive = cache->compacted;
    flat_vertex_arrays arrays;
    if (!primitive || !ingot__spend_morph_work(work, ingot__morphing_work(primitive, deformation->weights)) ||
        !ingot__flat_reserve(work, scene, FLAT_POSITIONS, primitive->vertex_count) ||
        !ingot__flat_reserve(work, scene, FLAT_VERTICES, primitive->vertex_count) ||
        !ingot__flat_reserve(work, scene, FLAT_INDICES, primitive->index_count) ||
        !ingot__flat_reserve(work, scene, FLAT_SHAPES, 1) || !find_arrays(state, &arrays, primitive, deformation)) {
        return INGOT_NONE;
    }
    if (!write_flat_vertices(scene, &arrays, primitive->vertex_count)) {
        ingot__error_set(work->error, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
                         "the pose takes primitive %u out of the range of a float", source);
        return INGOT_NONE;
    }
    ingot_box bounds = EMPTY_BOX;
    for (uint32_t i = 0; i < primitive->index_count; i++) {
        scene->indices[scene->index_count + i] = scene->vertex_count + primitive->indices[i];
        bounds = box_with_point(bounds, arrays.positions[primitive->indices[i]]);
    }
    if (state->model->space.reverse_winding)
        restore_winding(scene->indices + scene->index_count, primitive->index_count);
    scene->shapes[scene->shape_count] = (ingot_flat_shape){
        .bounds_min = bounds.min,
        .bounds_max = bounds.max,
        .first_index = scene->index_count,
        .index_count = primitive->index_count,
        .first_vertex = scene->vertex_count,
        .vertex_count = primitive->vertex_count,
        .material = state->part.first_material + material_of(state, primitive),
        .deformed = deformation->palette || deformation->weights,
        .part = state->part.index,
        .source_primitive = source,
    };
    scene->vertex_count += primitive->vertex_count;
    scene->index_count += primitive->index_count;
    return scene->shape_count++;
}

// NULL stands for all zero.
static bool same_morph_weights(const float *a, const float *b, uint32_t count) {
    for (uint32_t i = 0; a != b && i < count; i++) {
        if ((a ? a[i] : 0) != (b ? b[i] : 0)) return false;
    }
    return true;
}

static uint32_t shape_for(appender *state, const ingot_primitive *primitive, const ingot_placement *placement) {
    uint32_t source = (uint32_t)(primitive - state->model->primitives);
    shape_cache *cache = &state->caches[source];
    ingot_placement deformation = {.world = IDENTITY_MATRIX,
                                   .palette = placement->palette,
                                   .portable = placement->portable,
                                   .reverse_winding = placement->reverse_winding};
    if (!same_morph_weights(placement->weights, NULL, primitive->target_count))
        deformation.weights = placement->weights;
    if (!deformation.palette && !deformation.weights) {
        if (cache->rigid_shape == INGOT_NONE) cache->rigid_shape = add_shape(state, source, &deformation);
        return cache->rigid_shape;
    }
    if (cache->palette != deformation.palette ||
        !same_morph_weights(cache->weights, deformation.weights, primitive->target_count)) {
        cache->deformed_shape = add_shape(state, source, &deformation);
        cache->palette = deformation.palette;
        cache->weights = deformation.weights;
    }
    return cache->deformed_shape;
}

static bool add_instance(appender *state, uint32_t source, const ingot_primitive *primitive) {
    ingot_flat_scene *scene = state->scene;
    ingot_placement placement = ingot_pose_placement(state->pose, source, primitive);
    if (!placement.visible && !state->options.include_hidden) return true;
    if (primitive->topology != INGOT_TOPOLOGY_TRIANGLES) {
        state->part.skipped_primitives++;
        return true;
    }
    uint32_t shape = shape_for(state, primitive, &placement);
    if (shape == INGOT_NONE || !ingot__flat_reserve(state->work, scene, FLAT_INSTANCES, 1)) return false;
    ingot_flat_instance instance = {.shape = shape,
                                    .material = scene->shapes[shape].material,
                                    .part = state->part.index,
                                    .source_instance = source,
                                    .source_node = state->model->instances[source].node};
    affine_multiply(&instance.world, &state->root, &placement.world);
    if (!matrix_is_finite(&instance.world)) {
        return REFUSE(state->work, "the root or the pose takes instance %u out of the range of a float", source);
    }
    if (!ingot_matrix_invert_affine(&instance.inverse_world, &instance.world)) instance.flags |= INGOT_FLAT_COLLAPSED;
    if (placement.mirrored != state->root_mirrors) instance.flags |= INGOT_FLAT_MIRRORED;
    if (!placement.visible) instance.flags |= INGOT_FLAT_HIDDEN;
    ingot_box bounds = {scene->shapes[shape].bounds_min, scene->shapes[shape].bounds_max};
    bounds = ingot__box_transform(&instance.world, bounds);
    instance.bounds_min = bounds.min;
    instance.bounds_max = bounds.max;
    scene->bounds = box_union(scene->bounds, bounds);
    scene->instances[scene->instance_count++] = instance;
    return true;
}

static bool share_earlier_part(appender *state, const ingot_flat_part *earlier) {
    const ingot_flat_scene *scene = state->scene;
    const ingot_model *model = state->model;
    bool fits = earlier->model == model && earlier->index < scene->part_count &&
                earlier->material_count == model->material_count &&
                span_fits(earlier->first_material, earlier->material_count, scene->material_count) &&
                span_fits(earlier->first_shared_shape, earlier->shared_shape_count, scene->shape_count);
    for (uint32_t i = earlier->first_shared_shape;
         fits && i < earlier->first_shared_shape + earlier->shared_shape_count; i++) {
        const ingot_flat_shape *shape = &scene->shapes[i];
        uint32_t source = shape->source_primitive;
        fits = source < model->primitive_count && model->primitives[source].index_count == shape->index_count;
        if (fits && !shape->deformed &&
            shape->material == earlier->first_material + material_of(state, &model->primitives[source])) {
            state->caches[source].rigid_shape = i;
        }
    }
    state->part.first_shared_shape = earlier->first_shared_shape;
    state->part.shared_shape_count = earlier->shared_shape_count;
    state->part.first_material = earlier->first_material;
    state->part.material_count = earlier->material_count;
    state->part.approximated_textures = earlier->approximated_textures;
    return fits || REFUSE(state->work, "`share_with` is not a part of this scene that was made from this model");
}

static bool add_model(appender *state) {
    const ingot_model *model = state->model;
    state->caches = NEW(&state->work->scratch, shape_cache, model->primitive_count);
    if (!state->caches) return false;
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        state->caches[i] = (shape_cache){.rigid_shape = INGOT_NONE, .deformed_shape = INGOT_NONE};
    }
    bool has_materials = state->options.share_with ? share_earlier_part(state, state->options.share_with)
                                                   : ingot__flat_add_materials(state->work, state->scene, &state->part,
                                                                               model, state->pose->materials);
    if (!has_materials) return false;
    for (uint32_t i = 0; i < model->instance_count; i++) {
        const ingot_mesh *mesh = &model->meshes[model->instances[i].mesh];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            if (!add_instance(state, i, &mesh->primitives[p])) return false;
        }
    }
    return true;
}

static bool check_append_arguments(const appender *state) {
    const float *m = state->root.m;
    if (!state->model) return REFUSE(state->work, "there is no model to append");
    if (!state->scene->allocator.allocate != !state->scene->allocator.release) {
        return REFUSE(state->work, "the scene's allocator needs both functions or neither");
    }
    if (!matrix_is_finite(&state->root) || m[3] != 0 || m[7] != 0 || m[11] != 0 || m[15] != 1) {
        return REFUSE(state->work, "the root must be finite and column-major, with a last row of 0, 0, 0, 1");
    }
    if (state->pose && state->pose->model != state->model) return REFUSE(state->work, "the pose is of another model");
    if (state->options.variant_is_set && state->options.variant >= state->model->variant_count) {
        return REFUSE(state->work, "there is no variant %u: the model has %u", state->options.variant,
                      state->model->variant_count);
    }
    return true;
}

static bool add_posed_model(appender *state) {
    ingot__job_limit(state->work, state->model->limits);
    if (state->pose) return add_model(state);
    ingot_pose *at_rest = ingot_pose_create(state->model, &state->scene->allocator, state->work->error);
    state->pose = at_rest;
    bool added = at_rest && add_model(state);
    ingot_pose_free(at_rest);
    return added;
}

// Only the counts go back: the arrays may have been reallocated meanwhile.
static void restore_counts(ingot_flat_scene *scene, const ingot_flat_scene *before) {
    scene->vertex_count = before->vertex_count;
    scene->index_count = before->index_count;
    scene->shape_count = before->shape_count;
    scene->instance_count = before->instance_count;
    scene->material_count = before->material_count;
    scene->texture_count = before->texture_count;
    scene->image_count = before->image_count;
    scene->bounds = before->bounds;
}

bool ingot_flat_append(ingot_flat_scene *scene, const ingot_model *model, const ingot_flat_options *options,
                       ingot_flat_part *part, ingot_error *error) {
    const ingot_flat_scene before = *scene;
    ingot_host host = {scene->allocator, .thread_count = 1,
                       .portable = options && options->pose && options->pose->portable};
    job_root root;
    appender state = {
        .work = ingot__job_start(&root, &host, error),
        .scene = scene,
        .model = model,
        .options = options ? *options : (ingot_flat_options){0},
        .part = {scene->part_count, .first_instance = scene->instance_count, .first_shape = scene->shape_count,
                 .model = model},
    };
    state.pose = state.options.pose;
    state.root = state.options.root ? *state.options.root : IDENTITY_MATRIX;
    state.root_mirrors = matrix_mirrors(&state.root);
    if (scene->part_count == 0) scene->bounds = EMPTY_BOX;
    bool added = check_append_arguments(&state) && add_posed_model(&state);
    ingot__job_finish(state.work);
    if (!added) {
        restore_counts(scene, &before);
        return false;
    }
    scene->part_count++;
    state.part.instance_count = scene->instance_count - before.instance_count;
    state.part.shape_count = scene->shape_count - before.shape_count;
    if (!state.options.share_with) {
        state.part.first_shared_shape = state.part.first_shape;
        state.part.shared_shape_count = state.part.shape_count;
    }
    if (part) *part = state.part;
    return true;
}
