#include "gl/render_to_png.h"

#include <math.h>

#include "clips.h"
#include "ingot/output.h"
#include "warnings.h"

#define TIMING_SECONDS 2.0

typedef struct actor {
    const char *path;
    const ingot_model *model;
    ingot_pose *pose;
    ingot_gl_model *uploaded;
    uint32_t variant;
} actor;

typedef struct shot {
    const studio *setup;
    picture settings;
    actor *actors;
    uint32_t count;
    ingot_gl_target *target;
    ingot_error error;  // Still INGOT_OK after a failure that has been printed.
} shot;

static bool load_actor(shot *s, actor *loaded, const char *path) {
    const cli_call *call = s->setup->call;
    const ingot_model *model = cli_load_noting(s->setup->inputs, call, path);
    *loaded = (actor){.path = path, .model = model, .variant = INGOT_NONE};
    if (!model) return false;
    cli_print_warnings(path, &model->report);
    bool is_lenient = s->setup->has_many_models;
    loaded->pose =
        is_lenient && !model->clip_count ? ingot_pose_create(model, NULL, &s->error) : cli_pose(call, model, path);
    if (!loaded->pose) return false;
    const char *wanted = cli_value(call, "--variant");
    if (!wanted || (is_lenient && !model->variant_count)) return true;
    loaded->variant = find_variant(model, path, wanted);
    return loaded->variant != INGOT_NONE;
}

// The first node that holds the camera, in the scene if possible.
static uint32_t find_camera_node(const ingot_model *model, uint32_t camera) {
    uint32_t found = INGOT_NONE;
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (model->nodes[i].camera != camera) continue;
        if (model->nodes[i].in_scene) return i;
        if (found == INGOT_NONE) found = i;
    }
    return found;
}

// A size that was asked for wins over the camera's own shape, and nothing is stretched.
static bool use_own_camera(picture *settings, const cli_call *call, const actor *owner) {
    uint32_t index = cli_integer(call, "--camera", 0, 0, INGOT_NONE - 1), node = find_camera_node(owner->model, index);
    if (node == INGOT_NONE) {
        uint32_t count = owner->model->camera_count;
        cli_fail("%s has %u camera%s, and no node holds camera %u", owner->path, count, cli_plural(count), index);
        return false;
    }
    ingot_camera camera = owner->pose->cameras[index];
    float shape =
        camera.projection == INGOT_PROJECTION_ORTHOGRAPHIC ? fabsf(camera.xmag / camera.ymag) : camera.aspect_ratio;
    if (!cli_value(call, "--size") && shape >= 0.1F && shape <= 10) {
        settings->height = (uint32_t)lroundf((float)settings->width / shape);
    }
    camera.aspect_ratio = aspect_ratio_of(settings);
    camera.xmag = copysignf(camera.ymag * camera.aspect_ratio, camera.xmag);
    settings->view.view = ingot_pose_view_matrix(owner->pose, node);
    settings->view.projection = ingot_camera_projection(&camera, camera.aspect_ratio, INGOT_DEPTH_MINUS_ONE_TO_ONE);
    settings->view.space = owner->model->space;
    return true;
}

static ingot_box bounds_of(const shot *s) {
    ingot_box all = ingot_pose_bounds(s->actors[0].pose);
    for (uint32_t i = 1; i < s->count; i++) {
        ingot_box box = ingot_pose_bounds(s->actors[i].pose);
        all.min = (ingot_vec3){fminf(all.min.x, box.min.x), fminf(all.min.y, box.min.y), fminf(all.min.z, box.min.z)};
        all.max = (ingot_vec3){fmaxf(all.max.x, box.max.x), fmaxf(all.max.y, box.max.y), fmaxf(all.max.z, box.max.z)};
    }
    return all;
}

static bool aim(shot *s) {
    if (cli_value(s->setup->call, "--camera")) return use_own_camera(&s->settings, s->setup->call, s->actors);
    ingot_box bounds = bounds_of(s);
    if (bounds.min.x > bounds.max.x) cli_line(stderr, CLI_YELLOW, "%s: the scene shows nothing", s->actors[0].path);
    ingot_gl_camera camera = aim_camera(&s->settings, s->actors[0].model, bounds);
    ingot_gl_view_from_camera(&s->settings.view, &camera, bounds, aspect_ratio_of(&s->settings));
    return true;
}

static bool draw_frame(shot *s, const ingot_gl_item *items) {
    ingot_gl_target_begin(s->target, s->settings.background);
    return ingot_gl_draw(s->setup->gl, items, s->count, &s->settings.view, &s->error);
}

// Each frame is read back, which waits for the device.
static bool time_frames(shot *s, const ingot_gl_item *items, uint8_t *rgba) {
    if (!ingot_gl_target_read(s->target, rgba, &s->error)) return false;
    double start = cli_seconds(), frames = 0;
    do {
        if (!draw_frame(s, items) || !ingot_gl_target_read(s->target, rgba, &s->error)) return false;
        frames++;
    } while (cli_seconds() - start < TIMING_SECONDS);
    cli_line(stdout, CLI_PLAIN, "%s: %.2f frames a second", ingot_gl_renderer(s->setup->gl),
             frames / (cli_seconds() - start));
    return true;
}

static bool rasterize(shot *s, uint8_t *rgba) {
    ingot_gl_item *items = cli_allocate(s->count, sizeof *items);
    bool done = true;
    for (uint32_t i = 0; done && i < s->count; i++) {
        actor *a = &s->actors[i];
        done = (a->uploaded = upload_model(s->setup->gl, s->setup->call, a->model, a->path));
        items[i] = (ingot_gl_item){a->uploaded, a->pose, a->variant != INGOT_NONE, a->variant};
    }
    done = done && draw_frame(s, items) && (!cli_flag(s->setup->call, "--timing") || time_frames(s, items, rgba));
    free(items);
    return done;
}

