// A build without INGOT_WITH_XNA recognises CNJ, and says how to get it.
#include "ingot/xna.h"
#include "support/document.h"

static void expect_refusal(const ingot_error *error) {
    assert_int_equal(error->code, INGOT_ERROR_UNSUPPORTED);
    assert_non_null(strstr(error->message, "INGOT_WITH_XNA"));
}

TEST(a_descriptor_is_refused_as_unsupported) {
    ingot_error error;
    assert_null(ingot_load_file(SOURCE_DIR "/tests/compatibility/models/cnj/rich_static.cnj", NULL, &error));
    expect_refusal(&error);
}

TEST(converting_and_saving_are_refused_as_unsupported) {
    ingot_error error;
    const ingot_model *model = ingot_load_file(BUILD_DIR "/sample.glb", NULL, &error);
    assert_non_null(model);
    assert_null(ingot_cnj_convert(model, "sample", NULL, &error));
    expect_refusal(&error);
    assert_null(ingot_cnb_convert(model, "sample", NULL, &error));
    expect_refusal(&error);
    assert_null(ingot_xnb_convert(model, "sample", NULL, &error));
    expect_refusal(&error);
    ingot_free(model);

    error = (ingot_error){0};
    assert_false(ingot_cnj_save(&(ingot_cnj){0}, BUILD_DIR, NULL, &error));
    expect_refusal(&error);
    assert_null(ingot_cnj_code_at(0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_descriptor_is_refused_as_unsupported),
        cmocka_unit_test(converting_and_saving_are_refused_as_unsupported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
