// Repairs skinning data. Weights are normalised over all of a vertex's sets, and joints that a skin lacks are zeroed if
// they have no weight. The arrays may be shared, so they are copied before they change.
#include "import/streams/weights.h"

#include "base/vector.h"
#include "model/derive.h"
#include "model/kernels/kernels.h"

// The sum of a vertex's positive weights. Returns whether they can stay as they are.
static bool sum_weights(double *sum, const ingot_vec4 *const *sets, size_t set_count, size_t vertex) {
    bool are_fractions = true;
    *sum = 0;
    for (size_t set = 0; set < set_count; set++) {
        const float *weights = (const float *)(sets[set] + vertex);
        for (size_t k = 0; k < 4; k++) {
            *sum += (double)MAX(weights[k], 0);
            are_fractions &= weights[k] >= 0 && weights[k] <= 1;
        }
    }
    return are_fractions && fabs(*sum - 1) <= (double)WEIGHT_SUM_TOLERANCE;
}

weight_repairs ingot__normalize_weights(ingot_vec4 *const *sets, size_t set_count, size_t vertex_count) {
    assert(set_count > 0);
    weight_repairs repairs = {0};
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        double sum;
        if (sum_weights(&sum, (const ingot_vec4 *const *)sets, set_count, vertex)) continue;
        bool had_negative = false;
        for (size_t set = 0; set < set_count; set++) {
            float *weights = (float *)(sets[set] + vertex);
            for (size_t k = 0; k < 4; k++) {
                had_negative |= weights[k] < 0;
                weights[k] = weights[k] > 0 ? (float)((double)weights[k] / sum) : 0;
            }
        }
        if (sum == 0) {
            sets[0][vertex].x = 1;
            repairs.all_zero++;
        } else if (had_negative || fabs(sum - 1) > (double)WEIGHT_SUM_TOLERANCE) {
            repairs.renormalized++;
            repairs.worst = MAX(repairs.worst, (float)MIN(fabs(sum - 1), (double)FLT_MAX));
        }
    }
    return repairs;
}

// The primitive's first attribute of a semantic, for writing. It must have one, and must not share its list.
static ingot_attribute *first_of(const ingot_primitive *primitive, ingot_semantic semantic) {
    ingot_attribute *attribute = WRITABLE(ingot_attribute, primitive->attributes);
    while (attribute->semantic != semantic) attribute++;
    return attribute;
}

// Points the primitive's influence sets at its changed attributes.
static bool refresh_influence_sets(job *work, ingot_primitive *primitive) {
    return ingot__primitive_set_attributes(work, primitive, WRITABLE(ingot_attribute, primitive->attributes),
                                           primitive->attribute_count);
}

bool ingot__normalize_weight_sets(report_builder *report, ingot_primitive *primitive, bool is_placeholder,
                                  place where) {
    job *work = report->work;
    // Many primitives may each use a little of the same long arrays.
    if (primitive->vertex_count / 2 > primitive->index_count && !ingot__primitive_compact(work, primitive))
        return false;
    size_t set_count = primitive->influence_set_count;
    const ingot_vec4 **sets = NEW(&work->scratch, const ingot_vec4 *, set_count);
    ingot_vec4 **copies = NEW(&work->scratch, ingot_vec4 *, set_count);
    if (!sets || !copies) return false;
    for (size_t set = 0; set < set_count; set++) sets[set] = primitive->influence_sets[set].weights;
    size_t sound = 0;
    while (sound < primitive->vertex_count && sum_weights(&(double){0}, sets, set_count, sound)) sound++;
    if (sound == primitive->vertex_count) return true;

    ingot_attribute *attributes = first_of(primitive, INGOT_SEMANTIC_WEIGHTS);
    for (size_t set = 0; set < set_count; set++) {
        attributes[set].data = copies[set] = NEW_COPY(&work->result, ingot_vec4, sets[set], primitive->vertex_count);
        if (!copies[set]) return false;
    }
    weight_repairs repairs = ingot__normalize_weights(copies, set_count, primitive->vertex_count);
    if (repairs.all_zero)
        NOTE(report, is_placeholder ? REPORT_PLACEHOLDER_REPAIRED : REPORT_WEIGHTS_ALL_ZERO, where,
             .count = repairs.all_zero);
    if (repairs.renormalized)
        NOTE(report, REPORT_WEIGHTS_RENORMALIZED, where, .count = repairs.renormalized, .worst = repairs.worst);
    return refresh_influence_sets(work, primitive);
}

typedef struct fitted_joints {
    const uint16_t *joints;
    uint32_t joint_count;
} fitted_joints;

static bool fit_set(report_builder *report, fitted_joints *result, ingot_influence_set set, uint32_t vertex_count,
                    uint32_t joint_count, place where) {
    size_t count = 4 * (size_t)vertex_count;
    uint16_t *joints = NEW_COPY(&report->work->result, uint16_t, set.joints, count);
    if (!joints) return false;
    *result = (fitted_joints){joints, 0};
    uint64_t cleared = 0;
    for (size_t i = 0; i < count; i++) {
        if (joints[i] >= joint_count && ((const float *)set.weights)[i] != 0) {
            return FAIL(report->work, INGOT_ERROR_INVALID, where,
                        "vertex %zu follows joint %u, but a skin that moves it has %u joints", i / 4,
                        (unsigned)joints[i], (unsigned)joint_count);
        }
        cleared += joints[i] >= joint_count;
        if (joints[i] >= joint_count) joints[i] = 0;
        result->joint_count = MAX(result->joint_count, joints[i] + 1U);
    }
    if (cleared > 0) NOTE(report, REPORT_UNUSED_JOINT, where, .count = cleared);
    return true;
}

bool ingot__fit_joints(report_builder *report, table *known, list *fitted, ingot_primitive *primitive,
                       uint32_t joint_count, place where) {
    job *work = report->work;
    // Primitives with the same geometry share their list of attributes, too.
    primitive->attributes = NEW_COPY(&work->result, ingot_attribute, primitive->attributes, primitive->attribute_count);
    if (!primitive->attributes) return false;
    ingot_attribute *attributes = first_of(primitive, INGOT_SEMANTIC_JOINTS);
    primitive->skin_joint_count = 0;
    for (uint32_t i = 0; i < primitive->influence_set_count; i++) {
        ingot_influence_set set = primitive->influence_sets[i];
        const uintptr_t key[] = {(uintptr_t)set.joints, (uintptr_t)set.weights, primitive->vertex_count, joint_count};
        uint32_t *index = ingot__table_entry(&work->scratch, known, key, sizeof key);
        if (!index) return false;
        if (*index == INGOT_NONE) {
            *index = (uint32_t)fitted->count;
            fitted_joints *added = APPEND(&work->scratch, fitted, fitted_joints);
            if (!added || !fit_set(report, added, set, primitive->vertex_count, joint_count, where)) return false;
        }
        const fitted_joints *result = (const fitted_joints *)fitted->items + *index;
        attributes[i].data = result->joints;
        primitive->skin_joint_count = MAX(primitive->skin_joint_count, result->joint_count);
    }
    return refresh_influence_sets(work, primitive);
}
