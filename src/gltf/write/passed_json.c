// Carries over the JSON that ingot does not interpret: extensions that it passes through, and annotations.
//
// Nodes, materials and the like keep their indices, so references to them stay right. Views and accessors are all new,
// so one that an extension names is copied from the source, and the number in the text is replaced. An extension's
// references are known only by their keys: STORAGE_KEYS and INDEX_WORDS list them.
#include <stdio.h>
#include <stdlib.h>

#include "gltf/write/exporter.h"
#include "ingot/extras.h"
#include "process/stale_extensions.h"
#include "json/decimal.h"

// Keys whose whole numbers name a view or an accessor: in one extension, or in any.
static const struct {
    const char *extension, *key;
    collection into;
} STORAGE_KEYS[] = {
    {NULL, "bufferView", IN_VIEWS},
    {NULL, "accessor", IN_ACCESSORS},
    {"EXT_structural_metadata", "values", IN_VIEWS},
    {"EXT_structural_metadata", "arrayOffsets", IN_VIEWS},
    {"EXT_structural_metadata", "stringOffsets", IN_VIEWS},
    {"EXT_feature_metadata", "arrayOffsetBufferView", IN_VIEWS},
    {"EXT_feature_metadata", "stringOffsetBufferView", IN_VIEWS},
    {"CESIUM_primitive_outline", "indices", IN_ACCESSORS},
    {"EXT_mesh_primitive_edge_visibility", "visibility", IN_ACCESSORS},
    {"EXT_mesh_primitive_edge_visibility", "silhouetteNormals", IN_ACCESSORS},
    {"EXT_mesh_primitive_edge_visibility", "indices", IN_ACCESSORS},
};

// A key that has one of these in it is taken to refer to that collection. The first letter may be a capital.
static const struct {
    const char *word;
    collection into;
} INDEX_WORDS[] = {{"mesh", IN_MESHES}, {"skin", IN_SKINS}, {"image", IN_IMAGES}, {"source", IN_IMAGES}};

// These describe how the source stored its geometry, which is stored anew.
static const char *const STORAGE_EXTENSIONS[] = {"EXT_mesh_manifold", "EXT_mesh_primitive_restart"};

// The import takes what it needs from these, and leaves their JSON whole.
static const extension_id READ_FROM_JSON[] = {ID_EXT_mesh_primitive_restart, ID_KHR_implicit_shapes,
                                              ID_KHR_physics_rigid_bodies,   ID_MSFT_lod,
                                              ID_OMI_physics_body,           ID_OMI_physics_shape};

typedef struct passed_text {
    exporter *out;
    list text;  // Of char.
    const char *name;
    const ingot_primitive *primitive;
} passed_text;

static void append_passed(passed_text *state, const char *text, size_t length) {
    list *to = &state->text;
    state->out->failed |= to->count + length > to->capacity &&
                          !ingot__list_reserve(&state->out->work->scratch, to, 2 * (to->count + length), 1);
    if (state->out->failed) return;
    memcpy((char *)to->items + to->count, text, length);
    to->count += length;
}

static passed_name *find_passed_name(const exporter *out, const char *name, size_t length) {
    uint32_t index = ingot__table_find(&out->passed_names.index_by_key, name, length);
    return index == INGOT_NONE ? NULL : (passed_name *)out->passed_names.list.items + index;
}

bool ingot__start_passing(exporter *out) {
    for (uint32_t i = 0; i < out->model->extension_used_count; i++) {
        const char *name = out->model->extensions_used[i];
        passed_name *added = KEYED_ITEM(&out->work->scratch, &out->passed_names, passed_name, name, strlen(name), NULL);
        if (!added) return false;
        added->name = name;
    }
    return true;
}

// A key of some JSON, and the number after it if it has one.
typedef struct json_key {
    const char *text, *number, *end;
    size_t length;
    uint64_t value;
} json_key;

// Finds the next key in checked JSON, from `key->end` on.
static bool next_json_key(json_key *key, const char *end) {
    for (const char *at = key->end; (at = memchr(at, '"', (size_t)(end - at)));) {
        const char *text = ++at;
        while (*at != '"') at += *at == '\\' ? 2 : 1;
        size_t length = (size_t)(at++ - text);
        at += strspn(at, " \t\r\n");
        if (*at != ':') continue;
        at += 1 + strspn(at + 1, " \t\r\n");
        size_t digits = strspn(at, "0123456789");
        bool is_index = digits > 0 && digits < 11 && !strchr(".eE", at[digits]);
        *key = (json_key){text, is_index ? at : NULL, is_index ? at + digits : at, length,
                          is_index ? strtoull(at, NULL, 10) : 0};
        return true;
    }
    return false;
}

