// A job is the context of one call into the library: its memory, threads, progress and error.
//
// A function that can fail takes a job and returns false or NULL with the job's error set. Nothing needs unwinding:
// finishing the job frees all that it allocated.
#ifndef INGOT_BASE_JOB_H
#define INGOT_BASE_JOB_H

#include <stdalign.h>

#include "base/error.h"
#include "base/memory.h"

typedef struct job_root job_root;

// Belongs to one thread. Each task of ingot__parallel gets the job of the thread that runs it.
typedef struct job {
    arena result;   // For what the caller keeps: see ingot__job_take_result.
    arena scratch;  // Freed when the job finishes.
    arena staging;  // Freed by ingot__job_drop_staging, before the job's last stages need their memory.
    ingot_error *error;
    job_root *root;
    void *workspace;
    uint64_t workspace_size;
    uint64_t unreported_cost;  // See job_pace.
    bool vectors;              // Whether to use the vector kernels: AVX2 on x86-64, NEON on ARM.
    bool in_task;
} job;

// How much of a limit all the threads of a job have used together.
typedef struct work_budget {
    uint64_t used, limit;
    shared_number lock;
} work_budget;

// Lives on the stack of the public function.
struct job_root {
    job main;
    ingot_host host;
    heap heap;
    work_budget morph_work;
    pool result, scratch, staging;
    struct thread_pool *thread_pool;  // Made when first needed.
    const char *stage;
    float fraction;  // The last one reported. Guarded by is_reporting.
    shared_number is_reporting;
    shared_number is_cancelled;
    bool has_half_an_allocator;
    ingot_error own_error;
    alignas(MEMORY_ALIGNMENT) uint8_t first_scratch[THRESHOLD(16384, MEMORY_ALIGNMENT)];
};

// `host` and `error` may be NULL. There is no limit on memory or morph work until the root's are set.
job *ingot__job_start(job_root *root, const ingot_host *host, ingot_error *error);
// Takes over everything allocated from any thread's `result`.
block_list ingot__job_take_result(job *work);
// Does the same for a public call that returns a struct. Gives a copy of that struct which owns all the memory, for
// ingot__result_free; NULL on failure.
const void *ingot__job_return(job *work, const void *result, size_t size);
// NULL is fine.
void ingot__result_free(const void *result);
// No thread may use its `staging` afterwards.
void ingot__job_drop_staging(job *work);
void ingot__job_finish(job *work);

#define FAIL(work, code, where, ...) (ingot__error_set((work)->error, code, where, __VA_ARGS__), false)

// Names the stage that begins. False if the caller cancels, or gave an allocator that lacks one of its functions.
bool ingot__job_stage(job *work, const char *stage);
// False, on every thread, once the caller has cancelled. SAME_FRACTION repeats the last one. Nothing is reported
// before the first stage.
bool ingot__job_progress(job *work, float fraction);
#define SAME_FRACTION (-1.0F)

#define PACE_NANOSECONDS THRESHOLD(2000000U, 1000U)

// Call it from every loop that can run long, with a rough guess at the time since the last call. It gives the caller a
// chance to cancel every few milliseconds, and otherwise costs an addition. False once the caller has cancelled.
static inline bool job_pace(job *work, uint64_t nanoseconds) {
    work->unreported_cost += nanoseconds;
    return LIKELY(work->unreported_cost < PACE_NANOSECONDS) || ingot__job_progress(work, SAME_FRACTION);
}

// For a public call that the job makes on this thread: it lets that be cancelled too, within the job's own stage.
ingot_progress ingot__job_nested_progress(job *work);

// Uninitialised memory that the next call on this thread's job reuses: for the tables of one algorithm.
void *ingot__job_workspace(job *work, uint64_t size);

// Scratch memory for one large item of many, such as an image, which can be freed before the job finishes. Start it as
// all zeros, and do not move it.
typedef struct private_scratch {
    pool memory;
    job outer;
} private_scratch;

// Between these two, the thread's `scratch` and workspace are the private ones, and ingot__parallel uses no threads.
// What was allocated lasts until ingot__pool_release(&own->memory).
void ingot__scratch_enter(job *work, private_scratch *own);
void ingot__scratch_leave(job *work, const private_scratch *own);

typedef bool (*task_function)(job *work, void *context, size_t index);

// Runs tasks 0 to count - 1, started in that order, on several threads if there is more than one task. Work that
// is too small to be worth a thread should therefore be a single task. Called within a task, it runs them in turn. If
// tasks fail, the error is that of the lowest index, as it would be on one thread.
bool ingot__parallel(job *work, size_t count, task_function task, void *context);

// How many threads ingot__parallel would use for many tasks.
uint32_t ingot__thread_count(job *work);

#endif
