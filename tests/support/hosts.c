#include "support/hosts.h"

#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"

enum {
    HEADER_SIZE = 16,
    MOST_FILLED = 1 << 20
};

void fail_call_after(call_counter *counter, uint64_t granted) {
    counter->first_failure = counter->last_failure = counter->call_count + granted + 1;
}

static bool grants(call_counter *counter) {
    counter->call_count++;
    return counter->call_count < counter->first_failure || counter->call_count > counter->last_failure;
}

static void *allocate(void *user, size_t size) {
    call_counter *counter = user;
    char *block = grants(counter) ? malloc(HEADER_SIZE + size) : NULL;
    if (!block) return NULL;
    memcpy(block, &size, sizeof size);
    counter->held += size;
    counter->peak = MAX(counter->peak, counter->held);
    return memset(block + HEADER_SIZE, 0xa5, MIN(size, (size_t)MOST_FILLED));
}

static void release(void *user, void *memory, size_t size) {
    char *block = (char *)memory - HEADER_SIZE;
    if (memcmp(block, &size, sizeof size) != 0) abort();
    ((call_counter *)user)->held -= size;
    free(block);
}

ingot_allocator counting_allocator(call_counter *counter) {
    return (ingot_allocator){allocate, release, counter};
}

static bool update(void *user, const char *stage, float fraction) {
    if (!*stage || !(fraction >= 0 && fraction <= 1)) abort();
    return grants(user);
}

ingot_progress counting_progress(call_counter *counter) {
    return (ingot_progress){update, counter};
}

static void run_backward(void *user, ingot_task task, void *context, uint32_t count) {
    ((call_counter *)user)->call_count++;
    while (count-- > 0) task(context, count);
}

ingot_scheduler backward_scheduler(call_counter *counter) {
    return (ingot_scheduler){run_backward, counter};
}
