// Finds the clip that --clip names, and samples it at --time into a new pose.
#include "clips.h"

#include <string.h>

static void list_clips(const ingot_model *model) {
    for (uint32_t i = 0; i < model->clip_count; i++) {
        const ingot_clip *clip = &model->clips[i];
        cli_text(stderr, CLI_PLAIN, "%4u  %s", i, *clip->name ? clip->name : "(no name)");
        cli_line(stderr, CLI_DIM, "  %g to %g s", (double)clip->start, (double)clip->end);
    }
}

uint32_t cli_find_clip(const ingot_model *model, const char *path, const char *wanted) {
    // A number goes before a name that looks like one, so that every clip can be reached.
    if (*wanted && strspn(wanted, "0123456789") == strlen(wanted)) {
        unsigned long long number = strtoull(wanted, NULL, 10);
        if (number < model->clip_count) return (uint32_t)number;
    }
    uint32_t named = *wanted ? ingot_find_clip(model, wanted) : INGOT_NONE;
    if (named != INGOT_NONE) return named;
    cli_fail("%s has no clip '%s'. %s", path, wanted, model->clip_count ? "Its clips are:" : "It has no clips at all.");
    list_clips(model);
    return INGOT_NONE;
}

void cli_check_pose_options(const cli_call *call) {
    cli_number(call, "--time", 0);
    if (cli_value(call, "--time") && !cli_value(call, "--clip")) cli_usage_error(call, "--time needs --clip");
}

ingot_pose *cli_pose(const cli_call *call, const ingot_model *model, const char *path) {
    const char *wanted = cli_value(call, "--clip");
    uint32_t index = wanted ? cli_find_clip(model, path, wanted) : INGOT_NONE;
    if (wanted && index == INGOT_NONE) return NULL;
    ingot_error error;
    ingot_pose *pose = ingot_pose_create(model, NULL, &error);
    if (!pose) cli_print_error(path, &error);
    if (pose) pose->portable = cli_flag(call, "--portable");
    if (!pose || !wanted) return pose;
    const ingot_clip *clip = &model->clips[index];
    ingot_pose_sample(pose, clip, cli_number(call, "--time", clip->start), INGOT_PLAYBACK_CLAMP);
    ingot_pose_update(pose, NULL);
    return pose;
}
