// Arrays are first given room and cut into chunks, and then converted all together, in parallel.
#include "process/space_arrays.h"

enum {
    CHUNK_ELEMENTS = THRESHOLD(32768, 5)
};

// A part of an array, small enough for threads to share the work evenly.
typedef struct chunk {
    void *destination;
    const void *source;
    size_t count;
    array_kind kind;
    place where;
} chunk;

static const size_t element_sizes[] = {
    [ARRAY_POINTS] = sizeof(ingot_vec3),      [ARRAY_DIRECTIONS] = sizeof(ingot_vec3),
    [ARRAY_SCALES] = sizeof(ingot_vec3),      [ARRAY_TANGENTS] = sizeof(ingot_vec4),
    [ARRAY_ROTATIONS] = sizeof(ingot_quat),   [ARRAY_MATRICES] = sizeof(ingot_mat4),
    [ARRAY_TRIANGLES] = 3 * sizeof(uint32_t), [ARRAY_LENGTHS] = sizeof(float),
    [ARRAY_UVS] = sizeof(ingot_vec2),         [ARRAY_UV_DELTAS] = sizeof(ingot_vec2),
    [ARRAY_UV_ANGLES] = sizeof(float),        [ARRAY_REACHES] = sizeof(float),
};

bool ingot__refuse_unit_scale(job *work, place where) {
    return FAIL(work, INGOT_ERROR_ARGUMENT, where,
                "with this unit scale a length leaves the range of a float; choose a smaller one");
}

ingot_mat4 ingot__convert_matrix(const converter *space, const ingot_mat4 *matrix) {
    ingot_mat4 converted = IDENTITY_MATRIX;
    for (size_t i = 0; i < 3; i++) {
        ingot_vec3 old = vec3_scale(matrix_column(matrix, space->axes.source[i]), space->axes.sign[i]);
        ingot_vec3 column = axis_map_apply(&space->axes, old);
        memcpy(&converted.m[4 * i], &column, sizeof column);
    }
    ingot_vec3 translation = convert_point(space, matrix_column(matrix, 3));
    memcpy(&converted.m[12], &translation, sizeof translation);
    return converted;
}

static bool changes(const converter *space, array_kind kind) {
    const axis_map *axes = &space->axes;
    bool permutes = axes->source[0] != 0 || axes->source[1] != 1;
    bool turns = permutes || axes->sign[0] < 0 || axes->sign[1] < 0 || axes->sign[2] < 0;
    switch (kind) {
    case ARRAY_UNCHANGED: return false;
    case ARRAY_POINTS:
    case ARRAY_MATRICES: return turns || space->unit_scale != 1;
    case ARRAY_DIRECTIONS:
    case ARRAY_TANGENTS:
    case ARRAY_ROTATIONS: return turns;
    case ARRAY_SCALES: return permutes;
    case ARRAY_TRIANGLES: return space->reverses_triangles;
    case ARRAY_LENGTHS:
    case ARRAY_REACHES: return space->unit_scale != 1;
    default: return space->flips_uvs;
    }
}

// One accessor may serve as positions here and as normals there, so the kind is part of the key.
static void *room_for(converter *space, const void *source, size_t count, size_t element_size, array_kind kind,
                      bool *is_new) {
    const uint64_t key[] = {(uintptr_t)source, count, kind};
    uint32_t *known = ingot__table_entry(&space->work->scratch, &space->copy_by_source, key, sizeof key);
    if (!known) return NULL;
    *is_new = *known == INGOT_NONE;
    if (!*is_new) return ((void **)space->copies.items)[*known];
    *known = (uint32_t)space->copies.count;
    void **copy = APPEND(&space->work->scratch, &space->copies, void *);
    if (!copy) return NULL;
    *copy = arena_allocate(&space->work->result, count, element_size);
    return *copy;
}

void *ingot__room_to_convert(converter *space, const void *source, size_t count, size_t element_size, bool *is_new) {
    return room_for(space, source, count, element_size, ARRAY_UNCHANGED, is_new);
}

const void *ingot__convert_later(converter *space, const void *source, size_t count, array_kind kind, place where) {
    if (!changes(space, kind)) return source;
    size_t size = element_sizes[kind];
    bool is_new;
    uint8_t *copy = room_for(space, source, count, size, kind, &is_new);
    if (!copy || !is_new) return copy;
    for (size_t first = 0; first < count; first += CHUNK_ELEMENTS) {
        chunk *part = APPEND(&space->work->scratch, &space->chunks, chunk);
        if (!part) return NULL;
        *part = (chunk){copy + first * size, (const uint8_t *)source + first * size,
                        MIN(count - first, (size_t)CHUNK_ELEMENTS), kind, where};
    }
    space->byte_count += (uint64_t)count * size;
    return copy;
}

