#include "ingot/extras.h"

#include <stdlib.h>
#include <string.h>

#include "support/testing.h"

static const char DOOR[] = " { \"locked\" : true, \"mass\": 2.5e1, \"name\": \"caf\\u00e9 \\ud83d\\ude00\\n\","
                           "\"hinge\": {\"at\": [1, -2, 0.5], \"none\": null}, \"tags\": [\"a\", [], {}, \"door\"],"
                           "\"a/b\": 1, \"m~n\": 2, \"\": 3, \"\\u006bey\": 4, \"twice\": 5, \"twice\": 6 } ";

TEST(reads_each_type_by_pointer) {
    char text[16];
    float at[3];
    assert_true(ingot_extras_bool(DOOR, "/locked", false));
    assert_near(ingot_extras_number(DOOR, "/mass", 0), 25, 0);
    assert_true(ingot_extras_string(DOOR, "/name", text, sizeof text));
    assert_string_equal(text, "caf\xC3\xA9 \xF0\x9F\x98\x80\n");
    assert_true(ingot_extras_vector(DOOR, "/hinge/at", at, 3));
    assert_floats(at, 0, 1, -2, 0.5);
    assert_int_equal(ingot_extras_find(DOOR, "/hinge/none").type, INGOT_JSON_NULL);
    assert_true(ingot_json_string_equals(ingot_extras_find(DOOR, "/tags/3"), "door"));
    assert_false(ingot_json_string_equals(ingot_extras_find(DOOR, "/tags/3"), "doo"));
    assert_false(ingot_json_string_equals(ingot_extras_find(DOOR, "/tags/3"), "doors"));
    assert_near(ingot_extras_number("7", "", 0), 7, 0);
}

TEST(matches_keys_as_they_decode) {
    const char *pointers[] = {"/a~1b", "/m~0n", "/", "/key"};
    for (int i = 0; i < 4; i++) assert_near(ingot_extras_number(DOOR, pointers[i], 0), i + 1, 0);
    assert_near(ingot_extras_number(DOOR, "/twice", 0), 6, 0);
    assert_int_equal(ingot_json_member(ingot_extras_find(DOOR, ""), "a/b").type, INGOT_JSON_NUMBER);
}

TEST(finds_nothing_where_nothing_is) {
    const char *pointers[] = {"mass",   "/mas", "/mass/0", "/tags/4",   "/tags/01",  "/tags/-",
                              "/tags/", "/m~n", "/m~",     "/tags/1/0", "/tags/2/a", "/tags/18446744073709551616"};
    for (size_t i = 0; i < sizeof pointers / sizeof *pointers; i++) {
        assert_int_equal(ingot_extras_find(DOOR, pointers[i]).type, INGOT_JSON_ABSENT);
    }
    const char *texts[] = {NULL, "", " ", "{\"a\":1", "{\"a\":1}x", "{\"a\":NaN}", "{\"a\":1e999}", "{\"a\":\"1\"}"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) assert_near(ingot_extras_number(texts[i], "/a", 9), 9, 0);
}

TEST(a_failed_read_changes_nothing) {
    char text[5] = "keep";
    float values[3] = {7, 8, 9};
    assert_false(ingot_extras_string("\"12345\"", "", text, sizeof text));
    assert_string_equal(text, "keep");
    assert_false(ingot_extras_vector("[1,2]", "", values, 3));
    assert_false(ingot_extras_vector("[1,2,3,4]", "", values, 3));
    assert_false(ingot_extras_vector("[1,2,null]", "", values, 3));
    assert_false(ingot_extras_vector("[1,2,1e39]", "", values, 3));
    assert_floats(values, 0, 7, 8, 9);
    assert_true(ingot_extras_string("\"\\u0000\\t\"", "", text, sizeof text));
    assert_string_equal(text, "\xEF\xBF\xBD\t");
    assert_true(ingot_extras_string("\"\\ud800\\u0041\"", "", text, sizeof text));
    assert_string_equal(text, "\xEF\xBF\xBD\x41");
}

TEST(integers_are_exact) {
    const struct {
        const char *text;
        int64_t value;
    } good[] = {{"100.0", 100},
                {"1e2", 100},
                {"-0", 0},
                {"9007199254740993", 9007199254740993},
                {"9223372036854775807", INT64_MAX},
                {"-9223372036854775808", INT64_MIN}};
    int64_t value = 0;
    for (size_t i = 0; i < sizeof good / sizeof *good; i++) {
        assert_true(ingot_json_read_integer(ingot_extras_find(good[i].text, ""), &value));
        assert_true(value == good[i].value);
    }
    const char *bad[] = {"1.5", "9223372036854775808", "-9223372036854775809", "1e17", "true", "NaN"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_false(ingot_json_read_integer(ingot_extras_find(bad[i], ""), &value));
    }
}

