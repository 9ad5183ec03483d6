// Fits the values that a block picks from an ETC1S ramp to one channel of BC1 or of BC7's mode 5. Both have two
// endpoints and four evenly spaced values from one to the other. The picked values can be laid on those four in several
// ways, called mappings here.
#ifndef INGOT_IMAGE_BASIS_RAMP_FIT_H
#define INGOT_IMAGE_BASIS_RAMP_FIT_H

#include "image/basis/etc1s.h"

enum {
    RAMP_MAPPING_COUNT = 8,
    RAMP_USAGE_COUNT = 16  // Of the results of etc1s_usage.
};

typedef enum ramp_target {
    RAMP_TO_BC1_RED_OR_BLUE,
    RAMP_TO_BC1_GREEN,
    RAMP_TO_BC7_COLOR,
    RAMP_TO_BC7_ALPHA
} ramp_target;

// The best endpoints under each mapping, and their squared error, which is a whole number.
typedef struct ramp_fit {
    float errors[RAMP_MAPPING_COUNT];
    uint8_t ends[RAMP_MAPPING_COUNT][2];
} ramp_fit;

void ingot__ramp_fit(ramp_fit *fit, uint32_t ramp, uint32_t usage, ramp_target target);

// For each usage and mapping, the index that each selector gets. Indices rise from the first endpoint to the second.
void ingot__ramp_indices(uint8_t indices[RAMP_USAGE_COUNT][RAMP_MAPPING_COUNT][4]);

#endif
