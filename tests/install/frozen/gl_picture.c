// Draws a model with ingot_gl, with no window, and writes the picture as a PNG.
//
// Try it: gl_picture sample.glb example_picture.png
#include <stdio.h>

#include "ingot/gl.h"
#include "ingot/ingot.h"
#include "ingot/output.h"

enum {
    SIZE = 256
};

static bool draw(uint8_t *rgba, ingot_gl *gl, const ingot_pose *pose, ingot_error *error) {
    const ingot_model *model = pose->model;
    ingot_box bounds = ingot_pose_bounds(pose);
    ingot_gl_camera camera = {.yfov = 0.6F, .space = model->space};
    ingot_gl_view view = {0};
    ingot_gl_camera_frame(&camera, bounds, 1);
    ingot_gl_view_from_camera(&view, &camera, bounds, 1);

    ingot_gl_model *uploaded = ingot_gl_upload(gl, model, NULL, error);
    ingot_gl_target *target = uploaded ? ingot_gl_target_create(gl, SIZE, SIZE, 4, error) : NULL;
    if (target) ingot_gl_target_begin(target, (ingot_vec4){1, 1, 1, 1});
    bool drawn = target && ingot_gl_draw(gl, &(ingot_gl_item){.model = uploaded, .pose = pose}, 1, &view, error) &&
                 ingot_gl_target_read(target, rgba, error);
    ingot_gl_target_free(target);
    ingot_gl_model_free(uploaded);
    return drawn;
}

static bool save(const char *path, const uint8_t *rgba, ingot_error *error) {
    ingot_output output;
    if (!ingot_output_open(&output, path, INGOT_OUTPUT_REPLACE, error)) return false;
    ingot_sink sink = ingot_output_sink(&output);
    return ingot_output_close(&output, ingot_encode_png(rgba, SIZE, SIZE, NULL, sink, error), error);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: gl_picture MODEL OUT.png\n", stderr);
        return 2;
    }
    static uint8_t rgba[SIZE * SIZE * 4];
    ingot_error error;
    const ingot_model *model = ingot_load_file(argv[1], NULL, &error);
    ingot_pose *pose = model ? ingot_pose_create(model, NULL, &error) : NULL;
    ingot_gl *gl = pose ? ingot_gl_create_headless(NULL, &error) : NULL;
    bool done = gl && draw(rgba, gl, pose, &error) && save(argv[2], rgba, &error);
    if (!done) fprintf(stderr, "%s\n", error.message);
    ingot_gl_free(gl);
    ingot_pose_free(pose);
    ingot_free(model);
    return done ? 0 : 1;
}
