// Real Basis Universal files must give the RGBA8 that three.js's transcoder does, in every level.
#include "support/ktx2.h"

static void check_rgba(const char *path, uint32_t hash) {
    test_bytes file = read_whole_file(path);
    assert_non_null(file.data);
    ingot_gpu_texture texture = transcode_or_fail(file, 0, NULL);
    assert_int_equal(hash_levels(&texture), hash);
    free_transcoded(&texture);
    free(file.data);
}

#define SNEAKER(name) CORPUS "more/ktx2/sneaker/" name ".ktx2"

TEST(etc1s_equals_the_reference) {
    check_rgba(SNEAKER("collar_insole_normal"), 0x1545a7a4);
    check_rgba(SNEAKER("dome"), 0x1e5cce29);
    check_rgba(SNEAKER("lace_tongue_normal"), 0xe6a95a84);
    check_rgba(SNEAKER("shadow"), 0x2c1fea82);
    check_rgba(SNEAKER("white_rubber_normal_v2"), 0xa2b2b5ae);
}

TEST(uastc_equals_the_reference) {
    if (!INGOT_HAVE_ZSTD) skip();
    check_rgba(SNEAKER("leather_bump_v5"), 0x22564a66);
}

int main(void) {
    require_corpus("more/ktx2");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(etc1s_equals_the_reference),
        cmocka_unit_test(uastc_equals_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
