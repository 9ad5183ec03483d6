// Every object's `extensions` is written anew without the stale members. A name leaves the model's list of extensions
// in use once no object has it.
#include "process/stale_extensions.h"

#include "process/remap.h"
#include "json/members.h"

enum {
    SOME_DROPPED = 1,
    SOME_KEPT = 2
};

typedef struct extension_sweep {
    report_builder *report;
    bool (*is_stale)(const char *name, ingot_json value);
    const char *cause;
    keyed_list fates;  // By name: a byte of the bits above.
} extension_sweep;

static bool sweep_member(void *context, const ingot_json_iterator *member, bool *is_kept) {
    extension_sweep *sweep = context;
    job *work = sweep->report->work;
    char *name = NEW_ZEROED(&work->scratch, char, member->key.size);
    if (!name) return false;
    (void)ingot_json_read_string(member->key, name, member->key.size);
    uint8_t *fate = KEYED_ITEM(&work->scratch, &sweep->fates, uint8_t, name, strlen(name), NULL);
    if (!fate) return false;
    *is_kept = !sweep->is_stale(name, member->value);
    *fate |= *is_kept ? SOME_KEPT : SOME_DROPPED;
    if (!*is_kept)
        ingot__note_that(sweep->report, FINDING(REPORT_EXTENSION_DROPPED, WHOLE_FILE, .detail = name),
                         "%.200s was dropped: %s.", name, sweep->cause);
    return true;
}

static bool sweep_extensions(void *context, const visited_field *at) {
    extension_sweep *sweep = context;
    const char *json = extensions_in(at);
    if (!json) return true;
    if (!ingot__filter_members(sweep->report->work, &json, sweep_member, sweep)) return false;
    store_pointer((uint8_t *)at->record + at->member->offset, json);
    return true;
}

static bool drop_stale_extensions(model_builder *builder, extension_sweep *sweep) {
    ingot_model *model = builder->model;
    model_lists lists;
    ingot__model_lists_start(&lists, builder);
    const char **names = NEW(&builder->work->result, const char *, model->extension_used_count);
    if (!names || !ingot__visit_fields(&lists, LIST_MODEL, 0, sweep_extensions, sweep)) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < model->extension_used_count; i++) {
        const char *name = model->extensions_used[i];
        uint32_t found = ingot__table_find(&sweep->fates.index_by_key, name, strlen(name));
        if (found == INGOT_NONE || ((const uint8_t *)sweep->fates.list.items)[found] != SOME_DROPPED)
            names[count++] = name;
    }
    model->extensions_used = names;
    model->extension_used_count = count;
    return true;
}

bool ingot__describes_corners(const char *name) {
    return strcmp(name, "EXT_mesh_primitive_edge_visibility") == 0 || strcmp(name, "FB_ngon_encoding") == 0;
}

static bool is_about_corners(const char *name, ingot_json value) {
    (void)value;
    return ingot__describes_corners(name);
}

bool ingot__drop_extensions_about_corners(model_builder *builder) {
    extension_sweep sweep = {&builder->report, is_about_corners, .cause = "the triangles are in a new order"};
    return drop_stale_extensions(builder, &sweep);
}

// The word counts in a key, and in a path such as "/animations/2" or "animation/start", but not in a title.
static bool is_about_clips(const char *name, ingot_json value) {
    static const char word[] = "nimation";
    const size_t length = sizeof word - 1;
    if (strcmp(name, "KHR_xmp_json_ld") == 0) return false;
    for (const char *at = value.text, *end = at + value.size; (at = memchr(at, '"', (size_t)(end - at)));) {
        bool has_word = false;
        for (at++; *at != '"'; at += *at == '\\' ? 2 : 1) {
            if (strncmp(at, word, length) != 0) continue;
            if (at[length + (at[length] == 's')] == '/') return true;
            has_word = true;
        }
        at++;
        if (has_word && at[strspn(at, " \t\r\n")] == ':') return true;
    }
    return false;
}

bool ingot__drop_extensions_about_clips(model_builder *builder) {
    extension_sweep sweep = {&builder->report, is_about_clips, .cause = "it may refer to the clips, which are gone"};
    return drop_stale_extensions(builder, &sweep);
}
