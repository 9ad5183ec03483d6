// The arrays of a compressed artifact. Each is one piece, or several if it is long, and a table says how each is made.
// Opening makes them in the table's order, one after another in new memory. docs/artifact-format.md specifies them.
#ifndef INGOT_ARTIFACT_PIECES_H
#define INGOT_ARTIFACT_PIECES_H

#include "artifact/blobs.h"
#include "artifact/elements.h"
#include "artifact/format.h"
#include "ingot/ingot.h"

// The numbers are on disk, and the table is in their order. A piece is made only from those of earlier methods.
typedef enum piece_method {
    PIECE_OF_COLUMNS,
    PIECE_OF_TRIANGLES,
    PIECE_OF_SPLIT_TRIANGLES,  // This and the next: see split_vertices.h.
    PIECE_OF_COPIES,
    PIECE_OF_FLAT_NORMALS,  // This and the rest: see predict.h.
    PIECE_OF_SMOOTH_NORMALS,
    PIECE_OF_TANGENTS,
    PIECE_OF_NORMAL_DELTAS,
    PIECE_METHOD_COUNT
} piece_method;

enum {
    PIECE_ALIGNMENT = 16
};

// Laid out as on disk.
typedef struct piece_entry {
    uint32_t method;
    uint32_t size;   // Of its bytes in SECTION_PIECE_BYTES.
    uint32_t count;  // Of the elements that it makes.
    element_format format;
} piece_entry;

_Static_assert(sizeof(piece_entry) == 24, "The format is frozen.");

// The room that a piece takes once it is made.
static inline uint64_t unpacked_piece_size(const piece_entry *entry) {
    return round_up_to((uint64_t)entry->count * element_bytes(entry->format), PIECE_ALIGNMENT);
}

// Where an array's offset leads: into the pieces, or into the file's own data. NULL if it leads nowhere.
static inline const uint8_t *array_at_offset(const array_region *region, uint64_t offset) {
    if (offset % ARRAY_ALIGNMENT) return NULL;
    if (offset < region->size) return region->bytes + offset;
    return offset - UNPACKED_ARRAYS < region->unpacked_size ? region->unpacked + (offset - UNPACKED_ARRAYS) : NULL;
}

// The contents of the two sections, in scratch memory.
typedef struct packed_arrays {
    list entries, bytes;
} packed_arrays;

// Compresses those of the model's arrays that gain by it, and gives all of them their offsets anew.
bool ingot__pack_arrays(job *work, packed_arrays *packed, blob_set *arrays, const ingot_model *model,
                        const char *recorded_options);

// Makes all pieces, in the job's result, and enters them in a region that has the file's own data already.
bool ingot__unpack_arrays(job *work, array_region *region, const artifact *file, const ingot_limits *limits);

#endif
