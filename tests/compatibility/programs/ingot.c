// ingot.h: the ways to load, the options, the limits and the registry of extensions.
#include "check.h"

// An archive that holds the hill's two files.
typedef struct archive {
    buffer json, binary;
    int open_count;
} archive;

static void *open_member(void *user, const char *path, uint64_t *size) {
    archive *files = user;
    buffer *member = same(path, "pack/hill.gltf") ? &files->json : same(path, "pack/hill.bin") ? &files->binary : NULL;
    if (!member) return NULL;
    files->open_count++;
    *size = member->size;
    return member;
}

static bool read_member(void *user, void *file, uint64_t offset, void *destination, size_t size) {
    (void)user;
    memcpy(destination, ((buffer *)file)->data + offset, size);
    return true;
}

static void close_member(void *user, void *file) {
    (void)file;
    ((archive *)user)->open_count--;
}

static void add_size(void *user, const char *path, const void *data, size_t size) {
    CHECK(strstr(path, "hill.") && data);
    *(size_t *)user += size;
}

static uint64_t take_hash(const ingot_model *model) {
    CHECK(model);
    uint64_t hash = ingot_model_hash(model);
    ingot_free(model);
    return hash;
}

static ingot_error_code failure_of(const char *path, const ingot_load_options *options) {
    ingot_error error;
    ingot_free(ingot_load_file(path, options, &error));
    return error.code;
}

static void check_ways_to_load(void) {
    static archive files;
    CHECK(read_file(&files.json, HILL) && read_file(&files.binary, DATA "hill.bin"));
    uint64_t hash = take_hash(load(HILL, NULL));
    size_t seen_size = 0;
    ingot_load_options options = {
        .files = {.open = open_member, .read = read_member, .close = close_member, .user = &files},
        .observer = {.seen = add_size, .user = &seen_size},
    };
    CHECK(take_hash(load("pack/hill.gltf", &options)) == hash);
    CHECK(files.open_count == 0 && seen_size == files.json.size + files.binary.size);
    options = (ingot_load_options){.base_folder = DATA, .map_files = true};
    CHECK(take_hash(ingot_load_memory(files.json.data, files.json.size, &options, NULL)) == hash);

    CHECK(failure_of(DATA "absent.gltf", NULL) == INGOT_ERROR_FILE);
    CHECK(failure_of(HILL, &(ingot_load_options){.root = DATA "..", .strict = true}) == INGOT_OK);
    CHECK(failure_of(HILL, &(ingot_load_options){.self_contained = true}) == INGOT_ERROR_LIMIT);
    CHECK(failure_of(SCENE, &(ingot_load_options){.strict = true}) == INGOT_ERROR_STRICT);
}

static void check_limits(void) {
    static const ingot_limits too_low[] = {
        {.memory = 1},
        {.input_bytes = 1},
        {.json_bytes = 1},
        {.json_depth = 1},
        {.accessors = 1},
        {.buffer_views = 1},
        {.decoded_values = 1},
        {.vertices = 1},
        {.indices = 1},
        {.primitives = 1},
        {.nodes = 1},
        {.node_depth = 1},
        {.materials = 1},
        {.scenes = 1},
        {.primitive_instances = 1},
        {.instanced_triangles = 1},
    };
    for (size_t i = 0; i < COUNT(too_low); i++)
        CHECK(failure_of(SCENE, &(ingot_load_options){.limits = too_low[i]}) == INGOT_ERROR_LIMIT);
    const ingot_model *model = load(SCENE, &(ingot_load_options){.limits.image_pixels = 1});
    CHECK(model->images[0].status == INGOT_IMAGE_TOO_LARGE);
    ingot_free(model);

    const ingot_limit_info *depth = ingot_limit_at(3);
    CHECK(same(depth->name, "json_depth") && depth->meaning[0] && depth->default_value == 512);
    CHECK(depth->offset == offsetof(ingot_limits, json_depth) && !ingot_limit_at(INGOT_NONE));
}

