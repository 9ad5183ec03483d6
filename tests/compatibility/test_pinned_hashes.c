// Holds imports to the model hashes in hashes.txt, so that all routes and platforms cannot drift together.
//
// A line has a file of models/ and its hash, or the code of its refusal, under each set of options below. Change a
// hash only where a wrong result was corrected, and say so in the commit. A failure prints the line as it would now be.
#include <inttypes.h>

#include "support/document.h"

#define FOLDER SOURCE_DIR "/tests/compatibility/"

static const ingot_load_options OPTION_SETS[] = {
    {.strict = false},
    {.space = {INGOT_AXIS_NEGATIVE_X, .uv_origin_bottom_left = true}, .tangents = INGOT_TANGENTS_ALWAYS},
    {.space = {INGOT_AXIS_POSITIVE_X, INGOT_AXIS_POSITIVE_Z, INGOT_AXIS_POSITIVE_Y, 100, .origin = {1, 2, 3}}},
    {.smooth_normals = true, .tangents = INGOT_TANGENTS_NEVER, .skip_images = true},
    {.max_influences = 2, .max_joints_per_draw = 6, .keep_accessors = true},
};

// Writes the line of hashes.txt for `name`. False if this build lacks a part that the file needs.
static bool make_line(char line[256], const char *name) {
    char path[512];
    (void)snprintf(path, sizeof path, FOLDER "models/%s", name);
    size_t length = (size_t)snprintf(line, 256, "%s", name);
    for (size_t i = 0; i < COUNT_OF(OPTION_SETS); i++) {
        ingot_error error;
        const ingot_model *model = try_load_file(path, &OPTION_SETS[i], &error);
        if (error.code == INGOT_ERROR_UNSUPPORTED && !(INGOT_HAVE_DRACO && INGOT_HAVE_MESHOPT && INGOT_HAVE_XNA))
            return false;
        if (model)
            length += (size_t)snprintf(line + length, 256 - length, " %016" PRIx64, ingot_model_hash(model));
        else
            length += (size_t)snprintf(line + length, 256 - length, " %s", ingot_error_code_name(error.code));
        ingot_free(model);
    }
    return true;
}

TEST(every_model_has_its_pinned_hashes) {
    FILE *pins = fopen(FOLDER "hashes.txt", "r");
    assert_non_null(pins);
    size_t checked = 0, changed = 0;
    for (char pinned[256]; fgets(pinned, sizeof pinned, pins);) {
        pinned[strcspn(pinned, "\r\n")] = '\0';
        char name[128], line[256];
        (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(pinned, " "), pinned);
        if (!make_line(line, name)) continue;
        checked++;
        if (strcmp(line, pinned) == 0) continue;
        print_error("%s\n", line);
        changed++;
    }
    (void)fclose(pins);
    assert_true(checked > 0);
    assert_int_equal(changed, 0);
}

int main(void) {
    // Large accessors are decoded, and so reported, first. A stress build counts nearly all as large.
    if (THRESHOLD(false, true)) return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_model_has_its_pinned_hashes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
