#include <stdio.h>
#include <string.h>

#include "base/output_platform.h"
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
#ifdef __EMSCRIPTEN__
    skip();  // It has no file locks.
#endif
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
                                       cmocka_unit_test_setup(refuses_what_is_no_file, remove_file),
                                       cmocka_unit_test_setup(the_first_of_two_writers_wins, remove_file),
                                       cmocka_unit_test_setup(clears_only_its_own_litter, remove_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
