#include "robustness/hosts.h"

#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"

enum {
    HEADER_SIZE = 16,
    MOST_FILLED = 1 << 20
};

static bool grants(ledger *book) {
    book->call_count++;
    return book->call_count < book->first_failure || book->call_count > book->last_failure;
}

static void *allocate(void *user, size_t size) {
    ledger *book = user;
    char *block = grants(book) ? malloc(HEADER_SIZE + size) : NULL;
    if (!block) return NULL;
    memcpy(block, &size, sizeof size);
    book->held += size;
    book->peak = MAX(book->peak, book->held);
    return memset(block + HEADER_SIZE, 0xa5, MIN(size, (size_t)MOST_FILLED));
}

static void release(void *user, void *memory, size_t size) {
    char *block = (char *)memory - HEADER_SIZE;
    if (memcmp(block, &size, sizeof size) != 0) abort();
    ((ledger *)user)->held -= size;
    free(block);
}

ingot_allocator counting_allocator(ledger *book) {
    return (ingot_allocator){allocate, release, book};
}

static bool update(void *user, const char *stage, float fraction) {
    if (!*stage || !(fraction >= 0 && fraction <= 1)) abort();
    return grants(user);
}

ingot_progress counting_progress(ledger *book) {
    return (ingot_progress){update, book};
}

static void run_backward(void *user, ingot_task task, void *context, uint32_t count) {
    ((ledger *)user)->call_count++;
    while (count-- > 0) task(context, count);
}

ingot_scheduler backward_scheduler(ledger *book) {
    return (ingot_scheduler){run_backward, book};
}
