// Derives the scene at rest. Parents come before their children, so the world matrices take one pass. The chosen scene
// is then walked for the nodes that place a mesh, and their instances are grouped by skin and given bounds.
#include "base/checked.h"
#include "base/vector.h"
#include "model/derive.h"
#include "model/rest_bounds.h"

static bool refuse_overflow(job *work, const ingot_node *node, const char *what) {
    return FAIL(work, INGOT_ERROR_INVALID, AT("/nodes/#", node->source_index),
                "%s too large for a float; check the scale of this node and its ancestors", what);
}

bool ingot__derive_world_matrices(model_builder *builder) {
    ingot_node *nodes = WRITABLE(ingot_node, builder->model->nodes);
    for (uint32_t i = 0; i < builder->model->node_count; i++) {
        ingot_node *node = &nodes[i];
        if (i + 16 < builder->model->node_count) {
            for (size_t line = 0; line < sizeof *node; line += 64) PREFETCH((char *)&node[16] + line);
        }
        if (node->parent == INGOT_NONE) {
            node->world = node->local;
        } else {
            affine_multiply(&node->world, &nodes[node->parent].world, &node->local);
        }
        if (!matrix_is_finite(&node->world)) return refuse_overflow(builder->work, node, "its world matrix is");
    }
    return true;
}

// A node that places a mesh: once, or once for each GPU instance.
typedef struct placement {
    uint32_t node, mesh, skin, instancing;
    uint32_t first_instance, count;
    bool visible;
} placement;

typedef struct placer {
    model_builder *builder;
    placement *placements;
    size_t placement_count;
    ingot_instance *instances;
    rest_tables tables;
    shared_number bounds_lock;
    bool has_collision_only;
} placer;

static uint32_t find_instancing(const ingot_model *model, uint32_t node) {
    uint32_t low = 0, high = model->instancing_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (model->instancings[middle].node < node) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < model->instancing_count && model->instancings[low].node == node ? low : INGOT_NONE;
}

static void list_subtree(placer *all, uint32_t root) {
    const ingot_model *model = all->builder->model;
    ingot_node *nodes = WRITABLE(ingot_node, model->nodes);
    uint32_t hidden_until = 0;
    for (uint32_t i = root; i < nodes[root].subtree_end; i++) {
        ingot_node *node = &nodes[i];
        if (i + 16 < model->node_count) PREFETCH(&node[16].mesh);
        node->in_scene = true;
        if (!node->visible) hidden_until = MAX(hidden_until, node->subtree_end);
        all->has_collision_only |= node->collision_only;
        if (node->mesh == INGOT_NONE || node->collision_only) continue;
        uint32_t instancing = find_instancing(model, i);
        uint32_t count = instancing == INGOT_NONE ? 1 : model->instancings[instancing].count;
        all->placements[all->placement_count++] =
            (placement){i, node->mesh, node->skin, instancing, 0, count, i >= hidden_until};
    }
}

// For a scene that places no mesh: every mesh that is no collider's stands at the origin.
static bool list_unplaced_meshes(placer *all) {
    model_builder *builder = all->builder;
    const ingot_model *model = builder->model;
    bool *is_shape = NEW_ZEROED(&builder->work->scratch, bool, model->mesh_count);
    if (!is_shape) return false;
    for (uint32_t i = 0; i < model->collider_count; i++) {
        const ingot_collider *collider = &model->colliders[i];
        // A node's own mesh is also there to be seen, unless the node says otherwise.
        const ingot_node *node = &model->nodes[collider->node];
        if (collider->mesh != INGOT_NONE && collider->mesh != node->mesh) is_shape[collider->mesh] = true;
        if (node->collision_only && node->mesh != INGOT_NONE) is_shape[node->mesh] = true;
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        if (is_shape[i]) continue;
        all->placements[all->placement_count++] = (placement){INGOT_NONE, i, INGOT_NONE, INGOT_NONE, 0, 1, true};
    }
    if (all->placement_count > 0)
        NOTE(&builder->report, REPORT_MESHES_UNPLACED, AT_POINTER("/meshes"), .count = all->placement_count);
    return true;
}

static bool list_placements(placer *all) {
    model_builder *builder = all->builder;
    const ingot_model *model = builder->model;
    all->placements = NEW(&builder->work->scratch, placement, MAX(model->node_count, model->mesh_count));
    if (!all->placements) return false;
    const ingot_scene *scene = &model->scenes[model->scene];
    for (uint32_t i = 0; i < scene->root_count; i++) list_subtree(all, scene->roots[i]);
    return all->placement_count > 0 || all->has_collision_only || list_unplaced_meshes(all);
}

static bool check_instancing_limits(const placer *all) {
    model_builder *builder = all->builder;
    const ingot_model *model = builder->model;
    uint64_t *copies = NEW_ZEROED(&builder->work->scratch, uint64_t, model->mesh_count);
    if (!copies) return false;
    for (size_t i = 0; i < all->placement_count; i++) copies[all->placements[i].mesh] += all->placements[i].count;
    uint64_t instances = 0, primitives = 0, triangles = 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const ingot_mesh *mesh = &model->meshes[i];
        instances = saturating_add(instances, copies[i]);
        primitives = saturating_add(primitives, saturating_multiply(copies[i], mesh->primitive_count));
        for (uint32_t k = 0; k < mesh->primitive_count; k++) {
            if (mesh->primitives[k].topology != INGOT_TOPOLOGY_TRIANGLES) continue;
            triangles = saturating_add(triangles, saturating_multiply(copies[i], mesh->primitives[k].index_count / 3));
        }
    }
    return CHECK_LIMIT(builder->work, &builder->limits, primitive_instances, primitives, WHOLE_FILE) &&
           CHECK_LIMIT(builder->work, &builder->limits, instanced_triangles, triangles, WHOLE_FILE) &&
           (instances < INGOT_NONE ||
            FAIL(builder->work, INGOT_ERROR_LIMIT, WHOLE_FILE, "more instances than 32 bits can count"));
}

