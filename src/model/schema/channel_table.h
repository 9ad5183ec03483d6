// What each ingot_property is: the kind of object that has it, where its value is kept, and how glTF points at it.
// The importer, the validator, space conversion and the pose all read this one table.
#ifndef INGOT_MODEL_SCHEMA_CHANNEL_TABLE_H
#define INGOT_MODEL_SCHEMA_CHANNEL_TABLE_H

#include "base/compiler.h"
#include "ingot/model.h"

#define PROPERTY_COUNT (INGOT_PROPERTY_LIGHT_OUTER_CONE_ANGLE + 1)

typedef enum property_owner {
    OWNER_NODE,
    OWNER_MATERIAL,
    OWNER_SLOT,  // A texture slot of the material that the channel names.
    OWNER_CAMERA,
    OWNER_LIGHT
} property_owner;

typedef struct property_info {
    property_owner owner;
    uint32_t width;  // The floats in one value; 0 where that depends on the target.
    size_t offset;   // In the owner's struct. For a node that is its transform, which has only the first three.
    // The end of its KHR_animation_pointer, after the owner's own. Some have two spellings, and those with an element
    // of their own to parse have none.
    const char *pointers[2];
    bool is_length;     // It scales with the model's unit.
    bool zero_is_none;  // Zero stands for no value, such as no far plane, so it is not blended with other values.
} property_info;

extern const property_info ingot__properties[PROPERTY_COUNT];

// Where a transform keeps its translation, rotation or scale.
static inline float *transform_part(ingot_transform *transform, ingot_property property) {
    assert(property <= INGOT_PROPERTY_NODE_SCALE);
    return (float *)((uint8_t *)transform + ingot__properties[property].offset);
}

// The floats in one value of what a channel moves, or 0 if the model has no such thing. Any object and element
// may be asked about, but the property must be valid.
uint32_t ingot__channel_width(const ingot_model *model, const ingot_channel *channel);

#endif
