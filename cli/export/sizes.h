// What a compressed export or artifact saved, and what it cost in precision.
#ifndef INGOT_CLI_EXPORT_SIZES_H
#define INGOT_CLI_EXPORT_SIZES_H

#include "cli.h"

typedef struct part_sizes {
    uint64_t geometry, keys, images;
} part_sizes;

// The bytes of a model's arrays. One that is shared counts once.
part_sizes sizes_in_memory(const ingot_model *model);

typedef struct step_error {
    char name[36];  // It need not be terminated.
    float worst;
} step_error;

// Plain bytes, which can cross a pipe.
typedef struct size_table {
    part_sizes loaded, written;
    uint64_t source_bytes, output_bytes;
    step_error errors[10];  // They end with one that is zero.
} size_table;

// Enters the largest error of each step.
void list_step_errors(size_table *table, const ingot_report *report);

// On standard output. `rest` names what the output holds besides the parts.
void print_sizes(const size_table *table, const char *rest);

#endif
