// Looks extensions up in the registry, extensions.def, and compares what a document declares with what it uses. A
// required extension that neither ingot nor the caller handles fails the load. Every other mismatch is reported.
#include "gltf/extensions.h"

#include <assert.h>
#include <string.h>

typedef struct registry_row {
    ingot_extension_info info;
    size_t name_length;
    uint32_t feature;
} registry_row;

static const registry_row REGISTRY[] = {
#define EXTENSION(name, support, available, option, drawn, feature, note)                             \
    {{#name, note, option, INGOT_SUPPORT_##support, available,                                        \
      (available) && INGOT_SUPPORT_##support < INGOT_SUPPORT_PASSED_THROUGH, (available) && (drawn)}, \
     sizeof #name - 1,                                                                                \
     feature},
#include "gltf/extensions.def"
#undef EXTENSION
};
static_assert(EXTENSION_COUNT <= 64, "extensions_met has a bit for each");

extension_id ingot__extension_id(const char *name, size_t length) {
    for (size_t i = 0; i < EXTENSION_COUNT; i++) {
        if (REGISTRY[i].name_length == length && memcmp(REGISTRY[i].info.name, name, length) == 0)
            return (extension_id)i;
    }
    return EXTENSION_COUNT;
}

const ingot_extension_info *ingot_extension_at(uint32_t index) {
    return index < EXTENSION_COUNT ? &REGISTRY[index].info : NULL;
}

const ingot_extension_info *ingot_find_extension(const char *name) {
    return ingot_extension_at(ingot__extension_id(name, strlen(name)));
}

const char *ingot_support_name(ingot_support support) {
    static const char *const names[] = {"implemented", "limited", "approximated", "passed-through", "unsupported"};
    return (size_t)support < COUNT_OF(names) ? names[support] : "unknown";
}

uint32_t ingot__extension_feature(extension_id id) {
    assert(id < EXTENSION_COUNT);
    return REGISTRY[id].feature;
}

bool ingot__caller_claims(const ingot_load_options *options, const char *name, size_t length) {
    for (uint32_t i = 0; i < options->claimed_extension_count; i++) {
        const char *claimed = options->claimed_extensions[i];
        if (strlen(claimed) == length && memcmp(claimed, name, length) == 0) return true;
    }
    return false;
}

static bool contains_name(const string_list *names, const char *name) {
    for (uint32_t i = 0; i < names->count; i++) {
        if (strcmp(names->at[i], name) == 0) return true;
    }
    return false;
}

bool ingot__document_uses(const document *doc, extension_id id) {
    return contains_name(&doc->extensions_used, REGISTRY[id].info.name);
}

bool ingot__refuse_extension(job *work, const char *name, place where) {
    const ingot_extension_info *info = ingot_find_extension(name);
    if (info && *info->build_option) {
        return FAIL(work, INGOT_ERROR_UNSUPPORTED, where,
                    "the file requires %s, which this build lacks. Build ingot with -D%s=ON. %s", name,
                    info->build_option, info->note);
    }
    return FAIL(
        work, INGOT_ERROR_UNSUPPORTED, where,
        "the file requires the extension %.200s, which ingot does not implement; export the model without it, or "
        "name it with --claim, or in claimed_extensions, if your program handles it",
        name);
}

static bool is_claimed(const ingot_load_options *options, const char *name) {
    const ingot_extension_info *info = ingot_find_extension(name);
    return (info && info->claimed) || ingot__caller_claims(options, name, strlen(name));
}

typedef struct used_extensions {
    report_builder *report;
    const ingot_load_options *options;
    const document *doc;
    table known;
    list names;
} used_extensions;

// Whether ignoring an extension loses nothing. One that stands on no object, such as GODOT_single_root, has no data
// to lose. The data of those named here only describes geometry that is complete without it.
static bool is_hint(const document *doc, const char *name) {
    static const char *const hints[] = {"EXT_mesh_manifold", "FB_ngon_encoding", "GODOT_single_root"};
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        if (strcmp(name, hints[i]) == 0) return true;
    }
    return !ingot_find_extension(name) && ingot__table_find(&doc->unknown_by_name, name, strlen(name)) == INGOT_NONE;
}

// Adds an extension to those in use, once. `undeclared` says that the name comes from elsewhere than extensionsUsed.
static bool add_used_extension(used_extensions *all, const char *name, place where, bool undeclared) {
    report_builder *report = all->report;
    uint32_t *known = ingot__table_entry(&report->work->scratch, &all->known, name, strlen(name));
    if (!known) return false;
    if (*known != INGOT_NONE) {
        if (!undeclared) NOTE(report, REPORT_DUPLICATE_ENTRY, where, .detail = name);
        return true;
    }
    *known = 1;
    if (undeclared) NOTE(report, REPORT_EXTENSION_UNDECLARED, where, .detail = name);
    bool is_ignored = !is_claimed(all->options, name);
    if (is_ignored && is_hint(all->doc, name)) {
        NOTE(report, REPORT_EXTENSION_HINT, where, .detail = name);
    } else if (is_ignored) {
        const ingot_extension_info *info = ingot_find_extension(name);
        ingot__note_that(report, FINDING(REPORT_EXTENSION_UNSUPPORTED, where, .detail = name),
                         "%.200s is not implemented in this build. %s", name, info ? info->note : "Its JSON is kept.");
    }
    const char **added = APPEND(&report->work->result, &all->names, const char *);
    if (added) *added = name;
    return added != NULL;
}

bool ingot__check_extensions(report_builder *report, document *doc, const ingot_load_options *options) {
    const string_list *required = &doc->extensions_required;
    for (uint32_t i = 0; i < required->count; i++) {
        if (!is_claimed(options, required->at[i])) {
            return ingot__refuse_extension(report->work, required->at[i], AT("/extensionsRequired/#", i));
        }
    }
    used_extensions all = {.report = report, .options = options, .doc = doc};
    for (uint32_t i = 0; i < doc->extensions_used.count; i++) {
        if (!add_used_extension(&all, doc->extensions_used.at[i], AT("/extensionsUsed/#", i), false)) return false;
    }
    // What is required, or stands on some object, is in use even if it is not declared.
    for (uint32_t i = 0; i < required->count; i++) {
        if (!add_used_extension(&all, required->at[i], AT("/extensionsRequired/#", i), true)) return false;
    }
    place list_place = AT_POINTER("/extensionsUsed");
    for (size_t i = 0; doc->extensions_found >> i; i++) {
        if (has_extension(doc, (extension_id)i) && !add_used_extension(&all, REGISTRY[i].info.name, list_place, true))
            return false;
    }
    for (size_t i = 0; i < doc->unknown_extensions.count; i++) {
        if (!add_used_extension(&all, ((const char **)doc->unknown_extensions.items)[i], list_place, true))
            return false;
    }
    doc->extensions_used = (string_list){all.names.items, (uint32_t)all.names.count};

    const char *quantization = REGISTRY[ID_KHR_mesh_quantization].info.name;
    if (contains_name(&doc->extensions_used, quantization) && !contains_name(required, quantization)) {
        NOTE(report, REPORT_EXTENSION_UNDECLARED, AT_POINTER("/extensionsRequired"), .detail = quantization);
    }
    return true;
}
