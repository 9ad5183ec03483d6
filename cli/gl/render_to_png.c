// Loads and poses the models, chooses a camera, rasterises or traces into a framebuffer off the screen, and writes that
// as PNG.
#include "gl/render_to_png.h"

#include <math.h>

#include "clips.h"
#include "ingot/output.h"
#include "warnings.h"

#define TIMING_SECONDS 2.0

typedef struct posed_model {
    const char *path;
    const ingot_model *model;
    ingot_pose *pose;
    ingot_gl_model *uploaded;
    uint32_t variant;
} posed_model;

typedef struct render_state {
    const render_setup *setup;
    picture settings;
    posed_model *models;
    uint32_t count;
    ingot_gl_target *target;
    ingot_error error;  // Still INGOT_OK after a failure that has been printed.
} render_state;

static bool load_posed_model(render_state *state, posed_model *loaded, const char *path) {
    const cli_call *call = state->setup->call;
    const ingot_model *model = cli_load_noting(state->setup->inputs, call, path);
    *loaded = (posed_model){.path = path, .model = model, .variant = INGOT_NONE};
    if (!model) return false;
    if (!state->setup->is_quiet) cli_print_warnings(path, &model->report);
    bool is_lenient = state->setup->has_many_models;
    loaded->pose =
        is_lenient && !model->clip_count ? ingot_pose_create(model, NULL, &state->error) : cli_pose(call, model, path);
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
static bool use_own_camera(picture *settings, const cli_call *call, const posed_model *owner) {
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

static ingot_box bounds_of(const render_state *state) {
    ingot_box all = ingot_pose_bounds(state->models[0].pose);
    for (uint32_t i = 1; i < state->count; i++) {
        ingot_box box = ingot_pose_bounds(state->models[i].pose);
        all.min = (ingot_vec3){fminf(all.min.x, box.min.x), fminf(all.min.y, box.min.y), fminf(all.min.z, box.min.z)};
        all.max = (ingot_vec3){fmaxf(all.max.x, box.max.x), fmaxf(all.max.y, box.max.y), fmaxf(all.max.z, box.max.z)};
    }
    return all;
}

static bool choose_camera(render_state *state) {
    if (cli_value(state->setup->call, "--camera"))
        return use_own_camera(&state->settings, state->setup->call, state->models);
    ingot_box bounds = bounds_of(state);
    if (bounds.min.x > bounds.max.x && !state->setup->is_quiet)
        cli_line(stderr, CLI_YELLOW, "%s: the scene shows nothing", state->models[0].path);
    ingot_gl_camera camera = aim_camera(&state->settings, state->models[0].model, bounds);
    ingot_gl_view_from_camera(&state->settings.view, &camera, bounds, aspect_ratio_of(&state->settings));
    return true;
}

static bool draw_frame(render_state *state, const ingot_gl_item *items) {
    ingot_gl_target_begin(state->target, state->settings.background);
    return ingot_gl_draw(state->setup->gl, items, state->count, &state->settings.view, &state->error);
}

// Each frame is read back, which waits for the device.
static bool time_frames(render_state *state, const ingot_gl_item *items, uint8_t *rgba) {
    if (!ingot_gl_target_read(state->target, rgba, &state->error)) return false;
    double start = cli_seconds(), frames = 0;
    do {
        if (!draw_frame(state, items) || !ingot_gl_target_read(state->target, rgba, &state->error)) return false;
        frames++;
    } while (cli_seconds() - start < TIMING_SECONDS);
    cli_line(stdout, CLI_PLAIN, "%s: %.2f frames a second", ingot_gl_renderer(state->setup->gl),
             frames / (cli_seconds() - start));
    return true;
}

static bool rasterize(render_state *state, uint8_t *rgba) {
    ingot_gl_item *items = cli_allocate(state->count, sizeof *items);
    bool done = true;
    for (uint32_t i = 0; done && i < state->count; i++) {
        posed_model *posed = &state->models[i];
        done = (posed->uploaded = upload_model(state->setup->gl, state->setup->call, posed->model, posed->path,
                                               state->setup->is_quiet));
        items[i] = (ingot_gl_item){posed->uploaded, posed->pose, posed->variant != INGOT_NONE, posed->variant};
    }
    done = done && draw_frame(state, items) &&
           (!cli_flag(state->setup->call, "--timing") || time_frames(state, items, rgba));
    free(items);
    return done;
}

static bool flatten(render_state *state, ingot_flat_scene *scene, const posed_model *posed) {
    ingot_flat_options options = {
        .pose = posed->pose, .variant_is_set = posed->variant != INGOT_NONE, .variant = posed->variant};
    ingot_flat_part part;
    if (!ingot_flat_append(scene, posed->model, &options, &part, &state->error)) return false;
    print_undrawn_extensions(posed->model, posed->path, true);
    if (part.skipped_primitives) {
        cli_line(stderr, CLI_YELLOW, "%s: not drawn: %u primitive%s of points or lines", posed->path,
                 part.skipped_primitives, cli_plural(part.skipped_primitives));
    }
    if (part.approximated_textures) {
        cli_line(stderr, CLI_YELLOW, "%s: not drawn: a material's third UV set; the first stands in", posed->path);
    }
    for (uint32_t i = 0; i < posed->model->image_count; i++) {
        if (posed->model->images[i].status != INGOT_IMAGE_OK)
            print_undrawn_image(posed->model, posed->path, i, "it was not loaded");
    }
    return true;
}

static ingot_gl_tracer *create_tracer(render_state *state) {
    ingot_flat_scene scene = {0};
    const ingot_pose **poses = cli_allocate(state->count, sizeof *poses);
    uint32_t count = 0;
    for (; count < state->count && flatten(state, &scene, &state->models[count]); count++)
        poses[count] = state->models[count].pose;
    const ingot_load_options *load = &state->setup->call->load;
    ingot_gl_trace_options options = {.view = state->settings.view,
                                      .width = state->settings.width,
                                      .height = state->settings.height,
                                      .decode = {.host = load->host, .memory_limit = load->limits.memory}};
    ingot_gl_tracer *tracer =
        count == state->count ? ingot_gl_tracer_create(state->setup->gl, &scene, poses, &options, &state->error) : NULL;
    for (uint32_t i = 0; tracer && i < scene.image_count; i++) {
        const posed_model *owner = &state->models[scene.images[i].part];
        const char *failure = ingot_gl_tracer_image_failure(tracer, i);
        if (failure) print_undrawn_image(owner->model, owner->path, scene.images[i].source_image, failure);
    }
    ingot_flat_free(&scene);
    free(poses);
    return tracer;
}

// The first sample compiles the shaders, and is not timed.
static bool take_samples(render_state *state, ingot_gl_tracer *tracer) {
    ingot_progress progress = cli_progress_hook();
    uint32_t samples = state->settings.samples;
    if (!cli_flag(state->setup->call, "--timing")) return ingot_gl_trace(tracer, samples, &progress, &state->error);
    if (!ingot_gl_trace(tracer, 1, &progress, &state->error)) return false;
    double start = cli_seconds();
    if (!ingot_gl_trace(tracer, samples - 1, &progress, &state->error)) return false;
    double rate = (samples - 1) / (cli_seconds() - start);
    cli_line(stdout, CLI_PLAIN, "%s: %.2f samples a second for each pixel, %s in all",
             ingot_gl_renderer(state->setup->gl), rate,
             cli_count((uint64_t)(rate * state->settings.width * state->settings.height)).text);
    return true;
}

static bool trace(render_state *state) {
    ingot_gl_tracer *tracer = create_tracer(state);
    ingot_gl_target_begin(state->target, state->settings.background);
    bool done = tracer && take_samples(state, tracer) && ingot_gl_tracer_draw(tracer, &state->error);
    ingot_gl_tracer_free(tracer);
    return done;
}

static bool write_png(const picture *settings, const uint8_t *rgba, const char *path) {
    ingot_error error;
    ingot_output output;
    cli_defer_interruptions();
    bool written = ingot_output_open(&output, path, INGOT_OUTPUT_REPLACE | INGOT_OUTPUT_MAKE_FOLDERS, &error);
    if (written) {
        ingot_sink sink = ingot_output_sink(&output);
        bool complete = ingot_encode_png(rgba, settings->width, settings->height, NULL, sink, &error);
        written = ingot_output_close(&output, complete && !cli_is_interrupted(), &error);
    }
    cli_allow_interruptions();
    if (!written) cli_print_error(path, &error);
    return written;
}

static bool draw_and_write(render_state *state, const char *output) {
    const picture *settings = &state->settings;
    bool is_traced = state->setup->is_traced;
    state->target = ingot_gl_target_create(state->setup->gl, settings->width, settings->height,
                                           is_traced ? 1 : settings->samples, &state->error);
    if (!state->target) return false;
    uint8_t *rgba = cli_allocate((size_t)settings->width * settings->height, 4);
    bool done = is_traced ? trace(state) : rasterize(state, rgba);
    for (uint32_t i = 0; done && settings->shows_skeleton && i < state->count; i++) {
        done = ingot_gl_draw_skeleton(state->setup->gl, state->models[i].pose, &settings->view, &state->error);
    }
    done = done && ingot_gl_target_read(state->target, rgba, &state->error) && write_png(settings, rgba, output);
    free(rgba);
    return done;
}

bool render_to_png(const render_setup *setup, const char *const *paths, uint32_t count, const char *output) {
    render_state state = {.setup = setup,
                          .settings = setup->settings,
                          .models = cli_allocate(count, sizeof(posed_model)),
                          .count = count};
    bool done = true;
    for (uint32_t i = 0; done && i < count; i++) done = load_posed_model(&state, &state.models[i], paths[i]);
    done = done && cli_spares_inputs(setup->inputs, output) && choose_camera(&state) && draw_and_write(&state, output);
    if (state.error.code != INGOT_OK) cli_print_error(paths[0], &state.error);
    ingot_gl_target_free(state.target);
    for (uint32_t i = 0; i < count; i++) {
        ingot_gl_model_free(state.models[i].uploaded);
        ingot_pose_free(state.models[i].pose);
        ingot_free(state.models[i].model);
    }
    free(state.models);
    return done;
}
