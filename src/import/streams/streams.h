// A stream is an accessor decoded, checked and repaired for one use.
//
// Every use is planned first. An accessor with several users, or a large one, is then decoded once, in parallel with
// the others; the rest are decoded by their only user, while its data is in the cache.
#ifndef INGOT_IMPORT_STREAMS_STREAMS_H
#define INGOT_IMPORT_STREAMS_STREAMS_H

#include "gltf/document.h"
#include "model/builder.h"

// How far the length of a unit vector or quaternion may be from 1 without a report. The Khronos validator allows as
// much, for the sake of 8-bit data.
#define UNIT_LENGTH_ROUNDING 0.00769F

typedef enum stream_use {
    // The first are in the order of ingot_semantic, and give that semantic's format.
    USE_POSITIONS,
    USE_NORMALS,
    USE_TANGENTS,
    USE_TEXCOORDS,
    USE_COLORS,
    USE_JOINTS,
    USE_WEIGHTS,
    USE_CUSTOM,
    USE_SOME_WEIGHTS,  // One set of several, which sum to 1 only together.
    USE_POSITION_DELTAS,
    USE_COLOR_DELTAS,
    USE_DIRECTION_DELTAS,  // Of normals or tangents.
    USE_TEXCOORD_DELTAS,
    USE_OTHER_DELTAS,
    USE_INDICES,
    USE_TIMES,
    USE_VECTOR_KEYS,
    USE_ROTATION_KEYS,
    USE_CUBIC_ROTATION_KEYS,
    USE_WEIGHT_KEYS,
    // KHR_animation_pointer allows every component type, and integers that are not normalised keep their value.
    USE_POINTER_ROTATION_KEYS,
    USE_POINTER_CUBIC_ROTATION_KEYS,
    USE_POINTER_KEYS,
    USE_INSTANCE_DATA,
    USE_INVERSE_BINDS,
    USE_COUNT
} stream_use;

typedef struct float_interval {
    float min, max;
} float_interval;

typedef struct stream {
    const void *data;          // NULL if the accessor is empty, or its type does not suit the use.
    const uint32_t *vertices;  // The vertex of each element, for morph deltas that stay sparse; else NULL.
    const bool *is_invalid;    // NULL, or for each element whether it held a NaN or an infinity, which is now zero.
    uint32_t count;            // Elements in `data`.
    uint32_t width;            // Components in each.
    ingot_component_type component_type;
    uint32_t highest;  // Of indices or joints.
    uint32_t restart;  // Of indices: the primitive restart value of their type if they hold it, else 0.
    // Of pointer keys: the range of all components, and of the middle element of every three, as a cubic spline has.
    float_interval key_range, cubic_key_range;
    ingot_box bounds;       // Of positions or their deltas.
    float radius;           // Of positions, about the middle of their bounds.
    bool is_placeholder;    // The accessor has no data, and so holds zeros.
    bool has_zero_vectors;  // Normals or tangents that must be rebuilt.
    bool is_unsorted;       // Times that decrease somewhere.
} stream;

typedef struct stream_set {
    model_builder *builder;
    const document *doc;
    const struct early_scan *scan;
    bool allows_quantization, allows_restart;
    bool *tangents_needed;   // For each accessor: whether a material needs it as tangents.
    uint8_t *vertex_users;   // For each view: how many accessors of vertex data it has, up to 2.
    uint8_t *first_use;      // For each accessor: 0, or one more than a stream_use.
    uint32_t *first_shared;  // For each accessor: 0, or one more than a place in `shared`.
    list shared;
    uint64_t value_count, allocated_size, shared_cost, vertex_count, index_count;
} stream_set;

bool ingot__streams_start(stream_set *set, model_builder *builder, const document *doc, const struct early_scan *scan);
// Records that ingot__stream_get will be asked for this stream. Fails if the accessor's bytes could not be read.
bool ingot__streams_plan(stream_set *set, uint32_t accessor, stream_use use);
// Checks the plan against the limits, decodes the shared streams, and checks the accessors that nothing uses.
bool ingot__streams_decode_shared(stream_set *set);

static inline bool stream_is_shared(const stream_set *set, uint32_t accessor) {
    return set->first_shared[accessor] != 0;
}

// A planned stream. Any thread may ask.
bool ingot__stream_get(report_builder *report, const stream_set *set, stream *result, uint32_t accessor,
                       stream_use use);

// For streams.c.
bool ingot__stream_decode(report_builder *report, const stream_set *set, stream *result, uint32_t accessor,
                          stream_use use);
bool ingot__check_unused_accessor(report_builder *report, const document *doc, uint32_t accessor);

#endif
