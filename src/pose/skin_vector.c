// The skinning kernel. A matrix column is a vector; four vertices go together, so that their directions are normalised
// with one square root and one division.
#include "pose/skin.h"

// What each copy of the loop knows at compile time.
typedef enum kernel_case {
    CASE_RIGID,
    CASE_ONE_SET,  // Four influences, and joints that keep angles.
    CASE_ANY
} kernel_case;

ALWAYS_INLINE float4x4 weighted(const ingot_mat4 *joint, float weight) {
    float4x4 m = matrix_load(joint);
    return (float4x4){float4_scale(m.x, weight), float4_scale(m.y, weight), float4_scale(m.z, weight),
                      float4_scale(m.w, weight)};
}

ALWAYS_INLINE float4x4 columns_add(float4x4 a, float4x4 b) {
    return (float4x4){float4_add(a.x, b.x), float4_add(a.y, b.y), float4_add(a.z, b.z), float4_add(a.w, b.w)};
}

ALWAYS_INLINE float4x4 blend_set(const ingot_mat4 *palette, ingot_influence_set set, size_t vertex) {
    const uint16_t *joints = set.joints + 4 * vertex;
    const ingot_vec4 *weights = &set.weights[vertex];
    float4x4 sum = columns_add(weighted(&palette[joints[0]], weights->x), weighted(&palette[joints[1]], weights->y));
    sum = columns_add(sum, weighted(&palette[joints[2]], weights->z));
    return columns_add(sum, weighted(&palette[joints[3]], weights->w));
}

// All that the loop reads. As a local copy it stays in registers: the compiler knows that no store changes it.
typedef struct kernel {
    ingot_vertices out;
    const ingot_vec3 *positions, *normals;
    const ingot_vec4 *tangents;
    const ingot_mat4 *palette, *normal_palette;
    ingot_influence_set first_set;
    const ingot_influence_set *sets;
    size_t set_count;
    float handedness;
} kernel;

ALWAYS_INLINE float4x4 blend(const kernel *k, const ingot_mat4 *palette, size_t vertex, kernel_case which) {
    if (which == CASE_RIGID) return matrix_load(palette);
    float4x4 sum = blend_set(palette, k->first_set, vertex);
    for (size_t i = 1; which == CASE_ANY && i < k->set_count; i++) {
        sum = columns_add(sum, blend_set(palette, k->sets[i], vertex));
    }
    return sum;
}

ALWAYS_INLINE float4 turn(float4x4 matrix, const float *v) {
    return matrix_turn(matrix, v[0], v[1], v[2]);
}

// For directions whose squared length leaves the range of a float, or is zero.
static NEVER_INLINE COLD float4 normalize_with_care(float4 v, const float *original) {
    ingot_vec3 fallback = vec3_normalize((ingot_vec3){original[0], original[1], original[2]}, (ingot_vec3){0, 0, 1});
    ingot_vec3 unit = vec3_normalize(vec3_from_lanes(v), fallback);
    return float4_of(unit.x, unit.y, unit.z, 0);
}

ALWAYS_INLINE void normalize_four(float4 v[4], const float *originals, size_t stride) {
    float4x4 parts = float4_transpose(v);
    float4 squares = float4_add_product(float4_multiply(parts.x, parts.x), parts.y, parts.y);
    squares = float4_add_product(squares, parts.z, parts.z);
    if (UNLIKELY(
            !mask4_all(int4_and(float4_less(float4_all(1e-30F), squares), float4_less(squares, float4_all(1e30F)))))) {
        UNROLLED for (size_t i = 0; i < 4; i++) v[i] = normalize_with_care(v[i], originals + i * stride);
        return;
    }
    float4 factors = float4_divide(float4_all(1), float4_sqrt(squares));
    UNROLLED for (size_t i = 0; i < 4; i++) v[i] = float4_scale(v[i], float4_lane(factors, i));
}

