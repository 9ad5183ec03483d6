// The bulk of a change of space: vertex, index and key arrays, each converted once however many objects share it.
#ifndef INGOT_PROCESS_SPACE_ARRAYS_H
#define INGOT_PROCESS_SPACE_ARRAYS_H

#include "base/vector.h"
#include "model/axes.h"
#include "model/report/report_builder.h"

typedef struct converter {
    job *work;
    axis_map axes;
    float unit_scale;
    bool flips_uvs, reverses_triangles;
    table copy_by_source;  // To places in `copies`.
    list copies;           // Of pointers.
    list chunks;
    uint64_t byte_count;
} converter;

// What an array's elements are.
typedef enum array_kind {
    ARRAY_UNCHANGED,
    ARRAY_POINTS,  // And differences of points.
    ARRAY_DIRECTIONS,
    ARRAY_SCALES,
    ARRAY_TANGENTS,
    ARRAY_ROTATIONS,
    ARRAY_MATRICES,
    ARRAY_TRIANGLES,
    ARRAY_LENGTHS,
    ARRAY_REACHES,
    ARRAY_UVS,
    ARRAY_UV_DELTAS,
    ARRAY_UV_ANGLES
} array_kind;

// Where the converted array will be after ingot__convert_arrays: `source` itself, if nothing in it changes. NULL on
// failure.
const void *ingot__convert_later(converter *space, const void *source, size_t count, array_kind kind, place where);
bool ingot__convert_arrays(converter *space, report_builder *report);

// Room in the result for an array that the caller converts itself: the same room whenever the array is the same.
void *ingot__room_to_convert(converter *space, const void *source, size_t count, size_t element_size, bool *is_new);

// Fails the job because a length has overflowed. Returns false.
COLD bool ingot__refuse_unit_scale(job *work, place where);

ingot_mat4 ingot__convert_matrix(const converter *space, const ingot_mat4 *matrix);

static inline ingot_vec3 convert_point(const converter *space, ingot_vec3 point) {
    return vec3_scale(axis_map_apply(&space->axes, point), space->unit_scale);
}

static inline ingot_vec3 convert_scale(const converter *space, ingot_vec3 scale) {
    const float old[3] = {scale.x, scale.y, scale.z};
    return (ingot_vec3){old[space->axes.source[0]], old[space->axes.source[1]], old[space->axes.source[2]]};
}

// The axis is mapped like any direction, and a reflection reverses the sense of the turn.
static inline ingot_quat convert_rotation(const converter *space, ingot_quat q) {
    ingot_vec3 axis = axis_map_apply(&space->axes, (ingot_vec3){q.x, q.y, q.z});
    return (ingot_quat){axis.x, axis.y, axis.z, q.w * space->axes.handedness + 0.0F};
}

// A reach is a length for which files write the largest float to mean no limit: a far plane, a light's range or an
// attenuation distance. That value stays as it is, and another that overflows becomes it.
static inline float convert_reach(const converter *space, float reach) {
    return reach >= 1e38F ? reach : MAX(MIN(reach * space->unit_scale + 0.0F, FLT_MAX), -FLT_MAX);
}

#endif
