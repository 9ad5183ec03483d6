// Holds a model to a budget, and says how to mend each breach. compile stops at the first limit that a file goes over.
// Here the model is loaded all the same and then measured, so that all are found. The few limits that only an import
// can measure are left to it, and each one that stops a load is lifted for another try.
#include <math.h>
#include <string.h>

#include "audit.h"
#include "base/checked.h"
#include "budget_file.h"
#include "ingot/artifact.h"

// All that a budget can bound and a finished model tells.
typedef struct measures {
    model_weight weight;
    uint64_t texture_size, image_pixels, total_image_pixels, primitives, primitive_instances, nodes, scenes;
    uint64_t output_bytes, other_files;
} measures;

// How the option that mends a breach is found.
typedef enum remedy {
    FIXED_OPTION,
    COARSER_LEVEL,
    SMALLER_TEXTURES,
    SMALLER_FILE,
    LESS_GPU_MEMORY
} remedy;

#define BY_IMPORT SIZE_MAX
#define MEASURED(field) offsetof(measures, field)

typedef struct rule {
    const char *key;
    size_t offset;  // In `measures`, or BY_IMPORT.
    const char *advice;
    remedy mended_by;
    const char *option;
} rule;

static const rule rules[] = {
    {"file_bytes", MEASURED(weight.file_bytes), "Compress the file", SMALLER_FILE, "--ship"},
    {"input_bytes", MEASURED(weight.file_bytes), "Compress the file", SMALLER_FILE, "--ship"},
    {"output_bytes", MEASURED(output_bytes), "Compress the artifact", SMALLER_FILE, "--ship"},
    {"triangles", MEASURED(weight.triangles), "Simplify the meshes", COARSER_LEVEL, ""},
    {"instanced_triangles", MEASURED(weight.instanced_triangles), "Simplify the meshes", COARSER_LEVEL, ""},
    {"vertices", MEASURED(weight.vertices), "Simplify the meshes", COARSER_LEVEL, ""},
    {"geometry_bytes", MEASURED(weight.geometry_bytes), "Simplify the meshes", COARSER_LEVEL, ""},
    {"indices", BY_IMPORT, "Simplify the meshes", COARSER_LEVEL, ""},
    {"decoded_values", BY_IMPORT, "Drop spare vertices and keys", FIXED_OPTION, "--prune --optimize --reduce-keys"},
    {"draw_calls", MEASURED(weight.draw_calls), "Join meshes that share a material, in an editor", FIXED_OPTION, ""},
    {"primitive_instances", MEASURED(primitive_instances), "Place fewer meshes, in an editor", FIXED_OPTION, ""},
    {"primitives", MEASURED(primitives), "Merge equal meshes and drop unused ones", FIXED_OPTION, "--prune"},
    {"materials", MEASURED(weight.materials), "Merge equal materials and drop unused ones", FIXED_OPTION, "--prune"},
    {"nodes", MEASURED(nodes), "Drop unused nodes", FIXED_OPTION, "--prune"},
    {"node_depth", BY_IMPORT, "Flatten the node tree, in an editor", FIXED_OPTION, ""},
    {"scenes", MEASURED(scenes), "Delete scenes, in an editor", FIXED_OPTION, ""},
    {"joints", MEASURED(weight.joints), "Delete joints, in an editor", FIXED_OPTION, ""},
    {"clips", MEASURED(weight.clips), "Move clips to a file of their own, in an editor", FIXED_OPTION, ""},
    {"texture_size", MEASURED(texture_size), "Shrink the textures", SMALLER_TEXTURES, ""},
    {"texture_bytes", MEASURED(weight.texture_bytes), "Shrink the textures", SMALLER_TEXTURES, ""},
    {"image_pixels", MEASURED(image_pixels), "Shrink the textures", SMALLER_TEXTURES, ""},
    {"total_image_pixels", MEASURED(total_image_pixels), "Shrink the textures", SMALLER_TEXTURES, ""},
    {"gpu_bytes", MEASURED(weight.gpu_bytes), "", LESS_GPU_MEMORY, ""},
    {"self_contained", MEASURED(other_files), "Export it as one file", FIXED_OPTION, "-o OUT.glb"},
    {"json_bytes", BY_IMPORT, "Export it with its data in binary", FIXED_OPTION, "--prune -o OUT.glb"},
    {"json_depth", BY_IMPORT, "Flatten its extras, in an editor", FIXED_OPTION, ""},
    {"accessors", BY_IMPORT, "Drop unused data and constant channels", FIXED_OPTION, "--prune --reduce-keys"},
    {"buffer_views", BY_IMPORT, "Drop unused data and constant channels", FIXED_OPTION, "--prune --reduce-keys"},
    {"morph_work", BY_IMPORT, "Delete morph targets, in an editor", FIXED_OPTION, ""},
};

