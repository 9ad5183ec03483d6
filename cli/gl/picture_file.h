// A finished picture: its PNG, and the JSON that describes its camera.
#ifndef INGOT_CLI_GL_PICTURE_FILE_H
#define INGOT_CLI_GL_PICTURE_FILE_H

#include "gl/picture.h"

// These take what a target's read calls give. On failure they print the error and return false.
bool write_colors(const picture *settings, const uint8_t *rgba, const char *path);
bool write_depths(const picture *settings, const float *depths, const char *path);

void print_picture_json(const picture *settings, const char *source, const char *path, uint32_t view);

#endif
