// The artifact reader. The checksums are put right first, as someone forging a file would.
#include "artifact/write.h"
#include "fuzzing.h"

// Nearly any change of size is refused at once, so most mutations stay within a few bytes.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    uint64_t state = seed;
    if (size == 0 || seed % 16 == 0) return LLVMFuzzerMutate(data, size, max_size);
    size_t start = (size_t)(random_next(&state) % size), length = 1 + (size_t)(random_next(&state) % 8);
    length = MIN(length, size - start);
    LLVMFuzzerMutate(data + start, length, length);
    return size;
}

static void seal(uint8_t *bytes, size_t size) {
    artifact_header header;
    if (size < sizeof header) return;
    memcpy(&header, bytes, sizeof header);
    if (header.file_size != size || header.section_count > MOST_SECTIONS || front_size(header.section_count) > size)
        return;
    job_root root;
    job *work = ingot__job_start(&root, &(ingot_host){.thread_count = 1}, NULL);
    if (!ingot__seal_artifact(work, bytes)) {
        header.checksum = ingot__header_checksum(bytes, header.section_count);
        memcpy(bytes, &header, sizeof header);
    }
    ingot__job_finish(work);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < MAGIC_SIZE || memcmp(data, ARTIFACT_MAGIC, MAGIC_SIZE) != 0) return 0;
    uint8_t *bytes = malloc(size);
    REQUIRE(bytes);
    seal(memcpy(bytes, data, size), size);
    ingot_load_options options = small_limits();
    check_loading(bytes, size, &options);
    free(bytes);
    return 0;
}
