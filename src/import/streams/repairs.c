// Checks float data against the rules of its use, and repairs what breaks them: values must be finite, directions and
// rotations of unit length, and weights must sum to 1. Valid data passes one vector kernel and is never copied.
#include "base/vector.h"
#include "import/streams/quantized.h"
#include "import/streams/stream_checks.h"
#include "import/streams/weights.h"

static size_t float_count(const stream *values) {
    return (size_t)values->count * values->width;
}

// The stream's floats for writing, copied first if they are the file's.
static float *own_floats(stream_decoder *state) {
    if (!state->own)
        state->own = NEW_COPY(&state->report->work->result, float, state->result->data, float_count(state->result));
    state->result->data = state->own;
    return state->own;
}

// An accessor without data is valid and holds zeros, so repairing those is no breach of the specification.
static void note_repair(const stream_decoder *state, report_code code, uint64_t count, float worst) {
    if (count == 0) return;
    bool is_placeholder = state->result->is_placeholder;
    NOTE(state->report, is_placeholder ? REPORT_PLACEHOLDER_REPAIRED : code, accessor_place(state), .count = count,
         .worst = is_placeholder ? 0 : worst);
}

static bool zero_non_finite_values(stream_decoder *state) {
    stream *result = state->result;
    float *values = own_floats(state);
    bool *is_invalid = values ? NEW_ZEROED(&state->report->work->scratch, bool, result->count) : NULL;
    if (!is_invalid) return false;
    uint64_t count = 0;
    for (size_t i = 0; i < float_count(result); i++) {
        if (is_finite(values[i])) continue;
        values[i] = 0;
        is_invalid[i / result->width] = true;
        count++;
    }
    result->is_invalid = is_invalid;
    NOTE(state->report, REPORT_DATA_NOT_FINITE, accessor_place(state), .count = count);
    return true;
}

static bool make_finite(stream_decoder *state) {
    return kernels_of(state->report->work)->are_finite(state->result->data, float_count(state->result)) ||
           zero_non_finite_values(state);
}

static bool measure_finite(stream_decoder *state, float_range *range) {
    const kernels *passes = kernels_of(state->report->work);
    const stream *result = state->result;
    return passes->measure_floats(range, result->data, float_count(result), result->width) ||
           (zero_non_finite_values(state) &&
            passes->measure_floats(range, result->data, float_count(result), result->width));
}

static bool measure_positions(stream_decoder *state) {
    stream *result = state->result;
    const scan_result *scanned = state->scanned;
    float_range range = scanned ? scanned->positions : (float_range){0};
    if (!scanned && !measure_finite(state, &range)) return false;
    result->bounds =
        (ingot_box){{range.min[0], range.min[1], range.min[2]}, {range.max[0], range.max[1], range.max[2]}};
    if (state->use == USE_POSITION_DELTAS) {
        result->bounds = box_with_point(result->bounds, (ingot_vec3){0, 0, 0});
        return true;
    }
    for (size_t i = 0; result->is_invalid && i < result->count; i++) {
        if (result->is_invalid[i]) memset(state->own + 3 * i, 0, sizeof(ingot_vec3));
    }
    if (!result->is_invalid && state->accessor->component_type == INGOT_FLOAT && state->accessor->width == 3 &&
        has_checkable_bounds(state->accessor)) {
        ingot__compare_bounds(state, range.min, range.max);
    }
    ingot_vec3 center = box_center(result->bounds);
    bool is_measured =
        scanned && scanned->center.x == center.x && scanned->center.y == center.y && scanned->center.z == center.z;
    result->radius =
        sqrtf(is_measured ? scanned->farthest_squared
                          : kernels_of(state->report->work)->farthest_squared(result->data, result->count, center));
    return true;
}

