#include "base/compiler.h"
#include "ingot/model.h"

#include <string.h>

#define CONVERT(type, highest)                                                          \
    for (size_t i = 0; i < count; i++) {                                                \
        float value = (float)((const type *)data)[i] / (normalized ? (highest) : 1.0F); \
        values[i] = MAX(value, normalized ? -1.0F : -32768.0F);                         \
    }

void ingot_accessor_read_floats(float *values, const ingot_accessor *accessor) {
    size_t count = (size_t)accessor->count * accessor->component_count;
    const void *data = accessor->data;
    bool normalized = accessor->normalized;
    switch (accessor->component_type) {
    case INGOT_INT8: CONVERT(int8_t, 127.0F) break;
    case INGOT_UINT8: CONVERT(uint8_t, 255.0F) break;
    case INGOT_INT16: CONVERT(int16_t, 32767.0F) break;
    case INGOT_UINT16: CONVERT(uint16_t, 65535.0F) break;
    case INGOT_UINT32: CONVERT(uint32_t, 1.0F) break;
    default:
        if (count > 0) memcpy(values, data, count * sizeof(float));
    }
}
