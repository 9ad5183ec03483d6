// Each lane fits one mapping. It solves for the first endpoint by least squares, and tries the codes around it. For
// each of those it solves for the second endpoint, and tries the codes on either side. Codes, values and errors are
// whole numbers, which floats hold exactly.
#include "image/basis/ramp_fit.h"

#include "base/lanes.h"

#define WHOLE_WEIGHT 192.0F  // Has whole thirds for BC1, and whole 64ths for BC7.

// For one to four values, from the darkest: the index that each gets. Two share one where a ramp is cut off at black
// or white, or is narrower than the endpoints' precision. A row with too few mappings repeats its last.
static const uint8_t RAMP_MAPPINGS[4][RAMP_MAPPING_COUNT][4] = {
    {{1}, {1}, {1}, {1}, {1}, {1}, {1}, {1}},
    {{0, 3}, {1, 2}, {0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 3}, {1, 3}},
    {{0, 1, 2}, {1, 2, 3}, {0, 1, 3}, {0, 2, 3}, {0, 0, 3}, {0, 3, 3}, {0, 0, 1}, {2, 3, 3}},
    {{0, 1, 2, 3}, {0, 0, 1, 3}, {0, 2, 3, 3}, {0, 0, 2, 3}, {0, 1, 3, 3}, {0, 1, 1, 2}, {0, 0, 1, 2}, {1, 2, 3, 3}}};

// How a format stores and interpolates one channel.
typedef struct channel_coding {
    float last_code;
    float widening;        // A code times this, rounded down, is its bits repeated to make 8.
    float rounding;        // Of an interpolated value, in parts of WHOLE_WEIGHT.
    float end_importance;  // How many times an error in a value of 0 or 255 counts: clear and opaque should stay so.
    float weights[4];
} channel_coding;

static const channel_coding CHANNEL_CODINGS[] = {
    [RAMP_TO_BC1_RED_OR_BLUE] = {31, 8 + 1.0F / 4, 0, 1, {0, 64, 128, 192}},
    [RAMP_TO_BC1_GREEN] = {63, 4 + 1.0F / 16, 0, 1, {0, 64, 128, 192}},
    [RAMP_TO_BC7_COLOR] = {127, 2 + 1.0F / 64, 96, 1, {0, 63, 129, 192}},
    [RAMP_TO_BC7_ALPHA] = {255, 1, 96, 5, {0, 63, 129, 192}},
};

// The values of one channel, and where each is to lie between the endpoints under four mappings.
typedef struct line_problem {
    float values[4], importances[4];
    float4 weights[4];
} line_problem;

ALWAYS_INLINE float4 whole_part(float4 v) {
    return float4_from_int4(float4_truncate(v));
}

ALWAYS_INLINE float4 clamp_code(float4 code, float highest) {
    return float4_min(float4_max(code, float4_all(0)), float4_all(highest));
}

// The highest code that does not stand for more than `value`, or the nearest that has one above it.
ALWAYS_INLINE float4 code_below(float4 value, const channel_coding *coding) {
    return whole_part(clamp_code(float4_scale(value, coding->last_code / 255), coding->last_code - 1));
}

ALWAYS_INLINE float4 line_error(const line_problem *line, size_t count, float4 from, float4 to,
                                const channel_coding *coding) {
    // The half keeps a product with the inexact reciprocal from falling just short of a whole number.
    float4 start = float4_add_scaled(float4_all(coding->rounding + 0.5F), from, WHOLE_WEIGHT);
    float4 span = float4_subtract(to, from), error = float4_all(0);
    UNROLLED for (size_t i = 0; i < count; i++) {
        float4 value = whole_part(float4_scale(float4_add_product(start, span, line->weights[i]), 1 / WHOLE_WEIGHT));
        float4 miss = float4_subtract(value, float4_all(line->values[i]));
        error = float4_add_product(error, miss, float4_scale(miss, line->importances[i]));
    }
    return error;
}