// A normal, or a tangent with its sign. Without a direction it becomes zero, and this returns false.
static bool normalize_vector(length_repairs *repairs, float *v, size_t width) {
    double length = vec3_length((ingot_vec3){v[0], v[1], v[2]});
    bool has_direction = length > 0 && length <= DBL_MAX;
    double scale = has_direction ? 1 / length : 0;
    for (size_t k = 0; k < 3; k++) v[k] = has_direction ? (float)((double)v[k] * scale) : 0;
    float deviation = has_direction ? (float)MIN(fabs(length - 1), (double)FLT_MAX) : 0;
    bool has_bad_sign = width == 4 && fabsf(v[3]) != 1;
    if (has_bad_sign) v[3] = v[3] < 0 ? -1 : 1;
    repairs->count += has_direction && (deviation > UNIT_LENGTH_ROUNDING || has_bad_sign);
    repairs->worst = MAX(repairs->worst, deviation);
    return has_direction;
}

// The zeros are left for ingot__complete_shading to rebuild.
static bool normalize_vectors(stream_decoder *state) {
    stream *result = state->result;
    float *values = own_floats(state);
    if (!values) return false;
    length_repairs repairs = {0};
    for (size_t i = 0, count = result->count, width = result->width; i < count;) {
        i += ingot__normalize_start(state->report->work, &repairs, values + i * width, count - i, width);
        // Where one needs the plain code, its neighbours are likely to.
        for (size_t end = MIN(i + 16, count); i < end; i++)
            result->has_zero_vectors |= !normalize_vector(&repairs, values + i * width, width);
    }
    // What a lossy codec did to a length is no fault of the file.
    report_code code = state->tangents_are_unused ? REPORT_UNUSED_TANGENTS_REPAIRED : REPORT_VECTORS_RENORMALIZED;
    if (!state->accessor->is_decoded) note_repair(state, code, repairs.count, repairs.worst);
    return true;
}

static bool normalize_rotations(stream_decoder *state) {
    stream *result = state->result;
    // Of a cubic key's three quaternions only the middle one is a rotation.
    size_t step = state->use == USE_CUBIC_ROTATION_KEYS || state->use == USE_POINTER_CUBIC_ROTATION_KEYS ? 3 : 1;
    if (!make_finite(state)) return false;
    uint64_t count = 0;
    float worst = 0;
    for (size_t i = step / 2; i < result->count; i += step) {
        ingot_quat rotation = ((const ingot_quat *)result->data)[i];
        float squared = quat_dot(rotation, rotation);
        if (fabsf(squared - 1) <= SQUARED_LENGTH_TOLERANCE) continue;
        if (!own_floats(state)) return false;
        ((ingot_quat *)state->own)[i] = ingot__quat_normalize(rotation);
        float deviation = fabsf(sqrtf(squared) - 1);
        count += deviation > UNIT_LENGTH_ROUNDING && !(result->is_invalid && result->is_invalid[i]);
        worst = MAX(worst, deviation);
    }
    note_repair(state, REPORT_ROTATION_NORMALIZED, count, worst);
    return true;
}

static bool normalize_weights(stream_decoder *state) {
    ingot_vec4 *weights = make_finite(state) ? (ingot_vec4 *)own_floats(state) : NULL;
    if (!weights) return false;
    weight_repairs repairs = ingot__normalize_weights(&weights, 1, state->result->count);
    note_repair(state, REPORT_WEIGHTS_ALL_ZERO, repairs.all_zero, 0);
    if (!state->accessor->is_decoded)
        note_repair(state, REPORT_WEIGHTS_RENORMALIZED, repairs.renormalized, repairs.worst);
    return true;
}

static bool check_colors(stream_decoder *state) {
    float_range range;
    if (state->accessor->component_type != INGOT_FLOAT) return true;
    if (!measure_finite(state, &range)) return false;
    float worst = 0;
    for (size_t k = 0; k < 4; k++) worst = MAX(worst, MAX(-range.min[k], range.max[k] - 1));
    // A lossy codec may overshoot the range.
    if (worst > 0 && !state->accessor->is_decoded)
        NOTE(state->report, REPORT_COLORS_OUT_OF_RANGE, accessor_place(state), .worst = worst);
    return true;
}

