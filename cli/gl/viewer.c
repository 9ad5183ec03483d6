// ingot view: the state of the window, and its loop.
#include <math.h>

#include "base/vector.h"
#include "clips.h"
#include "gl/commands.h"
#include "gl/picture.h"
#include "gl/watch.h"
#include "gl/window.h"

#define IDLE_SECONDS 0.1
#define RADIANS_PER_HEIGHT 4.0F
#define ZOOM_PER_NOTCH 0.88F

typedef struct exhibit {
    const ingot_model *model;
    ingot_pose *pose;
    ingot_gl_model *uploaded;
} exhibit;

typedef struct viewer {
    const cli_call *call;
    const char *path;
    picture settings;
    watch watcher;
    window *shown;
    ingot_gl *gl;
    ingot_gl_target *target;
    exhibit current;
    ingot_gl_camera camera;
    ingot_gl_framing framed;  // Of the current model, as it was posed when it was loaded or last framed.
    uint32_t clip, variant;   // INGOT_NONE: at rest, and the default materials.
    double time;
    bool is_paused, is_stale, is_closed;
} viewer;

static void free_exhibit(exhibit *loaded) {
    ingot_gl_model_free(loaded->uploaded);
    ingot_pose_free(loaded->pose);
    ingot_free(loaded->model);
}

static bool load_exhibit(viewer *v, exhibit *loaded) {
    ingot_load_options options = v->call->load;
    options.observer = watch_observer(&v->watcher);
    options.map_files = false;  // The files are expected to change.
    *loaded = (exhibit){.model = cli_load_with(v->call, &options, v->path)};
    ingot_error error;
    if (loaded->model && !(loaded->pose = ingot_pose_create(loaded->model, NULL, &error)))
        cli_print_error(v->path, &error);
    return loaded->pose;
}

static void show_title(const viewer *v) {
    const ingot_model *model = v->current.model;
    char *clip = v->clip == INGOT_NONE
                     ? cli_format("at rest")
                     : cli_format("clip %u %s%s", v->clip, model->clips[v->clip].name, v->is_paused ? " (paused)" : "");
    char *title = cli_format("%s - %s%s%s%s", v->path, clip, v->variant == INGOT_NONE ? "" : " - ",
                             v->variant == INGOT_NONE ? "" : model->variants[v->variant].name,
                             v->is_stale ? " - the last save did not load" : "");
    set_window_title(v->shown, title);
    free(title);
    free(clip);
}

// A failure is printed, and leaves the framing as it was.
static bool find_viewed_subject(viewer *v) {
    ingot_gl_framing_options options = framing_options(&v->settings);
    options.heading = vec3_subtract(v->camera.eye, v->camera.target);
    ingot_error error;
    return ingot_gl_frame_subject(&v->framed, (const ingot_pose *const *)&v->current.pose, 1, &options, &error) ||
           !cli_print_error(v->path, &error);
}

static void reload(viewer *v) {
    exhibit next;
    v->is_stale =
        !load_exhibit(v, &next) || !(next.uploaded = upload_model(v->gl, v->call, next.model, v->path, false));
    free_exhibit(v->is_stale ? &next : &v->current);
    if (!v->is_stale) v->current = next;
    find_viewed_subject(v);
    if (v->clip >= v->current.model->clip_count) v->clip = INGOT_NONE;
    if (v->variant >= v->current.model->variant_count) v->variant = INGOT_NONE;
    cli_line(stderr, CLI_DIM, "%s: %s", v->path, v->is_stale ? "keeping the last good model" : "reloaded");
}

static void update_pose(const viewer *v) {
    ingot_pose *pose = v->current.pose;
    if (v->clip == INGOT_NONE) {
        ingot_pose_reset(pose);
    } else {
        const ingot_clip *clip = &pose->model->clips[v->clip];
        ingot_pose_sample(pose, clip, v->time, v->time == clip->end ? INGOT_PLAYBACK_CLAMP : INGOT_PLAYBACK_LOOP);
    }
    ingot_pose_update(pose, NULL);
}

// Through 0 to count - 1 and INGOT_NONE.
static uint32_t cycle(uint32_t index, uint32_t count, bool forwards) {
    if (forwards) return index + 1 == count ? INGOT_NONE : index + 1;
    return index == INGOT_NONE ? count - 1 : index - 1;
}

static void choose_clip(viewer *v, uint32_t clip) {
    v->clip = clip;
    v->time = clip == INGOT_NONE ? 0 : v->current.model->clips[clip].start;
}

static void press(viewer *v, char key) {
    const ingot_model *model = v->current.model;
    switch (key) {
    case ' ': v->is_paused = !v->is_paused; break;
    case KEY_LEFT:
    case KEY_RIGHT: choose_clip(v, cycle(v->clip, model->clip_count, key == KEY_RIGHT)); break;
    case 'v': v->variant = cycle(v->variant, model->variant_count, true); break;
    case 's': v->settings.shows_skeleton = !v->settings.shows_skeleton; break;
    case 'p': v->settings.view.pass = (ingot_gl_pass)((v->settings.view.pass + 1) % (INGOT_GL_PASS_DEPTH + 1)); break;
    case 'f':
        if (find_viewed_subject(v)) v->camera = v->framed.camera;
        break;
    case 'q':
    case KEY_ESCAPE: v->is_closed = true; break;
    default: break;
    }
}

