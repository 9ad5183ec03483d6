// Predicts texture coordinates from positions: "TexCoords Prediction Decoder" in the specification.
//
// When two corners of a face have their UVs, the third is put where it gives the face the shape that it has in space:
// so far along the known edge, and so far out from it. A flag from the encoder says on which side.
#include <math.h>

#include "codec/draco/attributes.h"

typedef struct uv_face {
    const int32_t *tip, *next, *previous;  // Positions.
    const int32_t *next_uv, *previous_uv;
} uv_face;

// Rounds down. The double is off by one at most.
static uint64_t integer_root(uint64_t number) {
    uint64_t root = (uint64_t)(int64_t)sqrt((double)number);
    if (LIKELY(number < (uint64_t)1 << 52)) return root;
    root = MIN(root, (uint64_t)UINT32_MAX);
    if (root * root > number) return root - 1;
    return root < UINT32_MAX && (root + 1) * (root + 1) <= number ? root + 1 : root;
}

// A sum of three squares is never -1 in any width, so this cannot overflow.
static int64_t divide_by_squared_length(uint64_t number, uint64_t squared_length) {
    return (int64_t)number / (int64_t)squared_length;
}

// False if the known edge has no length. Products are unsigned, so that they wrap around as the encoder's did.
ALWAYS_INLINE bool unfold_with_integers(int32_t uv[2], const uv_face *face, bool is_on_right) {
    uint64_t edge[3], to_tip[3], squared_length = 0, along = 0, squared_height = 0;
    for (size_t c = 0; c < 3; c++) {
        edge[c] = (uint64_t)((int64_t)face->previous[c] - face->next[c]);
        to_tip[c] = (uint64_t)((int64_t)face->tip[c] - face->next[c]);
        squared_length += edge[c] * edge[c];
        along += edge[c] * to_tip[c];
    }
    if (squared_length == 0) return false;
    for (size_t c = 0; c < 3; c++) {
        uint64_t height = to_tip[c] - (uint64_t)divide_by_squared_length(edge[c] * along, squared_length);
        squared_height += height * height;
    }
    uint64_t out = integer_root(squared_height * squared_length);
    out = is_on_right ? out : 0 - out;
    uint64_t u = (uint64_t)(int64_t)face->next_uv[0], v = (uint64_t)(int64_t)face->next_uv[1];
    uint64_t edge_u = (uint64_t)(int64_t)face->previous_uv[0] - u, edge_v = (uint64_t)(int64_t)face->previous_uv[1] - v;
    uv[0] = (int32_t)divide_by_squared_length(u * squared_length + edge_u * along + edge_v * out, squared_length);
    uv[1] = (int32_t)divide_by_squared_length(v * squared_length + edge_v * along - edge_u * out, squared_length);
    return true;
}

static int32_t round_predicted_uv(float value) {
    double rounded = floor((double)value + 0.5);
    return rounded >= INT32_MIN && rounded <= INT32_MAX ? (int32_t)rounded : INT32_MIN;
}

// The older predictor, which the specification leaves out. The order of its operations is that of libdraco's results.
static bool unfold_with_floats(int32_t uv[2], const uv_face *face, bool is_on_left) {
    float edge[3], to_tip[3], squared_length = 0, along = 0, out = 0;
    for (size_t c = 0; c < 3; c++) {
        edge[c] = (float)face->previous[c] - (float)face->next[c];
        to_tip[c] = (float)face->tip[c] - (float)face->next[c];
        squared_length += edge[c] * edge[c];
        along += edge[c] * to_tip[c];
    }
    if (squared_length > 0) {
        along /= squared_length;
        for (size_t c = 0; c < 3; c++) out += (to_tip[c] - edge[c] * along) * (to_tip[c] - edge[c] * along);
        out = sqrtf(out / squared_length);
    }
    if (!is_on_left) out = -out;
    float u = (float)face->next_uv[0], v = (float)face->next_uv[1];
    float edge_u = (float)face->previous_uv[0] - u, edge_v = (float)face->previous_uv[1] - v;
    uv[0] = round_predicted_uv(edge_u * along + u - edge_v * out);
    uv[1] = round_predicted_uv(edge_v * along + v + edge_u * out);
    return true;
}

// The stream says whether each flag equals the one before, starting from true. They are used last to first.
static bool decode_orientations(job *work, uint64_t *words, const draco_flags *flags) {
    if (!ingot__draco_decode_bits(work, words, flags->bits, flags->count)) return false;
    uint64_t before = UINT64_MAX;
    for (size_t w = 0; w < ((size_t)flags->count + 63) / 64; w++) {
        uint64_t changes = ~words[w];
        for (uint32_t shift = 1; shift < 64; shift *= 2) changes ^= changes << shift;
        words[w] = changes ^ before;
        before = 0 - (words[w] >> 63);
    }
    return true;
}

bool ingot__draco_predict_uvs(job *work, const draco_decoder *decoder, draco_channel *channel) {
    static const int32_t ORIGIN[2] = {0, 0};
    uint64_t *orientations = channel->predictor_memory;
    if (!decode_orientations(work, orientations, &channel->flags[0])) return false;
    const uint32_t *indices = decoder->indices, *value_of = channel->order->value_of;
    const uint32_t *corner_of = channel->order->corner_of, *position_of = channel->positions->order->value_of;
    const int32_t *positions = channel->positions->integers;
    int32_t *uvs = channel->integers, least = channel->least, most = channel->most;
    uint32_t flags_left = channel->flags[0].count;
    bool uses_integers = channel->predictor == DRACO_UV;
    for (size_t value = 0, count = channel->value_count; value < count; value++) {
        if (!draco_goes_on(work, value, count)) return false;
        uint32_t corner = corner_of[value];
        uint32_t next_point = indices[draco_index_of(draco_next(corner))];
        uint32_t previous_point = indices[draco_index_of(draco_previous(corner))];
        size_t next = value_of[next_point], previous = value_of[previous_point];
        const int32_t *fallback = next < value ? uvs + 2 * next : value > 0 ? uvs + 2 * (value - 1) : ORIGIN;
        int32_t predicted[2] = {fallback[0], fallback[1]};
        if (next < value && previous < value && memcmp(uvs + 2 * next, uvs + 2 * previous, sizeof predicted) != 0) {
            uv_face face = {positions + 3 * (size_t)position_of[indices[draco_index_of(corner)]],
                            positions + 3 * (size_t)position_of[next_point],
                            positions + 3 * (size_t)position_of[previous_point], uvs + 2 * next, uvs + 2 * previous};
            bool orientation = flags_left > 0 && orientations[(flags_left - 1) / 64] >> (flags_left - 1) % 64 & 1;
            bool uses_flag = uses_integers ? unfold_with_integers(predicted, &face, orientation)
                                           : unfold_with_floats(predicted, &face, orientation);
            if (uses_flag && flags_left-- == 0) return DRACO_DAMAGED(work, decoder, "a predictor runs out of flags");
        }
        for (size_t c = 0; c < 2; c++)
            uvs[2 * value + c] = draco_correct(predicted[c], uvs[2 * value + c], least, most);
    }
    return true;
}
