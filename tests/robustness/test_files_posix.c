// Real files: mapped, changing during a load, linked out of the root, or no regular files at all.
#define _XOPEN_SOURCE 700

#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

#include "robustness/fixtures.h"
#include "support/hosts.h"

// Each test runs in a new folder, which has the folders "root" and "root2".
static char sandbox[1024];

static int enter_sandbox(void **state) {
    (void)state;
    (void)snprintf(sandbox, sizeof sandbox, "%s/files-XXXXXX", BUILD_DIR);
    return !mkdtemp(sandbox) || chdir(sandbox) || mkdir("root", 0700) || mkdir("root2", 0700);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

static int leave_sandbox(void **state) {
    (void)state;
    return chdir(BUILD_DIR) || nftw(sandbox, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void save(const fixture *made) {
    for (size_t i = 0; i < made->file_count; i++)
        write_whole_file(made->files[i].name, made->files[i].bytes.data, made->files[i].bytes.size);
}

// Leaves each file empty, or as long as it was and full of other bytes.
static void spoil(const fixture *made, bool truncates) {
    for (const fixture_file *file = made->files; file < made->files + made->file_count; file++) {
        char *junk = malloc(file->bytes.size + 1);
        if (!junk) abort();
        write_whole_file(file->name, memset(junk, 0x7e, file->bytes.size), truncates ? 0 : file->bytes.size);
        free(junk);
    }
}

// Too large to be read in one call, or to be copied in place of being mapped.
static void make_large(fixture *made) {
    static float points[3 * 3000];
    for (size_t i = 0; i < COUNT_OF(points); i++) points[i] = (float)(i * i % 101);
    test_document doc = {0};
    add_accessor(&doc, "VEC3", INGOT_FLOAT, points, sizeof points, "");
    *made = (fixture){.name = "large GLB"};
    add_file(made, "large.glb", finish_document(&doc, ONE_MESH));
}

static bool make_any(fixture *made, size_t index) {
    if (index == 0) make_large(made);
    return index == 0 || make_fixture(made, index - 1);
}

TEST(a_model_outlives_its_files_and_mapping_changes_nothing) {
    fixture made;
    for (size_t i = 0; make_any(&made, i); i++) {
        uint64_t hash = fixture_hash(&made);
        save(&made);
        const ingot_model *owned = load_file(made.files[0].name, &made.options);
        made.options.map_files = true;
        assert_int_equal(take_hash(load_file(made.files[0].name, &made.options)), hash);
        spoil(&made, false);
        assert_int_equal(ingot_model_hash(owned), hash);
        spoil(&made, true);
        assert_int_equal(take_hash(owned), hash);
        free_fixture(&made);
    }
}

typedef struct file_rewriter {
    const fixture *made;
    int calls_left;
    bool truncates;
} file_rewriter;

static bool rewrite_files(void *user, const char *stage, float fraction) {
    (void)stage, (void)fraction;
    file_rewriter *self = user;
    if (self->calls_left-- == 0) spoil(self->made, self->truncates);
    return true;
}

static int lowest_free_descriptor(void) {
    int descriptor = dup(STDERR_FILENO);
    assert_int_equal(close(descriptor), 0);
    return descriptor;
}

// The loading functions check the invariants of whatever comes out.
TEST(files_can_change_at_any_point_of_a_load) {
    int case_count = 0, refusal_count = 0, descriptor = lowest_free_descriptor();
    fixture made;
    for (size_t i = 0; make_any(&made, i); i++) {
        for (int step = 0;; step++, case_count++) {
            save(&made);
            file_rewriter self = {&made, step / 2, step % 2};
            call_counter counter = {0};
            made.options.host =
                (ingot_host){counting_allocator(&counter), .progress = {rewrite_files, &self}, .thread_count = 1};
            ingot_error error;
            ingot_free(try_load_file(made.files[0].name, &made.options, &error));
            assert_int_equal(counter.held, 0);
            refusal_count += error.code != INGOT_OK;
            if (self.calls_left >= 0) break;
        }
        free_fixture(&made);
    }
    assert_in_range(refusal_count, 1, case_count - 1);
    assert_int_equal(lowest_free_descriptor(), descriptor);
    print_message("changed files: %d cases\n", case_count);
}

static void write_model(const char *members, const char *uri) {
    test_bytes json = {0};
    append_json(&json, "{'asset':{'version':'2.0'},%s'uri':'%s'}]}", members, uri);
    write_whole_file("root/model.gltf", json.data, json.size);
    free(json.data);
}

// The error of a model in "root" that needs one float from `uri`.
static ingot_error need_buffer(const char *uri, const char *root) {
    write_model("'accessors':[{'bufferView':0,'componentType':5126,'type':'SCALAR','count':1}],"
                "'bufferViews':[{'buffer':0,'byteLength':4}],'buffers':[{'byteLength':4,",
                uri);
    ingot_error error;
    ingot_free(try_load_file("root/model.gltf", &(ingot_load_options){.root = root, .keep_accessors = true}, &error));
    return error;
}

static void check_no_image(const char *uri, const char *code) {
    write_model("'images':[{", uri);
    const ingot_model *model = load_file("root/model.gltf", NULL);
    assert_int_equal(model->images[0].status, INGOT_IMAGE_MISSING);
    assert_null(model->images[0].data);
    assert_reported_at(model, code, "/images/0");
    ingot_free(model);
}

TEST(no_uri_or_link_leads_out_of_the_root) {
    write_whole_file("root2/secret.bin", "1234", 4);
    write_whole_file("root/own.bin", "1234", 4);
    assert_int_equal(symlink("../root2/secret.bin", "root/link.bin"), 0);
    assert_int_equal(symlink("../root2", "root/door"), 0);
    assert_int_equal(symlink("own.bin", "root/alias.bin"), 0);
    static const char *const escapes[] = {"../root2/secret.bin",
                                          "link.bin",
                                          "LINK.BIN",
                                          "door/secret.bin",
                                          "%2e%2e%2froot2/secret.bin",
                                          "..\\\\root2\\\\secret.bin",
                                          "a/../../root2/secret.bin"};
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        assert_error_at(need_buffer(escapes[i], NULL), INGOT_ERROR_PATH, "/buffers/0/uri", "--root");
        check_no_image(escapes[i], "image-outside-root");
        assert_int_equal(need_buffer(escapes[i], ".").code, INGOT_OK);
    }
    assert_int_equal(need_buffer("alias.bin", NULL).code, INGOT_OK);
    assert_int_equal(need_buffer("../root/own.bin", NULL).code, INGOT_OK);
    assert_error_at(need_buffer("own.bin", "absent"), INGOT_ERROR_FILE, "", "absent");

    char absolute[1200];
    for (size_t i = 0; i < 2; i++) {
        (void)snprintf(absolute, sizeof absolute, "%s%s/root2/secret.bin", i ? "file://" : "", sandbox);
        assert_error_at(need_buffer(absolute, "."), INGOT_ERROR_PATH, "/buffers/0/uri", "not a relative path");
        check_no_image(absolute, "image-missing");
    }
    assert_error_at(need_buffer("asset:own.bin", NULL), INGOT_ERROR_PATH, "/buffers/0/uri", "not a relative path");
    assert_error_at(need_buffer("own.bin%00.png", NULL), INGOT_ERROR_PATH, "/buffers/0/uri", "zero byte");
}

TEST(only_regular_files_are_read) {
    assert_int_equal(mkfifo("root/pipe", 0600), 0);
    assert_int_equal(mkdir("root/folder", 0700), 0);
    assert_int_equal(symlink("pipe", "root/to_pipe"), 0);
    static const char *const names[] = {"pipe", "folder", "to_pipe", "PIPE"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_error_at(need_buffer(names[i], NULL), INGOT_ERROR_PATH, "/buffers/0/uri", "not a regular file");
        check_no_image(names[i], "image-missing");
    }
    ingot_error error;
    assert_null(try_load_file("root/pipe", NULL, &error));
    assert_error_at(error, INGOT_ERROR_PATH, "", "not a regular file");
    assert_int_equal(symlink("/dev/null", "root/device"), 0);
    assert_error_at(need_buffer("device", "/"), INGOT_ERROR_PATH, "/buffers/0/uri", "not a regular file");
    assert_int_equal(symlink("loop", "root/loop"), 0);
    assert_error_at(need_buffer("loop", NULL), INGOT_ERROR_FILE, "/buffers/0/uri", "does not exist");
}

TEST(a_model_in_memory_reads_files_only_from_a_base_folder) {
    fixture made;
    assert_true(make_fixture(&made, 2));
    uint64_t hash = fixture_hash(&made);
    save(&made);
    const test_bytes *file = &made.files[0].bytes;
    ingot_error error;
    assert_null(try_load_memory(file->data, file->size, NULL, &error));
    assert_error_at(error, INGOT_ERROR_FILE, "/buffers/0/uri", "base_folder");
    assert_int_equal(take_hash(load_memory(file->data, file->size, &(ingot_load_options){.base_folder = sandbox})),
                     hash);
    assert_null(try_load_file(made.files[0].name, &(ingot_load_options){.self_contained = true}, &error));
    assert_error_at(error, INGOT_ERROR_LIMIT, "/buffers/0/uri", "points.bin");
    free_fixture(&made);
}

#define IN_SANDBOX(test) cmocka_unit_test_setup_teardown(test, enter_sandbox, leave_sandbox)

// The model names itself as each image: in every letter case, and by links of both kinds.
TEST(a_file_is_read_and_counted_once_under_any_name) {
    test_bytes json = {0};
    append_json(&json, "{'asset':{'version':'2.0'},'extras':'%500000s','images':[{'uri':'hard'},{'uri':'soft'}", "");
    for (unsigned bits = 0; bits < 256; bits++) {
        char name[] = "spelling";
        for (size_t i = 0; i < 8; i++) name[i] = (char)(name[i] ^ (bits >> i & 1 ? 0x20 : 0));
        append_json(&json, ",{'uri':'%s'}", name);
    }
    append_json(&json, "]}");
    write_whole_file("spelling", json.data, json.size);
    assert_int_equal(link("spelling", "hard") | symlink("spelling", "soft"), 0);
    for (int maps = 0; maps < 2; maps++) {
        call_counter memory = {0};
        ingot_load_options options = {
            .host.allocator = counting_allocator(&memory), .limits.input_bytes = json.size, .map_files = maps};
        const ingot_model *model = load_file("spelling", &options);
        assert_int_equal(model->images[0].size, json.size);
        for (uint32_t i = 1; i < model->image_count; i++)
            assert_ptr_equal(model->images[i].data, model->images[0].data);
        assert_in_range(memory.peak, 0, 16U << 20);
        ingot_free(model);
    }
    free(json.data);
}

static void create_late_file(void *user, const char *path, const void *data, size_t size) {
    (void)user, (void)data, (void)size;
    if (strstr(path, "second")) write_whole_file("LATE", "x", 1);
}

// So a file that appears after the first search is not found in another letter case.
TEST(a_folder_is_listed_once_however_many_files_are_missing) {
    test_bytes json = {0};
    append_json(&json, "{'asset':{'version':'2.0'},'images':[{'uri':'first'},{'uri':'second'},{'uri':'late'}]}");
    write_whole_file("model.gltf", json.data, json.size);
    free(json.data);
    for (size_t load = 0; load < 2; load++) {
        const ingot_model *model = load_file("model.gltf", &(ingot_load_options){.observer.seen = create_late_file});
        bool ignores_case = access("late", F_OK) == 0;
        assert_int_equal(model->images[2].size, ignores_case ? 1 : load);
        ingot_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(a_file_is_read_and_counted_once_under_any_name),
        IN_SANDBOX(a_folder_is_listed_once_however_many_files_are_missing),
        IN_SANDBOX(a_model_outlives_its_files_and_mapping_changes_nothing),
        IN_SANDBOX(files_can_change_at_any_point_of_a_load),
        IN_SANDBOX(no_uri_or_link_leads_out_of_the_root),
        IN_SANDBOX(only_regular_files_are_read),
        IN_SANDBOX(a_model_in_memory_reads_files_only_from_a_base_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
