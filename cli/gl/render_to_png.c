// Loads and poses the models, chooses a camera, rasterises or traces into a framebuffer off the screen, and writes that
// as PNG.
#include "gl/render_to_png.h"

#include <math.h>
#include <string.h>

#include "base/vector.h"
#include "clips.h"
#include "gl/picture_file.h"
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
    const ingot_pose **poses;  // Theirs.
    uint32_t count;
    ingot_gl_framing framing;
    uint32_t view;  // Which of a turntable's is being drawn.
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

// A picture of depths needs a far plane, and is the finer the closer both planes are to the scene.
static void tighten_planes(ingot_camera *camera, const ingot_mat4 *view, ingot_box bounds) {
    if (box_is_empty(bounds)) bounds = (ingot_box){{0, 0, 0}, {0, 0, 0}};
    ingot_box seen = ingot__box_transform(view, bounds);
    float zfar = fmaxf(-1.01F * seen.min.z, 2 * camera->znear);
    if (zfar > 0 && (camera->zfar == 0 || zfar < camera->zfar)) camera->zfar = zfar;
    float nearest = fmaxf(-0.9F * seen.max.z, camera->zfar / UINT16_MAX);
    camera->znear = fmaxf(camera->znear, fminf(nearest, 0.9F * camera->zfar));
}

// A size that was asked for wins over the camera's own shape, and nothing is stretched.
static bool use_own_camera(picture *settings, const cli_call *call, const posed_model *owner, ingot_box bounds) {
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
    if (settings->view.pass == INGOT_GL_PASS_DEPTH) tighten_planes(&camera, &settings->view.view, bounds);
    settings->view.projection = ingot_camera_projection(&camera, camera.aspect_ratio, INGOT_DEPTH_MINUS_ONE_TO_ONE);
    return true;
}

