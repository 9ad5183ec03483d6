// Morphs, skins and places a primitive. Placing is skinning with a single joint. The vector kernel is used where it can
// take the palette, which is first gathered or turned into normal matrices on the stack; the plain code does the rest.
#include "pose/morph.h"
#include "pose/skin.h"

enum {
    // Matrices that fit on the stack, for a gathered palette and for normal matrices together.
    TABLE_CAPACITY = THRESHOLD(384, 8)
};

// Rotation and even scaling, mirrored or not, to within the rounding of a long chain of joints.
static bool keeps_angles(const ingot_mat4 *joint) {
    const float tolerance = 1e-4F;
    ingot_vec3 x = matrix_column(joint, 0), y = matrix_column(joint, 1), z = matrix_column(joint, 2);
    float size = vec3_dot(x, x);
    float flaws = fabsf(vec3_dot(y, y) - size) + fabsf(vec3_dot(z, z) - size) + fabsf(vec3_dot(x, y)) +
                  fabsf(vec3_dot(y, z)) + fabsf(vec3_dot(z, x));
    return size >= FLT_MIN && flaws < tolerance * size;
}

static bool all_keep_angles(const ingot_mat4 *palette, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!keeps_angles(&palette[i])) return false;
    }
    return true;
}

// -1 if all joints mirror, 1 if none does, and else 0.
static float common_handedness(const ingot_mat4 *palette, size_t count) {
    size_t mirrored = 0;
    for (size_t i = 0; i < count; i++) mirrored += matrix_mirrors(&palette[i]);
    if (mirrored == 0) return 1;
    return mirrored == count ? -1.0F : 0.0F;
}

// Returns how many vertices it did: none if the kernel cannot take this palette, or it is not worth preparing.
static size_t try_vector_kernel(skinning task, bool portable) {
    const ingot_primitive *primitive = task.primitive;
    size_t joint_count = primitive->joint_map_count ? primitive->joint_map_count : primitive->skin_joint_count;
    if (primitive->influence_set_count == 0) joint_count = 1;
    if (primitive->vertex_count < MAX(4, joint_count / 8)) return 0;

    ingot_mat4 table[TABLE_CAPACITY];
    size_t used = primitive->joint_map_count;
    if (used > TABLE_CAPACITY) return 0;
    if (used > 0) {
        ingot_gather_palette(table, primitive, task.palette);
        task.palette = table;
    }
    float handedness = task.out.tangents ? common_handedness(task.palette, joint_count) : 1;
    if (handedness == 0) return 0;
    if (!task.out.normals || all_keep_angles(task.palette, joint_count)) {
        return ingot__skin_vector(&task, task.palette, handedness, portable);
    }
    if (joint_count > TABLE_CAPACITY - used) return 0;
    for (size_t i = 0; i < joint_count; i++) table[used + i] = ingot__normal_matrix(&task.palette[i]);
    return ingot__skin_vector(&task, table + used, handedness, portable);
}

static void skin(const ingot_vertices *out, const ingot_primitive *primitive, const ingot_mat4 *palette,
                 bool portable) {
    skinning task = {*out, primitive, palette};
    ingot__skin_plain(&task, try_vector_kernel(task, portable), primitive->vertex_count);
}

static bool is_identity_matrix(const ingot_mat4 *matrix) {
    for (size_t i = 0; i < COUNT_OF(matrix->m); i++) {
        if (matrix->m[i] != IDENTITY_MATRIX.m[i]) return false;
    }
    return true;
}

void ingot_deform(const ingot_vertices *deformed, const ingot_primitive *primitive, const ingot_placement *placement) {
    ingot_vertices out = {deformed->positions, primitive->normals ? deformed->normals : NULL,
                          primitive->tangents ? deformed->tangents : NULL};
    // After each step, this copy's vertex arrays point at that step's output.
    ingot_primitive current = *primitive;
    ingot__morph_vertices(&out, &current, placement);
    if (placement->palette && primitive->influence_set_count > 0) {
        skin(&out, &current, placement->palette, placement->portable);
        if (is_identity_matrix(&placement->world)) return;
        current.positions = out.positions;
        current.normals = out.normals;
        current.tangents = out.tangents;
    }
    current.influence_set_count = 0;
    current.joint_map_count = 0;
    skin(&out, &current, &placement->world, placement->portable);
}
