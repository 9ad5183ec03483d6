// The start of a Draco stream: its version, its method and its counts. They can be read without decoding anything, so
// they meet the limits first. Metadata means nothing to glTF, and is skipped.
#include "codec/draco/decoder.h"

// Where the fixed part keeps what.
enum {
    DRACO_MAJOR_AT = 5,
    DRACO_MINOR_AT = 6,
    DRACO_GEOMETRY_AT = 7,
    DRACO_METHOD_AT = 8,
    DRACO_HIGH_FLAGS_AT = 10,
    DRACO_FIXED_SIZE = 11,
    DRACO_METADATA_FLAG = 0x80
};

// Skips an element's named values, and returns how many elements it has within it. The specification gives the size
// of a value one byte; it is a varint.
static uint32_t skip_metadata_entries(draco_reader *in) {
    for (uint32_t left = draco_read_varint(in); left > 0 && !in->failed; left--) {
        draco_take(in, draco_read_byte(in));
        draco_take(in, draco_read_varint(in));
    }
    return draco_read_varint(in);
}

static void skip_metadata_tree(draco_reader *in) {
    for (uint64_t pending = skip_metadata_entries(in); pending > 0 && !in->failed; pending--) {
        draco_take(in, draco_read_byte(in));
        pending += skip_metadata_entries(in);
    }
}

static void skip_metadata(draco_reader *in) {
    for (uint32_t attributes = draco_read_varint(in); attributes > 0 && !in->failed; attributes--) {
        (void)draco_read_varint(in);
        skip_metadata_tree(in);
    }
    skip_metadata_tree(in);
}

// False if the counts cannot be true.
static bool read_draco_counts(draco_header *header, draco_reader *in) {
    if (header->method == DRACO_MESH_EDGEBREAKER) {
        header->symbol_coding = draco_read_byte(in);
        header->vertex_count = draco_read_varint(in);
        header->face_count = draco_read_varint(in);
        header->seam_set_count = draco_read_byte(in);
        header->symbol_count = draco_read_varint(in);
        header->split_count = draco_read_varint(in);
        // Only a face that closes a patch of three or more has no symbol, and a plain symbol takes a bit at least.
        uint64_t symbols = header->symbol_count;
        if (header->face_count < symbols || header->face_count > symbols + symbols / 3) return false;
        if (header->symbol_coding == DRACO_STANDARD_SYMBOLS && symbols / 8 > draco_bytes_left(in)) return false;
    } else if (header->method == DRACO_MESH_IN_SEQUENCE) {
        header->face_count = draco_read_varint(in);
        header->vertex_count = draco_read_varint(in);
    } else {
        header->vertex_count = draco_read_u32(in);
    }
    return !in->failed && header->vertex_count <= INT32_MAX && header->face_count <= INT32_MAX / 3;
}

bool ingot__draco_read_header(job *work, draco_header *header, draco_reader *in, place where) {
    const uint8_t *fixed = draco_take(in, DRACO_FIXED_SIZE);
    if (in->failed || memcmp(fixed, "DRACO", 5) != 0) {
        return FAIL(work, INGOT_ERROR_INVALID, where, "the buffer view does not start with a Draco header");
    }
    if (fixed[DRACO_GEOMETRY_AT] > 1 || fixed[DRACO_METHOD_AT] > 1) {
        return FAIL(work, INGOT_ERROR_INVALID, where, "the Draco stream has an unknown geometry type or method");
    }
    int minor = fixed[DRACO_GEOMETRY_AT] ? 2 : 3;  // Point clouds are a version ahead of meshes.
    if (fixed[DRACO_MAJOR_AT] != 2 || fixed[DRACO_MINOR_AT] != minor) {
        return FAIL(work, INGOT_ERROR_VERSION, where,
                    "the Draco stream is of version %d.%d, not 2.%d; compress the model again with a current tool",
                    fixed[DRACO_MAJOR_AT], fixed[DRACO_MINOR_AT], minor);
    }
    *header = (draco_header){.method = (draco_method)(2 * fixed[DRACO_GEOMETRY_AT] + fixed[DRACO_METHOD_AT])};
    if (fixed[DRACO_HIGH_FLAGS_AT] & DRACO_METADATA_FLAG) skip_metadata(in);
    return read_draco_counts(header, in) ||
           FAIL(work, INGOT_ERROR_INVALID, where,
                "the Draco stream is damaged: it is cut short, or declares more than it can hold");
}

bool ingot__draco_measure(job *work, draco_size *size, const uint8_t *data, size_t data_size, place where) {
    draco_header header;
    if (!ingot__draco_read_header(work, &header, &(draco_reader){data, data + data_size, false}, where)) return false;
    *size = (draco_size){header.vertex_count, 3ULL * header.face_count};
    return true;
}