// For the memory and the time of an import, and any other limit without a rule.
static const rule general_rule = {"", BY_IMPORT, "Make the file smaller", FIXED_OPTION, "--prune --optimize"};

struct audit_budget {
    bool is_set[COUNT_OF(rules)];
    uint64_t most[COUNT_OF(rules)];
    ingot_limits import_limits;
    double seconds;
};

static const rule *find_rule(const char *key) {
    for (const rule *each = rules; each < rules + COUNT_OF(rules); each++) {
        if (strcmp(each->key, key) == 0) return each;
    }
    return &general_rule;
}

bool audit_measures(const char *key) {
    return find_rule(key)->offset != BY_IMPORT;
}

static uint64_t *limit_in(ingot_limits *limits, const ingot_limit_info *info) {
    return (void *)((char *)limits + info->offset);
}

static const char *take_member(void *user, const char *key, ingot_json value) {
    audit_budget *budget = user;
    const rule *known = find_rule(key);
    if (strcmp(key, "self_contained") == 0)
        return ingot_json_read_bool(value, &budget->is_set[known - rules]) ? NULL : "must be true or false";
    if (strcmp(key, "seconds") == 0)
        return ingot_json_read_double(value, &budget->seconds) && budget->seconds > 0 ? NULL
                                                                                      : "must be a number above 0";
    int64_t number = -1;
    ingot_json_read_integer(value, &number);
    if (known->offset != BY_IMPORT) {
        budget->is_set[known - rules] = true;
        budget->most[known - rules] = (uint64_t)number;
        return number >= 0 ? NULL : "must be a whole number, 0 or more";
    }
    const ingot_limit_info *info;
    for (uint32_t i = 0; (info = ingot_limit_at(i)); i++) {
        if (strcmp(key, info->name) != 0) continue;
        *limit_in(&budget->import_limits, info) = (uint64_t)number;
        return number > 0 ? NULL : "must be a whole number above 0";
    }
    return cli_unknown_budget;
}

static void print_keys(void) {
    cli_text(stderr, CLI_DIM, "The budgets are ");
    for (size_t i = 0; i < COUNT_OF(rules); i++) cli_text(stderr, CLI_DIM, "%s, ", rules[i].key);
    const ingot_limit_info *info;
    for (uint32_t i = 0; (info = ingot_limit_at(i)); i++) {
        if (find_rule(info->name) == &general_rule) cli_text(stderr, CLI_DIM, "%s, ", info->name);
    }
    cli_line(stderr, CLI_DIM, "and seconds.");
}

audit_budget *audit_read_budget(const char *name) {
    audit_budget *budget = cli_allocate(1, sizeof *budget);
    if (cli_read_budget(name, &(budget_reader){take_member, print_keys, budget})) return budget;
    free(budget);
    return NULL;
}

static cli_label amount_label(const char *key, double amount) {
    if (strstr(key, "bytes") || strcmp(key, "memory") == 0) return cli_size((uint64_t)fmin(amount, 0x1p63));
    if (strcmp(key, "seconds") != 0) return cli_count((uint64_t)fmin(amount, 0x1p63));
    cli_label label;
    snprintf(label.text, sizeof label.text, "%.3g", amount);
    return label;
}

