// The frame of an artifact, which the reader and the writer share: checks the header, finds the sections, and works out
// their checksums block by block. It knows nothing of what the sections hold but the sizes of stored fields.
#include "artifact/format.h"

#include <assert.h>
#include <inttypes.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    BLOCKS_WORTH_THREADS = THRESHOLD(64, 1)
};

bool ingot__refuse_malformed(job *work, const char *fault) {
    return FAIL(work, INGOT_ERROR_INVALID, WHOLE_FILE, "the artifact is malformed: %s; compile it again", fault);
}

static bool refuse_altered(job *work, const char *fault) {
    return FAIL(work, INGOT_ERROR_ALTERED, WHOLE_FILE, "the artifact was altered or damaged: %s; compile it again",
                fault);
}

static bool refuse_truncated(job *work, uint64_t size, uint64_t needed) {
    return FAIL(work, INGOT_ERROR_TRUNCATED, WHOLE_FILE,
                "the artifact is truncated: it has %" PRIu64 " bytes and needs %" PRIu64 "; copy or compile it again",
                size, needed);
}

uint64_t ingot__header_checksum(const uint8_t *bytes, uint32_t section_count) {
    size_t before = offsetof(artifact_header, checksum), after = offsetof(artifact_header, digest);
    return XXH3_64bits_withSeed(bytes + after, front_size(section_count) - after, XXH3_64bits(bytes, before));
}

bool ingot__artifact_open(job *work, artifact *file, const uint8_t *bytes, size_t size) {
    *file = (artifact){.bytes = bytes};
    artifact_header *header = &file->header;
    memcpy(header, bytes, MIN(size, sizeof *header));
    if (memcmp(bytes, ARTIFACT_MAGIC, MIN(size, MAGIC_SIZE)) != 0) {
        return FAIL(work, INGOT_ERROR_FORMAT, WHOLE_FILE, "the file is not an ingot artifact");
    }
    if (header->version > COMPRESSED_FORMAT) {
        return FAIL(work, INGOT_ERROR_VERSION, WHOLE_FILE,
                    "the artifact is of the newer format version %" PRIu32 ", and this ingot reads up to %d; update "
                    "ingot, or compile the source with this one",
                    header->version, COMPRESSED_FORMAT);
    }
    if (size < sizeof *header) return refuse_truncated(work, size, MAX(header->file_size, sizeof *header));
    // The header is trusted only once its checksum matches. Before that, a short file counts as truncated if it can be.
    bool is_plausible = header->version > 0 && header->section_count <= MOST_SECTIONS &&
                        front_size(header->section_count) <= header->file_size;
    bool has_front = is_plausible && front_size(header->section_count) <= size;
    if (is_plausible && !has_front && size < header->file_size) return refuse_truncated(work, size, header->file_size);
    if (!has_front || ingot__header_checksum(bytes, header->section_count) != header->checksum) {
        return refuse_altered(work, "the checksum of its header does not match");
    }
    if (size < header->file_size) return refuse_truncated(work, size, header->file_size);
    if (size > header->file_size) return refuse_altered(work, "bytes follow its end");
    return ingot__artifact_find_sections(work, file);
}

bool ingot__artifact_find_sections(job *work, artifact *file) {
    uint32_t count = file->header.section_count;
    file->sections = NEW(&work->scratch, section, count);
    if (!file->sections) return false;
    // Backwards, since each section ends where the next one starts.
    uint64_t end = file->header.file_size;
    for (uint32_t i = count; i-- > 0;) {
        section *part = &file->sections[i];
        memcpy(&part->entry, file->bytes + sizeof(artifact_header) + i * sizeof part->entry, sizeof part->entry);
        const section_entry *entry = &part->entry;
        if (entry->offset % SECTION_ALIGNMENT || (i + 1 < count && entry->id >= part[1].entry.id) ||
            !span_fits(entry->offset, saturating_multiply(entry->count, entry->record_size), end)) {
            return ingot__refuse_malformed(work, "its sections overlap or are out of order");
        }
        part->bytes = file->bytes + entry->offset;
        part->size = (size_t)(end - entry->offset);
        end = entry->offset;
    }
    if (end != front_size(count)) return ingot__refuse_malformed(work, "its sections do not follow its header");

    for (section *part = file->sections; part < file->sections + count; part++) {
        part->first_block = file->block_count;
        part->block_count = (part->size + CHECKSUM_BLOCK_SIZE - 1) / CHECKSUM_BLOCK_SIZE;
        file->block_count += part->block_count;
    }
    file->block_checksums = NEW_ZEROED(&work->scratch, uint64_t, file->block_count);
    return file->block_checksums != NULL;
}

