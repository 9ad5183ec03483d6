// The clips of one real character on another, and packed.
#include "packed_clips_testing.h"
#include "support/hosts.h"
#include "support/processing.h"
#include "support/skeletons.h"

#define MAGE CORPUS "real/kaykit/Mage/Mage.glb"
#define KNIGHT CORPUS "real/kaykit/Knight/Knight.glb"

TEST(the_mages_clips_pose_the_knight_as_they_pose_the_mage) {
    const ingot_model *mage = load_file(MAGE, NULL), *knight = load_file(KNIGHT, NULL);
    const ingot_model *pack = copy_skeleton(mage, (skeleton_recipe){1, "mixamorig:", .keeps_clips = true});
    uint32_t first = knight->clip_count;
    knight = replace_model(knight, (ingot_process_options){.clip_libraries = &(ingot_clip_library){.model = pack},
                                                           .clip_library_count = 1});
    ingot_free(pack);
    assert_int_equal(knight->clip_count, first + mage->clip_count);
    assert_null(ingot_report_find(&knight->report, "clip-skeleton-differs"));
    for (uint32_t step = 0; step < 5 * mage->clip_count; step++) {
        double time = (double)mage->clips[step / 5].end * (step % 5) / 4.3;
        ingot_pose *expected = pose_at(mage, step / 5, time), *actual = pose_at(knight, first + step / 5, time);
        for (uint32_t j = 0; j < mage->skins[0].joint_count; j++) {
            uint32_t joint = mage->skins[0].joints[j], own = ingot_find_node(knight, mage->nodes[joint].name);
            for (size_t i = 0; i < 16; i++) assert_near(actual->world[own].m[i], expected->world[joint].m[i], 0);
        }
        ingot_pose_free(expected);
        ingot_pose_free(actual);
    }
    ingot_free(knight);
    ingot_free(mage);
}

TEST(retargeted_bones_point_as_the_mages_do) {
    const ingot_model *mage = load_file(MAGE, NULL);
    for (uint64_t seed = 1; seed <= 3; seed++) {
        const ingot_model *other = copy_skeleton(mage, (skeleton_recipe){seed, .is_rebuilt = true});
        const ingot_bound_clips *bound = bind_clips(other, (ingot_clip_library){mage, .retarget = true});
        double worst = worst_bone_angle(other, mage, bound, "hips");
        print_message("worst angle: %.4f degrees\n", worst);
        assert_near(worst, 0, 1);
        ingot_bound_clips_free(bound);
        ingot_free(other);
    }
    ingot_free(mage);
}

// The bound is what ozz-animation is reported to need for them.
TEST(the_knights_clips_are_small_when_packed) {
    const ingot_model *knight = replace_model(
        load_file(KNIGHT, NULL), (ingot_process_options){.quantize = true, .reduce_keys = true, .key_error = 0.001F});
    call_counter memory = {0};
    const ingot_packed_clips *packed = ingot_pack_clips(knight->clips, knight->clip_count, NULL,
                                                        &(ingot_host){.allocator = counting_allocator(&memory)}, NULL);
    print_message("held: %llu bytes\n", (unsigned long long)memory.held);
    // A stress build gives each array a block of its own.
    assert_in_range(memory.held, 1, THRESHOLD(651000, 1000000));
    assert_plays_alike(packed, knight, knight);
    ingot_packed_clips_free(packed);
    ingot_free(knight);
}

int main(void) {
    require_corpus("real");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mages_clips_pose_the_knight_as_they_pose_the_mage),
        cmocka_unit_test(retargeted_bones_point_as_the_mages_do),
        cmocka_unit_test(the_knights_clips_are_small_when_packed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
