// Boxes that hold instances throughout a clip. Each instance is a set of boxes that are fixed to nodes: one for its
// rigid primitives and one for each joint, since a skinned vertex lies in the hull of where its joints would put it.
// The clip is cut into slices. In each, the boxes are placed once and widened by how far their nodes can move.
#include <stdlib.h>

#include "base/job.h"
#include "base/limits.h"
#include "base/table.h"
#include "base/vector.h"
#include "pose/motion_bounds.h"

enum {
    FEWEST_SLICES = 4,
    USUAL_SLICES = 256,
    SLICES_FOR_EACH_KEY = 8,
    // Nodes, channels and boxes, times slices. Beyond it the slices grow longer, and the result looser.
    WORK_BUDGET = THRESHOLD(1 << 22, 1 << 12)
};

typedef struct node_box {
    ingot_box box;  // In the mesh's space, wide enough for every morph weight of the clip.
    uint32_t instance, node;
    const ingot_mat4 *to_node;  // From the mesh's space; NULL if they are the same.
    double radius;              // About the node's origin.
} node_box;

// The boxes of one mesh: around its unskinned primitives, and around the vertices that each joint influences.
typedef struct mesh_boxes {
    ingot_box rigid;
    ingot_box *joints;
    uint32_t joint_count;
    ingot_box *targets;  // Of each morph target's position deltas and zero.
} mesh_boxes;

typedef struct clip_boxes {
    job *work;
    const ingot_model *model;
    const ingot_clip *clip;
    mesh_boxes *meshes;
    ingot_vec2 **weight_ranges;  // For each node whose weights move: the least and the greatest of each that does.
    list boxes;
} clip_boxes;

static void add_to_joint_boxes(ingot_box *boxes, const ingot_primitive *primitive) {
    for (uint32_t s = 0; s < primitive->influence_set_count; s++) {
        const ingot_influence_set *set = &primitive->influence_sets[s];
        for (uint32_t i = 0; i < primitive->index_count; i++) {
            size_t vertex = primitive->indices[i];
            for (size_t slot = 0; slot < 4; slot++) {
                if (((const float *)&set->weights[vertex])[slot] == 0) continue;
                uint32_t joint = set->joints[4 * vertex + slot];
                if (primitive->joint_map_count) joint = primitive->joint_map[joint];
                boxes[joint] = box_with_point(boxes[joint], primitive->positions[vertex]);
            }
        }
    }
}

static bool measure_mesh(job *work, mesh_boxes *boxes, const ingot_mesh *mesh) {
    *boxes = (mesh_boxes){.rigid = EMPTY_BOX};
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        boxes->joint_count = MAX(boxes->joint_count, mesh->primitives[i].skin_joint_count);
    }
    boxes->joints = NEW(&work->scratch, ingot_box, boxes->joint_count);
    boxes->targets = NEW_ZEROED(&work->scratch, ingot_box, mesh->target_count);
    if (!boxes->joints || !boxes->targets) return false;
    for (uint32_t i = 0; i < boxes->joint_count; i++) boxes->joints[i] = EMPTY_BOX;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const ingot_primitive *primitive = &mesh->primitives[i];
        if (primitive->influence_set_count == 0) boxes->rigid = box_union(boxes->rigid, primitive->bounds);
        add_to_joint_boxes(boxes->joints, primitive);
        for (uint32_t t = 0; t < primitive->target_count; t++) {
            boxes->targets[t] = box_union(boxes->targets[t], primitive->targets[t].bounds);
        }
    }
    return true;
}

static bool measure_weights(clip_boxes *state, const ingot_channel *channel) {
    const ingot_node *node = &state->model->nodes[channel->object];
    ingot_vec2 **ranges = &state->weight_ranges[channel->object];
    if (!*ranges) {
        uint32_t count = state->model->meshes[node->mesh].target_count;
        *ranges = NEW(&state->work->scratch, ingot_vec2, count);
        if (!*ranges) return false;
        for (uint32_t i = 0; i < count; i++) (*ranges)[i] = (ingot_vec2){INFINITY, -INFINITY};
    }
    for (uint32_t c = 0; c < channel->component_count; c++) {
        double range[2];
        ingot__channel_range(range, channel, c, (time_slice){-INFINITY, INFINITY});
        // A pointer to one weight may overlap the channel of them all.
        ingot_vec2 *known = &(*ranges)[channel->element + c];
        *known = (ingot_vec2){MIN(known->x, (float)range[0]), MAX(known->y, (float)range[1])};
    }
    return true;
}

