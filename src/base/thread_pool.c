// Runs a job's tasks on several threads. Each thread is a runner that takes the next task until none is left, so the
// caller's scheduler, if there is one, only has to start the runners.
#include "base/thread_pool.h"

#include "base/lanes.h"
#include "base/platform.h"

enum {
    MOST_THREADS = 64,
    // Stages follow each other closely, and waking a sleeping thread takes longer than most gaps between them.
    SPINS_BEFORE_SLEEP = 4000,
    MILLISECONDS_BETWEEN_REPORTS = 10
};

// A semaphore that spins before it sleeps. A negative count is the number of sleepers.
typedef struct spin_semaphore {
    shared_number count;
    os_semaphore sleepers;
} spin_semaphore;

typedef struct runner {
    job *work;
    size_t failed_task;
    job own_job;
    ingot_error own_error;
    os_thread thread;
    struct thread_pool *threads;
} runner;

typedef struct thread_pool {
    runner *runners;  // The first has the main job.
    uint32_t runner_count, started_count;
    bool has_semaphores;
    spin_semaphore start, done;

    task_function task;  // NULL tells the threads to end.
    void *context;
    size_t task_count;
    shared_number next_task;
} thread_pool;

static bool try_take(spin_semaphore *semaphore) {
    for (intptr_t count; (count = shared_peek(&semaphore->count)) > 0;) {
        if (shared_swap_if(&semaphore->count, count, count - 1)) return true;
    }
    return false;
}

// False if the thread has become a sleeper, and must wait for `sleepers`.
static bool take_awake(spin_semaphore *semaphore) {
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
        if (try_take(semaphore)) return true;
        if (spin % 64 == 63) ingot__os_yield();
#ifdef HAVE_X86_KERNELS
        _mm_pause();
#endif
    }
    return shared_add(&semaphore->count, -1) > 0;
}

static void give(spin_semaphore *semaphore) {
    if (shared_add(&semaphore->count, 1) < 0) ingot__os_semaphore_post(&semaphore->sleepers);
}

static void run_pool_tasks(void *context, uint32_t runner_index) {
    thread_pool *threads = context;
    runner *self = &threads->runners[runner_index];
    for (;;) {
        size_t index = (size_t)shared_add(&threads->next_task, 1);
        if (index >= threads->task_count) return;
        if (!threads->task(self->work, threads->context, index) ||
            !ingot__job_progress(self->work, (float)(index + 1) / (float)threads->task_count)) {
            self->failed_task = index;
            shared_set(&threads->next_task, (intptr_t)threads->task_count);
            return;
        }
    }
}

static void serve(void *context) {
    runner *self = context;
    thread_pool *threads = self->threads;
    for (;;) {
        if (!take_awake(&threads->start)) ingot__os_semaphore_wait(&threads->start.sleepers);
        if (!threads->task) return;
        run_pool_tasks(threads, (uint32_t)(self - threads->runners));
        give(&threads->done);
    }
}

uint32_t ingot__thread_count(job *work) {
    if (work->in_task) return 1;
    ingot_host *host = &work->root->host;
    if (host->thread_count == 0) host->thread_count = ingot__os_processor_count();
    return MIN(host->thread_count, (uint32_t)MOST_THREADS);
}

static thread_pool *make_thread_pool(job *work) {
    uint32_t count = ingot__thread_count(work);
    thread_pool *threads = NEW_ZEROED(&work->scratch, thread_pool, 1);
    runner *runners = threads ? NEW(&work->scratch, runner, count) : NULL;
    if (!runners) return NULL;
    for (uint32_t i = 0; i < count; i++) {
        runner *member = &runners[i];
        member->threads = threads;
        ingot__error_clear(&member->own_error);
        member->work = i == 0 ? work : &member->own_job;
        member->own_job = ingot__thread_job(work->root, &member->own_error);
        member->own_job.in_task = true;
        member->thread = (os_thread){.run = serve, .context = member};
    }
    threads->runners = runners;
    threads->runner_count = count;
    if (!work->root->host.scheduler.parallel_for && ingot__os_semaphore_create(&threads->start.sleepers)) {
        threads->has_semaphores = ingot__os_semaphore_create(&threads->done.sleepers);
        if (!threads->has_semaphores) ingot__os_semaphore_destroy(&threads->start.sleepers);
    }
    return threads;
}

