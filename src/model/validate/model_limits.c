// Counts what a finished model holds, and compares that with the limits. The costly counts first try a cheap upper
// bound, and are made exactly only if that is over.
#include "model/validate/model_limits.h"

#include "base/checked.h"
#include "model/validate/geometry_limits.h"

static bool check_depth_limit(job *work, const ingot_model *model, const ingot_limits *limits) {
    if (model->node_count <= limits->node_depth) return true;
    uint32_t *depths = NEW(&work->scratch, uint32_t, model->node_count), deepest = 0;
    if (!depths) return false;
    for (uint32_t i = 0; i < model->node_count; i++) {
        uint32_t parent = model->nodes[i].parent;
        depths[i] = parent == INGOT_NONE ? 1 : depths[parent] + 1;
        deepest = MAX(deepest, depths[i]);
    }
    return CHECK_LIMIT(work, limits, node_depth, deepest, AT_POINTER("/nodes"));
}

typedef struct mesh_cost {
    uint64_t primitives, triangles;
} mesh_cost;

static bool check_instance_limits(job *work, const ingot_model *model, const ingot_limits *limits) {
    mesh_cost *costs = NEW(&work->scratch, mesh_cost, model->mesh_count), most = {0}, total = {0};
    if (!costs) return false;
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        const ingot_mesh *mesh = &model->meshes[m];
        costs[m] = (mesh_cost){mesh->primitive_count, 0};
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            const ingot_primitive *primitive = &mesh->primitives[p];
            if (primitive->topology == INGOT_TOPOLOGY_TRIANGLES) costs[m].triangles += primitive->index_count / 3;
        }
        most = (mesh_cost){MAX(most.primitives, costs[m].primitives), MAX(most.triangles, costs[m].triangles)};
    }
    if (saturating_multiply(most.primitives, model->instance_count) <= limits->primitive_instances &&
        saturating_multiply(most.triangles, model->instance_count) <= limits->instanced_triangles) {
        return true;
    }
    for (uint32_t i = 0; i < model->instance_count; i++) {
        total.primitives += costs[model->instances[i].mesh].primitives;
        total.triangles = saturating_add(total.triangles, costs[model->instances[i].mesh].triangles);
    }
    return CHECK_LIMIT(work, limits, primitive_instances, total.primitives, AT_POINTER("/nodes")) &&
           CHECK_LIMIT(work, limits, instanced_triangles, total.triangles, AT_POINTER("/nodes"));
}

// An import would mark such an image, but a finished model cannot be changed.
static bool check_image_limit(job *work, const ingot_model *model, const ingot_limits *limits) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < model->image_count; i++) {
        const ingot_image *image = &model->images[i];
        uint64_t pixels = image->status == INGOT_IMAGE_OK ? (uint64_t)image->width * image->height : 0;
        if (!CHECK_LIMIT(work, limits, image_pixels, pixels, AT("/images/#", i))) return false;
        total = saturating_add(total, pixels);
    }
    return CHECK_LIMIT(work, limits, total_image_pixels, total, AT_POINTER("/images"));
}

bool ingot__check_model_limits(job *work, const ingot_model *model, const ingot_limits *limits) {
    // The default material is not the file's own.
    uint32_t materials = model->material_count - (model->default_material != INGOT_NONE);
    if (!CHECK_LIMIT(work, limits, nodes, model->node_count, AT_POINTER("/nodes"))) return false;
    if (!CHECK_LIMIT(work, limits, scenes, model->scene_count, AT_POINTER("/scenes"))) return false;
    if (!CHECK_LIMIT(work, limits, materials, materials, AT_POINTER("/materials"))) return false;
    if (!CHECK_LIMIT(work, limits, primitives, model->primitive_count, AT_POINTER("/meshes"))) return false;
    if (!CHECK_LIMIT(work, limits, accessors, model->accessor_count, AT_POINTER("/accessors"))) return false;
    if (!CHECK_LIMIT(work, limits, buffer_views, model->buffer_view_count, AT_POINTER("/bufferViews"))) return false;
    if (!ingot__check_geometry_limits(work, model, limits)) return false;
    if (!check_depth_limit(work, model, limits)) return false;
    if (!check_instance_limits(work, model, limits)) return false;
    return check_image_limit(work, model, limits);
}
