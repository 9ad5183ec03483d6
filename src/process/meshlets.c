// The step `meshlets`. It runs last, on a model without any, so no other step need know of them. A list of triangles
// whose arrays are still those of the source gets the source's meshlets back, and any other gets new ones.
#include "process/meshlets.h"

#include "model/derive.h"
#include "model/validate/meshlet_rules.h"
#include "process/steps.h"

typedef struct meshlet_task {
    meshlet_request request;
    ingot_meshlet_set set;  // All zero until it is made.
} meshlet_task;

typedef struct meshlet_plan {
    job *work;
    meshlet_request wanted;  // Only its size.
    keyed_list tasks;
} meshlet_plan;

static meshlet_request meshlet_size_in(const ingot_process_options *options) {
    return (meshlet_request){.max_vertices = options->meshlet_vertices ? options->meshlet_vertices : 64,
                             .max_triangles = options->meshlet_triangles ? options->meshlet_triangles : 124};
}

bool ingot__check_meshlet_options(job *work, const ingot_process_options *options) {
    meshlet_request size = meshlet_size_in(options);
    if (!is_meshlet_size(size.max_vertices, size.max_triangles)) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
                    "meshlet_vertices is from 3 to 255, and meshlet_triangles a multiple of 4 up to 512");
    }
    return INGOT_HAVE_MESHOPT || !options->meshlets ||
           FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
                "meshlets need meshoptimizer; build ingot with INGOT_WITH_MESHOPT");
}

// Primitives that share their triangles and positions share a task. NULL on failure.
static meshlet_task *meshlet_task_for(meshlet_plan *plan, const ingot_model *model, uint32_t index, uint32_t level) {
    const ingot_primitive *primitive = &model->primitives[index];
    ingot_lod own = primitive_level(primitive, level);
    meshlet_request request = {own.indices,
                               primitive->positions,
                               own.index_count,
                               primitive->vertex_count,
                               plan->wanted.max_vertices,
                               plan->wanted.max_triangles,
                               model->space.reverse_winding};
    const uint64_t key[] = {(uintptr_t)request.indices, (uintptr_t)request.positions, request.index_count,
                            request.reverse_winding};
    meshlet_task *task = KEYED_ITEM(&plan->work->scratch, &plan->tasks, meshlet_task, key, sizeof key, NULL);
    if (task) task->request = request;
    return job_pace(plan->work, 100) ? task : NULL;
}

static uint32_t count_triangle_levels(const ingot_primitive *primitive) {
    return primitive->topology == INGOT_TOPOLOGY_TRIANGLES ? primitive->lod_count + 1 : 0;
}

// Adds a task for each level, and counts those. Then fills in what the source has already.
static bool plan_meshlet_tasks(meshlet_plan *plan, uint64_t *level_count, const ingot_model *model,
                               const ingot_model *source) {
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        for (uint32_t level = 0; level < count_triangle_levels(&model->primitives[i]); level++, ++*level_count) {
            if (!meshlet_task_for(plan, model, i, level)) return false;
        }
    }
    for (uint32_t i = 0; i < source->meshlet_set_count; i++) {
        const ingot_meshlet_set *set = &source->meshlet_sets[i];
        if (set->max_vertices != plan->wanted.max_vertices || set->max_triangles != plan->wanted.max_triangles)
            continue;
        meshlet_task *task = meshlet_task_for(plan, source, set->primitive, set->level);
        if (!task) return false;
        task->set = *set;
    }
    return true;
}

#if INGOT_HAVE_MESHOPT
static bool run_meshlet_tasks(report_builder *report, void *context, size_t begin, size_t end) {
    meshlet_task *tasks = context;
    for (meshlet_task *task = tasks + begin; task < tasks + end; task++) {
        if (!task->set.meshlets && !ingot__build_meshlets(report->work, &task->set, &task->request)) return false;
    }
    return true;
}

static bool build_missing_meshlets(report_builder *report, const list *tasks) {
    const uint64_t nanoseconds_per_index = 300;
    uint64_t cost = 0;
    for (size_t i = 0; i < tasks->count; i++) {
        const meshlet_task *task = (const meshlet_task *)tasks->items + i;
        if (!task->set.meshlets) cost += nanoseconds_per_index * task->request.index_count;
    }
    return cost == 0 || ingot__for_ranges(report, tasks->count, cost, run_meshlet_tasks, tasks->items);
}
#endif

static bool list_meshlet_sets(meshlet_plan *plan, model_builder *builder, uint64_t level_count) {
    ingot_model *model = builder->model;
    ingot_meshlet_set *sets = NEW(&plan->work->result, ingot_meshlet_set, level_count);
    model->meshlet_sets = sets;
    for (uint32_t i = 0; sets && i < model->primitive_count; i++) {
        for (uint32_t level = 0; level < count_triangle_levels(&model->primitives[i]); level++) {
            const meshlet_task *task = meshlet_task_for(plan, model, i, level);
            if (!task) return false;
            if (!task->set.meshlets) continue;
            ingot_meshlet_set *set = &sets[model->meshlet_set_count++];
            *set = task->set;
            set->primitive = i;
            set->level = level;
        }
    }
    if (sets && model->meshlet_set_count < level_count) {
        finding what = FINDING(REPORT_MESHLETS_DROPPED, AT_POINTER("/meshes"), level_count - model->meshlet_set_count);
        ingot__note_that(
            &builder->report, what,
            "A step changed triangles that had meshlets, and this build lacks meshoptimizer to make new ones.");
    }
    return sets != NULL;
}

bool ingot__make_meshlets(model_builder *builder, const ingot_model *source, const ingot_process_options *options) {
    if (!options->meshlets && source->meshlet_set_count == 0) return true;
    meshlet_plan plan = {builder->work, .wanted = meshlet_size_in(options)};
    if (!options->meshlets) {
        plan.wanted.max_vertices = source->meshlet_sets->max_vertices;
        plan.wanted.max_triangles = source->meshlet_sets->max_triangles;
    }
    uint64_t level_count = 0;
    if (!ingot__job_stage(plan.work, "meshlets") || !plan_meshlet_tasks(&plan, &level_count, builder->model, source))
        return false;
#if INGOT_HAVE_MESHOPT
    if (!build_missing_meshlets(&builder->report, &plan.tasks.list)) return false;
#endif
    return list_meshlet_sets(&plan, builder, level_count);
}
