// Fits BC7 endpoints to a set of texels. The first guess spans the texels along their principal axis. Then two steps
// take turns: each texel gets the index nearest to it, and least squares gives the best endpoints for those indices.
// Rounding the endpoints can make a turn worse, so each is measured exactly as it would decode, and the best is kept.
#include "image/blocks/bc7_fit.h"

enum {
    AXIS_ITERATIONS = 3,
    FIT_TURNS = 2
};

// The texels of a subset, as differences from their mean. The texels outside it are zero.
typedef struct centered_texels {
    float4 count, mean[4], offsets[4][16];
} centered_texels;

// A line's ends, as real numbers from about 0 to 255.
typedef struct line_ends {
    float4 at[2][4];
} line_ends;

ALWAYS_INLINE float4 sum_of_products(const float4 *a, const float4 *b, size_t count) {
    float4 sum = float4_multiply(a[0], b[0]);
    UNROLLED for (size_t i = 1; i < count; i++) sum = float4_add_product(sum, a[i], b[i]);
    return sum;
}

// Never infinite, so that a zero vector scales to zero and not to NaN.
ALWAYS_INLINE float4 safe_reciprocal(float4 v) {
    return float4_divide(float4_all(1), float4_max(v, float4_all(1e-6F)));
}

ALWAYS_INLINE void center_texels(centered_texels *out, const float4 (*channels)[16], const float4 *members, size_t n) {
    out->count = sum_of_products(members, members, 16);
    for (size_t c = 0; c < n; c++) {
        float4 mean = float4_divide(sum_of_products(channels[c], members, 16), out->count);
        for (size_t i = 0; i < 16; i++) {
            out->offsets[c][i] = float4_multiply(float4_subtract(channels[c][i], mean), members[i]);
        }
        out->mean[c] = mean;
    }
}

// By power iteration on the covariance, from the row of the channel that varies most. The length is 1, or less where
// the texels hardly vary.
ALWAYS_INLINE void find_principal_axis(float4 *axis, const centered_texels *texels, size_t n) {
    float4 covariance[4][4], widest = float4_all(-1);
    for (size_t c = 0; c < n; c++) {
        axis[c] = float4_all(0);
        for (size_t d = 0; d <= c; d++) {
            covariance[c][d] = covariance[d][c] = sum_of_products(texels->offsets[c], texels->offsets[d], 16);
        }
    }
    for (size_t c = 0; c < n; c++) {
        mask4 is_wider = float4_less(widest, covariance[c][c]);
        widest = float4_max(widest, covariance[c][c]);
        for (size_t d = 0; d < n; d++) axis[d] = float4_select(is_wider, covariance[c][d], axis[d]);
    }
    // Scaling each step by the largest variance keeps the axis near a length of 1.
    float4 scale = safe_reciprocal(widest);
    for (size_t c = 0; c < n; c++) axis[c] = float4_multiply(axis[c], scale);
    for (size_t step = 0; step < AXIS_ITERATIONS; step++) {
        float4 next[4];
        for (size_t c = 0; c < n; c++) next[c] = float4_multiply(sum_of_products(covariance[c], axis, n), scale);
        for (size_t c = 0; c < n; c++) axis[c] = next[c];
    }
    scale = safe_reciprocal(float4_sqrt(sum_of_products(axis, axis, n)));
    for (size_t c = 0; c < n; c++) axis[c] = float4_multiply(axis[c], scale);
}

ALWAYS_INLINE void span_texels(line_ends *ends, const centered_texels *texels, size_t n) {
    float4 axis[4], lowest = float4_all(0), highest = lowest;
    find_principal_axis(axis, texels, n);
    for (size_t i = 0; i < 16; i++) {
        float4 along = float4_multiply(texels->offsets[0][i], axis[0]);
        UNROLLED for (size_t c = 1; c < n; c++) along = float4_add_product(along, texels->offsets[c][i], axis[c]);
        lowest = float4_min(lowest, along);
        highest = float4_max(highest, along);
    }
    for (size_t c = 0; c < n; c++) {
        ends->at[0][c] = float4_add_product(texels->mean[c], axis[c], lowest);
        ends->at[1][c] = float4_add_product(texels->mean[c], axis[c], highest);
    }
}

