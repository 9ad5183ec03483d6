// Predicts a value from the known values around it: the difference, parallelogram and constrained multi-parallelogram
// predictors of the specification.
//
// A known face across a value's edge completes a parallelogram: the prediction is the two ends of the edge, less the
// corner that faces it. Without such a face the prediction is the value before. All sums wrap around in 32 bits.
#include "codec/draco/attributes.h"

typedef struct neighborhood {
    const uint32_t *opposite, *indices, *value_of, *corner_of;
    const uint8_t *is_cut;
} neighborhood;

typedef struct parallelogram {
    uint32_t next, previous, across;
} parallelogram;

static neighborhood neighborhood_of(const draco_traversal *order) {
    return (neighborhood){order->mesh->opposite, order->mesh->indices, order->value_of, order->corner_of,
                          order->seams->is_cut};
}

ALWAYS_INLINE uint32_t value_at_corner(const neighborhood *mesh, uint32_t corner) {
    return mesh->value_of[mesh->indices[draco_index_of(corner)]];
}

// Always fills in `found`, and tells whether its three values come before `value`, which is that of the corner.
ALWAYS_INLINE bool find_parallelogram(parallelogram *found, const neighborhood *mesh, uint32_t corner, uint32_t value) {
    uint32_t across = mesh->opposite[corner];
    across = mesh->is_cut[across] ? corner : across;
    *found = (parallelogram){value_at_corner(mesh, draco_next(corner)), value_at_corner(mesh, draco_previous(corner)),
                             value_at_corner(mesh, across)};
    return MAX(MAX(found->next, found->previous), found->across) < value;
}

ALWAYS_INLINE uint32_t complete_parallelogram(const int32_t *component, size_t width, parallelogram shape) {
    return (uint32_t)component[width * shape.next] + (uint32_t)component[width * shape.previous] -
           (uint32_t)component[width * shape.across];
}

FOLDED bool predict_differences(job *work, const draco_channel *channel, size_t width) {
    int32_t *integers = channel->integers, least = channel->least, most = channel->most;
    for (uint32_t value = 1, count = channel->value_count; value < count; value++, integers += width) {
        if (!draco_goes_on(work, value, count)) return false;
        for (size_t c = 0; c < width; c++)
            integers[width + c] = draco_correct(integers[c], integers[width + c], least, most);
    }
    return true;
}

FOLDED bool predict_parallelograms(job *work, const draco_channel *channel, size_t width) {
    neighborhood mesh = neighborhood_of(channel->order);
    int32_t *integers = channel->integers, least = channel->least, most = channel->most;
    for (uint32_t value = 1, count = channel->value_count; value < count; value++) {
        if (!draco_goes_on(work, value, count)) return false;
        parallelogram shape;
        if (!find_parallelogram(&shape, &mesh, mesh.corner_of[value], value)) shape = (parallelogram){value - 1, 0, 0};
        for (size_t c = 0; c < width; c++) {
            int32_t *own = &integers[width * value + c];
            *own = draco_correct((int32_t)complete_parallelogram(integers + c, width, shape), *own, least, most);
        }
    }
    return true;
}

// A face is known from the highest of its values on.
static bool find_last_values(job *work, uint32_t *last_value_of, const draco_traversal *order) {
    const uint32_t *points = order->mesh->indices, *value_of = order->value_of;
    for (uint32_t face = 0, count = order->mesh->face_count; face < count; face++, points += 3) {
        if (!draco_goes_on(work, face, count)) return false;
        last_value_of[face] = MAX(MAX(value_of[points[0]], value_of[points[1]]), value_of[points[2]]);
    }
    return true;
}

// The corners of known faces that lie across from a wedge.
typedef struct known_faces {
    const uint32_t *last_value_of;
    uint32_t corners[DRACO_MOST_PARALLELOGRAMS], count;
} known_faces;

// False once the list is full.
ALWAYS_INLINE bool look_across(known_faces *known, const neighborhood *mesh, uint32_t corner, uint32_t value) {
    uint32_t across = known->corners[known->count] = mesh->opposite[corner];
    known->count += (uint32_t)(known->last_value_of[across / 4] < value) & (mesh->is_cut[across] ^ 1U);
    return known->count < DRACO_MOST_PARALLELOGRAMS;
}

// Looks leftward around the wedge from where it was met, and then rightward if it is open.
ALWAYS_INLINE void find_known_faces(known_faces *known, const neighborhood *mesh, uint32_t value) {
    uint32_t start = mesh->corner_of[value], corner = start, edge = draco_next(start);
    known->count = 0;
    for (;;) {
        if (!look_across(known, mesh, corner, value)) return;
        uint32_t entered = mesh->opposite[edge];
        if (mesh->is_cut[entered]) break;
        corner = draco_next(entered);
        edge = draco_previous(entered);
        if (corner == start) return;
    }
    uint32_t entered = mesh->opposite[draco_previous(start)];
    while (!mesh->is_cut[entered] && look_across(known, mesh, draco_previous(entered), value)) {
        entered = mesh->opposite[draco_next(entered)];
    }
}

