// ingot render: checks the call, and draws one picture or a folder's thumbnails.
#include <string.h>
#include <unistd.h>

#include "gl/commands.h"
#include "gl/render_to_png.h"

static int stem_size(const cli_file *file) {
    return (int)(strrchr(file->relative, '.') - file->relative);
}

// fox.glb becomes fox.png; where a fox.gltf lies beside it, they become fox.glb.png and fox.gltf.png.
static char *thumbnail_path(const char *folder, const cli_files *files, const cli_file *file) {
    int size = stem_size(file);
    for (const cli_file *other = files->items; other < files->items + files->count; other++) {
        if (other != file && strncmp(other->relative, file->relative, (size_t)size) == 0 && stem_size(other) == size) {
            return cli_format("%s/%s.png", folder, file->relative);
        }
    }
    return cli_format("%s/%.*s.png", folder, size, file->relative);
}

// A thumbnail could be the texture of a model that comes later. Loading twice is needed only if one would replace a
// file.
static void note_all_inputs(const render_setup *setup, const cli_files *files, const char *folder) {
    bool replaces = setup->view_count && cli_is_folder(folder);
    for (size_t i = 0; i < files->count && !replaces; i++) {
        char *output = thumbnail_path(folder, files, &files->items[i]);
        replaces = access(output, F_OK) == 0;
        free(output);
    }
    for (size_t i = 0; replaces && i < files->count; i++) {
        cli_progress("checking", (double)i / (double)files->count);
        cli_note_inputs(setup->inputs, setup->call, files->items[i].path);
    }
}

static bool make_thumbnails(const render_setup *setup, const char *source, const char *folder) {
    cli_files files = {0};
    bool found_all = cli_find_files(&files, source, CLI_SOURCES | CLI_ARTIFACTS);
    note_all_inputs(setup, &files, folder);
    size_t made = 0, count = files.count;
    for (size_t i = 0; i < count; i++) {
        const char *path = files.items[i].path;
        char *output = thumbnail_path(folder, &files, &files.items[i]);
        cli_progress(files.items[i].relative, (double)i / (double)count);
        made += render_to_png(setup, &path, 1, output);
        free(output);
    }
    cli_free_files(&files);
    if (count == 0) cli_fail("there are no models in %s", source);
    if (made < count) cli_fail("%zu of %zu model%s failed", count - made, count, cli_plural(count));
    return found_all && count > 0 && made == count;
}

static void check_usage(const render_setup *setup, const char *output, bool is_folder) {
    const cli_call *call = setup->call;
    for (uint32_t i = 0; call->operand_count > 1 && i < call->operand_count; i++) {
        if (cli_is_folder(call->operands[i])) cli_usage_error(call, "give either one folder or files");
    }
    if (is_folder == cli_has_extension(output, ".png")) {
        cli_usage_error(call,
                        is_folder ? "a folder's thumbnails go into a folder" : "the output's name must end in .png");
    }
    cli_integer(call, "--camera", 0, 0, INGOT_NONE - 1);
    if (cli_value(call, "--camera") && (setup->settings.has_eye || cli_value(call, "--fov") || setup->view_count)) {
        cli_usage_error(call, "--camera leaves no room for --eye, --fov or --views");
    }
    if (setup->settings.view.pass == INGOT_GL_PASS_DEPTH && setup->settings.shows_skeleton) {
        cli_usage_error(call, "a skeleton has no depth");
    }
    if (cli_flag(call, "--json") && cli_flag(call, "--timing")) cli_usage_error(call, "choose --json or --timing");
    if (setup->is_traced && setup->settings.view.pass != INGOT_GL_PASS_SHADED) {
        cli_usage_error(call, "--trace draws only the shaded pass");
    }
    if (setup->is_traced && setup->settings.samples < 2 && cli_flag(call, "--timing")) {
        cli_usage_error(call, "--timing needs at least 2 samples to trace");
    }
}

int cli_render(const cli_call *call) {
    const char *output = cli_required_value(call, "--output");
    bool is_folder = cli_is_folder(call->operands[0]), is_traced = cli_flag(call, "--trace");
    cli_inputs inputs = {0};
    render_setup setup = {
        .call = call,
        .inputs = &inputs,
        .settings = {.width = is_folder ? 256 : 800, .height = is_folder ? 256 : 600, .samples = is_traced ? 64 : 4},
        .view_count = cli_integer(call, "--views", 0, 1, 3600),
        .is_traced = is_traced,
        .names_pictures = is_folder || cli_flag(call, "--views"),
        .has_many_models = is_folder || call->operand_count > 1};
    read_picture_options(&setup.settings, call);
    if (cli_flag(call, "--transparent")) setup.settings.background.w = 0;
    check_usage(&setup, output, is_folder);

    ingot_error error;
    if (!(setup.gl = ingot_gl_create_headless(NULL, &error))) return cli_fail("%s", error.message);
    bool done = load_panorama(setup.gl, &setup.settings) &&
                (is_folder ? make_thumbnails(&setup, call->operands[0], output)
                           : render_to_png(&setup, call->operands, call->operand_count, output));
    ingot_gl_free(setup.gl);
    cli_free_inputs(&inputs);
    cli_progress_clear();
    return done ? CLI_DONE : CLI_FAILED;
}
