// Imports meshes. The planned primitives are built in parallel, get their materials, and are gathered into meshes with
// bounds, default morph weights and target names.
#include "base/vector.h"
#include "import/primitives.h"
#include "ingot/extras.h"
#include "model/derive.h"
#include "model/validate/geometry_limits.h"

static bool build_paced(report_builder *report, const importer *import, ingot_primitive *primitive,
                        primitive_plan *plan) {
    return ingot__build_geometry(report, import, primitive, plan) &&
           job_pace(report->work, 200 + 2 * (uint64_t)primitive->index_count + 50 * (uint64_t)primitive->target_count);
}

static bool build_primitive_range(report_builder *report, void *context, size_t begin, size_t end) {
    const importer *import = context;
    ingot_primitive *primitives = WRITABLE(ingot_primitive, import->model->primitives);
    for (size_t i = begin; i < end; i++) {
        if (import->plans[i].duplicate_of == INGOT_NONE &&
            !build_paced(report, import, &primitives[i], &import->plans[i]))
            return false;
    }
    return true;
}

static bool make_sequential_indices(importer *import) {
    uint32_t *sequential_indices = NEW(&import->work->result, uint32_t, import->sequence_length);
    for (uint32_t i = 0; sequential_indices && i < import->sequence_length; i++) sequential_indices[i] = i;
    import->sequential_indices = sequential_indices;
    return sequential_indices != NULL;
}

// The names of morph targets. By convention they are in the mesh's extras. Some exporters put them in the first
// primitive's, and early VRM files in the targets themselves.
static bool import_target_names(importer *import, ingot_mesh *mesh, const doc_mesh *source, uint32_t index) {
    assert(source->primitives.count > 0);
    const char **names = NEW(&import->work->result, const char *, mesh->target_count);
    if (!names) return false;
    mesh->target_names = names;
    ingot_json given = ingot_extras_find(source->extras, "/targetNames");
    if (given.type != INGOT_JSON_ARRAY) given = ingot_extras_find(source->primitives.at[0]->extras, "/targetNames");
    for (uint32_t i = 0; i < mesh->target_count; i++) names[i] = "";
    for (uint32_t p = source->primitives.count; p-- > 0;) {
        const doc_primitive *primitive = source->primitives.at[p];
        for (uint32_t i = 0; i < primitive->targets.count; i++) {
            if (primitive->targets.at[i]->name) names[i] = primitive->targets.at[i]->name;
        }
    }
    if (given.type != INGOT_JSON_ARRAY) return true;
    size_t count = 0;
    for (ingot_json_iterator each = ingot_json_iterate(given); ingot_json_next(&each); count++) {
        if (count >= mesh->target_count) continue;
        char *name = NEW(&import->work->result, char, each.value.size);
        if (!name) return false;
        if (ingot_json_read_string(each.value, name, each.value.size)) names[count] = name;
    }
    if (count != mesh->target_count)
        NOTE(import->report, REPORT_TARGET_NAMES_FITTED, AT("/meshes/#/extras/targetNames", index));
    return true;
}

// Sets a mesh's box and sphere from those of its primitives. `plans` are theirs, by source index.
static void set_mesh_bounds(ingot_mesh *mesh, const primitive_plan *plans) {
    mesh->bounds = EMPTY_BOX;
    for (uint32_t i = 0; i < mesh->primitive_count; i++)
        mesh->bounds = box_union(mesh->bounds, mesh->primitives[i].bounds);
    ingot_vec3 center = box_center(mesh->bounds);
    double radius = 0;
    for (const ingot_primitive *primitive = mesh->primitives; primitive < mesh->primitives + mesh->primitive_count;
         primitive++) {
        double apart =
            mesh->primitive_count == 1 ? 0 : vec3_length(vec3_subtract(box_center(primitive->bounds), center));
        radius = MAX(radius, apart + (double)plans[primitive->source_index].radius);
    }
    if (mesh->primitive_count > 1) radius = MIN(radius, vec3_length(vec3_subtract(mesh->bounds.max, center)));
    mesh->sphere = (ingot_sphere){center, ingot__safe_radius(radius)};
}

// Makes a mesh of its built primitives, moving them down over those that were left out.
static bool gather_mesh(importer *import, ingot_mesh *mesh, uint32_t index, uint32_t first_plan) {
    const doc_mesh *source = import->doc->meshes.at[index];
    ingot_model *model = import->model;
    ingot_primitive *primitives = WRITABLE(ingot_primitive, model->primitives);
    *mesh = (ingot_mesh){source->name, source->extras, source->extensions,
                         .primitives = primitives + model->primitive_count};
    for (uint32_t i = 0; i < source->primitives.count; i++) {
        if (primitives[first_plan + i].index_count == 0) continue;
        ingot_primitive *kept = &primitives[model->primitive_count++];
        if (kept != &primitives[first_plan + i]) *kept = primitives[first_plan + i];
        kept->extras = source->primitives.at[i]->extras;
        kept->extensions = source->primitives.at[i]->extensions;
        kept->source_index = i;
        import->has_influences |= kept->influence_set_count > 0;
        mesh->primitive_count++;
    }
    set_mesh_bounds(mesh, import->plans + first_plan);
    if (source->primitives.count > 0) mesh->target_count = import->plans[first_plan].target_count;
    if (mesh->target_count == 0 && !source->weights) return true;
    mesh->weights = ingot__fit_morph_weights(import->report, source->weights, mesh->target_count, NULL,
                                             AT("/meshes/#/weights", index));
    return mesh->weights && (mesh->target_count == 0 || import_target_names(import, mesh, source, index));
}

bool ingot__import_meshes(importer *import) {
    ingot_model *model = import->model;
    ingot_primitive *primitives = NEW(&import->work->result, ingot_primitive, import->plan_count);
    ingot_mesh *meshes = NEW(&import->work->result, ingot_mesh, import->doc->meshes.count);
    model->primitives = primitives;
    if (!primitives || !meshes || !make_sequential_indices(import)) return false;

    // Each distinct geometry is built once, in parallel, and then copied to the primitives that repeat it.
    if (!ingot__for_ranges(import->report, import->plan_count, import->primitives_cost, build_primitive_range, import))
        return false;
    for (uint32_t i = 0; i < import->plan_count; i++) {
        primitive_plan *plan = &import->plans[i];
        if (plan->duplicate_of == INGOT_NONE) continue;
        primitives[i] = primitives[plan->duplicate_of];
        plan->radius = import->plans[plan->duplicate_of].radius;
    }

    // Materials come afterwards, since primitives with the same geometry may differ in them.
    if (!ingot__assign_materials(import, primitives)) return false;
    for (uint32_t i = 0, first_plan = 0; i < import->doc->meshes.count;
         first_plan += import->doc->meshes.at[i++]->primitives.count) {
        if (!gather_mesh(import, &meshes[i], i, first_plan)) return false;
    }
    model->meshes = meshes;
    model->mesh_count = import->doc->meshes.count;
    // The plan was checked already, but lists are longer than strips, and normals and tangents split vertices.
    return ingot__check_geometry_limits(import->work, model, &import->builder->limits);
}
