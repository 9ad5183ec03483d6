// A host program's locale changes nothing that ingot reads or writes.
#include <locale.h>

#include "ingot/dump.h"
#include "ingot/obj.h"
#include "robustness/fixtures.h"
#include "support/document.h"

// Each fixture's files, its dump and its OBJ.
static test_bytes write_everything(void) {
    test_bytes text = {0};
    fixture made;
    for (size_t i = 0; make_fixture(&made, i); i++) {
        for (size_t k = 0; k < made.file_count; k++)
            append_bytes(&text, made.files[k].bytes.data, made.files[k].bytes.size);
        const ingot_model *model = try_fixture(&made, (ingot_host){0}, NULL);
        assert_non_null(model);
        assert_true(ingot_dump_model(model, sink_into(&text), NULL));
        assert_true(ingot_export_obj(model, NULL, sink_into(&text), NULL));
        ingot_free(model);
        free_fixture(&made);
    }
    return text;
}

TEST(a_decimal_comma_changes_nothing) {
    if (!setlocale(LC_ALL, "de_DE") && !setlocale(LC_ALL, "de_DE.UTF-8")) skip();
    char half[8];
    (void)snprintf(half, sizeof half, "%.1f", 0.5);
    assert_string_equal(half, "0,5");
    // The fixtures' own bounds are whole numbers, which printf writes alike everywhere.
    test_bytes with_comma = write_everything();
    const ingot_model *model = load_valid(&(test_document){0}, "'nodes':[{'translation':[0.5,1.25,-2.5e-1]}]");
    assert_floats(&model->nodes[0].transform.translation, 0, 0.5, 1.25, -0.25);
    ingot_free(model);

    assert_non_null(setlocale(LC_ALL, "C"));
    test_bytes with_point = write_everything();
    assert_int_equal(with_comma.size, with_point.size);
    assert_memory_equal(with_comma.data, with_point.data, with_point.size);
    free(with_comma.data);
    free(with_point.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_decimal_comma_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
