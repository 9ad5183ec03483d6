// What a load reads, and what its model holds afterwards.
#include <stdlib.h>

#include "support/document.h"

enum {
    IMAGE_SIZE = 20001
};

// A file in memory, and the bytes of it that were asked for.
typedef struct watched_file {
    test_bytes bytes;
    size_t read_size;
} watched_file;

static void *open_watched(void *user, const char *path, uint64_t *size) {
    (void)path;
    *size = ((watched_file *)user)->bytes.size;
    return user;
}

static bool read_watched(void *user, void *file, uint64_t offset, void *destination, size_t size) {
    (void)user;
    watched_file *watched = file;
    memcpy(destination, watched->bytes.data + offset, size);
    watched->read_size += size;
    return true;
}

static void close_watched(void *user, void *file) {
    (void)user, (void)file;
}

// Views 0, 2, 3 and 5 are images, which are zeros. The mesh lies between them.
static test_document mesh_among_images(void) {
    static const uint8_t image[IMAGE_SIZE];
    test_document doc = {0};
    add_view(&doc, image, sizeof image, "");
    ADD_FLOATS(&doc, "VEC3", 1, 2, 3, 4, 5, 6, 7, 8, 10);
    add_view(&doc, image, sizeof image, "");
    add_view(&doc, image, sizeof image, "");
    ADD_SHORTS(&doc, "SCALAR", 2, 0, 1);
    add_view(&doc, image, sizeof image, "");
    return doc;
}

// Returns the bytes that were not read. The model must be the one that a file read whole gives.
static size_t load_without_images(test_document *doc, bool keep_accessors) {
    watched_file file = {
        .bytes = finish_document(doc, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],"
                                      "'images':[{'bufferView':5},{'bufferView':0},{'bufferView':3},"
                                      "{'bufferView':2},{'bufferView':2}]")};
    ingot_load_options options = {.skip_images = true, .keep_accessors = keep_accessors, .map_files = true};
    const ingot_model *whole = load_memory(file.bytes.data, file.bytes.size, &options);
    options.map_files = false;
    options.files = (ingot_file_access){open_watched, read_watched, close_watched, &file};
    options.host.thread_count = 1;
    const ingot_model *model = load_file("model.glb", &options);
    assert_floats(model->primitives->positions, 0, 1, 2, 3, 4, 5, 6, 7, 8, 10);
    assert_indices(model->primitives, 2, 0, 1);
    assert_true(ingot_model_hash(model) == ingot_model_hash(whole));
    ingot_free(model);
    ingot_free(whole);
    free(file.bytes.data);
    return file.bytes.size - MIN(file.read_size, file.bytes.size);
}

TEST(skipped_images_are_not_read) {
    test_document doc = mesh_among_images();
    assert_in_range(load_without_images(&doc, false), 4 * IMAGE_SIZE - 200, 4 * IMAGE_SIZE + 20);
}

TEST(image_bytes_that_something_else_needs_are_read) {
    test_document doc = mesh_among_images();
    assert_int_equal(load_without_images(&doc, true), 0);

    doc = mesh_among_images();
    add_accessor_json(&doc, "'bufferView':0,'type':'SCALAR','componentType':5121,'count':9000");
    assert_in_range(load_without_images(&doc, false), 3 * IMAGE_SIZE - 200, 3 * IMAGE_SIZE + 20);

    doc = mesh_among_images();
    append_json(&doc.views, ",{'buffer':0,'byteOffset':9000,'byteLength':4}");
    assert_int_equal(load_without_images(&doc, false), 0);
}

static void *allocate_counted(void *user, size_t size) {
    *(size_t *)user += size;
    return malloc(size);
}

static void release_counted(void *user, void *memory, size_t size) {
    *(size_t *)user -= size;
    free(memory);
}

TEST(a_model_holds_little_more_than_its_arrays) {
    for (size_t size = 120000; size < 2000000; size *= 2) {
        void *positions = calloc(size, 1);
        test_document doc = {0};
        add_accessor(&doc, "VEC3", INGOT_FLOAT, positions, size, "");
        size_t held = 0;
        ingot_load_options options = {
            .host = {.allocator = {allocate_counted, release_counted, &held}, .thread_count = 1}};
        const ingot_model *model =
            load_document(&doc, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':0}]}]", &options);
        size_t arrays = size + model->primitives->index_count * sizeof(uint32_t);
        assert_in_range(held, arrays, arrays + arrays / 16 + 40000);
        ingot_free(model);
        free(positions);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skipped_images_are_not_read),
        cmocka_unit_test(image_bytes_that_something_else_needs_are_read),
        cmocka_unit_test(a_model_holds_little_more_than_its_arrays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
