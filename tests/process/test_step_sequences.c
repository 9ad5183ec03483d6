// Applies seeded random sequences of steps to every fixture, from its source and from its artifact. ingot_process
// checks the invariants of each result, and a sanitizer sees any array that is used after its model has gone.
#include "support/processing.h"
#include "support/rig.h"

#define PINNED SOURCE_DIR "/tests/compatibility/"

enum {
    SEQUENCES = THRESHOLD(12, 3),
    LONGEST_SEQUENCE = 4,
    RIG_COUNT = 4
};

static uint32_t pick(uint64_t *seed, uint32_t count) {
    return (uint32_t)(random_next(seed) >> 20) % count;
}

static ingot_space random_space(uint64_t *seed) {
    static const char *const axes[] = {"gltf", "unity", "blender", "unreal", "-z,x,-y"};
    static const float scales[] = {0, 100, 0.3F};
    ingot_space space = {.unit_scale = scales[pick(seed, COUNT_OF(scales))]};
    assert_true(ingot_space_parse_axes(&space, axes[pick(seed, COUNT_OF(axes))]));
    space.uv_origin_bottom_left = pick(seed, 2);
    space.reverse_winding = space.unit_scale == 100;
    space.origin[1] = pick(seed, 3);
    return space;
}

// Each step is named one time in three. The options may point to `space`.
static ingot_process_options random_steps(uint64_t *seed, ingot_space *space) {
    ingot_process_options options = {0};
    *space = random_space(seed);
    if (!pick(seed, 3)) options.tangents = true;
    if (!pick(seed, 3)) options.max_influences = 1 + pick(seed, 5);
    if (!pick(seed, 3)) {
        // The influences of a triangle's three corners always fit.
        options.max_influences = 1 + pick(seed, 3);
        options.max_joints_per_draw = 3 * options.max_influences + pick(seed, 4);
    }
    if (!pick(seed, 3)) options.space = space;
    if (!pick(seed, 3)) options.optimize = INGOT_HAVE_MESHOPT;
    if (!pick(seed, 3)) options.lod_count = INGOT_HAVE_MESHOPT * (1 + pick(seed, 3));
    options.lod = pick(seed, 3) ? 0 : 2;
    options.prune = !pick(seed, 3);
    options.quantize = !pick(seed, 3);
    options.normal_bits = 4 + pick(seed, 13);
    options.reduce_keys = !pick(seed, 3);
    options.key_error = 0.05F * (float)pick(seed, 2);
    options.meshlets = INGOT_HAVE_MESHOPT && !pick(seed, 3);
    options.drop_clips = !pick(seed, 6);
    return options;
}

// A chain of models, each made from the one before, with the hash that it had when it was made.
typedef struct chain {
    const ingot_model *models[LONGEST_SEQUENCE + 1];
    uint64_t hashes[LONGEST_SEQUENCE + 1];
    uint32_t count;
} chain;

static void append_model(chain *made, const ingot_model *model) {
    made->models[made->count] = model;
    made->hashes[made->count++] = ingot_model_hash(model);
}

// In a random order. No step and no freeing may have changed any that is left.
static void free_chain(chain *made, uint64_t *seed) {
    while (made->count > 0) {
        for (uint32_t i = 0; i < made->count; i++) assert_int_equal(ingot_model_hash(made->models[i]), made->hashes[i]);
        uint32_t chosen = pick(seed, made->count--);
        ingot_free(made->models[chosen]);
        made->models[chosen] = made->models[made->count];
        made->hashes[chosen] = made->hashes[made->count];
    }
}

// Takes over `source`. The second route goes through an artifact before every step, on other threads and kernels.
static void check_sequence(const ingot_model *source, const char *name, uint64_t seed) {
    chain direct = {0};
    append_model(&direct, source);
    const ingot_model *other = reopen_as_artifact(source);
    for (uint32_t length = 1 + pick(&seed, LONGEST_SEQUENCE); length > 0; length--) {
        ingot_space space;
        ingot_process_options options = random_steps(&seed, &space);
        ingot_clip_library library = {source, .retarget = length % 2};
        options.clip_libraries = &library;
        options.clip_library_count = seed % 3 == 0;
        options.host.thread_count = 1;
        append_model(&direct, process_model(direct.models[direct.count - 1], options));
        options.host = (ingot_host){.thread_count = 3, .portable = true};
        const ingot_model *processed = replace_model(other, options);
        other = reopen_as_artifact(processed);
        ingot_free(processed);
        if (ingot_model_hash(other) != direct.hashes[direct.count - 1])
            fail_msg("%s: the two routes differ after %u calls", name, direct.count - 1);
    }
    ingot_free(other);
    free_chain(&direct, &seed);
}

TEST(steps_in_any_order_suit_every_fixture) {
    FILE *pins = fopen(PINNED "hashes.txt", "r");
    assert_non_null(pins);
    uint64_t seed = 1, checked = 0;
    for (char line[256], path[512]; fgets(line, sizeof line, pins);) {
        (void)snprintf(path, sizeof path, PINNED "models/%.*s", (int)strcspn(line, " "), line);
        for (uint32_t i = 0; i < SEQUENCES; i++, checked++) {
            ingot_error error;
            const ingot_model *source = try_load_file(path, &(ingot_load_options){.keep_accessors = i % 2}, &error);
            if (error.code == INGOT_ERROR_UNSUPPORTED) break;
            assert_non_null(source);
            check_sequence(source, path, random_next(&seed));
        }
    }
    (void)fclose(pins);
    assert_true(checked >= 20 * SEQUENCES);
}

static const ingot_model *load_seeded_rig(uint64_t seed) {
    return load_rig((rig_recipe){seed, 24, 1 + (uint32_t)(seed % 2), .mirrored_bones = seed % 3 == 0}, NULL);
}

TEST(steps_in_any_order_suit_random_rigs) {
    for (uint64_t seed = 1; seed <= RIG_COUNT * SEQUENCES; seed++) check_sequence(load_seeded_rig(seed), "a rig", seed);
}

TEST(any_allocation_can_fail_and_any_report_can_cancel) {
    const ingot_model *source = load_seeded_rig(1);
    ingot_process_options options = {.prune = true,
                                     .quantize = true,
                                     .reduce_keys = true,
                                     .tangents = true,
                                     .max_influences = 2,
                                     .max_joints_per_draw = 8,
                                     .space = &(ingot_space){INGOT_AXIS_NEGATIVE_X, .origin = {1, 2, 3}},
                                     .optimize = INGOT_HAVE_MESHOPT,
                                     .lod_count = INGOT_HAVE_MESHOPT};
    assert_processing_fails_cleanly(source, options);
    ingot_free(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_in_any_order_suit_every_fixture),
        cmocka_unit_test(steps_in_any_order_suit_random_rigs),
        cmocka_unit_test(any_allocation_can_fail_and_any_report_can_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
