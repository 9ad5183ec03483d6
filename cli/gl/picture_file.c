// Writes colours as 8-bit RGBA, and depths as 16-bit grey in the way of depth cameras: in proportion to the distance
// along the line of sight, with 0 where there is nothing.
#include "gl/picture_file.h"

#include <math.h>

#include "ingot/output.h"

static bool write_png(const picture *settings, const void *pixels, const ingot_png_options *options, const char *path) {
    ingot_error error;
    ingot_output output;
    cli_defer_interruptions();
    bool written = ingot_output_open(&output, path, INGOT_OUTPUT_REPLACE | INGOT_OUTPUT_MAKE_FOLDERS, &error);
    if (written) {
        ingot_sink sink = ingot_output_sink(&output);
        bool complete = ingot_encode_png(pixels, settings->width, settings->height, options, sink, &error);
        written = ingot_output_close(&output, complete && !cli_is_interrupted(), &error);
    }
    cli_allow_interruptions();
    if (!written && error.code != INGOT_OK) cli_print_error(path, &error);
    return written;
}

bool write_colors(const picture *settings, const uint8_t *rgba, const char *path) {
    return write_png(settings, rgba, NULL, path);
}

// The distance for each step of grey. The far plane is white.
static double depth_scale(const picture *settings) {
    return distance_at_depth(&settings->view.projection, 1) / UINT16_MAX;
}

bool write_depths(const picture *settings, const float *depths, const char *path) {
    size_t count = (size_t)settings->width * settings->height;
    uint16_t *steps = cli_allocate(count, sizeof *steps);
    double scale = depth_scale(settings);
    for (size_t i = 0; i < count; i++) {
        if (depths[i] >= 1) continue;
        double distance = distance_at_depth(&settings->view.projection, depths[i]);
        steps[i] = (uint16_t)fmin(fmax(round(distance / scale), 1), UINT16_MAX);
    }
    bool written = write_png(settings, steps, &(ingot_png_options){.channel_count = 1, .bit_depth = 16}, path);
    free(steps);
    return written;
}

void print_picture_json(const picture *settings, const char *source, const char *path, uint32_t view) {
    const ingot_mat4 *projection = &settings->view.projection;
    ingot_mat4 camera;
    ingot_matrix_invert_affine(&camera, &settings->view.view);
    ingot_writer writer;
    ingot_writer_start(&writer, cli_stream_sink(stdout), 0);
    ingot_write_begin_object(&writer, NULL);
    ingot_write_string(&writer, "file", source);
    ingot_write_bool(&writer, "ok", true);
    ingot_write_string(&writer, "output", path);
    ingot_write_unsigned(&writer, "view", view);
    ingot_write_unsigned(&writer, "width", settings->width);
    ingot_write_unsigned(&writer, "height", settings->height);
    ingot_write_floats(&writer, "view_matrix", settings->view.view.m, 16);
    ingot_write_floats(&writer, "camera_matrix", camera.m, 16);
    ingot_write_floats(&writer, "projection_matrix", projection->m, 16);
    ingot_write_float(&writer, "near", (float)distance_at_depth(projection, 0));
    ingot_write_float(&writer, "far", (float)distance_at_depth(projection, 1));
    if (settings->view.pass == INGOT_GL_PASS_DEPTH) ingot_write_double(&writer, "depth_scale", depth_scale(settings));
    ingot_write_end_object(&writer);
    cli_progress_clear();
    ingot_writer_finish(&writer, NULL);
}
