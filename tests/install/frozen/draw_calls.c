// Lists the draw calls of a model.
// Try it: draw_calls sample.glb
#include <stdio.h>

#include <ingot/ingot.h>

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "sample.glb";
    ingot_error error;
    const ingot_model *model = ingot_load_file(path, NULL, &error);
    if (!model) {
        fprintf(stderr, "%s: %s: %s\n", path, error.location, error.message);
        return 1;
    }
    // It loaded, so every index below is in range and every string is there.
    for (uint32_t i = 0; i < model->instance_count; i++) {
        const ingot_instance *instance = &model->instances[i];
        const ingot_mesh *mesh = &model->meshes[instance->mesh];
        const float *place = &instance->world.m[12];
        for (uint32_t j = 0; instance->visible && j < mesh->primitive_count; j++) {
            const ingot_primitive *primitive = &mesh->primitives[j];
            printf("%s: %u indices of %u vertices, material %s, at (%g, %g, %g)%s\n", mesh->name,
                   primitive->index_count, primitive->vertex_count, model->materials[primitive->material].name,
                   place[0], place[1], place[2], instance->skin != INGOT_NONE ? ", skinned" : "");
        }
    }
    for (uint32_t i = 0; i < model->report.warning_count; i++)
        fprintf(stderr, "warning: %s\n", model->report.entries[i].message);
    ingot_free(model);
    return 0;
}