// An endpoint as it is stored, as it decodes, and the square of its distance from where it should be.
typedef struct rounded_end {
    float4 stored[4], decoded[4], error;
} rounded_end;

ALWAYS_INLINE rounded_end round_end(const float4 *end, const line_format *format, float p_bit, size_t n) {
    uint32_t step = format->p_bits ? 2 : 1, code_count = step << format->endpoint_bits;
    float to_code = (float)(code_count - 1) / 255, expansion = 256 / (float)code_count * (1 + 1 / (float)code_count);
    rounded_end out = {.error = float4_all(0)};
    UNROLLED for (size_t c = 0; c < n; c++) {
        float4 code = float4_subtract(float4_scale(end[c], to_code), float4_all(p_bit));
        float highest = (float)((1U << format->endpoint_bits) - 1);
        out.stored[c] = float4_nearest(float4_clamp_up_to(float4_scale(code, 1 / (float)step), highest));
        code = float4_add_scaled(float4_all(p_bit), out.stored[c], (float)step);
        // This is bc7_expand: the product is exact, and rounding it with just under a half taken off drops its
        // fraction.
        out.decoded[c] = float4_nearest(float4_add_scaled(float4_all(-255.0F / 512), code, expansion));
        float4 difference = float4_subtract(out.decoded[c], end[c]);
        out.error = float4_add_product(out.error, difference, difference);
    }
    return out;
}

// Sets the line's endpoints and P-bits, and moves `ends` to what they decode to.
ALWAYS_INLINE void round_ends(fitted_line *line, line_ends *ends, const line_format *format, size_t n) {
    rounded_end even[2], odd[2];
    for (size_t e = 0; e < 2; e++) {
        even[e] = round_end(ends->at[e], format, 0, n);
        odd[e] = format->p_bits ? round_end(ends->at[e], format, 1, n) : even[e];
    }
    mask4 is_odd[2] = {float4_less(odd[0].error, even[0].error), float4_less(odd[1].error, even[1].error)};
    if (format->p_bits == BC7_P_BIT_PER_SUBSET) {
        is_odd[0] = is_odd[1] =
            float4_less(float4_add(odd[0].error, odd[1].error), float4_add(even[0].error, even[1].error));
    }
    if (format->needs_odd_ends) is_odd[0] = is_odd[1] = int4_all(-1);
    for (size_t e = 0; e < 2; e++) {
        line->p_bits[e] = float4_select(is_odd[e], float4_all(1), float4_all(0));
        UNROLLED for (size_t c = 0; c < n; c++) {
            line->endpoints[e][c] = float4_select(is_odd[e], odd[e].stored[c], even[e].stored[c]);
            ends->at[e][c] = float4_select(is_odd[e], odd[e].decoded[c], even[e].decoded[c]);
        }
    }
}