static collection storage_named_by(const json_key *key, const char *extension) {
    for (size_t i = 0; key->number && i < COUNT_OF(STORAGE_KEYS); i++) {
        if (STORAGE_KEYS[i].extension && strcmp(STORAGE_KEYS[i].extension, extension) != 0) continue;
        if (strlen(STORAGE_KEYS[i].key) == key->length && memcmp(STORAGE_KEYS[i].key, key->text, key->length) == 0)
            return STORAGE_KEYS[i].into;
    }
    return IN_NOTHING;
}

static bool names_renumbered(const json_key *key, uint32_t renumbered) {
    for (size_t i = 0; renumbered && i < COUNT_OF(INDEX_WORDS); i++) {
        const char *word = INDEX_WORDS[i].word;
        for (size_t at = 0; (renumbered >> INDEX_WORDS[i].into & 1) && at + strlen(word) <= key->length; at++) {
            if ((key->text[at] | 0x20) == *word && memcmp(key->text + at + 1, word + 1, strlen(word) - 1) == 0)
                return true;
        }
    }
    return false;
}

static bool has_source_numbering(const ingot_primitive *primitive) {
    for (uint32_t i = 0; primitive->source_vertices && i < primitive->vertex_count; i++) {
        if (primitive->source_vertices[i] != i) return false;
    }
    return true;
}

// Why an extension cannot be written, or NULL.
static const char *find_obstacle(const passed_text *state, ingot_json value) {
    const ingot_model *model = state->out->model;
    if (value.type != INGOT_JSON_OBJECT) return "its value is no object";
    for (size_t i = 0; i < COUNT_OF(STORAGE_EXTENSIONS); i++) {
        if (strcmp(state->name, STORAGE_EXTENSIONS[i]) == 0) return "it describes how the source stored its indices";
    }
    if (state->out->options->compress && ingot__describes_corners(state->name))
        return "compression may start a triangle at another corner";
    for (json_key key = {.end = value.text}; next_json_key(&key, value.text + value.size);) {
        if (names_renumbered(&key, state->out->renumbered)) return "it may refer to objects whose indices have changed";
        collection into = storage_named_by(&key, state->name);
        if (into == IN_NOTHING) continue;
        if (model->buffer_view_count == 0) return "it refers to binary data, which only keep_accessors keeps";
        bool has_data = into == IN_VIEWS ? key.value < model->buffer_view_count && model->buffer_views[key.value].size
                                         : key.value < model->accessor_count && model->accessors[key.value].count;
        if (!has_data) return "it refers to binary data that the source lacks";
        if (state->primitive && !has_source_numbering(state->primitive))
            return "its data is for vertices that have been numbered anew";
    }
    return NULL;
}

static uint32_t copy_source_view(exporter *out, uint32_t index) {
    uint32_t *copy = ingot__table_entry(&out->work->scratch, &out->kept_views, &index, sizeof index);
    out->failed |= !copy;
    if (!copy || *copy != INGOT_NONE) return copy ? *copy : INGOT_NONE;
    const ingot_buffer_view *source = &out->model->buffer_views[index];
    *copy = ingot__add_plain_view(out, source->data, source->size, PART_GEOMETRY);
    if (!out->failed && source->stride) ((doc_view *)object_at(out, IN_VIEWS, *copy))->stride = source->stride;
    return *copy;
}

// Appends a member, from its key to the end of its value. Any extension that is named in it counts as written.
static void append_extension(passed_text *state, const char *begin, const char *end) {
    exporter *out = state->out;
    append_passed(state, state->text.count == 0 ? "{" : ",", 1);
    for (json_key key = {.end = begin}; next_json_key(&key, end);) {
        passed_name *named = find_passed_name(out, key.text, key.length);
        if (named) named->is_written = true;
        collection into = storage_named_by(&key, state->name);
        if (into == IN_NOTHING) continue;
        uint32_t index = into == IN_VIEWS ? copy_source_view(out, (uint32_t)key.value)
                                          : ingot__add_accessor_of(out, ROLE_KEPT, out->model->accessors[key.value]);
        char number[DECIMAL_CAPACITY];
        append_passed(state, begin, (size_t)(key.number - begin));
        append_passed(state, number, ingot__format_unsigned(number, index));
        begin = key.end;
    }
    append_passed(state, begin, (size_t)(end - begin));
}

