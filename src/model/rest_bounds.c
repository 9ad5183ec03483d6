#include "model/rest_bounds.h"

#include "base/vector.h"
#include "model/derive.h"

// A skin that many nodes use, and whose joints they would visit this often together, gets a looser bound in one step.
enum {
    MOST_JOINT_VISITS = 1 << 16,
    MANY_NODES = 32
};

typedef struct mesh_summary {
    rest_shape unmorphed, by_default;
    ingot_box *deltas;                       // For each target, over all primitives.
    const ingot_primitive *largest_skinned;  // It decides the winding of a skinned instance.
} mesh_summary;

typedef struct skin_summary {
    ingot_mat4 *palette;
    ingot_mat4 lowest, highest;  // Of each element of those matrices.
    uint64_t user_count;
    bool has_mirror;
} skin_summary;

static ingot_box widened(ingot_box box, ingot_box by) {
    return box_is_empty(box) ? box : (ingot_box){vec3_add(box.min, by.min), vec3_add(box.max, by.max)};
}

static rest_shape morph_rest_shape(const mesh_summary *summary, const float *weights, uint32_t target_count) {
    ingot_box reach = {{0, 0, 0}, {0, 0, 0}};
    for (uint32_t i = 0; i < target_count; i++) {
        ingot_vec3 a = vec3_scale(summary->deltas[i].min, weights[i]),
                   b = vec3_scale(summary->deltas[i].max, weights[i]);
        reach = widened(reach, (ingot_box){vec3_min(a, b), vec3_max(a, b)});
    }
    const rest_shape *shape = &summary->unmorphed;
    return (rest_shape){widened(shape->rigid, reach), widened(shape->skinned, reach), shape->joint_count};
}

static bool summarize_mesh(job *work, mesh_summary *summary, const ingot_mesh *mesh) {
    rest_shape *shape = &summary->unmorphed;
    *shape = (rest_shape){EMPTY_BOX, EMPTY_BOX, 0};
    summary->largest_skinned = NULL;
    summary->deltas = NEW_ZEROED(&work->scratch, ingot_box, mesh->target_count);
    if (!summary->deltas) return false;
    for (const ingot_primitive *primitive = mesh->primitives; primitive < mesh->primitives + mesh->primitive_count;
         primitive++) {
        ingot_box *part = primitive->influence_set_count > 0 ? &shape->skinned : &shape->rigid;
        *part = box_union(*part, primitive->bounds);
        const ingot_primitive *largest = summary->largest_skinned;
        if (primitive->influence_set_count > 0 && (!largest || primitive->index_count > largest->index_count))
            summary->largest_skinned = primitive;
        shape->joint_count = MAX(shape->joint_count, primitive->skin_joint_count);
        for (uint32_t i = 0; i < mesh->target_count; i++)
            summary->deltas[i] = box_union(summary->deltas[i], primitive->targets[i].bounds);
    }
    summary->by_default = morph_rest_shape(summary, mesh->weights, mesh->target_count);
    return true;
}

static bool summarize_skin(job *work, skin_summary *summary, const ingot_skin *skin, const ingot_node *nodes) {
    summary->palette = NEW(&work->scratch, ingot_mat4, skin->joint_count);
    if (!summary->palette) return false;
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        ingot_mat4 *matrix = &summary->palette[i];
        affine_multiply(matrix, &nodes[skin->joints[i]].world, &skin->inverse_binds[i]);
        summary->has_mirror |= matrix_mirrors(matrix);
        for (size_t k = 0; k < 16; k++) {
            summary->lowest.m[k] = i == 0 ? matrix->m[k] : MIN(summary->lowest.m[k], matrix->m[k]);
            summary->highest.m[k] = i == 0 ? matrix->m[k] : MAX(summary->highest.m[k], matrix->m[k]);
        }
    }
    return true;
}

bool ingot__rest_tables_build(job *work, rest_tables *tables, const ingot_model *model) {
    *tables = (rest_tables){model, NULL, NEW_ZEROED(&work->scratch, skin_summary, model->skin_count)};
    if (!tables->skins) return false;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        if (model->skin_count == 0 && model->meshes[i].target_count == 0) continue;
        if (!tables->meshes) tables->meshes = NEW(&work->scratch, mesh_summary, model->mesh_count);
        if (!tables->meshes || !summarize_mesh(work, &tables->meshes[i], &model->meshes[i])) return false;
    }
    for (uint32_t i = 0; model->skin_count > 0 && i < model->node_count; i++) {
        uint32_t skin = model->nodes[i].skin;
        if (skin == INGOT_NONE || tables->skins[skin].user_count++ > 0) continue;
        if (!summarize_skin(work, &tables->skins[skin], &model->skins[skin], model->nodes)) return false;
    }
    return true;
}

rest_shape ingot__rest_shape(const rest_tables *tables, uint32_t mesh, const float *weights) {
    const ingot_mesh *own = &tables->model->meshes[mesh];
    const mesh_summary *summary = &tables->meshes[mesh];
    return weights == own->weights ? summary->by_default : morph_rest_shape(summary, weights, own->target_count);
}

// Interval arithmetic: holds the box under any matrix whose elements lie between those of the two.
static ingot_box transform_by_range(const skin_summary *summary, ingot_box box) {
    const float lows[3] = {box.min.x, box.min.y, box.min.z}, highs[3] = {box.max.x, box.max.y, box.max.z};
    float4 low = float4_load(summary->lowest.m + 12), high = float4_load(summary->highest.m + 12);
    for (size_t i = 0; i < 3; i++) {
        float4 least = float4_load(summary->lowest.m + 4 * i), most = float4_load(summary->highest.m + 4 * i);
        float4 a = float4_scale(least, lows[i]), b = float4_scale(least, highs[i]);
        float4 c = float4_scale(most, lows[i]), d = float4_scale(most, highs[i]);
        low = float4_add(low, float4_min(float4_min(a, b), float4_min(c, d)));
        high = float4_add(high, float4_max(float4_max(a, b), float4_max(c, d)));
    }
    return (ingot_box){vec3_from_lanes(low), vec3_from_lanes(high)};
}

// A skinned vertex is a weighted mean of where each joint would put it, so it lies within all those boxes together.
ingot_box ingot__skinned_rest_bounds(const rest_tables *tables, uint32_t skin, const rest_shape *shape) {
    const skin_summary *summary = &tables->skins[skin];
    uint32_t joint_count = MIN(shape->joint_count, tables->model->skins[skin].joint_count);
    ingot_box bounds = EMPTY_BOX;
    if (joint_count == 0) return bounds;
    if (summary->user_count > MANY_NODES && summary->user_count * joint_count > MOST_JOINT_VISITS) {
        return transform_by_range(summary, shape->skinned);
    }
    for (uint32_t i = 0; i < joint_count; i++)
        bounds = box_union(bounds, ingot__box_transform(&summary->palette[i], shape->skinned));
    return bounds;
}

bool ingot__skinned_rest_mirrors(const rest_tables *tables, uint32_t skin, uint32_t mesh) {
    const ingot_primitive *largest = tables->meshes[mesh].largest_skinned;
    return largest && tables->skins[skin].has_mirror && ingot__skinning_mirrors(largest, tables->skins[skin].palette);
}
