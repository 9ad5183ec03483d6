// Fades from one clip to another over a second, and prints where the model is in each frame.
//
// Try it: cross_fade sample.glb Wave Dance
#include <stdio.h>

#include <ingot/ingot.h>
#include <ingot/pose.h>

enum {
    FRAMES = 10
};

static void fade(ingot_pose *pose, ingot_pose *next, const ingot_clip *from, const ingot_clip *to) {
    for (int frame = 0; frame <= FRAMES; frame++) {
        float time = (float)frame / FRAMES;
        float weight = time * time * (3 - 2 * time);  // Eases in and out.

        ingot_pose_sample(pose, from, from->start + time, INGOT_PLAYBACK_LOOP);
        ingot_pose_sample(next, to, to->start + time, INGOT_PLAYBACK_LOOP);
        ingot_pose_blend(pose, next, weight, NULL);
        ingot_pose_update(pose, NULL);

        // A renderer would now upload pose->palettes[skin], and draw with ingot_pose_placement.
        ingot_box box = ingot_pose_bounds(pose);
        printf("%.1f s  %3.0f%% %s  from (%.3f, %.3f, %.3f) to (%.3f, %.3f, %.3f)\n", time, 100 * weight, to->name,
               box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z);
    }
}

static bool play(const ingot_model *model, const char *first, const char *second) {
    uint32_t from = ingot_find_clip(model, first), to = ingot_find_clip(model, second);
    if (from == INGOT_NONE || to == INGOT_NONE) {
        fprintf(stderr, "there is no clip %s\n", from == INGOT_NONE ? first : second);
        return false;
    }
    // The only allocations: the frames make none.
    ingot_error error;
    ingot_pose *pose = ingot_pose_create(model, NULL, &error);
    ingot_pose *next = pose ? ingot_pose_create(model, NULL, &error) : NULL;
    bool ready = next != NULL;
    if (ready) fade(pose, next, &model->clips[from], &model->clips[to]);
    if (!ready) fprintf(stderr, "%s\n", error.message);
    ingot_pose_free(next);
    ingot_pose_free(pose);
    return ready;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: %s FILE FIRST_CLIP SECOND_CLIP\n", argv[0]);
        return 2;
    }
    ingot_error error;
    const ingot_model *model = ingot_load_file(argv[1], NULL, &error);
    if (!model) fprintf(stderr, "%s: %s\n", argv[1], error.message);
    bool played = model && play(model, argv[2], argv[3]);
    ingot_free(model);
    return played ? 0 : 1;
}