const section *ingot__artifact_section(const artifact *file, uint32_t id) {
    static const section empty = {.entry.record_size = 1, .bytes = (const uint8_t *)""};
    for (uint32_t i = 0; i < file->header.section_count; i++) {
        if (file->sections[i].entry.id == id) return &file->sections[i];
    }
    return &empty;
}

ingot_identity ingot__identity_of(const artifact_header *header) {
    ingot_identity identity = {.format_version = header->version};
    memcpy(identity.digest, header->digest, DIGEST_SIZE);
    memcpy(identity.sources, header->sources, DIGEST_SIZE);
    memcpy(identity.settings, header->settings, DIGEST_SIZE);
    memcpy(identity.output, header->output, DIGEST_SIZE);
    return identity;
}

void ingot__checksum_block(const artifact *file, const section *part, size_t number, bool vectors) {
    assert(number < part->block_count);
    const uint8_t *bytes = part->bytes + number * CHECKSUM_BLOCK_SIZE;
    size_t size = MIN(part->size - number * CHECKSUM_BLOCK_SIZE, CHECKSUM_BLOCK_SIZE);
    uint64_t *checksum = &file->block_checksums[part->first_block + number];
#ifdef HAVE_X86_KERNELS
    *checksum = vectors ? ingot__xxh3_avx2(bytes, size) : XXH3_64bits(bytes, size);
#else
    (void)vectors;
    *checksum = XXH3_64bits(bytes, size);
#endif
}

static bool checksum_nth_block(job *work, void *context, size_t index) {
    const artifact *file = context;
    const section *part = file->sections;
    while (index >= part->first_block + part->block_count) part++;
    ingot__checksum_block(file, part, index - part->first_block, work->vectors);
    return true;
}

bool ingot__checksum_all_blocks(job *work, const artifact *file) {
    artifact shared = *file;
    return parallel_if(file->block_count > BLOCKS_WORTH_THREADS, work, file->block_count, checksum_nth_block, &shared);
}

uint64_t ingot__section_checksum(const artifact *file, const section *part) {
    return XXH3_64bits(file->block_checksums + part->first_block, part->block_count * sizeof(uint64_t));
}

bool ingot__compare_checksums(job *work, const artifact *file) {
    for (const section *part = file->sections; part < file->sections + file->header.section_count; part++) {
        if (ingot__section_checksum(file, part) == part->entry.checksum) continue;
        return FAIL(work, INGOT_ERROR_ALTERED, WHOLE_FILE,
                    "the artifact was altered or damaged: the checksum of section %" PRIu32 ", from byte %" PRIu64
                    ", does not match; compile it again",
                    part->entry.id, part->entry.offset);
    }
    return true;
}

size_t ingot__stored_field_size(const field *member) {
    switch (member->kind) {
    case FIELD_FLAG: return 1;
    case FIELD_NUMBER:
    case FIELD_ENUM:
    case FIELD_INDEX:
    case FIELD_TEXT: return 4;
    case FIELD_FLOATS: return 4 * (size_t)member->lanes;
    case FIELD_DOUBLES: return 8 * (size_t)member->lanes;
    case FIELD_GROUP: return ingot__stored_record_size(member->child);
    default: return 8;
    }
}

size_t ingot__stored_record_size(const record_type *type) {
    size_t size = 0;
    for (const field *member = type->fields; member < type->end; member++) size += ingot__stored_field_size(member);
    return size;
}
