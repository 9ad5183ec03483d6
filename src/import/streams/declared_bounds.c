// Compares the min and max that an accessor declares with its data. A difference is only reported, as rounding or as a
// wrong value, because the model's bounds are always measured.
#include "base/vector.h"
#include "gltf/storage/storage.h"
#include "import/streams/stream_checks.h"

enum {
    MAX_ACCESSOR_WIDTH = 16
};

void ingot__compare_bounds(const stream_decoder *state, const float *min, const float *max) {
    const doc_accessor *accessor = state->accessor;
    float worst = 0, size = 0;
    for (size_t k = 0; k < accessor->width; k++) {
        if (accessor->min) worst = MAX(worst, fabsf(accessor->min->values[k] - min[k]));
        if (accessor->max) worst = MAX(worst, fabsf(accessor->max->values[k] - max[k]));
        size = MAX(size, MAX(fabsf(min[k]), fabsf(max[k])));
    }
    if (worst == 0) return;
    // What printing six decimals or five digits would lose.
    bool is_rounding = accessor->component_type == INGOT_FLOAT && worst <= 1e-6F + 1e-4F * size;
    NOTE(state->report, is_rounding ? REPORT_BOUNDS_INEXACT : REPORT_BOUNDS_WRONG, accessor_place(state),
         .worst = worst);
}

// Converts a block at a time. Returns whether all values are finite.
static bool measure_any_format(job *work, float *min, float *max, const ingot_accessor *values) {
    enum {
        BLOCK = 64
    };
    float floats[BLOCK * MAX_ACCESSOR_WIDTH];
    size_t width = values->component_count;
    bool is_all_finite = true;
    for (size_t first = 0; first < values->count; first += BLOCK) {
        ingot_accessor part = {(const uint8_t *)values->data + first * width * component_size(values->component_type),
                               (uint32_t)MIN(values->count - first, (size_t)BLOCK), (uint32_t)width,
                               values->component_type, false};
        ingot_accessor_read_floats(floats, &part);
        is_all_finite &= kernels_of(work)->are_finite(floats, part.count * width);
        for (size_t k = 0; k < width; k++) {
            for (size_t i = k; i < part.count * width; i += width) {
                min[k] = floats[i] < min[k] ? floats[i] : min[k];
                max[k] = floats[i] > max[k] ? floats[i] : max[k];
            }
        }
    }
    return is_all_finite;
}

void ingot__check_declared_bounds(const stream_decoder *state, const ingot_accessor *values, bool has_zeros) {
    job *work = state->report->work;
    size_t width = values->component_count;
    assert(width <= MAX_ACCESSOR_WIDTH);
    float min[MAX_ACCESSOR_WIDTH], max[MAX_ACCESSOR_WIDTH];
    for (size_t k = 0; k < MAX_ACCESSOR_WIDTH; k++) {
        min[k] = has_zeros ? 0 : FLT_MAX;
        max[k] = -min[k];
    }
    float_range range;
    if (values->component_type != INGOT_FLOAT || width > 4) {
        if (!measure_any_format(work, min, max, values)) return;
    } else {
        if (!kernels_of(work)->measure_floats(&range, values->data, values->count * width, width)) return;
        for (size_t k = 0; k < width; k++) {
            min[k] = MIN(min[k], range.min[k]);
            max[k] = MAX(max[k], range.max[k]);
        }
    }
    ingot__compare_bounds(state, min, max);
}