TEST(iterates_in_the_order_written) {
    const ingot_json_type types[] = {INGOT_JSON_STRING, INGOT_JSON_ARRAY, INGOT_JSON_OBJECT, INGOT_JSON_STRING};
    ingot_json_iterator each = ingot_json_iterate(ingot_extras_find(DOOR, "/tags"));
    for (size_t i = 0; i < 4; i++) {
        assert_true(ingot_json_next(&each));
        assert_int_equal(each.index, i);
        assert_int_equal(each.value.type, types[i]);
        assert_int_equal(each.key.type, INGOT_JSON_ABSENT);
    }
    assert_false(ingot_json_next(&each));
    assert_false(ingot_json_next(&each));

    each = ingot_json_iterate(ingot_extras_find(DOOR, "/hinge"));
    assert_true(ingot_json_next(&each));
    assert_true(ingot_json_string_equals(each.key, "at"));
    assert_int_equal(each.value.size, strlen("[1, -2, 0.5]"));
    assert_int_equal(ingot_json_count(ingot_extras_find(DOOR, "")), 11);
    assert_int_equal(ingot_json_count(ingot_extras_find(DOOR, "/tags/2")), 0);
    assert_int_equal(ingot_json_count(ingot_extras_find(DOOR, "/mass")), 0);
}

static void check_fault(const char *text, ingot_error_code code, const char *pointer, uint32_t line, uint32_t column) {
    ingot_json root;
    ingot_error error;
    assert_false(ingot_json_parse(&root, text, strlen(text), &error));
    assert_int_equal(root.type, INGOT_JSON_ABSENT);
    assert_int_equal(error.code, code);
    assert_string_equal(error.location, pointer);
    assert_int_equal(error.line, line);
    assert_int_equal(error.column, column);
}

TEST(parsing_locates_the_fault) {
    check_fault("{\"a\":[1,\n {\"b/c\":tru}]}", INGOT_ERROR_SYNTAX, "/a/1/b~1c", 2, 9);
    check_fault("{\"a\":[1 2]}", INGOT_ERROR_SYNTAX, "/a", 1, 9);
    check_fault("{\"a\":{\"b\" 1}}", INGOT_ERROR_SYNTAX, "/a", 1, 11);
    check_fault("{\"a\":[1,", INGOT_ERROR_TRUNCATED, "/a/1", 1, 9);
    check_fault("{\"a\":1} 2", INGOT_ERROR_SYNTAX, "", 1, 9);
    check_fault("", INGOT_ERROR_TRUNCATED, "", 1, 1);
    check_fault("[0, NaN]", INGOT_ERROR_SYNTAX, "/1", 1, 5);
    check_fault("{\"a\":\"\xFF\"}", INGOT_ERROR_SYNTAX, "/a", 1, 6);
    check_fault("[{\"\t\":1}]", INGOT_ERROR_SYNTAX, "/0", 1, 3);

    ingot_json root;
    ingot_error error;
    assert_false(ingot_json_parse(&root, "{}\0{}", 5, &error));
    assert_false(ingot_json_parse(&root, "{} ", 2, &error));
    assert_int_equal(error.code, INGOT_ERROR_ARGUMENT);
    const char *text = "\xEF\xBB\xBF{\n  \"a\": 1}";
    assert_true(ingot_json_parse(&root, text, strlen(text), &error));
    ingot_json_locate(&error, text, ingot_json_member(root, "a"));
    assert_int_equal(error.line, 2);
    assert_int_equal(error.column, 8);
}

// In blocks of their exact size, so that the sanitizer sees any read past the end.
TEST(text_cut_anywhere_or_nested_deeply_is_refused) {
    ingot_json root;
    ingot_error error;
    for (size_t size = 0; size < strlen(DOOR) - 1; size++) {
        char *text = calloc(size + 1, 1);
        memcpy(text, DOOR, size);
        assert_false(ingot_json_parse(&root, text, size, &error));
        assert_int_equal(ingot_extras_find(text, "/locked").type, INGOT_JSON_ABSENT);
        free(text);
    }
    char *deep = calloc(70001, 1);
    memset(deep, '[', 70000);
    assert_false(ingot_json_parse(&root, deep, 70000, &error));
    assert_int_equal(error.code, INGOT_ERROR_LIMIT);
    free(deep);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_each_type_by_pointer),
        cmocka_unit_test(matches_keys_as_they_decode),
        cmocka_unit_test(finds_nothing_where_nothing_is),
        cmocka_unit_test(a_failed_read_changes_nothing),
        cmocka_unit_test(integers_are_exact),
        cmocka_unit_test(iterates_in_the_order_written),
        cmocka_unit_test(parsing_locates_the_fault),
        cmocka_unit_test(text_cut_anywhere_or_nested_deeply_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
