// The CNJ reader. An input is a descriptor and a zero byte, then for each other file its name, a zero byte, its size
// in four bytes, and its content.
#include "base/checked.h"
#include "mutate_json.h"

static bool split_bundle(fuzz_parts *parts, const uint8_t *data, size_t size) {
    const uint8_t *zero = memchr(data, 0, size);
    if (!zero) return false;
    append_bytes(&parts->json, data, (size_t)(zero - data));
    append_bytes(&parts->binary, zero + 1, size - parts->json.size - 1);
    return true;
}

static test_bytes join_bundle(const fuzz_parts *parts) {
    test_bytes file = {0};
    append_bytes(&file, parts->json.data, parts->json.size + 1);
    append_bytes(&file, parts->binary.data, parts->binary.size);
    return file;
}

static const char *const members[] = {
    " 'cnjVersion':1",
    " 'type':'AnimationClip'",
    " 'bones':[{'name':'Root','parent':-1}]",
    " 'materialVariantNames':['a','']",
    "bones 'transform':[1,1,0,0,0,-1,0,0,0,0,0,0,3e38,0,0,1]",
    "meshes 'parentBone':1",
    "meshes 'vertexStride':32",
    "meshes 'morphWeights':[1,0.5]",
    "meshes 'variantOf':0,'materialVariant':0",
};

static const fuzz_format cnj_format = {split_bundle, join_bundle, members, COUNT_OF(members)};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    return mutate_file(&cnj_format, data, size, max_size, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *child, size_t max_size, unsigned seed) {
    return cross_files(&cnj_format, data, size, other, other_size, child, max_size, seed);
}

// The handle is the file's content.
static void *open_member(void *user, const char *path, uint64_t *size) {
    const test_bytes *files = user;
    if (strncmp(path, "./", 2) == 0) path += 2;
    for (size_t at = 0; at < files->size; at += (size_t)*size) {
        const char *name = files->data + at;
        at += strlen(name) + 1 + sizeof(uint32_t);
        if (at > files->size) break;
        *size = MIN(load_u32(files->data + at - sizeof(uint32_t)), files->size - at);
        if (strcmp(name, path) == 0) return files->data + at;
    }
    return NULL;
}

static bool read_member(void *user, void *file, uint64_t offset, void *destination, size_t size) {
    (void)user;
    const char *content = file;
    REQUIRE(span_fits(offset, size, load_u32(content - sizeof(uint32_t))));
    memcpy(destination, content + offset, size);
    return true;
}

static void close_member(void *user, void *file) {
    REQUIRE(user && file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_parts parts = {0};
    if (!split_bundle(&parts, data, size)) return 0;
    ingot_load_options options = small_limits();
    options.files = (ingot_file_access){open_member, read_member, close_member, &parts.binary};
    check_loading(parts.json.data, parts.json.size, &options);
    free(parts.json.data);
    free(parts.binary.data);
    return 0;
}
