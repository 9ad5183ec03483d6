// Joint weights that do not sum to 1, and joints that a skin does not have.
#ifndef INGOT_IMPORT_STREAMS_WEIGHTS_H
#define INGOT_IMPORT_STREAMS_WEIGHTS_H

#include "model/builder.h"

typedef struct weight_repairs {
    uint64_t renormalized, all_zero;  // Vertices.
    float worst;                      // The farthest that a sum was from 1.
} weight_repairs;

// In place, on finite weights. Negative ones become zero, and a vertex without any gets 1 in its first slot.
weight_repairs ingot__normalize_weights(ingot_vec4 *const *sets, size_t set_count, size_t vertex_count);

// The same over all of a primitive's sets, which are copied if they need it.
bool ingot__normalize_weight_sets(report_builder *report, ingot_primitive *primitive, bool is_placeholder, place where);

// repeated_joints.c. Reports a primitive in which a vertex gives weight to one joint more than once.
bool ingot__check_influences(report_builder *report, const ingot_primitive *primitive, place where);

// Makes a primitive fit a skin of `joint_count` joints by zeroing higher joints that have no weight, and refuses it if
// they have some. `known` remembers arrays that primitives share.
bool ingot__fit_joints(report_builder *report, table *known, list *fitted, ingot_primitive *primitive,
                       uint32_t joint_count, place where);

#endif
