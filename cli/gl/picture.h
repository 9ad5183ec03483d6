// What render and view both do: read the picture's options, aim the camera, and say what is not drawn.
#ifndef INGOT_CLI_GL_PICTURE_H
#define INGOT_CLI_GL_PICTURE_H

#include "cli.h"
#include "ingot/gl.h"

typedef struct picture {
    uint32_t width, height, samples;
    ingot_vec4 background;
    ingot_gl_view view;      // Without its matrices.
    ingot_gl_camera camera;  // As far as it was given.
    const char *panorama;    // The file that --environment names, or NULL.
    bool has_eye, has_target, shows_skeleton, is_plain;
} picture;

// Replaces the size and the samples that `settings` holds where the options give others, and fills in the rest. Ends
// the program on wrong usage.
void read_picture_options(picture *settings, const cli_call *call);

static inline float aspect_ratio_of(const picture *settings) {
    return (float)settings->width / (float)settings->height;
}

ingot_gl_framing_options framing_options(const picture *settings);
// Where --eye and --target say, or else the framing's own.
ingot_gl_camera aim_camera(const picture *settings, const ingot_gl_framing *framing);
// Sets the view's matrices, with clip planes that hold `bounds`.
void look_through(picture *settings, const ingot_gl_camera *camera, ingot_box bounds);
ingot_gl_look choose_look(const picture *settings, const ingot_gl_framing *framing);
bool shows_skeleton(const picture *settings, const ingot_model *model);

// The distance along the line of sight for a value of the depth buffer. At 1 it is infinite without a far plane.
double distance_at_depth(const ingot_mat4 *projection, double depth);

// The variant with this number or name. If there is none, prints those that there are and returns INGOT_NONE.
uint32_t find_variant(const ingot_model *model, const char *path, const char *wanted);

// These print a line to standard error for each thing that the picture lacks.
void print_undrawn_extensions(const ingot_model *model, const char *path);
void print_undrawn_image(const ingot_model *model, const char *path, uint32_t image, const char *failure);

// Gives the context the panorama, if there is one. On failure prints the error.
bool load_panorama(ingot_gl *gl, const picture *settings);

// Uploads, and unless it `is_quiet` prints what will not be drawn. On failure prints the error and returns NULL.
ingot_gl_model *upload_model(ingot_gl *gl, const cli_call *call, const ingot_model *model, const char *path,
                             bool is_quiet);

#endif