static bool draw_frame(render_state *state, const ingot_gl_item *items) {
    ingot_gl_look look = choose_look(&state->settings, &state->framing);
    ingot_gl_target_begin(state->target, state->settings.background);
    return ingot_gl_draw_with_look(state->setup->gl, items, state->count, &state->settings.view, &look, &state->error);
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
        const render_setup *setup = state->setup;
        if (!posed->uploaded)
            posed->uploaded = upload_model(setup->gl, setup->call, posed->model, posed->path, setup->is_quiet);
        done = posed->uploaded;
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
    if (state->view > 0) return true;
    print_undrawn_extensions(posed->model, posed->path);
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
    uint32_t count = 0;
    while (count < state->count && flatten(state, &scene, &state->models[count])) count++;
    const ingot_load_options *load = &state->setup->call->load;
    ingot_gl_trace_options options = {.view = state->settings.view,
                                      .width = state->settings.width,
                                      .height = state->settings.height,
                                      .decode = {.host = load->host, .memory_limit = load->limits.memory}};
    ingot_gl_tracer *tracer =
        count == state->count ? ingot_gl_tracer_create(state->setup->gl, &scene, state->poses, &options, &state->error)
                              : NULL;
    for (uint32_t i = 0; tracer && state->view == 0 && i < scene.image_count; i++) {
        const posed_model *owner = &state->models[scene.images[i].part];
        const char *failure = ingot_gl_tracer_image_failure(tracer, i);
        if (failure) print_undrawn_image(owner->model, owner->path, scene.images[i].source_image, failure);
    }
    ingot_flat_free(&scene);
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

static bool draw_and_write(render_state *state, const char *output) {
    const picture *settings = &state->settings;
    bool is_traced = state->setup->is_traced, is_depth = settings->view.pass == INGOT_GL_PASS_DEPTH;
    if (!state->target) {
        state->target = ingot_gl_target_create(state->setup->gl, settings->width, settings->height,
                                               is_traced || is_depth ? 1 : settings->samples, &state->error);
    }
    if (!state->target) return false;
    void *pixels = cli_allocate((size_t)settings->width * settings->height, 4);
    bool done = is_traced ? trace(state) : rasterize(state, pixels);
    for (uint32_t i = 0; done && i < state->count; i++) {
        if (shows_skeleton(settings, state->models[i].model))
            done = ingot_gl_draw_skeleton(state->setup->gl, state->poses[i], &settings->view, &state->error);
    }
    if (is_depth)
        done = done && ingot_gl_target_read_depth(state->target, pixels, &state->error) &&
               write_depths(settings, pixels, output);
    else
        done = done && ingot_gl_target_read(state->target, pixels, &state->error) &&
               write_colors(settings, pixels, output);
    free(pixels);
    return done;
}

// For free(). The numbers of a turntable have one width, so that its files sort in order.
static char *view_path(const render_setup *setup, const char *output, uint32_t view) {
    if (!setup->view_count) return cli_format("%s", output);
    int digits = setup->view_count > 1000 ? 4 : setup->view_count > 100 ? 3 : 2;
    int stem = (int)(strlen(output) - strlen(".png"));
    return cli_format("%.*s-%0*u%s", stem, output, digits, view, output + stem);
}

static bool draw_views(render_state *state, const char *output) {
    const render_setup *setup = state->setup;
    picture *settings = &state->settings;
    ingot_gl_framing_options options = framing_options(settings);
    options.turntable = setup->view_count > 1;
    if (!ingot_gl_frame_subject(&state->framing, state->poses, state->count, &options, &state->error)) return false;
    settings->view.space = state->framing.camera.space;
    ingot_box bounds = state->framing.scene;
    bool has_own_camera = cli_value(setup->call, "--camera");
    if (has_own_camera && !use_own_camera(settings, setup->call, state->models, bounds)) return false;
    if (!has_own_camera && box_is_empty(bounds) && !setup->is_quiet)
        cli_line(stderr, CLI_YELLOW, "%s: the scene shows nothing", state->models[0].path);
    ingot_gl_camera first = aim_camera(settings, &state->framing);
    bool done = true;
    for (; done && state->view < MAX(setup->view_count, 1); state->view++) {
        ingot_gl_camera camera = first;
        if (state->view) ingot_gl_camera_orbit(&camera, (float)(2 * PI * state->view / setup->view_count), 0, 1);
        if (!has_own_camera) look_through(settings, &camera, bounds);
        char *path = view_path(setup, output, state->view);
        done = draw_and_write(state, path);
        if (done && cli_flag(setup->call, "--json"))
            print_picture_json(settings, state->models[0].path, path, state->view);
        else if (done && setup->names_pictures)
            cli_line(stdout, CLI_PLAIN, "%s", path);
        free(path);
    }
    return done;
}

bool render_to_png(const render_setup *setup, const char *const *paths, uint32_t count, const char *output) {
    render_state state = {.setup = setup,
                          .settings = setup->settings,
                          .models = cli_allocate(count, sizeof(posed_model)),
                          .poses = cli_allocate(count, sizeof(ingot_pose *)),
                          .count = count};
    bool done = true;
    for (uint32_t i = 0; done && i < count; i++) {
        done = load_posed_model(&state, &state.models[i], paths[i]);
        state.poses[i] = state.models[i].pose;
    }
    for (uint32_t view = 0; done && view < MAX(setup->view_count, 1); view++) {
        char *path = view_path(setup, output, view);
        done = cli_spares_inputs(setup->inputs, path);
        free(path);
    }
    done = done && draw_views(&state, output);
    if (state.error.code != INGOT_OK) cli_print_failure(setup->call, paths[0], &state.error);
    ingot_gl_target_free(state.target);
    for (uint32_t i = 0; i < count; i++) {
        ingot_gl_model_free(state.models[i].uploaded);
        ingot_pose_free(state.models[i].pose);
        ingot_free(state.models[i].model);
    }
    free((void *)state.poses);
    free(state.models);
    return done;
}
