// Retargets a clip. In world space, each bone turns from its aligned rest pose just as its match turns from rest.
//
// A bone's local rotation therefore depends on the library's nodes along the *route* from the match of its parent to
// its own match. Mostly that is its match alone, and each key is multiplied by a constant on either side, which is
// exact between the keys too. Where other nodes on the route move, such as a spine bone that the model lacks, it is
// resampled.
#include <stdlib.h>

#include "model/schema/array_lengths.h"
#include "pose/library/rest_poses.h"
#include "pose/rotation.h"

enum {
    TRANSFORM_PARTS = INGOT_PROPERTY_NODE_SCALE + 1,
    SAMPLES_PER_SECOND = 60,
    MOST_SAMPLES_BETWEEN_KEYS = 64
};

typedef struct node_channels {
    const ingot_channel *parts[TRANSFORM_PARTS];  // NULL for what the clip leaves at rest.
} node_channels;

struct retargeting {
    clip_binding *binding;
    rest_poses rests;
    uint32_t clip;
    node_channels *moved;  // For each node of the library.
    list times;
};

// One bone of the model, and its route through the library: up from `start` to `fork`, and down to `end`.
typedef struct bone_route {
    uint32_t bone, start, fork, end;  // `start` and `fork` are INGOT_NONE for the world.
    ingot_quat before, after;         // Its local rotation is before * (the end's, seen from the start) * after.
} bone_route;

retargeting *ingot__retarget_start(clip_binding *binding) {
    retargeting *plan = NEW_ZEROED(&binding->work->scratch, retargeting, 1);
    if (!plan) return NULL;
    plan->binding = binding;
    plan->moved = NEW(&binding->work->scratch, node_channels, binding->library->node_count);
    return plan->moved && ingot__compare_rest_poses(&plan->rests, binding) ? plan : NULL;
}

static ingot_quat library_rest_rotation(const retargeting *plan, uint32_t node) {
    return node == INGOT_NONE ? IDENTITY_ROTATION : plan->rests.library_world[node];
}

static bone_route route_of(const retargeting *plan, uint32_t bone) {
    const clip_binding *binding = plan->binding;
    const rest_bone *bones = plan->rests.bones, *own = &bones[bone];
    bone_route route = {bone,
                        INGOT_NONE,
                        INGOT_NONE,
                        binding->node_from_model[bone],
                        IDENTITY_ROTATION,
                        rotation_product(own->alignment, own->world)};
    route.after = rotation_product(rotation_inverse(library_rest_rotation(plan, route.end)), route.after);
    if (own->above != INGOT_NONE) {
        route.start = route.fork = binding->node_from_model[own->above];
        route.before =
            rotation_product(rotation_inverse(bones[own->above].alignment), library_rest_rotation(plan, route.start));
    }
    uint32_t parent = binding->model->nodes[bone].parent;
    if (parent != INGOT_NONE) route.before = rotation_product(rotation_inverse(bones[parent].world), route.before);
    const ingot_node *nodes = binding->library->nodes;
    while (route.fork != INGOT_NONE && !(route.fork < route.end && route.end < nodes[route.fork].subtree_end)) {
        route.fork = nodes[route.fork].parent;
    }
    return route;
}

// A node of the library at one time, relative to an ancestor.
typedef struct chain_pose {
    ingot_quat rotation;
    ingot_mat4 matrix;
} chain_pose;

static chain_pose sample_chain(const retargeting *plan, uint32_t node, uint32_t ancestor, float time) {
    const ingot_node *nodes = plan->binding->library->nodes;
    chain_pose pose = {IDENTITY_ROTATION, IDENTITY_MATRIX};
    for (; node != ancestor; node = nodes[node].parent) {
        ingot_transform local = nodes[node].transform;
        float *parts[TRANSFORM_PARTS] = {(float *)&local.translation, (float *)&local.rotation, (float *)&local.scale};
        for (size_t p = 0; p < TRANSFORM_PARTS; p++) {
            if (plan->moved[node].parts[p]) ingot_channel_sample(parts[p], plan->moved[node].parts[p], time);
        }
        ingot_mat4 matrix = ingot_matrix_from_transform(&local);
        pose =
            (chain_pose){rotation_product(local.rotation, pose.rotation), ingot_matrix_multiply(&matrix, &pose.matrix)};
    }
    return pose;
}

