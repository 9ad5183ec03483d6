// Predicts normals: "Normal Prediction Decoder" and "Prediction Normal Transform" in the specification.
//
// A normal is stored as a place on an octahedron that is unfolded into a square. The inner diamond of the square is the
// half with positive x, and the four corners are the other half. Coordinates here are measured from the square's
// middle, and reach `center` at its sides.
//
// The geometric prediction is the sum of the cross products of the wedge's faces. The specification walks around each
// wedge; this adds each face to its three wedges instead, in one pass. No normal then depends on another, so the rest
// is done in batches, by loops without branches that a compiler turns into vector code.
#include <stdlib.h>

#include "codec/draco/attributes.h"

enum {
    NORMAL_BATCH = 64,
    LONGEST_SUM = 1 << 29,
    // Below this, a double holds the product with a sum exactly.
    LEAST_LARGE_CENTER = 1 << 22
};

// These wrap around, since a damaged stream can hold any number.
ALWAYS_INLINE int32_t negated_if(int32_t value, int32_t is_negated) {
    uint32_t mask = 0U - (uint32_t)is_negated;
    return (int32_t)(((uint32_t)value ^ mask) - mask);
}

ALWAYS_INLINE int32_t wrapping_sum(int32_t a, int32_t b) {
    return (int32_t)((uint32_t)a + (uint32_t)b);
}

ALWAYS_INLINE int32_t magnitude_of(int32_t value) {
    return negated_if(value, value < 0);
}

typedef struct octahedral {
    int32_t s, t;
} octahedral;

// Mirrors a place in the nearest side of the diamond, which swaps the two halves of the octahedron.
ALWAYS_INLINE octahedral mirrored_if(octahedral at, int32_t center, int32_t is_mirrored) {
    int32_t s = negated_if(wrapping_sum(magnitude_of(at.t), -center), (at.s != 0 ? at.s : at.t) >= 0);
    int32_t t = negated_if(wrapping_sum(magnitude_of(at.s), -center), (at.t != 0 ? at.t : at.s) >= 0);
    return (octahedral){is_mirrored ? s : at.s, is_mirrored ? t : at.t};
}

ALWAYS_INLINE int32_t wrapped_into_square(int32_t value, int32_t center) {
    int32_t side = 2 * center + 1;
    return wrapping_sum(value, value > center ? -side : value < -center ? side : 0);
}

// The encoder took the correction with the prediction mirrored into the diamond, and turned into its bottom left
// quarter. Turning the correction back comes to the same as turning the prediction there and the sum back.
ALWAYS_INLINE octahedral corrected_in_diamond(octahedral at, const int32_t correction[2], int32_t rotates) {
    int32_t flips_s = rotates & ((at.s > 0) | ((at.s == 0) & (at.t < 0)));
    int32_t flips_t = rotates & ((at.t > 0) | ((at.t == 0) & (at.s > 0)));
    int32_t swap = (correction[0] ^ correction[1]) & -(flips_s ^ flips_t);
    return (octahedral){wrapping_sum(at.s, negated_if(correction[0] ^ swap, flips_s)),
                        wrapping_sum(at.t, negated_if(correction[1] ^ swap, flips_t))};
}

ALWAYS_INLINE octahedral wrapped_place(octahedral at, int32_t center) {
    return (octahedral){wrapped_into_square(at.s, center), wrapped_into_square(at.t, center)};
}

// The diamond's sides are where this equals `center`.
ALWAYS_INLINE int32_t distance_from_middle(octahedral at) {
    return wrapping_sum(magnitude_of(at.s), magnitude_of(at.t));
}

ALWAYS_INLINE octahedral corrected_normal(octahedral at, const int32_t correction[2], int32_t center, int32_t rotates) {
    int32_t is_outside = distance_from_middle(at) > center;
    at = corrected_in_diamond(mirrored_if(at, center, is_outside), correction, rotates);
    return mirrored_if(wrapped_place(at, center), center, is_outside);
}

ALWAYS_INLINE void store_octahedral(int32_t stored[2], octahedral at, int32_t center) {
    stored[0] = wrapping_sum(at.s, center);
    stored[1] = wrapping_sum(at.t, center);
}

