// Each rule is a loop without branches, which the compiler vectorises: once for any processor, and once for AVX2.
#include "base/vector.h"
#include "model/validate/array_rules.h"

ALWAYS_INLINE bool all_finite(const float *values, size_t count) {
    int32_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t magnitude = (int32_t)(load_u32(values + i) & 0x7fffffffU);
        largest = MAX(largest, magnitude);
    }
    return largest < 0x7f800000;
}

ALWAYS_INLINE uint32_t is_near_one(float value, float tolerance) {
    return fabsf(value - 1) <= tolerance;
}

ALWAYS_INLINE uint32_t is_unit(const float *v) {
    return is_near_one(v[0] * v[0] + v[1] * v[1] + v[2] * v[2], 2 * UNIT_TOLERANCE);
}

ALWAYS_INLINE bool all_unit(const float *values, size_t count) {
    uint32_t good = 1;
    for (size_t i = 0; i < count / 3; i++) good &= is_unit(values + 3 * i);
    return good;
}

ALWAYS_INLINE bool all_tangents(const float *values, size_t count) {
    uint32_t good = 1;
    for (size_t i = 0; i < count / 4; i++) good &= is_unit(values + 4 * i) & (fabsf(values[4 * i + 3]) == 1);
    return good;
}

ALWAYS_INLINE bool all_fractions(const float *values, size_t count) {
    uint32_t good = 1;
    for (size_t i = 0; i < count; i++) good &= (uint32_t)(values[i] >= 0) & (values[i] <= 1 + UNIT_TOLERANCE);
    return good;
}

ALWAYS_INLINE bool all_sum_to_one(const float *values, size_t count) {
    uint32_t good = 1;
    for (size_t i = 0; i < count / 4; i++) {
        const float *w = values + 4 * i;
        good &= is_near_one((w[0] + w[1]) + (w[2] + w[3]), UNIT_TOLERANCE);
    }
    return good;
}

ALWAYS_INLINE bool never_decreasing(const float *values, size_t begin, size_t end) {
    uint32_t good = 1;
    for (size_t i = MAX(begin, 1); i < end; i++) good &= values[i - 1] <= values[i];
    return good && is_finite(values[begin]) && is_finite(values[end - 1]);
}

ALWAYS_INLINE bool ascending(const uint32_t *values, size_t begin, size_t end) {
    uint32_t good = 1;
    for (size_t i = MAX(begin, 1); i < end; i++) good &= values[i - 1] < values[i];
    return good;
}

ALWAYS_INLINE uint32_t largest_index(const uint32_t *values, size_t count) {
    uint32_t largest = 0;
    for (size_t i = 0; i < count; i++) largest = MAX(largest, values[i]);
    return largest;
}

ALWAYS_INLINE uint32_t largest_joint(const uint16_t *values, size_t count) {
    uint16_t largest = 0;
    for (size_t i = 0; i < count; i++) largest = MAX(largest, values[i]);
    return largest;
}

static bool sets_sum_to_one(const ingot_influence_set *sets, uint32_t set_count, size_t begin, size_t end) {
    for (size_t vertex = begin; vertex < end; vertex++) {
        float sum = 0;
        for (uint32_t set = 0; set < set_count; set++) {
            ingot_vec4 w = sets[set].weights[vertex];
            sum += (w.x + w.y) + (w.z + w.w);
        }
        if (!is_near_one(sum, UNIT_TOLERANCE)) return false;
    }
    return true;
}

ALWAYS_INLINE bool keeps_rule(const array_check *check, size_t begin, size_t end) {
    const float *reals = check->data;
    size_t count = end - begin;
    switch (check->shape.rule) {
    case RULE_NONE: break;
    case RULE_FINITE: return all_finite(reals + begin, count);
    case RULE_UNIT_VECTORS: return all_unit(reals + begin, count);
    case RULE_TANGENTS: return all_tangents(reals + begin, count);
    case RULE_WEIGHTS: return all_fractions(reals + begin, count) && all_sum_to_one(reals + begin, count);
    case RULE_FRACTIONS: return all_fractions(reals + begin, count);
    case RULE_NEVER_DECREASING: return never_decreasing(reals, begin, end);
    case RULE_ASCENDING: return ascending(check->data, begin, end);
    case RULE_BELOW:
        if (check->shape.type == INGOT_UINT16) {
            return largest_joint((const uint16_t *)check->data + begin, count) < check->shape.limit;
        }
        return largest_index((const uint32_t *)check->data + begin, count) < check->shape.limit;
    }
    return true;
}

#ifdef HAVE_X86_KERNELS
TARGET_AVX2 static bool keeps_rule_avx2(const array_check *check, size_t begin, size_t end) {
    return keeps_rule(check, begin, end);
}
#endif

bool ingot__array_keeps_rule(const array_check *check, size_t begin, size_t end, bool vectors) {
    if (check->set_count) return sets_sum_to_one(check->data, check->set_count, begin, end);
#ifdef HAVE_X86_KERNELS
    if (vectors) return keeps_rule_avx2(check, begin, end);
#endif
    (void)vectors;
    return keeps_rule(check, begin, end);
}