static void respond(viewer *v, const window_input *input) {
    v->is_closed = input->is_closed;
    for (const char *key = input->keys; *key; key++) press(v, *key);
    if (input->orbit.x != 0 || input->orbit.y != 0 || input->scroll != 0) {
        ingot_gl_camera_orbit(&v->camera, -RADIANS_PER_HEIGHT * input->orbit.x, -RADIANS_PER_HEIGHT * input->orbit.y,
                              powf(ZOOM_PER_NOTCH, input->scroll));
    }
    ingot_gl_camera_pan(&v->camera, -input->pan.x, -input->pan.y);
}

static bool draw(viewer *v, uint32_t width, uint32_t height, ingot_error *error) {
    picture *settings = &v->settings;
    if (!v->target || width != settings->width || height != settings->height) {
        ingot_gl_target_free(v->target);
        if (!(v->target = ingot_gl_target_create(v->gl, width, height, settings->samples, error))) return false;
        settings->width = width;
        settings->height = height;
    }
    update_pose(v);
    const exhibit *shown = &v->current;
    ingot_box bounds = v->clip == INGOT_NONE ? shown->model->bounds : ingot_pose_bounds(shown->pose);
    if (box_is_empty(bounds)) bounds = v->framed.scene;
    look_through(settings, &v->camera, bounds);
    ingot_gl_look look = choose_look(settings, &v->framed);
    // A clip can carry the model away from where it was framed.
    if (!v->framed.has_backdrop && v->clip != INGOT_NONE) look.focus = bounds;
    ingot_gl_item item = {shown->uploaded, shown->pose, v->variant != INGOT_NONE, v->variant};
    ingot_gl_target_begin(v->target, settings->background);
    if (!ingot_gl_draw_with_look(v->gl, &item, 1, &settings->view, &look, error)) return false;
    if (shows_skeleton(settings, shown->model) && !ingot_gl_draw_skeleton(v->gl, shown->pose, &settings->view, error))
        return false;
    ingot_gl_target_present(v->target);
    swap_window(v->shown);
    return true;
}

// Draws only while a clip plays or when something has changed.
static bool run_loop(viewer *v) {
    double before = cli_seconds();
    for (bool is_first = true, is_playing = false; !v->is_closed; is_first = false) {
        window_input input = wait_for_input(v->shown, is_first || is_playing ? 0 : IDLE_SECONDS);
        double now = cli_seconds();
        if (is_playing) v->time += now - before;
        before = now;
        respond(v, &input);
        bool reloads = has_changed(&v->watcher), is_visible = input.width && input.height;
        if (reloads) reload(v);
        bool has_news = is_first || reloads || input.keys[0];
        bool is_resized = input.width != v->settings.width || input.height != v->settings.height;
        is_playing = v->clip != INGOT_NONE && !v->is_paused && is_visible;
        ingot_error error;
        if (is_visible && (has_news || is_playing || is_resized || input.is_damaged) &&
            !draw(v, input.width, input.height, &error)) {
            cli_print_error(v->path, &error);
            return false;
        }
        if (has_news) show_title(v);
    }
    return true;
}

static bool choose_start(viewer *v) {
    const ingot_model *model = v->current.model;
    const char *clip = cli_value(v->call, "--clip"), *variant = cli_value(v->call, "--variant");
    choose_clip(v, clip ? cli_find_clip(model, v->path, clip) : model->clip_count ? 0 : INGOT_NONE);
    v->variant = variant ? find_variant(model, v->path, variant) : INGOT_NONE;
    v->time = cli_number(v->call, "--time", v->time);
    v->is_paused = cli_value(v->call, "--time");
    update_pose(v);
    if (!find_viewed_subject(v)) return false;
    v->camera = aim_camera(&v->settings, &v->framed);
    return (!clip || v->clip != INGOT_NONE) && (!variant || v->variant != INGOT_NONE);
}

static bool open_viewer(viewer *v) {
    if (!(v->shown = open_window(v->settings.width, v->settings.height, "ingot"))) return false;
    ingot_error error;
    ingot_gl_loader loader = window_loader(v->shown);
    if (!(v->gl = ingot_gl_create(&loader, NULL, &error))) {
        cli_fail("%s", error.message);
        return false;
    }
    return load_panorama(v->gl, &v->settings) &&
           (v->current.uploaded = upload_model(v->gl, v->call, v->current.model, v->path, false));
}

int cli_view(const cli_call *call) {
    viewer v = {.call = call, .path = call->operands[0], .settings = {.width = 800, .height = 600, .samples = 4}};
    read_picture_options(&v.settings, call);
    bool done = load_exhibit(&v, &v.current) && choose_start(&v) && open_viewer(&v) && run_loop(&v);
    free_exhibit(&v.current);
    ingot_gl_target_free(v.target);
    ingot_gl_free(v.gl);
    if (v.shown) close_window(v.shown);
    free_watch(&v.watcher);
    return done ? CLI_DONE : CLI_FAILED;
}