// Each normal is predicted by the one before. Mirroring a result back out of the diamond and the next prediction into
// it again cancel out, so only the first loop is a chain, and the second becomes vector code.
ALWAYS_INLINE bool predict_normal_differences(job *work, const draco_channel *channel) {
    int32_t center = channel->octahedron_center, rotates = channel->rotates_corrections, is_outside = true;
    octahedral at = {0, 0};  // The mirror image of the first prediction, which is a corner of the square.
    for (size_t first = 0; first < channel->value_count; first += NORMAL_BATCH) {
        if (!draco_goes_on(work, first + NORMAL_BATCH - 1, channel->value_count)) return false;
        size_t count = MIN(channel->value_count - first, (size_t)NORMAL_BATCH);
        int32_t *integers = channel->integers + 2 * first, s[NORMAL_BATCH], t[NORMAL_BATCH], is_mirrored[NORMAL_BATCH];
        for (size_t i = 0; i < count; i++) {
            at = wrapped_place(corrected_in_diamond(at, integers + 2 * i, rotates), center);
            s[i] = at.s;
            t[i] = at.t;
            is_mirrored[i] = is_outside;
            int32_t distance = distance_from_middle(at);
            if (LIKELY(distance < center)) continue;
            is_outside = distance > center && !is_outside;
            at = mirrored_if(at, center, true);
        }
        for (size_t i = 0; i < count; i++) {
            store_octahedral(integers + 2 * i, mirrored_if((octahedral){s[i], t[i]}, center, is_mirrored[i]), center);
        }
    }
    return true;
}

static bool sum_face_normals(job *work, uint64_t *sums, const draco_channel *channel) {
    const uint32_t *points = channel->order->mesh->indices, *value_of = channel->order->value_of;
    const uint32_t *position_of = channel->positions->order->value_of;
    const int32_t *positions = channel->positions->integers;
    memset(sums, 0, 3 * sizeof *sums * channel->value_count);
    for (uint32_t face = 0, count = channel->order->mesh->face_count; face < count; face++, points += 3) {
        if (!draco_goes_on(work, face, count)) return false;
        const int32_t *a = positions + 3 * (size_t)position_of[points[0]];
        const int32_t *b = positions + 3 * (size_t)position_of[points[1]];
        const int32_t *c = positions + 3 * (size_t)position_of[points[2]];
        uint64_t ab[3], ac[3];
        for (size_t k = 0; k < 3; k++) {
            ab[k] = (uint64_t)((int64_t)b[k] - a[k]);
            ac[k] = (uint64_t)((int64_t)c[k] - a[k]);
        }
        uint64_t x = ab[1] * ac[2] - ab[2] * ac[1], y = ab[2] * ac[0] - ab[0] * ac[2],
                 z = ab[0] * ac[1] - ab[1] * ac[0];
        UNROLLED for (size_t k = 0; k < 3; k++) {
            uint64_t *sum = sums + 3 * (size_t)value_of[points[k]];
            sum[0] += x;
            sum[1] += y;
            sum[2] += z;
        }
    }
    return true;
}

typedef struct normal_batch {
    int32_t x[NORMAL_BATCH], y[NORMAL_BATCH], z[NORMAL_BATCH], is_flipped[NORMAL_BATCH];
} normal_batch;

// Shortens each sum until its components add up to less than 2 to the 30th.
ALWAYS_INLINE void load_normal_batch(normal_batch *batch, const uint64_t *sums, draco_bits *flips, size_t count) {
    for (size_t i = 0; i < count; i++, sums += 3) {
        int64_t x = (int64_t)sums[0], y = (int64_t)sums[1], z = (int64_t)sums[2];
        uint64_t length = 0;
        for (size_t k = 0; k < 3; k++) length = saturating_add(length, sums[k] >> 63 ? 0 - sums[k] : sums[k]);
        if (UNLIKELY(length > LONGEST_SUM)) {
            int64_t divisor = (int64_t)(MIN(length, (uint64_t)INT64_MAX) / LONGEST_SUM);
            x /= divisor, y /= divisor, z /= divisor;
        }
        batch->x[i] = (int32_t)x;
        batch->y[i] = (int32_t)y;
        batch->z[i] = (int32_t)z;
        batch->is_flipped[i] = (int32_t)draco_next_bit(flips);
    }
}

