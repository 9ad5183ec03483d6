// Creates, resets, copies and frees poses. A pose is one allocation: its state, then all its arrays, each on cache
// lines of its own.
#include <stdlib.h>

#include "base/carver.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/vector.h"
#include "model/schema/array_lengths.h"
#include "pose/state.h"

enum {
    SPARE_NODES = 3  // ingot_pose_update takes nodes four at a time, so it may run this far past the last.
};

static uint32_t most_pointer_channels(const ingot_model *model) {
    uint32_t most = 1;
    for (const ingot_clip *clip = model->clips; clip != NULL && clip < model->clips + model->clip_count; clip++) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < clip->channel_count; i++) {
            count += clip->channels[i].property > INGOT_PROPERTY_NODE_WEIGHTS;
        }
        most = MAX(most, count);
    }
    return most;
}

static void carve_pose(pose_state *state, carver *from, const ingot_model *model) {
    uint64_t nodes = model->node_count, weights = 0, slots = 0, joints = 0;
    for (uint32_t i = 0; i < model->node_count; i++) weights += node_weight_count(model, &model->nodes[i]);
    for (uint32_t i = 0; i < model->material_count; i++) slots += model->materials[i].slot_count;
    for (uint32_t i = 0; i < model->skin_count; i++) joints += model->skins[i].joint_count;
    state->weight_count = (size_t)weights;
    state->pointer_cursor_count = most_pointer_channels(model);

    state->pose.transforms = CARVE(from, ingot_transform, nodes + SPARE_NODES);
    state->pose.visible = CARVE(from, bool, nodes);
    state->pose.weights = state->node_weights = CARVE(from, float *, nodes);
    state->links = CARVE(from, node_link, nodes + SPARE_NODES);
    state->rest_transforms = CARVE(from, ingot_transform, nodes);
    state->rest_visible = CARVE(from, bool, nodes);
    state->weights = CARVE(from, float, weights);
    state->rest_weights = CARVE(from, float, weights);
    state->cursors = CARVE(from, uint32_t, nodes * CURSORS_FOR_EACH_NODE + state->pointer_cursor_count);
    state->pose.materials = state->materials = CARVE(from, ingot_material, model->material_count);
    state->slots = CARVE(from, ingot_texture_slot, slots);
    state->slot_offsets = CARVE(from, ingot_vec2, slots);
    state->pose.cameras = state->cameras = CARVE(from, ingot_camera, model->camera_count);
    state->pose.lights = state->lights = CARVE(from, ingot_light, model->light_count);
    state->pose.world = state->world = CARVE(from, ingot_mat4, nodes + SPARE_NODES);
    state->pose.shown = state->shown = CARVE(from, bool, nodes);
    state->joint_matrices = CARVE(from, ingot_mat4, joints);
    state->pose.palettes = state->palettes = CARVE(from, const ingot_mat4 *, model->skin_count);
}

static bool has_own_matrix(const ingot_node *node) {
    ingot_mat4 composed;
    matrix_compose(&composed, &node->transform);
    for (size_t i = 0; i < COUNT_OF(composed.m); i++) {
        if (composed.m[i] != node->local.m[i]) return true;
    }
    return false;
}

static void describe_nodes(pose_state *state, const ingot_model *model) {
    size_t first_weight = 0;
    for (uint32_t i = 0; i < model->node_count; i++) {
        const ingot_node *node = &model->nodes[i];
        state->links[i] = (node_link){node->parent, has_own_matrix(node)};
        state->rest_visible[i] = node->visible;
        state->rest_transforms[i] = node->transform;
        uint32_t count = node_weight_count(model, node);
        state->node_weights[i] = count ? state->weights + first_weight : NULL;
        if (count) memcpy(state->rest_weights + first_weight, node->weights, count * sizeof(float));
        first_weight += count;
    }
    for (size_t i = model->node_count; i < (size_t)model->node_count + SPARE_NODES; i++) {
        state->links[i] = (node_link){.parent = INGOT_NONE};
        state->pose.transforms[i] = IDENTITY_TRANSFORM;
    }
    size_t cursor_count = (size_t)model->node_count * CURSORS_FOR_EACH_NODE + state->pointer_cursor_count;
    memset(state->cursors, 0, cursor_count * sizeof(uint32_t));
    const ingot_mat4 *palette = state->joint_matrices;
    for (uint32_t i = 0; i < model->skin_count; palette += model->skins[i++].joint_count) state->palettes[i] = palette;
}

