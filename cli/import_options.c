// The options that every importing command shares, and loading with them.
#include <float.h>
#include <string.h>

#include "frame.h"

const cli_option cli_import_options[] = {
    {"--scene", "N", "Place this scene in place of the file's default.", 0},
    {"--root", "DIR", "The folder that no URI may leave. Default: the model's own.", 0},
    {"--strict", NULL, "Refuse every breach of the specification, also those that ingot can repair.", 0},
    {"--self-contained", NULL, "Refuse a model that refers to another file.", 0},
    {"--engine", "unity|unreal|blender|godot",
     "That engine's axes, unit, UV origin and winding. The next options override them.", 0},
    {"--axes", "AXES", "Where each new axis comes from, such as z,-x,y; or unity, blender or unreal.", 0},
    {"--unit-scale", "S", "Multiply every length by S: 100 gives centimetres.", 0},
    {"--origin", "X,Y,Z", "Move this point, in the file's axes and units, to the origin before rounding to floats.", 0},
    {"--uv-origin", "top-left|bottom-left", "Where texture coordinates start. Default: top-left, as in glTF.", 0},
    {"--tangents", "needed|never|always", "When to make missing tangents. Default: where a normal map needs them.", 0},
    {"--smooth-normals", NULL, "Where normals are missing, make smooth ones in place of flat ones.", 0},
    {"--crease-angle", "DEGREES", "Make smooth normals, but keep edges sharper than this hard. Default: 60.", 0},
    {"--max-influences", "N", "Keep only the N heaviest joints of each vertex.", 0},
    {"--max-joints-per-draw", "N", "Split primitives that use more than N joints.", 0},
    {"--skip-images", NULL, "Neither open nor keep any image.", 0},
    {"--keep-accessors", NULL, "Keep the file's buffer views and accessors in the model.", 0},
    {"--claim", "EXTENSION", "Accept a file that requires this extension, and keep its JSON. May be repeated.", 0},
    {"--threads", "N", "Use at most N threads. Default: one for each processor.", 0},
    {"--map", NULL, "Map the files and point into them, in place of copying.", 0},
    {"--portable", NULL, "Use no vector instructions. The result is the same.", 0},
    {0}};

const cli_option *cli_limit_options(void) {
    enum {
        LIMIT_COUNT = sizeof(ingot_limits) / sizeof(uint64_t)
    };
    static cli_option options[LIMIT_COUNT + 1];
    static char names[LIMIT_COUNT][48];
    if (options[0].name) return options;
    const ingot_limit_info *limit;
    for (uint32_t i = 0; i < LIMIT_COUNT && (limit = ingot_limit_at(i)); i++) {
        snprintf(names[i], sizeof names[i], "--max-%s", limit->name);
        for (char *c = names[i]; (c = strchr(c, '_'));) *c = '-';
        options[i] = (cli_option){names[i], "N", limit->meaning, 0};
    }
    return options;
}

static void read_limits(const cli_call *call, ingot_limits *limits) {
    const cli_option *options = cli_limit_options();
    for (uint32_t i = 0; options[i].name; i++) {
        uint64_t value = cli_limit(call, options[i].name);
        memcpy((char *)limits + ingot_limit_at(i)->offset, &value, sizeof value);
    }
}

static void read_space(const cli_call *call, ingot_space *space) {
    const char *engine = cli_value(call, "--engine"), *axes = cli_value(call, "--axes");
    if (engine && !ingot_space_parse_engine(space, engine))
        cli_usage_error(call, "--engine takes unity, unreal, blender or godot; not '%s'.", engine);
    if (axes && !ingot_space_parse_axes(space, axes))
        cli_usage_error(
            call, "--axes takes x, y and z once each, such as z,-x,y, or unity, blender or unreal; not '%s'.", axes);
    double scale;
    if (cli_numbers(call, "--unit-scale", &scale, 1)) {
        if (scale < FLT_MIN) cli_usage_error(call, "--unit-scale must be above 0. To mirror a model, use --axes.");
        space->unit_scale = (float)scale;
    }
    cli_numbers(call, "--origin", space->origin, 3);
    space->uv_origin_bottom_left = cli_choice(call, "--uv-origin", space->uv_origin_bottom_left) == 1;
}

static void read_geometry_options(const cli_call *call, ingot_load_options *options) {
    double degrees = 0;
    options->crease_angle_is_set = cli_numbers(call, "--crease-angle", &degrees, 1);
    if (degrees < 0 || degrees > 180) cli_usage_error(call, "--crease-angle takes 0 to 180 degrees.");
    options->crease_angle = (float)(degrees * 3.14159265358979323846 / 180);
    options->smooth_normals = options->crease_angle_is_set || cli_flag(call, "--smooth-normals");
    options->tangents = (ingot_tangent_mode)cli_choice(call, "--tangents", INGOT_TANGENTS_WHERE_NEEDED);
    options->max_influences = cli_integer(call, "--max-influences", 0, 1, 65536);
    options->max_joints_per_draw = cli_integer(call, "--max-joints-per-draw", 0, 1, 65536);
}

void cli_read_import_options(cli_call *call, const char **claims) {
    ingot_load_options *options = &call->load;
    options->scene_is_set = cli_flag(call, "--scene");
    options->scene = cli_integer(call, "--scene", 0, 0, INGOT_NONE - 1);
    options->root = cli_value(call, "--root");
    options->strict = cli_flag(call, "--strict");
    options->self_contained = cli_flag(call, "--self-contained");
    options->skip_images = cli_flag(call, "--skip-images");
    options->keep_accessors = cli_flag(call, "--keep-accessors");
    options->map_files = cli_flag(call, "--map");
    options->host.thread_count = cli_integer(call, "--threads", 0, 0, 1024);
    options->host.portable = cli_flag(call, "--portable");
    for (uint32_t i = 0; i < call->argument_count; i++)
        if (strcmp(call->arguments[i].option->name, "--claim") == 0)
            claims[options->claimed_extension_count++] = call->arguments[i].value;
    if (options->claimed_extension_count) options->claimed_extensions = claims;
    read_space(call, &options->space);
    read_geometry_options(call, options);
    read_limits(call, &options->limits);
}

const ingot_model *cli_load_with(const cli_call *call, const ingot_load_options *options, const char *path) {
    ingot_load_options shown = *options;
    if (!shown.host.progress.update) shown.host.progress = cli_progress_hook();
    ingot_error error;
    const ingot_model *model = cli_process(call, ingot_load_file(path, &shown, &error), &shown, path, &error);
    cli_progress_clear();
    if (!model) cli_print_failure(call, path, &error);
    return model;
}

const ingot_model *cli_load(const cli_call *call, const char *path) {
    return cli_load_with(call, &call->load, path);
}
