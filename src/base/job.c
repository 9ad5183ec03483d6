// Starts and finishes jobs, reports their progress, and hands their results to the caller.
#include "base/job.h"

#include "base/checked.h"
#include "base/thread_pool.h"

job ingot__thread_job(job_root *root, ingot_error *error) {
    return (job){.result = {.pool = &root->result, .error = error},
                 .scratch = {.pool = &root->scratch, .error = error},
                 .staging = {.pool = &root->staging, .error = error},
                 .error = error,
                 .root = root,
                 .vectors = ingot__use_vectors(root->host.portable)};
}

job *ingot__job_start(job_root *root, const ingot_host *host, ingot_error *error) {
    if (!error) error = &root->own_error;
    ingot__error_clear(error);
    root->host = host ? *host : (ingot_host){0};
    root->has_half_an_allocator = !root->host.allocator.allocate != !root->host.allocator.release;
    if (!root->host.allocator.release) root->host.allocator.allocate = NULL;
    root->heap = (heap){.allocator = root->host.allocator, .limit = UINT64_MAX};
    root->morph_work = (work_budget){.limit = UINT64_MAX};
    root->result = root->scratch = root->staging = (pool){.heap = &root->heap};
    root->result.is_kept = true;
    root->thread_pool = NULL;
    root->stage = "";
    root->fraction = 0;
    shared_set(&root->is_reporting, 0);
    shared_set(&root->is_cancelled, 0);
    root->main = ingot__thread_job(root, error);
    root->main.scratch.next = root->first_scratch;
    root->main.scratch.end = root->first_scratch + sizeof root->first_scratch;
    return &root->main;
}

block_list ingot__job_take_result(job *work) {
    assert(!work->in_task);
    work->result.next = work->result.end = NULL;
    return ingot__pool_take(&work->root->result);
}

// The list of a result's blocks is stored just before the result, in one of those blocks.
#define RESULT_OFFSET align_up(sizeof(block_list), MEMORY_ALIGNMENT)

const void *ingot__job_return(job *work, const void *result, size_t size) {
    uint8_t *memory = NEW(&work->result, uint8_t, RESULT_OFFSET + size);
    if (!memory) return NULL;
    *(block_list *)memory = ingot__job_take_result(work);
    return memcpy(memory + RESULT_OFFSET, result, size);
}

void ingot__result_free(const void *result) {
    if (result) ingot__block_list_release(*(const block_list *)((const uint8_t *)result - RESULT_OFFSET));
}

void ingot__job_drop_staging(job *work) {
    ingot__pool_release(&work->root->staging);
}

void ingot__job_finish(job *work) {
    job_root *root = work->root;
    ingot__thread_pool_stop(root->thread_pool);
    root->thread_pool = NULL;
    ingot__job_drop_staging(work);
    ingot__pool_release(&root->scratch);
    ingot__pool_release(&root->result);
}

bool ingot__job_stage(job *work, const char *stage) {
    if (work->in_task) return true;
    if (work->root->has_half_an_allocator)
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the allocator needs both of its functions");
    work->root->stage = stage;
    return ingot__job_progress(work, 0);
}

bool ingot__job_progress(job *work, float fraction) {
    job_root *root = work->root;
    const ingot_progress *progress = &root->host.progress;
    work->unreported_cost = 0;
    if (!progress->update || !*root->stage) return true;
    // With ingot's own threads, only the calling thread reports. A host's scheduler may start the main job's task last,
    // so there any task may report, one at a time.
    bool may_report = work == &root->main || root->host.scheduler.parallel_for;
    if (may_report && shared_try_lock(&root->is_reporting)) {
        if (fraction >= 0) root->fraction = fraction;
        if (!shared_peek(&root->is_cancelled) && !progress->update(progress->user, root->stage, root->fraction)) {
            shared_set(&root->is_cancelled, 1);
        }
        shared_unlock(&root->is_reporting);
    }
    return !shared_peek(&root->is_cancelled) ||
           FAIL(work, INGOT_ERROR_CANCELLED, WHOLE_FILE, "cancelled by the progress callback");
}

static bool pass_on_progress(void *work, const char *stage, float fraction) {
    (void)stage, (void)fraction;
    return ingot__job_progress(work, SAME_FRACTION);
}

ingot_progress ingot__job_nested_progress(job *work) {
    return (ingot_progress){work->root->host.progress.update ? pass_on_progress : NULL, work};
}

void *ingot__job_workspace(job *work, uint64_t size) {
    if (work->workspace && size <= work->workspace_size) return work->workspace;
    ingot__block_release(&work->scratch, work->workspace);
    work->workspace_size = MAX(size, THRESHOLD(work->workspace_size + work->workspace_size / 2, 0U));
    work->workspace = ingot__block_allocate(&work->scratch, work->workspace_size);
    return work->workspace;
}

void ingot__scratch_enter(job *work, private_scratch *own) {
    own->memory.heap = &work->root->heap;
    own->outer = *work;
    work->scratch = (arena){.pool = &own->memory, .error = work->error};
    work->workspace = NULL;
    work->workspace_size = 0;
    work->in_task = true;
}

void ingot__scratch_leave(job *work, const private_scratch *own) {
    assert(work->scratch.pool == &own->memory);
    arena result = work->result, staging = work->staging;
    *work = own->outer;
    work->result = result;
    work->staging = staging;
}
