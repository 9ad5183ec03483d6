#include <math.h>
#include <stdlib.h>

#include "support/document.h"
#include "json/writer.h"

static void check_sample(uint32_t indented_levels, const char *expected) {
    test_bytes text = {0};
    ingot_writer out;
    ingot_writer_start(&out, sink_into(&text), indented_levels);
    ingot_write_begin_object(&out, NULL);
    ingot_write_floats(&out, "v", (float[]){0.5F, NAN}, 2);
    ingot_write_begin_array(&out, "a");
    ingot_write_signed(&out, NULL, -1);
    ingot_write_hex(&out, NULL, "\x0f\xa0", 2);
    ingot_write_end_array(&out);
    ingot_write_begin_object(&out, "e");
    ingot_write_end_object(&out);
    ingot_write_end_object(&out);
    ingot_write_bool(&out, NULL, true);
    assert_true(ingot_writer_finish(&out, NULL));
    assert_string_equal(text.data, expected);
    free(text.data);
}

TEST(indents_the_outer_levels) {
    check_sample(0, "{\"v\":[0.5,null],\"a\":[-1,\"0fa0\"],\"e\":{}}\ntrue\n");
    check_sample(1, "{\n  \"v\": [0.5, null],\n  \"a\": [-1, \"0fa0\"],\n  \"e\": {}\n}\ntrue\n");
    check_sample(9, "{\n  \"v\": [0.5, null],\n  \"a\": [\n    -1,\n    \"0fa0\"\n  ],\n  \"e\": {}\n}\ntrue\n");
}

TEST(escapes_controls_and_bad_bytes) {
    test_bytes text = {0};
    ingot_writer out;
    ingot_writer_start(&out, sink_into(&text), 0);
    ingot_write_string(&out, NULL, "\"\\\n\x1b\x7f\xc2\x9b\xc3\xa9\xff!\xe2\x82");
    assert_true(ingot_writer_finish(&out, NULL));
    assert_string_equal(text.data,
                        "\"\\\"\\\\\\n\\u001b\\u007f\\u009b\xc3\xa9\xef\xbf\xbd!\xef\xbf\xbd\xef\xbf\xbd\"\n");
    free(text.data);
}

TEST(keeps_order_around_large_writes) {
    static char large[40000];
    memset(large, 'b', sizeof large);
    test_bytes text = {0};
    ingot_writer out;
    ingot_writer_start(&out, sink_into(&text), 0);
    put_text(&out, "a");
    ingot_write_bytes(&out, large, sizeof large);
    put_unsigned(&out, 7);
    assert_true(ingot_writer_finish(&out, NULL));
    assert_int_equal(text.size, sizeof large + 2);
    assert_memory_equal(text.data, "ab", 2);
    assert_string_equal(text.data + sizeof large, "b7");
    free(text.data);
}

TEST(stops_at_the_first_failure) {
    int calls = 0;
    ingot_writer out;
    ingot_writer_start(&out, refusing_sink(&calls), 0);
    for (int i = 0; i < 20000; i++) put_text(&out, "text");
    ingot_error error;
    assert_false(ingot_writer_finish(&out, &error));
    assert_int_equal(error.code, INGOT_ERROR_FILE);
    assert_int_equal(calls, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(indents_the_outer_levels), cmocka_unit_test(escapes_controls_and_bad_bytes),
        cmocka_unit_test(keeps_order_around_large_writes), cmocka_unit_test(stops_at_the_first_failure)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