static bool flatten(shot *s, ingot_flat_scene *scene, const actor *a) {
    ingot_flat_options options = {.pose = a->pose, .variant_is_set = a->variant != INGOT_NONE, .variant = a->variant};
    ingot_flat_part part;
    if (!ingot_flat_append(scene, a->model, &options, &part, &s->error)) return false;
    print_undrawn_extensions(a->model, a->path, true);
    if (part.skipped_primitives) {
        cli_line(stderr, CLI_YELLOW, "%s: not drawn: %u primitive%s of points or lines", a->path,
                 part.skipped_primitives, cli_plural(part.skipped_primitives));
    }
    if (part.approximated_textures) {
        cli_line(stderr, CLI_YELLOW, "%s: not drawn: a material's third UV set; the first stands in", a->path);
    }
    for (uint32_t i = 0; i < a->model->image_count; i++) {
        if (a->model->images[i].status != INGOT_IMAGE_OK)
            print_undrawn_image(a->model, a->path, i, "it was not loaded");
    }
    return true;
}

static ingot_gl_tracer *create_tracer(shot *s) {
    ingot_flat_scene scene = {0};
    const ingot_pose **poses = cli_allocate(s->count, sizeof *poses);
    uint32_t count = 0;
    for (; count < s->count && flatten(s, &scene, &s->actors[count]); count++) poses[count] = s->actors[count].pose;
    ingot_gl_trace_options options = {.view = s->settings.view,
                                      .width = s->settings.width,
                                      .height = s->settings.height,
                                      .decode.host = s->setup->call->load.host};
    ingot_gl_tracer *tracer =
        count == s->count ? ingot_gl_tracer_create(s->setup->gl, &scene, poses, &options, &s->error) : NULL;
    for (uint32_t i = 0; tracer && i < scene.image_count; i++) {
        const actor *owner = &s->actors[scene.images[i].part];
        const char *failure = ingot_gl_tracer_image_failure(tracer, i);
        if (failure) print_undrawn_image(owner->model, owner->path, scene.images[i].source_image, failure);
    }
    ingot_flat_free(&scene);
    free(poses);
    return tracer;
}

// The first sample compiles the shaders, and is not timed.
static bool take_samples(shot *s, ingot_gl_tracer *tracer) {
    ingot_progress progress = cli_progress_hook();
    uint32_t samples = s->settings.samples;
    if (!cli_flag(s->setup->call, "--timing")) return ingot_gl_trace(tracer, samples, &progress, &s->error);
    if (!ingot_gl_trace(tracer, 1, &progress, &s->error)) return false;
    double start = cli_seconds();
    if (!ingot_gl_trace(tracer, samples - 1, &progress, &s->error)) return false;
    double rate = (samples - 1) / (cli_seconds() - start);
    cli_line(stdout, CLI_PLAIN, "%s: %.2f samples a second for each pixel, %s in all", ingot_gl_renderer(s->setup->gl),
             rate, cli_count((uint64_t)(rate * s->settings.width * s->settings.height)).text);
    return true;
}

static bool trace(shot *s) {
    ingot_gl_tracer *tracer = create_tracer(s);
    ingot_gl_target_begin(s->target, s->settings.background);
    bool done = tracer && take_samples(s, tracer) && ingot_gl_tracer_draw(tracer, &s->error);
    ingot_gl_tracer_free(tracer);
    return done;
}

static bool write_png(const picture *settings, const uint8_t *rgba, const char *path) {
    ingot_error error;
    ingot_output output;
    bool written = ingot_output_open(&output, path, INGOT_OUTPUT_REPLACE | INGOT_OUTPUT_MAKE_FOLDERS, &error);
    if (written) {
        ingot_sink sink = ingot_output_sink(&output);
        bool complete = ingot_encode_png(rgba, settings->width, settings->height, NULL, sink, &error);
        written = ingot_output_close(&output, complete, &error);
    }
    if (!written) cli_print_error(path, &error);
    return written;
}

static bool develop(shot *s, const char *output) {
    const picture *settings = &s->settings;
    bool is_traced = s->setup->is_traced;
    s->target = ingot_gl_target_create(s->setup->gl, settings->width, settings->height,
                                       is_traced ? 1 : settings->samples, &s->error);
    if (!s->target) return false;
    uint8_t *rgba = cli_allocate((size_t)settings->width * settings->height, 4);
    bool done = is_traced ? trace(s) : rasterize(s, rgba);
    for (uint32_t i = 0; done && settings->shows_skeleton && i < s->count; i++) {
        done = ingot_gl_draw_skeleton(s->setup->gl, s->actors[i].pose, &settings->view, &s->error);
    }
    done = done && ingot_gl_target_read(s->target, rgba, &s->error) && write_png(settings, rgba, output);
    free(rgba);
    return done;
}

bool take_shot(const studio *setup, const char *const *paths, uint32_t count, const char *output) {
    shot s = {
        .setup = setup, .settings = setup->settings, .actors = cli_allocate(count, sizeof(actor)), .count = count};
    bool done = true;
    for (uint32_t i = 0; done && i < count; i++) done = load_actor(&s, &s.actors[i], paths[i]);
    done = done && cli_spares_inputs(setup->inputs, output) && aim(&s) && develop(&s, output);
    if (s.error.code != INGOT_OK) cli_print_error(paths[0], &s.error);
    ingot_gl_target_free(s.target);
    for (uint32_t i = 0; i < count; i++) {
        ingot_gl_model_free(s.actors[i].uploaded);
        ingot_pose_free(s.actors[i].pose);
        ingot_free(s.actors[i].model);
    }
    free(s.actors);
    return done;
}
