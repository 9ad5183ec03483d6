// What the files of the step `prune` share.
#ifndef INGOT_PROCESS_PRUNE_H
#define INGOT_PROCESS_PRUNE_H

#include "process/remap.h"

typedef struct pruner {
    model_lists lists;
    report_builder *report;
    // For each list, how many of its first objects must stay as and where they are, since an extension that ingot
    // passes through may name them; and that extension. Nodes count in the order of the file.
    uint32_t pinned[LIST_COUNT];
    const char *pinned_by[LIST_COUNT];
} pruner;

// Warns that objects of a list were left alone because they are pinned.
void ingot__note_pinned(const pruner *state, list_id id, uint32_t count);

// Makes equal arrays one, and every index to an object that equals an earlier one lead to that. The repeats are then
// unused, but still there.
bool ingot__merge_equal_objects(const pruner *state);

#endif