// Divides by one to four and rounds toward zero, several times as fast as a division does.
ALWAYS_INLINE int32_t mean_of_sum(uint32_t sum, uint32_t count) {
    static const uint32_t factors[] = {0, 1, 1, 0xaaaaaaab, 1}, shifts[] = {0, 0, 1, 33, 2};
    uint32_t sign = 0U - (sum >> 31), magnitude = (sum ^ sign) - sign;
    return (int32_t)(((uint32_t)((uint64_t)magnitude * factors[count] >> shifts[count]) ^ sign) - sign);
}

// Averages up to four parallelograms, but for those that the encoder has flagged as lying across a crease.
FOLDED bool predict_chosen_parallelograms(job *work, const draco_decoder *decoder, draco_channel *channel,
                                          size_t width) {
    if (!find_last_values(work, channel->predictor_memory, channel->order)) return false;
    neighborhood mesh = neighborhood_of(channel->order);
    known_faces known = {.last_value_of = channel->predictor_memory};
    int32_t *integers = channel->integers, least = channel->least, most = channel->most;
    for (uint32_t value = 1, count = channel->value_count; value < count; value++) {
        if (!draco_goes_on(work, value, count)) return false;
        find_known_faces(&known, &mesh, value);
        uint32_t sums[DRACO_MOST_COMPONENTS], used = 0;
        for (size_t c = 0; c < width; c++) sums[c] = 0;
        for (uint32_t i = 0; i < known.count; i++) {
            draco_flags *creases = &channel->flags[known.count - 1];
            if (creases->count-- == 0) return DRACO_DAMAGED(work, decoder, "a predictor runs out of flags");
            uint32_t across = known.corners[i], is_used = draco_next_bit(&creases->bits) ^ 1;
            parallelogram shape = {value_at_corner(&mesh, draco_next(across)),
                                   value_at_corner(&mesh, draco_previous(across)), value_at_corner(&mesh, across)};
            for (size_t c = 0; c < width; c++)
                sums[c] += complete_parallelogram(integers + c, width, shape) & (0U - is_used);
            used += is_used;
        }
        int32_t *own = integers + width * value;
        for (size_t c = 0; c < width; c++) {
            int32_t before = (own - width)[c] & -(int32_t)(used == 0);
            own[c] = draco_correct(mean_of_sum(sums[c], used) | before, own[c], least, most);
        }
    }
    return true;
}

// Averages every parallelogram from where the wedge was met to its right end.
static bool predict_all_parallelograms(job *work, const draco_channel *channel) {
    neighborhood mesh = neighborhood_of(channel->order);
    size_t width = channel->width, steps = 0;
    for (uint32_t value = 1; value < channel->value_count; value++) {
        uint32_t sums[DRACO_MOST_COMPONENTS], start = mesh.corner_of[value], corner = start, edge;
        memset(sums, 0, width * sizeof *sums);
        int32_t used = 0, *own = channel->integers + width * value;
        do {
            if (!draco_goes_on(work, steps++, 3 * (size_t)channel->order->mesh->face_count)) return false;
            parallelogram shape;
            if (find_parallelogram(&shape, &mesh, corner, value)) {
                for (size_t c = 0; c < width; c++)
                    sums[c] += complete_parallelogram(channel->integers + c, width, shape);
                used++;
            }
            edge = mesh.opposite[draco_previous(corner)];
            corner = draco_previous(edge);
        } while (!mesh.is_cut[edge] && corner != start);
        for (size_t c = 0; c < width; c++) {
            int32_t predicted = used > 0 ? (int32_t)sums[c] / used : (own - width)[c];
            own[c] = draco_correct(predicted, own[c], channel->least, channel->most);
        }
    }
    return true;
}

FOLDED bool predict_with_width(job *work, const draco_decoder *decoder, draco_channel *channel, size_t width) {
    switch (channel->predictor) {
    case DRACO_DIFFERENCE: return predict_differences(work, channel, width);
    case DRACO_PARALLELOGRAM: return predict_parallelograms(work, channel, width);
    case DRACO_CHOSEN_PARALLELOGRAMS: return predict_chosen_parallelograms(work, decoder, channel, width);
    default: return predict_all_parallelograms(work, channel);
    }
}

bool ingot__draco_predict_from_neighbors(job *work, const draco_decoder *decoder, draco_channel *channel) {
    if (channel->value_count == 0) return true;
    for (size_t c = 0; c < channel->width; c++) {
        channel->integers[c] = draco_correct(0, channel->integers[c], channel->least, channel->most);
    }
    switch (channel->width) {
    case 2: return predict_with_width(work, decoder, channel, 2);
    case 3: return predict_with_width(work, decoder, channel, 3);
    case 4: return predict_with_width(work, decoder, channel, 4);
    default: return predict_with_width(work, decoder, channel, channel->width);
    }
}
