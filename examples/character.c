// A character that plays a clip from another file, is carried along by the clip's root motion, and holds a weapon.
//
// Try it: character sample.glb sample.glb Dance Hips Elbow.R level.glb
#include <stdio.h>

#include <ingot/character.h>
#include <ingot/ingot.h>

enum {
    FRAMES = 12,
    FRAMES_PER_SECOND = 4
};

static void play(ingot_pose *pose, const ingot_clip *clip, ingot_motion_root root, uint32_t hand,
                 const ingot_model *weapon) {
    ingot_mat4 place = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    double before = clip->start;
    for (int frame = 0; frame <= FRAMES; frame++) {
        // The clip moves the character, where a game could now test for walls. The pose stays on the spot.
        double now = clip->start + (double)frame / FRAMES_PER_SECOND;
        ingot_transform motion = ingot_root_motion(pose->model, clip, &root, before, now, INGOT_PLAYBACK_LOOP);
        ingot_mat4 step = ingot_matrix_from_transform(&motion);
        place = ingot_matrix_multiply(&place, &step);
        before = now;

        ingot_pose_sample(pose, clip, now, INGOT_PLAYBACK_LOOP);
        ingot_pose_remove_root_motion(pose, clip, &root);
        ingot_pose_update(pose, &place);
        printf("%.2f s  stands at (%.3f, %.3f, %.3f)\n", now, place.m[12], place.m[13], place.m[14]);

        // A renderer would draw each of the weapon's meshes with this matrix.
        for (uint32_t i = 0; i < weapon->instance_count; i++) {
            ingot_mat4 world = ingot_matrix_multiply(&pose->world[hand], &weapon->instances[i].world);
            printf("        holds %s at (%.3f, %.3f, %.3f)\n", weapon->meshes[weapon->instances[i].mesh].name,
                   world.m[12], world.m[13], world.m[14]);
        }
    }
}

static bool is_found(uint32_t index, const char *name) {
    if (index == INGOT_NONE) fprintf(stderr, "nothing is named %s\n", name);
    return index != INGOT_NONE;
}

// `names` are those of the clip, the root and the hand.
static bool animate(const ingot_model *model, const ingot_clip_library *library, const ingot_model *weapon,
                    char **names) {
    // Once for each kind of character. Every character of the kind has only a pose of its own.
    ingot_error error;
    const ingot_bound_clips *bound = ingot_bind_clips(model, library, NULL, &error);
    ingot_pose *pose = bound ? ingot_pose_create(model, NULL, &error) : NULL;
    if (!pose) fprintf(stderr, "%s\n", error.message);
    for (uint32_t i = 0; bound && i < bound->report.warning_count; i++) {
        fprintf(stderr, "warning: %s\n", bound->report.entries[i].message);
    }

    uint32_t clip = ingot_find_clip(library->model, names[0]);
    uint32_t root = ingot_find_node(model, names[1]), hand = ingot_find_node(model, names[2]);
    bool ready = pose && is_found(clip, names[0]) && is_found(root, names[1]) && is_found(hand, names[2]);
    if (ready) play(pose, &bound->clips[clip], (ingot_motion_root){.node = root}, hand, weapon);
    ingot_pose_free(pose);
    ingot_bound_clips_free(bound);
    return ready;
}

static const ingot_model *load(const char *path) {
    ingot_error error;
    const ingot_model *model = ingot_load_file(path, NULL, &error);
    if (!model) fprintf(stderr, "%s: %s\n", path, error.message);
    return model;
}

int main(int argc, char **argv) {
    if (argc != 7) {
        fprintf(stderr, "usage: %s CHARACTER CLIP_FILE CLIP ROOT_NODE HAND_NODE WEAPON\n", argv[0]);
        return 2;
    }
    const ingot_model *model = load(argv[1]), *clips = load(argv[2]), *weapon = load(argv[6]);
    ingot_clip_library library = {.model = clips, .path = argv[2], .retarget = true};
    bool played = model && clips && weapon && animate(model, &library, weapon, argv + 3);
    ingot_free(weapon);
    ingot_free(clips);
    ingot_free(model);
    return played ? 0 : 1;
}
