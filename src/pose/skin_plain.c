// Skins one vertex at a time, with any palette: joints may shear, collapse, or mirror differently from each other. It
// takes the cases that the vector kernel declines, and the last vertices that do not fill a group of four.
#include "pose/skin.h"

ingot_mat4 ingot__normal_matrix(const ingot_mat4 *joint) {
    ingot_vec3 columns[3] = {matrix_column(joint, 0), matrix_column(joint, 1), matrix_column(joint, 2)};
    double lengths[3] = {vec3_length(columns[0]), vec3_length(columns[1]), vec3_length(columns[2])};
    double size = sqrt((lengths[0] * lengths[0] + lengths[1] * lengths[1] + lengths[2] * lengths[2]) / 3);
    ingot_mat4 normal = {{0}};
    if (!(size >= (double)FLT_MIN)) return normal;
    float factor = (float)((matrix_mirrors(joint) ? -1 : 1) / size);
    for (size_t i = 0; i < 3; i++) {
        ingot_vec3 cofactors = vec3_cross(vec3_scale(columns[(i + 1) % 3], factor), columns[(i + 2) % 3]);
        memcpy(&normal.m[4 * i], &cofactors, sizeof cofactors);
    }
    return normal;
}

typedef struct skin_influence {
    const ingot_mat4 *joint;
    float weight;
} skin_influence;

static size_t influence_count(const ingot_primitive *primitive) {
    return primitive->influence_set_count ? (size_t)primitive->influence_set_count * 4 : 1;
}

static skin_influence influence_at(const ingot_primitive *primitive, const ingot_mat4 *palette, size_t vertex,
                                   size_t slot) {
    if (primitive->influence_set_count == 0) return (skin_influence){palette, 1};
    const ingot_influence_set *set = &primitive->influence_sets[slot / 4];
    uint32_t joint = set->joints[4 * vertex + slot % 4];
    float weight = ((const float *)&set->weights[vertex])[slot % 4];
    return (skin_influence){&palette[primitive->joint_map_count ? primitive->joint_map[joint] : joint], weight};
}

// Set by set, as the kernel adds them, so that positions and bounds agree to the bit.
ingot_mat4 ingot__vertex_matrix(const ingot_primitive *primitive, const ingot_mat4 *palette, size_t vertex) {
    if (primitive->influence_set_count == 0) return *palette;
    ingot_mat4 sum = {{0}};
    for (size_t first = 0; first < influence_count(primitive); first += 4) {
        ingot_mat4 set_sum = {{0}};
        for (size_t slot = first; slot < first + 4; slot++) {
            skin_influence pull = influence_at(primitive, palette, vertex, slot);
            for (size_t i = 0; i < COUNT_OF(sum.m); i++) set_sum.m[i] += pull.weight * pull.joint->m[i];
        }
        for (size_t i = 0; i < COUNT_OF(sum.m); i++) sum.m[i] += set_sum.m[i];
    }
    return sum;
}

// A direction that the joints collapse stays as it was.
static ingot_vec3 unit_or(ingot_vec3 moved, ingot_vec3 original) {
    return vec3_normalize(moved, vec3_normalize(original, (ingot_vec3){0, 0, 1}));
}

static ingot_vec3 skin_normal(const skinning *task, size_t vertex) {
    ingot_vec3 normal = task->primitive->normals[vertex], sum = {0, 0, 0};
    for (size_t slot = 0; slot < influence_count(task->primitive); slot++) {
        skin_influence pull = influence_at(task->primitive, task->palette, vertex, slot);
        if (pull.weight == 0) continue;
        ingot_mat4 matrix = ingot__normal_matrix(pull.joint);
        sum = vec3_add(sum, vec3_scale(transform_direction(&matrix, normal), pull.weight));
    }
    return unit_or(sum, normal);
}

// A vertex is mirrored if most of its weight is on joints that mirror.
static float vertex_handedness(const skinning *task, size_t vertex) {
    float vote = 0;
    for (size_t slot = 0; slot < influence_count(task->primitive); slot++) {
        skin_influence pull = influence_at(task->primitive, task->palette, vertex, slot);
        vote += matrix_mirrors(pull.joint) ? -pull.weight : pull.weight;
    }
    return vote < 0 ? -1.0F : 1.0F;
}

void ingot__skin_plain(const skinning *task, size_t begin, size_t end) {
    const ingot_primitive *primitive = task->primitive;
    assert(begin <= end && end <= primitive->vertex_count);
    for (size_t i = begin; i < end; i++) {
        ingot_mat4 matrix = ingot__vertex_matrix(primitive, task->palette, i);
        task->out.positions[i] = transform_point(&matrix, primitive->positions[i]);
        if (task->out.normals) task->out.normals[i] = skin_normal(task, i);
        if (!task->out.tangents) continue;
        ingot_vec4 old = primitive->tangents[i];
        ingot_vec3 along = {old.x, old.y, old.z};
        along = unit_or(transform_direction(&matrix, along), along);
        task->out.tangents[i] = (ingot_vec4){along.x, along.y, along.z, old.w * vertex_handedness(task, i)};
    }
}
