// What a compressed export saved, and what it cost in precision.
#ifndef INGOT_CLI_EXPORT_SIZES_H
#define INGOT_CLI_EXPORT_SIZES_H

#include "cli.h"
#include "ingot/gltf.h"

typedef struct part_sizes {
    uint64_t geometry, keys, images;
} part_sizes;

// The bytes of a model's arrays. One that is shared counts once.
part_sizes sizes_in_memory(const ingot_model *model);

// A table on standard output, then the largest error of each step in `report`.
void print_sizes(const part_sizes *loaded, uint64_t source_bytes, const ingot_gltf *gltf, uint64_t output_bytes,
                 const ingot_report *report);

#endif
