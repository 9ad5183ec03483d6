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

ALWAYS_INLINE bool predict_differences(job *work, const draco_channel *channel, size_t width) {
    int32_t *integers = channel->integers, least = channel->least, most = channel->most;
    for (uint32_t value = 1, count = channel->value_count; value < count; value++, integers += width) {
        if (!draco_goes_on(work, value, count)) return false;
        for (size_t c = 0; c < width; c++)
            integers[width + c] = draco_correct(integers[c], integers[width + c], least, most);
    }
    return true;
}

ALWAYS_INLINE bool predict_parallelograms(job *work, const draco_channel *channel, size_t width) {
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

// Looks leftward around the wedge from where it was met, and then rightward if it is open. `shapes` has a spare entry.
ALWAYS_INLINE uint32_t find_parallelograms(parallelogram *shapes, const neighborhood *mesh, uint32_t value) {
    uint32_t start = mesh->corner_of[value], corner = start, count = 0;
    for (;;) {
        count += find_parallelogram(&shapes[count], mesh, corner, value);
        uint32_t edge = mesh->opposite[draco_next(corner)];
        corner = draco_next(edge);
        if (count == DRACO_MOST_PARALLELOGRAMS) return count;
        if (mesh->is_cut[edge]) break;
        if (corner == start) return count;
    }
    for (corner = start; count < DRACO_MOST_PARALLELOGRAMS;) {
        uint32_t edge = mesh->opposite[draco_previous(corner)];
        if (mesh->is_cut[edge]) break;
        corner = draco_previous(edge);
        count += find_parallelogram(&shapes[count], mesh, corner, value);
    }
    return count;
}

// Averages up to four parallelograms, but for those that the encoder has flagged as lying across a crease.
ALWAYS_INLINE bool predict_chosen_parallelograms(job *work, const draco_decoder *decoder, draco_channel *channel,
                                                 size_t width) {
    neighborhood mesh = neighborhood_of(channel->order);
    int32_t *integers = channel->integers, least = channel->least, most = channel->most;
    for (uint32_t value = 1, count = channel->value_count; value < count; value++) {
        if (!draco_goes_on(work, value, count)) return false;
        parallelogram shapes[DRACO_MOST_PARALLELOGRAMS + 1];
        uint32_t found = find_parallelograms(shapes, &mesh, value), used = 0;
        if (found > 0) {
            draco_flags *creases = &channel->flags[found - 1];
            if (creases->count < found) return DRACO_DAMAGED(work, decoder, "a predictor runs out of flags");
            creases->count -= found;
            for (uint32_t i = 0; i < found; i++) {
                shapes[used] = shapes[i];
                used += !draco_next_bit(&creases->bits);
            }
        }
        if (used == 0) shapes[used++] = (parallelogram){value - 1, 0, 0};
        for (size_t c = 0; c < width; c++) {
            uint32_t sum = 0;
            for (uint32_t i = 0; i < used; i++) sum += complete_parallelogram(integers + c, width, shapes[i]);
            int32_t *own = &integers[width * value + c];
            *own = draco_correct((int32_t)sum / (int32_t)used, *own, least, most);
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

ALWAYS_INLINE bool predict_with_width(job *work, const draco_decoder *decoder, draco_channel *channel, size_t width) {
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
