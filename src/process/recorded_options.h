// The load options that change a model, and the record of them that a model carries into its artifact.
//
// Each option's value is kept as text, so that one comparison serves them all and an error can quote both sides. A
// record has a line for each option from FIRST_RECORDED_OPTION on, which is empty or absent if the option was not
// given. The model itself holds its scene and its space.
#ifndef INGOT_PROCESS_RECORDED_OPTIONS_H
#define INGOT_PROCESS_RECORDED_OPTIONS_H

#include "model/builder.h"

#define DEFAULT_CREASE_ANGLE ((float)(PI / 3))

// Artifacts store the lines in this order, so new options go at the end.
typedef enum model_option {
    OPTION_SCENE,
    OPTION_AXES,
    OPTION_UNIT_SCALE,
    OPTION_ORIGIN,
    OPTION_UV_ORIGIN,
    OPTION_WINDING,
    OPTION_TANGENTS,
    OPTION_SMOOTH_NORMALS,
    OPTION_CREASE_ANGLE,
    OPTION_MAX_INFLUENCES,
    OPTION_MAX_JOINTS_PER_DRAW,
    OPTION_SKIP_IMAGES,
    OPTION_KEEP_ACCESSORS,
    OPTION_CLAIMED_EXTENSIONS,
    MODEL_OPTION_COUNT,
    FIRST_RECORDED_OPTION = OPTION_TANGENTS
} model_option;

// The value of an option, in checked options or in a record. It is empty for one that is left at zero, and values that
// mean the same give the same text. NULL on failure.
const char *ingot__option_value(job *work, const ingot_load_options *options, model_option option);
const char *ingot__recorded_value(job *work, const char *record, model_option option);

// Enters the options that are not zero in builder->recorded_options, and keeps what that says of the rest. A model
// without a record stays without one, since nothing is known of how it began.
bool ingot__record_options(model_builder *builder, const ingot_load_options *options);

#endif
