// Reads a CNJ descriptor into a model. It runs the reader's stages, and holds the small ones itself: lights, variant
// names and the report of the conversion that wrote the file.
#include "formats/xna/cnj/read.h"

#include "base/vector.h"
#include "formats/xna/cnj/reader.h"

static bool check_diagnostic(const cnj_field *diagnostic) {
    uint32_t choice = 0;
    int64_t count = 0;
    float worst = 0;
    cnj_field details;
    if (!ingot__cnj_require(diagnostic, "severity") || !ingot__cnj_require(diagnostic, "kind") ||
        !ingot__cnj_choice(diagnostic, "severity", ingot__cnj.severities, CNJ_SEVERITY_COUNT, &choice) ||
        !ingot__cnj_choice(diagnostic, "kind", ingot__cnj.kinds, CNJ_KIND_COUNT, &choice) ||
        !ingot__cnj_integer(diagnostic, "count", 0, INT64_MAX, &count) ||
        !ingot__cnj_number(diagnostic, "worstMagnitude", &worst) ||
        !ingot__cnj_array(diagnostic, "details", &details)) {
        return false;
    }
    static const char *const text_keys[] = {"code", "subject", "message"};
    for (size_t i = 0; i < COUNT_OF(text_keys); i++) {
        cnj_field text = ingot__cnj_member(diagnostic, text_keys[i]);
        if (!ingot__cnj_expect(&text, INGOT_JSON_STRING)) return false;
    }
    for (cnj_elements each = cnj_iterate(&details); ingot__cnj_next(&each);) {
        if (!ingot__cnj_expect(&each.field, INGOT_JSON_STRING)) return false;
    }
    cnj_field magnitude = ingot__cnj_member(diagnostic, "worstMagnitude");
    return worst >= 0 || CNJ_INVALID(&magnitude, "a magnitude may not be negative");
}

// The report is about an earlier conversion, not this load, so it goes into the model's extras.
static bool read_report(cnj_reader *reader, const cnj_field *root) {
    static const char opening[] = "{\"gltfImportReport\":";
    cnj_field report = ingot__cnj_member(root, "gltfImportReport"), diagnostics;
    if (!cnj_present(&report)) return true;
    if (!ingot__cnj_expect(&report, INGOT_JSON_OBJECT) || !ingot__cnj_array(&report, "diagnostics", &diagnostics)) {
        return false;
    }
    for (size_t i = 0; i < CNJ_STATISTIC_COUNT; i++) {
        int64_t count = 0;
        if (!ingot__cnj_integer(&report, ingot__cnj.statistics[i], 0, INT64_MAX, &count)) return false;
    }
    for (cnj_elements each = cnj_iterate(&diagnostics); ingot__cnj_next(&each);) {
        if (!check_diagnostic(&each.field)) return false;
    }
    size_t start = strlen(opening);
    char *extras = NEW(&reader->work->result, char, start + report.json.size + sizeof "}");
    if (!extras) return false;
    memcpy(extras, opening, start);
    memcpy(extras + start, report.json.text, report.json.size);
    memcpy(extras + start + report.json.size, "}", sizeof "}");
    reader->model->extras = extras;
    return true;
}

// A rotation that takes -Z to `direction`, which has length 1.
static ingot_mat4 aim_along(ingot_vec3 direction) {
    ingot_vec3 z = vec3_scale(direction, -1);
    ingot_vec3 x = vec3_normalize(vec3_cross((ingot_vec3){0, 1, 0}, z), (ingot_vec3){1, 0, 0});
    ingot_vec3 y = vec3_cross(z, x);
    return (ingot_mat4){{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, 0, 0, 0, 1}};
}

static bool read_light(cnj_reader *reader, const cnj_field *field, ingot_light *light) {
    ingot_vec3 direction = {0, -1, 0}, color = {1, 1, 1};
    if (!ingot__cnj_expect(field, INGOT_JSON_OBJECT) || !ingot__cnj_numbers(field, "direction", &direction, 3) ||
        !ingot__cnj_numbers(field, "diffuseColor", &color, 3)) {
        return false;
    }
    if (vec3_length(direction) == 0) return CNJ_INVALID(field, "the light's direction is zero");
    if (MIN(color.x, MIN(color.y, color.z)) < 0) return CNJ_INVALID(field, "the light's diffuseColor is negative");
    ingot_mat4 local = aim_along(vec3_normalize(direction, direction));
    uint32_t node = ingot__cnj_add_numbered_node(reader, "Light", (uint32_t)field->index, 0, &local);
    if (node == INGOT_NONE) return false;
    cnj_node(reader, node)->light = (uint32_t)field->index;
    float intensity = MAX(MAX(color.x, color.y), MAX(color.z, 1));
    *light = (ingot_light){cnj_node(reader, node)->name,
                           "",
                           "",
                           INGOT_LIGHT_DIRECTIONAL,
                           .color = {color.x / intensity, color.y / intensity, color.z / intensity},
                           .intensity = intensity,
                           .outer_cone_angle = (float)(PI / 4),
                           .forward = {0, 0, -1},
                           .up = {0, 1, 0}};
    return true;
}