// The box of all that morphing can add to a vertex.
static ingot_box morph_reach(const clip_boxes *state, const ingot_instance *instance) {
    const ingot_mesh *mesh = &state->model->meshes[instance->mesh];
    const float *weights = instance->node == INGOT_NONE ? mesh->weights : state->model->nodes[instance->node].weights;
    const ingot_vec2 *ranges = instance->node == INGOT_NONE ? NULL : state->weight_ranges[instance->node];
    ingot_box reach = {{0, 0, 0}, {0, 0, 0}};
    for (uint32_t t = 0; t < mesh->target_count; t++) {
        ingot_vec2 range = ranges && ranges[t].x <= ranges[t].y ? ranges[t] : (ingot_vec2){weights[t], weights[t]};
        ingot_box deltas = state->meshes[instance->mesh].targets[t], moves = EMPTY_BOX;
        moves = box_with_point(box_with_point(moves, vec3_scale(deltas.min, range.x)), vec3_scale(deltas.max, range.x));
        moves = box_with_point(box_with_point(moves, vec3_scale(deltas.min, range.y)), vec3_scale(deltas.max, range.y));
        reach = (ingot_box){vec3_add(reach.min, moves.min), vec3_add(reach.max, moves.max)};
    }
    return reach;
}

static double box_radius(ingot_box box) {
    return vec3_length(vec3_max(vec3_scale(box.min, -1), box.max));
}

static bool attach_box(clip_boxes *state, node_box attached, ingot_box reach) {
    if (box_is_empty(attached.box)) return true;
    attached.box = (ingot_box){vec3_add(attached.box.min, reach.min), vec3_add(attached.box.max, reach.max)};
    attached.radius =
        box_radius(attached.to_node ? ingot__box_transform(attached.to_node, attached.box) : attached.box);
    node_box *added = APPEND(&state->work->scratch, &state->boxes, node_box);
    if (added) *added = attached;
    return added != NULL;
}

static bool attach_instance_boxes(clip_boxes *state, uint32_t index) {
    const ingot_model *model = state->model;
    const ingot_instance *instance = &model->instances[index];
    const mesh_boxes *boxes = &state->meshes[instance->mesh];
    ingot_box reach = morph_reach(state, instance);
    node_box rigid = {.box = model->meshes[instance->mesh].bounds, .instance = index, .node = instance->node};
    if (instance->instancing != INGOT_NONE) {
        rigid.to_node = &model->instancings[instance->instancing].matrices[instance->copy];
    }
    if (instance->skin == INGOT_NONE) return attach_box(state, rigid, reach);
    const ingot_skin *skin = &model->skins[instance->skin];
    for (uint32_t j = 0; j < boxes->joint_count; j++) {
        node_box joint = {
            .box = boxes->joints[j], .instance = index, .node = skin->joints[j], .to_node = &skin->inverse_binds[j]};
        if (!attach_box(state, joint, reach)) return false;
    }
    rigid.box = boxes->rigid;
    return attach_box(state, rigid, reach);
}

static bool attach_all_boxes(clip_boxes *state) {
    const ingot_model *model = state->model;
    state->meshes = NEW(&state->work->scratch, mesh_boxes, model->mesh_count);
    state->weight_ranges = NEW_ZEROED(&state->work->scratch, ingot_vec2 *, model->node_count);
    if (!state->meshes || !state->weight_ranges) return false;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        if (!measure_mesh(state->work, &state->meshes[i], &model->meshes[i])) return false;
    }
    for (uint32_t i = 0; i < state->clip->channel_count; i++) {
        const ingot_channel *channel = &state->clip->channels[i];
        bool morphs =
            channel->property == INGOT_PROPERTY_NODE_WEIGHTS || channel->property == INGOT_PROPERTY_NODE_WEIGHT;
        if (morphs && !measure_weights(state, channel)) return false;
    }
    for (uint32_t i = 0; i < model->instance_count; i++) {
        if (!attach_instance_boxes(state, i)) return false;
    }
    return true;
}

static int compare_times(const void *a, const void *b) {
    float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

// The times of all keys, ascending and each once. Slices that end at keys have no jump within them.
static bool collect_key_times(job *work, list *times, const ingot_clip *clip) {
    table seen = {0};
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ingot_channel *channel = &clip->channels[i];
        const uint64_t array[] = {(uintptr_t)channel->times, channel->key_count};
        uint32_t *first_user = ingot__table_entry(&work->scratch, &seen, array, sizeof array);
        if (!first_user) return false;
        if (*first_user != INGOT_NONE) continue;
        *first_user = i;
        for (uint32_t key = 0; key < channel->key_count; key++) {
            float *time = APPEND(&work->scratch, times, float);
            if (!time) return false;
            *time = channel->times[key];
        }
    }
    if (times->count == 0) return true;
    float *sorted = times->items;
    qsort(sorted, times->count, sizeof(float), compare_times);
    size_t kept = 1;
    for (size_t i = 1; i < times->count; i++) {
        if (sorted[i] != sorted[kept - 1]) sorted[kept++] = sorted[i];
    }
    times->count = kept;
    return true;
}

