// A loader for a GPU-driven renderer: one vertex buffer, one index buffer, and an indirect command for each meshlet or
// draw, so that the scene at rest is one multi-draw. The "GPU" here is malloc, and its compute shader a function.
// Any model will do, but best is an artifact from: ingot compile FILE --optimize --lods 3 --meshlets
//
// Try it: gpu_driven level.glb
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <ingot/buffers.h>
#include <ingot/ingot.h>

// 16 bytes. The vertex shader takes the scales and offsets from the draw's record.
static const ingot_vertex_element ELEMENTS[] = {
    {.semantic = INGOT_SEMANTIC_POSITION, .format = INGOT_FORMAT_UNORM16, .component_count = 4, .offset = 0},
    {.semantic = INGOT_SEMANTIC_NORMAL, .format = INGOT_FORMAT_OCTAHEDRAL16, .offset = 8},
    {.semantic = INGOT_SEMANTIC_TEXCOORD, .format = INGOT_FORMAT_UNORM16, .offset = 12},
};
static const ingot_mat4 CAMERA = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 10, 1}};

// Where a renderer would create a buffer and map it.
static void *map_buffer(void *user, size_t size) {
    return *(void **)user = malloc(size);
}

// Where it would append a VkDrawIndexedIndirectCommand, whose firstInstance leads to the instance and the draw.
static void emit(const ingot_draw *draw, uint32_t first_index, uint32_t index_count) {
    printf("%6u indices from %6u, base vertex %u\n", index_count, first_index, draw->base_vertex);
}

static float distance(ingot_vec3 a, ingot_vec3 b) {
    return hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z);
}

static bool faces_away(const ingot_meshlet_bounds *bounds, ingot_vec3 eye) {
    ingot_vec3 center = bounds->center, axis = bounds->cone_axis;
    float along = (center.x - eye.x) * axis.x + (center.y - eye.y) * axis.y + (center.z - eye.z) * axis.z;
    return along > bounds->cone_cutoff * distance(center, eye) + bounds->radius;
}

// For each primitive, picks the coarsest level whose error is too small to see, and culls that level's meshlets.
static void cull(const ingot_model *model, const ingot_packed_model *packed, const ingot_instance *instance) {
    const ingot_mesh *mesh = &model->meshes[instance->mesh];
    ingot_mat4 inverse;
    if (!instance->visible || !ingot_matrix_invert_affine(&inverse, &instance->world)) return;
    ingot_mat4 camera = ingot_matrix_multiply(&inverse, &CAMERA);  // In the mesh's space, like all bounds and errors.
    ingot_vec3 eye = {camera.m[12], camera.m[13], camera.m[14]};
    float invisible_error = (distance(mesh->sphere.center, eye) - mesh->sphere.radius) / 1000;
    bool is_rigid = instance->skin == INGOT_NONE && mesh->target_count == 0;

    for (const ingot_primitive *each = mesh->primitives; each < mesh->primitives + mesh->primitive_count; each++) {
        if (each->topology != INGOT_TOPOLOGY_TRIANGLES) continue;
        uint32_t primitive = (uint32_t)(each - model->primitives), level = 0;
        while (level < each->lod_count && each->lods[level].error < invisible_error) level++;
        ingot_draw_range range = ingot_find_draws(packed, primitive, level, instance->mirrored);
        for (uint32_t d = range.first_draw; d < range.first_draw + range.draw_count; d++) {
            const ingot_draw *draw = &packed->draws[d];
            bool culls = draw->meshlet_count > 0 && is_rigid && !model->materials[draw->material].double_sided;
            if (!culls) emit(draw, draw->first_index, draw->index_count);
            for (uint32_t m = draw->first_meshlet; culls && m < draw->first_meshlet + draw->meshlet_count; m++) {
                if (faces_away(&packed->meshlet_bounds[m], eye)) continue;
                emit(draw, packed->meshlets[m].first_index, 3 * packed->meshlets[m].triangle_count);
            }
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 2) return fprintf(stderr, "usage: %s FILE\n", argv[0]), 2;
    void *vertices = NULL, *indices = NULL;
    ingot_pack_options options = {.layout = {ELEMENTS, 3, 16},
                                  .index_format = INGOT_INDEX_UINT16,
                                  .bake_texture_transforms = true,
                                  .bake_mirrors = true,  // One front face then serves the whole multi-draw.
                                  .vertex_memory = {map_buffer, &vertices},
                                  .index_memory = {map_buffer, &indices}};
    ingot_error error;
    const ingot_model *model = ingot_load_file(argv[1], NULL, &error);
    const ingot_packed_model *packed = model ? ingot_pack_model(model, &options, &error) : NULL;
    if (!packed) fprintf(stderr, "%s: %s %s\n", argv[1], error.location, error.message);
    if (packed && packed->report.warning_count) fprintf(stderr, "warning: %s\n", packed->report.entries[0].message);
    for (uint32_t i = 0; packed && i < model->instance_count; i++) cull(model, packed, &model->instances[i]);
    ingot_packed_model_free(packed);
    ingot_free(model);
    free(vertices);
    free(indices);
    return error.code == INGOT_OK ? 0 : 1;
}
