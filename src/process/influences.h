// What the two limits on skinning share.
#ifndef INGOT_PROCESS_INFLUENCES_H
#define INGOT_PROCESS_INFLUENCES_H

#include "model/builder.h"

// Gives a primitive these sets in place of its own, of which it has at least as many.
bool ingot__replace_influences(job *work, ingot_primitive *primitive, const ingot_influence_set *sets, uint32_t count);

static inline float influence_weight(const ingot_primitive *primitive, size_t vertex, size_t slot) {
    return ((const float *)&primitive->influence_sets[slot / 4].weights[vertex])[slot % 4];
}

static inline uint16_t influence_joint(const ingot_primitive *primitive, size_t vertex, size_t slot) {
    return primitive->influence_sets[slot / 4].joints[4 * vertex + slot % 4];
}

#endif
