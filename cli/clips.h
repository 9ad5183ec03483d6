// The options --clip and --time, for the commands that show a pose.
#ifndef INGOT_CLI_CLIPS_H
#define INGOT_CLI_CLIPS_H

#include "cli.h"
#include "ingot/pose.h"

// The clip with this number or name. If there is none, prints the clips that there are and returns INGOT_NONE.
uint32_t cli_find_clip(const ingot_model *model, const char *path, const char *wanted);

// Ends the program as wrong usage if the two options make no sense. Call it before loading.
void cli_check_pose_options(const cli_call *call);

// The pose that they ask for, up to date, for ingot_pose_free. On failure prints the error and returns NULL.
ingot_pose *cli_pose(const cli_call *call, const ingot_model *model, const char *path);

#endif
