// Turns the options that render and view share into a view and a camera, and prints what ingot_gl does not draw.
#include "gl/picture.h"

#include <math.h>
#include <string.h>

#include "base/platform.h"
#include "base/vector.h"
#include "clips.h"

#define DIGITS "0123456789"

enum {
    LARGEST_SIDE = 32768
};

static uint32_t read_side(const char **text) {
    size_t digits = strspn(*text, DIGITS);
    unsigned long long side = digits ? strtoull(*text, NULL, 10) : 0;
    *text += digits;
    return side <= LARGEST_SIDE ? (uint32_t)side : 0;
}

static void read_size(picture *settings, const cli_call *call) {
    const char *text = cli_value(call, "--size"), *rest = text;
    if (!text) return;
    settings->width = settings->height = read_side(&rest);
    if (*rest == 'x') {
        rest++;
        settings->height = read_side(&rest);
    }
    if (*rest || !settings->width || !settings->height) {
        cli_usage_error(call, "--size takes N or WxH, from 1 to %d each, not '%s'", LARGEST_SIDE, text);
    }
}

static bool read_point(ingot_vec3 *point, const cli_call *call, const char *name) {
    double values[3];
    if (!cli_numbers(call, name, values, 3)) return false;
    *point = (ingot_vec3){(float)values[0], (float)values[1], (float)values[2]};
    return true;
}

static void read_camera(picture *settings, const cli_call *call) {
    ingot_gl_camera *camera = &settings->camera;
    settings->has_eye = read_point(&camera->eye, call, "--eye");
    settings->has_target = read_point(&camera->target, call, "--target");
    if (settings->has_target && !settings->has_eye) cli_usage_error(call, "--target needs --eye");
    if (settings->has_target && camera->eye.x == camera->target.x && camera->eye.y == camera->target.y &&
        camera->eye.z == camera->target.z) {
        cli_usage_error(call, "--eye and --target are the same point");
    }
    double degrees = cli_number(call, "--fov", 35);
    if (degrees < 0.01 || degrees > 179) cli_usage_error(call, "--fov takes degrees from 0.01 to 179");
    camera->yfov = (float)(degrees * M_PI / 180);
}

void read_picture_options(picture *settings, const cli_call *call) {
    cli_check_pose_options(call);
    read_size(settings, call);
    read_camera(settings, call);
    settings->samples = cli_integer(call, "--samples", settings->samples, 1, 1U << 24);
    settings->shows_skeleton = cli_flag(call, "--skeleton");
    settings->is_plain = cli_flag(call, "--plain");
    settings->view.pass = (ingot_gl_pass)cli_choice(call, "--pass", 0);
    const char *environment = cli_value(call, "--environment");
    settings->panorama = environment && cli_has_extension(environment, ".hdr") ? environment : NULL;
    settings->view.environment =
        settings->panorama ? INGOT_GL_ENVIRONMENT_PANORAMA : (ingot_gl_environment)cli_choice(call, "--environment", 0);
    settings->view.exposure = (float)cli_number(call, "--exposure", 0);
    if (fabsf(settings->view.exposure) > 64) cli_usage_error(call, "--exposure takes stops from -64 to 64");

    ingot_vec3 color = {104, 110, 120};
    read_point(&color, call, "--background");
    if (fminf(color.x, fminf(color.y, color.z)) < 0 || fmaxf(color.x, fmaxf(color.y, color.z)) > 255) {
        cli_usage_error(call, "--background takes three numbers from 0 to 255");
    }
    settings->background = (ingot_vec4){color.x / 255, color.y / 255, color.z / 255, 1};
}

ingot_gl_framing_options framing_options(const picture *settings) {
    return (ingot_gl_framing_options){
        .yfov = settings->camera.yfov, .aspect_ratio = aspect_ratio_of(settings), .plain = settings->is_plain};
}

ingot_gl_camera aim_camera(const picture *settings, const ingot_gl_framing *framing) {
    ingot_gl_camera camera = framing->camera;
    if (settings->has_eye) {
        ingot_gl_camera_frame(&camera, framing->subject, aspect_ratio_of(settings));
        camera.eye = settings->camera.eye;
    }
    if (settings->has_target) camera.target = settings->camera.target;
    return camera;
}

