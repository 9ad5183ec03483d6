// The step `tangents`: generates them for a finished model, as the load option INGOT_TANGENTS_ALWAYS would have.
#include "process/shading.h"
#include "process/steps.h"

uint32_t ingot__tangent_uv_set(const ingot_model *model, const ingot_primitive *primitive) {
    for (uint32_t i = 0; i <= primitive->variant_mapping_count; i++) {
        const ingot_material *material =
            &model->materials[i == 0 ? primitive->material : primitive->variant_mappings[i - 1].material];
        const ingot_texture_slot *map = ingot_material_slot(material, INGOT_ROLE_NORMAL);
        if (!map) map = ingot_material_slot(material, INGOT_ROLE_CLEARCOAT_NORMAL);
        if (map) return map->uv_set;
    }
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        if (primitive->attributes[i].semantic == INGOT_SEMANTIC_TEXCOORD) return primitive->attributes[i].set;
    }
    return INGOT_NONE;
}

static bool add_to_primitive(report_builder *report, const model_builder *builder, ingot_primitive *primitive,
                             uint32_t mesh) {
    if (primitive->tangents || primitive->topology != INGOT_TOPOLOGY_TRIANGLES) return true;
    shading_request request = {.wants_tangents = true,
                               .tangent_uv_set = ingot__tangent_uv_set(builder->model, primitive),
                               .options = builder->options,
                               .where = AT("/meshes/#/primitives/#", mesh, primitive->source_index)};
    if (request.tangent_uv_set == INGOT_NONE) return true;
    const uint32_t *old_indices = primitive->indices;
    if (!ingot__complete_shading(report, primitive, &request)) return false;
    if (primitive->indices != old_indices) drop_lods(report, primitive, request.where);

    // The generator takes V to run downwards. The bitangent must point up the image in either convention.
    if (builder->model->space.uv_origin_bottom_left && primitive->generated & INGOT_GENERATED_TANGENTS) {
        ingot_vec4 *tangents = WRITABLE(ingot_vec4, primitive->tangents);
        for (uint32_t i = 0; i < primitive->vertex_count; i++) tangents[i].w = -tangents[i].w;
    }
    return true;
}

static bool add_to_meshes(report_builder *report, void *context, size_t begin, size_t end) {
    const model_builder *builder = context;
    for (size_t m = begin; m < end; m++) {
        const ingot_mesh *mesh = &builder->model->meshes[m];
        for (uint32_t i = 0; i < mesh->primitive_count; i++) {
            ingot_primitive *primitive = WRITABLE(ingot_primitive, mesh->primitives) + i;
            if (!add_to_primitive(report, builder, primitive, (uint32_t)m)) return false;
        }
    }
    return true;
}

bool ingot__add_tangents(model_builder *builder) {
    const uint64_t nanoseconds_per_corner = 20;
    const ingot_model *model = builder->model;
    uint64_t cost = 0;
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        cost += nanoseconds_per_corner * model->primitives[i].index_count;
    }
    return ingot__job_stage(builder->work, "tangents") &&
           ingot__for_ranges(&builder->report, model->mesh_count, cost, add_to_meshes, builder);
}
