// Bounds how far nodes move within a slice of a clip. Each channel's reach comes from the Bezier control points of its
// spans in the slice. One pass down the hierarchy then adds to each node what its ancestors' motion does to it.
#include "pose/motion_bounds.h"

#include "pose/curve.h"

static double fraction_of_span(const ingot_channel *channel, uint32_t key, float time) {
    if (key + 1 == channel->key_count || time <= channel->times[key]) return 0;
    double start = channel->times[key], end = channel->times[key + 1];
    return (double)time >= end ? 1 : ((double)time - start) / (end - start);
}

static bool slice_reaches(const ingot_channel *channel, uint32_t key, time_slice slice) {
    return key < channel->key_count && channel->times[key] < slice.end;
}

void ingot__channel_range(double range[2], const ingot_channel *channel, uint32_t component, time_slice slice) {
    assert(channel->property != INGOT_PROPERTY_NODE_ROTATION && slice.start <= slice.end);
    range[0] = DBL_MAX;
    range[1] = -DBL_MAX;
    uint32_t key = ingot__find_key(channel, slice.start);
    do {
        double controls[4];
        ingot__curve_controls(controls, channel, key, component, fraction_of_span(channel, key, slice.start),
                              fraction_of_span(channel, key, slice.end));
        for (size_t i = 0; i < 4; i++) {
            range[0] = fmin(range[0], controls[i]);
            range[1] = fmax(range[1], controls[i]);
        }
    } while (slice_reaches(channel, ++key, slice));
}

static double rotation_reach(const ingot_channel *channel, time_slice slice, ingot_quat center) {
    double reach = 0;
    uint32_t key = ingot__find_key(channel, slice.start);
    do {
        reach = fmax(reach, ingot__rotation_spread(channel, key, fraction_of_span(channel, key, slice.start),
                                                   fraction_of_span(channel, key, slice.end), center));
    } while (slice_reaches(channel, ++key, slice));
    return reach;
}

// A distance for translations, and the largest difference in one component for scales.
static double vector_reach(const ingot_channel *channel, time_slice slice, ingot_vec3 center) {
    const double middle[3] = {center.x, center.y, center.z};
    double largest = 0, sum_of_squares = 0;
    for (uint32_t c = 0; c < 3; c++) {
        double range[2];
        ingot__channel_range(range, channel, c, slice);
        double reach = fmax(range[1] - middle[c], middle[c] - range[0]);
        largest = fmax(largest, reach);
        sum_of_squares += reach * reach;
    }
    return channel->property == INGOT_PROPERTY_NODE_SCALE ? largest : sqrt(sum_of_squares);
}

// At least the largest singular value of the upper 3x3, and exactly that where there is no shear.
static double matrix_norm(const ingot_mat4 *matrix) {
    double largest = 0;
    for (size_t i = 0; i < 3; i++) {
        double row_sum = 0;
        for (size_t j = 0; j < 3; j++) {
            double dot = 0;
            for (size_t k = 0; k < 3; k++) dot += (double)matrix->m[4 * i + k] * (double)matrix->m[4 * j + k];
            row_sum += fabs(dot);
        }
        largest = fmax(largest, row_sum);
    }
    return sqrt(largest);
}

// A sheared node jumps between its exact matrix, at rest, and the product of its parts.
static double shear_gap(const ingot_node *node) {
    if (!node->sheared) return 0;
    ingot_mat4 gap;
    matrix_compose(&gap, &node->transform);
    for (size_t i = 0; i < COUNT_OF(gap.m); i++) gap.m[i] -= node->local.m[i];
    return matrix_norm(&gap);
}

static void inherit(motion_bound *own, const motion_bound *above, const ingot_transform *local, double gap) {
    double scale = fmaxf(fmaxf(fabsf(local->scale.x), fabsf(local->scale.y)), fabsf(local->scale.z));
    // A rotation by an angle a moves a unit vector by at most 2 sin(a / 2).
    double change = 2 * own->rotation * scale + own->scale;
    if (change > 0 || own->translation > 0) change += gap;
    own->bend = above->bend * (scale + own->scale + gap) + above->norm * change;
    own->shift = above->shift + above->bend * (vec3_length(local->translation) + own->translation) +
                 above->norm * own->translation;
}

void ingot__bound_motion(motion_bound *motions, const ingot_pose *pose, const ingot_clip *clip, time_slice slice) {
    const ingot_model *model = pose->model;
    memset(motions, 0, model->node_count * sizeof *motions);
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ingot_channel *channel = &clip->channels[i];
        uint32_t node = channel->object;
        if (channel->property == INGOT_PROPERTY_NODE_TRANSLATION) {
            motions[node].translation = vector_reach(channel, slice, pose->transforms[node].translation);
        } else if (channel->property == INGOT_PROPERTY_NODE_ROTATION) {
            motions[node].rotation = rotation_reach(channel, slice, pose->transforms[node].rotation);
        } else if (channel->property == INGOT_PROPERTY_NODE_SCALE) {
            motions[node].scale = vector_reach(channel, slice, pose->transforms[node].scale);
        }
    }
    const motion_bound still = {.norm = 1};
    for (uint32_t i = 0; i < model->node_count; i++) {
        const ingot_node *node = &model->nodes[i];
        motions[i].norm = matrix_norm(&pose->world[i]);
        inherit(&motions[i], node->parent == INGOT_NONE ? &still : &motions[node->parent], &pose->transforms[i],
                shear_gap(node));
    }
}
