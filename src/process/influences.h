// Reading and replacing a primitive's influences, for the steps that limit them and for formats that hold only a few.
#ifndef INGOT_PROCESS_INFLUENCES_H
#define INGOT_PROCESS_INFLUENCES_H

#include "model/builder.h"

typedef struct influence {
    float weight;
    uint16_t joint;
} influence;

typedef enum influence_order {
    HEAVIEST_FIRST,  // Zeros follow the last. Of equal weights, the earlier one stays.
    SOURCE_ORDER     // The first ones keep their places, and a heavier one after them takes that of the lightest.
} influence_order;

// Fills `kept` with a vertex's `limit` heaviest influences, from whichever sets, and returns the weight left out.
float ingot__keep_heaviest(influence *kept, size_t limit, const ingot_primitive *primitive, size_t vertex,
                           influence_order order);

// Gives a primitive these sets in place of its own, of which it has at least as many.
bool ingot__replace_influences(job *work, ingot_primitive *primitive, const ingot_influence_set *sets, uint32_t count);

static inline float influence_weight(const ingot_primitive *primitive, size_t vertex, size_t slot) {
    return ((const float *)&primitive->influence_sets[slot / 4].weights[vertex])[slot % 4];
}

static inline uint16_t influence_joint(const ingot_primitive *primitive, size_t vertex, size_t slot) {
    return primitive->influence_sets[slot / 4].joints[4 * vertex + slot % 4];
}

#endif
