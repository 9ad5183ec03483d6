// The attributes of a Draco stream. Unless it is stored as it is, an attribute goes through three stages: its symbols
// are decoded into corrections, a predictor turns those into integers, and these become the final value of each point.
#ifndef INGOT_CODEC_DRACO_ATTRIBUTES_H
#define INGOT_CODEC_DRACO_ATTRIBUTES_H

#include "codec/draco/connectivity.h"

typedef enum draco_data_type {
    DRACO_INT8 = 1,
    DRACO_UINT8,
    DRACO_INT16,
    DRACO_UINT16,
    DRACO_INT32,
    DRACO_UINT32,
    DRACO_INT64,
    DRACO_UINT64,
    DRACO_FLOAT,
    DRACO_DOUBLE,
    DRACO_BOOL
} draco_data_type;

static inline uint32_t draco_size_of(draco_data_type type) {
    static const uint8_t sizes[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 1};
    return sizes[type];
}

typedef enum draco_coding {
    DRACO_AS_IT_IS,
    DRACO_INTEGERS,
    DRACO_QUANTIZED,
    DRACO_OCTAHEDRAL
} draco_coding;

// The specification leaves out 2 and 3, which encoders have stopped writing and libdraco still reads.
typedef enum draco_predictor {
    DRACO_NO_PREDICTOR = 0xfe,
    DRACO_DIFFERENCE = 0,
    DRACO_PARALLELOGRAM,
    DRACO_ALL_PARALLELOGRAMS,
    DRACO_UV_BY_FLOATS,
    DRACO_CHOSEN_PARALLELOGRAMS,
    DRACO_UV,
    DRACO_GEOMETRIC_NORMAL
} draco_predictor;

enum {
    DRACO_MOST_PARALLELOGRAMS = 4,
    DRACO_MOST_COMPONENTS = 255,
    DRACO_SPARE_INTEGERS = 3  // After the last value, so that a vector can be loaded from any.
};

// A predictor's decisions that the encoder made for it.
typedef struct draco_flags {
    draco_bits bits;
    uint32_t count;
} draco_flags;

typedef struct draco_channel {
    uint32_t unique_id;
    draco_data_type data_type;
    uint32_t component_count;
    bool is_position, is_normalized, is_wanted;
    draco_coding coding;

    draco_traversal *order;  // NULL if the values are in the order of the points.
    uint32_t value_count;
    const uint8_t *stored;  // DRACO_AS_IT_IS: the values, within the stream.
    uint32_t width;         // Integers in each value.
    int32_t *integers;      // Corrections at first, which the predictor replaces.
    draco_symbols *symbols;

    draco_predictor predictor;
    draco_flags flags[DRACO_MOST_PARALLELOGRAMS];  // Predictors other than the chosen parallelograms use the first.
    const struct draco_channel *positions;         // For the predictors of UVs and normals.
    void *predictor_memory;
    int32_t least, most;        // The range within which corrections wrap around.
    int32_t octahedron_center;  // For normals, in place of that.
    bool rotates_corrections;

    uint32_t quantization_bits;
    const uint8_t *origin;  // DRACO_QUANTIZED: a float for each component, within the stream.
    float extent;
} draco_channel;

typedef struct draco_channels {
    draco_channel *at;
    draco_symbols *symbols;  // One run for each.
    uint32_t count;
    draco_traversal **traversals;  // The distinct ones.
    uint32_t traversal_count;
    struct attribute_group *groups;
    uint32_t group_count;
    uint32_t opened_count;  // Of the attributes.
} draco_channels;

// A stream can have any number of attributes, each too short to report by itself.
static inline bool draco_goes_on_to_attribute(job *work, size_t index, size_t count) {
    return (index + 1) % 8 != 0 || ingot__draco_report_progress(work, index, count);
}

// Reads what attributes there are.
bool ingot__draco_describe_attributes(draco_decoder *decoder, draco_channels *channels);
// Begins what needs no points. The first group that heeds no seams, as that of the positions does, gets the first
// traversal, on the view of the vertices. If positions lead that group and the stream, their data is opened too.
bool ingot__draco_plan_by_vertex(draco_decoder *decoder, draco_channels *channels, const draco_connectivity *view);
// Opens the data of the other attributes. `mesh` is NULL for any method but Edgebreaker.
// A k-d tree is decoded at once, since its attributes are interleaved.
bool ingot__draco_open_attributes(draco_decoder *decoder, draco_channels *channels, const draco_connectivity *mesh);
bool ingot__draco_read_quantization(draco_decoder *decoder, draco_channel *channel);
bool ingot__draco_decode_tree(draco_decoder *decoder, draco_channels *channels);

// Adds a correction to a prediction, within the range of the attribute's integers.
static inline int32_t draco_correct(int32_t predicted, int32_t correction, int32_t least, int32_t most) {
    uint32_t span = (uint32_t)most - (uint32_t)least + 1;
    int32_t sum = (int32_t)((uint32_t)MIN(MAX(predicted, least), most) + (uint32_t)correction);
    if (LIKELY((uint32_t)sum - (uint32_t)least < span)) return sum;
    return (int32_t)(sum > most ? (uint32_t)sum - span : (uint32_t)sum + span);
}

// Each predictor needs the attribute's symbols and traversal. The last two also need the finished positions.
bool ingot__draco_predict_from_neighbors(job *work, const draco_decoder *decoder, draco_channel *channel);
bool ingot__draco_predict_uvs(job *work, const draco_decoder *decoder, draco_channel *channel);
bool ingot__draco_predict_normals(job *work, draco_channel *channel);

// Writes the value of each point, tightly packed in the attribute's own type.
bool ingot__draco_write_values(job *work, const draco_decoder *decoder, void *values, const draco_channel *channel);

#endif
