// Arrays are found by a digest and then compared. One that was seen before is found by its address, and not read again.
#include "model/array_set.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static const void *intern_by_content(job *work, array_set *set, const void *data, size_t size, bool is_temporary) {
    uint64_t key[] = {XXH3_64bits(data, size), size};
    const void **first = KEYED_ITEM(&work->scratch, &set->by_digest, const void *, key, sizeof key, NULL);
    if (!first || !job_pace(work, 50 + size / 4)) return NULL;
    if (*first && memcmp(*first, data, size) == 0) return *first;
    if (is_temporary) data = ingot__arena_copy(&work->result, data, size, 1);
    if (!*first) *first = data;
    return data;
}

const void *ingot__intern_array(job *work, array_set *set, const void *data, size_t size, bool is_temporary) {
    if (is_temporary) return intern_by_content(work, set, data, size, true);
    uint64_t key[] = {(uintptr_t)data, size};
    const void **known = KEYED_ITEM(&work->scratch, &set->by_address, const void *, key, sizeof key, NULL);
    if (known && !*known) *known = intern_by_content(work, set, data, size, false);
    return known ? *known : NULL;
}
