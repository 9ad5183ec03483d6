#include <stdio.h>
#include <string.h>

#include "base/output_platform.h"
#include "base/output_set.h"
#include "ingot/output.h"
#include "support/testing.h"

#define FOLDER BUILD_DIR "/output-test/inner"
#define PATH FOLDER "/file"

static void start(ingot_output *output, uint32_t flags, const char *text) {
    assert_true(ingot_output_open(output, PATH, flags | INGOT_OUTPUT_MAKE_FOLDERS, NULL));
    ingot_sink sink = ingot_output_sink(output);
    assert_true(sink.write(sink.user, text, strlen(text)));
}

static void check_contents(const char *expected) {
    test_bytes text = read_whole_file(PATH);
    assert_non_null(text.data);
    assert_int_equal(text.size, strlen(expected));
    assert_string_equal(text.data, expected);
    free(text.data);
}

static int remove_file(void **state) {
    (void)state;
    (void)remove(PATH);
    return 0;
}

TEST(appears_whole_or_not_at_all) {
    ingot_output output;
    start(&output, 0, "old");
    assert_int_equal(ingot__os_probe(PATH), WRITE_OK);
    assert_true(ingot_output_close(&output, true, NULL));

    start(&output, INGOT_OUTPUT_REPLACE, "half");
    ingot_error error = {.code = INGOT_ERROR_LIMIT};
    assert_false(ingot_output_close(&output, false, &error));
    assert_int_equal(error.code, INGOT_ERROR_LIMIT);
    assert_int_equal(ingot__os_probe(output.temporary), WRITE_OK);
    check_contents("old");

    assert_false(ingot_output_open(&output, PATH, 0, &error));
    assert_contains(error.message, "already exists");
    start(&output, INGOT_OUTPUT_REPLACE, "new");
    assert_true(ingot_output_close(&output, true, NULL));
    check_contents("new");
}

// As an engine has its assets open while they are compiled again.
TEST(replaces_a_file_that_a_reader_has_open) {
    ingot_output output;
    start(&output, 0, "old");
    assert_true(ingot_output_close(&output, true, NULL));
    os_file reader;
    assert_int_equal(ingot__os_open(&reader, PATH), OS_OK);
    const char *mapped = ingot__os_map(&reader);
    assert_non_null(mapped);

    start(&output, INGOT_OUTPUT_REPLACE, "newer");
    assert_true(ingot_output_close(&output, true, NULL));
    check_contents("newer");
    char text[4] = "";
    assert_true(ingot__os_read(&reader, 0, text, 3));
    assert_string_equal(text, "old");
    ingot__os_close(&reader);
    assert_memory_equal(mapped, "old", 3);
    ingot__os_unmap(mapped, 3);
}

static bool publish_pair(const char *text, ingot_error *error) {
    const output_file files[] = {{"file", text, strlen(text), .is_entry = false},
                                 {"entry", text, strlen(text), .is_entry = true}};
    job_root root;
    job *work = ingot__job_start(&root, NULL, error);
    bool is_published = ingot__publish_files(work, FOLDER, files, COUNT_OF(files));
    ingot__job_finish(work);
    return is_published;
}

TEST(a_set_replaces_open_files_or_stays_whole) {
    ingot_error error;
    assert_true(publish_pair("old", &error));
    os_file part, entry;
    assert_int_equal(ingot__os_open(&part, PATH), OS_OK);
    assert_int_equal(ingot__os_open(&entry, FOLDER "/entry"), OS_OK);
    assert_true(publish_pair("new", &error));
    check_contents("new");
    ingot__os_close(&part);
    ingot__os_close(&entry);

    // On Windows, fopen forbids everybody else to rename or delete the file.
    FILE *stream = fopen(PATH, "rb");
    assert_non_null(stream);
    bool is_published = publish_pair("newest", &error);
    assert_int_equal(fclose(stream), 0);
#ifdef _WIN32
    assert_false(is_published);
    assert_contains(error.message, "another program has it open");
#else
    assert_true(is_published);
#endif
    check_contents(is_published ? "newest" : "new");
    test_bytes text = read_whole_file(FOLDER "/entry");
    assert_non_null(text.data);
    assert_string_equal(text.data, is_published ? "newest" : "new");
    free(text.data);
}

TEST(refuses_what_is_no_file) {
    ingot_output output;
    const char *const paths[] = {BUILD_DIR, "", FOLDER "/", FOLDER "/absent/file"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        ingot_error error;
        assert_false(ingot_output_open(&output, paths[i], INGOT_OUTPUT_REPLACE, &error));
        assert_int_equal(error.code, INGOT_ERROR_FILE);
    }
}

TEST(the_first_of_two_writers_wins) {
    ingot_output first, second;
    start(&first, 0, "first");
    start(&second, 0, "second");
    ingot_output_clear_litter(FOLDER);
    assert_true(ingot_output_close(&first, true, NULL));
    ingot_error error;
    assert_false(ingot_output_close(&second, true, &error));
    assert_contains(error.message, "already exists");
    assert_int_equal(ingot__os_probe(second.temporary), WRITE_OK);
    check_contents("first");
}

TEST(clears_only_its_own_litter) {
#ifdef __EMSCRIPTEN__
    skip();  // Without file locks, litter cannot be told from a live writer's file.
#endif
    ingot_output output;
    start(&output, 0, "");
    assert_false(ingot_output_close(&output, false, NULL));
    char litter[sizeof output.temporary];
    memcpy(litter, output.temporary, sizeof litter);
    write_whole_file(litter, "", 0);
    write_whole_file(FOLDER "/.ingot-notes.tmp", "", 0);
    ingot_output_clear_litter(FOLDER);
    assert_int_equal(ingot__os_probe(litter), WRITE_OK);
    assert_int_equal(remove(FOLDER "/.ingot-notes.tmp"), 0);

    write_whole_file(litter, "", 0);
    start(&output, 0, "");
    assert_true(ingot_output_close(&output, true, NULL));
    assert_int_equal(ingot__os_probe(litter), WRITE_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test_setup(appears_whole_or_not_at_all, remove_file),
                                       cmocka_unit_test_setup(replaces_a_file_that_a_reader_has_open, remove_file),
                                       cmocka_unit_test_setup(a_set_replaces_open_files_or_stays_whole, remove_file),
                                       cmocka_unit_test_setup(refuses_what_is_no_file, remove_file),
                                       cmocka_unit_test_setup(the_first_of_two_writers_wins, remove_file),
                                       cmocka_unit_test_setup(clears_only_its_own_litter, remove_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
