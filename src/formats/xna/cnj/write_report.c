// The diagnostics of one Model: the conversion's own notes, and what the import lost. The common report builder merges
// and orders them. Unlike an import's report, this one has an entry for each subject, and subjects are names.
#include <string.h>

#include "formats/xna/cnj/converter.h"
#include "model/builder.h"

#define SEVERITY_OF(kind) ((kind) <= INGOT_KIND_GENERATED ? INGOT_SEVERITY_INFO : INGOT_SEVERITY_WARNING)

static const ingot_report_code_info codes[] = {
#define CNJ_CODE(identifier, code, kind, meaning) {code, SEVERITY_OF(INGOT_KIND_##kind), INGOT_KIND_##kind, meaning},
#include "formats/xna/cnj/codes.def"
#undef CNJ_CODE
};

const ingot_report_code_info *ingot_cnj_code_at(uint32_t index) {
    return index < COUNT_OF(codes) ? &codes[index] : NULL;
}

// Notes are merged if their code, subject and message agree.
static void add_note(cnj_group *group, const ingot_report_code_info *info, cnj_note note) {
    cnj_converter *converter = group->converter;
    if (converter->failed) return;
    const char *subject = note.subject ? note.subject : "";
    const char *detail = note.detail ? ingot__cnj_safe_text(converter, note.detail) : NULL;
    const char *parts[] = {info->code, subject, note.message ? note.message : ""};
    size_t size = 0;
    char *key = ingot__job_workspace(converter->work, strlen(parts[0]) + strlen(parts[1]) + strlen(parts[2]) + 3);
    for (size_t i = 0; key && i < COUNT_OF(parts); size += strlen(parts[i++]) + 1) {
        memcpy(key + size, parts[i], strlen(parts[i]) + 1);
    }
    ingot_report_entry entry = {
        info->code,    info->severity, info->kind, subject,  note.message ? note.message : info->meaning,
        note.count,    note.worst,     1,          &subject, &detail,
        detail != NULL};
    if (key) ingot__report_add(&group->report, &entry, key, size);
    converter->failed |= !key || group->report.failed;
}

void ingot__cnj_note(cnj_group *group, cnj_note note) {
    if (note.count > 0) add_note(group, &codes[note.code], note);
}

// Repeats an entry of the import's report, under CNJ's code for it if there is one.
static void note_import_entry(cnj_group *group, const ingot_report_entry *entry) {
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
    add_note(group, &info, (cnj_note){.count = entry->count, .worst = entry->worst});
    for (uint32_t i = 0; i < entry->detail_count; i++) add_note(group, &info, (cnj_note){.detail = entry->details[i]});
}

static bool survives_conversion(const cnj_target *target, const char *extension) {
    if (target->write_texture && strcmp(extension, "KHR_texture_basisu") == 0) return true;
    // Those that CNA claims, then those that the import has decoded.
    static const char *const names[] = {
        "KHR_texture_transform",   "KHR_mesh_quantization",      "KHR_lights_punctual",
        "KHR_materials_variants",  "KHR_materials_ior",          "KHR_materials_emissive_strength",
        "KHR_materials_unlit",     "KHR_draco_mesh_compression", "EXT_meshopt_compression",
        "KHR_meshopt_compression", "EXT_texture_webp",           "EXT_texture_avif",
        "EXT_mesh_gpu_instancing"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(extension, names[i]) == 0) return true;
    }
    return false;
}

void ingot__cnj_note_import(cnj_group *group) {
    const ingot_model *model = group->converter->model;
    const cnj_target *target = group->converter->target;
    for (uint32_t i = 0; i < model->extension_used_count; i++) {
        const char *name = model->extensions_used[i];
        if (survives_conversion(target, name)) continue;
        const char *message =
            ingot__cnj_format(group->converter, "The source uses %s, which %s implements in part or not at all.", name,
                              target->is_binary ? target->name : "CNA");
        CNJ_NOTE(group, IGNORED_EXTENSION, 1, .message = message);
    }
    for (uint32_t i = 0; i < model->report.entry_count; i++) note_import_entry(group, &model->report.entries[i]);
}

bool ingot__cnj_finish_report(cnj_group *group, ingot_report *report) {
    cnj_converter *converter = group->converter;
    if (converter->failed || !ingot__report_publish(&group->report, report, false)) return false;
    for (uint32_t i = 0; i < report->entry_count; i++) {
        ingot_report_entry *entry = WRITABLE(ingot_report_entry, &report->entries[i]);
        entry->code = ingot__cnj_safe_text(converter, entry->code);
        entry->subject = ingot__cnj_safe_text(converter, entry->subject);
        entry->subjects = &entry->subject;
        entry->message = ingot__cnj_safe_text(converter, entry->message);
    }
    return !converter->failed;
}