// Fills in four mappings of the fit, from the given one.
ALWAYS_INLINE void fit_lines(ramp_fit *fit, size_t mapping, const line_problem *line, size_t count,
                             const channel_coding *coding) {
    float4 aa = float4_all(0), ab = aa, bb = aa, av = aa, bv = aa;
    UNROLLED for (size_t i = 0; i < count; i++) {
        float4 b = float4_scale(line->weights[i], 1 / WHOLE_WEIGHT), a = float4_subtract(float4_all(1), b);
        float4 counted_a = float4_scale(a, line->importances[i]), counted_b = float4_scale(b, line->importances[i]);
        aa = float4_add_product(aa, counted_a, a);
        ab = float4_add_product(ab, counted_a, b);
        bb = float4_add_product(bb, counted_b, b);
        av = float4_add_scaled(av, counted_a, line->values[i]);
        bv = float4_add_scaled(bv, counted_b, line->values[i]);
    }
    // Many lines pass through a single value, so there the search is wider.
    int reach = count == 1 ? 2 : 0;
    float4 ideal = count == 1 ? float4_all(line->values[0])
                              : float4_divide(float4_subtract(float4_multiply(av, bb), float4_multiply(bv, ab)),
                                              float4_subtract(float4_multiply(aa, bb), float4_multiply(ab, ab)));
    float4 middle = code_below(ideal, coding), least = float4_all(INFINITY), best_ends = float4_all(0);
    UNROLLED for (int step = -reach; step <= 1 + reach; step++) {
        float4 first = clamp_code(float4_add(middle, float4_all((float)step)), coding->last_code);
        float4 from = whole_part(float4_scale(first, coding->widening));
        float4 second = code_below(float4_divide(float4_subtract(bv, float4_multiply(ab, from)), bb), coding);
        UNROLLED for (int side = 0; side < 2; side++) {
            float4 error = line_error(line, count, from, whole_part(float4_scale(second, coding->widening)), coding);
            best_ends = float4_select(float4_less(error, least), float4_add_scaled(first, second, 256), best_ends);
            least = float4_min(error, least);
            second = float4_add(second, float4_all(1));
        }
    }
    float4_store(&fit->errors[mapping], least);
    UNROLLED for (size_t i = 0; i < 4; i++) {
        uint16_t ends = (uint16_t)int4_lane(float4_truncate(best_ends), i);
        memcpy(fit->ends[mapping + i], &ends, sizeof ends);
    }
}

ALWAYS_INLINE void fit_mappings(ramp_fit *fit, line_problem *line, size_t count, const channel_coding *coding) {
    const float *weights = coding->weights;
    UNROLLED for (size_t m = 0; m < RAMP_MAPPING_COUNT; m += 4) {
        const uint8_t(*indices)[4] = &RAMP_MAPPINGS[count - 1][m];
        UNROLLED for (size_t i = 0; i < count; i++) {
            line->weights[i] = float4_of(weights[indices[0][i]], weights[indices[1][i]], weights[indices[2][i]],
                                         weights[indices[3][i]]);
        }
        if (count > 1 || m == 0) {
            fit_lines(fit, m, line, count, coding);
        } else {  // A single value has only one mapping.
            memcpy(&fit->errors[m], fit->errors, 4 * sizeof *fit->errors);
            memcpy(&fit->ends[m], fit->ends, 4 * sizeof *fit->ends);
        }
    }
}

void ingot__ramp_fit(ramp_fit *fit, uint32_t ramp, uint32_t usage, ramp_target target) {
    assert(usage > 0 && usage < RAMP_USAGE_COUNT);
    const channel_coding *coding = &CHANNEL_CODINGS[target];
    line_problem line = {0};
    size_t count = 0;
    for (uint32_t rest = usage; rest; rest &= rest - 1, count++) {
        uint8_t value = etc1s_value(ramp, TRAILING_ZEROS(rest));
        line.values[count] = value;
        line.importances[count] = value == 0 || value == 255 ? coding->end_importance : 1;
    }
    // With a constant count the loops unroll.
    switch (count) {
    case 1: fit_mappings(fit, &line, 1, coding); break;
    case 2: fit_mappings(fit, &line, 2, coding); break;
    case 3: fit_mappings(fit, &line, 3, coding); break;
    default: fit_mappings(fit, &line, 4, coding); break;
    }
}

void ingot__ramp_indices(uint8_t indices[RAMP_USAGE_COUNT][RAMP_MAPPING_COUNT][4]) {
    for (uint32_t usage = 1; usage < RAMP_USAGE_COUNT; usage++) {
        uint32_t count = (usage & 1) + (usage >> 1 & 1) + (usage >> 2 & 1) + (usage >> 3);
        for (uint32_t s = 0, rank = 0; s < 4; rank += usage >> s++ & 1) {
            for (size_t m = 0; m < RAMP_MAPPING_COUNT; m++) indices[usage][m][s] = RAMP_MAPPINGS[count - 1][m][rank];
        }
    }
}