// The model's JSON also has the extensions that it holds as fields if they were claimed, or if this build lacks their
// library. Else such a one stood on the wrong kind of object, as the import has said.
static bool is_held_as_fields(const char *name) {
    const ingot_extension_info *info = ingot_find_extension(name);
    for (size_t i = 0; i < COUNT_OF(READ_FROM_JSON); i++) {
        if (info == ingot_extension_at(READ_FROM_JSON[i])) return false;
    }
    return info && info->support < INGOT_SUPPORT_PASSED_THROUGH;
}

const char *ingot__pass_extensions(exporter *out, const char *json, place where, const ingot_primitive *primitive) {
    passed_text state = {.out = out, .primitive = primitive};
    for (ingot_json_iterator each = ingot_json_iterate(ingot_extras_find(json, "")); ingot_json_next(&each);) {
        char *name = NEW(&out->work->scratch, char, each.key.size);
        out->failed |= !name;
        if (out->failed) return "";
        if (!ingot_json_read_string(each.key, name, each.key.size) || is_held_as_fields(name)) continue;
        state.name = name;
        const char *obstacle = find_obstacle(&state, each.value);
        passed_name *named = find_passed_name(out, name, strlen(name));
        if (named) *(obstacle ? &named->is_dropped : &named->is_written) = true;
        if (!obstacle) {
            append_extension(&state, each.key.text, each.value.text + each.value.size);
            continue;
        }
        ingot__note_that(out->report, FINDING(REPORT_EXTENSION_NOT_WRITTEN, where, .detail = name),
                         "%.200s was left out: %s.", name, obstacle);
    }
    if (state.text.count == 0) return "";
    append_passed(&state, "}", 2);
    return out->failed ? "" : state.text.items;
}

// Moves past `prefix` and the index after it, if the pointer goes on with them.
static bool take_pointer_index(const char **pointer, const char *prefix, uint32_t *index) {
    if (strncmp(*pointer, prefix, strlen(prefix)) != 0) return false;
    char *end;
    *index = (uint32_t)strtoul(*pointer + strlen(prefix), &end, 10);
    *pointer = end;
    return true;
}

// Where an annotated object of the source is in the new file. False for those that are made anew: buffers, views,
// accessors, animation samplers, and what lies within a mesh.
static bool move_annotation(char moved[POINTER_CAPACITY], const ingot_model *model, const char *pointer) {
    uint32_t clip = 0, source = 0, channel = 0;
    if (!take_pointer_index(&pointer, "/animations/", &clip)) {
        (void)snprintf(moved, POINTER_CAPACITY, "%s", pointer);
        return strncmp(pointer, "/buffer", 7) != 0 && strncmp(pointer, "/accessors", 10) != 0 &&
               strncmp(pointer, "/meshes", 7) != 0;
    }
    if (clip >= model->clip_count || !take_pointer_index(&pointer, "/channels/", &source)) return false;
    const ingot_channel *channels = model->clips[clip].channels;
    for (uint32_t end = model->clips[clip].channel_count; channel < end;) {
        uint32_t middle = channel + (end - channel) / 2;
        if (channels[middle].source_index < source) channel = middle + 1;
        if (channels[middle].source_index >= source) end = middle;
    }
    (void)snprintf(moved, POINTER_CAPACITY, "/animations/%u/channels/%u%s", (unsigned)clip, (unsigned)channel, pointer);
    return channel < model->clips[clip].channel_count && channels[channel].source_index == source;
}

bool ingot__export_annotations(exporter *out) {
    for (uint32_t i = 0; i < out->model->annotation_count; i++) {
        const ingot_annotation *source = &out->model->annotations[i];
        char pointer[POINTER_CAPACITY];
        if (!move_annotation(pointer, out->model, source->pointer)) {
            NOTE(out->report, REPORT_ANNOTATION_DROPPED, AT_POINTER(source->pointer));
            continue;
        }
        ingot_annotation *moved =
            KEYED_ITEM(&out->work->scratch, &out->annotations, ingot_annotation, pointer, strlen(pointer), NULL);
        if (!moved) return false;
        *moved = *source;
        moved->extensions = ingot__pass_extensions(out, source->extensions, AT_POINTER(source->pointer), NULL);
    }
    return true;
}