// A step keeps its edge by a sample just before it, and a long span gets samples between its keys.
static bool add_sample_times(retargeting *plan, const ingot_channel *channel) {
    job *work = plan->binding->work;
    bool steps = channel->interpolation == INGOT_INTERPOLATION_STEP;
    for (uint32_t k = 0; k < channel->key_count; k++) {
        double time = channel->times[k], span = k ? time - (double)channel->times[k - 1] : 0;
        size_t between = steps ? 0 : (size_t)fmin(span * SAMPLES_PER_SECOND * 0.99, MOST_SAMPLES_BETWEEN_KEYS);
        if (!ingot__list_reserve(&work->scratch, &plan->times, plan->times.count + between + 2, sizeof(float)) ||
            !job_pace(work, 200 * (between + 1))) {
            return false;
        }
        float *times = plan->times.items;
        for (size_t i = 0; i <= between; i++) {
            times[plan->times.count++] = (float)(time - span * (double)i / (double)(between + 1)) + 0.0F;
        }
        if (k && (steps || span == 0)) times[plan->times.count++] = nextafterf(channel->times[k], channel->times[0]);
    }
    return true;
}

static int compare_sample_times(const void *left, const void *right) {
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

// Gathers the times at which the nodes on a route, other than its end, affect a rotation or a translation.
static bool gather_route_times(retargeting *plan, const bone_route *route, ingot_property property, uint64_t *length) {
    const ingot_node *nodes = plan->binding->library->nodes;
    const uint32_t firsts[2] = {route->start, nodes[route->end].parent};
    plan->times.count = 0;
    *length = 1;
    for (size_t side = 0; side < 2; side++) {
        for (uint32_t node = firsts[side]; node != route->fork; node = nodes[node].parent, ++*length) {
            for (size_t p = 0; p < TRANSFORM_PARTS; p++) {
                const ingot_channel *channel = plan->moved[node].parts[p];
                bool matters = property == INGOT_PROPERTY_NODE_TRANSLATION || p == INGOT_PROPERTY_NODE_ROTATION;
                if (channel && matters && !add_sample_times(plan, channel)) return false;
            }
        }
    }
    return job_pace(plan->binding->work, 20 * *length);
}

// Makes linear keys of the end as seen from the start, at the gathered times and its own.
static bool resample_route(retargeting *plan, const bone_route *route, ingot_channel *channel, uint64_t length) {
    job *work = plan->binding->work;
    const ingot_channel *own = plan->moved[route->end].parts[channel->property];
    if (own && !add_sample_times(plan, own)) return false;
    float *times = plan->times.items;
    qsort(times, plan->times.count, sizeof *times, compare_sample_times);
    size_t count = 1;
    for (size_t i = 1; i < plan->times.count; i++) {
        if (times[i] > times[count - 1]) times[count++] = times[i];
    }
    float *values = NEW(&work->scratch, float, (uint64_t)count * channel->component_count);
    channel->times = NEW_COPY(&work->result, float, times, count);
    channel->values = values;
    channel->key_count = (uint32_t)count;
    if (!values || !channel->times) return false;
    for (size_t i = 0; i < count; i++) {
        chain_pose start = sample_chain(plan, route->start, route->fork, times[i]);
        chain_pose end = sample_chain(plan, route->end, route->fork, times[i]);
        if (channel->property == INGOT_PROPERTY_NODE_ROTATION) {
            ((ingot_quat *)values)[i] = rotation_product(rotation_inverse(start.rotation), end.rotation);
        } else {
            ingot_mat4 inverse;
            (void)ingot_matrix_invert_affine(&inverse, &start.matrix);
            ((ingot_vec3 *)values)[i] = transform_point(&inverse, matrix_column(&end.matrix, 3));
        }
        if (!job_pace(work, 200 * length)) return false;
    }
    NOTE(plan->binding->report, REPORT_CLIPS_RESAMPLED, AT("/animations/#", plan->clip),
         .detail = plan->binding->library->nodes[route->end].name);
    return true;
}

// The library's keys for one part of a bone, and the node in whose space they are. There may be none.
static bool route_keys(retargeting *plan, const bone_route *route, ingot_property property, ingot_channel *keys,
                       uint32_t *space) {
    uint64_t length;
    if (!gather_route_times(plan, route, property, &length)) return false;
    const ingot_channel *own = plan->moved[route->end].parts[property];
    *keys = (ingot_channel){.property = property, .component_count = property == INGOT_PROPERTY_NODE_ROTATION ? 4 : 3};
    if (plan->times.count == 0 && own) *keys = *own;
    keys->object = route->bone;
    keys->source_index = own ? own->source_index : 0;
    *space = plan->times.count ? route->start : plan->binding->library->nodes[route->end].parent;
    return plan->times.count == 0 || resample_route(plan, route, keys, length);
}

static bool retarget_rotation(retargeting *plan, const bone_route *route) {
    clip_binding *binding = plan->binding;
    ingot_channel channel;
    uint32_t space;
    if (!route_keys(plan, route, INGOT_PROPERTY_NODE_ROTATION, &channel, &space)) return false;
    ingot_quat seen = rotation_product(rotation_inverse(library_rest_rotation(plan, route->start)),
                                       library_rest_rotation(plan, space));
    ingot_quat before = rotation_product(route->before, seen);
    if (channel.key_count == 0) {
        // A bone that the clip leaves alone needs one key if it was aligned.
        const ingot_quat *rest = &binding->library->nodes[route->end].transform.rotation;
        ingot_quat change = rotation_product(rotation_product(before, rotation_product(*rest, route->after)),
                                             rotation_inverse(binding->model->nodes[route->bone].transform.rotation));
        if (vec3_length((ingot_vec3){change.x, change.y, change.z}) < 1e-4) return true;
        channel.times = &binding->library->clips[plan->clip].start;
        channel.values = (const float *)rest;
        channel.key_count = 1;
    }
    uint64_t count = channel_element_count(&channel);
    ingot_quat *keys = NEW_COPY(&binding->work->result, ingot_quat, channel.values, count);
    if (!keys) return false;
    for (size_t i = 0; i < count; i++) {
        keys[i] = rotation_product(before, rotation_product(keys[i], route->after));
        if (!is_spline_tangent(&channel, i)) keys[i] = ingot__quat_normalize(keys[i]);
    }
    channel.values = (const float *)keys;
    return append_bound_channel(binding, channel) && job_pace(binding->work, 30 * count);
}

// Appends a channel whose values are `to + map * (value - from)`.
static bool append_mapped_vectors(retargeting *plan, ingot_channel channel, const ingot_mat4 *map, ingot_vec3 from,
                                  ingot_vec3 to) {
    job *work = plan->binding->work;
    uint64_t count = channel_element_count(&channel);
    ingot_vec3 *keys = NEW_COPY(&work->result, ingot_vec3, channel.values, count);
    if (!keys) return false;
    for (size_t i = 0; i < count; i++) {
        keys[i] = is_spline_tangent(&channel, i) ? transform_direction(map, keys[i])
                                                 : vec3_add(to, transform_direction(map, vec3_subtract(keys[i], from)));
        if (vec3_is_finite(keys[i])) continue;
        return FAIL(work, INGOT_ERROR_INVALID, AT("/animations/#/channels/#", plan->clip, channel.source_index),
                    "retargeted to this skeleton, a key of the clip library leaves the range of a float");
    }
    channel.values = (const float *)keys;
    return append_bound_channel(plan->binding, channel) && job_pace(work, 10 * count);
}

static ingot_mat4 rest_world_of(const ingot_model *model, uint32_t node) {
    return node == INGOT_NONE ? IDENTITY_MATRIX : model->nodes[node].world;
}

// The way from rest is the library's in world space, scaled to the model's stature.
static bool retarget_translation(retargeting *plan, const bone_route *route) {
    const ingot_model *library = plan->binding->library;
    const ingot_node *bone = &plan->binding->model->nodes[route->bone], *source = &library->nodes[route->end];
    if (!plan->rests.bones[route->bone].carries) {
        if (!plan->binding->slides[route->end] || !plan->moved[route->end].parts[0]) return true;
        NOTE(plan->binding->report, REPORT_CLIP_SLIDE_DROPPED, AT("/nodes/#", source->source_index),
             .detail = source->name);
        return true;
    }
    ingot_channel channel;
    uint32_t space;
    if (!route_keys(plan, route, INGOT_PROPERTY_NODE_TRANSLATION, &channel, &space)) return false;
    if (channel.key_count == 0) return true;
    ingot_mat4 from = rest_world_of(library, space), to = rest_world_of(plan->binding->model, bone->parent), inverse;
    (void)ingot_matrix_invert_affine(&inverse, &from);
    ingot_vec3 rest = transform_point(&inverse, matrix_column(&source->world, 3));
    if (space == source->parent) rest = source->transform.translation;
    (void)ingot_matrix_invert_affine(&inverse, &to);
    ingot_mat4 map = ingot_matrix_multiply(&inverse, &from);
    for (size_t i = 0; i < 12; i++) map.m[i] *= plan->rests.stature;
    return append_mapped_vectors(plan, channel, &map, rest, bone->transform.translation);
}

// Each axis of the bone stretches by the factor of the library's axis that lies nearest to it.
static bool retarget_scale(retargeting *plan, const bone_route *route) {
    if (!plan->moved[route->end].parts[INGOT_PROPERTY_NODE_SCALE]) return true;
    ingot_channel channel = *plan->moved[route->end].parts[INGOT_PROPERTY_NODE_SCALE];
    channel.object = route->bone;
    ingot_vec3 from = plan->binding->library->nodes[route->end].transform.scale;
    ingot_vec3 to = plan->binding->model->nodes[route->bone].transform.scale;
    const float rest[3] = {from.x, from.y, from.z}, own[3] = {to.x, to.y, to.z};
    ingot_mat4 axes = ingot_matrix_from_transform(&(ingot_transform){{0, 0, 0}, route->after, {1, 1, 1}}), map = {{0}};
    for (size_t axis = 0; axis < 3; axis++) {
        size_t nearest = 0;
        for (size_t i = 1; i < 3; i++) {
            if (fabsf(axes.m[4 * axis + i]) > fabsf(axes.m[4 * axis + nearest])) nearest = i;
        }
        map.m[4 * nearest + axis] = rest[nearest] != 0 && own[axis] != 0 ? own[axis] / rest[nearest] : 1;
    }
    return append_mapped_vectors(plan, channel, &map, (ingot_vec3){0, 0, 0}, (ingot_vec3){0, 0, 0});
}

bool ingot__retarget_clip(retargeting *plan, uint32_t clip) {
    const clip_binding *binding = plan->binding;
    const ingot_clip *source = &binding->library->clips[clip];
    plan->clip = clip;
    memset(plan->moved, 0, binding->library->node_count * sizeof *plan->moved);
    bool moves_nodes = false;
    for (uint32_t i = 0; i < source->channel_count; i++) {
        const ingot_channel *channel = &source->channels[i];
        if (channel->property > INGOT_PROPERTY_NODE_SCALE) continue;
        plan->moved[channel->object].parts[channel->property] = channel;
        moves_nodes = true;
    }
    for (uint32_t bone = 0; moves_nodes && bone < binding->model->node_count; bone++) {
        if (binding->node_from_model[bone] == INGOT_NONE) continue;
        bone_route route = route_of(plan, bone);
        if (!retarget_translation(plan, &route) || !retarget_rotation(plan, &route) || !retarget_scale(plan, &route)) {
            return false;
        }
    }
    return job_pace(binding->work, 4 * ((uint64_t)binding->library->node_count + binding->model->node_count));
}
