#include "canvas.h"
#include "support/hosts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

ingot_gl *test_gl;
static call_counter allocations;

void fail_allocation_after(int count) {
    if (count >= 0)
        fail_call_after(&allocations, (uint64_t)count);
    else
        allocations.last_failure = 0;
}

bool open_canvas(void) {
    ingot_error error = {.message = "the tests need PNG"};
    if (ingot_can_decode(INGOT_IMAGE_FORMAT_PNG)) {
        ingot_allocator allocator = counting_allocator(&allocations);
        test_gl = ingot_gl_create_headless(&allocator, &error);
    }
    if (!test_gl) printf("skipped: %s\n", error.message);
    return test_gl;
}

int close_canvas(int status) {
    ingot_gl_free(test_gl);
    if (allocations.held) printf("%zu bytes were never released\n", (size_t)allocations.held);
    return status || allocations.held;
}

test_document quad_document(void) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", -0.5F, -0.5F, 0, 0.5F, -0.5F, 0, 0.5F, 0.5F, 0, -0.5F, 0.5F, 0);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    ADD_FLOATS(&doc, "VEC2", 0, 1, 1, 1, 1, 0, 0, 0);
    ADD_SHORTS(&doc, "SCALAR", 0, 1, 2, 0, 2, 3);
    return doc;
}

void add_image(test_document *doc, const uint8_t *rgba, uint32_t width, uint32_t height) {
    test_bytes png = {0};
    assert_true(ingot_encode_png(rgba, width, height, NULL, sink_into(&png), NULL));
    add_view(doc, png.data, png.size, "");
    free(png.data);
}

void add_four_colors(test_document *doc) {
    add_image(doc, (const uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 128, 128, 128, 0}, 2, 2);
}

const ingot_model *load_scene(test_document *doc, const char *members, const ingot_load_options *options) {
    test_bytes json = {0};
    const char *separator = "'extensionsUsed':[";
    for (uint32_t i = 0; ingot_extension_at(i); i++) {
        if (!strstr(members, ingot_extension_at(i)->name)) continue;
        append_json(&json, "%s'%s'", separator, ingot_extension_at(i)->name);
        separator = ",";
    }
    append_json(&json, "%s%s", json.size ? "]," : "", members);
    const ingot_model *model = load_document(doc, json.data, options);
    free(json.data);
    return model;
}

ingot_gl_view front_view(ingot_gl_pass pass, ingot_gl_environment environment) {
    ingot_camera camera = {.projection = INGOT_PROJECTION_ORTHOGRAPHIC, .xmag = 1, .ymag = 1, .znear = 1, .zfar = 9};
    return (ingot_gl_view){.view = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -5, 1}},
                           .projection = ingot_camera_projection(&camera, 1, INGOT_DEPTH_MINUS_ONE_TO_ONE),
                           .pass = pass,
                           .environment = environment};
}

canvas draw_pose(const ingot_pose *pose, const ingot_gl_view *view, uint32_t variant) {
    return draw_with_look(pose, view, variant, NULL);
}

canvas draw_with_look(const ingot_pose *pose, const ingot_gl_view *view, uint32_t variant, const ingot_gl_look *look) {
    ingot_error error;
    canvas picture = {0};
    ingot_gl_target *target = ingot_gl_target_create(test_gl, CANVAS_SIZE, CANVAS_SIZE, 1, &error);
    ingot_gl_model *uploaded = target ? ingot_gl_upload(test_gl, pose->model, NULL, &error) : NULL;
    if (target) ingot_gl_target_begin(target, (ingot_vec4){0, 0, 0, 0});
    ingot_gl_item item = {uploaded, pose, variant != INGOT_NONE, variant};
    if (!uploaded || !ingot_gl_draw_with_look(test_gl, &item, 1, view, look, &error) ||
        !ingot_gl_target_read(target, &picture.pixels[0][0][0], &error)) {
        fail_msg("%s", error.message);
    }
    ingot_gl_model_free(uploaded);
    ingot_gl_target_free(target);
    return picture;
}

canvas draw_and_free(const ingot_model *model, ingot_gl_view view) {
    ingot_pose *pose = ingot_pose_create(model, NULL, NULL);
    canvas picture = draw_pose(pose, &view, INGOT_NONE);
    ingot_pose_free(pose);
    ingot_free(model);
    return picture;
}

const uint8_t *pixel_at(const canvas *picture, float x, float y) {
    return picture->pixels[(int)((1 - y) * CANVAS_SIZE / 2)][(int)((1 + x) * CANVAS_SIZE / 2)];
}

void check_pixel(const uint8_t *pixel, const double *expected, const char *file, int line) {
    const float channels[] = {pixel[0], pixel[1], pixel[2], pixel[3]};
    check_floats(channels, expected, 4, 2, "the pixel", file, line);
}

double radiance_of(const uint8_t *pixel) {
    double encoded = pixel[1] / 255.0;
    double mapped = encoded < 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
    return mapped < 0.04 ? sqrt(mapped / 6.25) : mapped + 0.04;
}
