// The frame of an .ingot file: its header, its sections and their checksums. docs/artifact-format.md specifies it.
#ifndef INGOT_ARTIFACT_FORMAT_H
#define INGOT_ARTIFACT_FORMAT_H

#include "base/job.h"
#include "model/schema/fields.h"
#include "model/validate/invariants.h"

#define ARTIFACT_MAGIC "\x89INGOT\r\n"
#define NO_ARRAY UINT64_MAX
#define UNPACKED_ARRAYS ((uint64_t)1 << 56)  // In format 2, the offset of the first array that opening makes.

enum {
    PLAIN_FORMAT = 1,
    COMPRESSED_FORMAT = 2,
    MAGIC_SIZE = 8,
    DIGEST_SIZE = 32,
    SECTION_ALIGNMENT = 64,
    ARRAY_ALIGNMENT = 4,
    CHECKSUM_BLOCK_SIZE = REGION_BLOCK_SIZE,
    MOST_SECTIONS = 1024,

    // Sections of plain bytes. Those of records have a list_id.
    SECTION_STRINGS = 0x100,
    SECTION_DATA = 0x101,
    SECTION_DEPENDENCIES = 0x102,
    SECTION_OPTIONS = 0x103,
    // Those of format 2: see pieces.h and packed_records.h.
    SECTION_PIECES = 0x104,
    SECTION_PIECE_BYTES = 0x105,
    BYTE_SECTION_COUNT = 6,
    PACKED_SECTIONS = 0x200  // Added to the identifier of a section whose records are compressed.
};

// These two are laid out exactly as on disk.
typedef struct artifact_header {
    uint8_t magic[MAGIC_SIZE];
    uint32_t version, section_count;
    uint64_t file_size;
    uint64_t checksum;
    uint8_t digest[DIGEST_SIZE], sources[DIGEST_SIZE], settings[DIGEST_SIZE], output[DIGEST_SIZE];
} artifact_header;

typedef struct section_entry {
    uint32_t id, record_size;
    uint64_t count;
    uint64_t offset;
    uint64_t checksum;
} section_entry;

_Static_assert(sizeof(artifact_header) == 160 && sizeof(section_entry) == 32, "The format is frozen.");

typedef struct section {
    section_entry entry;
    const uint8_t *bytes;
    size_t size;  // With its padding.
    size_t first_block, block_count;
} section;

// A whole file in memory.
typedef struct artifact {
    const uint8_t *bytes;
    artifact_header header;
    section *sections;
    uint64_t *block_checksums;  // Of all sections' blocks, in order, as they are worked out.
    size_t block_count;
} artifact;

static inline uint64_t round_up_to(uint64_t size, uint64_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

// Where the first section starts.
static inline size_t front_size(uint32_t section_count) {
    return align_up(sizeof(artifact_header) + section_count * sizeof(section_entry), SECTION_ALIGNMENT);
}

// Checks the version, the size and the header's checksum, and finds the sections.
bool ingot__artifact_open(job *work, artifact *file, const uint8_t *bytes, size_t size);
// Only finds the sections, given file->bytes and file->header.
bool ingot__artifact_find_sections(job *work, artifact *file);
// The section with this identifier, or an empty one if the file lacks it.
const section *ingot__artifact_section(const artifact *file, uint32_t id);
ingot_identity ingot__identity_of(const artifact_header *header);

uint64_t ingot__header_checksum(const uint8_t *bytes, uint32_t section_count);
void ingot__checksum_block(const artifact *file, const section *part, size_t number, bool vectors);
bool ingot__checksum_all_blocks(job *work, const artifact *file);
uint64_t ingot__xxh3_avx2(const void *data, size_t size);  // Only with HAVE_X86_KERNELS.
// These two need the blocks' checksums.
uint64_t ingot__section_checksum(const artifact *file, const section *part);
bool ingot__compare_checksums(job *work, const artifact *file);

// For a file whose checksums may well be right, but that ingot cannot have written. Returns false.
COLD bool ingot__refuse_malformed(job *work, const char *fault);

// The bytes of a field, or of a record, on disk.
size_t ingot__stored_field_size(const field *member);
size_t ingot__stored_record_size(const record_type *type);

#endif