// Sets the line's indices and error, and gives each texel's weight from 0 to 64.
ALWAYS_INLINE void choose_indices(fitted_line *line, float4 *weights, const float4 (*channels)[16],
                                  const float4 *members, const line_ends *ends, uint32_t index_bits, size_t n) {
    float last = (float)((1U << index_bits) - 1);
    float4 span[4], toward[4], start[4];
    for (size_t c = 0; c < n; c++) span[c] = float4_subtract(ends->at[1][c], ends->at[0][c]);
    float4 scale = float4_scale(safe_reciprocal(sum_of_products(span, span, n)), last);
    for (size_t c = 0; c < n; c++) {
        toward[c] = float4_multiply(span[c], scale);
        span[c] = float4_scale(span[c], 1.0F / 64);
        start[c] = float4_add(ends->at[0][c], float4_all(1.0F / 256));  // So that a half rounds up, as in decoding.
    }
    float4 origin = float4_scale(sum_of_products(ends->at[0], toward, n), -1), error = float4_all(0);
    for (size_t i = 0; i < 16; i++) {
        float4 along = origin, squares = float4_all(0);
        UNROLLED for (size_t c = 0; c < n; c++) along = float4_add_product(along, channels[c][i], toward[c]);
        float4 index = float4_nearest(float4_clamp_up_to(along, last));
        float4 weight = float4_nearest(float4_scale(index, 64 / last));
        UNROLLED for (size_t c = 0; c < n; c++) {
            float4 decoded = float4_nearest(float4_add_product(start[c], span[c], weight));
            float4 difference = float4_subtract(decoded, channels[c][i]);
            squares = float4_add_product(squares, difference, difference);
        }
        error = float4_add_product(error, squares, members[i]);
        line->indices[i] = index;
        weights[i] = float4_multiply(weight, members[i]);
    }
    line->error = error;
}

// A linear regression of each channel on the weights. Where all weights are equal, both ends are the mean.
ALWAYS_INLINE void solve_ends(line_ends *ends, const centered_texels *texels, const float4 *weights,
                              const float4 *members, size_t n) {
    float4 sum = sum_of_products(weights, members, 16), mean = float4_divide(sum, texels->count);
    float4 spread = float4_subtract(sum_of_products(weights, weights, 16), float4_multiply(sum, mean));
    float4 scale = float4_divide(float4_all(1), float4_max(spread, float4_all(1)));
    for (size_t c = 0; c < n; c++) {
        float4 slope = float4_multiply(sum_of_products(weights, texels->offsets[c], 16), scale);
        ends->at[0][c] = float4_subtract(texels->mean[c], float4_multiply(slope, mean));
        ends->at[1][c] = float4_add_scaled(ends->at[0][c], slope, 64);
    }
}

ALWAYS_INLINE void keep_better_line(fitted_line *best, const fitted_line *other, size_t n) {
    mask4 is_better = float4_less(other->error, best->error);
    best->error = float4_min(other->error, best->error);
    for (size_t e = 0; e < 2; e++) {
        best->p_bits[e] = float4_select(is_better, other->p_bits[e], best->p_bits[e]);
        for (size_t c = 0; c < n; c++) {
            best->endpoints[e][c] = float4_select(is_better, other->endpoints[e][c], best->endpoints[e][c]);
        }
    }
    for (size_t i = 0; i < 16; i++) best->indices[i] = float4_select(is_better, other->indices[i], best->indices[i]);
}

ALWAYS_INLINE void fit_channels(fitted_line *best, const float4 (*channels)[16], const float4 *members,
                                const line_format *format, size_t n) {
    centered_texels texels;
    line_ends ends;
    center_texels(&texels, channels, members, n);
    span_texels(&ends, &texels, n);
    for (size_t turn = 0; turn < FIT_TURNS; turn++) {
        fitted_line later, *line = turn == 0 ? best : &later;
        float4 weights[16];
        round_ends(line, &ends, format, n);
        choose_indices(line, weights, channels, members, &ends, format->index_bits, n);
        if (turn > 0) keep_better_line(best, line, n);
        if (turn + 1 < FIT_TURNS) solve_ends(&ends, &texels, weights, members, n);
    }
}

// The channel count is passed on as a constant, so that the compiler unrolls the loops over it.
void ingot__bc7_fit_line(fitted_line *line, const float4 (*channels)[16], const float4 members[16],
                         const line_format *format) {
    assert(format->channel_count == 1 || format->channel_count == 3 || format->channel_count == 4);
    switch (format->channel_count) {
    case 1: fit_channels(line, channels, members, format, 1); break;
    case 3: fit_channels(line, channels, members, format, 3); break;
    default: fit_channels(line, channels, members, format, 4); break;
    }
}
