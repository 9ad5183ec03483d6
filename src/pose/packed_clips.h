// What lies behind an ingot_packed_clips. pack_clips.c makes it, and sample_packed.c plays it.
#ifndef INGOT_POSE_PACKED_CLIPS_H
#define INGOT_POSE_PACKED_CLIPS_H

#include "ingot/character.h"

// A translation, rotation or scale with step or linear keys.
typedef struct packed_channel {
    const float *times;
    const int16_t *codes;  // Four for each key of a rotation, else three. One more may be read after the last.
    float divisor;         // A value is its code over this.
    uint32_t key_count, node;
    uint8_t property;  // An ingot_property.
    bool is_linear;
} packed_channel;

typedef struct packed_clips {
    ingot_packed_clips shown;  // First, so that a pointer to it is one to the whole.
    const packed_channel *channels;
    const size_t *first_channels;  // For each clip, and then one for the end.
} packed_clips;

#endif