// Only the calling thread reports progress, so it goes on doing that while another finishes a long task.
static void wait_for_thread(thread_pool *threads) {
    runner *caller = threads->runners;
    if (take_awake(&threads->done)) return;
    while (!ingot__os_semaphore_wait_for(&threads->done.sleepers, MILLISECONDS_BETWEEN_REPORTS)) {
        if (caller->failed_task == SIZE_MAX && !ingot__job_progress(caller->work, SAME_FRACTION)) {
            caller->failed_task = threads->task_count;
        }
    }
}

// Threads start when first needed. If the system refuses one, the others take its share.
static void run_on_own_threads(thread_pool *threads, uint32_t runner_count) {
    while (threads->has_semaphores && threads->started_count + 1 < runner_count &&
           ingot__os_thread_start(&threads->runners[threads->started_count + 1].thread)) {
        threads->started_count++;
    }
    uint32_t invited = MIN(threads->started_count, runner_count - 1);
    for (uint32_t i = 0; i < invited; i++) give(&threads->start);
    run_pool_tasks(threads, 0);
    // All tasks have been taken, so the invitations of threads that have not woken yet can be withdrawn.
    while (invited > 0 && try_take(&threads->start)) invited--;
    for (; invited > 0; invited--) wait_for_thread(threads);
}

static bool run_in_turn(job *work, size_t count, task_function task, void *context) {
    bool reports_progress = !work->in_task && count > 1;
    bool was_in_task = work->in_task;
    bool succeeded = true;
    // A lone task may spread its own work over the threads.
    work->in_task |= count > 1;
    for (size_t i = 0; succeeded && i < count; i++) {
        succeeded =
            task(work, context, i) && (!reports_progress || ingot__job_progress(work, (float)(i + 1) / (float)count));
    }
    work->in_task = was_in_task;
    return succeeded;
}

bool ingot__parallel(job *work, size_t count, task_function task, void *context) {
    if (count <= 1 || ingot__thread_count(work) == 1) return run_in_turn(work, count, task, context);
    if (!work->root->thread_pool) work->root->thread_pool = make_thread_pool(work);
    thread_pool *threads = work->root->thread_pool;
    if (!threads) return false;

    assert(task && work == threads->runners[0].work);
    threads->task = task;
    threads->context = context;
    threads->task_count = count;
    shared_set(&threads->next_task, 0);
    for (uint32_t i = 0; i < threads->runner_count; i++) threads->runners[i].failed_task = SIZE_MAX;

    uint32_t runner_count = (uint32_t)MIN(count, (size_t)threads->runner_count);
    const ingot_scheduler *scheduler = &work->root->host.scheduler;
    work->in_task = true;
    if (scheduler->parallel_for) {
        scheduler->parallel_for(scheduler->user, run_pool_tasks, threads, runner_count);
    } else {
        run_on_own_threads(threads, runner_count);
    }
    work->in_task = false;

    const runner *first = threads->runners;
    for (uint32_t i = 1; i < threads->runner_count; i++) {
        if (threads->runners[i].failed_task < first->failed_task) first = &threads->runners[i];
    }
    if (first != threads->runners) *work->error = first->own_error;
    return first->failed_task == SIZE_MAX;
}

void ingot__thread_pool_stop(thread_pool *threads) {
    if (!threads || !threads->has_semaphores) return;
    threads->task = NULL;
    for (uint32_t i = 0; i < threads->started_count; i++) give(&threads->start);
    for (uint32_t i = 0; i < threads->started_count; i++) ingot__os_thread_join(&threads->runners[i + 1].thread);
    ingot__os_semaphore_destroy(&threads->start.sleepers);
    ingot__os_semaphore_destroy(&threads->done.sleepers);
}