static bool read_lights(cnj_reader *reader, const cnj_field *root) {
    cnj_field array;
    if (!ingot__cnj_array(root, "lights", &array)) return false;
    size_t count = ingot_json_count(array.json);
    if (count > CNJ_MAX_LIGHTS) {
        return CNJ_INVALID(&array, "there are %llu lights, but CNJ holds three", (unsigned long long)count);
    }
    ingot_light *lights = NEW(&reader->work->result, ingot_light, count);
    if (!lights) return false;
    for (cnj_elements each = cnj_iterate(&array); ingot__cnj_next(&each);) {
        if (!read_light(reader, &each.field, &lights[each.field.index])) return false;
    }
    reader->model->lights = lights;
    reader->model->light_count = (uint32_t)count;
    return true;
}

static bool read_variant_names(cnj_reader *reader, const cnj_field *root) {
    cnj_field names;
    if (!ingot__cnj_array(root, "materialVariantNames", &names)) return false;
    size_t count = ingot_json_count(names.json);
    ingot_variant *variants = NEW(&reader->work->result, ingot_variant, count);
    if (!variants) return false;
    for (cnj_elements each = cnj_iterate(&names); ingot__cnj_next(&each);) {
        variants[each.field.index] = (ingot_variant){"", "", ""};
        if (!ingot__cnj_string_value(&each.field, &variants[each.field.index].name)) return false;
    }
    reader->model->variants = variants;
    reader->model->variant_count = (uint32_t)count;
    return true;
}

static bool read_cnj_model(cnj_reader *reader, const cnj_field *root) {
    // Meshes refer to bones, joints and variants, and clips to the skins that the meshes make.
    static bool (*const stages[])(cnj_reader *, const cnj_field *) = {
        ingot__cnj_read_bones, ingot__cnj_read_skeleton,  read_report, read_variant_names, ingot__cnj_read_meshes,
        read_lights,           ingot__cnj_read_animations};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (!stages[i](reader, root)) return false;
    }
    return true;
}

static void give_lists_to_model(const cnj_reader *reader) {
    ingot_model *model = reader->model;
#define GIVE(array, count_field) \
    (model->array = reader->array.items, model->count_field = (uint32_t)reader->array.count)
    GIVE(skins, skin_count);
    GIVE(meshes, mesh_count);
    GIVE(primitives, primitive_count);
    GIVE(materials, material_count);
    GIVE(textures, texture_count);
    GIVE(samplers, sampler_count);
    GIVE(images, image_count);
    GIVE(clips, clip_count);
#undef GIVE
}

// The vertex layouts decide which entries have normals and tangents.
static const char *unsupported_option(const ingot_load_options *options) {
    if (options->tangents == INGOT_TANGENTS_ALWAYS) return "tangents always";
    return options->smooth_normals || options->crease_angle_is_set ? "smooth normals" : NULL;
}

bool ingot__read_cnj(model_builder *builder, sources *from, const char *text, size_t size) {
    cnj_reader reader = {.builder = builder, .work = builder->work, .model = builder->model};
    sources from_root = {.options = from->options, .folder = from->options->root};
    cnj_document document = {builder, from, &from_root, .text = text};
    cnj_field root;
    bool is_clip = false;
    if (builder->options->scene_is_set && builder->options->scene != 0) {
        return FAIL(builder->work, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
                    "there is no scene %u: a CNJ file has only scene 0", builder->options->scene);
    }
    const char *option = unsupported_option(builder->options);
    if (option) {
        return FAIL(builder->work, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
                    "a CNJ file is already converted, and the option \"%s\" does not apply to it; give it when "
                    "exporting the source",
                    option);
    }
    if (!ingot__job_stage(builder->work, "cnj")) return false;
    if (!ingot__cnj_open_document(&root, &document, size, &is_clip)) return false;
    if (!ingot__cnj_read_checksums(&document, &root)) return false;
    if (!(is_clip ? ingot__cnj_read_lone_clip(&reader, &root) : read_cnj_model(&reader, &root))) return false;
    give_lists_to_model(&reader);
    return ingot__cnj_order_nodes(&reader);
}