// An import stops as soon as it is over a limit, so what it found is only a lower bound.
static void add_breach(audit_row *row, audit_breach breach, const char *advice, bool is_lower_bound) {
    const char *key = breach.budget;
    char *figures =
        strcmp(key, "self_contained") == 0
            ? cli_format("it refers to other files")
            : cli_format("%s%s, over the budget of %s", is_lower_bound && breach.found > 0 ? "at least " : "",
                         breach.found > 0 ? amount_label(key, breach.found).text : "more",
                         amount_label(key, breach.limit).text);
    breach.message = cli_format("%s: %s. %s%s%s", key, figures, advice, *breach.option ? ": " : ".", breach.option);
    free(figures);
    row->breaches = cli_resize(row->breaches, row->breach_count + 1, sizeof *row->breaches);
    row->breaches[row->breach_count++] = breach;
}

static void add_option(audit_breach *breach, const char *option) {
    size_t length = strlen(breach->option);
    snprintf(breach->option + length, sizeof breach->option - length, "%s%s", length ? " " : "", option);
}

// Each level of detail aims at half the triangles of the one before.
static void suggest_level(audit_breach *breach, double found, double limit) {
    double level = limit > 0 ? fmax(ceil(log2(fmax(found, 1) / limit)), 1) : INFINITY;
    if (level > INGOT_MAX_LODS) return;
    char option[sizeof breach->option];
    snprintf(option, sizeof option, "--optimize --lods %d --lod %d", (int)level, (int)level);
    add_option(breach, option);
}

static audit_breach breach_of(const rule *broken, const char *key, double found, double limit) {
    audit_breach breach = {.budget = key, .found = found, .limit = limit};
    add_option(&breach, broken->option);
    if (broken->mended_by == COARSER_LEVEL) suggest_level(&breach, found, limit);
    return breach;
}

void audit_tighten_limits(ingot_limits *limits, const audit_budget *budget) {
    ingot_limits wanted = budget->import_limits;
    const ingot_limit_info *info;
    for (uint32_t i = 0; (info = ingot_limit_at(i)); i++) {
        uint64_t *limit = limit_in(limits, info), most = *limit_in(&wanted, info);
        if (most && most < (*limit ? *limit : info->default_value)) *limit = most;
    }
}

// An error has no field for the limit or for what was found, so both come from its message.
bool audit_relax_limit(audit_row *row, ingot_limits *limits, const ingot_limits *given, const ingot_error *error) {
    ingot_limits original = *given;
    const ingot_limit_info *info;
    for (uint32_t i = 0; error->code == INGOT_ERROR_LIMIT && (info = ingot_limit_at(i)); i++) {
        char start[64];
        int length = snprintf(start, sizeof start, "over the limit on %s: ", info->name);
        const char *cause = strstr(error->message, start);
        uint64_t *limit = limit_in(limits, info);
        if (!cause || *limit == *limit_in(&original, info)) continue;
        double found = strtod(cause + length + strcspn(cause + length, "0123456789,"), NULL);
        const rule *broken = find_rule(info->name);
        add_breach(row, breach_of(broken, info->name, found, (double)*limit), broken->advice, true);
        *limit = *limit_in(&original, info);
        return true;
    }
    return false;
}

// As the import's limits count them: all images, in use or not. With `most_side`, as if they had been shrunk to it.
static void count_pixels(measures *measured, const ingot_model *model, uint32_t most_side) {
    for (uint32_t i = 0; i < model->image_count; i++) {
        shrunk_size size = shrink_image(&model->images[i], most_side);
        uint64_t pixels = (uint64_t)size.width * size.height;
        measured->image_pixels = MAX(measured->image_pixels, pixels);
        measured->total_image_pixels = saturating_add(measured->total_image_pixels, pixels);
    }
}

static uint64_t measure_of(const measures *measured, const rule *wanted) {
    return *(const uint64_t *)(const void *)((const char *)measured + wanted->offset);
}

