// Scales are handed down the hierarchy and reaches up it, each in one pass, from the extremes of all clips.
#include "process/limbs.h"

#include "base/table.h"
#include "base/vector.h"

// The extremes of a node's own transform.
typedef struct node_range {
    double translation, scale;
} node_range;

static double largest_axis(const ingot_mat4 *matrix) {
    double x = vec3_length(matrix_column(matrix, 0)), y = vec3_length(matrix_column(matrix, 1));
    return fmax(fmax(x, y), vec3_length(matrix_column(matrix, 2)));
}

static void widen_range(node_range *range, const ingot_channel *channel) {
    const ingot_vec3 *keys = (const ingot_vec3 *)channel->values;
    bool is_cubic = channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE;
    for (size_t k = 0; k < channel->key_count; k++) {
        ingot_vec3 key = keys[is_cubic ? 3 * k + 1 : k];
        double length = channel->property == INGOT_PROPERTY_NODE_SCALE
                            ? (double)MAX(MAX(fabsf(key.x), fabsf(key.y)), fabsf(key.z))
                            : vec3_length(key);
        double *most = channel->property == INGOT_PROPERTY_NODE_SCALE ? &range->scale : &range->translation;
        *most = MAX(*most, length);
    }
}

static node_range *find_node_ranges(job *work, const ingot_model *model) {
    node_range *ranges = NEW(&work->scratch, node_range, model->node_count);
    if (!ranges) return NULL;
    for (uint32_t i = 0; i < model->node_count; i++) {
        const ingot_mat4 *local = &model->nodes[i].local;
        ranges[i] = (node_range){vec3_length(matrix_column(local, 3)), largest_axis(local)};
    }
    for (uint32_t c = 0; c < model->clip_count; c++) {
        for (uint32_t i = 0; i < model->clips[c].channel_count; i++) {
            const ingot_channel *channel = &model->clips[c].channels[i];
            if (channel->property != INGOT_PROPERTY_NODE_TRANSLATION && channel->property != INGOT_PROPERTY_NODE_SCALE)
                continue;
            widen_range(&ranges[channel->object], channel);
            if (!job_pace(work, 5 * (uint64_t)channel->key_count)) return NULL;
        }
    }
    return ranges;
}

// A node that is always flattened to a point counts as unscaled, since a program may show it.
static double *find_world_scales(job *work, const ingot_model *model, const node_range *ranges) {
    double *scales = ranges ? NEW(&work->scratch, double, model->node_count) : NULL;
    for (uint32_t i = 0; scales && i < model->node_count; i++) {
        double above = model->nodes[i].parent == INGOT_NONE ? 1 : scales[model->nodes[i].parent];
        scales[i] = fmax(fmin(above * (ranges[i].scale > 0 ? ranges[i].scale : 1), FLT_MAX), FLT_MIN);
    }
    return scales;
}

const double *ingot__measure_mesh_scales(model_builder *builder) {
    job *work = builder->work;
    const ingot_model *model = builder->model;
    const double *of_nodes = find_world_scales(work, model, find_node_ranges(work, model));
    double *of_skins = of_nodes ? NEW_ZEROED(&work->scratch, double, model->skin_count) : NULL;
    double *scales = of_skins ? NEW_ZEROED(&work->scratch, double, model->mesh_count) : NULL;
    if (!scales) return NULL;
    for (uint32_t s = 0; s < model->skin_count; s++) {
        const ingot_skin *skin = &model->skins[s];
        for (uint32_t j = 0; j < skin->joint_count; j++)
            of_skins[s] = fmax(of_skins[s], of_nodes[skin->joints[j]] * largest_axis(&skin->inverse_binds[j]));
        if (!job_pace(work, 20 * (uint64_t)skin->joint_count)) return NULL;
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        const ingot_node *node = &model->nodes[i];
        if (node->mesh == INGOT_NONE) continue;
        scales[node->mesh] = fmax(scales[node->mesh], node->skin == INGOT_NONE ? of_nodes[i] : of_skins[node->skin]);
    }
    for (uint32_t i = 0; i < model->instancing_count; i++) {
        const ingot_instancing *copies = &model->instancings[i];
        uint32_t mesh = model->nodes[copies->node].mesh;
        for (uint32_t k = 0; mesh != INGOT_NONE && k < copies->count; k++)
            scales[mesh] = fmax(scales[mesh], of_nodes[copies->node] * largest_axis(&copies->matrices[k]));
        if (!job_pace(work, 20 * (uint64_t)copies->count)) return NULL;
    }
    for (uint32_t m = 0; m < model->mesh_count; m++) scales[m] = scales[m] > 0 ? scales[m] : 1;
    return scales;
}

