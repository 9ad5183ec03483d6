// The public matrix functions.
#include "support/testing.h"

// Doubles x, turns a quarter about z, and moves by (1, 2, 3).
static const ingot_transform PARTS = {{1, 2, 3}, {0, 0, 0.70710678F, 0.70710678F}, {2, 1, 1}};

TEST(a_transform_scales_then_rotates_then_translates) {
    ingot_mat4 matrix = ingot_matrix_from_transform(&PARTS);
    assert_floats(&matrix, 1e-6, 0, 2, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1);
}

TEST(a_product_applies_its_right_side_first) {
    ingot_mat4 first = ingot_matrix_from_transform(&PARTS);
    const ingot_mat4 projection = {{3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0}};
    ingot_mat4 product = ingot_matrix_multiply(&projection, &first);
    assert_floats(&product, 1e-6, 0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 1, -1, 3, 2, 3, -3);
}

TEST(an_inverse_undoes_the_matrix_even_in_place) {
    ingot_mat4 matrix = ingot_matrix_from_transform(&PARTS);
    assert_true(ingot_matrix_invert_affine(&matrix, &matrix));
    assert_floats(&matrix, 1e-6, 0, -1, 0, 0, 0.5, 0, 0, 0, 0, 0, 1, 0, -1, 1, -3, 1);
}

TEST(a_flat_matrix_gives_the_identity) {
    const ingot_mat4 flat = {{1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 1, 0, 5, 5, 5, 1}};
    ingot_mat4 inverse;
    assert_false(ingot_matrix_invert_affine(&inverse, &flat));
    assert_floats(&inverse, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transform_scales_then_rotates_then_translates),
        cmocka_unit_test(a_product_applies_its_right_side_first),
        cmocka_unit_test(an_inverse_undoes_the_matrix_even_in_place),
        cmocka_unit_test(a_flat_matrix_gives_the_identity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
