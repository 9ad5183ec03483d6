// The faces of a sequential mesh, which are a list of indices: "Sequential Connectivity Decoder" in the specification.
#include "codec/draco/entropy.h"

enum {
    INDICES_COMPRESSED = 0
};

// Each symbol is a distance from the last index, with its sign in the lowest bit.
static bool decode_index_distances(draco_decoder *decoder, uint32_t count) {
    draco_symbols symbols;
    uint32_t *indices = decoder->indices;
    if (!ingot__draco_open_symbols(decoder, &symbols, indices, count, 1, false) ||
        !ingot__draco_decode_symbols(decoder->work, &symbols, 1)) {
        return false;
    }
    uint32_t index = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!draco_goes_on(decoder->work, i, count)) return false;
        uint32_t distance = indices[i] >> 1;
        index += indices[i] & 1 ? 0U - distance : distance;
        indices[i] = index;
    }
    return true;
}

// The number of points decides how an index is stored.
static bool read_plain_indices(draco_decoder *decoder, uint32_t count) {
    draco_reader in = decoder->in;
    uint32_t *indices = decoder->indices, point_count = decoder->point_count;
    for (uint32_t i = 0; i < count && !in.failed; i++) {
        if (!draco_goes_on(decoder->work, i, count)) return false;
        if (point_count < 1 << 16) {
            uint32_t low = draco_read_byte(&in);
            indices[i] = point_count < 1 << 8 ? low : low | draco_read_byte(&in) << 8;
        } else {
            indices[i] = point_count < 1 << 21 ? draco_read_varint(&in) : draco_read_u32(&in);
        }
    }
    decoder->in = in;
    return draco_check_reader(decoder);
}

bool ingot__draco_decode_index_list(draco_decoder *decoder) {
    uint32_t count = 3 * decoder->header.face_count;
    bool is_compressed = draco_read_byte(&decoder->in) == INDICES_COMPRESSED;
    return is_compressed ? decode_index_distances(decoder, count) : read_plain_indices(decoder, count);
}
