#include "model/validate/model_limits.h"

#include "base/checked.h"
#include "model/validate/geometry_limits.h"

static bool check_depth(job *work, const ingot_model *model, const ingot_limits *limits) {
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

typedef struct mesh_load {
    uint64_t primitives, triangles;
} mesh_load;

static bool check_instances(job *work, const ingot_model *model, const ingot_limits *limits) {
    mesh_load *loads = NEW(&work->scratch, mesh_load, model->mesh_count), most = {0}, total = {0};
    if (!loads) return false;
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        const ingot_mesh *mesh = &model->meshes[m];
        loads[m] = (mesh_load){mesh->primitive_count, 0};
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            const ingot_primitive *primitive = &mesh->primitives[p];
            if (primitive->topology == INGOT_TOPOLOGY_TRIANGLES) loads[m].triangles += primitive->index_count / 3;
        }
        most = (mesh_load){MAX(most.primitives, loads[m].primitives), MAX(most.triangles, loads[m].triangles)};
    }
    if (saturating_multiply(most.primitives, model->instance_count) <= limits->primitive_instances &&
        saturating_multiply(most.triangles, model->instance_count) <= limits->instanced_triangles) {
        return true;
    }
    for (uint32_t i = 0; i < model->instance_count; i++) {
        total.primitives += loads[model->instances[i].mesh].primitives;
        total.triangles = saturating_add(total.triangles, loads[model->instances[i].mesh].triangles);
    }
    return CHECK_LIMIT(work, limits, primitive_instances, total.primitives, AT_POINTER("/nodes")) &&
           CHECK_LIMIT(work, limits, instanced_triangles, total.triangles, AT_POINTER("/nodes"));
}

// An import would mark such an image, but a finished model cannot be changed.
static bool check_images(job *work, const ingot_model *model, const ingot_limits *limits) {
    for (uint32_t i = 0; i < model->image_count; i++) {
        const ingot_image *image = &model->images[i];
        uint64_t pixels = image->status == INGOT_IMAGE_OK ? (uint64_t)image->width * image->height : 0;
        if (!CHECK_LIMIT(work, limits, image_pixels, pixels, AT("/images/#", i))) return false;
    }
    return true;
}

bool ingot__check_model_limits(job *work, const ingot_model *model, const ingot_limits *limits) {
    // The default material is not the file's own.
    uint32_t materials = model->material_count - (model->default_material != INGOT_NONE);
    return CHECK_LIMIT(work, limits, nodes, model->node_count, AT_POINTER("/nodes")) &&
           CHECK_LIMIT(work, limits, scenes, model->scene_count, AT_POINTER("/scenes")) &&
           CHECK_LIMIT(work, limits, materials, materials, AT_POINTER("/materials")) &&
           CHECK_LIMIT(work, limits, primitives, model->primitive_count, AT_POINTER("/meshes")) &&
           CHECK_LIMIT(work, limits, accessors, model->accessor_count, AT_POINTER("/accessors")) &&
           CHECK_LIMIT(work, limits, buffer_views, model->buffer_view_count, AT_POINTER("/bufferViews")) &&
           ingot__check_geometry_limits(work, model, limits) && check_depth(work, model, limits) &&
           check_instances(work, model, limits) && check_images(work, model, limits);
}
