// A probe that wrongly said no would change no result, only the speed. So it is held to the compiler's own.
#include "base/compiler.h"
#include "support/testing.h"

TEST(vectors_are_used_where_the_processor_has_them) {
#if defined(HAVE_X86_KERNELS) && (defined(_MSC_VER) || defined(__APPLE__))
    skip();  // These may lack the compiler's probe.
#elif defined(HAVE_X86_KERNELS)
    assert_int_equal(ingot__use_vectors(false), __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"));
#elif defined(HAVE_NEON_KERNELS)
    assert_true(ingot__use_vectors(false));
#else
    assert_false(ingot__use_vectors(false));
#endif
}

TEST(portable_code_uses_none) {
    assert_false(ingot__use_vectors(true));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(vectors_are_used_where_the_processor_has_them),
                                       cmocka_unit_test(portable_code_uses_none)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
