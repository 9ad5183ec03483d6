// gl.h: the camera, drawing and path tracing. Where there is no OpenGL 4.5, it exits with 77, which means skipped.
#include <dlfcn.h>

#include <ingot/gl.h>

#include "check.h"

enum {
    SIZE = 32
};

// The picture shows x and y from 0 to 2, and z from 1 to -1: the body, without the copies behind it.
static const ingot_gl_view FRONT = {
    .view = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, -1, -2, 1}},
    .projection = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, -2, 1}},
    .space = {.unit_scale = 1},
    .pass = INGOT_GL_PASS_SHADED,
    .environment = INGOT_GL_ENVIRONMENT_WHITE,
    .exposure = 0,
};
// A pixel on the body, and one beside it.
enum {
    INSIDE = (SIZE - 5) * SIZE + 4,
    OUTSIDE = 2 * SIZE - 2
};

static uint8_t picture[SIZE * SIZE][4];

static void check_camera(void) {
    ingot_box bounds = {{-1, -1, -1}, {3, 1, 1}};
    ingot_gl_camera camera = {.eye = {0, 0, 1}, .target = {0, 0, 0}, .yfov = 1, .space = FRONT.space};
    ingot_gl_camera_frame(&camera, bounds, 1);
    CHECK_FLOATS(&camera.target, 1, 0, 0);
    float distance = camera.eye.z;
    ingot_gl_camera_orbit(&camera, 1.5707964F, 0, 2);
    CHECK(distance > 2);
    CHECK_FLOATS(&camera.eye, 1 + 2 * distance, 0, 0);
    ingot_gl_camera_pan(&camera, 0, 0.5F);
    CHECK(fabsf(camera.target.y) > 1 && is_near(camera.eye.y, camera.target.y));
    ingot_gl_view view = FRONT;
    ingot_gl_view_from_camera(&view, &camera, bounds, 2);
    CHECK(is_near(view.projection.m[5], 1 / tan(0.5)) && is_near(view.projection.m[0], 0.5 / tan(0.5)));
}

static void begin(ingot_gl_target *target) {
    ingot_gl_target_begin(target, (ingot_vec4){0, 0, 0, 0});
}

// Returns the pixel on the body.
static const uint8_t *finish(ingot_gl_target *target) {
    CHECK(ingot_gl_target_read(target, picture[0], NULL) && picture[OUTSIDE][3] == 0);
    return picture[INSIDE];
}

static const uint8_t *draw(ingot_gl *gl, ingot_gl_target *target, const ingot_gl_item *item, ingot_gl_pass pass,
                           ingot_gl_environment environment) {
    ingot_gl_view view = FRONT;
    view.pass = pass;
    view.environment = environment;
    begin(target);
    CHECK(ingot_gl_draw(gl, item, 1, &view, NULL));
    return finish(target);
}

static void check_drawing(ingot_gl *gl, ingot_gl_target *target, const ingot_pose *pose) {
    ingot_gl_model *uploaded = ingot_gl_upload(gl, pose->model, NULL, NULL);
    CHECK(uploaded && ingot_gl_image_failure(uploaded, 2));
    ingot_gl_item item = {.model = uploaded, .pose = pose, .variant_is_set = false, .variant = 0};
    const uint8_t *pixel = draw(gl, target, &item, INGOT_GL_PASS_COLOR, INGOT_GL_ENVIRONMENT_NONE);
    CHECK(pixel[0] == 255 && pixel[1] == 0 && pixel[3] == 255);
    pixel = draw(gl, target, &item, INGOT_GL_PASS_NORMAL, INGOT_GL_ENVIRONMENT_NONE);
    CHECK(abs(pixel[0] - 128) <= 1 && pixel[2] == 255);
    pixel = draw(gl, target, &item, INGOT_GL_PASS_UV, INGOT_GL_ENVIRONMENT_NONE);
    CHECK(abs(pixel[0] - 72) <= 1 && abs(pixel[1] - 36) <= 1);
    pixel = draw(gl, target, &item, INGOT_GL_PASS_SHADED, INGOT_GL_ENVIRONMENT_STUDIO);
    CHECK(pixel[0] > 100 && pixel[1] < pixel[0] / 2);
    // The variant's green, times the red of the vertices.
    item.variant_is_set = true;
    pixel = draw(gl, target, &item, INGOT_GL_PASS_COLOR, INGOT_GL_ENVIRONMENT_NONE);
    CHECK(pixel[0] == 0 && pixel[3] == 255);
    ingot_gl_model_free(uploaded);

    begin(target);
    CHECK(ingot_gl_draw_skeleton(gl, pose, &FRONT, NULL) && finish(target)[3] == 0);
    size_t middle_of_bone = SIZE / 2 * SIZE + SIZE / 4;
    CHECK(picture[middle_of_bone][3] > 0 || picture[middle_of_bone - SIZE][3] > 0);
}

static void check_tracing(ingot_gl *gl, ingot_gl_target *target, const ingot_pose *pose) {
    ingot_flat_scene scene = {0};
    CHECK(ingot_flat_append(&scene, pose->model, NULL, NULL, NULL));
    ingot_gl_trace_options options = {.view = FRONT, .width = SIZE, .height = SIZE, .decode.host.thread_count = 1};
    ingot_gl_tracer *tracer = ingot_gl_tracer_create(gl, &scene, &pose, &options, NULL);
    ingot_flat_free(&scene);
    CHECK(tracer && (ingot_gl_tracer_image_failure(tracer, 0) == NULL) == ingot_can_decode(INGOT_IMAGE_FORMAT_PNG));
    static ingot_vec4 radiance[SIZE * SIZE];
    CHECK(ingot_gl_trace(tracer, 8, NULL, NULL) && ingot_gl_tracer_read(tracer, radiance, NULL));
    CHECK(radiance[INSIDE].w == 1 && radiance[INSIDE].x > 2 * radiance[INSIDE].y && radiance[OUTSIDE].w == 0);
    begin(target);
    CHECK(ingot_gl_tracer_draw(tracer, NULL) && finish(target)[0] > 100);
    ingot_gl_tracer_free(tracer);
}

static ingot_gl_function find_function(void *library, const char *name) {
    void *symbol = dlsym(library, "eglGetProcAddress");
    ingot_gl_function (*get_proc_address)(const char *);
    memcpy(&get_proc_address, &symbol, sizeof symbol);
    return get_proc_address(name);
}

int main(void) {
    check_camera();
    ingot_gl *headless = ingot_gl_create_headless(NULL, NULL);
    if (!headless) return 77;
    // That has left a context current, which stands in for the program's own.
    ingot_gl_loader loader = {.find = find_function, .user = dlopen("libEGL.so.1", RTLD_NOW)};
    CHECK(loader.user);
    ingot_gl *gl = ingot_gl_create(&loader, NULL, NULL);
    CHECK(gl && same(ingot_gl_renderer(gl), ingot_gl_renderer(headless)));

    const ingot_model *model = load(SCENE, NULL);
    ingot_pose *pose = ingot_pose_create(model, NULL, NULL);
    ingot_gl_target *target = ingot_gl_target_create(gl, SIZE, SIZE, 1, NULL);
    CHECK(pose && target);
    check_drawing(gl, target, pose);
    check_tracing(gl, target, pose);
    // There is no window to look at, but the picture must survive.
    ingot_gl_target_present(target);
    CHECK(finish(target)[0] > 100);

    ingot_gl_target_free(target);
    ingot_pose_free(pose);
    ingot_free(model);
    ingot_gl_free(gl);
    ingot_gl_free(headless);
    return 0;
}
