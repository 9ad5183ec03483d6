// The diagnostics of one Model.
#include <string.h>

#include "formats/xna/cnj/converter.h"

enum {
    MAX_DETAILS = 32
};

#define SEVERITY_OF(kind) ((kind) <= INGOT_KIND_GENERATED ? INGOT_SEVERITY_INFO : INGOT_SEVERITY_WARNING)

static const ingot_report_code_info codes[] = {
#define CNJ_CODE(identifier, code, kind, meaning) {code, SEVERITY_OF(INGOT_KIND_##kind), INGOT_KIND_##kind, meaning},
#include "formats/xna/cnj/codes.def"
#undef CNJ_CODE
};

const ingot_report_code_info *ingot_cnj_code_at(uint32_t index) {
    return index < COUNT_OF(codes) ? &codes[index] : NULL;
}

typedef struct diagnostic {
    ingot_report_entry entry;
    list details;
} diagnostic;

static diagnostic *find_diagnostic(cnj_group *group, const ingot_report_code_info *info, const cnj_note *note) {
    cnj_converter *converter = group->converter;
    job *work = converter->work;
    const char *parts[] = {info->code, note->subject ? note->subject : "", note->message ? note->message : ""};
    size_t size = 0;
    char *key = ingot__job_workspace(work, strlen(parts[0]) + strlen(parts[1]) + strlen(parts[2]) + COUNT_OF(parts));
    for (size_t i = 0; key && i < COUNT_OF(parts); size += strlen(parts[i++]) + 1) {
        memcpy(key + size, parts[i], strlen(parts[i]) + 1);
    }
    uint32_t *known = key ? ingot__table_entry(&work->scratch, &group->diagnostic_by_key, key, size) : NULL;
    if (!known) return NULL;
    if (*known != INGOT_NONE) return (diagnostic *)group->diagnostics.items + *known;
    diagnostic *added = APPEND(&work->scratch, &group->diagnostics, diagnostic);
    if (!added) return NULL;
    *known = (uint32_t)group->diagnostics.count - 1;
    *added = (diagnostic){.entry = {.code = ingot__cnj_safe_text(converter, info->code),
                                    .severity = info->severity,
                                    .kind = info->kind,
                                    .subject = ingot__cnj_safe_text(converter, parts[1]),
                                    .message = ingot__cnj_safe_text(converter, *parts[2] ? parts[2] : info->meaning)}};
    return added;
}

static void add_detail(cnj_converter *converter, diagnostic *found, const char *detail) {
    if (!detail || found->details.count == MAX_DETAILS) return;
    detail = ingot__cnj_safe_text(converter, detail);
    for (size_t i = 0; i < found->details.count; i++) {
        if (strcmp(((const char **)found->details.items)[i], detail) == 0) return;
    }
    const char **added = APPEND(&converter->work->result, &found->details, const char *);
    if (added) *added = detail;
    converter->failed |= !added;
}

static diagnostic *note_as(cnj_group *group, const ingot_report_code_info *info, const cnj_note *note) {
    cnj_converter *converter = group->converter;
    if (note->count == 0 || converter->failed) return NULL;
    diagnostic *found = find_diagnostic(group, info, note);
    converter->failed |= !found;
    if (!found) return NULL;
    found->entry.count += note->count;
    found->entry.worst = MAX(found->entry.worst, note->worst);
    add_detail(converter, found, note->detail);
    return found;
}

void ingot__cnj_note(cnj_group *group, cnj_note note) {
    note_as(group, &codes[note.code], &note);
}

// Under the format's code where it has one, and otherwise under ingot's.
static void pass_on(cnj_group *group, const ingot_report_entry *entry) {
    static const struct {
        const char *code;
        cnj_code equivalent;
    } renamed[] = {{"bounds-wrong", CNJ_CODE_BOUNDS_MISMATCH},
                   {"indices-left-over", CNJ_CODE_INCOMPLETE_INDICES},
                   {"tangents-discarded", CNJ_CODE_TANGENT_IGNORED},
                   {"weights-renormalized", CNJ_CODE_WEIGHTS_RENORMALISED},
                   {"weights-all-zero", CNJ_CODE_ZERO_WEIGHTS},
                   {"key-times-repeated", CNJ_CODE_TIMES_DUPLICATED},
                   {"channel-unsupported", CNJ_CODE_PATHS_UNSUPPORTED},
                   {"specular-glossiness-converted", CNJ_CODE_SPECULAR_GLOSSINESS}};
    ingot_report_code_info info = {entry->code, INGOT_SEVERITY_WARNING, entry->kind, entry->message};
    bool matters = entry->severity == INGOT_SEVERITY_WARNING || entry->kind == INGOT_KIND_DROPPED;
    for (size_t i = 0; i < COUNT_OF(renamed); i++) {
        if (strcmp(entry->code, renamed[i].code) != 0) continue;
        info = codes[renamed[i].equivalent];
        matters = true;
    }
    if (!matters || strcmp(entry->code, "extension-unsupported") == 0) return;
    diagnostic *found = note_as(group, &info, &(cnj_note){.count = entry->count, .worst = entry->worst});
    for (uint32_t i = 0; found && i < entry->detail_count; i++) add_detail(group->converter, found, entry->details[i]);
}

static bool comes_through(const char *extension) {
    // Those that CNA claims, then those that the import has decoded.
    static const char *const names[] = {
        "KHR_texture_transform",   "KHR_mesh_quantization",      "KHR_lights_punctual",
        "KHR_materials_variants",  "KHR_materials_ior",          "KHR_materials_emissive_strength",
        "KHR_materials_unlit",     "KHR_draco_mesh_compression", "EXT_meshopt_compression",
        "KHR_meshopt_compression", "EXT_texture_webp",           "EXT_mesh_gpu_instancing"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(extension, names[i]) == 0) return true;
    }
    return false;
}

void ingot__cnj_note_import(cnj_group *group) {
    const ingot_model *model = group->converter->model;
    for (uint32_t i = 0; i < model->extension_used_count; i++) {
        const char *name = model->extensions_used[i];
        if (comes_through(name)) continue;
        const char *message = ingot__cnj_format(
            group->converter, "The source uses %s, which CNA implements in part or not at all.", name);
        CNJ_NOTE(group, IGNORED_EXTENSION, 1, .message = message);
    }
    for (uint32_t i = 0; i < model->report.entry_count; i++) pass_on(group, &model->report.entries[i]);
}

bool ingot__cnj_finish_report(cnj_group *group, ingot_report *report) {
    const diagnostic *diagnostics = group->diagnostics.items;
    if (group->converter->failed) return false;
    ingot_report_entry *entries = NEW(&group->converter->work->result, ingot_report_entry, group->diagnostics.count);
    if (!entries) return false;
    *report = (ingot_report){.entries = entries};
    static const ingot_severity order[] = {INGOT_SEVERITY_WARNING, INGOT_SEVERITY_INFO};
    for (size_t pass = 0; pass < COUNT_OF(order); pass++) {
        for (size_t i = 0; i < group->diagnostics.count; i++) {
            if (diagnostics[i].entry.severity != order[pass]) continue;
            ingot_report_entry *entry = &entries[report->entry_count++];
            *entry = diagnostics[i].entry;
            entry->subjects = &entry->subject;
            entry->subject_count = 1;
            entry->details = diagnostics[i].details.items;
            entry->detail_count = (uint32_t)diagnostics[i].details.count;
            report->warning_count += entry->severity == INGOT_SEVERITY_WARNING;
        }
    }
    return true;
}