static void check_space(void) {
    ingot_space space = {.x = INGOT_AXIS_SAME, .unit_scale = 10, .origin = {0, 1, 0}, .uv_origin_bottom_left = true};
    CHECK(ingot_space_parse_axes(&space, "x,y,z") && !ingot_space_parse_axes(&space, "sideways"));
    CHECK(space.x == INGOT_AXIS_POSITIVE_X && space.y == INGOT_AXIS_POSITIVE_Y && space.z == INGOT_AXIS_POSITIVE_Z);
    CHECK(ingot_space_parse_axes(&space, "-z,-x,-y"));
    CHECK(space.x == INGOT_AXIS_NEGATIVE_Z && space.y == INGOT_AXIS_NEGATIVE_X && space.z == INGOT_AXIS_NEGATIVE_Y);
    const ingot_model *model = load(SCENE, &(ingot_load_options){.space = space});
    CHECK_FLOATS(&model->nodes[EYE].transform.translation, -50, 0, 10);
    CHECK_FLOATS(model->primitives[0].uvs, 0, 1, 1, 1, 0, 0);
    CHECK(model->space.unit_scale == 10);
    ingot_free(model);
}

static uint32_t take_vertex_count(const ingot_model *model) {
    uint32_t count = model->primitives[0].vertex_count;
    ingot_free(model);
    return count;
}

static void check_generated_vectors(void) {
    const ingot_tangent_mode modes[] = {INGOT_TANGENTS_WHERE_NEEDED, INGOT_TANGENTS_ALWAYS, INGOT_TANGENTS_NEVER};
    for (size_t i = 0; i < COUNT(modes); i++) {
        const ingot_model *model = load(SCENE, &(ingot_load_options){.tangents = modes[i]});
        CHECK((model->primitives[1].tangents == NULL) == (modes[i] == INGOT_TANGENTS_NEVER));
        ingot_free(model);
    }
    ingot_load_options options = {.smooth_normals = true};
    CHECK(take_vertex_count(load(HILL, &options)) == 81);
    options.crease_angle_is_set = true;
    options.crease_angle = 0.001F;
    CHECK(take_vertex_count(load(HILL, &options)) > 81);
}

static void check_other_options(void) {
    static const char *const claimed[] = {"ACME_mark"};
    ingot_load_options options = {.scene_is_set = true,
                                  .scene = 1,
                                  .max_influences = 1,
                                  .skip_images = true,
                                  .claimed_extensions = claimed,
                                  .claimed_extension_count = 1};
    const ingot_model *model = load(SCENE, &options);
    CHECK(model->scene == 1 && model->instance_count == 1 && model->instances[0].node == MODES);
    CHECK_FLOATS(&model->primitives[0].influence_sets[0].weights[2], 1, 0, 0, 0);
    CHECK(model->images[0].status == INGOT_IMAGE_SKIPPED && !model->images[0].data);
    CHECK(model->accessor_count > 0 && !ingot_report_find(&model->report, "extension-unsupported"));
    ingot_free(model);
}

static void check_extensions(void) {
    const ingot_extension_info *unlit = ingot_find_extension("KHR_materials_unlit");
    CHECK(unlit->support == INGOT_SUPPORT_IMPLEMENTED && unlit->claimed && unlit->in_model && unlit->drawn);
    CHECK(unlit->note[0] && same(unlit->build_option, "") && !ingot_find_extension("ACME_mark"));
    CHECK(ingot_find_extension(ingot_extension_at(0)->name) == ingot_extension_at(0) &&
          !ingot_extension_at(INGOT_NONE));
    static const char *const names[] = {
        [INGOT_SUPPORT_IMPLEMENTED] = "implemented",   [INGOT_SUPPORT_LIMITED] = "limited",
        [INGOT_SUPPORT_APPROXIMATED] = "approximated", [INGOT_SUPPORT_PASSED_THROUGH] = "passed-through",
        [INGOT_SUPPORT_UNSUPPORTED] = "unsupported",
    };
    for (size_t i = 0; i < COUNT(names); i++) CHECK(same(ingot_support_name((ingot_support)i), names[i]));
}

int main(void) {
    check_ways_to_load();
    check_limits();
    check_space();
    check_generated_vectors();
    check_other_options();
    check_extensions();
    return 0;
}