static ingot_box place_box(const node_box *attached, const ingot_pose *pose, const motion_bound *motions) {
    if (attached->node == INGOT_NONE) return attached->box;
    ingot_mat4 matrix = pose->world[attached->node];
    if (attached->to_node) affine_multiply(&matrix, &matrix, attached->to_node);
    ingot_box box = ingot__box_transform(&matrix, attached->box);
    const motion_bound *node = &motions[attached->node];
    // For the rounding of floats, and weights whose sum is not quite 1.
    const double slack = 1e-5;
    double margin =
        node->shift + node->bend * attached->radius + slack * (box_radius(box) + node->norm * attached->radius);
    float width = (float)fmin(margin, FLT_MAX);
    ingot_vec3 widths = {width, width, width};
    return (ingot_box){vec3_subtract(box.min, widths), vec3_add(box.max, widths)};
}

static void cover_slice(ingot_box *bounds, const clip_boxes *state, ingot_pose *pose, motion_bound *motions,
                        time_slice slice) {
    float middle = slice.start / 2 + slice.end / 2;
    ingot_pose_overlay(pose, state->clip, middle < slice.end ? middle : slice.start, INGOT_PLAYBACK_CLAMP);
    ingot_pose_update(pose, NULL);
    ingot__bound_motion(motions, pose, state->clip, slice);
    const node_box *boxes = state->boxes.items;
    for (size_t i = 0; i < state->boxes.count; i++) {
        bounds[boxes[i].instance] = box_union(bounds[boxes[i].instance], place_box(&boxes[i], pose, motions));
    }
}

static float time_between_keys(const float *times, size_t key, size_t part, size_t part_count) {
    if (part == part_count) return times[key + 1];
    double start = times[key];
    return (float)(start + ((double)times[key + 1] - start) * (double)part / (double)part_count);
}

static bool cover_clip(ingot_box *bounds, const clip_boxes *state, ingot_pose *pose) {
    list keys = {0};
    motion_bound *motions = NEW(&state->work->scratch, motion_bound, state->model->node_count);
    if (!motions || !collect_key_times(state->work, &keys, state->clip)) return false;
    // Before the first key, which counts where several keys share its time, and from the last key on.
    cover_slice(bounds, state, pose, motions, (time_slice){-FLT_MAX, -FLT_MAX});
    cover_slice(bounds, state, pose, motions, (time_slice){FLT_MAX, FLT_MAX});
    if (keys.count < 2) return true;

    const float *times = keys.items;
    size_t spans = keys.count - 1, cost = state->boxes.count + state->model->node_count + state->clip->channel_count;
    size_t slices = MAX(FEWEST_SLICES, MIN(MAX(USUAL_SLICES, spans * SLICES_FOR_EACH_KEY), WORK_BUDGET / cost));
    size_t parts = MAX(1, slices / spans), stride = (spans + slices - 1) / slices;
    for (size_t key = 0; key < spans; key += stride) {
        for (size_t part = 0; part < parts; part++) {
            time_slice slice = {time_between_keys(times, key, part, parts),
                                time_between_keys(times, MIN(key + stride, spans) - 1, part + 1, parts)};
            cover_slice(bounds, state, pose, motions, slice);
            if (!job_pace(state->work, 50 * (uint64_t)cost)) return false;
        }
        if (!ingot__job_progress(state->work, (float)key / (float)spans)) return false;
    }
    return true;
}

static bool find_bounds(job *work, ingot_box *bounds, const ingot_model *model, const ingot_clip *clip) {
    if (!model || !clip) return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "clip bounds need a model and a clip");
    clip_boxes state = {.work = work, .model = model, .clip = clip};
    ingot__job_limit(work, model->limits);
    if (!ingot__job_stage(work, "bounds") || !attach_all_boxes(&state)) return false;
    ingot_pose *pose = ingot_pose_create(model, &work->root->host.allocator, work->error);
    if (!pose) return false;
    pose->portable = work->root->host.portable;
    for (uint32_t i = 0; i < model->instance_count; i++) bounds[i] = EMPTY_BOX;
    bool done = cover_clip(bounds, &state, pose);
    ingot_pose_free(pose);
    return done;
}

bool ingot_clip_bounds(ingot_box *instance_bounds, const ingot_model *model, const ingot_clip *clip,
                       const ingot_host *host, ingot_error *error) {
    job_root root;
    job *work = ingot__job_start(&root, host, error);
    bool done = find_bounds(work, instance_bounds, model, clip);
    ingot__job_finish(work);
    return done;
}