// Scales x and y as if all three components' magnitudes were to add up to `center`. A zero vector becomes +x.
ALWAYS_INLINE void project_normal_batch(normal_batch *batch, int32_t center, size_t count, bool is_center_large) {
    for (size_t i = 0; i < count; i++) {
        int32_t x = batch->x[i], y = batch->y[i], z = batch->z[i];
        x |= (x | y | z) == 0;
        if (is_center_large) {
            int64_t length = (int64_t)abs(x) + abs(y) + abs(z);
            batch->x[i] = (int32_t)((int64_t)x * center / length);
            batch->y[i] = (int32_t)((int64_t)y * center / length);
        } else {
            double length = (double)abs(x) + (double)abs(y) + (double)abs(z);
            batch->x[i] = (int32_t)((double)x * center / length);
            batch->y[i] = (int32_t)((double)y * center / length);
        }
    }
}

// Each place on the square's sides has a twin that means the same direction. This gives the one that Draco uses.
ALWAYS_INLINE octahedral unfolded_normal(int32_t x, int32_t y, int32_t z, int32_t center) {
    int32_t s = x >= 0 ? y : negated_if(center - abs(z), y < 0), t = x >= 0 ? z : negated_if(center - abs(y), z < 0);
    int32_t is_on_side = abs(s) == center, is_on_end = abs(t) == center, signs_differ = (s ^ t) < 0;
    int32_t twin_s = negated_if(s, is_on_end & signs_differ), twin_t = negated_if(t, is_on_side & signs_differ);
    return (octahedral){is_on_side & is_on_end ? center : twin_s, is_on_side & is_on_end ? center : twin_t};
}

ALWAYS_INLINE void correct_normal_batch(int32_t *restrict integers, const normal_batch *restrict batch, int32_t center,
                                        int32_t rotates, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int32_t x = batch->x[i], y = batch->y[i], is_flipped = batch->is_flipped[i];
        int32_t z = negated_if(center - abs(x) - abs(y), (batch->z[i] < 0) ^ is_flipped);
        octahedral predicted = unfolded_normal(negated_if(x, is_flipped), negated_if(y, is_flipped), z, center);
        store_octahedral(integers + 2 * i, corrected_normal(predicted, integers + 2 * i, center, rotates), center);
    }
}

ALWAYS_INLINE bool predict_from_sums(job *work, const draco_channel *channel, const uint64_t *sums) {
    draco_bits flips = channel->flags[0].bits;
    int32_t center = channel->octahedron_center;
    for (size_t first = 0; first < channel->value_count; first += NORMAL_BATCH) {
        if (!draco_goes_on(work, first + NORMAL_BATCH - 1, channel->value_count)) return false;
        size_t count = MIN(channel->value_count - first, (size_t)NORMAL_BATCH);
        normal_batch batch;
        load_normal_batch(&batch, sums + 3 * first, &flips, count);
        if (center >= LEAST_LARGE_CENTER) {
            project_normal_batch(&batch, center, count, true);
        } else {
            project_normal_batch(&batch, center, count, false);
        }
        correct_normal_batch(channel->integers + 2 * first, &batch, center, channel->rotates_corrections, count);
    }
    return true;
}

ALWAYS_INLINE bool predict_octahedral(job *work, const draco_channel *channel) {
    if (channel->predictor == DRACO_DIFFERENCE) return predict_normal_differences(work, channel);
    return sum_face_normals(work, channel->predictor_memory, channel) &&
           predict_from_sums(work, channel, channel->predictor_memory);
}

TARGET_AVX2 static bool predict_octahedral_wide(job *work, const draco_channel *channel) {
    return predict_octahedral(work, channel);
}

bool ingot__draco_predict_normals(job *work, draco_channel *channel) {
    if (channel->coding == DRACO_OCTAHEDRAL)
        return work->vectors ? predict_octahedral_wide(work, channel) : predict_octahedral(work, channel);
    // libdraco's encoder also picks the geometric predictor for normals that are integers already, and loses them: its
    // own decoder gives noise. Zeros make the importer generate normals, and say so.
    memset(channel->integers, 0, sizeof *channel->integers * channel->width * channel->value_count);
    return true;
}