double distance_at_depth(const ingot_mat4 *projection, double depth) {
    double z = 2 * depth - 1, scale = projection->m[10], shift = projection->m[14];
    if (projection->m[11] == 0) return (shift - z) / scale;
    return z + scale < 0 ? shift / (z + scale) : INFINITY;
}

// A target that was given may be any point on the line of sight, so it says nothing of where the subject is.
void look_through(picture *settings, const ingot_gl_camera *camera, ingot_box bounds) {
    float aspect_ratio = aspect_ratio_of(settings);
    if (settings->is_plain || settings->has_target)
        ingot_gl_view_from_camera(&settings->view, camera, bounds, aspect_ratio);
    else
        ingot_gl_view_from_framing(&settings->view, &(ingot_gl_framing){*camera, .scene = bounds}, aspect_ratio);
}

ingot_gl_look choose_look(const picture *settings, const ingot_gl_framing *framing) {
    if (settings->is_plain) return (ingot_gl_look){0};
    return ingot_gl_look_from_framing(framing, settings->width, settings->height);
}

bool shows_skeleton(const picture *settings, const ingot_model *model) {
    return settings->shows_skeleton || (!settings->is_plain && ingot_gl_is_bare_skeleton(model));
}

uint32_t find_variant(const ingot_model *model, const char *path, const char *wanted) {
    bool is_number = *wanted && !wanted[strspn(wanted, DIGITS)];
    unsigned long long number = is_number ? strtoull(wanted, NULL, 10) : INGOT_NONE;
    uint32_t found = number < model->variant_count ? (uint32_t)number : ingot_find_variant(model, wanted);
    if (found != INGOT_NONE) return found;
    cli_fail("%s has no variant '%s'. %s", path, wanted, model->variant_count ? "Its variants are:" : "It has none.");
    for (uint32_t i = 0; i < model->variant_count; i++)
        cli_line(stderr, CLI_PLAIN, "%4u  %s", i, model->variants[i].name);
    return INGOT_NONE;
}

void print_undrawn_extensions(const ingot_model *model, const char *path) {
    for (uint32_t i = 0; i < model->extension_used_count; i++) {
        const ingot_extension_info *row = ingot_find_extension(model->extensions_used[i]);
        if (!row || !row->drawn) cli_line(stderr, CLI_YELLOW, "%s: not drawn: %s", path, model->extensions_used[i]);
    }
}

void print_undrawn_image(const ingot_model *model, const char *path, uint32_t image, const char *failure) {
    const char *uri = model->images[image].uri;
    cli_line(stderr, CLI_YELLOW, "%s: not drawn: image %u%s%s: %s", path, image, *uri ? ", " : "", uri, failure);
}

bool load_panorama(ingot_gl *gl, const picture *settings) {
    const char *path = settings->panorama;
    if (!path) return true;
    os_file file;
    os_status status = ingot__os_open(&file, path);
    if (status != OS_OK) {
        cli_fail("%s: %s", path, status == OS_NOT_FOUND ? "there is no such file" : "it cannot be opened as a file");
        return false;
    }
    size_t size = (size_t)file.size;
    uint8_t *bytes = cli_allocate(size + 1, 1);
    ingot_error error = {.code = INGOT_ERROR_FILE, .message = "it cannot be read"};
    bool is_loaded = ingot__os_read(&file, 0, bytes, size) && ingot_gl_load_panorama(gl, bytes, size, &error);
    if (!is_loaded) cli_fail("%s: %s", path, error.message);
    free(bytes);
    ingot__os_close(&file);
    return is_loaded;
}

ingot_gl_model *upload_model(ingot_gl *gl, const cli_call *call, const ingot_model *model, const char *path,
                             bool is_quiet) {
    ingot_error error;
    ingot_decode_options decode = {.host = call->load.host, .memory_limit = call->load.limits.memory};
    ingot_gl_model *uploaded = ingot_gl_upload(gl, model, &decode, &error);
    if (!uploaded) {
        cli_print_error(path, &error);
        return NULL;
    }
    if (is_quiet) return uploaded;
    print_undrawn_extensions(model, path);
    for (uint32_t i = 0; i < model->image_count; i++) {
        const char *failure = ingot_gl_image_failure(uploaded, i);
        if (failure) print_undrawn_image(model, path, i, failure);
    }
    return uploaded;
}