// Directions, tangents, rotations, scales and points are all a signed permutation of three components and, where there
// is a fourth, its sign.
static void permute(float *restrict out, const float *restrict in, size_t count, size_t width, axis_map map,
                    float factor) {
    float x = map.sign[0] * factor, y = map.sign[1] * factor, z = map.sign[2] * factor;
    for (size_t i = 0; i < count; i++, in += width, out += width) {
        out[0] = in[map.source[0]] * x + 0.0F;
        out[1] = in[map.source[1]] * y + 0.0F;
        out[2] = in[map.source[2]] * z + 0.0F;
        if (width == 4) out[3] = in[3] * map.handedness + 0.0F;
    }
}

static void reverse_triangles(uint32_t *restrict out, const uint32_t *restrict in, size_t count) {
    for (size_t i = 0; i < count; i++, in += 3, out += 3) {
        out[0] = in[0];
        out[1] = in[2];
        out[2] = in[1];
    }
}

static void flip_v(ingot_vec2 *out, const ingot_vec2 *in, size_t count, float mirror) {
    for (size_t i = 0; i < count; i++) out[i] = (ingot_vec2){in[i].x, mirror - in[i].y};
}

static void multiply(float *out, const float *in, size_t count, float factor) {
    for (size_t i = 0; i < count; i++) out[i] = in[i] * factor + 0.0F;
}

static void convert_matrices(const converter *space, ingot_mat4 *out, const ingot_mat4 *in, size_t count) {
    for (size_t i = 0; i < count; i++) out[i] = ingot__convert_matrix(space, &in[i]);
}

static void convert_chunk(const converter *space, const chunk *part) {
    void *out = part->destination;
    const void *in = part->source;
    axis_map unsigned_axes = {{space->axes.source[0], space->axes.source[1], space->axes.source[2]}, {1, 1, 1}, 1};
    switch (part->kind) {
    case ARRAY_POINTS: permute(out, in, part->count, 3, space->axes, space->unit_scale); break;
    case ARRAY_DIRECTIONS: permute(out, in, part->count, 3, space->axes, 1); break;
    case ARRAY_SCALES: permute(out, in, part->count, 3, unsigned_axes, 1); break;
    case ARRAY_TANGENTS:
    case ARRAY_ROTATIONS: permute(out, in, part->count, 4, space->axes, 1); break;
    case ARRAY_MATRICES: convert_matrices(space, out, in, part->count); break;
    case ARRAY_TRIANGLES: reverse_triangles(out, in, part->count); break;
    case ARRAY_LENGTHS: multiply(out, in, part->count, space->unit_scale); break;
    case ARRAY_REACHES:
        for (size_t i = 0; i < part->count; i++) ((float *)out)[i] = convert_reach(space, ((const float *)in)[i]);
        break;
    case ARRAY_UVS: flip_v(out, in, part->count, 1); break;
    case ARRAY_UV_DELTAS: flip_v(out, in, part->count, 0); break;
    case ARRAY_UV_ANGLES: multiply(out, in, part->count, -1); break;
    case ARRAY_UNCHANGED: break;
    }
}

static bool has_overflowed(const converter *space, const chunk *part) {
    bool holds_lengths = part->kind == ARRAY_POINTS || part->kind == ARRAY_MATRICES || part->kind == ARRAY_LENGTHS;
    if (!holds_lengths || space->unit_scale <= 1) return false;
    const float *values = part->destination;
    size_t faults = 0, count = part->count * element_sizes[part->kind] / sizeof(float);
    for (size_t i = 0; i < count; i++) faults += !is_finite(values[i]);
    return faults > 0;
}

static bool convert_chunks(report_builder *report, void *context, size_t begin, size_t end) {
    const converter *space = context;
    for (size_t i = begin; i < end; i++) {
        const chunk *part = (const chunk *)space->chunks.items + i;
        convert_chunk(space, part);
        if (has_overflowed(space, part)) return ingot__refuse_unit_scale(report->work, part->where);
    }
    return true;
}

bool ingot__convert_arrays(converter *space, report_builder *report) {
    const uint64_t bytes_in_a_nanosecond = 2;
    return ingot__for_ranges(report, space->chunks.count, space->byte_count / bytes_in_a_nanosecond, convert_chunks,
                             space);
}