// A skinned vertex is a mean of its places under its joints, so it strays no more than the furthest of those.
static void carry_vertices(limb *limbs, const ingot_primitive *primitive, const ingot_skin *skin) {
    // The primitive may use a few vertices of an array that thousands share.
    bool is_by_index = primitive->index_count < primitive->vertex_count;
    for (size_t i = 0; i < MIN(primitive->index_count, primitive->vertex_count); i++) {
        size_t vertex = is_by_index ? primitive->indices[i] : i;
        for (size_t slot = 0; slot < 4 * (size_t)primitive->influence_set_count; slot++) {
            const ingot_influence_set *set = &primitive->influence_sets[slot / 4];
            if (((const float *)&set->weights[vertex])[slot % 4] == 0) continue;
            uint32_t joint = set->joints[4 * vertex + slot % 4];
            if (primitive->joint_map_count) joint = primitive->joint_map[joint];
            ingot_box *box = &limbs[skin->joints[joint]].box;
            *box = box_with_point(*box, transform_point(&skin->inverse_binds[joint], primitive->positions[vertex]));
        }
    }
}

static bool carry_mesh(job *work, const ingot_model *model, limb *limbs, uint32_t index, table *skinned) {
    const ingot_node *node = &model->nodes[index];
    const ingot_mesh *mesh = &model->meshes[node->mesh];
    if (node->skin == INGOT_NONE) {
        limbs[index].box = box_union(limbs[index].box, mesh->bounds);
        return true;
    }
    uint32_t pair[] = {node->mesh, node->skin};
    uint32_t *first = ingot__table_entry(&work->scratch, skinned, pair, sizeof pair);
    if (!first) return false;
    if (*first == INGOT_NONE) *first = index;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const ingot_primitive *primitive = &mesh->primitives[i];
        if (primitive->influence_set_count == 0) limbs[index].box = box_union(limbs[index].box, primitive->bounds);
        if (*first == index) carry_vertices(limbs, primitive, &model->skins[node->skin]);
        if (!job_pace(work, *first == index ? 10 * (uint64_t)primitive->index_count : 5)) return false;
    }
    return true;
}

static bool fit_limb_boxes(job *work, const ingot_model *model, limb *limbs) {
    table skinned = {0};
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (model->nodes[i].mesh != INGOT_NONE && !carry_mesh(work, model, limbs, i, &skinned)) return false;
    }
    for (uint32_t i = 0; i < model->instancing_count; i++) {
        const ingot_instancing *copies = &model->instancings[i];
        uint32_t mesh = model->nodes[copies->node].mesh;
        ingot_box *box = &limbs[copies->node].box;
        for (uint32_t k = 0; mesh != INGOT_NONE && k < copies->count; k++)
            *box = box_union(*box, ingot__box_transform(&copies->matrices[k], model->meshes[mesh].bounds));
        if (!job_pace(work, 20 * (uint64_t)copies->count)) return false;
    }
    return true;
}

const limb *ingot__measure_limbs(model_builder *builder) {
    job *work = builder->work;
    const ingot_model *model = builder->model;
    ingot_node *nodes = WRITABLE(ingot_node, model->nodes);
    const node_range *ranges = find_node_ranges(work, model);
    const double *scales = find_world_scales(work, model, ranges);
    limb *limbs = scales ? NEW_ZEROED(&work->scratch, limb, model->node_count) : NULL;
    if (!limbs || !fit_limb_boxes(work, model, limbs)) return NULL;
    for (ingot_node *node = nodes; node < nodes + model->node_count; node++) {
        node->world = node->local;
        if (node->parent != INGOT_NONE) affine_multiply(&node->world, &nodes[node->parent].world, &node->local);
    }
    for (uint32_t i = model->node_count; i-- > 0;) {
        limb *own = &limbs[i];
        double radius = vec3_length(vec3_max(own->box.max, vec3_scale(own->box.min, -1)));
        own->rest_reach = fmin(fmax(own->rest_reach, radius), FLT_MAX);
        own->reach = fmin(fmax(own->reach, radius), FLT_MAX);
        own->scale = scales[i];
        own->height++;
        own->aims |= nodes[i].camera != INGOT_NONE || nodes[i].light != INGOT_NONE;
        if (nodes[i].parent == INGOT_NONE) continue;
        limb *parent = &limbs[nodes[i].parent];
        double rest_offset = vec3_length(matrix_column(&nodes[i].local, 3));
        parent->rest_reach = fmax(parent->rest_reach, rest_offset + largest_axis(&nodes[i].local) * own->rest_reach);
        parent->reach = fmax(parent->reach, ranges[i].translation + ranges[i].scale * own->reach);
        parent->height = MAX(parent->height, own->height);
        parent->aims |= own->aims;
    }
    return limbs;
}
