// Lays out CNB's header and table of chunks, after sections 3 and 4 of CNA's cnb-format.md.
#include "formats/xna/cnb/container.h"

#include <inttypes.h>

enum {
    CNB_HEADER_SIZE = 64,
    CNB_ENTRY_SIZE = 48,
    // Where the fields of an entry are.
    CNB_ENTRY_OFFSET = 8,
    CNB_ENTRY_SIZES = 16,
    CNB_ENTRY_CHECKSUM = 32,
    // What CNA reads by default.
    CNB_MAX_CHUNKS = 65536,
    CNB_MAX_FILE_MIB = 512,
    CNB_MAX_CHUNK_MIB = 384
};

// For CRC-32C, eight bytes at a time. Row n holds the remainder of each byte that n zero bytes follow.
typedef struct crc32c_table {
    uint32_t rows[8][256];
} crc32c_table;

static void crc32c_table_make(crc32c_table *crc) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t rest = byte;
        for (size_t bit = 1; bit <= 64; bit++) {
            rest = rest >> 1 ^ (rest & 1 ? 0x82F63B78U : 0);
            if (bit % 8 == 0) crc->rows[bit / 8 - 1][byte] = rest;
        }
    }
}

static uint32_t crc32c(const crc32c_table *crc, const uint8_t *bytes, uint64_t size) {
    uint32_t rest = UINT32_MAX;
    for (; size >= 8; size -= 8, bytes += 8) {
        uint64_t word = load_u64(bytes) ^ rest;
        rest = 0;
        UNROLLED for (size_t i = 0; i < 8; i++) rest ^= crc->rows[7 - i][word >> 8 * i & 255];
    }
    for (size_t i = 0; i < size; i++) rest = rest >> 8 ^ crc->rows[0][(rest ^ bytes[i]) & 255];
    return ~rest;
}

// A cursor at a field of a chunk's entry in the table.
static binary_file cnb_entry_at(const cnb_file *file, uint32_t chunk, size_t field) {
    return (binary_file){file->out.bytes, CNB_HEADER_SIZE + (uint64_t)chunk * CNB_ENTRY_SIZE + field};
}

static void cnb_end_chunk(cnb_file *file) {
    if (file->chunk_count == 0) return;
    uint64_t size = file->out.size - file->chunk_start;
    file->largest_chunk = MAX(file->largest_chunk, size);
    // Stored, and expanded: nothing is compressed.
    binary_file entry = cnb_entry_at(file, file->chunk_count - 1, CNB_ENTRY_SIZES);
    binary_put_u64(&entry, size);
    binary_put_u64(&entry, size);
    file->is_cancelled |= !job_pace(file->converter->work, 100 + size / 4);
}

void ingot__cnb_begin_chunk(cnb_file *file, const char *type, cnb_chunk_flags flags, uint32_t alignment) {
    cnb_end_chunk(file);
    binary_skip(&file->out, (alignment - file->out.size % alignment) % alignment);
    file->chunk_start = file->out.size;
    binary_file entry = cnb_entry_at(file, file->chunk_count++, 0);
    binary_put(&entry, type, 4);
    binary_put_u32(&entry, flags);
    binary_put_u64(&entry, file->chunk_start);
    binary_skip(&entry, 24);  // The sizes and the checksum come later, and the compression is 0.
    binary_put_u32(&entry, alignment);
}

void ingot__cnb_put_string(binary_file *out, const char *text) {
    binary_put_u32(out, (uint32_t)strlen(text));
    binary_put(out, text, strlen(text));
}

// Fills in the checksums of the chunks, and then the header.
static bool cnb_seal(cnb_file *file, cnb_asset_type type) {
    const uint8_t *bytes = file->out.bytes;
    crc32c_table crc;
    crc32c_table_make(&crc);
    for (uint32_t i = 0; i < file->chunk_count; i++) {
        const uint8_t *fields = bytes + cnb_entry_at(file, i, 0).size;
        uint64_t size = load_u64(fields + CNB_ENTRY_SIZES);
        binary_file entry = cnb_entry_at(file, i, CNB_ENTRY_CHECKSUM);
        binary_put_u32(&entry, crc32c(&crc, bytes + load_u64(fields + CNB_ENTRY_OFFSET), size));
        if (!job_pace(file->converter->work, 100 + size)) return false;
    }
    binary_file header = {file->out.bytes, 0};
    binary_put(&header, "CNB\x1a", 4);
    binary_put_u32(&header, 1);  // Container 1.0.
    binary_put_u32(&header, 0);  // Flags.
    binary_put_u32(&header, type);
    binary_put_u32(&header, 1);  // The schema.
    binary_put_u32(&header, file->chunk_count);
    binary_put_u64(&header, file->out.size);
    binary_put_u64(&header, CNB_HEADER_SIZE);
    binary_put_u32(&header, crc32c(&crc, bytes + CNB_HEADER_SIZE, (uint64_t)file->chunk_count * CNB_ENTRY_SIZE));
    binary_put_u32(&header, crc32c(&crc, bytes, header.size));
    return true;
}

static bool cnb_check_size(const cnb_file *file, const cnj_group *group, cnb_asset_type type) {
    bool fits = file->out.size <= (uint64_t)CNB_MAX_FILE_MIB << 20 &&
                file->largest_chunk <= (uint64_t)CNB_MAX_CHUNK_MIB << 20 && file->chunk_count <= CNB_MAX_CHUNKS;
    return fits || FAIL(file->converter->work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
                        "CNA reads a CNB of up to %d MiB, in up to %d chunks of up to %d MiB, but %s of %s has %" PRIu64
                        " bytes in %u; %s",
                        CNB_MAX_FILE_MIB, CNB_MAX_CHUNKS, CNB_MAX_CHUNK_MIB,
                        type == CNB_MODEL ? "the Model" : "a texture", group->owner, file->out.size, file->chunk_count,
                        type == CNB_MODEL ? "split the scene" : "shrink it with --texture-size");
}

bool ingot__cnb_write(cnj_group *group, cnj_bytes *bytes, cnb_asset_type type,
                      void (*put_chunks)(cnb_file *file, const void *context), const void *context) {
    cnj_converter *converter = group->converter;
    cnb_file file = {.converter = converter};
    put_chunks(&file, context);
    cnb_end_chunk(&file);
    // This is a multiple of every alignment, so putting it in front moves no chunk off its own.
    uint64_t front_size = cnb_entry_at(&file, file.chunk_count, 0).size;
    binary_skip(&file.out, front_size);
    if (file.is_cancelled || !cnb_check_size(&file, group, type) || !ingot__cnj_has_room(converter, file.out.size) ||
        !binary_start_filling(&file.out, &converter->work->result)) {
        return false;
    }
    binary_skip(&file.out, front_size);
    file.chunk_count = 0;
    put_chunks(&file, context);
    cnb_end_chunk(&file);
    *bytes = (cnj_bytes){file.out.bytes, (size_t)file.out.size};
    return !file.is_cancelled && cnb_seal(&file, type);
}
