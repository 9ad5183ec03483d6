// Encodes BC4, after the RGTC chapter of the Khronos Data Format specification. A block has two 8-bit endpoints, and
// either eight evenly spaced values, or six and also 0 and 255. The encoder measures a small grid of endpoints around
// the lowest and the highest sample for the first kind, and the span of the samples between 0 and 255 for the second.
#include <float.h>

#include "image/blocks/encoders.h"

typedef struct bc4_ramp {
    float4 low, high;
    float4 step_count;  // 7, or 5 for the kind that also has 0 and 255.
    float4 error;
} bc4_ramp;

// Sets the ramp's error, and if `steps` is not NULL, gives the step that is nearest to each sample. Steps of -1 and -2
// stand for 0 and 255.
ALWAYS_INLINE void measure_ramp(bc4_ramp *ramp, float4 *steps, const float4 *samples, bool may_have_extremes) {
    float4 span = float4_subtract(ramp->high, ramp->low), step_size = float4_divide(span, ramp->step_count);
    float4 scale = float4_divide(ramp->step_count, float4_max(span, float4_all(1)));
    mask4 has_extremes = float4_equal(ramp->step_count, float4_all(5));
    float4 error = float4_all(0);
    for (size_t i = 0; i < 16; i++) {
        float4 along = float4_multiply(float4_subtract(samples[i], ramp->low), scale);
        float4 step = float4_nearest(float4_min(float4_max(along, float4_all(0)), ramp->step_count));
        float4 miss = float4_subtract(float4_nearest(float4_add_product(ramp->low, step, step_size)), samples[i]);
        if (may_have_extremes) {
            float4 from_extreme = float4_min(samples[i], float4_subtract(float4_all(255), samples[i]));
            mask4 is_extreme = int4_and(has_extremes, float4_less(from_extreme, float4_abs(miss)));
            float4 extreme = float4_select(float4_less(samples[i], float4_all(128)), float4_all(-1), float4_all(-2));
            miss = float4_select(is_extreme, from_extreme, miss);
            step = float4_select(is_extreme, extreme, step);
        }
        error = float4_add_product(error, miss, miss);
        if (steps) steps[i] = step;
    }
    ramp->error = error;
}

static void keep_better_ramp(bc4_ramp *best, const bc4_ramp *other) {
    mask4 is_better = float4_less(other->error, best->error);
    *best = (bc4_ramp){
        float4_select(is_better, other->low, best->low), float4_select(is_better, other->high, best->high),
        float4_select(is_better, other->step_count, best->step_count), float4_min(other->error, best->error)};
}

static void try_eight_values(bc4_ramp *best, const float4 *samples) {
    static const float insets[] = {0, 1, 2, -1};
    float4 lowest = samples[0], highest = lowest;
    for (size_t i = 1; i < 16; i++) {
        lowest = float4_min(lowest, samples[i]);
        highest = float4_max(highest, samples[i]);
    }
    float4 unit = float4_max(float4_nearest(float4_scale(float4_subtract(highest, lowest), 1.0F / 32)), float4_all(1));
    for (size_t a = 0; a < COUNT_OF(insets); a++) {
        for (size_t b = 0; b < COUNT_OF(insets); b++) {
            bc4_ramp ramp = {.low = float4_clamp_up_to(float4_add_scaled(lowest, unit, insets[a]), 254),
                             .step_count = float4_all(7)};
            // This kind is told from the other by endpoints that differ.
            ramp.high = float4_max(float4_clamp_up_to(float4_add_scaled(highest, unit, -insets[b]), 255),
                                   float4_add(ramp.low, float4_all(1)));
            measure_ramp(&ramp, NULL, samples, false);
            keep_better_ramp(best, &ramp);
            if (mask4_all(float4_equal(best->error, float4_all(0)))) return;
        }
    }
}

static void try_six_values(bc4_ramp *best, const float4 *samples) {
    bc4_ramp ramp = {.low = float4_all(255), .high = float4_all(0), .step_count = float4_all(5)};
    for (size_t i = 0; i < 16; i++) {
        mask4 is_inner = int4_and(float4_less(float4_all(2), samples[i]), float4_less(samples[i], float4_all(253)));
        ramp.low = float4_select(is_inner, float4_min(ramp.low, samples[i]), ramp.low);
        ramp.high = float4_select(is_inner, float4_max(ramp.high, samples[i]), ramp.high);
    }
    ramp.high = float4_max(ramp.high, ramp.low);
    measure_ramp(&ramp, NULL, samples, true);
    keep_better_ramp(best, &ramp);
}

static void pack_ramp(uint8_t *encoded, const bc4_ramp *ramp, const float4 *steps, size_t lane) {
    // The code of each step from -2 on. The kind with eight values stores the higher endpoint first.
    static const uint8_t codes[2][10] = {{7, 6, 0, 2, 3, 4, 5, 1}, {0, 0, 1, 7, 6, 5, 4, 3, 2, 0}};
    bool has_eight = (int)float4_lane(ramp->step_count, lane) == 7;
    uint64_t low = (uint8_t)float4_lane(ramp->low, lane), high = (uint8_t)float4_lane(ramp->high, lane);
    uint64_t bits = has_eight ? high | low << 8 : low | high << 8;
    for (size_t i = 0; i < 16; i++)
        bits |= (uint64_t)codes[has_eight][(int)float4_lane(steps[i], lane) + 2] << (16 + 3 * i);
    memcpy(encoded, &bits, sizeof bits);
}

void ingot__bc4_encode(uint8_t *encoded, size_t stride, const block_texels *blocks, size_t count, uint32_t channel) {
    assert(channel < 4);
    for (size_t first = 0; first < count; first += 4) {
        const block_texels *sources[4];
        for (size_t lane = 0; lane < 4; lane++) sources[lane] = &blocks[MIN(first + lane, count - 1)];
        texel_lanes texels;
        texel_lanes_load(&texels, sources);
        const float4 *samples = texels.channels[channel];

        bc4_ramp best = {float4_all(0), float4_all(0), float4_all(5), float4_all(FLT_MAX)};
        try_six_values(&best, samples);
        try_eight_values(&best, samples);
        float4 steps[16];
        measure_ramp(&best, steps, samples, true);
        for (size_t lane = 0; lane < 4 && first + lane < count; lane++) {
            pack_ramp(encoded + (first + lane) * stride, &best, steps, lane);
        }
    }
}
