// Evaluates step, linear and cubic channels. For bounds and baking, any piece of a span is also expressed as a cubic
// Bezier curve, which stays within the hull of its four control points.
#include "pose/curve.h"

#include "ingot/pose.h"

uint32_t ingot__find_key(const ingot_channel *channel, float time) {
    assert(channel->key_count > 0);
    uint32_t first = 0;
    for (uint32_t count = channel->key_count; count > 1;) {
        uint32_t half = count / 2;
        first += channel->times[first + half] <= time ? half : 0;
        count -= half;
    }
    return first;
}

float4 ingot__slerp_weights(float4 t, float4 excess) {
    // Each term is at most about half of the one before.
    const int term_limit = 64;
    const float negligible = 1e-8F;
    float4 term = t, sum = t;
    for (int i = 1; i < term_limit && fabsf(float4_lane(term, 0)) + fabsf(float4_lane(term, 1)) > negligible; i++) {
        float4 factor = float4_subtract(float4_multiply(t, t), float4_all((float)(i * i)));
        term =
            float4_multiply(term, float4_multiply(factor, float4_divide(excess, float4_all((float)(i * (2 * i + 1))))));
        sum = float4_add(sum, term);
    }
    return sum;
}

static const float *key_value(const ingot_channel *channel, size_t key) {
    size_t element = channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE ? 3 * key + 1 : key;
    return channel->values + element * channel->component_count;
}

static void hermite(float *value, const ingot_channel *channel, moment at) {
    size_t count = channel->component_count;
    const float *start = key_value(channel, at.key), *out_tangent = start + count;
    const float *in_tangent = out_tangent + count, *end = in_tangent + count;
    float t = at.fraction, rest = 1 - t, span = channel->times[at.key + 1] - channel->times[at.key];
    float rise = t * t * (3 - 2 * t), leave = span * t * rest * rest, arrive = -span * t * t * rest;
    for (size_t i = 0; i < count; i++) {
        value[i] = start[i] + rise * (end[i] - start[i]) + leave * out_tangent[i] + arrive * in_tangent[i];
    }
}

void ingot__curve_value(float *value, const ingot_channel *channel, moment at) {
    size_t count = channel->component_count;
    assert(at.key + (at.fraction > 0) < channel->key_count);
    const float *start = key_value(channel, at.key);
    bool is_rotation = channel->property == INGOT_PROPERTY_NODE_ROTATION;
    if (!(at.fraction > 0) || channel->interpolation == INGOT_INTERPOLATION_STEP) {
        memcpy(value, start, count * sizeof(float));
    } else if (channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE) {
        hermite(value, channel, at);
    } else if (is_rotation) {
        float4_store(value, slerp(float4_load(start), float4_load(start + 4), at.fraction));
    } else {
        for (size_t i = 0; i < count; i++) value[i] = start[i] + at.fraction * (start[count + i] - start[i]);
    }
    if (is_rotation && channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE) {
        float4_store(value, quat_lanes(ingot__quat_normalize(lanes_quat(float4_load(value)))));
    }
}

void ingot_channel_sample(float *value, const ingot_channel *channel, float time) {
    uint32_t cursor = 0;
    ingot__curve_value(value, channel, find_moment(channel, time, &cursor));
}

// De Casteljau's construction with a fraction of its own at each level. Its values at (a, a, a), (a, a, b), (a, b, b)
// and (b, b, b) are the control points of the piece from a to b.
static double blossom(const double controls[4], double first, double second, double third) {
    double p[3];
    for (size_t i = 0; i < 3; i++) p[i] = controls[i] + first * (controls[i + 1] - controls[i]);
    for (size_t i = 0; i < 2; i++) p[i] += second * (p[i + 1] - p[i]);
    return p[0] + third * (p[1] - p[0]);
}

void ingot__curve_controls(double controls[4], const ingot_channel *channel, uint32_t key, uint32_t component,
                           double from, double to) {
    size_t count = channel->component_count;
    assert(key < channel->key_count && component < count);
    const float *start = key_value(channel, key) + component;
    double whole[4] = {*start, *start, *start, *start};
    if (key + 1 < channel->key_count && channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE) {
        double third = ((double)channel->times[key + 1] - (double)channel->times[key]) / 3;
        whole[3] = start[3 * count];
        whole[1] = whole[0] + third * (double)start[count];
        whole[2] = whole[3] - third * (double)start[2 * count];
    } else if (key + 1 < channel->key_count && channel->interpolation == INGOT_INTERPOLATION_LINEAR) {
        for (size_t i = 1; i < 4; i++) whole[i] += (double)i / 3 * ((double)start[count] - whole[0]);
    }
    controls[0] = blossom(whole, from, from, from);
    controls[1] = blossom(whole, from, from, to);
    controls[2] = blossom(whole, from, to, to);
    controls[3] = blossom(whole, to, to, to);
}

// Four quaternions, indexed by component first, in whose cone the piece lies.
static void rotation_controls(double controls[4][4], const ingot_channel *channel, uint32_t key, double from,
                              double to) {
    if (channel->interpolation != INGOT_INTERPOLATION_LINEAR || key + 1 == channel->key_count) {
        for (uint32_t c = 0; c < 4; c++) ingot__curve_controls(controls[c], channel, key, c, from, to);
        return;
    }
    float4 a = float4_load(key_value(channel, key)), b = float4_load(key_value(channel, (size_t)key + 1));
    float4 start = slerp(a, b, (float)from), end = slerp(a, b, (float)to);
    for (size_t c = 0; c < 4; c++) {
        controls[c][0] = controls[c][1] = float4_lane(start, c);
        controls[c][2] = controls[c][3] = float4_lane(end, c);
    }
}

double ingot__rotation_spread(const ingot_channel *channel, uint32_t key, double from, double to, ingot_quat center) {
    double controls[4][4];
    rotation_controls(controls, channel, key, from, to);
    const double axis[4] = {center.x, center.y, center.z, center.w};
    double least_cosine_squared = 1, side = 0;
    for (size_t i = 0; i < 4; i++) {
        double along = 0, length_squared = 0, axis_squared = 0;
        for (size_t c = 0; c < 4; c++) {
            along += controls[c][i] * axis[c];
            length_squared += controls[c][i] * controls[c][i];
            axis_squared += axis[c] * axis[c];
        }
        if (i == 0) side = along;
        // A cone is convex only within one half of the space.
        if (!(along * side > 0)) return 1;
        least_cosine_squared = fmin(least_cosine_squared, along * along / (length_squared * axis_squared));
    }
    return sqrt(1 - least_cosine_squared);
}
