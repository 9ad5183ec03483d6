// Encodes BC1, after the S3TC chapter of the Khronos Data Format specification. A block has two endpoints of 5, 6 and 5
// bits, and each texel takes one of four evenly spaced steps between them. The steps start out along the block's
// principal axis; then the endpoints and the steps are fitted to each other in turn.
#include <string.h>

#include "base/vector.h"
#include "image/blocks/encoders.h"

enum {
    BC1_FITTING_ROUNDS = 3
};

typedef struct bc1_line {
    int32_t texels[16][3];
    int32_t steps[16];   // 0 to 3, from the first endpoint to the second.
    int32_t ends[2][3];  // As stored.
} bc1_line;

// What a step between two stored values of a channel decodes to.
static int32_t bc1_value(int32_t first, int32_t second, size_t channel, int32_t step) {
    int32_t bits = channel == 1 ? 6 : 5;
    first = first << (8 - bits) | first >> (2 * bits - 8);
    second = second << (8 - bits) | second >> (2 * bits - 8);
    return ((3 - step) * first + step * second + 1) / 3;
}

static void bc1_spread_along_axis(bc1_line *line) {
    ingot_vec3 offsets[16], mean = {0, 0, 0}, axis = {0, 0, 0};
    for (size_t i = 0; i < 16; i++) {
        offsets[i] = (ingot_vec3){(float)line->texels[i][0], (float)line->texels[i][1], (float)line->texels[i][2]};
        mean = vec3_add(mean, vec3_scale(offsets[i], 1.0F / 16));
    }
    for (size_t i = 0; i < 16; i++) {
        offsets[i] = vec3_subtract(offsets[i], mean);
        if (vec3_dot(offsets[i], offsets[i]) > vec3_dot(axis, axis)) axis = offsets[i];
    }
    // Power iteration, from the texel that is furthest from the mean.
    for (size_t round = 0; round < 2; round++) {
        ingot_vec3 sum = {0, 0, 0};
        for (size_t i = 0; i < 16; i++) sum = vec3_add(sum, vec3_scale(offsets[i], vec3_dot(offsets[i], axis)));
        axis = vec3_normalize(sum, axis);
    }
    float along[16], low = 0, high = 0;
    for (size_t i = 0; i < 16; i++) {
        along[i] = vec3_dot(offsets[i], axis);
        low = MIN(low, along[i]);
        high = MAX(high, along[i]);
    }
    for (size_t i = 0; i < 16; i++)
        line->steps[i] = high > low ? (int32_t)(3 * (along[i] - low) / (high - low) + 0.5F) : 0;
}

// Of the stored values just below and above the ideal endpoints, takes the pair with the least squared error. `counts`
// and `sums` are those of the channel's samples at each step.
static void bc1_round_ends(bc1_line *line, size_t channel, const float ideal[2], const int32_t *counts,
                           const int32_t *sums) {
    int32_t most = channel == 1 ? 63 : 31, below[2], least_error = INT32_MAX;
    for (size_t e = 0; e < 2; e++) below[e] = MIN((int32_t)(MAX(ideal[e], 0) * (float)most / 255), most - 1);
    for (int32_t choice = 0; choice < 4; choice++) {
        int32_t first = below[0] + choice % 2, second = below[1] + choice / 2, error = 0;
        for (int32_t step = 0; step < 4; step++) {
            int32_t value = bc1_value(first, second, channel, step);
            error +=
                value * (value * counts[step] - 2 * sums[step]);  // Less the samples' own squares, which are fixed.
        }
        if (error >= least_error) continue;
        least_error = error;
        line->ends[0][channel] = first;
        line->ends[1][channel] = second;
    }
}

// By least squares, for each channel.
static void bc1_fit_ends(bc1_line *line) {
    int32_t counts[4] = {0}, sums[3][4] = {{0}}, steps = 0, squares = 0;
    for (size_t i = 0; i < 16; i++) {
        steps += line->steps[i];
        squares += line->steps[i] * line->steps[i];
    }
    int32_t spread = 16 * squares - steps * steps;
    for (size_t i = 0; i < 16; i++) {
        // A block of one colour takes an inner step, which can lie between the colours that an endpoint can have.
        int32_t step = spread ? line->steps[i] : 1;
        counts[step]++;
        for (size_t c = 0; c < 3; c++) sums[c][step] += line->texels[i][c];
    }
    for (size_t c = 0; c < 3; c++) {
        int32_t total = sums[c][0] + sums[c][1] + sums[c][2] + sums[c][3],
                moment = sums[c][1] + 2 * sums[c][2] + 3 * sums[c][3];
        float slope = spread ? (float)(16 * moment - steps * total) / (float)spread : 0;
        float first = ((float)total - slope * (float)steps) / 16;
        bc1_round_ends(line, c, (const float[]){first, first + 3 * slope}, counts, sums[c]);
    }
}

// Gives each texel its nearest step, and returns whether any changed.
static bool bc1_fit_steps(bc1_line *line) {
    int32_t palette[4][3];
    for (int32_t step = 0; step < 4; step++) {
        for (size_t c = 0; c < 3; c++) palette[step][c] = bc1_value(line->ends[0][c], line->ends[1][c], c, step);
    }
    bool has_changed = false;
    for (size_t i = 0; i < 16; i++) {
        int32_t least = INT32_MAX;  // The error, with the step in its two lowest bits.
        for (int32_t step = 0; step < 4; step++) {
            int32_t error = 0;
            for (size_t c = 0; c < 3; c++)
                error += (palette[step][c] - line->texels[i][c]) * (palette[step][c] - line->texels[i][c]);
            least = MIN(least, 4 * error + step);
        }
        has_changed |= line->steps[i] != least % 4;
        line->steps[i] = least % 4;
    }
    return has_changed;
}

// A block has four colours only if its first endpoint is the greater. With equal ones, every texel has step 0.
static void bc1_pack_line(uint8_t *encoded, const bc1_line *line) {
    static const uint64_t codes[4] = {0, 2, 3, 1};
    uint64_t ends[2];
    for (size_t e = 0; e < 2; e++)
        ends[e] = (uint64_t)(line->ends[e][0] << 11 | line->ends[e][1] << 5 | line->ends[e][2]);
    bool is_swapped = ends[0] < ends[1];
    uint64_t bits = ends[is_swapped] | ends[!is_swapped] << 16;
    for (size_t i = 0; i < 16; i++) bits |= codes[is_swapped ? 3 - line->steps[i] : line->steps[i]] << (32 + 2 * i);
    memcpy(encoded, &bits, sizeof bits);
}

void ingot__bc1_encode(uint8_t *encoded, const block_texels *blocks, size_t count) {
    for (size_t b = 0; b < count; b++) {
        bc1_line line = {0};
        for (size_t i = 0; i < 16; i++) {
            for (size_t c = 0; c < 3; c++) line.texels[i][c] = (int32_t)float4_lane(blocks[b].at[i], c);
        }
        bc1_spread_along_axis(&line);
        for (size_t round = 0; round < BC1_FITTING_ROUNDS; round++) {
            bc1_fit_ends(&line);
            if (!bc1_fit_steps(&line)) break;
        }
        bc1_pack_line(encoded + 8 * b, &line);
    }
}