ingot_pose *ingot_pose_create(const ingot_model *model, const ingot_allocator *allocator, ingot_error *error) {
    ingot__error_clear(error);
    pose_state plan = {.pose.model = model, .allocator = allocator ? *allocator : (ingot_allocator){0}};
    if (!model || !plan.allocator.allocate != !plan.allocator.release) {
        ingot__error_set(error, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
                         "a pose needs a model, and an allocator with both of its functions or neither");
        return NULL;
    }
    carver measure = {0};
    carve_pose(&plan, &measure, model);
    uint64_t size = saturating_add(measure.size, sizeof plan + CACHE_LINE_SIZE);
    if (model->limits && size > model->limits->memory) {
        ingot__error_set(error, INGOT_ERROR_LIMIT, WHOLE_FILE,
                         "over the limit on memory: a pose of this model needs %llu bytes and the limit is %llu; raise "
                         "it with --max-memory, or limits.memory in the options of the load",
                         (unsigned long long)size, (unsigned long long)model->limits->memory);
        return NULL;
    }
    plan.size = (size_t)size;
    pose_state *state = NULL;
    if (size <= PTRDIFF_MAX) {
        state = plan.allocator.allocate ? plan.allocator.allocate(plan.allocator.user, plan.size) : malloc(plan.size);
    }
    if (!state) {
        ingot__error_set(error, INGOT_ERROR_MEMORY, WHOLE_FILE, "out of memory: a pose of this model needs %llu bytes",
                         (unsigned long long)size);
        return NULL;
    }
    *state = plan;
    uint8_t *arrays = (uint8_t *)(state + 1);
    carve_pose(state, &(carver){.block = arrays + (CACHE_LINE_SIZE - (uintptr_t)arrays % CACHE_LINE_SIZE)}, model);
    describe_nodes(state, model);
    state->properties_moved = true;
    ingot_pose_reset(&state->pose);
    // The caller has had no chance yet to ask for the plain kernels, so this first update uses them.
    state->pose.portable = true;
    ingot_pose_update(&state->pose, NULL);
    state->pose.portable = false;
    return &state->pose;
}

void ingot_pose_free(ingot_pose *pose) {
    if (!pose) return;
    pose_state *state = state_of(pose);
    if (state->allocator.release) {
        state->allocator.release(state->allocator.user, state, state->size);
    } else {
        free(state);
    }
}

static void set_nodes(ingot_pose *pose, const ingot_transform *transforms, const float *weights, const bool *visible) {
    memcpy(pose->transforms, transforms, pose->model->node_count * sizeof *transforms);
    memcpy(state_of(pose)->weights, weights, state_of(pose)->weight_count * sizeof *weights);
    memcpy(pose->visible, visible, pose->model->node_count * sizeof *visible);
}

void ingot_pose_reset(ingot_pose *pose) {
    pose_state *state = state_of(pose);
    set_nodes(pose, state->rest_transforms, state->rest_weights, state->rest_visible);
    ingot__properties_copy(state, NULL);
}

void ingot_pose_copy(ingot_pose *pose, const ingot_pose *source) {
    assert(pose->model == source->model);
    if (pose == source) return;
    set_nodes(pose, source->transforms, const_state_of(source)->weights, source->visible);
    ingot__properties_copy(state_of(pose), const_state_of(source));
}