// The largest power of two that brings the rule's figure down to `limit`, if any does.
static void suggest_texture_size(audit_breach *breach, const rule *broken, uint64_t limit, const ingot_model *model) {
    for (uint32_t side = 1U << 16; side > 0; side /= 2) {
        measures shrunk = {.texture_size = side, .weight.texture_bytes = weigh_textures(model, side).bytes};
        count_pixels(&shrunk, model, side);
        if (measure_of(&shrunk, broken) > limit) continue;
        char option[sizeof breach->option];
        snprintf(option, sizeof option, "--texture-size %u", side);
        add_option(breach, option);
        return;
    }
}

// Meshes and textures each get half of the budget, and what one of them does not need goes to the other.
static const char *suggest_less_gpu_memory(audit_breach *breach, const model_weight *weight, uint64_t limit,
                                           const ingot_model *model) {
    uint64_t for_geometry = MIN(weight->geometry_bytes, limit - MIN(weight->texture_bytes, limit / 2));
    bool simplifies = weight->geometry_bytes > for_geometry, shrinks = weight->texture_bytes > limit - for_geometry;
    if (simplifies) suggest_level(breach, (double)weight->geometry_bytes, (double)for_geometry);
    if (shrinks) suggest_texture_size(breach, find_rule("texture_bytes"), limit - for_geometry, model);
    return !shrinks     ? "Simplify the meshes"
           : simplifies ? "Simplify the meshes and shrink the textures"
                        : "Shrink the textures";
}

static uint64_t encoded_image_bytes(const ingot_model *model) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < model->image_count; i++) bytes += model->images[i].size;
    return bytes;
}

static void add_measured_breach(audit_row *row, const rule *broken, uint64_t found, uint64_t limit,
                                const ingot_model *model) {
    audit_breach breach = breach_of(broken, broken->key, (double)found, (double)limit);
    const char *advice = broken->advice;
    if (broken->mended_by == SMALLER_TEXTURES) suggest_texture_size(&breach, broken, limit, model);
    if (broken->mended_by == LESS_GPU_MEMORY) advice = suggest_less_gpu_memory(&breach, &row->weight, limit, model);
    if (broken->mended_by == SMALLER_FILE && encoded_image_bytes(model) > found / 2) {
        advice = "Most of it is images, so encode those anew";
        add_option(&breach, "--textures webp");
    }
    add_breach(row, breach, advice, false);
}

static bool count_bytes(void *total, const void *data, size_t size) {
    (void)data;
    *(uint64_t *)total += size;
    return true;
}

static measures measure(const model_weight *weight, const audit_load *load) {
    const ingot_model *model = load->model;
    measures measured = {.weight = *weight,
                         .texture_size = weigh_textures(model, UINT32_MAX).longest_side,
                         .primitives = model->primitive_count,
                         .nodes = model->node_count,
                         .scenes = model->scene_count,
                         .other_files = load->file_count - 1};
    count_pixels(&measured, model, UINT32_MAX);
    for (uint32_t i = 0; i < model->instance_count; i++)
        measured.primitive_instances += model->meshes[model->instances[i].mesh].primitive_count;
    // An image that was skipped, or lies outside the root, was never opened. An artifact holds its images.
    for (uint32_t i = 0; i < model->image_count && !measured.other_files; i++)
        measured.other_files = *model->images[i].uri && !model->images[i].size;
    return measured;
}

void audit_find_breaches(audit_row *row, const audit_budget *budget, audit_load *load, const ingot_host *host) {
    measures measured = measure(&row->weight, load);
    if (budget->is_set[find_rule("output_bytes") - rules] &&
        !ingot_write_artifact(load->model, &(ingot_artifact_options){.host = *host},
                              (ingot_sink){count_bytes, &measured.output_bytes}, &load->error)) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (budget->is_set[i] && measure_of(&measured, &rules[i]) > budget->most[i])
            add_measured_breach(row, &rules[i], measure_of(&measured, &rules[i]), budget->most[i], load->model);
    }
    if (budget->seconds > 0 && load->seconds > budget->seconds)
        add_breach(row, breach_of(&general_rule, "seconds", load->seconds, budget->seconds), general_rule.advice,
                   false);
}
