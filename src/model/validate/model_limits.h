// Holds a finished model to the limits that an import checks as it goes.
#ifndef INGOT_MODEL_VALIDATE_MODEL_LIMITS_H
#define INGOT_MODEL_VALIDATE_MODEL_LIMITS_H

#include "base/limits.h"

// The model is sound, and the limits have their defaults filled in. Those on bytes and on the JSON play no part.
bool ingot__check_model_limits(job *work, const ingot_model *model, const ingot_limits *limits);

#endif