// Gives each placement its range of instances, group by group.
static bool make_groups(placer *all) {
    job *work = all->builder->work;
    ingot_model *model = all->builder->model;
    // INGOT_NONE + 1 is 0, which puts the rigid group first.
    uint32_t *next_of_skin = NEW_ZEROED(&work->scratch, uint32_t, (uint64_t)model->skin_count + 1);
    ingot_group *groups = NEW(&work->result, ingot_group, (uint64_t)model->skin_count + 1);
    if (!next_of_skin || !groups) return false;
    for (size_t i = 0; i < all->placement_count; i++)
        next_of_skin[all->placements[i].skin + 1] += all->placements[i].count;
    model->group_count = model->instance_count = 0;
    for (uint32_t i = 0; i <= model->skin_count; i++) {
        uint32_t count = next_of_skin[i];
        if (count > 0) groups[model->group_count++] = (ingot_group){i - 1, model->instance_count, count};
        next_of_skin[i] = model->instance_count;
        model->instance_count += count;
    }
    for (size_t i = 0; i < all->placement_count; i++) {
        placement *placed = &all->placements[i];
        placed->first_instance = next_of_skin[placed->skin + 1];
        next_of_skin[placed->skin + 1] += placed->count;
    }
    model->groups = groups;
    return true;
}

static rest_shape shape_at_rest(const placer *all, const placement *placed) {
    const ingot_model *model = all->builder->model;
    const ingot_mesh *mesh = &model->meshes[placed->mesh];
    if (placed->skin == INGOT_NONE && mesh->target_count == 0) return (rest_shape){mesh->bounds, EMPTY_BOX, 0};
    const float *weights = placed->node == INGOT_NONE ? mesh->weights : model->nodes[placed->node].weights;
    rest_shape shape = ingot__rest_shape(&all->tables, placed->mesh, weights);
    return placed->skin == INGOT_NONE ? (rest_shape){box_union(shape.rigid, shape.skinned), EMPTY_BOX, 0} : shape;
}

static bool fill_instances(report_builder *report, void *context, size_t begin, size_t end) {
    placer *all = context;
    ingot_model *model = all->builder->model;
    ingot_box bounds = EMPTY_BOX;
    for (const placement *placed = all->placements + begin; placed < all->placements + end; placed++) {
        const ingot_node *node = placed->node == INGOT_NONE ? NULL : &model->nodes[placed->node];
        rest_shape shape = shape_at_rest(all, placed);
        ingot_box skinned =
            shape.joint_count == 0 ? EMPTY_BOX : ingot__skinned_rest_bounds(&all->tables, placed->skin, &shape);
        for (uint32_t copy = 0; copy < placed->count; copy++) {
            ingot_instance *instance = &all->instances[placed->first_instance + copy];
            instance->world = node ? node->world : IDENTITY_MATRIX;
            if (node && placed->instancing != INGOT_NONE) {
                affine_multiply(&instance->world, &node->world, &model->instancings[placed->instancing].matrices[copy]);
                if (!matrix_is_finite(&instance->world))
                    return refuse_overflow(report->work, node, "an instance's matrix is");
            }
            instance->bounds = ingot__box_transform(&instance->world, shape.rigid);
            instance->node = placed->node;
            instance->mesh = placed->mesh;
            instance->skin = placed->skin;
            instance->instancing = placed->instancing;
            instance->copy = placed->instancing == INGOT_NONE ? INGOT_NONE : copy;
            instance->mirrored = matrix_mirrors(&instance->world);
            instance->visible = placed->visible;
            if (placed->skin != INGOT_NONE) {
                instance->world = IDENTITY_MATRIX;
                instance->bounds = box_union(instance->bounds, skinned);
                instance->mirrored = ingot__skinned_rest_mirrors(&all->tables, placed->skin, placed->mesh);
            }
            if (placed->visible) bounds = box_union(bounds, instance->bounds);
            if (box_is_finite(instance->bounds)) continue;
            return node ? refuse_overflow(report->work, node, "the bounds of its mesh are")
                        : FAIL(report->work, INGOT_ERROR_INVALID, AT("/meshes/#", placed->mesh),
                               "its morphed bounds are too large for a float");
        }
    }
    // Adding zero leaves no negative zero, so the order in which ranges arrive cannot show.
    bounds = (ingot_box){vec3_add(bounds.min, (ingot_vec3){0, 0, 0}), vec3_add(bounds.max, (ingot_vec3){0, 0, 0})};
    while (!shared_try_lock(&all->bounds_lock)) continue;
    model->bounds = box_union(model->bounds, bounds);
    shared_unlock(&all->bounds_lock);
    return true;
}

bool ingot__derive_scene(model_builder *builder) {
    ingot_model *model = builder->model;
    placer all = {.builder = builder};
    model->bounds = EMPTY_BOX;
    if (!list_placements(&all) || !check_instancing_limits(&all)) return false;
    if (!make_groups(&all) || !ingot__rest_tables_build(builder->work, &all.tables, model)) return false;
    model->instances = all.instances = NEW(&builder->work->result, ingot_instance, model->instance_count);
    uint64_t cost = 30 * (uint64_t)model->instance_count;
    return all.instances && ingot__for_ranges(&builder->report, all.placement_count, cost, fill_instances, &all);
}
