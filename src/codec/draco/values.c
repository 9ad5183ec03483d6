// Gives each point its final value: copies it, narrows its integers, dequantizes them, or makes a unit normal of them.
//
// The specification's formulas for the last two round differently from libdraco, whose results are the ones that
// everybody sees. The operations here, in this order, give libdraco's bits.
#include <inttypes.h>
#include <math.h>

#include "base/lanes.h"
#include "codec/draco/attributes.h"

enum {
    POINT_BATCH = 256
};

// Some points, and the value that each has.
typedef struct point_batch {
    const uint32_t *value_of;
    size_t count;
} point_batch;

static void copy_stored_values(uint8_t *values, const draco_channel *channel, point_batch batch, size_t size) {
    for (size_t i = 0; i < batch.count; i++)
        memcpy(values + size * i, channel->stored + size * batch.value_of[i], size);
}

// Keeps the low bytes of each integer.
ALWAYS_INLINE void narrow_integers(uint8_t *values, const draco_channel *channel, point_batch batch, size_t size) {
    size_t width = channel->width;
    const int32_t *integers = channel->integers;
    for (size_t i = 0; i < batch.count; i++) {
        const int32_t *value = integers + width * batch.value_of[i];
        for (size_t c = 0; c < width; c++, values += size) memcpy(values, &value[c], size);
    }
}

// Up to four components are one vector. What it has too many is overwritten by the next points, so the last few are
// left to the plain loop.
ALWAYS_INLINE void dequantize_points(float *restrict values, const draco_channel *channel, point_batch batch) {
    size_t width = channel->width, i = 0;
    float step = channel->extent / (float)((1U << channel->quantization_bits) - 1), origin[DRACO_MOST_COMPONENTS];
    float4_store(origin, float4_all(0));
    memcpy(origin, channel->origin, width * sizeof(float));
    const int32_t *integers = channel->integers;
    for (float4 origins = float4_load(origin); width <= 4 && i + DRACO_SPARE_INTEGERS < batch.count; i++) {
        float4 steps = float4_from_int4(int4_load(integers + width * batch.value_of[i]));
        float4_store(values + width * i, float4_add_scaled(origins, steps, step));
    }
    for (; i < batch.count; i++) {
        const int32_t *value = integers + width * batch.value_of[i];
        for (size_t c = 0; c < width; c++) values[width * i + c] = (float)value[c] * step + origin[c];
    }
}

// After the values have been gathered, the loop has no branch and becomes vector code.
ALWAYS_INLINE void make_unit_normals(float *restrict normals, const draco_channel *channel, point_batch batch) {
    int32_t places[POINT_BATCH][2];
    for (size_t i = 0; i < batch.count; i++) {
        memcpy(places[i], channel->integers + 2 * (size_t)batch.value_of[i], sizeof places[i]);
    }
    float step = 2.0F / (float)((1U << channel->quantization_bits) - 2);
    for (size_t i = 0; i < batch.count; i++) {
        float y = (float)places[i][0] * step - 1, z = (float)places[i][1] * step - 1, x = 1 - fabsf(y) - fabsf(z);
        // Where x is negative, the corners of the square fold back. This is -x there, and else zero.
        float fold = 0.5F * (fabsf(x) - x);
        y -= copysignf(fold, y);
        z -= copysignf(fold, z);
        float scale = 1 / sqrtf(x * x + y * y + z * z);
        normals[3 * i] = x * scale;
        normals[3 * i + 1] = y * scale;
        normals[3 * i + 2] = z * scale;
    }
}

ALWAYS_INLINE void write_point_batch(void *values, const draco_channel *channel, point_batch batch) {
    size_t size = draco_size_of(channel->data_type);
    if (channel->coding == DRACO_AS_IT_IS) {
        copy_stored_values(values, channel, batch, size * channel->component_count);
    } else if (channel->coding == DRACO_OCTAHEDRAL) {
        make_unit_normals(values, channel, batch);
    } else if (channel->coding == DRACO_QUANTIZED) {
        dequantize_points(values, channel, batch);
    } else {
        switch (size) {
        case 1: narrow_integers(values, channel, batch, 1); break;
        case 2: narrow_integers(values, channel, batch, 2); break;
        default: narrow_integers(values, channel, batch, 4); break;
        }
    }
}

TARGET_AVX2 static void write_point_batch_wide(void *values, const draco_channel *channel, point_batch batch) {
    write_point_batch(values, channel, batch);
}

static bool has_negative_integers(const int32_t *integers, size_t count) {
    int32_t signs = 0;
    for (size_t i = 0; i < count; i++) signs |= integers[i];
    return signs < 0;
}

bool ingot__draco_write_values(job *work, const draco_decoder *decoder, void *values, const draco_channel *channel) {
    size_t size = (size_t)draco_size_of(channel->data_type) * channel->component_count;
    uint32_t own_values[POINT_BATCH];
    for (uint32_t first = 0; first < decoder->point_count; first += POINT_BATCH) {
        if (!draco_goes_on(work, first + POINT_BATCH - 1, decoder->point_count)) return false;
        point_batch batch = {channel->order ? channel->order->value_of + first : own_values,
                             MIN(decoder->point_count - first, (uint32_t)POINT_BATCH)};
        for (uint32_t i = 0; !channel->order && i < batch.count; i++) own_values[i] = first + i;
        void *written = (uint8_t *)values + size * first;
        if (work->vectors) {
            write_point_batch_wide(written, channel, batch);
        } else {
            write_point_batch(written, channel, batch);
        }
        if (channel->data_type == DRACO_INT32 &&
            has_negative_integers(written, batch.count * channel->component_count)) {
            return FAIL(work, INGOT_ERROR_INVALID, decoder->where,
                        "attribute %" PRIu32
                        " of the Draco stream has negative 32-bit integers, which glTF cannot hold",
                        channel->unique_id);
        }
    }
    return true;
}