// Writes four vec3 as twelve floats. Each store overwrites the unused fourth lane of the one before, and the last is
// shifted back by one float so that it ends with the group.
ALWAYS_INLINE void store_four(ingot_vec3 *destination, const float4 v[4]) {
    float *floats = (float *)destination;
    float4 seam = FLOAT4_SHUFFLE(v[2], v[3], 2, 2, 0, 0);
    float4_store(floats, v[0]);
    float4_store(floats + 3, v[1]);
    float4_store(floats + 6, v[2]);
    float4_store(floats + 8, FLOAT4_SHUFFLE(seam, v[3], 0, 2, 1, 2));
}

ALWAYS_INLINE void skin_four(const kernel *k, size_t first, kernel_case which, bool with_normals, bool with_tangents) {
    float4 positions[4], normals[4] = {float4_all(0)}, tangents[4] = {float4_all(0)};
    UNROLLED for (size_t i = 0; i < 4; i++) {
        float4x4 matrix = blend(k, k->palette, first + i, which);
        positions[i] = float4_add(turn(matrix, (const float *)&k->positions[first + i]), matrix.w);
        if (with_tangents) tangents[i] = turn(matrix, (const float *)&k->tangents[first + i]);
        if (!with_normals) continue;
        if (which != CASE_ONE_SET && k->normal_palette != k->palette) {
            matrix = blend(k, k->normal_palette, first + i, which);
        }
        normals[i] = turn(matrix, (const float *)&k->normals[first + i]);
    }
    store_four(k->out.positions + first, positions);
    if (with_normals) {
        normalize_four(normals, (const float *)&k->normals[first], 3);
        store_four(k->out.normals + first, normals);
    }
    if (!with_tangents) return;
    normalize_four(tangents, (const float *)&k->tangents[first], 4);
    UNROLLED for (size_t i = 0; i < 4; i++) {
        float sign = k->tangents[first + i].w * k->handedness;
        float4_store((float *)&k->out.tangents[first + i], tangents[i]);
        k->out.tangents[first + i].w = sign;
    }
}

ALWAYS_INLINE void skin_all(kernel k, size_t count) {
    bool with_normals = k.out.normals != NULL, with_tangents = k.out.tangents != NULL;
    if (k.set_count == 0) {
        for (size_t i = 0; i < count; i += 4) skin_four(&k, i, CASE_RIGID, with_normals, with_tangents);
    } else if (k.set_count > 1 || k.normal_palette != k.palette) {
        for (size_t i = 0; i < count; i += 4) skin_four(&k, i, CASE_ANY, with_normals, with_tangents);
    } else if (with_normals && !with_tangents) {
        for (size_t i = 0; i < count; i += 4) skin_four(&k, i, CASE_ONE_SET, true, false);
    } else {
        for (size_t i = 0; i < count; i += 4) skin_four(&k, i, CASE_ONE_SET, with_normals, with_tangents);
    }
}

// The same code compiled for AVX2, which gives the same bits sooner.
TARGET_AVX2 static void skin_all_avx2(const kernel *k, size_t count) {
    skin_all(*k, count);
}

size_t ingot__skin_vector(const skinning *task, const ingot_mat4 *normal_palette, float handedness, bool portable) {
    const ingot_primitive *primitive = task->primitive;
    kernel k = {.out = task->out,
                .positions = primitive->positions,
                .normals = primitive->normals,
                .tangents = primitive->tangents,
                .palette = task->palette,
                .normal_palette = normal_palette,
                .sets = primitive->influence_sets,
                .set_count = primitive->influence_set_count,
                .handedness = handedness};
    if (k.set_count > 0) k.first_set = k.sets[0];
    size_t count = primitive->vertex_count - primitive->vertex_count % 4;
    if (ingot__use_vectors(portable)) {
        skin_all_avx2(&k, count);
    } else {
        skin_all(k, count);
    }
    return count;
}
