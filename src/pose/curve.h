// One channel as a function of time, by appendix C of the glTF specification.
#ifndef INGOT_POSE_CURVE_H
#define INGOT_POSE_CURVE_H

#include "ingot/model.h"
#include "pose/lanes.h"

// A place among a channel's keys. A fraction of 0 means the key itself, which need not have a successor.
typedef struct moment {
    uint32_t key;
    float fraction;
} moment;

// The last key at or before `time`; the first if there is none.
uint32_t ingot__find_key(const ingot_channel *channel, float time);

// Tries the key in `cursor` and the next before it searches. Any cursor gives the right answer.
ALWAYS_INLINE moment find_moment(const ingot_channel *channel, float time, uint32_t *cursor) {
    const float *times = channel->times;
    uint32_t last = channel->key_count - 1;
    if (time >= times[last]) return (moment){last, 0};
    if (!(time >= times[0])) return (moment){0, 0};
    uint32_t key = MIN(*cursor, last - 1);
    key += time >= times[key + 1];
    if (UNLIKELY(time < times[key] || time >= times[key + 1])) key = ingot__find_key(channel, time);
    *cursor = key;
    return (moment){key, (time - times[key]) / (times[key + 1] - times[key])};
}

// Writes component_count floats.
void ingot__curve_value(float *value, const ingot_channel *channel, moment at);

// The Bezier control points of one component between two fractions of the span that follows `key`: the curve stays
// within their hull. Rotations are not normalised, and linear ones are not covered.
void ingot__curve_controls(double controls[4], const ingot_channel *channel, uint32_t key, uint32_t component,
                           double from, double to);

// The sine of the largest angle between `center` and the rotation channel's quaternions over that part of a span, or
// more. It is 1 where nothing better is known.
double ingot__rotation_spread(const ingot_channel *channel, uint32_t key, double from, double to, ingot_quat center);

// sin(t * angle) / sin(angle) for each lane's t, where `excess` is cos(angle) - 1 and lies in -1 to 0.
float4 ingot__slerp_weights(float4 t, float4 excess);

// Along the shorter arc. The weights are a power series in cos(angle) - 1 (Eberly, "A Fast and Accurate Algorithm for
// Computing SLERP"), summed until a float cannot tell the difference: between neighbouring keys, four terms.
ALWAYS_INLINE float4 slerp(float4 a, float4 b, float fraction) {
    const float short_series_reach = 0.04F;
    float4 cosine = float4_sum(a * b);
    int4 flip = (int4)cosine & INT32_MIN;
    float4 excess = (float4)((int4)cosine ^ flip) - 1;
    float4 t = {1 - fraction, fraction, 0, 0};
    float4 weights;
    if (LIKELY(excess[0] > -short_series_reach && fabsf(fraction) <= 1)) {
        float4 square = t * t;
        float4 first = (square - 1) * (1.0F / 3) * excess;
        float4 second = (square - 4) * (1.0F / 10) * excess;
        float4 third = (square - 9) * (1.0F / 21) * excess;
        weights = t + t * first * (1 + second + second * third);
    } else {
        weights = ingot__slerp_weights(t, excess);
    }
    return a * SWIZZLE(weights, 0, 0, 0, 0) + (float4)((int4)b ^ flip) * SWIZZLE(weights, 1, 1, 1, 1);
}

ALWAYS_INLINE float4 quat_lanes(ingot_quat q) {
    return (float4){q.x, q.y, q.z, q.w};
}

ALWAYS_INLINE ingot_quat lanes_quat(float4 lanes) {
    return (ingot_quat){lanes[0], lanes[1], lanes[2], lanes[3]};
}

#endif
