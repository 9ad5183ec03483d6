// One channel as a function of time, by appendix C of the glTF specification.
#ifndef INGOT_POSE_CURVE_H
#define INGOT_POSE_CURVE_H

#include "base/vector.h"
#include "ingot/pose.h"

// The time at which a clip's channels are sampled.
static inline float clip_time(const ingot_clip *clip, double time, ingot_playback playback) {
    double start = clip->start, duration = (double)clip->end - start;
    if (playback == INGOT_PLAYBACK_LOOP && duration > 0 && (time < start || time >= (double)clip->end)) {
        double elapsed = fmod(time - start, duration);
        time = start + (elapsed < 0 ? elapsed + duration : elapsed);
    }
    // NaN plays as the start.
    return (float)(time >= -(double)FLT_MAX ? MIN(time, (double)FLT_MAX) : start);
}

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
    float4 one = float4_all(1), cosine = float4_dot(a, b), t = float4_of(1 - fraction, fraction, 0, 0), weights;
    int4 sign = int4_and(float4_bits(cosine), int4_all(INT32_MIN));
    float4 excess = float4_subtract(float4_abs(cosine), one);
    if (LIKELY(float4_lane(excess, 0) > -short_series_reach && fabsf(fraction) <= 1)) {
        float4 square = float4_multiply(t, t), ratios[3];
        UNROLLED for (int i = 1; i <= 3; i++) {
            float4 factor =
                float4_scale(float4_subtract(square, float4_all((float)(i * i))), 1 / (float)(i * (2 * i + 1)));
            ratios[i - 1] = float4_multiply(factor, excess);
        }
        float4 rest = float4_add_product(float4_add(one, ratios[1]), ratios[1], ratios[2]);
        weights = float4_add_product(t, float4_multiply(t, ratios[0]), rest);
    } else {
        weights = ingot__slerp_weights(t, excess);
    }
    float4 nearer_b = float4_from_bits(int4_xor(float4_bits(b), sign));
    return float4_add_product(float4_multiply(a, FLOAT4_SWIZZLE(weights, 0, 0, 0, 0)), nearer_b,
                              FLOAT4_SWIZZLE(weights, 1, 1, 1, 1));
}

ALWAYS_INLINE float4 quat_lanes(ingot_quat q) {
    return float4_of(q.x, q.y, q.z, q.w);
}

ALWAYS_INLINE ingot_quat lanes_quat(float4 v) {
    return (ingot_quat){float4_lane(v, 0), float4_lane(v, 1), float4_lane(v, 2), float4_lane(v, 3)};
}

#endif
