// Turns an exception that bad_alloc.cpp has caught into the job's error.
#include "base/bad_alloc.h"

// False if `function` threw std::bad_alloc.
bool ingot__try_call(void (*function)(void *argument), void *argument);

typedef struct guarded_task {
    job *work;
    task_function task;
    void *context;
    size_t index;
    bool succeeded;
} guarded_task;

static void run_guarded_task(void *argument) {
    guarded_task *call = argument;
    call->succeeded = call->task(call->work, call->context, call->index);
}

bool ingot__catch_bad_alloc(job *work, task_function task, void *context, size_t index) {
    guarded_task call = {work, task, context, index, false};
#if INGOT_HAVE_CATCH
    if (!ingot__try_call(run_guarded_task, &call))
        return FAIL(work, INGOT_ERROR_MEMORY, WHOLE_FILE, "out of memory within meshoptimizer");
#else
    run_guarded_task(&call);
#endif
    return call.succeeded;
}
