// The two forms of ingot info, and what they share.
#ifndef INGOT_CLI_INFO_H
#define INGOT_CLI_INFO_H

#include "cli.h"
#include "weight.h"

typedef struct info_count {
    const char *key;    // In the JSON.
    const char *label;  // In the summary.
    uint64_t value;
} info_count;

enum {
    INFO_COUNT_ROWS = 21
};

// The default material and sampler are left out: the file does not have them.
void info_count_all(info_count counts[INFO_COUNT_ROWS], const ingot_model *model);

typedef struct info_array info_array;

// Arrays that primitives may share. Start with all zero.
typedef struct info_arrays {
    info_array *items;
    size_t count, capacity;
} info_arrays;

void info_add_array(info_arrays *arrays, const void *address, uint64_t length);
// The sum of their lengths, in which a shared array counts once. It empties the list.
uint64_t info_sum_arrays(info_arrays *arrays);

// One level of detail, over the whole model.
typedef struct info_lod {
    uint32_t primitives;  // Those that have this level.
    uint64_t triangles;   // Of all primitives: one without this level counts with its coarsest.
    float error;          // The largest.
} info_lod;

uint32_t info_lod_count(const ingot_model *model);
// `index` 0 is the first below the full mesh.
info_lod info_lod_at(const ingot_model *model, uint32_t index);
// The box at rest of a skinned or morphed model. False for any other, and for one that would take too long.
bool info_exact_bounds(ingot_box *box, const ingot_model *model);
// The box of the visible vertices at rest; the model's own, which may be larger, where that would take too long.
ingot_box info_tight_bounds(const ingot_model *model);
const char *info_shape_name(ingot_shape_type shape);

// Without `is_complete`, long lists and deep trees are cut short.
void info_print_text(const ingot_model *model, const char *path, const model_weight *weight, bool is_complete);
void info_print_tree(const ingot_model *model, bool is_complete);
void info_print_json(const ingot_model *model, const char *path, const model_weight *weight);

// Prints the name, or else "#index".
void info_print_name(cli_style style, const char *name, uint32_t index);

#endif
