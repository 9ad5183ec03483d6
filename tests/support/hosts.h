// Services to give a load, which count what it asks of them and can refuse.
#ifndef INGOT_TESTS_HOSTS_H
#define INGOT_TESTS_HOSTS_H

#include "support/testing.h"

// No field is atomic, so ThreadSanitizer notices if two threads are in a callback at once.
typedef struct call_counter {
    uint64_t call_count;
    uint64_t first_failure, last_failure;  // Calls count from 1.
    uint64_t held, peak;                   // Bytes.
} call_counter;

// From now on, `granted` calls succeed and the one after them fails.
void fail_call_after(call_counter *counter, uint64_t granted);

// Fills new memory with a pattern, and aborts if a block is released with the wrong size.
ingot_allocator counting_allocator(call_counter *counter);
ingot_progress counting_progress(call_counter *counter);
// Runs the tasks on the calling thread, the last one first.
ingot_scheduler backward_scheduler(call_counter *counter);

#endif
