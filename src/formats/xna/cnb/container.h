// The container of CNB, CNA's compiled format: a header, a table of chunks and the chunks, all with checksums.
#ifndef INGOT_FORMATS_XNA_CNB_CONTAINER_H
#define INGOT_FORMATS_XNA_CNB_CONTAINER_H

#include "formats/xna/cnj/converter.h"

typedef enum cnb_asset_type {
    CNB_TEXTURE_2D = 1,
    CNB_MODEL = 5
} cnb_asset_type;

typedef enum cnb_chunk_flags {
    CNB_OPTIONAL = 0,
    CNB_MANDATORY = 1  // A reader that does not know the chunk must refuse the file.
} cnb_chunk_flags;

typedef struct cnb_file {
    binary_file out;  // For the bytes of the chunk that was begun last.
    cnj_converter *converter;
    uint32_t chunk_count;
    uint64_t chunk_start, largest_chunk;
    bool is_cancelled;
} cnb_file;

// Ends the chunk before, if any. `type` has four letters.
void ingot__cnb_begin_chunk(cnb_file *file, const char *type, cnb_chunk_flags flags, uint32_t alignment);
void ingot__cnb_put_string(binary_file *out, const char *text);

// Writes a file of schema 1 into the job's result. `put_chunks` is called twice, and must do the same each time. A file
// that is over the default limits of CNA's reader is refused.
bool ingot__cnb_write(cnj_group *group, cnj_bytes *bytes, cnb_asset_type type,
                      void (*put_chunks)(cnb_file *file, const void *context), const void *context);

#endif
