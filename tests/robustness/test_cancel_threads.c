// A cancellation reaches the other threads, although only the calling thread hears of it.
#include "base/job.h"
#include "base/platform.h"
#include "support/hosts.h"

// On the calling thread it ends once another thread has a task. There it goes on until the job is cancelled.
static bool outlast_the_caller(job *work, void *context, size_t index) {
    (void)index;
    shared_number *has_started = context;
    if (work == &work->root->main) {
        while (!shared_peek(has_started)) ingot__os_yield();
        return true;
    }
    shared_set(has_started, 1);
    while (job_pace(work, PACE_NANOSECONDS)) ingot__os_yield();
    return false;
}

TEST(another_thread_can_be_cancelled_while_the_caller_waits) {
#ifdef __EMSCRIPTEN__
    skip();
#endif
    call_counter calls = {0};
    fail_call_after(&calls, 3);
    job_root root;
    ingot_error error;
    job *work =
        ingot__job_start(&root, &(ingot_host){.progress = counting_progress(&calls), .thread_count = 2}, &error);
    shared_number has_started = {0};
    assert_true(ingot__job_stage(work, "wait"));
    assert_false(ingot__parallel(work, 2, outlast_the_caller, &has_started));
    ingot__job_finish(work);
    assert_error(error, INGOT_ERROR_CANCELLED, "cancelled");
    assert_int_equal(calls.call_count, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(another_thread_can_be_cancelled_while_the_caller_waits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
