// ingot_pack_model: plans where everything goes, which gives the buffers' sizes, and then writes them.
#include "base/limits.h"
#include "pack/buffers/plan.h"

// Most primitives add one to each list, and growing them would be much of the time for a model of small ones.
static bool reserve_plan_lists(buffer_plan *plan) {
    arena *scratch = &plan->work->scratch;
    size_t count = plan->model->primitive_count;
    return ingot__list_reserve(scratch, &plan->groups.list, count, sizeof(vertex_group)) &&
           ingot__list_reserve(scratch, &plan->lists.list, count, sizeof(corner_list)) &&
           ingot__list_reserve(scratch, &plan->levels, count, sizeof(drawn_level)) &&
           ingot__list_reserve(scratch, &plan->windows, count, sizeof(vertex_window)) &&
           ingot__list_reserve(scratch, &plan->runs, count, sizeof(index_run)) &&
           ingot__list_reserve(scratch, &plan->stored_runs.list, count, sizeof(stored_run));
}

static bool start_buffer_plan(buffer_plan *plan) {
    job *work = plan->work;
    if (!plan->model || !plan->options)
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "a model and options with a layout are needed");
    ingot_index_format format = plan->packed.index_format = plan->options->index_format;
    if (format && format != INGOT_INDEX_UINT16 && format != INGOT_INDEX_UINT32)
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "an index has 2 or 4 bytes");
    ingot__job_limit(work, plan->model->limits);
    return ingot__job_stage(work, "plan") && ingot__take_layout(plan) && reserve_plan_lists(plan);
}

static bool fill_buffers(buffer_plan *plan) {
    if (!ingot__find_shared_arrays(plan) || !ingot__choose_windows(plan)) return false;
    if (!ingot__fit_groups(plan) || !ingot__make_draws(plan)) return false;
    return ingot__job_stage(plan->work, "pack") && ingot__write_buffers(plan) &&
           ingot__report_publish(&plan->report, &plan->packed.report, false);
}

const ingot_packed_model *ingot_pack_model(const ingot_model *model, const ingot_pack_options *options,
                                           ingot_error *error) {
    job_root root;
    job *work = ingot__job_start(&root, options ? &options->host : NULL, error);
    buffer_plan plan = {.work = work, .report = {.work = work}, .model = model, .options = options};
    bool succeeded = start_buffer_plan(&plan) && fill_buffers(&plan);
    const ingot_packed_model *packed = succeeded ? ingot__job_return(work, &plan.packed, sizeof plan.packed) : NULL;
    ingot__job_finish(work);
    return packed;
}

void ingot_packed_model_free(const ingot_packed_model *packed) {
    ingot__result_free(packed);
}