static bool check_times(stream_decoder *state) {
    stream *result = state->result;
    if (!make_finite(state)) return false;
    const float *times = result->data;
    uint32_t repeated = 0, earlier = 0;
    for (size_t i = 1; i < result->count; i++) {
        repeated += times[i] == times[i - 1];
        earlier += times[i] < times[i - 1];
    }
    result->is_unsorted = earlier > 0;
    if (result->is_placeholder || result->is_invalid) return true;
    if (repeated > 0) NOTE(state->report, REPORT_TIMES_REPEATED, accessor_place(state), .count = repeated);
    if (times[0] < 0) NOTE(state->report, REPORT_TIMES_NEGATIVE, accessor_place(state), .worst = -times[0]);
    return true;
}

// Measured once here, however many channels share the keys.
static bool measure_pointer_keys(stream_decoder *state) {
    stream *result = state->result;
    if (!make_finite(state)) return false;
    const float *values = result->data;
    float_interval all = {FLT_MAX, -FLT_MAX}, middles = all;
    for (size_t i = 0; i < result->count; i++) {
        for (size_t k = 0; k < result->width; k++, values++) {
            all = (float_interval){MIN(all.min, *values), MAX(all.max, *values)};
            if (i % 3 == 1) middles = (float_interval){MIN(middles.min, *values), MAX(middles.max, *values)};
        }
    }
    result->key_range = all;
    result->cubic_key_range = middles;
    return true;
}

static bool repair_inverse_binds(stream_decoder *state) {
    stream *result = state->result;
    if (!make_finite(state)) return false;
    uint64_t count = 0;
    float worst = 0;
    for (size_t i = 0; i < result->count; i++) {
        const float *m = ((const ingot_mat4 *)result->data)[i].m;
        float deviation = MAX(MAX(fabsf(m[3]), fabsf(m[7])), MAX(fabsf(m[11]), fabsf(m[15] - 1)));
        bool is_void = result->is_placeholder || (result->is_invalid && result->is_invalid[i]);
        if (deviation == 0 && !is_void) continue;
        if (!own_floats(state)) return false;
        ingot_mat4 *matrix = (ingot_mat4 *)state->own + i;
        if (is_void) *matrix = IDENTITY_MATRIX;
        matrix->m[3] = matrix->m[7] = matrix->m[11] = 0;
        matrix->m[15] = 1;
        // Inverting in floats leaves the last row slightly off in many real files.
        count += deviation > 1e-4F;
        worst = MAX(worst, deviation);
    }
    note_repair(state, REPORT_MATRIX_NOT_AFFINE, count, worst);
    return true;
}

bool ingot__repair_floats(stream_decoder *state) {
    const kernels *passes = kernels_of(state->report->work);
    const stream *result = state->result;
    assert(result->component_type == INGOT_FLOAT && result->count > 0);
    if (state->scanned && state->use != USE_POSITIONS) return true;
    switch (state->use) {
    case USE_POSITIONS:
    case USE_POSITION_DELTAS: return measure_positions(state);
    case USE_NORMALS:
        return passes->are_unit_vectors(result->data, result->count, IMPORT_TOLERANCES) || normalize_vectors(state);
    case USE_TANGENTS:
        return passes->keep_quad_rule(result->data, result->count, QUAD_TANGENT, IMPORT_TOLERANCES) ||
               normalize_vectors(state);
    case USE_WEIGHTS:
        return passes->keep_quad_rule(result->data, result->count, QUAD_WEIGHTS, IMPORT_TOLERANCES) ||
               normalize_weights(state);
    case USE_ROTATION_KEYS:
    case USE_POINTER_ROTATION_KEYS:
        return passes->keep_quad_rule(result->data, result->count, QUAD_ROTATION, IMPORT_TOLERANCES) ||
               normalize_rotations(state);
    case USE_CUBIC_ROTATION_KEYS:
    case USE_POINTER_CUBIC_ROTATION_KEYS: return normalize_rotations(state);
    case USE_POINTER_KEYS: return measure_pointer_keys(state);
    case USE_COLORS: return check_colors(state);
    case USE_TIMES: return check_times(state);
    case USE_INVERSE_BINDS: return repair_inverse_binds(state);
    default: return state->accessor->component_type != INGOT_FLOAT || make_finite(state);
    }
}
